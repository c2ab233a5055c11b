"""`wumpus verify`."""

from dataclasses import asdict
from functools import partial
from typing import Any

import click

from wumpus.agents.lookup import find_agent
from wumpus.cli.options import SEED, choose_setting, command_line, json_option, rules_options
from wumpus.cli.terminal import draw, say, say_json, say_whole, warn
from wumpus.formats.world_file import parse_world
from wumpus.verifying.results import ClaimResult, Example
from wumpus.verifying.verify import CLAIMS, GAMES, verify
from wumpus.wording import counted, percent
from wumpus.workers.worker import Worker


@click.command("verify", epilog="Example: wumpus verify mine.pl --safe 'ok(X, Y)'")
@click.argument("agent")
@click.option(
    "--safe", metavar="GOAL", help="The Prolog goal, or the Python method, that claims that the square X, Y is safe."
)
@click.option("--pit", metavar="GOAL", help="The goal or method that claims that the square has a pit.")
@click.option("--wumpus", metavar="GOAL", help="The goal or method that claims that the square has the wumpus.")
@click.option(
    "--games", type=int, default=GAMES, metavar="N", help=f"How many caves to sample or play. Default: {GAMES}."
)
@click.option("--seed", type=SEED, default=0, metavar="N", help="The first cave's seed. Default: 0.")
@json_option
@rules_options
def verify_command(agent: str, games: int, seed: int, as_json: bool, **options: Any) -> None:
    """Test whether an agent's conclusions hold in every cave.

    The rules are aima by default. The exit status is 1 unless every claim is sound.
    """
    goals = {claim: goal for claim in CLAIMS if (goal := options.pop(claim)) is not None}
    source = find_agent(agent)
    setting = choose_setting(options | {"rules": options["rules"] or "aima"}, [source], seed=seed, games=games)
    with Worker(source, setting.rules.time_limit) as worker:
        found = verify(worker, setting.setup.game_list, goals, partial(command_line, source))
    warn(worker.warnings)
    if as_json:
        say_json(asdict(found))
    else:
        say(f"Verified {source.name}; {setting.setup.game_list.setting}", bold=True)
        for claim in found.claims:
            _say_claim(claim)
    raise click.exceptions.Exit(int(not all(claim.sound for claim in found.claims)))


def _say_claim(claim: ClaimResult) -> None:
    if claim.sound is None:
        say(f"\n{claim.goal} has no verdict.", "yellow", bold=True)
    elif claim.sound:
        complete = "" if claim.completeness is None else f", and {percent(claim.completeness)} complete"
        say(f"\n{claim.goal} is sound in {counted(claim.situations, 'situation')}{complete}.", "green", bold=True)
    else:
        say(f"\n{claim.goal} is unsound.", "red", bold=True)
    if claim.wrong:
        _say_example(claim.wrong, with_cave=True)
    elif claim.missed:
        _say_example(claim.missed, with_cave=False)
    if claim.error:
        message, *command = claim.error.split("\n")
        say(f"\n{message}")
        for line in command:
            say_whole(line)
    say(f"\n{claim.coverage}")


def _say_example(example: Example, with_cave: bool) -> None:
    say(f"\n{example.message}\n")
    if with_cave:
        draw(parse_world("\n".join(example.map)), "  ")
        say()
    for line in example.proof:
        say_whole(line)
    if example.command:
        say_whole(("\n" if example.proof else "") + f"See it again: {example.command}")
