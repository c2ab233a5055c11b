:- module(wumpus_shots,
          [ opening_shot/1,             % -Target
            best_shot/3                 % +Models, -Target, -Points
          ]).

/** <module> What a shot is worth

A scream rules out some models of the cave, and so does a silence, so a miss is evidence too. A shot is shot(Target,
Hit, Missed), where Hit lists the models that a scream would leave, and Missed the models that a silence would leave.
*/

:- set_prolog_flag(optimise, true).

:- use_module(constants).
:- use_module(gambles).
:- use_module(kb).
:- use_module(models).
:- use_module(noticed, [has_arrow/0]).
:- use_module(routes).

%!  opening_shot(-Target) is semidet.
%
%   Target is the square to shoot at for the best chance of proving some square safe, less the cost of the walk to the
%   shot. Fails if no shot could prove a square safe.
opening_shot(Target) :-
    targets(Targets),
    (   game_rule(wumpuses, 1) -> best_opening(Targets, Target) ; first_opening(Targets, Target) ).

% With several wumpuses, a shot clears only the square ahead, so that square must have no pit. In a solvable cave, the
% promise holds for a shot at the earliest stench. Otherwise the closest square will do.
first_opening(Targets, Target) :-
    include(no_pit, Targets, Openings),
    (   game_rule(solvable, true), \+ has_gold -> Openings = [Target|_] ; way_to_enter(Openings, Target, _) ).

best_opening(Targets, Target) :-
    models(Models),
    findall(Square, frontier(Square), Frontier),
    convlist(opening(Models, Frontier), Targets, Worths),
    sort(1, @>=, Worths, [_-Target|_]).

opening(Models, Frontier, Target, Worth-Target) :-
    possible_shot(Models, Target, shot(_, Hit, Missed)),
    (   no_pit(Target), member(Model, Missed), on_board(Model, Target)        % Target is safe after a hit or a miss
    ->  foldl(add_chance, Hit, 0, IfHit),
        IfMissed is 1 - IfHit
    ;   chance_to_open(Hit, [Target|Frontier], IfHit),
        chance_to_open(Missed, [Target|Frontier], IfMissed)
    ),
    IfHit + IfMissed > 0,
    walk(Target, Walk),
    fitted(opening_by_hit, HitWorth),
    fitted(opening_by_miss, MissWorth),
    Worth is IfHit * HitWorth + IfMissed * MissWorth - Walk.

% Chance is the total chance of Models if one of the Squares is safe in all of those models, and otherwise 0.
chance_to_open(Models, Squares, Chance) :-
    (   member(Square, Squares),
        \+ ( member(Model, Models), death_odds(Model, Square, Odds), Odds > 0 ),
        member(Model, Models), on_board(Model, Square)
    ->  foldl(add_chance, Models, 0, Chance)
    ;   Chance = 0
    ).

add_chance(model(Chance, _, _, _, _, _), Sum0, Sum) :- Sum is Sum0 + Chance.

%!  best_shot(+Models, -Target, -Points) is semidet.
%
%   Target is the square to shoot at so that the best step afterwards, which may be a gamble, is worth most. Points is
%   the expected worth of that step, with the prices of the arrow, of a kill and of the walk to the shot.
best_shot(Models, Target, Points) :-
    targets(Targets),
    options(Options),
    convlist(shot_worth(Models, Options), Targets, Worths),
    sort(1, @>=, Worths, [Points-Target|_]).

% With several wumpuses, a shot changes only the step onto its own target.
shot_worth(Models, Options, Target, Points-Target) :-
    (   game_rule(wumpuses, 1) -> Changed = Options ; Changed = [option(Target, _, _, _)], subset(Changed, Options) ),
    possible_shot(Models, Target, shot(_, Hit, Missed)),
    worth(Changed, Hit, IfHit),
    worth(Changed, Missed, IfMissed),
    foldl(add_chance, Hit, 0, HitChance),
    game_rule(score_kill, Kill),
    Gain is IfHit + IfMissed + HitChance * Kill,
    Gain > 0,
    walk(Target, Walk),
    game_rule(score_arrow, Arrow),
    game_rule(score_action, Action),
    game_rule(score_move, Move),
    Points is Gain + Arrow + Action * Walk + min(0, Move) * (Walk - 1).

worth(Options, Models, Worth) :-
    (   best_option(Options, Models, prospect(Points, _, _)) -> Worth is max(Points, 0) ; Worth = 0 ).

targets(Targets) :-
    has_arrow,
    wumpus_kb:wumpus_suspects(Targets),
    Targets \== [].

possible_shot(Models, Target, shot(Target, Hit, Missed)) :-
    after_shot(Models, Target, Hit, Missed),
    Hit \== [].

walk(Target, Walk) :-
    way_to_shoot(Target, Actions),
    length(Actions, Walk).
