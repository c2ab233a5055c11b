:- module(wumpus_knowledge,
          [ first_knowledge/1,          % -Knowledge
            learn/4,                    % +LastAction, +Percepts, +Knowledge0, -Knowledge
            frontier/2,                 % +Knowledge, -Squares
            unknown/2,                  % +Knowledge, -Squares
            pit_free/2,                 % +Knowledge, -Squares
            certain_pits/2,             % +Knowledge, -Squares
            wumpus_suspects/2,          % +Knowledge, -Squares
            safe_frontier/2,            % +Knowledge, -Squares
            on_gold/1,                  % +Knowledge
            has_gold/1                  % +Knowledge
          ]).

/** <module> What the agent has noticed, and what follows from it

Knowledge is a dict that holds only observations. The rules below derive the rest.

  | here, facing           | where the agent stands, and which way it looks        |
  | visited, blocked       | the squares that it has stood on, and bumped into     |
  | breezy, smelly         | the visited squares with a breeze, and with a stench  |
  | missed                 | the square that an arrow passed without a scream      |
  | wumpus                 | `alive`, or dead(Squares) with its square, if known   |
  | arrow                  | `held` or `spent`                                     |
  | gold                   | `unseen`, `seen` or `held`                            |
  | grid, span, room       | see grid.pl and bounds.pl                             |
*/

:- set_prolog_flag(optimise, true).

:- use_module(bounds).
:- use_module(grid).
:- use_module(rules).
:- use_module(sets).


                 /*******************************
                 *           REASONING          *
                 *******************************/

%!  unknown(+Knowledge, -Squares) is det.
%
%   The squares that may be in the cave, and have not been tried.
unknown(Knowledge, Unknown) :-
    _{room:Room, visited:Visited, blocked:Blocked} :< Knowledge,
    Unknown are Room without Visited without Blocked.

%!  frontier(+Knowledge, -Squares) is det.
%
%   The unknown squares next to a visited one.
frontier(Knowledge, Frontier) :-
    _{grid:Grid, room:Room, visited:Visited, blocked:Blocked} :< Knowledge,
    around(Grid, Visited, Around),
    Frontier are Around within Room without Visited without Blocked.

%!  pit_free(+Knowledge, -Squares) is det.
%
%   A pit sends a breeze to all its neighbours, so one calm neighbour rules it out.
%   Where pits lie alone, a scream rules it out too.
pit_free(Knowledge, Free) :-
    _{grid:Grid, visited:Visited, breezy:Breezy, wumpus:Wumpus} :< Knowledge,
    Calm are Visited without Breezy,
    around(Grid, Calm, BesideCalm),
    (   Wumpus = dead(Body), game_rule(pits_share, false)
    ->  Free are BesideCalm with Body
    ;   Free = BesideCalm
    ).

%!  certain_pits(+Knowledge, -Squares) is det.
%
%   A breeze comes from a pit. If only one neighbour can have it, that one does.
certain_pits(Knowledge, Pits) :-
    _{grid:Grid, breezy:Breezy} :< Knowledge,
    unknown(Knowledge, Unknown),
    pit_free(Knowledge, Free),
    Suspects are Unknown without Free,
    beside_just_one(Grid, Suspects, OneSuspect),
    Telling are Breezy within OneSuspect,
    around(Grid, Telling, Around),
    Pits are Suspects within Around.

%!  wumpus_suspects(+Knowledge, -Squares) is det.
%
%   There is one wumpus, so it is next to every stench, and next to no square without one.
%   Until the first stench, and after the scream, there are no suspects.
wumpus_suspects(Knowledge, Suspects) :-
    _{smelly:Smelly, wumpus:Wumpus} :< Knowledge,
    (   some(Smelly), Wumpus == alive
    ->  _{grid:Grid, visited:Visited, missed:Missed} :< Knowledge,
        unknown(Knowledge, Unknown),
        Fresh are Visited without Smelly,
        around(Grid, Fresh, BesideFresh),
        Possible are Unknown without BesideFresh without Missed,
        beside_all(Smelly, Grid, Possible, Suspects)
    ;   Suspects = 0
    ).

beside_all(Stenches, Grid, Suspects0, Suspects) :-
    (   first_square(Stenches, Stench)
    ->  One are only(Stench),
        around(Grid, One, Around),
        Suspects1 are Suspects0 within Around,
        Others are Stenches without One,
        beside_all(Others, Grid, Suspects1, Suspects)
    ;   Suspects = Suspects0
    ).

%!  safe_frontier(+Knowledge, -Squares) is semidet.
%
%   The frontier squares with neither a pit nor the living wumpus. Fails if there are none.
safe_frontier(Knowledge, Safe) :-
    frontier(Knowledge, Frontier),
    pit_free(Knowledge, Free),
    wumpus_suspects(Knowledge, Suspects),
    Safe are Frontier within Free without Suspects,
    some(Safe).

%!  on_gold(+Knowledge) is semidet.
on_gold(Knowledge) :- get_dict(gold, Knowledge, seen).

%!  has_gold(+Knowledge) is semidet.
has_gold(Knowledge) :- get_dict(gold, Knowledge, held).


                 /*******************************
                 *           NOTICING           *
                 *******************************/

