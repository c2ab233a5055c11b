:- module(wumpus_boards,
          [ reset_limits/0,
            extend_span/1,              % +Square
            narrow_limits/0,
            untried_within_limits/1,    % -Count
            told_board/3,               % -Box, -Untried, -Walls
            boards/2                    % +Frontier, -Boards
          ]).

/** <module> Where the cave may end

Under the textbook's rules, the cave is simply the box from [1, 1] to [4, 4]. But an agent may not be told
where in the cave home lies, or how large the cave is.

  | span   | the smallest box around the visited squares                                                   |
  | board  | one box that the cave may be. It covers the span, and each bump inside it needs an inner wall |
  | limits | a box around all the boards, which is stored as limits/1 in noticed.pl                        |
*/

:- set_prolog_flag(optimise, true).

:- use_module(constants).
:- use_module(grid).
:- use_module(noticed).
:- use_module(rules).

:- dynamic span/1.

span(box(1, 1, 1, 1)).

%!  reset_limits is det.
reset_limits :-
    home([X, Y]),
    set_span(box(X, Y, X, Y)).

%!  extend_span(+Square) is det.
extend_span([X, Y]) :-
    span(Span),
    (   inside(Span, [X, Y])
    ->  true
    ;   enclosing(box(X, Y, X, Y), Span, Larger),
        set_span(Larger)
    ).

set_span(Span) :-
    retractall(span(_)),
    assertz(span(Span)),
    narrow_limits.

%!  narrow_limits is det.
%
%   Bring limits/1 up to date. If there are more bumps than inner walls, some bumps must show the cave's edge.
narrow_limits :-
    (   size(Width, Height)
    ->  (   game_rule(walls, Walls), bumps(Bumps), length(Bumps, Count), Count > Walls,
            few_places(Width, Height),
            findall(Box, ( placed_box(Width, Height, Bumps, Box, Inner), Inner =< Walls ), [First|Others])
        ->  foldl(enclosing, Others, First, Limits)
        ;   reach(Width, Height, Limits)
        )
    ;   open_box(Limits)
    ),
    (   limits(Limits)
    ->  true
    ;   retractall(limits(_)),
        assertz(limits(Limits))
    ).

%!  untried_within_limits(-Count) is det.
untried_within_limits(Count) :-
    limits(Box),
    area(Box, Area),
    aggregate_all(count, visited(_), Visited),
    bumps(Bumps),
    count_inside(Box, Bumps, Inner),
    Count is Area - Visited - Inner.

size(Width, Height) :- game_rule(width, Width), game_rule(height, Height).

bumps(Bumps) :- findall(Square, wall(Square), Bumps).

enclosing(box(W1, S1, E1, N1), box(W2, S2, E2, N2), box(W, S, E, N)) :-
    W is min(W1, W2), S is min(S1, S2), E is max(E1, E2), N is max(N1, N2).

% The box of the squares on which a board of this size may have its south-west corner.
corners(Width, Height, Corners) :-
    (   game_rule(home_in_corner, true)
    ->  Corners = box(1, 1, 1, 1)
    ;   span(box(West, South, East, North)),
        Left is East - Width + 1,
        Bottom is North - Height + 1,
        Corners = box(Left, Bottom, West, South)
    ).

% The box around all boards of this size.
reach(Width, Height, box(West, South, East, North)) :-
    corners(Width, Height, box(West, South, Right, Top)),
    East is Right + Width - 1,
    North is Top + Height - 1.

% If the size is not told, the cave may go on past the span. Two more rows leave room for a wumpus that is not smelt.
open_box(box(West, South, East, North)) :-
    span(box(W, S, E, N)),
    (   game_rule(home_in_corner, true) -> West = W, South = S ; West is W - 2, South is S - 2 ),
    East is E + 2,
    North is N + 2.

few_places(Width, Height) :-
    corners(Width, Height, Corners),
    area(Corners, Places),
    limit(boards, Most),
    Places =< Most.

area(box(West, South, East, North), Area) :-
    Area is (East - West + 1) * (North - South + 1).

% Box is a board of this size, and Inner is the number of Bumps inside it.
placed_box(Width, Height, Bumps, Box, Inner) :-
    corners(Width, Height, Corners),
    inside(Corners, [West, South]),
    East is West + Width - 1,
    North is South + Height - 1,
    Box = box(West, South, East, North),
    count_inside(Box, Bumps, Inner).

%!  told_board(-Box, -Untried, -Hidden) is nondet.
%
%   Box is a board of the size that the agent is told. It has Untried squares that were neither visited nor bumped into,
%   and Hidden of those are walls.
told_board(Box, Untried, Hidden) :-
    size(Width, Height),
    game_rule(walls, Walls),
    aggregate_all(count, visited(_), Visited),
    bumps(Bumps),
    placed_box(Width, Height, Bumps, Box, Inner),
    Untried is Width * Height - Visited - Inner,
    Hidden is Walls - Inner,
    between(0, Untried, Hidden).

