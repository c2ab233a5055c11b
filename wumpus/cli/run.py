"""`wumpus run`."""

from collections.abc import Hashable, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import click

from wumpus.cli.options import PATH, choose_game, game_options, json_option, replay_command, rules_options
from wumpus.cli.outfiles import OutFile
from wumpus.cli.record_file import game_json
from wumpus.cli.terminal import columns, draw, say, say_json, say_whole, solved, wrapped
from wumpus.game.game import State
from wumpus.game.vocabulary import BUMP, FACINGS, Action, Outcome
from wumpus.playing.recording import Recording
from wumpus.tutor.judge import Remark, judge, main_remark
from wumpus.tutor.review import MoveReview, problem_of_deal, review_recording
from wumpus.wording import counted

Row = tuple[str, ...]  # a step's number, square, facing, percepts, action and the agent's output

_LEAST_ROOM = 24  # columns; with less room than this, the agent's output goes below its step


@click.command("run", epilog="Example: wumpus run hunter --seed 7 --html game.html")
@click.argument("agent", default="careful")
@game_options
@click.option("--html", type=PATH, metavar="FILE", help="Write a replay that works offline.")
@click.option(
    "--review",
    is_flag=True,
    help="Show how many points each plan loses against the best play. The rules are then aima by default.",
)
@json_option
@rules_options
def run_command(html: Path | None, review: bool, as_json: bool, **options: Any) -> None:
    """Play one game, and show each step."""
    game = choose_game(**options, default_rules="aima" if review else None)
    solution = solved(problem_of_deal(game.named.deal)) if review else None
    page = html and OutFile(html)
    recording = game.record(facts=bool(html))
    remark = main_remark(judge(recording))
    reviews = review_recording(solution, recording) if solution else []
    command = replay_command(game.setup, game.source, game.named, *["--review"] if review else [])
    if as_json:
        say_json(game_json(recording, remark, command, reviews))
    else:
        say(game.title, bold=True)
        _say_game(recording, remark, reviews, command)
    if page:
        from wumpus.web.pages import replay_page

        with page.writing() as file:
            file.write(replay_page(game.source, game.named, recording, game.heading, reviews))
    if recording.fault:
        raise click.exceptions.Exit(1)


def _say_game(recording: Recording, remark: Remark | None, reviews: list[MoveReview], command: str | None) -> None:
    result = recording.result
    draw(result.world, "  ")
    say("\n  H home   G gold   W wumpus   P pit   # wall\n")
    if recording.opening.output.strip():
        say(recording.opening.output.rstrip() + "\n")
    rows: list[Row] = []
    repeating = _steps_that_repeat_a_reason(recording)
    for number, (step, state) in enumerate(zip(result.steps, recording.states, strict=False), 1):
        percepts = " ".join(step.percepts) or "-"
        action = " ".join((step.action or "-").split())
        words = step.output.rstrip()
        if number in repeating:
            words = ""
        if reviews and (review := reviews[number - 1]).loss:
            words = f"{words}\nLoss {review.loss:.1f}. {review.advice}".lstrip("\n")
        rows.append((str(number), str(state.square), FACINGS[state.heading], percepts, action, words))
    lines = _step_lines(rows, idle_stretches(recording.states, remark.step if remark else None))
    say_whole(lines[0], bold=True)
    say_whole("\n".join([*lines[1:], ""]))
    colour = "green" if result.outcome is Outcome.WON else None if result.outcome is Outcome.LEFT else "red"
    say(
        f"Result: {result.outcome}, with a score of {result.score} after {counted(recording.end.actions, 'action')}.",
        colour,
        bold=True,
    )
    if reviews:
        knew_count = recording.deal.public.pits is not None
        told = " The agent was told the number of pits, but the review does not use that number." if knew_count else ""
        loss = sum(each.loss for each in reviews)
        say(f"Review: the agent's moves lose {loss:z.1f} points against the best play.{told}")
    if remark and (remark.kind or not reviews):  # A review replaces a remark that finds no mistake.
        say(f"Why: {remark}")
    if command:
        say_whole(f"See it again: {command}")


def _steps_that_repeat_a_reason(recording: Recording) -> set[int]:
    """The steps that print the same as the step before, where that step only turned or walked to a visited square."""
    repeating, visited = set(), {recording.opening.state.square}
    for number, (before, step) in enumerate(pairwise(recording.steps), 2):
        has_walked_back = before.action is Action.FORWARD and before.state.square in visited
        if step.output == before.output and (has_walked_back or before.action in (Action.LEFT, Action.RIGHT)):
            repeating.add(number)
        visited.add(before.state.square)
    return repeating


def _step_lines(steps: list[Row], folds: list[range]) -> list[str]:
    """The lines of the table. Each range of steps in `folds` is replaced by one line."""
    left_out = {number for fold in folds for number in fold}
    fold_after = {str(fold[0] - 1): fold for fold in folds}
    shown = [row for number, row in enumerate(steps, 1) if number not in left_out]
    rows = [("step", "at", "facing", "percepts", "action", "the agent says"), *shown]
    widths = [max(len(row[column]) for row in rows) for column in range(5)]
    margin, inset = sum(widths) + 2 * len(widths), widths[0] + 2
    is_below = (width := columns()) and width - margin < _LEAST_ROOM
    lines = []
    for first, *cells, words in rows:
        line = "  ".join([first.rjust(widths[0]), *map(str.ljust, cells, widths[1:]), ""])
        if is_below:
            line = line.rstrip() + "\n" + " " * inset
        lines.append((line + wrapped(words, inset if is_below else margin)).rstrip())
        if fold := fold_after.get(first):
            why = f"steps {fold[0]} to {fold[-1]} are left out: they reach no new square. --json has every step."
            lines.append(f"{'...':>{widths[0]}}  {wrapped(why, inset)}")
    return lines


_LEAST_FOLDED = 20  # rows
_FIRST_KEPT, _LAST_KEPT = 10, 5  # rows that are still shown at the start and at the end of an idle stretch


def idle_stretches(states: Sequence[State], kept: int | None = None) -> list[range]:
    """The ranges of steps in which the agent keeps repeating squares that it has already visited.

    A long walk back does not count, since it does not repeat the same square and heading.
    `states` has the state before the first step, and the state after each step. The step `kept` is never left out.
    """
    first_reached: dict[Hashable, int] = {}
    for step, state in enumerate(states):
        wall = state.heading if state.senses & BUMP else None  # finding a wall is progress too
        first_reached.setdefault((state.square, wall, state.taken, state.arrows), step)
    folds = []
    for before, after in pairwise(sorted({*first_reached.values(), kept or 0, len(states)})):
        poses = [(state.square, state.heading) for state in states[before + 1 : after]]
        middle = range(before + 1 + _FIRST_KEPT, after - _LAST_KEPT)
        if min(len(middle), len(poses) - len(set(poses))) >= _LEAST_FOLDED:
            folds.append(middle)
    return folds
