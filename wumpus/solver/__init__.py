"""The optimum of the textbook's rules and their relatives, by search over beliefs. docs/optimum.md has the method.

square  a number, row by row from home; a set of squares is an integer with those bits
pose    a square and a heading, as 4 * square + heading
belief  all that the percepts have told: about the pits, about the wumpus, and whether the arrow is left
move    a walk over visited squares, and then one action that may bring news: a step onto a new square, or a shot
"""
