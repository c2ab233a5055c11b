"""The table of `eval` and `compare`, and their progress bar."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from wumpus.cli.terminal import one_line
from wumpus.evaluation.results import GROUPS, Evaluation, shares
from wumpus.wording import duration


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[float], None]]:
    """Gives a function that takes the share done. Only a terminal is shown the bar."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, auto_refresh=False) as progress:
        task = progress.add_task(label, total=1)
        yield lambda share: progress.update(task, completed=share, refresh=True)


def print_table(evaluations: list[Evaluation]) -> None:
    exact = any(each.exact for each in evaluations)
    groups = [group for group in GROUPS if group != "stalled" or any(shares(each)[group] for each in evaluations)]
    has_gap = any(each.optimum for each in evaluations)

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, padding=0)
    table.add_column("agent", overflow="fold")
    table.add_column("language", no_wrap=True)
    for title in ["exact mean" if exact else "mean ± 95%", *["gap"] * has_gap, *groups, "actions", "decision"]:
        table.add_column(title, justify="right", no_wrap=True)
    for each in evaluations:
        cells = ["no score"]
        if each.mean_score is not None and each.ci95:
            mean, digits = each.mean_score, 2 if exact else 1
            cells = [f"{mean:.3f}" if exact else f"{mean:.1f} ± {each.ci95[1] - mean:.1f}"]
            cells += [f"{(each.optimum or 0) - mean:.{digits}f}"] * has_gap
            cells += [_percent(shares(each)[group], digits) for group in groups]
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
    console.print(table)


def _percent(share: float, digits: int) -> str:
    return f"{share:.{digits}%}" if share else "0"