%!  first_knowledge(-Knowledge) is det.
first_knowledge(Knowledge) :-
    first_bounds(Grid, Room, Span),
    home(Grid, Home),
    game_rule(facing, Facing),
    Knowledge = knowledge{ here:Home, facing:Facing, visited:0, blocked:0, breezy:0, smelly:0, missed:0,
                           wumpus:alive, arrow:held, gold:unseen, grid:Grid, span:Span, room:Room }.

%!  learn(+LastAction, +Percepts, +Knowledge0, -Knowledge) is det.
%
%   In Knowledge0, `here` and `facing` are as they were before LastAction, which is `start` at the start.
learn(start, Percepts, Knowledge0, Knowledge) :-
    get_dict(here, Knowledge0, Home),
    stand_on(Home, Percepts, Knowledge0, Knowledge).
learn(forward, Percepts, Knowledge0, Knowledge) :-
    square_ahead(Knowledge0, Target),
    (   memberchk(bump, Percepts)
    ->  add(blocked, Target, Knowledge0, Knowledge1),
        rethink_bounds(Knowledge1, Knowledge)
    ;   stand_on(Target, Percepts, Knowledge0, Knowledge1),
        widen_span(Target, Knowledge1, Knowledge)
    ).
learn(take, _, Knowledge0, Knowledge) :-
    put_dict(gold, Knowledge0, held, Knowledge).
learn(fire, Percepts, Knowledge0, Knowledge) :-
    square_ahead(Knowledge0, Target),
    Aimed are only(Target),
    (   \+ memberchk(scream, Percepts) -> News = _{missed:Aimed}
    ;   memberchk(stench, Percepts) -> News = _{wumpus:dead(Aimed)}
    ;   News = _{wumpus:dead(0)}        % somewhere further down the line
    ),
    put_dict(News, Knowledge0, Knowledge1),
    put_dict(arrow, Knowledge1, spent, Knowledge).

square_ahead(Knowledge, Square) :-
    _{grid:Grid, here:Here, facing:Facing} :< Knowledge,
    ahead(Grid, Here, Facing, Square).

stand_on(Square, Percepts, Knowledge0, Knowledge) :-
    get_dict(visited, Knowledge0, Visited0),
    Visited are Visited0 with only(Square),
    put_dict(_{here:Square, visited:Visited}, Knowledge0, Knowledge1),
    notice(Percepts, Square, Knowledge1, Knowledge).

notice([], _, Knowledge, Knowledge).
notice([Percept|Percepts], Square, Knowledge0, Knowledge) :-
    notice_one(Percept, Square, Knowledge0, Knowledge1),
    notice(Percepts, Square, Knowledge1, Knowledge).

notice_one(stench, Square, Knowledge0, Knowledge) :- add(smelly, Square, Knowledge0, Knowledge).
notice_one(breeze, Square, Knowledge0, Knowledge) :- add(breezy, Square, Knowledge0, Knowledge).
notice_one(glitter, _, Knowledge0, Knowledge) :- put_dict(gold, Knowledge0, seen, Knowledge).

add(Key, Square, Knowledge0, Knowledge) :-
    get_dict(Key, Knowledge0, Squares0),
    Squares are Squares0 with only(Square),
    put_dict(Key, Knowledge0, Squares, Knowledge).

widen_span(Square, Knowledge0, Knowledge) :-
    _{grid:Grid, span:Span0} :< Knowledge0,
    coordinates(Grid, Square, X, Y),
    Span0 = box(West0, South0, East0, North0),
    West is min(West0, X), South is min(South0, Y), East is max(East0, X), North is max(North0, Y),
    (   Span0 = box(West, South, East, North)
    ->  Knowledge = Knowledge0
    ;   put_dict(span, Knowledge0, box(West, South, East, North), Knowledge1),
        rethink_bounds(Knowledge1, Knowledge)
    ).

rethink_bounds(Knowledge0, Knowledge) :-
    _{grid:Grid, span:Span, blocked:Blocked} :< Knowledge0,
    (   room(Grid, Span, Blocked, Room)
    ->  put_dict(room, Knowledge0, Room, Knowledge)
    ;   larger_grid(Grid, Span, Larger, Room)
    ->  copy_to(Larger, Room, Knowledge0, Knowledge)
    ;   Knowledge = Knowledge0
    ).

copy_to(New, Room, Knowledge0, Knowledge) :-
    _{grid:Old, here:Here0, visited:V0, blocked:W0, breezy:B0, smelly:S0, missed:M0, wumpus:Wumpus0} :< Knowledge0,
    copy_square(Old, New, Here0, Here),
    maplist(copy_squares(Old, New), [V0, W0, B0, S0, M0], [V, W, B, S, M]),
    (   Wumpus0 = dead(Body0) -> copy_squares(Old, New, Body0, Body), Wumpus = dead(Body) ; Wumpus = alive ),
    put_dict(_{grid:New, room:Room, here:Here, visited:V, blocked:W, breezy:B, smelly:S, missed:M, wumpus:Wumpus},
             Knowledge0, Knowledge).

copy_square(Old, New, Square0, Square) :-
    coordinates(Old, Square0, X, Y),
    square_at(New, X, Y, Square).

copy_squares(Old, New, Squares0, Squares) :-
    findall(Square, ( square_of(Squares0, Square0), copy_square(Old, New, Square0, Square) ), List),
    foldl(with_square, List, 0, Squares).

with_square(Square, Squares0, Squares) :-
    Squares are Squares0 with only(Square).
