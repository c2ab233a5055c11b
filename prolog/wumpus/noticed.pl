:- module(wumpus_noticed,
          [ visited/1, breeze/1, stench/1, glitter/1, wall/1, shot/2, scream/0, at/1, facing/1, has_gold/0,
            limits/1, square/1, adjacent/2
          ]).

/** <module> What the agent has noticed, and which squares there may be

A square is [X, Y]. percepts.pl asserts the facts. Nothing is deduced here: kb.pl does that, or the agent's own rules.
*/

:- use_module(grid).

:- dynamic
    visited/1,                  % visited(Square): the agent has stood there
    breeze/1,                   % breeze(Square): and felt a breeze
    stench/1,                   % stench(Square): and smelt a stench
    glitter/1,                  % glitter(Square): the gold lies there
    wall/1,                     % wall(Square): it bumped into that square
    shot/2,                     % shot(From, Ahead): it stood on From, and shot at its neighbour Ahead
    scream/0,                   % the arrow killed the wumpus
    at/1,                       % at(Square): it stands there now
    facing/1,                   % facing(Direction): north, east, south or west
    has_gold/0,
    limits/1.                   % limits(Box): for all that it knows, the cave may reach this far

at([1, 1]).
facing(east).
limits(box(1, 1, 4, 4)).

%!  square(?Square) is nondet.
%
%   Square may be in the cave.
square(Square) :- ( Square = [_, _] -> limits(Box), inside(Box, Square) ; type_error('[X, Y]', Square) ).

%!  adjacent(?Square, ?Next) is nondet.
adjacent(Square, Next) :- limits(Box), inside(Box, Square), ahead(Square, _, Next), inside(Box, Next).
