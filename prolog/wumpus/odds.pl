:- module(wumpus_odds,
          [ best_step/5,                % +Knowledge, +Scenarios, +Squares, -Square, -Prospect
            best_gamble/4,              % +Knowledge, +Scenarios, -Square, -Prospect
            best_shot/5                 % +Nerve, +Knowledge, +Scenarios, -Target, -Points
          ]).

/** <module> What a step or a shot is worth

A prospect is prospect(Points, Risk): the points that a step is expected to add to the score of leaving now,
and the chance that it kills.

The risk comes straight from the scenarios. The gain is an estimate, because a step that is survived
brings more than one square: it may open the whole region behind it.
*/

:- set_prolog_flag(optimise, true).

:- use_module(grid).
:- use_module(knowledge).
:- use_module(rules).
:- use_module(scenarios).
:- use_module(sets).
:- use_module(tune).

%!  best_gamble(+Knowledge, +Scenarios, -Square, -Prospect) is semidet.
%
%   The frontier square with the best prospect. Fails if none is worth more than leaving.
best_gamble(Knowledge, Scenarios, Square, prospect(Points, Risk)) :-
    worth_a_thought(Knowledge, Squares),
    (   few_doubts(Knowledge)
    ->  best_step(Knowledge, Scenarios, Squares, Square, prospect(Points, Risk))
    ;   findall(Prospect-Each,
                ( square_of(Squares, Each),
                  scenarios(Knowledge, Each, Nearby),
                  prospect(Knowledge, Nearby, Each, Prospect)
                ),
                Prospects),
        best(Prospects, prospect(Points, Risk)-Square)
    ),
    Points > 0.

worth_a_thought(Knowledge, Squares) :-
    _{grid:Grid, here:Here} :< Knowledge,
    frontier(Knowledge, Frontier),
    certain_pits(Knowledge, Pits),
    Hopeful are Frontier without Pits,
    closest(Grid, Here, Hopeful, 16, Squares).

%!  best_step(+Knowledge, +Scenarios, +Squares, -Square, -Prospect) is semidet.
best_step(Knowledge, Scenarios, Squares, Square, Prospect) :-
    findall(Each-Place, ( square_of(Squares, Place), prospect(Knowledge, Scenarios, Place, Each) ), Prospects),
    best(Prospects, Prospect-Square).

best(Pairs, Best) :-
    sort(1, @>=, Pairs, [Best|_]).

%!  best_shot(+Nerve, +Knowledge, +Scenarios, -Target, -Points) is semidet.
%
%   Of the shots that may open a square, the one after which the best step is worth most. A miss is evidence
%   too. Nerve is `safe` to count only squares that become safe, or `bold` to count gambles as well.
best_shot(Nerve, Knowledge, Scenarios, Target, Points) :-
    get_dict(arrow, Knowledge, held),
    wumpus_suspects(Knowledge, Suspects),
    some(Suspects),
    findall(Worth-Suspect,
            ( square_of(Suspects, Suspect),
              after_shot(Scenarios, Suspect, Hit, Missed),
              Hit \== [],
              worth_after(Nerve, Knowledge, Hit, IfHit),
              worth_after(Nerve, Knowledge, Missed, IfMissed),
              Worth is IfHit + IfMissed,
              Worth > 0
            ),
            Shots),
    best(Shots, Gain-Target),
    game_rule(score_arrow, Arrow),
    game_rule(score_action, Action),
    Points is Gain + Arrow + Action.

worth_after(safe, Knowledge, Scenarios, Worth) :-
    (   safe_in_all(Knowledge, Scenarios, Safe)
    ->  best_step(Knowledge, Scenarios, Safe, _, prospect(Points, _)),
        Worth is max(Points, 0.001)     % a safe square is always worth something
    ;   Worth = 0
    ).
worth_after(bold, Knowledge, Scenarios, Worth) :-
    worth_a_thought(Knowledge, Squares),
    (   best_step(Knowledge, Scenarios, Squares, _, prospect(Points, _)) -> Worth is max(Points, 0) ; Worth = 0 ).

% Fails for a square that is on the board in no scenario.
prospect(Knowledge, Scenarios, Square, prospect(Points, Risk)) :-
    _{grid:Grid, here:Here} :< Knowledge,
    unknown(Knowledge, Unknown),
    certain_pits(Knowledge, Pits),
    One are only(Square),
    Passable are Unknown without Pits,
    connected(Grid, One, Passable, Region),
    around(Grid, One, Around),
    game_rule(pits_share, Share),
    add_up(Scenarios, step(Square, Around, Region, Share), 0, Risk, 0, Gold, 0, Tried),
    Tried > 0,
    coordinates(Grid, Here, X0, Y0),
    coordinates(Grid, Square, X, Y),
    size(Region, Size),
    game_rule(score_gold, Reward),
    game_rule(score_death, Death),
    game_rule(score_action, Action),
    tune(walk, Walk),
    Points is Gold * (Reward + Action * 2 * Size) + Risk * Death + Tried * Action * Walk * (1 + abs(X - X0) + abs(Y - Y0)).

% Sum, over the scenarios, the chances to die, to come to the gold, and to find the square on the board.
add_up([], _, Risk, Risk, Gold, Gold, Tried, Tried).
add_up([Scenario|Scenarios], Step, Risk0, Risk, Gold0, Gold, Tried0, Tried) :-
    Scenario = scenario(Chance, cave(Unknown, _, WallOdds), Wumpus, Pits, Open, Density),
    arg(1, Step, Square),
    (   \+ Square in Unknown
    ->  Risk1 = Risk0, Gold1 = Gold0, Tried1 = Tried0
    ;   Tried1 is Tried0 + Chance,
        (   Square in Pits with Wumpus
        ->  Risk1 is Risk0 + Chance, Gold1 = Gold0
        ;   ( Square in Open -> PitOdds = Density ; PitOdds = 0 ),
            gold_odds(Step, Scenario, GoldOdds),
            Risk1 is Risk0 + Chance * PitOdds,
            Gold1 is Gold0 + Chance * (1 - PitOdds) * (1 - WallOdds) * GoldOdds
        )
    ),
    add_up(Scenarios, Step, Risk1, Risk, Gold1, Gold, Tried1, Tried).

gold_odds(step(_, Around, Region, Share), scenario(_, cave(Unknown, Size, _), _, Pits, Open, Density), Odds) :-
    size(Pits, Named),
    size(Unknown, Bound),
    size(Region within Unknown without Pits, Reached),
    ( Share == true -> Places is max(1, Size) ; Places is max(1, (Size - Named) * (1 - Density)) ),
    Behind is max(0, (Reached - 1) * Size / max(1, Bound)) * (1 - Density),
    (   some(Around within Pits) -> Calm = 0 ; size(Around within Open, Doubtful), Calm is (1 - Density) ** Doubtful ),
    tune(a, A), tune(b, B), tune(c, C), tune(k, K),
    Spread is 1 / (1 + (Behind * A) ** C * (Density / 0.2) ** K),
    Odds is min(1, (1 + Behind * Spread * (Calm + (1 - Calm) * B * Spread)) / Places).
