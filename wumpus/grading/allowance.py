"""The wall-clock time of one marking, and how the tests share it."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from math import inf
from time import monotonic

from wumpus.grading.assignment import Test
from wumpus.workers.worker import Stopped, Worker


class Allowance(threading.Event):
    """The `stop` of every worker in a marking. It also counts as set while the task at hand is out of time."""

    def __init__(self, seconds: float, stop: threading.Event) -> None:
        super().__init__()
        self._stop = stop
        self._end = self._deadline = monotonic() + seconds

    def is_set(self) -> bool:
        return self._stop.is_set() or monotonic() >= self._deadline

    @property
    def seconds_left(self) -> float:
        return max(0, self._end - monotonic())

    def start_task(self, seconds: float = inf) -> None:
        """The next task has so many seconds, or all that are left."""
        self._deadline = min(self._end, monotonic() + seconds)

    @contextmanager
    def while_it_lasts(self, worker: Worker) -> Iterator[None]:
        """Leave the block when the task's time is up. The worker is closed then, since it may be in mid-game."""
        try:
            yield
        except Stopped:
            if self._stop.is_set():
                raise
            worker.close()


def share_of_time(test: Test, waiting: Sequence[Test]) -> float:
    """Half of the time goes to the waiting tests evenly, so that each can play, and half by their numbers of games."""
    return (1 / len(waiting) + test.games.games / sum(each.games.games for each in waiting)) / 2
