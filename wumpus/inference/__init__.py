"""What the percepts prove, and the chances of death. The judge, the viewer and `--solvable` all share this code."""
