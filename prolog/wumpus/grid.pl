:- module(wumpus_grid,
          [ home/1,                     % -Square
            ahead/3,                    % +Square, ?Facing, ?Next
            sides/3,                    % ?Facing, ?Left, ?Right
            inside/2,                   % +Box, ?Square
            count_inside/3,             % +Box, +Squares, -Count
            log_choose/3,               % +Places, +Things, -Log
            nearest/4                   % +Square, +Most, +Squares, -Nearest
          ]).

/** <module> Squares, directions and boxes

A square is [X, Y], where X grows to the east and Y to the north. A box is box(West, South, East, North): the rectangle
of squares with West =< X =< East and South =< Y =< North.
*/

:- set_prolog_flag(optimise, true).

:- use_module(rules).

%!  home(-Square) is det.
%
%   Square is [1, 1] if the rules put home in the corner. Otherwise the agent does not know where home lies in the cave,
%   so it calls home [0, 0] and counts its squares from there.
home(Square) :-
    (   game_rule(home_in_corner, true) -> Square = [1, 1] ; Square = [0, 0] ).

%!  ahead(+Square, ?Facing, ?Next) is nondet.
%
%   Next is the square in front of an agent that stands on Square and faces in the direction Facing.
ahead([X, Y], north, [X, Y1]) :- Y1 is Y + 1.
ahead([X, Y], east,  [X1, Y]) :- X1 is X + 1.
ahead([X, Y], south, [X, Y1]) :- Y1 is Y - 1.
ahead([X, Y], west,  [X1, Y]) :- X1 is X - 1.

%!  sides(?Facing, ?Left, ?Right) is nondet.
%
%   An agent that faces in the direction Facing has the direction Left on its left, and Right on its right.
sides(north, west, east).
sides(east, north, south).
sides(south, east, west).
sides(west, south, north).

%!  inside(+Box, ?Square) is nondet.
inside(box(West, South, East, North), [X, Y]) :-
    (   integer(X), integer(Y)
    ->  X >= West, X =< East, Y >= South, Y =< North
    ;   between(West, East, X), between(South, North, Y)
    ).

%!  count_inside(+Box, +Squares, -Count) is det.
count_inside(Box, Squares, Count) :-
    count_inside(Squares, Box, 0, Count).

count_inside([], _, Count, Count).
count_inside([[X, Y]|Squares], Box, Count0, Count) :-
    Box = box(West, South, East, North),
    (   X >= West, X =< East, Y >= South, Y =< North -> Count1 is Count0 + 1 ; Count1 = Count0 ),
    count_inside(Squares, Box, Count1, Count).

%!  log_choose(+Places, +Things, -Log) is det.
%
%   Log is the logarithm of the binomial coefficient: the number of ways to choose Things squares out of Places.
log_choose(Places, Things, Log) :-
    Log is lgamma(Places + 1) - lgamma(Things + 1) - lgamma(Places - Things + 1).

%!  nearest(+Square, +Most, +Squares, -Nearest) is det.
%
%   Nearest holds the members of Squares that are the fewest steps from Square, and at most Most of them.
nearest(Square, Most, Squares, Nearest) :-
    (   length(Squares, Count), Count =< Most
    ->  Nearest = Squares
    ;   map_list_to_pairs(steps_between(Square), Squares, Pairs),
        keysort(Pairs, Sorted),
        pairs_values(Sorted, InOrder),
        length(Nearest, Most),
        append(Nearest, _, InOrder)
    ).

steps_between([X0, Y0], [X, Y], Steps) :-
    Steps is abs(X - X0) + abs(Y - Y0).
