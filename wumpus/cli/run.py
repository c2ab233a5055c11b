"""`wumpus run`."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from wumpus.cli.one_game import choose_game, game_options
from wumpus.cli.options import PATH, json_option, rules_options
from wumpus.cli.outfiles import OutFile, refuse_overlap
from wumpus.cli.terminal import draw, say, say_json
from wumpus.game.vocabulary import FACINGS, Outcome
from wumpus.tutor.judge import Remark, judge, main_remark
from wumpus.wording import counted
from wumpus.workers.recording import Recording


@click.command("run", epilog="Example: wumpus run hunter --seed 7 --html game.html")
@click.argument("agent", default="careful")
@game_options
@click.option("--html", type=PATH, metavar="FILE", help="Write a replay that works offline.")
@json_option
@rules_options
def run_command(html: Path | None, as_json: bool, **options: Any) -> None:
    """Play one game, and show each step."""
    game = choose_game(**options)
    refuse_overlap([html], [game.source], [options["world"], options["rules"]])
    page = html and OutFile(html)
    recording = game.record(facts=bool(html))
    remark = main_remark(judge(recording))
    if as_json:
        _say_json(recording, remark, game.command)
    else:
        say(game.title, bold=True)
        _say_game(recording, remark, game.command)
    if page:
        from wumpus.web.pages import replay_page

        with page.writing() as file:
            file.write(replay_page(game.source, game.deals, recording, game.heading))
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
