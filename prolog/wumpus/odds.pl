:- module(wumpus_odds,
          [ best_gamble/4,              % +Knowledge, +Scenarios, -Square, -Prospect
            opening_shot/3,             % +Knowledge, +Scenarios, -Target
            best_shot/4                 % +Knowledge, +Scenarios, -Target, -Points
          ]).

/** <module> What a step or a shot is worth

A prospect is prospect(Points, Risk): the points that a step is expected to add to the score of leaving now,
and the chance that it kills.

The risk comes straight from the scenarios. The gain is an estimate, because a step that is survived
brings more than one square: it may open the whole region behind it.

An option is option(Square, Around, Region, Walk): a frontier square, its neighbours, the untried squares
that it leads to, and the number of actions that it takes to get there.
*/

:- set_prolog_flag(optimise, true).

:- use_module(grid).
:- use_module(knowledge).
:- use_module(routes).
:- use_module(rules).
:- use_module(scenarios).
:- use_module(sets).

%!  best_gamble(+Knowledge, +Scenarios, -Square, -Prospect) is semidet.
%
%   The frontier square with the best prospect. Fails if none is worth more than leaving.
best_gamble(Knowledge, Scenarios, Square, prospect(Points, Risk)) :-
    gambles(Knowledge, Options),
    (   few_doubts(Knowledge) -> View = shared(Scenarios) ; View = own(Knowledge) ),
    best_option(Options, View, Square, prospect(Points, Risk)),
    least_worth(Risk, Least),
    Points > Least.

% Where each square has its odds, the estimate runs high for close calls. So those must show a tenth of their stake.
least_worth(Risk, Least) :-
    (   game_rule(pit_odds, _) -> game_rule(score_death, Death), Least is -Death * Risk / 10 ; Least = 0 ).

% On a large board, only the closest squares get a thought.
gambles(Knowledge, Options) :-
    _{grid:Grid, here:Here} :< Knowledge,
    frontier(Knowledge, Frontier),
    certain_pits(Knowledge, Pits),
    Hopeful are Frontier without Pits,
    closest(Grid, Here, Hopeful, 16, Squares),
    options(Knowledge, Squares, Options).

options(Knowledge, Squares, Options) :-
    unknown(Knowledge, Unknown),
    certain_pits(Knowledge, Pits),
    Passable are Unknown without Pits,
    findall(Option, option_among(Squares, Passable, Knowledge, Option), Options).

option_among(Squares, Passable, Knowledge, option(Square, Around, Region, Walk)) :-
    get_dict(grid, Knowledge, Grid),
    square_of(Squares, Square),
    One are only(Square),
    around(Grid, One, Around),
    connected(Grid, One, Passable, Region),
    walk(Knowledge, Square, Walk).

walk(Knowledge, Square, Walk) :-
    One are only(Square),
    route_to_face(Knowledge, One, [forward], Square, Actions),
    length(Actions, Walk).

best_option(Options, View, Square, Prospect) :-
    findall(Each-Place,
            ( member(Option, Options),
              arg(1, Option, Place),
              scenarios_for(View, Place, Scenarios),
              prospect(Option, Scenarios, Each)
            ),
            Prospects),
    sort(1, @>=, Prospects, [Prospect-Square|_]).

scenarios_for(shared(Scenarios), _, Scenarios).
scenarios_for(own(Knowledge), Square, Scenarios) :- scenarios(Knowledge, Square, Scenarios).

%!  opening_shot(+Knowledge, +Scenarios, -Target) is semidet.
%
%   Of the shots that may make a square safe, the one that is worth most. A miss is evidence too.
opening_shot(Knowledge, Scenarios, Target) :-
    shots(Knowledge, Scenarios, Shots),
    include(may_open(Knowledge), Shots, Opening),
    (   Opening = [shot(Only, _, _)] -> Target = Only ; best_of(Opening, safe(Knowledge), Knowledge, Target, _) ).

may_open(Knowledge, shot(_, Hit, Missed)) :-
    (   safe_in_all(Knowledge, Hit, _) -> true ; safe_in_all(Knowledge, Missed, _) ).

%!  best_shot(+Knowledge, +Scenarios, -Target, -Points) is semidet.
%
%   The shot after which the best step, be it a gamble, is worth most.
best_shot(Knowledge, Scenarios, Target, Points) :-
    shots(Knowledge, Scenarios, Shots),
    gambles(Knowledge, Options),
    best_of(Shots, any(Options), Knowledge, Target, Points).

% Each is shot(Target, Hit, Missed), with the scenarios that either result would leave. Fails if there are none.
shots(Knowledge, Scenarios, Shots) :-
    get_dict(arrow, Knowledge, held),
    wumpus_suspects(Knowledge, Suspects),
    findall(Suspect, square_of(Suspects, Suspect), Targets),
    convlist(shot(Scenarios), Targets, Shots),
    Shots \== [].

