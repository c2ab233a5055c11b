"""Running several workers at once, and in turns. The parent has one thread for each worker, which mostly waits."""

import os
import threading
from collections import deque
from collections.abc import Callable
from time import perf_counter
from typing import TypeVar

from wumpus.errors import WumpusError
from wumpus.host.worker import Stopped, Worker

MAX_JOBS = 256


def job_count(jobs: int | None) -> int:
    """Check `jobs` and return it. The default is the number of cores that this process may use."""
    if jobs is None:
        return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if not isinstance(jobs, int) or not 1 <= jobs <= MAX_JOBS:
        raise WumpusError(f"The number of jobs must be from 1 to {MAX_JOBS}, not {jobs!r}.")
    return jobs


def run_together(count: int, work: Callable[[int, threading.Event], None], meanwhile: Callable[[], None]) -> None:
    """Call `work(index, stop)` on `count` threads, and wait until they all end.

    While waiting, call `meanwhile` on this thread ten times a second. An exception in any thread, or Ctrl-C, sets
    `stop`, and is raised once all the threads have ended.
    """
    stop = threading.Event()
    ended = [threading.Event() for _ in range(count)]
    errors: list[BaseException] = []

    def run(index: int) -> None:
        try:
            work(index, stop)
        except Stopped:
            pass
        except BaseException as error:
            errors.append(error)
            stop.set()
        finally:
            ended[index].set()

    started = []
    try:
        for index in range(count):
            threading.Thread(target=run, args=(index,), daemon=True).start()
            started.append(ended[index])
        for event in ended:
            while not event.wait(0.1):
                meanwhile()
    finally:
        stop.set()
        for event in started:
            event.wait(1)
    if errors:
        raise errors[0]


TURN_SECONDS = 3.0
MAX_PAUSED = 30  # The most workers that may be paused at once. A paused worker still holds its memory.

T = TypeVar("T")


class Turns:
    """Shares `jobs` slots among threads, each of which has one worker at a time.

    Agents that have not begun (newcomers) go first. Paused workers follow, in the order in which they were paused.
    """

    def __init__(self, jobs: int, threads: int, has_newcomer: Callable[[], bool]) -> None:
        self._free, self._idle, self._has_newcomer = jobs, threads, has_newcomer
        self._paused: deque[Worker] = deque()
        self._began: dict[int, float] = {}  # when each thread's turn began
        self._change = threading.Condition()

    def begin(self, choose: Callable[[], T | None], is_over: Callable[[], bool]) -> T | None:
        """Wait until a slot is free and `choose` has work for it. Return that work, or None once `is_over()`."""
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
        """Pause the worker if its turn is over and another agent is waiting, even in the middle of a decision."""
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
