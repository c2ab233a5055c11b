"""The options with which `run`, `why` and `debug` choose their game."""

import random
from pathlib import Path
from typing import Any, NamedTuple

import click

from wumpus.agents.source import Source, find_agent
from wumpus.cli.options import PATH, SEED, Command, choose_setting, with_options
from wumpus.cli.terminal import warn
from wumpus.evaluation.game_list import GameChoice
from wumpus.formats.world_file import parse_world_file, read_world_file
from wumpus.game.dealing import Deal, given
from wumpus.workers.observing import diagnosed
from wumpus.workers.recording import Recording, record
from wumpus.workers.worker import Worker


def game_options(command: Command) -> Command:
    return with_options(
        click.option(
            "--seed", type=SEED, metavar="N", help="Picks the world and the agent's random numbers. Default: any."
        ),
        click.option("--world", type=PATH, metavar="FILE", help="Play the world in this file."),
        click.option("--map", "map_", metavar="ROWS", help="Play this world, with / between its rows: P.G/H.W"),
        click.option("--after", metavar="ROWS", help="Play this world first, unseen, to try the agent's reset."),
    )(command)


class ChosenGame(NamedTuple):
    source: Source
    deals: list[Deal]  # the game, after any that is played unseen
    heading: str
    command: str  # that plays it again

    @property
    def title(self) -> str:
        return f"{self.source.name} ({self.source.language}); {self.heading}\n"

    def record(self, facts: bool = False, quietly: bool = False) -> Recording:
        *before, deal = self.deals
        with Worker(self.source, deal.rules.time_limit) as worker:
            for each in before:
                record(worker, each)
            recording = record(worker, deal, facts)
        warn([] if quietly else worker.warnings)
        return diagnosed(self.source, recording, before)


def choose_game(
    agent: str,
    seed: int | None,
    world: Path | None,
    map_: str | None,
    after: str | None,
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
    deal = setting.setup.game_list.deal(0)
    before = [] if after is None else [given(deal.rules, parse_world_file(after, "--after").world, deal.seed)]
    heading = ("world " if world else "") + setting.setup.game_list.heading.removeprefix("--map; ")
    command = setting.command(source, GameChoice(str(world) if world else None, map_, after, deal.seed))
    return ChosenGame(source, [*before, deal], heading, command)
