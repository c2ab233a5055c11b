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

A square is [X, Y], where X grows to the east and Y to the north. A box is box(West, South, East, North), and
has the squares on and between those four lines.
*/

:- set_prolog_flag(optimise, true).

:- use_module(rules).

%!  home(-Square) is det.
%
%   An agent that is not told where home lies counts from there.
home(Square) :-
    (   game_rule(home_in_corner, true) -> Square = [1, 1] ; Square = [0, 0] ).

%!  ahead(+Square, ?Facing, ?Next) is nondet.
ahead([X, Y], north, [X, Y1]) :- Y1 is Y + 1.
ahead([X, Y], east,  [X1, Y]) :- X1 is X + 1.
ahead([X, Y], south, [X, Y1]) :- Y1 is Y - 1.
ahead([X, Y], west,  [X1, Y]) :- X1 is X - 1.

%!  sides(?Facing, ?Left, ?Right) is nondet.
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
%   Log is the logarithm of the number of ways to put Things on as many of Places squares.
log_choose(Places, Things, Log) :-
    Log is lgamma(Places + 1) - lgamma(Things + 1) - lgamma(Places - Things + 1).

%!  nearest(+Square, +Most, +Squares, -Nearest) is det.
%
%   Nearest has up to Most of the Squares: those that are the fewest steps from Square.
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
