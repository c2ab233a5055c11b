"""A worker process, as its parent sees it: start it, give it jobs, and kill it if the agent runs away.

Prolog has one database a process and cannot be reset, so each agent gets processes of its own.
The pool libraries do not serve: they time whole tasks rather than decisions, or break when a worker halts, and
`multiprocessing` imports the user's script again. A plain process with two pipes has none of those troubles.
"""

import os
import pickle
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from time import perf_counter, sleep
from typing import IO, Any, Concatenate, ParamSpec, Self, TypeVar

from wumpus.agents.faults import Fault, FaultKind, LoadError, Place, asleep, over_budget, timeout
from wumpus.agents.prolog.installing import missing_prolog
from wumpus.agents.source import PROLOG, Source
from wumpus.errors import WumpusError
from wumpus.wording import shorten
from wumpus.workers.game_loop import GameLoop
from wumpus.workers.limits import MAX_MEMORY, SLEEP_FACTOR, Meter
from wumpus.workers.status import ACTIONS, GAME, GAME_TIME, HAS_ARROW, KEYBOARD, STARTED, SharedFiles
from wumpus.workers.worker_main import ERROR, NEWS

MIN_LOAD_SECONDS = 8.0  # or four times the time limit, if that is more

_WATCH_SECONDS = 0.04
# The modules with jobs come first: once an agent's folder is on the path, its select.py could stand in for Python's.
_BOOT = (
    "import sys; sys.path[:] = sys.argv[2:]; import wumpus.evaluation.playing, wumpus.workers.recording; "
    "wumpus.workers.worker_main.main(sys.argv.pop(1))"
)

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
        self._process: subprocess.Popen[bytes] | None = None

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
        self._spawn()
        load_seconds = max(MIN_LOAD_SECONDS, 4 * self._time_limit)
        try:
            self._start_engine()
            self._shared.status[STARTED], self._shared.status[HAS_ARROW] = perf_counter(), True
            self.warnings = self._ask((self.source, self._time_limit), load_seconds, None)
        except WorkerLost as lost:
            message = f"{lost.fault.message} This happened while the agent was loading."
            raise LoadError(lost.fault._replace(message=message)) from None
        except WumpusError:
            self.close()
            raise
        self._shared.status[STARTED] = 0
        self.load_output = self._shared.take_output()
        shutil.rmtree(self._folder, ignore_errors=True)  # both sides have the files open; a kill now leaves none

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
        os.ftruncate(self._shared.finished, 0)
        result: T = self._ask((job, args), self._time_limit, on_news)
        return result

    @contextmanager
    def paused(self) -> Iterator[None]:
        started = perf_counter()
        self._meter.set_paused(True)
        try:
            yield
        finally:
            self._meter.set_paused(False)
            self.paused_seconds += perf_counter() - started

    def close(self) -> None:
        if not self._process:
            return
        process, self._process = self._process, None
        with suppress(OSError):
            if sys.platform == "win32":
                process.kill()
            else:
                os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        with suppress(OSError):
            assert process.stdin
            process.stdin.close()
        self._shared.close()
        shutil.rmtree(self._folder, ignore_errors=True)

    def _start_engine(self) -> None:
        """None of the agent's code has run, so a failure here is not the agent's."""
        try:
            self._ask(self.source.language, self._time_limit, None)
        except WorkerLost as lost:
            cause = shorten(" ".join(lost.output.split()), 200)
            if self.source.language == PROLOG:
                raise missing_prolog(cause) from None
            raise WumpusError(f"A worker process did not start: {cause}") from None

    def _spawn(self) -> None:
        self._folder = Path(tempfile.mkdtemp(prefix="wumpus-"))
        self._shared = SharedFiles(self._folder)
        paths = [str(Path(each).absolute()) for each in sys.path]
        self._process = subprocess.Popen(
            [sys.executable, "-u", "-c", _BOOT, str(self._folder), *paths],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._shared.output,
            env=worker_environment(),
            start_new_session=True,  # Ctrl-C is for the parent
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self._meter = Meter(self._process.pid)
        self._replies: SimpleQueue[tuple[int, Any] | None] = SimpleQueue()
        threading.Thread(target=_read_replies, args=(self._process.stdout, self._replies), daemon=True).start()

    def _ask(self, request: object, time_limit: float, on_news: Callable[[Any], None] | None) -> Any:
        assert self._process and self._process.stdin
        with suppress(OSError):  # a dead worker shows below
            self._process.stdin.write(pickle.dumps(pickle.dumps(request)))
            self._process.stdin.flush()
        next_watch = perf_counter() + _WATCH_SECONDS
        while True:
            with suppress(Empty):
                reply = self._replies.get(timeout=_WATCH_SECONDS)
                if reply is None:
                    raise self._lose(self._cause_of_death)
                tag, value = reply
                if tag == ERROR:
                    raise value
                if tag != NEWS:
                    return value
                if on_news:
                    on_news(value)
                if perf_counter() < next_watch or not (self._replies.empty() or self.stop.is_set()):
                    continue
            self._watch(time_limit)
            next_watch = perf_counter() + _WATCH_SECONDS

    def _watch(self, time_limit: float) -> None:
        assert self._process
        if self.stop.is_set():
            raise Stopped
        self._shared.trim_output()
        self._give_way(self)
        meter, status = self._meter, self._shared.status
        meter.read(status[STARTED], status[GAME])
        if meter.call_cpu > time_limit:
            raise self._lose(lambda place: timeout(place, time_limit))
        if meter.call_sleep > SLEEP_FACTOR * time_limit:
            raise self._lose(lambda place: asleep(place, SLEEP_FACTOR * time_limit))
        if 0 < (budget := status[GAME_TIME]) < meter.game_seconds:
            raise self._lose(lambda place: over_budget(place, budget))
        if meter.memory > MAX_MEMORY:
            message = f"the agent took more than {MAX_MEMORY >> 20} MiB of memory."
            raise self._lose(lambda place: Fault(FaultKind.MEMORY, place, message))
        if self._process.poll() is not None:  # dead, but a child of the agent's may hold the pipe open
            self._replies.put(None)

    def _lose(self, fault_at: Callable[[Place], Fault]) -> WorkerLost:
        """End the worker, after asking where in the agent's code it is."""
        assert self._process
        output = self._shared.take_output()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(0.02)
        if self._process.returncode is None and sys.platform != "win32":
            self._process.send_signal(signal.SIGUSR1)
            deadline = perf_counter() + 0.5
            while not self._shared.stack() and perf_counter() < deadline and self._process.poll() is None:
                sleep(0.01)
            sleep(0.01)
        own = [frame for frame in self._shared.stack() if self.source.owns(frame[0]) or self.source.path is None]
        fault = fault_at(self.source.place(*own[0]) if own else self.source.place())
        if KEYBOARD in self._shared.stack():
            fault = fault._replace(message=f"{fault.message} It asked the keyboard, where nobody is typing.")
        lost = WorkerLost(fault, self._shared, output)
        self.close()
        return lost

    def _cause_of_death(self, place: Place) -> Fault:
        assert self._process
        status = self._process.poll()
        if status is None or (sys.platform != "win32" and status == -signal.SIGUSR1):
            message = "the agent closed the pipe to the simulator."
        elif status < 0:
            message = f"the agent's process crashed: {signal.strsignal(-status)} (signal {-status})."
        else:
            message = f"the agent ended its process, with exit status {status}."
        return Fault(FaultKind.PROCESS_ENDED, place, message)


def worker_environment() -> dict[str, str]:
    """A fixed hash seed makes an agent that depends on the order of a set repeat its games."""
    return os.environ | {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1", "PYTHONIOENCODING": "utf-8:replace"}


def _read_replies(pipe: IO[bytes], replies: SimpleQueue[tuple[int, Any] | None]) -> None:
    with pipe, suppress(Exception):  # whatever ends the stream of messages ends the worker
        while True:
            replies.put(pickle.load(pipe))
    replies.put(None)
