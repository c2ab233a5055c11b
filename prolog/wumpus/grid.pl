:- module(wumpus_grid,
          [ grid/3,                     % +Box, -Grid, -Squares
            home/2,                     % +Grid, -Square
            coordinates/4,              % +Grid, +Square, -X, -Y
            square_at/4,                % +Grid, +X, +Y, -Square
            box_squares/3,              % +Grid, +Box, -Squares
            around/3,                   % +Grid, +Squares, -Around
            beside_just_one/3,          % +Grid, +Squares, -Beside
            connected/4,                % +Grid, +Start, +Open, -Reached
            closest/5,                  % +Grid, +Square, +Squares, +Most, -Closest
            ahead/4,                    % +Grid, +Square, +Facing, -Next
            left_of/2,                  % ?Facing, ?Left
            right_of/2,                 % ?Facing, ?Right
            square_name/3               % +Grid, +Square, -Name
          ]).

/** <module> The agent's graph paper

The agent may not be told where it starts, so it counts coordinates from home, (0, 0).
A box is box(West, South, East, North) in those coordinates.

A grid is grid(Stride, Home). It numbers the squares of a box row by row, Stride to
a row, so that a step east adds 1 and a step north adds Stride. Each row ends in one
spare number, so that no step leads from one side of the box to the other.
*/

:- set_prolog_flag(optimise, true).

:- use_module(rules).
:- use_module(sets).

%!  grid(+Box, -Grid, -Squares) is det.
grid(Box, Grid, Squares) :-
    Box = box(West, South, East, _),
    Stride is East - West + 2,
    Home is -South * Stride - West,
    Grid = grid(Stride, Home),
    box_squares(Grid, Box, Squares).

%!  home(+Grid, -Square) is det.
home(grid(_, Home), Home).

%!  coordinates(+Grid, +Square, -X, -Y) is det.
coordinates(grid(Stride, Home), Square, X, Y) :-
    X is Square mod Stride - Home mod Stride,
    Y is Square // Stride - Home // Stride.

%!  square_at(+Grid, +X, +Y, -Square) is det.
square_at(grid(Stride, Home), X, Y, Square) :-
    Square is Home + Y * Stride + X.

%!  box_squares(+Grid, +Box, -Squares) is det.
box_squares(grid(Stride, Home), box(West, South, East, North), Squares) :-
    Row is (1 << (East - West + 1)) - 1,
    Column is ((1 << (Stride * (North - South + 1))) - 1) // ((1 << Stride) - 1),
    Squares is (Row * Column) << (Home + South * Stride + West).

%!  around(+Grid, +Squares, -Around) is det.
%
%   Around has the neighbours of all the Squares.
around(grid(Stride, _), Squares, Around) :-
    Around is Squares << Stride \/ Squares << 1 \/ Squares >> Stride \/ Squares >> 1.

%!  beside_just_one(+Grid, +Squares, -Beside) is det.
%
%   Beside has the squares with exactly one neighbour among Squares.
beside_just_one(grid(Stride, _), Squares, Beside) :-
    N is Squares << Stride, E is Squares << 1, S is Squares >> Stride, W is Squares >> 1,
    Beside is ((N xor S) /\ \ (E \/ W)) \/ ((E xor W) /\ \ (N \/ S)).

%!  connected(+Grid, +Start, +Open, -Reached) is det.
%
%   Reached has Start, and the Open squares that can be walked to from it.
connected(Grid, Start, Open, Reached) :-
    around(Grid, Start, Around),
    More are Around within Open with Start,
    (   More == Start -> Reached = Start ; connected(Grid, More, Open, Reached) ).

%!  closest(+Grid, +Square, +Squares, +Most, -Closest) is det.
%
%   Closest has up to Most of the Squares: those closest to Square.
closest(_, _, Squares, Most, Squares) :-
    size(Squares, Size),
    Size =< Most,
    !.
closest(Grid, Square, Squares, Most, Closest) :-
    coordinates(Grid, Square, X0, Y0),
    findall(Distance-Other,
            ( square_of(Squares, Other), coordinates(Grid, Other, X, Y), Distance is abs(X-X0) + abs(Y-Y0) ),
            Pairs),
    keysort(Pairs, Sorted),
    first_squares(Most, Sorted, Closest).

first_squares(0, _, 0) :- !.
first_squares(Count, [_-Square|Pairs], Squares) :-
    Fewer is Count - 1,
    first_squares(Fewer, Pairs, Others),
    Squares are Others with only(Square).

%!  ahead(+Grid, +Square, +Facing, -Next) is det.
ahead(grid(Stride, _), Square, Facing, Next) :-
    heading(Facing, X, Y),
    Next is Square + Y * Stride + X.

heading(north, 0, 1).
heading(east, 1, 0).
heading(south, 0, -1).
heading(west, -1, 0).

%!  left_of(?Facing, ?Left) is nondet.
left_of(north, west).
left_of(west, south).
left_of(south, east).
left_of(east, north).

%!  right_of(?Facing, ?Right) is nondet.
right_of(north, east).
right_of(east, south).
right_of(south, west).
right_of(west, north).

%!  square_name(+Grid, +Square, -Name) is det.
%
%   Name is (X, Y) from (1, 1) where home is the corner, and else home+(X, Y).
square_name(Grid, Square, Name) :-
    coordinates(Grid, Square, X, Y),
    (   game_rule(home_in_corner, true)
    ->  Column is X + 1, Row is Y + 1, Name = (Column, Row)
    ;   Name = home+(X, Y)
    ).
