:- module(wumpus_bounds,
          [ first_bounds/3,             % -Grid, -Room, -Box
            larger_grid/4,              % +Grid, +Span, -Larger, -Room
            room/4,                     % +Grid, +Span, +Blocked, -Room
            boards/5                    % +Grid, +Span, +Blocked, +Most, -Boards
          ]).

/** <module> Where the cave may end

span   the smallest box around the visited squares
board  the squares of the cave, for one guess at where in it home lies
room   the squares that may be on the board

A board must cover the span. A bump inside it takes an inner wall, and there are only so many of those.
*/

:- set_prolog_flag(optimise, true).

:- use_module(grid).
:- use_module(rules).
:- use_module(sets).

%!  first_bounds(-Grid, -Room, -Span) is det.
first_bounds(Grid, Room, box(0, 0, 0, 0)) :-
    (   game_rule(width, Width), game_rule(height, Height)
    ->  East is Width - 1, North is Height - 1
    ;   East = 3, North = 3
    ),
    reaching(East, North, Grid, Room).

reaching(East, North, Grid, Room) :-
    (   game_rule(home_in_corner, true) -> West = 0, South = 0 ; West is -East, South is -North ),
    grid(box(West, South, East, North), Grid, Room).

%!  larger_grid(+Grid, +Span, -Larger, -Room) is semidet.
%
%   An agent that is not told the size has come to the rim of its paper, and takes a larger sheet.
larger_grid(grid(Stride, Home), box(West, South, East, North), Larger, Room) :-
    \+ game_rule(width, _),
    Reach is Stride - 2 - Home mod Stride,
    max(max(-West, East), max(-South, North)) >= Reach,
    Further is 2 * Reach,
    reaching(Further, Further, Larger, Room).

%!  room(+Grid, +Span, +Blocked, -Room) is semidet.
%
%   Fails if there is nothing to work out, because the size is not told, or home's place is.
room(Grid, Span, Blocked, Room) :-
    game_rule(home_in_corner, false),
    game_rule(width, Width),
    game_rule(height, Height),
    (   game_rule(walls, Walls),
        size(Blocked, Bumps),
        Bumps > Walls,
        boards(Grid, Span, Blocked, 64, Boards)
    ->  union_of(Boards, 0, Room)
    ;   Span = box(West0, South0, East0, North0),
        West is East0 - Width + 1, East is West0 + Width - 1,
        South is North0 - Height + 1, North is South0 + Height - 1,
        box_squares(Grid, box(West, South, East, North), Room)
    ).

union_of([], Union, Union).
union_of([Set|Sets], Union0, Union) :-
    Union1 are Union0 with Set,
    union_of(Sets, Union1, Union).

%!  boards(+Grid, +Span, +Blocked, +Most, -Boards) is semidet.
%
%   Boards lists every board that fits. Fails if the size is not told, or if more than Most would have to be tried.
boards(Grid, box(West, South, East, North), Blocked, Most, Boards) :-
    game_rule(width, Width),
    game_rule(height, Height),
    game_rule(walls, Walls),
    (   game_rule(home_in_corner, true)
    ->  PlayX = 0, PlayY = 0
    ;   PlayX is Width - 1 - (East - West), PlayY is Height - 1 - (North - South)
    ),
    (PlayX + 1) * (PlayY + 1) =< Most,
    Right is West + Width - 1,
    Top is South + Height - 1,
    box_squares(Grid, box(West, South, Right, Top), Furthest),
    findall(Board, moved_board(Grid, Furthest, PlayX, PlayY, Blocked, Walls, Board), Boards).

moved_board(grid(Stride, _), Furthest, PlayX, PlayY, Blocked, Walls, Board) :-
    between(0, PlayY, Down),
    between(0, PlayX, Left),
    Board is Furthest >> (Down * Stride + Left),
    size(Board within Blocked, Inner),
    Inner =< Walls.
