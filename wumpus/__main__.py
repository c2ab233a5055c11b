"""`python -m wumpus`."""

from wumpus.cli.main import main

main()
