"""The judge, and `wumpus check`."""
