:- module(wumpus_planning, []).

/** <module> What an agent needs beside the knowledge base: routes, models, gambles and shots

The predicates that this module and kb.pl export are public, and docs/prolog-library.md describes them. The modules that
define them are private. If you want to read the code, start with kb.pl.
*/

:- use_module(kb, []).
:- use_module(conclusions, []).
:- reexport(plan).
:- reexport(routes).
:- reexport(models, [models/1, safe_in_every_model/1]).
:- reexport(gambles, [best_gamble/4, risks/2]).
:- reexport(shots).
:- reexport(weighing).
