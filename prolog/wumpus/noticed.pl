:- module(wumpus_noticed,
          [ visited/1, breeze/1, stench/1, glitter/1, wall/1, shot/2, scream/0, at/1, facing/1, has_gold/0,
            hit/2, taken/1, after_scream/1, has_all_golds/0, has_arrow/0, limits/1, square/1, adjacent/2
          ]).

/** <module> What the agent has noticed, and which squares may be in the cave

A square is [X, Y]. percepts.pl asserts the facts. Nothing is deduced here: that is the job of kb.pl, or of the agent's
own rules.
*/

:- use_module(grid).
:- use_module(rules).

:- dynamic
    visited/1,                  % visited(Square): the agent has stood on Square
    breeze/1,                   % breeze(Square): the agent felt a breeze on Square
    stench/1,                   % stench(Square): the agent smelt a stench on Square
    glitter/1,                  % glitter(Square): a gold lies on Square
    wall/1,                     % wall(Square): the agent bumped into Square
    shot/2,                     % shot(From, Ahead): the agent stood on From, and shot at the neighbour Ahead
    hit/2,                      % hit(From, Ahead): that shot killed a wumpus, on Ahead or beyond it
    scream/0,                   % an arrow has killed a wumpus
    after_scream/1,             % after_scream(Square): the agent first stood on Square after a scream
    at/1,                       % at(Square): the agent stands on Square now
    facing/1,                   % facing(Direction): north, east, south or west
    taken/1,                    % taken(Square): the agent took a gold from Square
    has_gold/0,                 % it has taken at least one gold
    limits/1.                   % limits(Box): as far as the agent knows, any square in Box may be in the cave

at([1, 1]).
facing(east).
limits(box(1, 1, 4, 4)).

%!  has_all_golds is semidet.
has_all_golds :- has_gold, game_rule(golds, Golds), aggregate_all(count, taken(_), Golds).

%!  has_arrow is semidet.
has_arrow :- game_rule(arrows, Arrows), aggregate_all(count, shot(_, _), Shots), Shots < Arrows.

%!  square(?Square) is nondet.
%
%   Square may be in the cave.
square(Square) :- ( Square = [_, _] -> limits(Box), inside(Box, Square) ; type_error('[X, Y]', Square) ).

%!  adjacent(?Square, ?Next) is nondet.
%
%   Square and Next are neighbours, and both may be in the cave.
adjacent(Square, Next) :- limits(Box), inside(Box, Square), ahead(Square, _, Next), inside(Box, Next).
