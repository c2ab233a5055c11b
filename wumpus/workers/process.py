"""A worker's process, as its parent sees it: its start, the agent's place in its code, and its end."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import ExitStack, suppress
from pathlib import Path
from time import perf_counter, sleep
from typing import IO, cast

import psutil

from wumpus.agents.faults import Fault, FaultKind, how_it_ended
from wumpus.agents.folders.own_files import copy_submission
from wumpus.agents.languages import for_engine, language_of
from wumpus.agents.processes import MAX_MEMORY, agent_environment, python_words
from wumpus.agents.source import Source
from wumpus.wording import shorten
from wumpus.workers.clock import FaultAt
from wumpus.workers.meter import Meter
from wumpus.workers.shared_files import KEYBOARD, SharedFiles
from wumpus.workers.status import Status

# The modules with jobs come first: once an agent's folder is on the path, its select.py could stand in for Python's.
_JOBS = ("wumpus.evaluation.playing", "wumpus.workers.replaying")

_STUDY_SECONDS = 3
_MAX_ACCOUNT = 800  # characters


class WorkerProcess:
    """It dies with the thread that launched it."""

    def __init__(self, source: Source) -> None:
        """`self.source` is what the worker is to load: for an isolated agent, a copy that lasts as long as it does."""
        with ExitStack() as clean_up:
            self._folder = _temporary_folder(clean_up)
            self.shared = SharedFiles(self._folder)
            clean_up.callback(self.shared.close)
            self.source = copy_submission(source, _temporary_folder(clean_up)) if source.sandbox else for_engine(source)
            if source.sandbox and source.is_bundled and self.source.folder:
                source.sandbox.lend_solutions(self.source.folder)
            self._launch()
            self._clean_up = clean_up.pop_all()

    def _launch(self) -> None:
        self._process = subprocess.Popen(
            python_words("wumpus.workers.worker_main", str(self._folder), *_JOBS),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self.shared.output,
            env=agent_environment(),
            start_new_session=True,  # Ctrl-C is for the parent
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self.requests, self.replies = cast(IO[bytes], self._process.stdin), cast(IO[bytes], self._process.stdout)
        max_memory = self.source.sandbox.max_memory if self.source.sandbox else MAX_MEMORY
        self.meter = Meter(self._process.pid, self.shared.look, max_memory)

    def unlink_shared_files(self) -> None:
        """Once both sides have them open. If the parent is killed after this, it leaves none behind."""
        shutil.rmtree(self._folder, ignore_errors=True)

    @property
    def has_ended(self) -> bool:
        return self._process.poll() is not None

    def located(self, fault_at: FaultAt, status: Status, output: str) -> Fault:
        """The fault of the call in this status, after asking where in the agent's code that is.

        `output` is the end of what the agent printed.
        """
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(0.02)
        if language_of(self.source).runs_program:
            return self._of_program(fault_at(self.source.place()), output)
        self.shared.ask_for_stack()
        if sys.platform != "win32" and not self._answers_within(0.3) and status.agent_pid:
            with suppress(OSError):  # a signal also reaches into one long call of C, such as a regular expression
                os.kill(int(status.agent_pid), signal.SIGUSR1)
        self._answers_within(1)
        has_moved_on = status.call and self.shared.look().games_before != status.games_before
        stack = [] if has_moved_on else self.shared.stack()
        own = [frame for frame in stack if self.source.owns(frame[0])]
        fault = fault_at(self.source.place(*own[0]) if own else self.source.place())
        hint = " It asked the keyboard, where nobody is typing." if KEYBOARD in stack else ""
        fault = fault._replace(message=fault.message + hint)
        is_one_slow_call = fault.kind is FaultKind.TIMEOUT and not fault.subject
        return self._with_account(fault, status) if is_one_slow_call else fault

    def _with_account(self, fault: Fault, status: Status) -> Fault:
        """Wait for what Prolog finds by watching the call. That is of no use if the call returns meanwhile."""
        deadline = perf_counter() + _STUDY_SECONDS
        while self.shared.is_studying() and self._is_in_call(status) and perf_counter() < deadline:
            sleep(0.01)
        account = self.shared.account()
        if account is None or not self._is_in_call(status):
            return fault
        frames, text = account
        own = [frame for frame in frames if self.source.owns(frame[0])]
        words = shorten("".join(filter(str.isprintable, text)), _MAX_ACCOUNT)
        place = self.source.place(*own[0]) if own else fault.place
        return fault._replace(place=place, message=f"{fault.message} {words}".rstrip())

    def _is_in_call(self, status: Status) -> bool:
        return self.shared.look().call == status.call and not self.has_ended

    def _of_program(self, fault: Fault, output: str) -> Fault:
        """A program cannot be asked for its line, so its last words stand in for that."""
        message = fault.message
        if fault.kind is FaultKind.TIMEOUT and self.meter.call_sleep > self.meter.call_cpu:
            message += " A program must end each answer with a line break, and flush its output."
        if words := " ".join(output.split()):
            message += f" Its standard error ends with `{words}`."
        return fault._replace(message=message)

    def _answers_within(self, seconds: float) -> bool:
        """Whether it has written its stack dump by then, or has ended."""
        deadline = perf_counter() + seconds
        while not (is_done := bool(self.shared.stack()) or self.has_ended) and perf_counter() < deadline:
            sleep(0.01)
        sleep(0.01)  # for the rest of the dump
        return is_done

    def cause_of_death(self) -> str:
        status = self._process.poll()
        was_asked_for_its_line = sys.platform != "win32" and status == -signal.SIGUSR1
        return how_it_ended(None if was_asked_for_its_line else status)

    def kill(self) -> None:
        """With any processes that the agent started."""
        with suppress(OSError, psutil.Error):
            if sys.platform == "win32":
                for each in [*self.meter.processes[0].children(recursive=True), self.meter.processes[0]]:
                    each.kill()
            else:
                os.killpg(self._process.pid, signal.SIGKILL)
        if self.source.sandbox:
            self.source.sandbox.end_processes_of(self._process.pid)

    def close(self) -> None:
        with self._clean_up:
            self.kill()
            self._process.wait()
            with suppress(OSError):
                self.requests.close()


def _temporary_folder(clean_up: ExitStack) -> Path:
    folder = Path(tempfile.mkdtemp(prefix="wumpus-"))
    clean_up.callback(shutil.rmtree, folder, ignore_errors=True)
    return folder
