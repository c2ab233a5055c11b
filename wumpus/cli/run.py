"""`wumpus run`."""

from collections.abc import Hashable, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import click

from wumpus.cli.options import PATH, choose_game, game_options, json_option, replay_command, rules_options
from wumpus.cli.outfiles import OutFile
from wumpus.cli.record_file import game_json
from wumpus.cli.terminal import columns, draw, say, say_json, say_whole, solved, warn, wrapped
from wumpus.game.game import State
from wumpus.game.vocabulary import BUMP, FACINGS, Action, Outcome, Square
from wumpus.playing.game_odds import before_each_step
from wumpus.playing.recording import Recording
from wumpus.solver.problem import problem_of
from wumpus.tutor.judge import Remark, judge, main_remark
from wumpus.tutor.review import MoveReview, review_recording
from wumpus.wording import counted, percent, points

Row = tuple[str, ...]  # a step's number, square, facing, percepts, action and the agent's output

_MAP_REACH = 5  # a map of the odds shows the squares that are at most this far from the agent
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
@click.option("--odds", is_flag=True, help="Show the exact chance of death on each square that could be tried next.")
@json_option
@rules_options
def run_command(html: Path | None, review: bool, odds: bool, as_json: bool, **options: Any) -> None:
    """Play one game, and show each step."""
    game = choose_game(**options, for_solver=review)
    solution = solved(problem_of(game.named.deal.public)) if review else None
    page = html and OutFile(html)
    recording = game.record(facts=bool(html))
    remark = main_remark(judge(recording))
    reviews = review_recording(solution, recording) if solution else []
    flags = [flag for flag, is_given in (("--review", review), ("--odds", odds)) if is_given]
    command = replay_command(game.setup, game.source, game.named, *flags)
    if as_json:
        losses = [{"loss": each.loss, "best": each.best, "advice": each.advice} for each in reviews]
        say_json(game_json(recording, remark, command, losses, _odds_json(recording) if odds else []))
    else:
        say(game.title, bold=True)
        _say_game(recording, remark, reviews, _odds_maps(recording) if odds else {}, command)
    if page:
        from wumpus.web.pages import replay_page

        with page.writing() as file:
            file.write(replay_page(game.source, game.named, recording, game.heading, reviews))
    if recording.fault:
        raise click.exceptions.Exit(1)


def _odds_json(recording: Recording) -> list[dict[str, object]]:
    steps: list[dict[str, object]] = []
    first_lacking: dict[str, int] = {}  # each reason for having no odds, with the first step to which it applies
    for number, odds in enumerate(before_each_step(recording), 1):
        steps.append({"odds": odds.entries()})
        first_lacking.setdefault(odds.why_none, number)
    warn(f"step {number}: {why}" for why, number in first_lacking.items() if why)
    return steps


def _odds_maps(recording: Recording) -> dict[str, list[str]]:
    """The lines to show below each step at which the odds change. Each reason for having no odds is given once."""
    maps: dict[str, list[str]] = {}
    shown, reasons = None, set()
    for number, (odds, state) in enumerate(zip(before_each_step(recording), recording.states, strict=False), 1):
        if (frontier := odds.frontier()) is None:
            maps[str(number)] = [] if odds.why_none in reasons else [odds.why_none]
            reasons.add(odds.why_none)
        elif frontier != shown:
            marks = dict.fromkeys(odds.known.visited, ".") | dict.fromkeys(odds.known.blocked, "#")
            marks |= {square: percent(each.death) for square, each in frontier.items()}
            maps[str(number)] = _small_map(marks | {state.square: "@"}, state.square)
        shown = frontier
    return maps


def _small_map(marks: dict[Square, str], centre: Square) -> list[str]:
    near = [(x, y) for x, y in marks if max(abs(x - centre[0]), abs(y - centre[1])) <= _MAP_REACH]
    xs, ys = (range(min(values), max(values) + 1) for values in zip(*near, strict=True))
    rows = [f"{y:>3} |" + "".join(f"{marks.get((x, y), ''):>5}" for x in xs) for y in reversed(ys)]
    return [*rows, " " * 5 + "".join(f"{x:>5}" for x in xs)]


def _say_game(
    recording: Recording,
    remark: Remark | None,
    reviews: list[MoveReview],
    maps: dict[str, list[str]],
    command: str | None,
) -> None:
    result = recording.result
    draw(recording.deal, "  ")
    say("\n  H home   G gold   W wumpus   P pit   # wall\n")
    if any(len(lines) > 1 for lines in maps.values()):
        say("  Below a step: the chance of death on each square, before the action. @ agent   . visited   # bump\n")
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
            words = f"{words}\nLoss {points(review.loss)}. {review.advice}".lstrip("\n")
        rows.append((str(number), str(state.square), FACINGS[state.heading], percepts, action, words))
    lines = _step_lines(rows, idle_stretches(recording.states, remark.step if remark else None), maps)
    say_whole(lines[0], bold=True)
    say_whole("\n".join([*lines[1:], ""]))
    colour = "green" if result.outcome is Outcome.WON else None if result.outcome is Outcome.LEFT else "red"
    say(
        f"Result: {result.outcome}, with a score of {result.score} after {counted(recording.end.actions, 'action')}.",
        colour,
        bold=True,
    )
    if reviews:
        loss = sum(each.loss for each in reviews)
        say(f"Review: the agent's moves lose {points(loss)} points against the best play.")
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


def _step_lines(steps: list[Row], folds: list[range], below: dict[str, list[str]]) -> list[str]:
    """The lines of the table, with `below` under its steps. Each range of steps in `folds` is replaced by one line."""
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
        lines += [(" " * inset + wrapped(each, inset)).rstrip() for each in below.get(first, [])]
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
