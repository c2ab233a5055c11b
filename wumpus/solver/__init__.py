"""The best possible mean score under the textbook's rules and similar rules, found by a search over beliefs.

docs/optimum.md describes the method. The modules of this package use these terms:

square  a number, counted row by row from home; a set of squares is an integer with one bit for each square
pose    a square and a heading, as 4 * square + heading
belief  all that the agent knows: where the pits may be, where the wumpus may be, and whether it still has the arrow
move    a walk over visited squares, and then one action that may reveal something: a step onto a new square, or a shot
"""
