/*  A file of rules. You say which squares are safe, and the library does the walking.

    A square is [X, Y]. The library gives you visited(Square), breeze(Square), stench(Square) and
    adjacent(Square, Next). The rule below has a flaw for you to mend: `wumpus verify` on this file shows it.
*/

:- use_module(library(wumpus/explorer)).

safe(Square) :- adjacent(Square, Next), visited(Next), \+ breeze(Next).
