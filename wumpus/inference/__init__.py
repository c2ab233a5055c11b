"""What the percepts prove, and the chances of death: one answer for the judge, the board and `--solvable`."""
