"""Chooses the repetitive steps that `wumpus run` leaves out of its table."""

from collections.abc import Hashable, Sequence
from itertools import pairwise

from wumpus.game.game import State
from wumpus.game.vocabulary import BUMP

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
        first_reached.setdefault((state.square, wall, state.has_gold, state.has_arrow), step)
    folds = []
    for before, after in pairwise(sorted({*first_reached.values(), kept or 0, len(states)})):
        poses = [(state.square, state.heading) for state in states[before + 1 : after]]
        middle = range(before + 1 + _FIRST_KEPT, after - _LAST_KEPT)
        if min(len(middle), len(poses) - len(set(poses))) >= _LEAST_FOLDED:
            folds.append(middle)
    return folds
