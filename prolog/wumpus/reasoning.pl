:- module(wumpus_reasoning, []).

/** <module> The library that agents may import

    :- use_module(library(wumpus/reasoning)).

These names are public, and docs/agents.md describes them. The other files in this folder are private.
To read them, start with knowledge.pl.
*/

:- reexport(pilot, [start_game/0, next_action/3, place/3]).
:- reexport(knowledge, [on_gold/1, has_gold/1, frontier/2, safe_frontier/2, certain_pits/2, wumpus_suspects/2]).
:- reexport(scenarios, [scenarios/2, safe_in_all/3]).
:- reexport(odds, [opening_shot/3, best_shot/4, best_gamble/4]).
:- reexport(sets, [ (are)/2, square_of/2,
                    op(700, xfx, are), op(500, yfx, with), op(500, yfx, within), op(500, yfx, without) ]).
