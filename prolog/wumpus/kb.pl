:- module(wumpus_kb,
          [ frontier/1,
            no_pit/1, no_wumpus/1, pit/1, wumpus/1, safe/1, safe/2
          ]).

/** <module> The knowledge base: what the agent has noticed, and what follows from it

A square is [X, Y]. Each exported rule works with its square given or unbound, and gives a square once. A rule that fails
says "not proved", which is not the same as "false".

noticed.pl has the facts, and percepts.pl asserts them. models.pl goes on where these rules end.
*/

:- use_module(grid).
:- use_module(noticed, [limits/1, square/1]).
:- reexport(noticed, except([limits/1, square/1])).
:- reexport(rules).
:- reexport(models, [pit_chance/2]).

%!  frontier(?Square) is nondet.
%
%   Square has not been tried, and lies next to a visited one.
frontier(Square) :- findall(Square, beside_visited(Square), All), sort(All, Squares), member(Square, Squares).

beside_visited(Square) :- visited(Known), adjacent(Known, Square), \+ visited(Square), \+ wall(Square).

%!  no_pit(+Square, -Reason) is nondet.
%
%   A pit sends a breeze to all its neighbours, so one calm neighbour rules it out.
no_pit(Square, visited) :- visited(Square).
no_pit(Square, wall) :- wall(Square).
no_pit(Square, no_breeze(Next)) :- ahead(Square, _, Next), visited(Next), \+ breeze(Next).
%   A scream at a stench comes from the square ahead. Where pits lie alone, the wumpus had none under it.
no_pit(Square, wumpus_died_there) :- scream, shot(From, Square), stench(From), game_rule(pits_share, false).

%!  no_wumpus(+Square, -Reason) is nondet.
%
%   A dead wumpus is no danger, and a living one would have eaten a visitor.
no_wumpus(_, scream) :- scream.
no_wumpus(Square, visited) :- visited(Square).
no_wumpus(Square, wall) :- wall(Square).
%   The wumpus sends a stench to all its neighbours, so one without a stench rules it out.
no_wumpus(Square, no_stench(Next)) :- ahead(Square, _, Next), visited(Next), \+ stench(Next).
%   There is only one wumpus, so it is next to every stench.
no_wumpus(Square, far_from(Stench)) :- stench(Stench), \+ adjacent(Stench, Square).
%   An arrow that passes in silence has met no wumpus. Past the first square, a wall may have stopped it.
no_wumpus(Square, missed) :- shot(_, Square), \+ scream.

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
%   The same, for whatever reason.
no_pit(Square) :- square(Square), once(no_pit(Square, _)).
no_wumpus(Square) :- square(Square), once(no_wumpus(Square, _)).
safe(Square) :- safe(Square, _).

%!  pit(?Square) is nondet.
%
%   A breeze comes from a pit. If the other three neighbours have none, this one has.
pit(Square) :- square(Square), \+ no_pit(Square, _), only_cause_of_breeze(Square).

only_cause_of_breeze(Square) :-
    ahead(Square, _, Breeze),
    breeze(Breeze),
    other_neighbours(Breeze, Square, [A, B, C]),
    pit_ruled_out(A), pit_ruled_out(B), pit_ruled_out(C),
    !.

pit_ruled_out(Square) :- ( outside(Square) ; no_pit(Square, _) ), !.

%!  wumpus(?Square) is semidet.
%
%   A stench comes from the wumpus. If it is on none of the other three neighbours, it is on this one, and alive.
wumpus(Square) :-
    once(stench(Stench)),
    other_neighbours(Stench, Square, [A, B, C]),
    square(Square),
    \+ no_wumpus(Square, _),
    wumpus_ruled_out(A), wumpus_ruled_out(B), wumpus_ruled_out(C),
    !.

wumpus_ruled_out(Square) :- ( outside(Square) ; no_wumpus(Square, _) ), !.

outside(Square) :- \+ square(Square).

other_neighbours([X, Y], Square, Others) :-
    North is Y + 1, East is X + 1, South is Y - 1, West is X - 1,
    select(Square, [[X, North], [East, Y], [X, South], [West, Y]], Others).

%!  proved_pits(-Squares) is det.
%
%   All answers of pit/1, in order. This starts from the breezes, so its time does not grow with the cave.
proved_pits(Squares) :- findall(Square, ( breeze(Breeze), pit_suspects(Breeze, [Square]) ), All), sort(All, Squares).

%!  pit_suspects(+Breeze, -Squares) is det.
pit_suspects(Breeze, Squares) :- findall(Square, may_be_pit(Breeze, Square), Squares).

may_be_pit(Breeze, Square) :- adjacent(Breeze, Square), \+ no_pit(Square, _).

%!  wumpus_suspects(-Squares) is det.
%
%   Before the first stench, and after the scream, there are none.
wumpus_suspects(Squares) :- findall(Square, may_be_wumpus(Square), Squares).

may_be_wumpus(Square) :- once(stench(Stench)), adjacent(Stench, Square), \+ no_wumpus(Square, _).
