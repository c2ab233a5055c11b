"""The steps that the table of `run` leaves out."""

from collections.abc import Hashable, Sequence
from itertools import pairwise
from typing import NamedTuple

from wumpus.game.game import State
from wumpus.game.vocabulary import BUMP

_LEAST_FOLDED = 20  # rows
_LONGEST_LOOP = 2000  # steps
_FIRST_KEPT, _LAST_KEPT = 10, 5  # rows of a stretch that gets nowhere


class Fold(NamedTuple):
    steps: range  # counted from 1
    remark: str

    def __str__(self) -> str:
        return f"steps {self.steps[0]} to {self.steps[-1]} {self.remark}"


def idle_stretches(states: Sequence[State], kept: int | None = None) -> list[Fold]:
    """Where the agent goes round on old ground, whatever it prints. A way back, however long, does not go round.

    `states` are those before the first step and after each. The step `kept` is never left out.
    """
    first_reached: dict[Hashable, int] = {}
    for step, state in enumerate(states):
        wall = state.heading if state.senses & BUMP else None  # finding one is progress too
        first_reached.setdefault((state.square, wall, state.has_gold, state.has_arrow), step)
    folds = []
    for before, after in pairwise(sorted({*first_reached.values(), kept or 0, len(states)})):
        poses = [(state.square, state.heading) for state in states[before + 1 : after]]
        middle = range(before + 1 + _FIRST_KEPT, after - _LAST_KEPT)
        if min(len(middle), len(poses) - len(set(poses))) >= _LEAST_FOLDED:
            folds.append(Fold(middle, "are left out: they reach no new square. --json or --html has every step."))
    return folds


def final_loop(rows: Sequence[Hashable]) -> list[Fold]:
    """The rows that only repeat earlier ones, up to the last step."""
    rows = rows[:-1]
    folds, most = [], _LEAST_FOLDED - 1
    for period in range(1, min(len(rows) // 2, _LONGEST_LOOP) + 1):
        start = len(rows) - period
        while start and rows[start - 1] == rows[start - 1 + period]:
            start -= 1
        repeats = range(start + period + 1, len(rows) + 1)
        if len(repeats) > most and len(repeats) >= period:
            loop = f"step {start + 1}" if period == 1 else f"steps {start + 1} to {start + period}"
            folds, most = [Fold(repeats, f"repeat {loop}")], len(repeats)
        if most > len(rows) // 2:
            break
    return folds
