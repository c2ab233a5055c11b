"""`wumpus why` and `wumpus debug`."""

from dataclasses import asdict
from typing import Any

import click

from wumpus.cli.one_game import choose_game, game_options
from wumpus.cli.options import json_option, rules_options
from wumpus.cli.terminal import say, say_json
from wumpus.tutor.explanation import DEPTH, explanation_lines
from wumpus.tutor.why import explain, step_number
from wumpus.verifying.examples import in_words
from wumpus.verifying.supposing import explain_in, situation_of

_step_option = click.option(
    "--step", type=int, metavar="N", help="The step, as numbered by `wumpus run`. Default: the last step."
)


@click.command("why", epilog="Example: wumpus why mine.pl 'safe([1,3])' --seed 7 --step 5")
@click.argument("agent", default="careful")
@click.argument("goal", required=False)
@_step_option
@click.option(
    "--depth",
    type=click.IntRange(1),
    default=DEPTH,
    metavar="N",
    help=f"How many levels of the proof to show. Default: {DEPTH}.",
)
@click.option(
    "--visited", metavar="SQUARES", help="Ask a file of rules as if the agent had visited these squares: 1,1/2,1"
)
@game_options
@json_option
@rules_options
def why_command(
    goal: str | None, step: int | None, depth: int, visited: str | None, as_json: bool, **options: Any
) -> None:
    """Show the proof of a Prolog agent's decision.

    With a GOAL, show the goal's answers just after that decision, each with its proof. If the goal has no answers,
    show why.
    """
    if visited is not None and (goal is None or step is not None):
        raise click.UsageError("--visited needs a GOAL to ask, and does not go with --step.")
    game = choose_game(**options, default_rules=None if visited is None else "aima")
    deal, heading = game.named.deal, ""
    if goal is not None and visited is not None:
        situation = situation_of(deal, visited)
        found, heading = explain_in(game.source, deal, situation, goal), in_words(situation)
    else:
        recording = game.record()
        found = explain(game.source, game.named, recording.answers[: step_number(recording, step)], goal)
    if as_json:
        say_json(asdict(found) | {"seed": deal.seed})
    else:
        say(game.title, bold=True)
        if heading:
            say(f"{heading}\n")
        say("\n".join(explanation_lines(found, depth)).rstrip())


@click.command("debug", epilog="Example: wumpus debug mine.pl --seed 7 --step 5")
@click.argument("agent", default="careful")
@_step_option
@game_options
@rules_options
def debug_command(step: int | None, **options: Any) -> None:
    """Open SWI-Prolog's toplevel, or pdb, just before a step."""
    from wumpus.tutor.debugger import debug

    game = choose_game(**options)
    step = step_number(game.record(quietly=True), step)
    say(game.title, bold=True)
    debug(game.source, game.named, step)
