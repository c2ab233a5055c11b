:- module(wumpus_gambles,
          [ best_gamble/4,              % +Models, -Square, -Risk, -Points
            prospects/2,                % +Models, -Prospects
            pays/1,                     % +Prospect
            risks/2,                    % +Models, -Risks
            options/1,                  % -Options
            best_option/3               % +Options, +Models, -Prospect
          ]).

/** <module> What a step onto the frontier is worth

A prospect is prospect(Points, Risk, Square): the points that a step is expected to add to the score of leaving now,
and the chance that it kills.

The risk comes straight from the models. The gain is an estimate, because a step that is survived brings more than
one square: it may open the whole region behind it.

An option is option(Square, Around, Region, Walk): a frontier square, its untried neighbours, the region that it
leads to, and the number of actions that it takes to get there. A region is region(Squares, Part): Squares are untried
squares that are connected to each other, and Part is their share of all the untried squares.
*/

:- set_prolog_flag(optimise, true).

:- use_module(boards).
:- use_module(constants).
:- use_module(grid).
:- use_module(kb).
:- use_module(models).
:- use_module(noticed, [taken/1]).
:- use_module(routes).

%!  best_gamble(+Models, -Square, -Risk, -Points) is semidet.
%
%   Square is the frontier square with the best prospect. Fails if no step is clearly worth more than leaving.
best_gamble(Models, Square, Risk, Points) :-
    prospects(Models, [Best|_]),
    pays(Best),
    Best = prospect(Points, Risk, Square).

%!  prospects(+Models, -Prospects) is det.
%
%   Prospects has a prospect for each of the options, the best first.
prospects(Models, Prospects) :-
    options(Options),
    stakes(Stakes),
    (   few_doubts -> convlist(prospect(Stakes, Models), Options, All) ; convlist(prospect_nearby(Stakes), Options, All) ),
    sort(1, @>=, All, Prospects).

%!  pays(+Prospect) is semidet.
pays(prospect(Points, Risk, _)) :-
    stakes(stakes(_, Loss, _)),
    fitted(margin, Margin),
    Points > Margin * Risk * Loss.

% Reward is the worth of the golds that are still to be found. Loss is what a death costs, compared with leaving now.
% Step is the price of one action of a walk.
stakes(stakes(Reward, Loss, Step)) :-
    game_rule(golds, Golds), game_rule(score_gold, Gold), game_rule(score_take, Take),
    game_rule(score_death, Death), game_rule(score_climb, Climb),
    game_rule(score_action, Action), game_rule(score_move, Move),
    aggregate_all(count, taken(_), Held),
    Reward is (Golds - Held) * (Gold + Take),
    Loss is Held * Gold + Climb - Death,
    Step is Action + min(0, Move).

%!  risks(+Models, -Risks) is det.
%
%   Risks has Chance-Square for the frontier squares nearest to the agent, the least chance of death first.
risks(Models, Risks) :-
    findall(Square, frontier(Square), Frontier),
    nearby(Frontier, Squares),
    (   few_doubts -> convlist(risk(Models), Squares, Unsorted) ; convlist(risk_nearby, Squares, Unsorted) ),
    keysort(Unsorted, Risks).

risk(Models, Square, Risk-Square) :-
    foldl(add_risk(Square), Models, 0, Risk),
    Risk > 0.

add_risk(Square, Model, Risk0, Risk) :-
    arg(1, Model, Chance),
    death_odds(Model, Square, Odds),
    Risk is Risk0 + Chance * Odds.

% With many breezes to explain, each square gets models of its own, from the breezes around it.
risk_nearby(Square, Risk) :- models_around(Square, Models), risk(Models, Square, Risk).

prospect_nearby(Stakes, Option, Prospect) :-
    arg(1, Option, Square),
    models_around(Square, Models),
    prospect(Stakes, Models, Option, Prospect).

models_around(Square, Models) :- limit(breezes_near, Most), models(Square, Most, Models).

nearby(Squares, Nearest) :- at(Here), limit(gambles, Most), nearest(Here, Most, Squares, Nearest).

%!  options(-Options) is det.
%
%   Options has an option for each of the nearest frontier squares that is not proved to be a pit.
options(Options) :-
    wumpus_kb:proved_pits(Pits),
    findall(Square, frontier(Square), Frontier),
    ord_subtract(Frontier, Pits, Hopeful),
    nearby(Hopeful, Squares),
    foldl(option(Pits), Squares, Options, [], _).

