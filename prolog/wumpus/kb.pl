:- module(wumpus_kb,
          [ frontier/1,
            no_pit/1, no_wumpus/1, pit/1, wumpus/1, safe/1, safe/2
          ]).

/** <module> The knowledge base: what the agent has noticed, and what follows from it

A square is [X, Y]. Each exported rule works with its square given or unbound, and gives each square only once. When a
rule fails, that means "not proved", which is not the same as "false".

noticed.pl declares the facts, and percepts.pl asserts them. models.pl proves more than these rules can, by listing all
the ways that the cave could be.
*/

:- use_module(grid).
:- use_module(noticed, [hit/2, limits/1, square/1]).
:- reexport(noticed, except([hit/2, taken/1, after_scream/1, has_arrow/0, limits/1, square/1])).
:- reexport(rules).
:- reexport(chances).

%!  frontier(?Square) is nondet.
%
%   Square lies next to a visited square, and the agent has neither visited it nor bumped into it.
frontier(Square) :- findall(Square, beside_visited(Square), All), sort(All, Squares), member(Square, Squares).

beside_visited(Square) :- visited(Known), adjacent(Known, Square), \+ visited(Square), \+ wall(Square).

%!  no_pit(+Square, -Reason) is nondet.
%
%   Square has no pit, and Reason names the clause that proves this. A pit sends a breeze to all its neighbours, so one
%   visited neighbour without a breeze rules out a pit.
no_pit(Square, visited) :- visited(Square).
no_pit(Square, wall) :- wall(Square).
no_pit(Square, no_breeze(Next)) :- ahead(Square, _, Next), visited(Next), \+ breeze(Next).
%   If the agent shot from a stench and heard a scream, the only wumpus was on the square ahead. That square has no pit
%   if the rules do not let a pit share a square with the wumpus.
no_pit(Square, wumpus_died_there) :-
    hit(From, Square), stench(From), game_rule(wumpuses, 1), game_rule(pits_share, false).

%!  no_wumpus(+Square, -Reason) is nondet.
%
%   Square has no living wumpus, and Reason names the clause that proves this. After a scream the only wumpus is
%   dead, and a living wumpus would have eaten the agent on a visited square.
no_wumpus(_, scream) :- scream, game_rule(wumpuses, 1).
no_wumpus(Square, visited) :- visited(Square).
no_wumpus(Square, wall) :- wall(Square).
%   A wumpus sends a stench to all its neighbours, so one visited neighbour without a stench rules out a wumpus.
no_wumpus(Square, no_stench(Next)) :- ahead(Square, _, Next), visited(Next), \+ stench(Next).
%   If there is only one wumpus, it is next to every stench.
no_wumpus(Square, far_from(Stench)) :- game_rule(wumpuses, 1), stench(Stench), \+ adjacent(Stench, Square).
%   A shot without a scream has missed, so no wumpus lives on the square that the agent shot at. Nothing follows for
%   the squares behind that square, because a wall may have stopped the arrow.
no_wumpus(Square, missed) :- shot(From, Square), \+ hit(From, Square).
%   An arrow kills the first living wumpus in its path, so a hit leaves none on that square either.
no_wumpus(Square, hit) :- hit(_, Square).
%   When there have been as many screams as there are wumpuses, all of them are dead.
no_wumpus(_, screams) :- scream, game_rule(wumpuses, Wumpuses), aggregate_all(count, hit(_, _), Wumpuses).

%!  safe(?Square, -Reason) is nondet.
%
%   A square is safe if it has no pit and no wumpus.
safe(Square, safe(NoPit, NoWumpus)) :-
    square(Square),
    \+ wall(Square),
    once(no_pit(Square, NoPit)),
    once(no_wumpus(Square, NoWumpus)).

%!  no_pit(?Square) is nondet.
%!  no_wumpus(?Square) is nondet.
%!  safe(?Square) is nondet.
%
%   These are the same rules as above, without the Reason argument.
no_pit(Square) :- square(Square), once(no_pit(Square, _)).
no_wumpus(Square) :- square(Square), once(no_wumpus(Square, _)).
safe(Square) :- safe(Square, _).

%!  pit(?Square) is nondet.
%
%   A breeze comes from a pit. If Square is next to a breeze whose other three neighbours have no pit, then Square has a
%   pit.
pit(Square) :- square(Square), \+ no_pit(Square, _), only_cause_of_breeze(Square).

only_cause_of_breeze(Square) :-
    ahead(Square, _, Breeze),
    breeze(Breeze),
    other_neighbours(Breeze, Square, [A, B, C]),
    pit_ruled_out(A), pit_ruled_out(B), pit_ruled_out(C),
    !.

pit_ruled_out(Square) :- ( outside(Square) ; no_pit(Square, _) ), !.

%!  wumpus(?Square) is nondet.
%
%   Until the first scream, a stench comes from a living wumpus. If Square is next to a stench whose other three
%   neighbours have no wumpus, then Square has one.
wumpus(Square) :- \+ scream, square(Square), \+ no_wumpus(Square, _), only_cause_of_stench(Square).

only_cause_of_stench(Square) :-
    ahead(Square, _, Stench),
    stench(Stench),
    other_neighbours(Stench, Square, [A, B, C]),
    wumpus_ruled_out(A), wumpus_ruled_out(B), wumpus_ruled_out(C),
    !.

wumpus_ruled_out(Square) :- ( outside(Square) ; no_wumpus(Square, _) ), !.

outside(Square) :- \+ square(Square).

% Square is one neighbour of [X, Y], and Others are the other three.
other_neighbours([X, Y], Square, Others) :-
    North is Y + 1, East is X + 1, South is Y - 1, West is X - 1,
    select(Square, [[X, North], [East, Y], [X, South], [West, Y]], Others).

%!  proved_pits(-Squares) is det.
%
%   Squares is the sorted list of all answers of pit/1. The search starts from the breezes and not from every square, so
%   its time does not grow with the size of the cave.
proved_pits(Squares) :- findall(Square, ( breeze(Breeze), pit_suspects(Breeze, [Square]) ), All), sort(All, Squares).

%!  pit_suspects(+Breeze, -Squares) is det.
%
%   Squares are the neighbours of the square Breeze that may have a pit.
pit_suspects(Breeze, Squares) :- findall(Square, may_be_pit(Breeze, Square), Squares).

may_be_pit(Breeze, Square) :- adjacent(Breeze, Square), \+ no_pit(Square, _).

%!  wumpus_suspects(-Squares) is det.
%
%   Squares are the squares where a living wumpus may be, next to a stench.
wumpus_suspects(Squares) :- findall(Square, may_be_wumpus(_, Square), All), list_to_set(All, Squares).

may_be_wumpus(Stench, Square) :- stench(Stench), adjacent(Stench, Square), \+ no_wumpus(Square, _).
