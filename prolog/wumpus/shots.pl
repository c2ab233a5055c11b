:- module(wumpus_shots,
          [ opening_shot/1,             % -Target
            best_shot/3                 % +Models, -Target, -Points
          ]).

/** <module> What a shot is worth

A scream and a silence each leave some of the models, so a miss is evidence too. A shot is
shot(Target, Hit, Missed), with the models that either result would leave.
*/

:- set_prolog_flag(optimise, true).

:- use_module(constants).
:- use_module(gambles).
:- use_module(kb).
:- use_module(models).
:- use_module(routes).

%!  opening_shot(-Target) is semidet.
%
%   Of the shots that may make a square safe, the one that is likeliest to, and that is not far off.
opening_shot(Target) :-
    targets(Targets),
    models(Models),
    findall(Square, frontier(Square), Frontier),
    convlist(opening(Models, Frontier), Targets, Worths),
    sort(1, @>=, Worths, [_-Target|_]).

opening(Models, Frontier, Target, Worth-Target) :-
    possible_shot(Models, Target, shot(_, Hit, Missed)),
    (   no_pit(Target), member(Model, Missed), on_board(Model, Target)        % it is safe either way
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

% The chance of these models together, if one of the Squares is safe in all of them.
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
%   The shot after which the best step, be it a gamble, is worth most.
best_shot(Models, Target, Points) :-
    targets(Targets),
    convlist(possible_shot(Models), Targets, Shots),
    options(Options),
    convlist(shot_worth(Options), Shots, Worths),
    sort(1, @>=, Worths, [Points-Target|_]).

shot_worth(Options, shot(Target, Hit, Missed), Points-Target) :-
    worth(Options, Hit, IfHit),
    worth(Options, Missed, IfMissed),
    IfHit + IfMissed > 0,
    walk(Target, Walk),
    game_rule(score_arrow, Arrow),
    game_rule(score_action, Action),
    Points is IfHit + IfMissed + Arrow + Action * Walk.

worth(Options, Models, Worth) :-
    (   best_option(Options, Models, prospect(Points, _, _)) -> Worth is max(Points, 0) ; Worth = 0 ).

targets(Targets) :-
    \+ shot(_, _),
    wumpus_kb:wumpus_suspects(Targets),
    Targets \== [].

possible_shot(Models, Target, shot(Target, Hit, Missed)) :-
    after_shot(Models, Target, Hit, Missed),
    Hit \== [].

walk(Target, Walk) :-
    way_to_shoot(Target, Actions),
    length(Actions, Walk).
