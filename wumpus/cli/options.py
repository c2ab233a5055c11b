"""The options that several commands share, and the command lines that are printed to repeat a game."""

import os
import random
import shutil
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import click

from wumpus.cli.terminal import Output, note, solved, warn
from wumpus.formats.rules_file import DEALING_KEYS
from wumpus.formats.world_file import WorldFile, parse_world_file, read_world_file
from wumpus.game.dealing import MAX_SEED
from wumpus.host.languages import find_agent
from wumpus.host.source import Source
from wumpus.host.threads import MAX_JOBS
from wumpus.host.worker import Worker
from wumpus.playing.game_list import NamedGame
from wumpus.playing.game_options import flag, options_for, read_game
from wumpus.playing.recording import Recording
from wumpus.playing.replaying import diagnosed, play_named
from wumpus.playing.setup import OF_A_COURSE, Setup, set_up
from wumpus.wording import shell_line

Command = TypeVar("Command", bound=Callable[..., None])

SEED = click.IntRange(0, MAX_SEED - 1)
PATH = click.Path(path_type=Path, readable=False)

_DEALING = (
    click.option(
        "--rules",
        metavar="NAME|FILE",
        help="projog, aima, a rules file, or rules on one line, such as 'base=aima, walls=2'. "
        "Default: those that the world file or the agent names, or else projog, unless the text above says aima.",
    ),
    click.option("--size", metavar="WxH", help="The cave's size: 6, 6x4, or a range such as 4x4..7x7."),
    click.option(
        "--pits", metavar="N|ODDS", help="The number of pits, such as 3, or each square's chance of a pit, such as 0.1."
    ),
    click.option("--walls", metavar="N", help="The number of inner walls."),
    click.option("--solvable", is_flag=True, help="Deal only worlds that can be won without risking death."),
)
_PLAYING = (
    click.option(
        "--blind", is_flag=True, help="Do not tell agents the cave's size, or how many pits and walls it has."
    ),
    click.option(
        "--max-steps", metavar="N", help="The step limit. Default: 20 steps for each square, and at least 1000."
    ),
    click.option("--time-limit", metavar="SECONDS", help="The CPU time for one decision. Default: 2."),
    click.option("--game-time", metavar="SECONDS", help="The time for all decisions of a game. Default: no limit."),
)

jobs_option = click.option(
    "--jobs",
    type=click.IntRange(1, MAX_JOBS),
    metavar="N",
    help="The number of worker processes. Default: one for each core.",
)
no_sandbox_option = click.option(
    "--no-sandbox", is_flag=True, help="Do not isolate a class's code. It can then read and change all your files."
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


def replay_command(setup: Setup, source: Source, game: NamedGame, *more: str) -> str | None:
    """The command that plays one game of this agent again, or None if no command can."""
    options = options_for(game, setup.has_default_rules)
    return None if options is None else command_line(source, "run", [*options, *more])


def command_line(source: Source, subcommand: str, arguments: list[str]) -> str | None:
    return shell_line(*program(), subcommand, _as_argument(source.spec), *arguments) if source.spec else None


def choose_setup(
    options: dict[str, Any],
    sources: list[Source],
    files: Sequence[WorldFile] = (),
    seed: int | None = None,
    games: int = 1,
    for_solver: bool = False,
) -> Setup:
    """`options` has the values of `rules_options`."""
    for key in DEALING_KEYS:
        if files and options.get(key) is not None and _is_for_dealing(key, options[key]):
            raise click.UsageError(f"{flag(key)} is for dealt worlds only. Leave it out when you give a world.")
    changes = {key: value for key, value in options.items() if key != "rules" and value is not False}
    setup = set_up(sources, options["rules"], files, seed, games, changes, flag, solved, for_solver, for_solver)
    warn(setup.warnings)
    if setup.game_list.chosen_by.endswith(OF_A_COURSE):
        note(f"The rules are aima, {setup.game_list.chosen_by}. Use --rules to change that.")
    Output.rules = None if len({each.rules for each in setup.game_list.worlds}) > 1 else setup.game_list.rules
    return setup


def _is_for_dealing(key: str, value: str) -> bool:
    """Pit odds are allowed with a given world too: the agent is then told the odds in place of the number of pits."""
    return key in DEALING_KEYS and (key != "pits" or value.strip().isdecimal())


def _as_argument(path: str) -> str:
    return f".{os.sep}{path}" if path.startswith("-") else path


def program() -> list[str]:
    """How this program was called, so that a printed command works as it stands."""
    called = os.environ.get("WUMPUS_CALLED_AS") or sys.argv[0]  # scripts/wumpus sets it
    if Path(called).name == "__main__.py":
        return [sys.executable, "-m", "wumpus"]
    on_path = shutil.which("wumpus")
    files = {Path(called).resolve(), Path(f"{called}.exe").resolve()}  # on Windows, pip's launcher strips the .exe
    return ["wumpus" if on_path and Path(on_path).resolve() in files else called]


def game_options(command: Command) -> Command:
    return with_options(
        click.option(
            "--seed",
            type=SEED,
            metavar="N",
            help="The seed for the world and for the agent's random numbers. Default: random.",
        ),
        click.option("--world", type=PATH, metavar="FILE", help="Play the world in this file."),
        click.option("--map", "map_", metavar="ROWS", help="Play this world, with / between its rows: P.G/H.W"),
        click.option(
            "--after",
            multiple=True,
            metavar="GAMES",
            help="To test the agent's reset, play these games first without showing them. "
            "Give a map as ROWS or ROWS@SEED, or seeds such as 0..40.",
        ),
    )(command)


class ChosenGame(NamedTuple):
    source: Source
    named: NamedGame
    heading: str
    setup: Setup

    @property
    def title(self) -> str:
        return f"{self.source.name} ({self.source.language}); {self.heading}\n"

    def record(self, facts: bool = False, quietly: bool = False) -> Recording:
        with Worker(self.source, self.named.deal.rules.time_limit) as worker:
            recording = play_named(worker, self.named, facts)
        warn([] if quietly else worker.warnings)
        return diagnosed(self.source, self.named, recording)


def choose_game(
    agent: str,
    seed: int | None,
    world: Path | None,
    map_: str | None,
    after: tuple[str, ...],
    for_solver: bool = False,
    **rules: Any,
) -> ChosenGame:
    if world and map_ is not None:
        raise click.UsageError("Give --world or --map, not both.")
    source = find_agent(agent)
    files = [read_world_file(world)] if world else [] if map_ is None else [parse_world_file(map_, "--map")]
    seed = random.randrange(1_000_000) if seed is None and not files else seed
    setup = choose_setup(rules, [source], files, seed, for_solver=for_solver)
    games = setup.game_list
    heading = f"world {games.heading}" if world else games.heading.removeprefix("--map; ")
    return ChosenGame(source, read_game(games, after), heading, setup)
