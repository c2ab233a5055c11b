"""Running several workers at once. The parent has one thread for each worker, and that thread mostly waits."""

import os
import threading
from collections.abc import Callable

from wumpus.errors import WumpusError
from wumpus.workers.worker import Stopped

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