%!  boards(+Frontier, -Boards) is det.
%
%   Boards is a list of board(Box, Log, Untried, Far, WallOdds), and one of the boards covers the true cave. Log is the
%   logarithm of the board's weight. Untried is the number of its squares that were neither visited nor bumped into, and
%   Far is the number of those that are not on the Frontier. WallOdds is the chance that an untried square is a wall.
boards(Frontier, Boards) :-
    aggregate_all(count, visited(_), Visited),
    bumps(Bumps),
    findall(Board, board(Visited, Bumps, Frontier, Board), Boards).

board(Visited, Bumps, Frontier, board(Box, Log, Untried, Far, WallOdds)) :-
    (   \+ size(_, _)
    ->  guessed_board(Visited, Bumps, Box, Log, Untried, WallOdds)
    ;   size(Width, Height), few_places(Width, Height)
    ->  weighed_board(Box, Log, Untried, WallOdds)
    ;   Log = 0,
        rough_board(Visited, Frontier, Box, Untried, WallOdds)
    ),
    count_inside(Box, Frontier, Near),
    Far is Untried - Near.

% If the size is told, a board's weight is the number of ways to place the walls that have not been bumped into.
weighed_board(Box, Log, Untried, WallOdds) :-
    told_pits(Pits),
    told_board(Box, Untried, Hidden),
    Places is max(Hidden, Untried - Pits - 1),
    log_choose(Places, Hidden, Log),
    WallOdds is min(0.99, Hidden / max(1.0, Places)).

% If there are too many boards to list, the limits stand for them all. Untried leaves room for the pits and the wumpus.
rough_board(Visited, Frontier, Box, Untried, WallOdds) :-
    limits(Box),
    size(Width, Height),
    game_rule(walls, Walls),
    told_pits(Pits),
    length(Frontier, Near),
    Untried is max(Width * Height - Visited, Near + Pits + 1),
    WallOdds is Walls / float(Width * Height).

told_pits(Pits) :-
    (   game_rule(pits, Told) -> Pits = Told ; Pits = 0 ).

% An agent that is not told the size weighs a few guesses. A board is likelier the fewer walls it needs, and the more
% room it has for the gold and the wumpus that have not been found.
guessed_board(Visited, Bumps, Box, Log, Untried, WallOdds) :-
    fitted(wall_odds, WallOdds),
    guess(Bumps, Box, Prior),
    count_inside(Box, Bumps, Inner),
    area(Box, Area),
    Untried is Area - Visited - Inner,
    Untried > 0,
    Log is log(Prior) + Inner * log(WallOdds) + log(Untried / Area) - log(Area).

% The cave may have the usual size, or be just as large as the span.
guess(Bumps, Box, Prior) :-
    span(box(West, South, East, North)),
    fitted(usual_side, Side),
    Width is max(Side, East - West + 1),
    Height is max(Side, North - South + 1),
    placed_box(Width, Height, Bumps, Box, _),
    cave_kind(Kind),
    fitted(small_cave(Kind), Odds),
    (   game_rule(home_in_corner, true) -> Prior = Odds ; Prior is Odds / (Width * Height) ).
% The cave may go on past the span, but not past a bump. If home is the corner, all the unseen rows lie north and east.
guess(Bumps, box(West, South, East, North), Prior) :-
    span(box(W, S, E, N)),
    cave_kind(Kind),
    fitted(unseen_rows(Kind), Rows),
    (   game_rule(home_in_corner, true) -> Before = 0, After = Rows ; Before is Rows // 2, After = Before ),
    fitted(larger_cave, Odds),
    Left is W - 1, Below is S - 1, Right is E + 1, Above is N + 1,
    Sides = [Before-[Left, _], Before-[_, Below], After-[Right, _], After-[_, Above]],
    foldl(rows_beyond(Bumps), Sides, [DW, DS, DE, DN], Odds, Prior),
    West is W - DW, South is S - DS, East is E + DE, North is N + DN.
% The cave may reach to the limits. This guess is always kept, so that no proof rests on the other two.
guess(_, Box, Prior) :-
    limits(Box),
    fitted(any_cave, Prior).

% Kind is `unusual` if the agent is told pit odds, and the cave cannot be that of `aima`, the one preset with pit odds:
% either home is not the corner, or the span is too large. Nothing then suggests that the cave is small, and in a large
% cave with many pits a gamble seldom leads to the gold.
cave_kind(Kind) :-
    span(box(West, South, East, North)),
    fitted(usual_side, Side),
    (   game_rule(pit_odds, _),
        \+ ( game_rule(home_in_corner, true), max(East - West, North - South) < Side )
    ->  Kind = unusual
    ;   Kind = usual
    ).

rows_beyond(Bumps, Rows-Line, Beyond, Odds0, Odds) :-
    (   memberchk(Line, Bumps)
    ->  fitted(edge_odds, Edge), Beyond = 0, Odds is Odds0 * Edge
    ;   Beyond = Rows, Odds = Odds0
    ).