option(Pits, Square, option(Square, Around, Region, Walk), Regions0, Regions) :-
    findall(Next, untried_beside(Square, Next), Around),
    (   member(Region, Regions0), Region = region(Squares, _), memberchk(Square, Squares)
    ->  Regions = Regions0
    ;   spread([Square], Pits, [Square], Region),
        Regions = [Region|Regions0]
    ),
    way_to_enter([Square], _, Actions),
    length(Actions, Walk).

untried_beside(Square, Next) :- adjacent(Square, Next), \+ visited(Next), \+ wall(Next).

% Grow a region outwards from the squares of Edge, avoiding the Pits. A region that is too large to list counts as the whole cave.
spread(Edge, Pits, Squares0, Region) :-
    length(Squares0, Size),
    (   Edge == []
    ->  untried_within_limits(Untried),
        Part is Size / float(Untried),
        Region = region(Squares0, Part)
    ;   limit(region, Most), Size > Most
    ->  Region = region(Squares0, 1)
    ;   findall(Next, ( member(Square, Edge), untried_beside(Square, Next) ), Found),
        sort(Found, Beside),
        ord_subtract(Beside, Pits, Open),
        ord_union(Squares0, Open, Squares, New),
        spread(New, Pits, Squares, Region)
    ).

%!  best_option(+Options, +Models, -Prospect) is semidet.
best_option(Options, Models, Best) :-
    stakes(Stakes),
    convlist(prospect(Stakes, Models), Options, Prospects),
    sort(1, @>=, Prospects, [Best|_]).

% Fails for a square that is on the board in no model.
prospect(stakes(Reward, Loss, Step), Models, Option, prospect(Points, Risk, Square)) :-
    Option = option(Square, _, _, Walk),
    game_rule(pits_share, Share),
    foldl(add_model(Option, Share), Models, sums(0, 0, 0, 0), sums(OnBoard, Risk, Gold, Search)),
    OnBoard > 0,
    Points is Gold * Reward - Risk * Loss + (Search + OnBoard * (Walk + 2)) * Step.

% Add one model to four sums: the chance that the square is on the board, the chance of dying there, the chance of
% reaching any given gold, and the expected number of actions in the search for the gold.
add_model(Option, Share, Model, sums(OnBoard0, Risk0, Gold0, Search0), Sums) :-
    arg(1, Option, Square),
    (   on_board(Model, Square)
    ->  Model = model(Chance, board(_, _, _, _, WallOdds), _, _, _, _),
        death_odds(Model, Square, Odds),
        (   Odds < 1 -> gold_odds(Option, Share, Model, Reached, GoldOdds) ; Reached = 0, GoldOdds = 0 ),
        Found is Chance * (1 - Odds) * (1 - WallOdds) * GoldOdds,
        OnBoard is OnBoard0 + Chance, Risk is Risk0 + Chance * Odds,
        Gold is Gold0 + Found, Search is Search0 + Found * 2 * Reached,
        Sums = sums(OnBoard, Risk, Gold, Search)
    ;   Sums = sums(OnBoard0, Risk0, Gold0, Search0)
    ).

% Odds is the chance of finding the gold if the agent survives the step. The gold may lie on the square itself, or in
% the region behind it. Reached is the number of squares that the step leads to.
gold_odds(option(_, Around, region(_, Part), _), Share, Model, Reached, Odds) :-
    Model = model(_, board(_, _, Untried, _, _), _, Pits, _, Density),
    length(Pits, Named),
    (   Share == true -> Places is max(1, Untried) ; Places is max(1, (Untried - Named) * (1 - Density)) ),
    Reached is max(1, min(Part * Untried, Untried - Named)),
    Behind is (Reached - 1) * (1 - Density),
    calm_odds(Around, Model, Calm),
    share_reached(Behind, Density, Calm, Passable),
    Odds is min(1, (1 + Behind * Passable) / Places).

% The chance that none of these squares has a pit.
calm_odds([], _, 1).
calm_odds([Square|Squares], Model, Calm) :-
    pit_odds(Model, Square, Odds),
    calm_odds(Squares, Model, Others),
    Calm is (1 - Odds) * Others.

% Share is the part of a region that the agent can expect to explore. The more squares and pits the region has, the
% sooner breezes close off the way. They do so sooner still if the first square has a breeze.
share_reached(Squares, Density, Calm, Share) :-
    fitted(closing, Closing),
    fitted(usual_odds, Usual),
    fitted(past_breeze, PastBreeze),
    FromCalm is 1 / (1 + Closing * Squares * (Density / Usual) ** 3),
    Share is FromCalm * (Calm + (1 - Calm) * PastBreeze * FromCalm).
