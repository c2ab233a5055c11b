/*  hunter: plays for the highest mean score, and gambles where the odds pay.

    It does all that careful.pl does. Where careful goes home, it weighs each frontier square: the chance
    of death against the chance of the gold in the region behind it. It also shoots to improve those odds.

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
%   What to do next, best first.
choose([take], glitter) :-
    at(Here),
    glitter(Here).
choose(Actions, has_gold) :-
    has_gold,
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

plan_for(step(Square, Risk, Gain), Actions, enter(Square, gamble(Risk, Gain))) :-
    way_to_enter([Square], Square, Actions).
plan_for(shot(Target), Actions, shoot(Target, better_odds)) :-
    way_to_shoot(Target, Actions).
plan_for(leave(Risks), Actions, too_risky(Risks)) :-
    way_out(Actions).
