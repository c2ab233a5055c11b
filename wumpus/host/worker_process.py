"""The parent's handle on a worker's process: starting it, finding which line the agent is at, and ending it."""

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

from wumpus.errors import MachineFault
from wumpus.host.channels import KEYBOARD, SharedFiles, Status
from wumpus.host.clock import FaultAt, Meter
from wumpus.host.confined import MAX_WRITTEN
from wumpus.host.faults import Fault, FaultKind, how_it_ended
from wumpus.host.files import copy_submission
from wumpus.host.languages import for_engine, language_of
from wumpus.host.processes import MAX_MEMORY, agent_environment, python_words
from wumpus.host.sandbox import size_of
from wumpus.host.source import Source
from wumpus.wording import shorten

# The modules that define jobs are imported first. Once the agent's folder is on `sys.path`, a file there such as
# select.py could be imported in place of the standard module.
_JOBS = ("wumpus.playing.batch", "wumpus.playing.replaying")

_LEAST_FREE = 1024**2  # bytes; a disk with less room counts as full
_STUDY_SECONDS = 3
_MAX_ACCOUNT = 800  # characters


class WorkerProcess:
    """A worker's process. The process dies when the thread that launched it ends."""

    def __init__(self, source: Source) -> None:
        """Start the process.

        `self.source` is what the worker should load. For an isolated agent, that is a copy of the agent's files, which
        is deleted when the process is closed.
        """
        with ExitStack() as clean_up:
            self._folder = _temporary_folder(clean_up)
            self.shared = SharedFiles(self._folder)
            clean_up.callback(self.shared.close)
            self.source = copy_submission(source, _temporary_folder(clean_up)) if source.sandbox else for_engine(source)
            if source.sandbox and source.is_bundled and self.source.folder:
                source.sandbox.lend_solutions(self.source.folder)
            self._size = size_of(self.source.folder) if source.sandbox and self.source.folder else 0
            self._free_when_measured = shutil.disk_usage(self._folder).free
            self._launch()
            self._clean_up = clean_up.pop_all()

    def _launch(self) -> None:
        self._process = subprocess.Popen(
            python_words("wumpus.host.game_loop", str(self._folder), *_JOBS),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self.shared.output,
            env=agent_environment(),
            start_new_session=True,  # Only the parent should receive Ctrl-C.
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self.requests, self.replies = cast(IO[bytes], self._process.stdin), cast(IO[bytes], self._process.stdout)
        max_memory = self.source.sandbox.max_memory if self.source.sandbox else MAX_MEMORY
        self.meter = Meter(self._process.pid, self.shared.look, max_memory)

    def unlink_shared_files(self) -> None:
        """Delete the shared files once both processes have opened them, so that a killed parent leaves none behind."""
        shutil.rmtree(self._folder, ignore_errors=True)

    def has_written_too_much(self) -> bool:
        """Whether an isolated agent has filled its folder. Raise `MachineFault` if something else has filled the disk.

        Measuring the folder is slow, so that is done only when the disk has lost some room.
        """
        if not (self.source.sandbox and self.source.folder):
            return False
        free = shutil.disk_usage(self.source.folder).free
        if free < max(_LEAST_FREE, self._free_when_measured - _LEAST_FREE):
            self._free_when_measured = free
            if size_of(self.source.folder) > self._size + MAX_WRITTEN + _LEAST_FREE:
                return True
        self._free_when_measured = max(free, self._free_when_measured)
        if free < _LEAST_FREE:
            raise MachineFault(f"The disk that holds {self.source.folder.parent} is full.")
        return False

    @property
    def has_ended(self) -> bool:
        return self._process.poll() is not None

    def located(self, fault_at: FaultAt, status: Status, output: str) -> Fault:
        """Make the fault for the call in this status, after asking the agent's process which line it is at.

        `output` is the end of what the agent printed.
        """
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(0.02)
        if language_of(self.source).runs_program:
            return self._of_program(fault_at(self.source.place()), output)
        self.shared.ask_for_stack()
        if sys.platform != "win32" and not self._answers_within(0.3) and status.agent_pid:
            # A signal also works during one long call into C, such as matching a regular expression.
            with suppress(OSError):
                os.kill(int(status.agent_pid), signal.SIGUSR1)
        self._answers_within(1)
        has_moved_on = status.call and self.shared.look().resets != status.resets
        stack = [] if has_moved_on else self.shared.stack()
        own = [frame for frame in stack if self.source.owns(frame[0])]
        fault = fault_at(self.source.place(*own[0]) if own else self.source.place())
        hint = " It asked the keyboard, where nobody is typing." if KEYBOARD in stack else ""
        fault = fault._replace(message=fault.message + hint)
        is_one_slow_call = fault.kind is FaultKind.TIMEOUT and not fault.subject
        return self._with_account(fault, status) if is_one_slow_call else fault

    def _with_account(self, fault: Fault, status: Status) -> Fault:
        """Wait while Prolog watches the slow call, and add its account of what the call is doing to the fault.

        The account is ignored if the call returns in the meantime.
        """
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
        """A program cannot be asked for its line, so the fault quotes the end of its standard error instead."""
        message = fault.message
        if fault.kind is FaultKind.TIMEOUT and self.meter.call_sleep > self.meter.call_cpu:
            message += " A program must end each answer with a line break, and flush its output."
        if words := " ".join(output.split()):
            message += f" Its standard error ends with `{words}`."
        return fault._replace(message=message)

    def _answers_within(self, seconds: float) -> bool:
        """Wait up to `seconds`, and return whether the process has written its stack dump or has ended."""
        deadline = perf_counter() + seconds
        while not (is_done := bool(self.shared.stack()) or self.has_ended) and perf_counter() < deadline:
            sleep(0.01)
        sleep(0.01)  # Leave time for the rest of the dump to be written.
        return is_done

    def cause_of_death(self) -> str:
        status = self._process.poll()
        was_asked_for_its_line = sys.platform != "win32" and status == -signal.SIGUSR1
        return how_it_ended(None if was_asked_for_its_line else status)

    def kill(self) -> None:
        """Kill the worker, and any processes that the agent started."""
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
