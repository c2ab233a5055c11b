"""The rules, worlds, dealing, and one step of a game. This package uses no files or processes, and prints nothing."""
