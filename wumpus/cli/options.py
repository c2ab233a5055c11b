"""The options that several commands share, and the way back from their values to a command line."""

import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import click

from wumpus.agents.source import Source
from wumpus.arena.contest import default_rules
from wumpus.cave.dealing import MAX_SEED
from wumpus.cave.rules import Rules
from wumpus.cave.settings import changed, load_rules
from wumpus.cave.world_file import WorldFile, dropped_pits_warning
from wumpus.cli.terminal import say, warn

Command = TypeVar("Command", bound=Callable[..., None])

SEED = click.IntRange(0, MAX_SEED - 1)
PATH = click.Path(path_type=Path, readable=False)

_DEALING = (
    click.option("--rules", metavar="NAME|FILE", help="projog (the default), aima, or a rules file."),
    click.option("--size", metavar="WxH", help="The cave's size: 6, 6x4, or a range such as 4x4..7x7."),
    click.option("--pits", metavar="N|ODDS", help="A count such as 3, or each square's odds such as 0.1."),
    click.option("--walls", metavar="N", help="The number of inner walls."),
    click.option("--solvable", is_flag=True, help="Only worlds that can be won without risking death."),
)
_PLAYING = (
    click.option("--blind", is_flag=True, help="Withhold the size and the counts from agents."),
    click.option("--max-steps", metavar="N", help="The step limit. Default: 20 a square, and at least 1000."),
    click.option("--time-limit", metavar="SECONDS", help="The time for one decision. Default: 2."),
)

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object and nothing else.")


def with_options(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def dealing_options(command: Command) -> Command:
    return with_options(*_DEALING)(command)


def rules_options(command: Command) -> Command:
    return with_options(*_DEALING, *_PLAYING)(command)


@dataclass(frozen=True)
class Setting:
    """The rules that the options come to, and the options that say so."""

    rules: Rules
    options: dict[str, Any]

    def command(self, source: Source, *game: str | int) -> str:
        """The command that plays one game of this agent again. `game` has the options that pick the game."""
        words = [*program(), "run", _as_argument(source.spec or source.name)]
        is_dealt = "--world" not in game and "--map" not in game
        for key, value in self.options.items():
            if value and (is_dealt or key not in ("size", "pits", "walls")):
                words += [_flag(key)] if value is True else [_flag(key), value]
        return shell_line(*words, *map(str, game))


def choose_setting(
    options: dict[str, Any], sources: Sequence[Source] = (), worlds: Sequence[WorldFile] = ()
) -> Setting:
    """`options` has the values of `rules_options`."""
    for key in ("size", "pits", "walls"):
        if worlds and options[key] is not None:
            raise click.UsageError(f"{_flag(key)} is for dealt worlds; a world that you give has its own.")
    warn(filter(None, [dropped_pits_warning(list(worlds))]))
    preset, cause = default_rules(sources, worlds) if options["rules"] is None else (options["rules"], None)
    if cause:
        say(f"Using the {preset} rules, since {cause} is from a course simulator. --rules chooses others.", err=True)
        options = options | {"rules": preset}
    base = load_rules(preset)
    changes = {key: value for key, value in options.items() if key != "rules" and value is not False}
    return Setting(changed(base, changes, _flag), options)


def describe(rules: Rules) -> str:
    """A few words on the rules, for a heading."""
    return ", ".join([f"rules {rules.name}", *["solvable"] * rules.solvable, *["blind"] * rules.blind])


def shell_line(*words: str) -> str:
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)


def _flag(key: str) -> str:
    return "--" + key.replace("_", "-")


def _as_argument(path: str) -> str:
    return f".{os.sep}{path}" if path.startswith("-") else path


def program() -> list[str]:
    """How this program was called, so that a printed command works as it stands."""
    called = os.environ.get("WUMPUS_CALLED_AS") or sys.argv[0]  # scripts/wumpus sets it
    if Path(called).name == "__main__.py":
        return [sys.executable, "-m", "wumpus"]
    on_path = shutil.which("wumpus")
    return ["wumpus" if on_path and Path(on_path).resolve() == Path(called).resolve() else called]
