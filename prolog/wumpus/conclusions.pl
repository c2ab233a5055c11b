:- module(wumpus_conclusions, []).

/** <module> The conclusions of the knowledge base that reasons.pl may cite
*/

:- use_module(kb).
:- use_module(reasons, []).

wumpus_reasons:proved(no_pit(Square, Reason)) :- wumpus_kb:no_pit(Square, Reason).
wumpus_reasons:proved(no_wumpus(Square, Reason)) :- wumpus_kb:no_wumpus(Square, Reason).
wumpus_reasons:proved(wumpus(Square)) :- wumpus(Square).
