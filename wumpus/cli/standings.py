"""The results of `eval` and `compare`: as a table, as JSON and as CSV files."""

import csv
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, fields
from typing import TextIO

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from wumpus.cli.options import replay_command
from wumpus.cli.terminal import briefly, echo, one_line, say, say_json, say_whole
from wumpus.formats.sheet import as_text
from wumpus.game.vocabulary import Outcome
from wumpus.host.source import Source
from wumpus.playing.report import gap_in_words, has_gap, mean_in_words, optimum_in_words, verdicts
from wumpus.playing.results import GROUPS, Evaluation, rank, shares
from wumpus.playing.run import Run
from wumpus.playing.setup import Setup
from wumpus.playing.tally import Tally
from wumpus.wording import duration

_FEW_AGENTS = 8  # a longer list gets shorter notes


class Standings:
    """The results of a run that has ended or was cut short."""

    def __init__(self, run: Run, setup: Setup) -> None:
        self.result = run.comparison()
        self.heading = run.heading()
        self.verdicts = verdicts(self.result, bool(run.game_list.worlds))
        self._game_list, self._partial = run.game_list, run.is_partial
        self._leader = self.result.agents[0]
        faults = run.first_faults()
        self._commands = {s.name: replay_command(setup, s, faults[s.name]) for s in run.sources if s.name in faults}

    def say(self) -> None:
        say(self.heading + "\n", bold=True)
        print_table(self.result.agents)
        if self._game_list.worlds and self._leader.games:
            say("\nEach mean is the score on these worlds only. The interval estimates the mean on similar worlds.")
        if on_optimum := optimum_in_words(self.result):
            say(f"\n{on_optimum}")
        for each in self.result.agents:
            if each.error:
                self._say_error(each.agent, each.error)
            for warning in each.warnings if each.repeatable is False else []:
                say(f"\n{one_line(each.agent)}: {warning}", "yellow")
        if self.verdicts:
            say("\n" + "\n".join(self.verdicts))

    def say_json(self, alone: bool) -> None:
        seed = None if self._leader.exact else self._game_list.seed
        common = {"rules": self._game_list.rules.name, "seed": seed, "partial": self._partial}
        agents = list(map(self._form, self.result.agents))
        if alone:
            say_json(agents[0] | common)
        else:
            say_json({"agents": agents, "pairs": list(map(asdict, self.result.pairs)), **common})

    def _say_error(self, agent: str, error: str) -> None:
        error = error if error.startswith(agent) else f"{agent}: {error}"
        many = len(self.result.agents) > _FEW_AGENTS
        say(briefly(error, 300) if many else f"\n{error}", "red")
        if self._commands.get(agent):
            say_whole(f"{'  ' if many else ''}See it again: {self._commands[agent]}")

    def _form(self, evaluation: Evaluation) -> dict[str, object]:
        values = {field.name: getattr(evaluation, field.name) for field in fields(evaluation) if field.name != "scores"}
        return values | {"command": self._commands.get(evaluation.agent)}


