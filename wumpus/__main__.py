"""The `wumpus` command, and `python -m wumpus`."""

import sys


def main() -> None:
    try:
        from wumpus.cli.main import run_command_line

        run_command_line()
    except KeyboardInterrupt:  # Ctrl-C came before a command could handle it
        sys.exit(130)


if __name__ == "__main__":
    main()
