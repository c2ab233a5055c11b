/*  careful: never risks death, and gets all that deduction and its arrows can get.

    The agent explores the squares that the rules of wumpus/kb.pl prove safe. When no such square is left, it lists the
    models of the cave, and looks for a square that is safe in every model. If there is none, it asks whether a shot,
    hit or miss, could prove a square safe. If no shot could, it goes home.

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
choose(Actions, nothing_safe) :-
    way_out(Actions).
