:- module(wumpus_chances,
          [ pit_chance/2                % ?Square, -Chance
          ]).

/** <module> The exact chance of a pit

The chance of a pit on a square is the weight of the caves that fit the facts and have a pit there, divided by the weight
of all caves that fit. A cave's weight is the chance that it is dealt: first the wumpus, then the golds, the walls and the
pits. The board, the wumpus's square and the pits that explain the breezes are listed. Everything else is counted by
formula, in whole numbers and fractions, from a tally of the untried squares:

    tally(Lair, Named, Clear, Free, Walls, Lone)

  | Lair  | the wumpus's square: `known` (visited, or no wumpus), `pit`, `clear` or `free` |
  | Named | the other squares with a pit that explains a breeze                            |
  | Clear | the other squares that have no pit                                             |
  | Free  | the rest                                                                       |
  | Walls | the inner walls that the agent has not bumped into                             |
  | Lone  | the golds that it has seen, on neither home nor the wumpus's square            |
*/

:- set_prolog_flag(optimise, true).

:- use_module(boards).
:- use_module(constants).
:- use_module(grid).
:- use_module(kb).
:- use_module(models).
:- use_module(noticed, [square/1, hit/2, taken/1, after_scream/1]).

%!  pit_chance(?Square, -Chance) is nondet.
%
%   Chance is the exact probability of a pit on Square. Unless no_pit/1 or pit/1 settles it, the goal fails if the caves
%   cannot be counted under these rules or within the limit of work, and if no cave fits the facts.
pit_chance(Square, Chance) :-
    square(Square),
    (   no_pit(Square) -> Chance = 0.0
    ;   pit(Square) -> Chance = 1.0
    ;   counted(Wumpuses, Golds),
        causes_that_matter(Square, Causes),
        limit(inferences, Most),
        call_with_inference_limit(maplist(weight(Wumpuses, Golds, Causes), [[Square], []], [With, All]), Most, Result),
        Result \== inference_limit_exceeded,
        All > 0,
        Chance is float(With rdiv All)
    ).

% Nothing else tells of the pits if nothing can keep a pit off a square, or hint at where the cave ends.
pits_stand_apart :- game_rule(pits_share, true), game_rule(walls, 0), game_rule(home_in_corner, true).

% The count must place this many wumpuses and golds. Fails under rules that it cannot follow.
counted(Wumpuses, Golds) :-
    game_rule(width, _),
    game_rule(solvable, false),
    (   pits_stand_apart
    ->  Wumpuses = 0, Golds = 0
    ;   game_rule(wumpuses, Wumpuses), Wumpuses =< 1,
        game_rule(golds, Golds),
        once(( game_rule(walls, 0) ; game_rule(arrow_range, 1) ; \+ shot(_, _) ))   % no unseen wall has stopped an arrow
    ).

% If each square gets its pit by chance alone, a breeze matters only if a chain of shared suspects links it to Square.
causes_that_matter(Square, Causes) :-
    open_causes(All),
    (   pits_stand_apart, \+ game_rule(pits, _) -> linked([Square], All, Causes) ; Causes = All ).

linked(Squares, Causes, Linked) :-
    (   select(Suspects, Causes, Others), member(Suspect, Suspects), memberchk(Suspect, Squares)
    ->  append(Suspects, Squares, More), Linked = [Suspects|Rest], linked(More, Others, Rest)
    ;   Linked = []
    ).

% Weight is the weight of the caves that fit the facts, and have a pit on each square of Supposed.
weight(Wumpuses, Golds, Causes, Supposed, Weight) :-
    findall(Pits-Clear, pits_explained(Causes, Supposed, Pits, Clear), Explanations),
    findall(Square, ( Golds > 0, ( glitter(Square) ; taken(Square) ) ), Seen),
    findall(Tally, tally(Wumpuses, Seen, Explanations, Tally), Tallies),
    msort(Tallies, Sorted),
    clumped(Sorted, Counts),
    length(Seen, Found),
    Unseen is Golds - Found,
    aggregate_all(sum(Count * Each), ( member(Tally-Count, Counts), spread(Wumpuses, Unseen, Tally, Each) ), Weight).

