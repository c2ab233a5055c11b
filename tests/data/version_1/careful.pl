/*  careful: never risks death, and gets all that deduction and one arrow can get.

    It explores the squares that one percept proves safe. When those run out, it lists the ways that the cave
    could be, given the size and the counts, and looks for a square that is safe in all of them. Then it asks
    whether a shot, hit or miss, could make one safe. Then it goes home.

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
aim(_, leave("no square is left that I can prove safe.")).

way_on(Knowledge, Scenarios, enter(Safe, "the pits are all accounted for elsewhere.")) :-
    safe_in_all(Knowledge, Scenarios, Safe).
way_on(Knowledge, Scenarios, shoot(Target, "the wumpus may be there, and the shot may open a way.")) :-
    opening_shot(Knowledge, Scenarios, Target).
