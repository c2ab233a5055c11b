"""`wumpus run`."""

import random
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from wumpus.agents.source import find_agent
from wumpus.cli.options import PATH, SEED, choose_setting, json_option, rules_options
from wumpus.cli.outfiles import OutFile, refuse_overlap
from wumpus.cli.terminal import draw, say, say_json, warn
from wumpus.evaluation.game_list import GameChoice
from wumpus.formats.world_file import parse_world_file, read_world_file
from wumpus.game.dealing import given
from wumpus.game.vocabulary import FACINGS, Outcome
from wumpus.tutor.judge import Remark, judge, main_remark
from wumpus.wording import counted
from wumpus.workers.recording import Recording, record
from wumpus.workers.worker import Worker


@click.command("run", epilog="Example: wumpus run hunter --seed 7 --html game.html")
@click.argument("agent", default="careful")
@click.option("--seed", type=SEED, metavar="N", help="Picks the world and the agent's random numbers. Default: any.")
@click.option("--world", type=PATH, metavar="FILE", help="Play the world in this file.")
@click.option("--map", "map_", metavar="ROWS", help="Play this world, with / between its rows: P.G/H.W")
@click.option("--after", metavar="ROWS", help="Play this world first, unseen, to try the agent's reset.")
@click.option("--html", type=PATH, metavar="FILE", help="Write a replay that works offline.")
@json_option
@rules_options
def run_command(
    agent: str,
    seed: int | None,
    world: Path | None,
    map_: str | None,
    after: str | None,
    html: Path | None,
    as_json: bool,
    **rules: Any,
) -> None:
    """Play one game, and show each step."""
    if world and map_ is not None:
        raise click.UsageError("Give --world or --map, not both.")
    source = find_agent(agent)
    files = [read_world_file(world)] if world else [] if map_ is None else [parse_world_file(map_, "--map")]
    setting = choose_setting(
        rules, [source], files, random.randrange(1_000_000) if seed is None and not files else seed
    )
    game_list = setting.setup.game_list
    deal = game_list.deal(0)
    before = None if after is None else given(deal.rules, parse_world_file(after, "--after").world, deal.seed)
    command = setting.command(source, GameChoice(str(world) if world else None, map_, after, deal.seed))
    heading = f"{f'world {world}; ' if world else ''}{game_list.setting}; seed {deal.seed}"
    refuse_overlap([html], [source], [world, rules["rules"]])

    page = html and OutFile(html)
    with Worker(source, deal.rules.time_limit) as worker:
        if before:
            record(worker, before)
        recording = record(worker, deal, facts=bool(html))
    warn(worker.warnings)
    remark = main_remark(judge(recording))
    if as_json:
        _say_json(recording, remark, command)
    else:
        say(f"{source.name} ({source.language}); {heading}\n", bold=True)
        _say_game(recording, remark, command)
    if page:
        from wumpus.web.pages import replay_page

        with page.writing() as file:
            file.write(replay_page(recording, heading))
    if recording.fault:
        raise click.exceptions.Exit(1)


def _say_json(recording: Recording, remark: Remark | None, command: str) -> None:
    result = recording.result
    say_json(
        {
            "agent": result.agent,
            "rules": recording.deal.rules.name,
            "seed": result.seed,
            "map": result.world.map,
            "opening_output": recording.opening.output,
            "steps": list(map(asdict, result.steps)),
            "outcome": result.outcome,
            "score": result.score,
            "error": result.error,
            "remark": remark and str(remark),
            "command": command,
        }
    )


def _say_game(recording: Recording, remark: Remark | None, command: str) -> None:
    result = recording.result
    draw(result.world, "  ")
    say("\n  H home   G gold   W wumpus   P pit   # wall\n")
    if recording.opening.output.strip():
        say(recording.opening.output.rstrip() + "\n")
    rows = [("step", "at", "facing", "percepts", "action", "the agent says")]
    for number, (step, state) in enumerate(zip(result.steps, recording.states, strict=False), 1):
        percepts = " ".join(step.percepts) or "-"
        action = " ".join((step.action or "-").split())
        rows.append((str(number), str(state.square), FACINGS[state.heading], percepts, action, step.output.rstrip()))
    widths = [max(len(row[column]) for row in rows) for column in range(5)]
    lines = []
    for first, *cells, words in rows:
        start = "  ".join([first.rjust(widths[0]), *map(str.ljust, cells, widths[1:]), ""])
        lines.append((start + words.replace("\n", "\n" + " " * len(start))).rstrip())
    say(lines[0], bold=True)
    say("\n".join([*lines[1:], ""]))
    colour = "green" if result.outcome is Outcome.WON else None if result.outcome is Outcome.LEFT else "red"
    say(
        f"Result: {result.outcome}, with a score of {result.score} after {counted(recording.end.actions, 'action')}.",
        colour,
        bold=True,
    )
    if remark:
        say(f"Why: {remark}")
    say(f"See it again: {command}")
