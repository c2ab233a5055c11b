/*  hunter: plays for the highest mean score, and gambles where the odds pay.

    The agent does all that careful.pl does. But when careful would give up and go home, hunter weighs each frontier
    square: the chance of dying there and losing what it carries, against the chance of finding gold in the region behind
    that square. It also shoots to improve those odds, or where the rules pay for a kill.

    To make it your own, copy this file anywhere and change choose/2.
*/

:- use_module(library(wumpus/kb)).
:- use_module(library(wumpus/planning)).

reset_agent_state :-
    new_game.

process(Percepts, Action) :-
    follow_plan(choose, Percepts, Action).

%!  choose(-Actions, -Reason) is multi.
%
%   Actions is the next plan, and Reason says why it was chosen. The clauses are in order of preference, and
%   follow_plan/3 takes the first answer.
choose([take], glitter) :-
    at(Here),
    glitter(Here).
choose(Actions, shoot(Target, reward)) :-
    has_all_golds,
    game_rule(score_kill, Reward), Reward > 0,
    models(Models),
    best_shot(Models, Target, Points), Points > 0,
    way_to_shoot(Target, Actions).
choose(Actions, has_gold) :-
    has_all_golds,
    way_out(Actions).
choose(Actions, enter(Square, Why)) :-
    way_to_closest(safe, Square, Actions),
    safe(Square, Why).
choose(Actions, enter(Square, every_model)) :-
    safe_in_every_model(Squares),
    way_to_enter(Squares, Square, Actions).
choose(Actions, shoot(Target, opening)) :-
    opening_shot(Target),
    way_to_shoot(Target, Actions).
choose(Actions, Reason) :-
    weigh_gambles(_Steps, Best),
    plan_for(Best, Actions, Reason).

% Turn the choice that weigh_gambles/2 made into a plan and its reason.
plan_for(step(Square, Risk, Gain), Actions, enter(Square, gamble(Risk, Gain))) :-
    way_to_enter([Square], Square, Actions).
plan_for(shot(Target), Actions, shoot(Target, better_odds)) :-
    way_to_shoot(Target, Actions).
plan_for(leave(Risks), Actions, too_risky(Risks)) :-
    way_out(Actions).
