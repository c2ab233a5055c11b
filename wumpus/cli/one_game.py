"""The options with which `run`, `why` and `debug` choose their game."""

import random
from pathlib import Path
from typing import Any, NamedTuple

import click

from wumpus.agents.lookup import find_agent
from wumpus.agents.source import Source
from wumpus.cli.options import PATH, SEED, Command, Setting, choose_setting, with_options
from wumpus.cli.terminal import warn
from wumpus.evaluation.game_options import read_game
from wumpus.formats.world_file import parse_world_file, read_world_file
from wumpus.game.named_game import NamedGame
from wumpus.workers.recording import Recording
from wumpus.workers.replaying import diagnosed, play_named
from wumpus.workers.worker import Worker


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
    setting: Setting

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
    default_rules: str | None = None,
    **rules: Any,
) -> ChosenGame:
    if world and map_ is not None:
        raise click.UsageError("Give --world or --map, not both.")
    source = find_agent(agent)
    files = [read_world_file(world)] if world else [] if map_ is None else [parse_world_file(map_, "--map")]
    if not (rules["rules"] or any(file.rules for file in files)):
        rules["rules"] = default_rules
    setting = choose_setting(
        rules, [source], files, random.randrange(1_000_000) if seed is None and not files else seed
    )
    games = setting.setup.game_list
    heading = f"world {games.heading}" if world else games.heading.removeprefix("--map; ")
    return ChosenGame(source, read_game(games, after), heading, setting)
