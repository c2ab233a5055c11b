"""Solving a game while the user waits."""

import sys
import threading
from time import perf_counter

from wumpus.cli.terminal import echo, note
from wumpus.solver.problem import Problem
from wumpus.solver.solution import Solution, solution_of


def solved(problem: Problem) -> Solution:
    """The length of the search is not known beforehand, so progress is shown as the number of beliefs seen so far."""
    solution, is_done, started = solution_of(problem), threading.Event(), perf_counter()

    def show_progress() -> None:
        if is_done.wait(1):
            return
        note("Solving the game. That takes up to a minute or two, and is done once for these rules.")
        while not is_done.wait(0.5 if sys.stderr.isatty() else 10):
            seen = f"{solution.beliefs_seen:,} beliefs in {perf_counter() - started:.0f} s"
            echo(f"\r{seen}" if sys.stderr.isatty() else seen, nl=not sys.stderr.isatty(), err=True)
        echo("\r" + " " * 40 + "\r" if sys.stderr.isatty() else "", nl=False, err=True)

    reporter = threading.Thread(target=show_progress, daemon=True)
    reporter.start()
    try:
        solution.optimum()
    finally:
        is_done.set()
        reporter.join()
    return solution
