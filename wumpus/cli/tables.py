"""The table of `eval` and `compare`, and their progress bar."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from wumpus.cli.terminal import echo, one_line
from wumpus.evaluation.results import GROUPS, Evaluation, shares
from wumpus.evaluation.verdicts import gap_in_words, mean_in_words
from wumpus.wording import duration


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[float], None]]:
    """Gives a function that takes the share done. Only a terminal is shown the bar."""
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
    has_gap = any(each.optimum is not None for each in evaluations)

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, padding=0)
    table.add_column("agent", overflow="fold")
    table.add_column("language", no_wrap=True)
    for title in ["exact mean" if exact else "mean ± 95%", *["gap"] * has_gap, *groups, "actions", "decision"]:
        table.add_column(title, justify="right", no_wrap=True)
    for each in evaluations:
        cells = ["no score"]
        if each.games:
            cells = [mean_in_words(each), *([gap_in_words(each)] if has_gap else [])]
            cells += [_percent(shares(each)[group], 2 if exact else 1) for group in groups]
            cells += [f"{each.mean_actions:.1f}", duration(each.seconds_per_decision)]
        table.add_row(*map(Text, [one_line(each.agent), each.language, *cells]))

    console = Console(highlight=False)
    needed = console.measure(table, options=console.options.update(width=1000)).maximum
    name_width = max(len(each.agent) for each in evaluations)
    if not console.is_terminal or needed <= console.width - len(table.columns):
        table.padding = (0, 0, 0, 1)
        table.pad_edge = False
        console.width = 1000
    else:  # long names fold; figures are never cut
        console.width = max(console.width, needed - max(0, name_width - 12))
    with console.capture() as capture:
        console.print(table)
    echo(capture.get(), nl=False)


def _percent(share: float, digits: int) -> str:
    return f"{share:.{digits}%}" if share else "0"
