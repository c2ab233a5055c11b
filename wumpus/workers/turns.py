"""Agents take turns at a fixed number of jobs, so that a slow one holds up no other."""

import threading
from collections import deque
from collections.abc import Callable
from time import perf_counter
from typing import TypeVar

from wumpus.workers.worker import Stopped, Worker

TURN_SECONDS = 3.0
MAX_PAUSED = 30  # workers, which keep their memory while they wait

T = TypeVar("T")


class Turns:
    """Each thread has one worker at a time. Agents that have not begun go first, and then the paused in their order."""

    def __init__(self, jobs: int, threads: int, has_newcomer: Callable[[], bool]) -> None:
        self._free, self._idle, self._has_newcomer = jobs, threads, has_newcomer
        self._paused: deque[Worker] = deque()
        self._began: dict[int, float] = {}  # each thread's turn
        self._change = threading.Condition()

    def begin(self, choose: Callable[[], T | None], is_over: Callable[[], bool]) -> T | None:
        """Wait until a job is free, and `choose` has work for it."""
        with self._change:
            while not is_over():
                if self._free and (self._has_newcomer() or not self._paused) and (work := choose()):
                    self._idle -= 1
                    self._take_job()
                    return work
                self._change.wait(0.05 if self._free else 0.5)
            return None

    def end(self) -> None:
        with self._change:
            self._free, self._idle = self._free + 1, self._idle + 1
            self._change.notify_all()

    def give_way(self, worker: Worker) -> None:
        """If its turn is over and another waits, pause the worker, in the middle of a decision if need be."""
        with self._change:
            is_due = perf_counter() - self._began[threading.get_ident()] > TURN_SECONDS
            if not is_due or self._free or not (self._paused or self._newcomer_waits()):
                return
            with worker.paused():
                self._paused.append(worker)
                self._free += 1
                self._change.notify_all()
                while not self._free or self._paused[0] is not worker or self._newcomer_waits():
                    if worker.stop.is_set():
                        raise Stopped
                    self._change.wait(0.1)
                self._paused.popleft()
                self._take_job()

    def _newcomer_waits(self) -> bool:
        return self._idle > 0 and self._has_newcomer()

    def _take_job(self) -> None:
        self._free -= 1
        self._began[threading.get_ident()] = perf_counter()
