:- module(wumpus_routes,
          [ route_to_face/5             % +Knowledge, +Targets, +Then, -Target, -Actions
          ]).

/** <module> Shortest routes, where a turn costs as much as a step

The search is breadth-first. A wave is wave(North, East, South, West): for each way of facing, the squares
where the agent can be facing that way after so many actions. Waves spread over the visited squares until
one faces a target. Then the route is read backwards, through the earlier waves.
*/

:- set_prolog_flag(optimise, true).

:- use_module(grid).
:- use_module(sets).

%!  route_to_face(+Knowledge, +Targets, +Then, -Target, -Actions) is semidet.
%
%   Actions are the fewest that leave the agent next to one of the Targets and facing it, followed by Then.
route_to_face(Knowledge, Targets, Then, Target, Actions) :-
    _{grid:Grid, visited:Visited, here:Here, facing:Facing} :< Knowledge,
    Start are only(Here),
    first_wave(Facing, Start, Wave),
    spread(Wave, [], Grid, Visited, Targets, Target, [Last|Earlier]),
    facing_squares(Arrival, Last, Squares),
    behind(Grid, Target, Arrival, Square),
    Square >= 0,
    Square in Squares,
    !,
    trace_back(Earlier, Grid, Square, Arrival, Then, Actions).

first_wave(north, Start, wave(Start, 0, 0, 0)).
first_wave(east,  Start, wave(0, Start, 0, 0)).
first_wave(south, Start, wave(0, 0, Start, 0)).
first_wave(west,  Start, wave(0, 0, 0, Start)).

facing_squares(north, wave(Squares, _, _, _), Squares).
facing_squares(east,  wave(_, Squares, _, _), Squares).
facing_squares(south, wave(_, _, Squares, _), Squares).
facing_squares(west,  wave(_, _, _, Squares), Squares).

spread(Wave, Earlier, Grid, Open, Targets, Target, Waves) :-
    Wave = wave(N0, E0, S0, W0),
    Grid = grid(Stride, _),
    AheadN is N0 << Stride, AheadE is E0 << 1, AheadS is S0 >> Stride, AheadW is W0 >> 1,
    Faced are AheadN with AheadE with AheadS with AheadW within Targets,
    (   some(Faced)
    ->  first_square(Faced, Target),
        Waves = [Wave|Earlier]
    ;   % One can come to face north by a step north, or by a turn from east or west.
        N are AheadN within Open with N0 with E0 with W0,
        E are AheadE within Open with E0 with N0 with S0,
        S are AheadS within Open with S0 with E0 with W0,
        W are AheadW within Open with W0 with N0 with S0,
        wave(N, E, S, W) \== Wave,
        spread(wave(N, E, S, W), [Wave|Earlier], Grid, Open, Targets, Target, Waves)
    ).

trace_back([], _, _, _, Actions, Actions).
trace_back([Wave|Earlier], Grid, Square, Facing, Later, Actions) :-
    (   behind(Grid, Square, Facing, Before), Before >= 0, facing_squares(Facing, Wave, Squares), Before in Squares
    ->  trace_back(Earlier, Grid, Before, Facing, [forward|Later], Actions)
    ;   right_of(Facing, Right), facing_squares(Right, Wave, Squares), Square in Squares
    ->  trace_back(Earlier, Grid, Square, Right, [left|Later], Actions)
    ;   left_of(Facing, Left),
        trace_back(Earlier, Grid, Square, Left, [right|Later], Actions)
    ).

behind(Grid, Square, Facing, Behind) :-
    ahead(Grid, Square, Facing, Ahead),
    Behind is 2 * Square - Ahead.
