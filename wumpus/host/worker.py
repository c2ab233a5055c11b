"""A worker process, as its parent sees it: start it, give it jobs, and kill it if the agent runs away.

A process has one Prolog database, which cannot be reset, so each agent gets its own processes. The pool libraries are
not suitable: they time whole tasks rather than decisions, or break when a worker halts, and `multiprocessing` imports
the user's script again. A plain process with two pipes has none of those problems.
"""

import pickle
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from queue import Empty
from time import perf_counter
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

from wumpus.errors import MachineFault
from wumpus.host.channels import KEPT, Inbox, Status, Tag
from wumpus.host.clock import FaultAt, excess, load_seconds
from wumpus.host.confined import MAX_WRITTEN
from wumpus.host.faults import AgentLost, Fault, FaultKind, LoadError
from wumpus.host.game_loop import GameLoop
from wumpus.host.languages import language_of
from wumpus.host.processes import CAN_FORK
from wumpus.host.source import Source
from wumpus.host.worker_process import WorkerProcess
from wumpus.wording import shorten

_WATCH_SECONDS = 0.04

P = ParamSpec("P")
T = TypeVar("T")


class Stopped(Exception):
    """Another thread asked for the work to stop."""


class WorkerLost(Exception):
    """The worker died, or was killed. The next job starts a new process.

    All the attributes describe the moment at which the parent found the fault. Anything that the worker did after that
    moment is ignored.
    """

    def __init__(self, fault: Fault, status: Status, kept: list[Any], output: str) -> None:
        super().__init__(fault)
        self.fault, self.kept, self.output = fault, kept, output
        self.actions, self.score = int(status.actions), int(status.score)
        self.had_begun_loading = bool(status.time_limit)


class Worker:
    """Runs one agent, in one process at a time.

    Use it in a `with` statement and on a single thread, because the process dies when that thread ends.
    """

    def __init__(
        self,
        source: Source,
        time_limit: float,
        stop: threading.Event | None = None,
        meanwhile: Callable[["Worker"], None] = lambda _: None,
    ) -> None:
        """`time_limit` only sets the time limit for loading. Each game takes its limits from its own rules.

        `meanwhile` is called often while the worker is busy. It may pause the worker, or raise `Stopped`.
        """
        self.source, self._meanwhile = source, meanwhile
        self.paused_seconds = 0.0
        self.warnings: list[str] = []
        self.load_output = ""
        self.stop = stop or threading.Event()
        self._load_limit = load_seconds(time_limit)
        self._process: WorkerProcess | None = None
        self._used_by_closed = self._next_watch = 0.0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def used_seconds(self) -> float:
        """The CPU time and sleep of all this worker's processes so far. A busy machine does not add to this figure."""
        return self._used_by_closed + (self._process.meter.used_seconds if self._process else 0)

    def start(self) -> None:
        """Load the agent, unless it is loaded. Raises `LoadError`, or `WumpusError` if Prolog is missing."""
        if self._process:
            return
        if self.source.problem:
            raise LoadError(self.source.problem)
        process = self._process = WorkerProcess(self.source)
        try:
            self._inbox = Inbox(process.replies)
            self.warnings = self._ask((process.source, self._load_limit), None)
        except WorkerLost as lost:
            if not lost.had_begun_loading:
                raise language_of(self.source).engine_failure(shorten(" ".join(lost.output.split()), 200)) from None
            message = f"{lost.fault.message} This happened while the agent was loading."
            raise LoadError(lost.fault._replace(message=message)) from None
        except BaseException:
            self.close()
            raise
        # If a child process were found later, all its time so far would count against one call.
        process.meter.find_children()
        process.meter.read()
        self.load_output = process.shared.take_output()
        process.unlink_shared_files()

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
        self._inbox.kept, self._process.shared.status[KEPT] = [], 0
        result: T = self._ask((job, args), on_news)
        return result

    def kept(self) -> list[Any]:
        """What the last job has passed to `loop.keep`."""
        return list(self._inbox.kept) if self._process else []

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

    def renew(self) -> bool:
        """Close the process, because the agent could not start afresh in it.

        Return True if this switches the worker to fresh starts by forking.
        """
        self.close()
        if self.source.forks or not (CAN_FORK and language_of(self.source).can_fork):
            return False
        self.source = replace(self.source, forks=True)
        return True

    def close(self) -> None:
        self._used_by_closed = self.used_seconds
        process, self._process = self._process, None
        if process:
            process.close()

    def _ask(self, request: object, on_news: Callable[[Any], None] | None) -> Any:
        process = self._process
        assert process
        with suppress(OSError):  # If the worker is dead, the loop below finds out.
            process.requests.write(pickle.dumps(pickle.dumps(request)))
            process.requests.flush()
        while True:
            if perf_counter() >= self._next_watch:
                self._watch(process)
            try:
                reply = self._inbox.messages.get(timeout=max(0, self._next_watch - perf_counter()))
            except Empty:
                if process.has_ended:
                    process.kill()  # Kill any process that the agent started, since it could hold the pipe open.
                continue
            if reply is None and self.source.sandbox:  # Such a worker runs none of the agent's code.
                last_line = process.shared.end_of_output().strip().rpartition("\n")[2]
                raise MachineFault(f"The process that plays the games ended. {shorten(last_line, 200)}".strip())
            if reply is None:
                raise self._ended(process, process.cause_of_death)
            tag, value = reply
            self._check_disk(process, process.shared.look())
            if tag == Tag.ERROR:
                raise self._ended(process, value.__str__) if isinstance(value, AgentLost) else value
            if tag == Tag.RESULT:
                return value
            if on_news:
                on_news(value)

    def _watch(self, process: WorkerProcess) -> None:
        if self.stop.is_set():
            raise Stopped
        self._meanwhile(self)
        process.shared.trim_output()
        status = process.meter.read()
        if fault_at := excess(status, process.meter):
            raise self._lose(process, fault_at, status)
        self._check_disk(process, status)
        self._next_watch = perf_counter() + _WATCH_SECONDS

    def _check_disk(self, process: WorkerProcess, status: Status) -> None:
        if process.has_written_too_much():
            process.kill()
            message = f"the agent wrote more than {MAX_WRITTEN >> 20} MiB of files."
            raise self._lose(process, lambda place: Fault(FaultKind.MEMORY, place, message), status)

    def _ended(self, process: WorkerProcess, cause: Callable[[], str]) -> WorkerLost:
        return self._lose(process, lambda at: Fault(FaultKind.PROCESS_ENDED, at, cause()), process.shared.look())

    def _lose(self, process: WorkerProcess, fault_at: FaultAt, status: Status) -> WorkerLost:
        last_words, output = process.shared.end_of_output(), process.shared.take_output()
        fault = process.located(fault_at, status, last_words)
        self.close()
        self._inbox.wait_for_end()
        return WorkerLost(fault, status, self._inbox.kept[: int(status.kept)], output)
