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
frontier(Square) :- distinct_answers(beside_visited, Square).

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
%   A breeze comes from a pit. If only one neighbour can have it, that one does.
pit(Square) :- distinct_answers(only_suspect, Square).

only_suspect(Square) :- breeze(Breeze), pit_suspects(Breeze, [Square]).

%!  wumpus(?Square) is semidet.
%
%   A stench comes from the wumpus. If it can be on only one square, it is there, and alive.
wumpus(Square) :- wumpus_suspects([Square]).

%!  pit_suspects(+Breeze, -Squares) is det.
pit_suspects(Breeze, Squares) :- findall(Square, may_be_pit(Breeze, Square), Squares).

may_be_pit(Breeze, Square) :- adjacent(Breeze, Square), \+ no_pit(Square, _).

%!  wumpus_suspects(-Squares) is det.
%
%   Before the first stench, and after the scream, there are none.
wumpus_suspects(Squares) :- findall(Square, may_be_wumpus(Square), Squares).

may_be_wumpus(Square) :- once(stench(Stench)), adjacent(Stench, Square), \+ no_wumpus(Square, _).

distinct_answers(Rule, Square) :- findall(Square, call(Rule, Square), All), sort(All, Squares), member(Square, Squares).
