/*  A starter agent. It explores depth first, and backs off from every breeze.

    It has a flaw for you to mend: it ignores the stench. `wumpus check` on this file shows what goes wrong.

    The simulator calls reset_agent_state/0 before each game, and process/2 once a step. Percepts is a list of
    some of: stench, breeze, glitter, bump, scream. Action is one of: forward, left, right, take, fire, climb.

    It names squares as the boards do: X grows to the east, and Y to the north.
*/

:- dynamic
    trail/1,        % trail(Squares): the agent's square, followed by the way back home
    heading/1,      % heading((DX, DY)): one step in the direction that the agent faces
    tried/1,        % tried(Square): the agent has entered this square, or bumped into it
    has_gold/0.

reset_agent_state :-
    retractall(trail(_)),
    retractall(heading(_)),
    retractall(tried(_)),
    retractall(has_gold),
    (   game_rule(home_in_corner, true) -> Home = (1, 1) ; Home = (0, 0) ),
    game_rule(facing, Facing),
    memberchk(Facing-Heading, [north-(0, 1), east-(1, 0), south-(0, -1), west-(-1, 0)]),
    assertz(trail([Home])),
    assertz(heading(Heading)),
    assertz(tried(Home)).

process(Percepts, Action) :-
    (   member(bump, Percepts)
    ->  step_back               % a bump means that the last step did not happen
    ;   true
    ),
    choose(Percepts, Action).

% choose(+Percepts, -Action): the first rule that applies decides.
choose(Percepts, take) :-
    member(glitter, Percepts),
    assertz(has_gold),
    writeln('Gold!').
choose(Percepts, Action) :-
    \+ has_gold,
    \+ danger(Percepts),
    trail([Here|_]),
    neighbour(Here, Next),
    \+ tried(Next),
    writeln('Exploring.'),
    move_towards(Next, Action).
choose(_, Action) :-
    trail([_, Previous|_]),
    writeln('Going back.'),
    move_towards(Previous, Action).
choose(_, climb) :-
    writeln('Leaving.').

% danger(+Percepts): something next to this square may kill.
danger(Percepts) :- member(breeze, Percepts).

% neighbour(+Square, -Next): Next is beside Square. The square ahead comes first, since a turn costs a point too.
neighbour((X, Y), (NextX, NextY)) :-
    heading((DX, DY)),
    member((StepX, StepY), [(DX, DY), (-DY, DX), (DY, -DX), (-DX, -DY)]),
    NextX is X + StepX,
    NextY is Y + StepY.

% move_towards(+Next, -Action): Action is the next action on the way to the neighbour Next. This updates the facts.
move_towards((NextX, NextY), Action) :-
    trail([(X, Y)|_]),
    heading((DX, DY)),
    (   NextX =:= X + DX, NextY =:= Y + DY
    ->  Action = forward, step_onto((NextX, NextY))
    ;   NextX =:= X + DY, NextY =:= Y - DX
    ->  Action = right, face(DY, -DX)
    ;   Action = left, face(-DY, DX)
    ).

step_onto(Square) :-
    (   trail([_, Square|_])
    ->  step_back
    ;   retract(trail(Trail)),
        assertz(trail([Square|Trail])),
        assertz(tried(Square))
    ).

step_back :-
    retract(trail([_|Trail])),
    assertz(trail(Trail)).

face(X, Y) :-
    DX is X,
    DY is Y,
    retractall(heading(_)),
    assertz(heading((DX, DY))).
