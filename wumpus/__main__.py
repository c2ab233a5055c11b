"""The `wumpus` command, and `python -m wumpus`."""

import sys


def main() -> None:
    try:
        from wumpus.cli.main import run_command_line

        run_command_line()
    except KeyboardInterrupt:  # before a command could take it
        sys.exit(130)


if __name__ == "__main__":
    main()
