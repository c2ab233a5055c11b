"""The table of `eval` and `compare`, and their progress bar."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from wumpus.cli.terminal import echo, one_line
from wumpus.evaluation.results import GROUPS, Evaluation, shares
from wumpus.evaluation.verdicts import gap_in_words, has_gap, mean_in_words
from wumpus.wording import duration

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