tally(Wumpuses, Seen, Explanations, tally(Lair, Named, Clear, Free, Walls, Lone)) :-
    told_board(Box, Untried, Walls),
    home(Home),
    (   Wumpuses =:= 0 -> Wumpus = Home ; inside(Box, Wumpus), fits_wumpus(Wumpus) ),
    subtract(Seen, [Home, Wumpus], LoneGolds),
    length(LoneGolds, Lone),
    member(Pits-NoPits, Explanations),
    maplist(inside(Box), Pits),
    lair(Wumpus, Pits, NoPits, Lair),
    maplist(count_others(Box, Wumpus), [Pits, NoPits], [Named, Clear]),
    (   Lair == known -> Free is Untried - Named - Clear ; Free is Untried - Named - Clear - 1 ).

count_others(Box, Wumpus, Squares, Count) :- delete(Squares, Wumpus, Others), count_inside(Box, Others, Count).

lair(Wumpus, Pits, NoPits, Lair) :-
    (   visited(Wumpus) -> Lair = known
    ;   memberchk(Wumpus, Pits) -> game_rule(pits_share, true), Lair = pit
    ;   game_rule(pits_share, true), \+ memberchk(Wumpus, NoPits) -> Lair = free
    ;   Lair = clear
    ).

% The only wumpus, dead or alive, may be on Square. Of the arrows that were shot its way, the first one killed it.
fits_wumpus(Square) :-
    \+ wall(Square),
    (   visited(Square) -> after_scream(Square), stench(Square) ; true ),
    forall(stench(Stench), ( Stench == Square ; ahead(Stench, _, Square) )),
    forall(( ahead(Square, _, Next), visited(Next) ), stench(Next)),
    (   shot(From, Ahead), ( hit(From, Ahead) ; in_range(From, Ahead, Square) )
    ->  hit(From, Ahead), in_range(From, Ahead, Square)
    ;   true
    ).

in_range([X0, Y0], [X1, Y1], [X, Y]) :-
    game_rule(arrow_range, Range),
    Steps is abs(X - X0) + abs(Y - Y0),
    between(1, Range, Steps),
    X =:= X0 + Steps * (X1 - X0),
    Y =:= Y0 + Steps * (Y1 - Y0).

% Weight belongs to one way of sharing out the Unseen golds and the walls. Apart is the number of those golds that do
% not lie with the wumpus. Blocks counts the things that keep a pit off their square, and Blocked those on free squares.
spread(Wumpuses, Unseen, tally(Lair, Named, Clear, Free, Walls, Lone), Weight) :-
    maplist(game_rule, [width, height, walls], [Width, Height, AllWalls]),
    (   Apart = Unseen ; Lair \== known, Unseen > 0, Apart is Unseen - 1 ),
    Bare is Width * Height - 1 - Wumpuses - Lone - Apart,
    (   game_rule(pits_share, true)
    ->  Blocks = Walls, choose(Named + Clear + Free - Walls, Apart, GoldWays), Places is Width * Height - 1 - AllWalls
    ;   Blocks is Walls + Apart, choose(Blocks, Apart, GoldWays), Places is Bare - AllWalls
    ),
    between(0, Blocks, Blocked),
    choose(Free, Blocked, OnFree),
    choose(Clear, Blocks - Blocked, OnClear),
    choose(Bare, AllWalls, WallDeals),
    (   Lair == pit -> Pits is Named + 1 ; Pits = Named ),
    (   Lair == free -> Open is Free - Blocked + 1 ; Open is Free - Blocked ),
    chance_of_pits(Places, Open, Pits, Chance),
    Weight is (GoldWays * OnFree * OnClear * Chance) rdiv WallDeals.

% Of the Places for pits, Open are left to chance. Chance is the chance that the others have pits on just Pits given squares.
chance_of_pits(Places, Open, Pits, Chance) :-
    (   game_rule(pits, Count)
    ->  choose(Open, Count - Pits, Ways), choose(Places, Count, Deals), Chance is Ways rdiv Deals
    ;   game_rule(pit_odds, Told),
        Odds is rationalize(Told),
        Chance is Odds ^ Pits * (1 - Odds) ^ (Places - Open - Pits)
    ).

% There are Ways ways to choose Things squares out of Places. Fails if there is none.
choose(Places, Things, Ways) :-
    (   Things =:= 0
    ->  Places >= 0, Ways = 1
    ;   Things > 0, Things =< Places,
        Fewer is Things - 1, Rest is Places - 1,
        choose(Rest, Fewer, Others),
        Ways is Others * Places // Things
    ).
