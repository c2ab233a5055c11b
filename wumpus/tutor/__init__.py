"""Blame and shrinking, for `wumpus check`."""
