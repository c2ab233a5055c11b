"""The `wumpus` command: its subcommands, its handling of errors and signals, and its exit status."""

import io
import signal
import sys
from collections import UserDict
from importlib import import_module
from typing import Any

import click

from wumpus.cli.terminal import BAD_INPUT, INTERRUPTED, Output, say, say_json
from wumpus.errors import WumpusError

# The module in which each command is defined, as the function `<name>_command`.
_MODULES = {
    "run": "run",
    "eval": "scoring",
    "compare": "scoring",
    "check": "tutoring",
    "verify": "tutoring",
    "why": "tutoring",
    "debug": "tutoring",
    "review": "tutoring",
    "solve": "tutoring",
    "grade": "grade",
    "questions": "questions",
    "ui": "tools",
    "new": "tools",
    "generate": "tools",
    "doctor": "tools",
}


class _Commands(UserDict[str, Any]):
    """Imports a command only when it is needed, so that starting one command does not import all the others."""

    def __getitem__(self, name: str) -> Any:
        return getattr(import_module(f"wumpus.cli.{self.data[name]}"), f"{name}_command")


@click.group(
    commands=_Commands(_MODULES),
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    epilog="Example: wumpus run --solvable",
)
@click.version_option(package_name="wumpus-world")
def wumpus() -> None:
    """Write, understand and compare Wumpus World agents.

    An AGENT is careful, hunter, optimal, cs664 or random, or your own file.pl, file.py or file.py:ClassName.
    """


def run_command_line() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # On Windows a file or a pipe would use a legacy code page, which lacks the characters that draw a
            # proof tree, and the letters of many people's names.
            stream.reconfigure(encoding="utf-8" if sys.platform == "win32" else None, errors="replace")
    endings = [each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP")]

    def interrupt(*_: object) -> None:
        """`kill` and a closed terminal end a command as Ctrl-C does. A second such signal is ignored."""
        for ending in endings:
            signal.signal(ending, signal.SIG_IGN)
        raise KeyboardInterrupt

    for ending in endings:
        if signal.getsignal(ending) is not signal.SIG_IGN:  # An ignored signal stays ignored, as nohup expects.
            signal.signal(ending, interrupt)
    sys.exit(exit_status())


def exit_status() -> int:
    """Run the command that `sys.argv` names."""
    Output.has_json, Output.failure, Output.rules = False, None, None
    status = _run()
    if Output.failure:
        say(f"The output could not be written: {Output.failure.strerror}.", "red", err=True)
    return BAD_INPUT if Output.failure else status


def _run() -> int:
    try:
        return int(wumpus.main(prog_name="wumpus", standalone_mode=False) or 0)
    except click.ClickException as error:
        shown = io.StringIO()
        error.show(shown)
        say(shown.getvalue().rstrip(), err=True)
        message, status = error.format_message(), BAD_INPUT
    except click.Abort:
        message, status = "Interrupted.", INTERRUPTED
        say(message, err=True)
    except (WumpusError, OSError) as error:
        message, status = str(error), BAD_INPUT
        say(message, "red", err=True)
    if "--json" in sys.argv:
        say_json({"error": message})
    return status