_UNLIMITED = 1000  # columns


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[float], None]]:
    """Yields a function to call with the fraction of the work that is done. The bar is shown only on a terminal."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.progress import Progress

    progress = Progress(console=Console(stderr=True), transient=True, auto_refresh=False)
    task = progress.add_task(label, total=1)

    def show(share: float) -> None:
        with suppress(OSError):  # the terminal has gone
            progress.update(task, completed=share, refresh=True)

    progress.start()
    try:
        yield show
    finally:
        with suppress(OSError):
            progress.stop()


def print_table(evaluations: list[Evaluation]) -> None:
    exact = any(each.exact for each in evaluations)
    groups = [group for group in GROUPS if group != "stalled" or any(shares(each)[group] for each in evaluations)]

    scores = ["exact mean" if exact else "mean ± 95%", *(["gap"] if any(map(has_gap, evaluations)) else [])]
    rows = []
    for each in evaluations:
        row = {"agent": one_line(each.agent), "language": each.language, scores[0]: "no score"}
        if each.games:
            row |= {scores[0]: mean_in_words(each), "gap": gap_in_words(each) if has_gap(each) else ""}
            row |= {group: _percent(shares(each)[group], 2 if exact else 1) for group in groups}
            row |= {"actions": f"{each.mean_actions:.1f}", "decision": duration(each.seconds_per_decision)}
        rows.append(row)

    console = Console(highlight=False)
    width = console.width if console.is_terminal else _UNLIMITED
    parts = [["language", *scores, *groups, "actions", "decision"]]
    if _width(rows, ["agent", *parts[0]]) > width:
        parts = [["language", *scores, "actions", "decision"], [*groups]]
    echo("\n".join(_table(console, rows, titles, width) for titles in parts), nl=False)


def _width(rows: list[dict[str, str]], titles: list[str]) -> int:
    """The total width of these columns, with one space between them."""
    return sum(1 + max(map(cell_len, [title, *(row.get(title, "") for row in rows)])) for title in titles) - 1


def _table(console: Console, rows: list[dict[str, str]], titles: list[str], width: int) -> str:
    """Long agent names wrap onto more lines. Figures are never cut."""
    is_roomy = _width(rows, ["agent", *titles]) + len(titles) <= width
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 0, 0, int(is_roomy)), pad_edge=False)
    table.add_column("agent", overflow="fold", max_width=max(12, width - _width(rows, titles) - 1))
    for title in titles:
        table.add_column(title, justify="left" if title == "language" else "right", no_wrap=True)
    for row in rows:
        table.add_row(*(Text(row.get(title, "")) for title in ["agent", *titles]))
    console.width = _UNLIMITED
    with console.capture() as capture:
        console.print(table)
    return capture.get()


def _percent(share: float, digits: int) -> str:
    return f"{share:.{digits}%}" if share else "0"


GAME_COLUMNS = ("game", "agent", "seed", "world", "outcome", "score", "actions", "error")
SUMMARY_COLUMNS = (
    *("rank", "agent", "language", "games", "mean_score", "ci95_low", "ci95_high"),
    *Outcome,
    *("mean_actions", "seconds", "file", "error", "repeatable", "partial", "warnings"),
)


def write_games(tallies: list[Tally], evaluations: list[Evaluation], file: TextIO) -> None:
    """Write the games that the figures come from. If the run was cut short, a column `partial` is added."""
    counts, is_partial = {each.agent: each.games for each in evaluations}, evaluations[0].partial
    mark = ["true"] if is_partial else []
    writer = csv.writer(file)
    writer.writerow([*GAME_COLUMNS, "partial"] if is_partial else GAME_COLUMNS)
    for tally in tallies:
        name = as_text(tally.source.name)
        for game in range(counts[tally.source.name]):
            outcome, score, actions, fault = tally.row(game)
            world, seed = tally.game_list.file_of(game), tally.game_list.seed_of(game)
            error = fault and as_text(str(fault))
            writer.writerow([game, name, seed, world and as_text(world), outcome, score, actions, error, *mark])


def write_summary(sources: list[Source], evaluations: list[Evaluation], file: TextIO) -> None:
    files = {source.name: source.spec for source in sources}
    writer = csv.writer(file)
    writer.writerow(SUMMARY_COLUMNS)
    for each in evaluations:
        low, high = each.ci95 or (None, None)
        figures = [each.mean_score, low, high, *each.outcomes.values(), each.mean_actions, each.seconds]
        rounded = [round(figure or 0, 4) if each.games else None for figure in figures]
        start = rank(each, evaluations), as_text(each.agent), each.language, each.games
        repeatable = "" if each.repeatable is None else str(each.repeatable).lower()
        marks = repeatable, str(each.partial).lower(), as_text(" ".join(each.warnings))
        writer.writerow([*start, *rounded, as_text(files[each.agent]), as_text(each.error), *marks])
