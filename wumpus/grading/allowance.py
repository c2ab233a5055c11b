"""The wall-clock time that is allowed for marking one submission, and how the tests share that time."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from math import inf
from time import monotonic

from wumpus.grading.assignment import Test
from wumpus.workers.worker import Stopped, Worker


class Allowance(threading.Event):
    """The stop event that every worker of one marking is given.

    The event counts as set when the whole marking is stopped, and also when the current task has run out of time.
    """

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
        """Give the next task `seconds` seconds, or all the remaining time if that is less."""
        self._deadline = min(self._end, monotonic() + seconds)

    @contextmanager
    def while_it_lasts(self, worker: Worker) -> Iterator[None]:
        """Leave the block when the task's time is up. The worker is then closed, since its game may be unfinished."""
        try:
            yield
        except Stopped:
            if self._stop.is_set():
                raise
            worker.close()


def share_of_time(test: Test, waiting: Sequence[Test]) -> float:
    """The fraction of the remaining time that `test` gets.

    Half of the time is divided evenly among the waiting tests, so that every test can play some games. The other half
    is divided in proportion to their numbers of games.
    """
    return (1 / len(waiting) + test.games.games / sum(each.games.games for each in waiting)) / 2
