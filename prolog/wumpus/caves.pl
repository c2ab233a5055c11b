:- module(wumpus_caves,
          [ caves/2,                    % +Knowledge, -Caves
            log_choose/3                % +N, +K, -Log
          ]).

/** <module> The boards that scenarios are played out on

Each is Log-cave(Unknown, Size, WallOdds), as scenarios.pl describes; Log is the logarithm of its weight.
One of them always covers the true board.
*/

:- set_prolog_flag(optimise, true).

:- use_module(bounds).
:- use_module(grid).
:- use_module(knowledge).
:- use_module(rules).
:- use_module(sets).

%!  caves(+Knowledge, -Caves) is det.
caves(Knowledge, Caves) :-
    _{grid:Grid, span:Span, visited:Visited, blocked:Blocked, room:Room} :< Knowledge,
    unknown(Knowledge, Unknown),
    (   game_rule(width, Width), game_rule(height, Height), game_rule(walls, Walls)
    ->  Most is max(1, 1600 // (Width * Height)),       % large boards are slow to compare
        (   boards(Grid, Span, Blocked, Most, Boards)
        ->  exact_caves(Boards, Unknown, Blocked, Walls, Caves)
        ;   size(Visited, Seen),
            size(Room within Unknown, Bound),
            Size is min(Bound, Width * Height - Seen),
            WallOdds is Walls / float(Width * Height),
            Caves = [0-cave(Unknown, Size, WallOdds)]
        )
    ;   guessed_caves(Knowledge, Unknown, Caves)
    ).

% A board is as likely as the number of ways to place the walls that have not been bumped into.
exact_caves([], _, _, _, []).
exact_caves([Board|Boards], Unknown, Blocked, Walls, Caves) :-
    Untried are Board within Unknown,
    size(Untried, Size),
    size(Board within Blocked, Found),
    Hidden is Walls - Found,
    (   Hidden =:= 0
    ->  Caves = [0-cave(Untried, Size, 0)|More]
    ;   Hidden =< Size
    ->  ( game_rule(pits, Pits) -> true ; Pits = 0 ),
        Places is max(Hidden, Size - Pits - 1),
        log_choose(Places, Hidden, Log),
        WallOdds is min(0.99, Hidden / float(Places)),
        Caves = [Log-cave(Untried, Size, WallOdds)|More]
    ;   Caves = More
    ),
    exact_caves(Boards, Unknown, Blocked, Walls, More).

% Without the size, guess that the cave goes on beyond the span, but most likely not past a bump.
% Any one side that looks open may be the cave's edge all the same.
guessed_caves(Knowledge, Unknown, [LogOpen-cave(Unknown, OpenSize, 0), LogLikely-Likely|Smaller]) :-
    _{grid:Grid, span:Span, blocked:Blocked} :< Knowledge,
    maplist(margin(Grid, Span, Blocked), [west, south, east, north], Margins),
    cave_with(Margins, Knowledge, Unknown, Likely),
    Likely = cave(_, Size, _),
    OpenSize is Size + 4,
    LogLikely is log(0.8),
    LogOpen is log(0.2),
    LogSmaller is log(0.4),
    findall(LogSmaller-Cave, ( select(1, Margins, 0, Fewer), cave_with(Fewer, Knowledge, Unknown, Cave) ), Smaller).

cave_with([W, S, E, N], Knowledge, Unknown, cave(Untried, Size, 0)) :-
    _{grid:Grid, span:Span, visited:Visited, blocked:Blocked} :< Knowledge,
    Span = box(West0, South0, East0, North0),
    West is West0 - W, South is South0 - S, East is East0 + E, North is North0 + N,
    box_squares(Grid, box(West, South, East, North), Board),
    Untried are Board within Unknown,
    size(Visited with Blocked within Board, Seen),
    unseen_rows(Span, Rows),
    Size is max(1, (East0 - West0 + 1 + (W + E) * Rows) * (North0 - South0 + 1 + (S + N) * Rows) - Seen).

% How far the cave may go on past an open side. The larger the cave, the less a gamble pays, so the guess is
% small only while nothing speaks against the usual cave: four squares a side, with a fixed number of pits.
unseen_rows(box(West, South, East, North), Rows) :-
    (   \+ game_rule(pit_odds, _), East - West < 4, North - South < 4 -> Rows = 2 ; Rows = 4 ).

% Margin is 1 if the cave seems to go on beyond this side of the span, and else 0.
margin(Grid, Span, Blocked, Side, Margin) :-
    (   \+ ( game_rule(home_in_corner, true), memberchk(Side, [west, south]) ),
        beyond(Side, Span, Line),
        box_squares(Grid, Line, Squares),
        none(Squares within Blocked)
    ->  Margin = 1
    ;   Margin = 0
    ).

beyond(west,  box(W, S, _, N), box(X, S, X, N)) :- X is W - 1.
beyond(east,  box(_, S, E, N), box(X, S, X, N)) :- X is E + 1.
beyond(south, box(W, S, E, _), box(W, Y, E, Y)) :- Y is S - 1.
beyond(north, box(W, _, E, N), box(W, Y, E, Y)) :- Y is N + 1.

%!  log_choose(+N, +K, -Log) is det.
%
%   Log is the logarithm of the number of ways to choose K out of N.
log_choose(N, K, Log) :-
    Log is lgamma(N + 1) - lgamma(K + 1) - lgamma(N - K + 1).
