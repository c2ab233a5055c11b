:- module(wumpus_routes,
          [ way_to_closest/3,           % :Wanted, -Square, -Actions
            way_to_shoot/2,             % +Square, -Actions
            way_to_enter/3,             % +Squares, -Square, -Actions
            way_out/1                   % -Actions
          ]).

/** <module> Shortest routes, where a turn costs as much as a step

The search is breadth-first. It starts where the agent stands, and keeps to visited squares. A path is path(Square,
Facing, Done), where Square and Facing say where the path ends, and Done lists its actions in reverse order. A layer is
the list of all paths of one length.
*/

:- use_module(grid).
:- use_module(noticed).

:- meta_predicate way_to_closest(1, -, -).

%!  way_to_closest(:Wanted, -Square, -Actions) is semidet.
%
%   Square is the closest unvisited square for which call(Wanted, Square) holds, and Actions lead onto it.
way_to_closest(Wanted, Square, Actions) :-
    way_to_face(unvisited(Wanted), [forward], Square, Actions).

%!  way_to_shoot(+Square, -Actions) is semidet.
%
%   Actions lead next to Square, turn the agent to face it, and fire the arrow.
way_to_shoot(Square, Actions) :-
    way_to_face(one_of([Square]), [fire], _, Actions).

%!  way_out(-Actions) is det.
%
%   Actions lead home, and climb out of the cave.
way_out(Actions) :-
    home(Home),
    (   at(Home) -> Actions = [climb] ; way_to_face(one_of([Home]), [forward, climb], _, Actions) ).

%!  way_to_enter(+Squares, -Square, -Actions) is semidet.
%
%   Square is the closest of Squares, and Actions lead onto it.
way_to_enter(Squares, Square, Actions) :-
    must_be(list(list), Squares),
    way_to_face(one_of(Squares), [forward], Square, Actions).

% Actions are the fewest actions that leave the agent next to, and facing, a Target that fits Goal, followed by the
% actions in Then.
way_to_face(Goal, Then, Target, Actions) :-
    at(Here),
    facing(Facing),
    trie_new(Seen),
    trie_insert(Seen, Here-Facing),
    search([path(Here, Facing, [])], Goal, Seen, Target, Done),
    foldl(prepend, Done, Then, Actions).

prepend(Action, Actions, [Action|Actions]).

fits(unvisited(Wanted), Square) :- \+ visited(Square), call(Wanted, Square).
fits(one_of(Squares), Square) :- memberchk(Square, Squares).

% If several targets are equally close, the search takes the one furthest south, and of those the one furthest west.
search(Layer, Goal, Seen, Target, Done) :-
    arrivals(Layer, Goal, Arrivals),
    (   Arrivals == []
    ->  next_layer(Layer, Seen, Next),
        Next \== [],
        search(Next, Goal, Seen, Target, Done)
    ;   keysort(Arrivals, [_-(Target-Done)|_])
    ).

arrivals([], _, []).
arrivals([path(Square, Facing, Done)|Paths], Goal, Arrivals) :-
    (   ahead(Square, Facing, Target), fits(Goal, Target)
    ->  Target = [X, Y], Arrivals = [Y-X-(Target-Done)|More]
    ;   Arrivals = More
    ),
    arrivals(Paths, Goal, More).

% Extend each path by a step forward, a left turn and a right turn. An extension is dropped if an earlier path has
% already reached the same square and facing, in which case trie_insert/2 fails.
next_layer([], _, []).
next_layer([path(Square, Facing, Done)|Paths], Seen, Layer) :-
    sides(Facing, Left, Right),
    (   ahead(Square, Facing, Next), visited(Next), trie_insert(Seen, Next-Facing)
    ->  Layer = [path(Next, Facing, [forward|Done])|Turns] ; Layer = Turns ),
    (   trie_insert(Seen, Square-Left) -> Turns = [path(Square, Left, [left|Done])|Turn] ; Turns = Turn ),
    (   trie_insert(Seen, Square-Right) -> Turn = [path(Square, Right, [right|Done])|More] ; Turn = More ),
    next_layer(Paths, Seen, More).