shot(Scenarios, Target, shot(Target, Hit, Missed)) :-
    after_shot(Scenarios, Target, Hit, Missed),
    Hit \== [].

best_of(Shots, Steps, Knowledge, Target, Points) :-
    game_rule(score_arrow, Arrow),
    game_rule(score_action, Action),
    findall(Worth-Suspect,
            ( member(shot(Suspect, Hit, Missed), Shots),
              worth(Steps, Hit, IfHit),
              worth(Steps, Missed, IfMissed),
              IfHit + IfMissed > 0,
              walk(Knowledge, Suspect, Walk),
              Worth is IfHit + IfMissed + Arrow + Action * Walk
            ),
            Worths),
    sort(1, @>=, Worths, [Points-Target|_]).

worth(safe(Knowledge), Scenarios, Worth) :-
    (   safe_in_all(Knowledge, Scenarios, Safe)
    ->  options(Knowledge, Safe, Options),
        worth(any(Options), Scenarios, Points),
        Worth is max(Points, 0.001)     % a safe square is always worth something
    ;   Worth = 0
    ).
worth(any(Options), Scenarios, Worth) :-
    (   best_option(Options, shared(Scenarios), _, prospect(Points, _)) -> Worth is max(Points, 0) ; Worth = 0 ).

% Fails for a square that is on the board in no scenario.
prospect(Option, Scenarios, prospect(Points, Risk)) :-
    game_rule(pits_share, Share),
    add_up(Scenarios, Option, Share, 0, Risk, 0, Gold, 0, OnBoard),
    OnBoard > 0,
    game_rule(score_gold, Reward),
    game_rule(score_death, Death),
    game_rule(score_action, Action),
    Option = option(_, _, Region, Walk),
    size(Region, Size),
    Points is Gold * (Reward + Action * 2 * Size) + Risk * Death + OnBoard * Action * (Walk + 2).

% Sum, over the scenarios, the chances to die, to come to the gold, and to find the square on the board.
add_up([], _, _, Risk, Risk, Gold, Gold, OnBoard, OnBoard).
add_up([Scenario|Scenarios], Option, Share, Risk0, Risk, Gold0, Gold, OnBoard0, OnBoard) :-
    Scenario = scenario(Chance, cave(Unknown, _, WallOdds), Wumpus, Pits, Open, Density),
    Option = option(Square, _, _, _),
    (   \+ Square in Unknown
    ->  Risk1 = Risk0, Gold1 = Gold0, OnBoard1 = OnBoard0
    ;   OnBoard1 is OnBoard0 + Chance,
        (   Square in Pits with Wumpus
        ->  Risk1 is Risk0 + Chance, Gold1 = Gold0
        ;   ( Square in Open -> PitOdds = Density ; PitOdds = 0 ),
            gold_odds(Option, Share, Scenario, GoldOdds),
            Risk1 is Risk0 + Chance * PitOdds,
            Gold1 is Gold0 + Chance * (1 - PitOdds) * (1 - WallOdds) * GoldOdds
        )
    ),
    add_up(Scenarios, Option, Share, Risk1, Risk, Gold1, Gold, OnBoard1, OnBoard).

% Having come through alive, the chance of the gold: on this square, or on one that is reached behind it.
gold_odds(option(_, Around, Region, _), Share, scenario(_, cave(Unknown, Size, _), _, Pits, Open, Density), Odds) :-
    size(Pits, Named),
    (   Share == true -> Places is max(1, Size) ; Places is max(1, (Size - Named) * (1 - Density)) ),
    size(Unknown, Bound),
    size(Region within Unknown without Pits, Reached),
    Behind is max(0, Reached * Size / float(Bound) - 1) * (1 - Density),
    (   some(Around within Pits) -> Calm = 0 ; size(Around within Open, Doubtful), Calm is (1 - Density) ** Doubtful ),
    share_reached(Behind, Density, Calm, Share1),
    Odds is min(1, (1 + Behind * Share1) / Places).

% The more squares and the more pits, the sooner breezes close off the way; and sooner still if the first
% square is not calm. That matters less where pits are counted, since a pit here is one fewer further on.
% The numbers are fitted to exact scores.
share_reached(Squares, Density, Calm, Share) :-
    FromCalm is 1 / (1 + 0.1 * Squares * (Density / 0.2) ** 3),
    (   game_rule(pit_odds, _) -> PastBreeze = 0.35 ; PastBreeze = 0.6 ),
    Share is FromCalm * (Calm + (1 - Calm) * PastBreeze * FromCalm).
