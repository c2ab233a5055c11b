"""The process that an agent runs in, as its parent sees it: its limits, its place in the code, and its end."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from time import perf_counter, sleep
from typing import IO, cast

import psutil

from wumpus.agents.faults import Fault, FaultKind, Place, asleep, over_budget, timeout
from wumpus.agents.prolog.installing import missing_prolog
from wumpus.agents.source import PROLOG, Source
from wumpus.errors import WumpusError
from wumpus.wording import shorten
from wumpus.workers.limits import MAX_MEMORY, SLEEP_FACTOR, Meter
from wumpus.workers.status import GAME, GAME_TIME, KEYBOARD, STARTED, SharedFiles

WATCH_SECONDS = 0.04

FaultAt = Callable[[Place], Fault]


def worker_environment() -> dict[str, str]:
    """A fixed hash seed makes an agent that depends on the order of a set repeat its games."""
    return os.environ | {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1", "PYTHONIOENCODING": "utf-8:replace"}


def python_words(module: str, *first_imports: str) -> list[str]:
    """A command that calls `main` of this module, with the one argument that is put after it."""
    imports = ", ".join([*first_imports, module])
    boot = f"import sys; sys.path[:] = sys.argv[1:-1]; import {imports}; {module}.main(sys.argv.pop())"
    return [sys.executable, "-u", "-c", boot, *(str(Path(each).absolute()) for each in sys.path)]


class AgentProcess:
    """It dies with the thread that launched it."""

    def __init__(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="wumpus-"))
        self.shared = SharedFiles(self.folder)

    def launch(self, words: list[str], environment: dict[str, str]) -> None:
        self._process = subprocess.Popen(
            words,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self.shared.output,
            env=environment,
            start_new_session=True,  # Ctrl-C is for the parent
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self.requests, self.replies = cast(IO[bytes], self._process.stdin), cast(IO[bytes], self._process.stdout)
        self.meter = Meter(self._process.pid)
        self.agent_pid = self._process.pid

    @property
    def has_ended(self) -> bool:
        return self._process.poll() is not None

    def excess(self, time_limit: float) -> FaultAt | None:
        """The fault, if it is over a limit. Call this every `WATCH_SECONDS`."""
        self.shared.trim_output()
        meter, status = self.meter, self.shared.status
        meter.read(status[STARTED], status[GAME])
        if meter.call_cpu > time_limit:
            return lambda place: timeout(place, time_limit)
        if meter.call_sleep > SLEEP_FACTOR * time_limit:
            return lambda place: asleep(place, SLEEP_FACTOR * time_limit)
        if 0 < (budget := status[GAME_TIME]) < meter.game_seconds:
            return lambda place: over_budget(place, budget)
        if meter.memory > MAX_MEMORY:
            message = f"the agent took more than {MAX_MEMORY >> 20} MiB of memory."
            return lambda place: Fault(FaultKind.MEMORY, place, message)
        return None

    def located(self, fault_at: FaultAt, source: Source) -> Fault:
        """The fault, after asking where in the agent's code the process is."""
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(0.02)
        self.shared.ask_for_stack()
        if sys.platform != "win32" and not self._answers_within(0.3):
            with suppress(OSError):  # a signal also reaches into one long call of C, such as a regular expression
                os.kill(self.agent_pid, signal.SIGUSR1)
        self._answers_within(1)
        stack = self.shared.stack()
        own = [frame for frame in stack if source.owns(frame[0])]
        fault = fault_at(source.place(*own[0]) if own else source.place())
        hint = " It asked the keyboard, where nobody is typing." if KEYBOARD in stack else ""
        return fault._replace(message=fault.message + hint)

    def _answers_within(self, seconds: float) -> bool:
        """Whether it has written its stack dump by then, or has ended."""
        deadline = perf_counter() + seconds
        while not (is_done := bool(self.shared.stack()) or self.has_ended) and perf_counter() < deadline:
            sleep(0.01)
        sleep(0.01)  # for the rest of the dump
        return is_done

    def cause_of_death(self, place: Place) -> Fault:
        status = self._process.poll()
        if status is None or (sys.platform != "win32" and status == -signal.SIGUSR1):
            message = "the agent closed the pipe to the simulator."
        elif status < 0:
            message = f"the agent's process crashed: {signal.strsignal(-status)} (signal {-status})."
        elif status >= 0xC000_0000:
            message = f"the agent's process crashed, with Windows's status 0x{status:X}."
        else:
            message = f"the agent ended its process, with exit status {status}."
        return Fault(FaultKind.PROCESS_ENDED, place, message)

    def kill(self) -> None:
        """With any processes that the agent started."""
        with suppress(OSError, psutil.Error):
            if sys.platform == "win32":
                for each in [*self.meter.processes[0].children(recursive=True), self.meter.processes[0]]:
                    each.kill()
            else:
                os.killpg(self._process.pid, signal.SIGKILL)

    def close(self) -> None:
        if hasattr(self, "_process"):
            self.kill()
            self._process.wait()
            with suppress(OSError):
                self.requests.close()
        self.shared.close()
        shutil.rmtree(self.folder, ignore_errors=True)


def engine_failure(source: Source, output: str) -> WumpusError:
    """None of the agent's code has run, so this is not the agent's fault."""
    cause = shorten(" ".join(output.split()), 200)
    return missing_prolog(cause) if source.language == PROLOG else WumpusError(f"A worker did not start: {cause}")
