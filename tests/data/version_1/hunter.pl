/*  hunter: plays for the highest mean score, and gambles where the odds pay.

    It does all that careful.pl does. Where careful goes home, it weighs each frontier square: the chance
    of death against the chance of the gold in the region behind it. It also shoots to improve those odds.

    To make it your own, copy this file anywhere and change aim/2.
*/

:- use_module(library(wumpus/reasoning)).

reset_agent_state :-
    start_game.

process(Percepts, Action) :-
    next_action(aim, Percepts, Action).

%!  aim(+Knowledge, -Aim) is multi.
%
%   What to do next, best first.
aim(Knowledge, take("it glitters here.")) :-
    on_gold(Knowledge).
aim(Knowledge, leave("I have the gold.")) :-
    has_gold(Knowledge).
aim(Knowledge, enter(Safe, "it is the closest safe square.")) :-
    safe_frontier(Knowledge, Safe).
aim(Knowledge, Aim) :-
    scenarios(Knowledge, Scenarios),
    way_on(Knowledge, Scenarios, Aim).
aim(_, leave("no square is worth its risk.")).

way_on(Knowledge, Scenarios, enter(Safe, "the pits are all accounted for elsewhere.")) :-
    safe_in_all(Knowledge, Scenarios, Safe).
way_on(Knowledge, Scenarios, shoot(Target, "the wumpus may be there, and the shot may open a way.")) :-
    opening_shot(Knowledge, Scenarios, Target).
way_on(Knowledge, Scenarios, Aim) :-
    (   best_gamble(Knowledge, Scenarios, Square, prospect(Points, Risk))
    ->  (   shot_worth_more(Points, Knowledge, Scenarios, Aim) -> true ; gamble(Square, Points, Risk, Aim) )
    ;   shot_worth_more(0, Knowledge, Scenarios, Aim)
    ).

shot_worth_more(Points, Knowledge, Scenarios, shoot(Target, "hit or miss, the odds get better.")) :-
    best_shot(Knowledge, Scenarios, Target, ShotPoints),
    ShotPoints > Points.

gamble(Square, Points, Risk, enter(Squares, Why)) :-
    Squares are only(Square),
    Percent is 100 * Risk,
    format(string(Why), "a gamble, with a ~0f% chance of death, worth about ~0f points.", [Percent, Points]).
