"""A worker process, as its parent sees it: start it, give it jobs, and kill it if the agent runs away.

Prolog has one database a process and cannot be reset, so each agent gets processes of its own.
The pool libraries do not serve: they time whole tasks rather than decisions, or break when a worker halts, and
`multiprocessing` imports the user's script again. A plain process with two pipes has none of those troubles.
"""

import os
import pickle
import shutil
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from queue import Empty, SimpleQueue
from time import perf_counter
from typing import IO, Any, Concatenate, ParamSpec, Self, TypeVar

from wumpus.agents.faults import Fault, LoadError
from wumpus.agents.source import Source
from wumpus.errors import WumpusError
from wumpus.workers.game_loop import GameLoop
from wumpus.workers.process import (
    WATCH_SECONDS,
    AgentProcess,
    FaultAt,
    engine_failure,
    python_words,
    worker_environment,
)
from wumpus.workers.status import ACTIONS, HAS_ARROW, STARTED, SharedFiles
from wumpus.workers.worker_main import ERROR, NEWS

MIN_LOAD_SECONDS = 8.0  # or four times the time limit, if that is more

# The modules with jobs come first: once an agent's folder is on the path, its select.py could stand in for Python's.
_JOBS = ("wumpus.evaluation.playing", "wumpus.workers.recording")

P = ParamSpec("P")
T = TypeVar("T")


class Stopped(Exception):
    """Another thread asked for the work to stop."""


class WorkerLost(Exception):
    """The worker died, or was killed, while the agent played. The next job starts a new one."""

    def __init__(self, fault: Fault, shared: SharedFiles, output: str) -> None:
        super().__init__(fault)
        self.fault, self.output = fault, output
        self.finished, self.actions = shared.finished_so_far(), int(shared.status[ACTIONS])
        self.has_arrow = bool(shared.status[HAS_ARROW])


class Worker:
    """One agent in one process at a time. Use it in a `with`, and on one thread: it dies with that thread."""

    def __init__(
        self,
        source: Source,
        time_limit: float,
        stop: threading.Event | None = None,
        give_way: Callable[["Worker"], None] = lambda _: None,
    ) -> None:
        """`give_way` is called often while the worker is busy, and may pause it."""
        self.source, self._give_way = source, give_way
        self.paused_seconds = 0.0
        self.warnings: list[str] = []
        self.load_output = ""
        self._time_limit = time_limit
        self.stop = stop or threading.Event()
        self._process: AgentProcess | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def start(self) -> None:
        """Load the agent, unless it is loaded. Raises `LoadError`, or `WumpusError` if Prolog is missing."""
        if self._process:
            return
        if self.source.problem:
            raise LoadError(self.source.problem)
        process = self._process = AgentProcess()
        process.launch([*python_words("wumpus.workers.worker_main", *_JOBS), str(process.folder)], worker_environment())
        self._replies: SimpleQueue[tuple[int, Any] | None] = SimpleQueue()
        threading.Thread(target=_read_replies, args=(process.replies, self._replies), daemon=True).start()
        try:
            try:
                self._ask(self.source.language, self._time_limit, None)
            except WorkerLost as lost:
                raise engine_failure(self.source, lost.output) from None
            if sys.platform == "win32":  # a venv's python.exe only launches the real one
                process.meter.find_children()  # found later, all its time so far would count against one call
            process.shared.status[STARTED], process.shared.status[HAS_ARROW] = perf_counter(), True
            self.warnings = self._ask((self.source, self._time_limit), load_seconds(self._time_limit), None)
        except WorkerLost as lost:
            message = f"{lost.fault.message} This happened while the agent was loading."
            raise LoadError(lost.fault._replace(message=message)) from None
        except WumpusError:
            self.close()
            raise
        process.shared.status[STARTED] = 0
        self.load_output = process.shared.take_output()
        shutil.rmtree(process.folder, ignore_errors=True)  # both sides have the files open; a kill now leaves none

    def run(
        self,
        job: Callable[Concatenate[GameLoop, P], T],
        on_news: Callable[[Any], None] | None,
        *args: P.args,
        **_: P.kwargs,
    ) -> T:
        """Call `job(loop, *args)` in the worker. `on_news` gets what the job passes to `loop.send`."""
        if self.stop.is_set():
            raise Stopped
        self.start()
        assert self._process
        os.ftruncate(self._process.shared.finished, 0)
        result: T = self._ask((job, args), self._time_limit, on_news)
        return result

    @contextmanager
    def paused(self) -> Iterator[None]:
        assert self._process
        started, meter = perf_counter(), self._process.meter
        meter.set_paused(True)
        try:
            yield
        finally:
            meter.set_paused(False)
            self.paused_seconds += perf_counter() - started

    def close(self) -> None:
        process, self._process = self._process, None
        if process:
            process.close()

    def _ask(self, request: object, time_limit: float, on_news: Callable[[Any], None] | None) -> Any:
        process = self._process
        assert process
        with suppress(OSError):  # a dead worker shows below
            process.requests.write(pickle.dumps(pickle.dumps(request)))
            process.requests.flush()
        next_watch = perf_counter() + WATCH_SECONDS
        while True:
            with suppress(Empty):
                reply = self._replies.get(timeout=WATCH_SECONDS)
                if reply is None:
                    raise self._lose(process, process.cause_of_death)
                tag, value = reply
                if tag == ERROR:
                    raise value
                if tag != NEWS:
                    return value
                if on_news:
                    on_news(value)
                if perf_counter() < next_watch or not (self._replies.empty() or self.stop.is_set()):
                    continue
            if self.stop.is_set():
                raise Stopped
            self._give_way(self)
            if excess := process.excess(time_limit):
                raise self._lose(process, excess)
            if process.has_ended:  # but a child of the agent's may hold the pipe open
                self._replies.put(None)
            next_watch = perf_counter() + WATCH_SECONDS

    def _lose(self, process: AgentProcess, fault_at: FaultAt) -> WorkerLost:
        output = process.shared.take_output()
        lost = WorkerLost(process.located(fault_at, self.source), process.shared, output)
        self.close()
        return lost


def load_seconds(time_limit: float) -> float:
    return max(MIN_LOAD_SECONDS, 4 * time_limit)


def _read_replies(pipe: IO[bytes], replies: SimpleQueue[tuple[int, Any] | None]) -> None:
    with pipe, suppress(Exception):  # whatever ends the stream of messages ends the worker
        while True:
            replies.put(pickle.load(pipe))
    replies.put(None)
