"""The process at the other end of a pipe. The worker's parent meters this process, and kills it with the worker."""

import os
import select
import subprocess
import sys
import time
from contextlib import suppress
from subprocess import PIPE
from typing import IO, cast

import psutil

from wumpus.agents.faults import AgentLost, how_it_ended
from wumpus.agents.player import LogFiles
from wumpus.agents.source import Source
from wumpus.errors import MachineFault
from wumpus.wording import shorten

_LONGEST_LINE = 4 * 1024 * 1024
_LONGEST_ANSWER = 64 * 1024
_LONGEST_START = 3.0  # seconds
_KILLED = 9  # the number of SIGKILL, which Windows does not name


class Child:
    def __init__(self, words: list[str], source: Source, logs: LogFiles) -> None:
        self._sandbox = source.sandbox
        if source.sandbox:
            assert source.folder
            self._process = source.sandbox.start(words, source.folder, logs, stdin=PIPE, stdout=PIPE)
        else:
            self._process = subprocess.Popen(words, stdin=PIPE, stdout=PIPE)
        self._requests = cast(IO[bytes], self._process.stdin)
        self._replies = cast(IO[bytes], self._process.stdout)

    def innermost_pid(self) -> int:
        """Return the id of the last descendant process, since a sandbox or a launcher may have started the agent."""
        first = psutil.Process(self._process.pid)
        return [first, *first.children(recursive=True)][-1].pid

    def exchange(self, line: bytes) -> bytes:
        """Send a line, and wait for a line in reply. Raise `AgentLost` if no reply comes."""
        with suppress(OSError):
            self._requests.write(line)
            self._requests.flush()
            if reply := self._replies.readline(_LONGEST_LINE):
                return reply
        raise self._lost()

    def pid_when_idle(self) -> int:
        """Wait until the program is idle, since it does not say when it is ready, and return its process id.

        Raise `AgentLost` if the program ends instead.
        """
        first, deadline, before = psutil.Process(self._process.pid), time.monotonic() + _LONGEST_START, None
        while self._process.poll() is None:
            with suppress(psutil.Error):
                family = [first, *first.children(recursive=True)]
                used = [each.cpu_times()[:2] for each in family]
                is_busy = sys.platform == "linux" and any(each.status() != psutil.STATUS_SLEEPING for each in family)
                if (used == before and not is_busy) or time.monotonic() > deadline:
                    return family[-1].pid
                before = used
            self._refuse_unasked()
            time.sleep(0.02)
        raise self._lost()

    def tell(self, line: bytes) -> None:
        """Send a line that needs no reply. If the process has ended, the next request that needs a reply finds out."""
        try:
            os.write(self._requests.fileno(), line)
        except OSError:
            return

    def only_answer(self, line: bytes) -> bytes:
        """Like `exchange`, but raise `AgentLost` if the program writes more than one line.

        An extra line must not be taken as the answer to the next request.
        """
        self._refuse_unasked()
        self.tell(line)
        reply = b""
        while b"\n" not in reply:
            if not (part := os.read(self._replies.fileno(), _LONGEST_ANSWER)):
                raise self._lost()
            reply += part
            if len(reply) > _LONGEST_ANSWER:
                raise _flood(reply)
        if reply.index(b"\n") + 1 < len(reply):
            raise _flood(reply)
        return reply

    def _refuse_unasked(self) -> None:
        """Raise `AgentLost` if the program has written without being asked. Windows cannot check a pipe for that."""
        is_waiting = sys.platform != "win32" and select.select([self._replies], [], [], 0)[0]
        if is_waiting and (unasked := os.read(self._replies.fileno(), _LONGEST_ANSWER)):
            raise _flood(unasked)

    def _lost(self) -> AgentLost | MachineFault:
        try:
            status = self._process.wait(5)
        except subprocess.TimeoutExpired:
            return AgentLost(how_it_ended(None))
        if self._sandbox:
            status = self._sandbox.exit_status(status)
            if status == -_KILLED:
                return MachineFault("The agent's process was killed, as happens when the machine runs out of memory.")
        return AgentLost(how_it_ended(status))


def _flood(written: bytes) -> AgentLost:
    end = shorten(" ".join(written[-60:].decode(errors="replace").split()))
    return AgentLost(
        f"the program wrote more than one short line for each step, ending in `{end}`. "
        "Standard output is for the answers to `step`. Print everything else to standard error."
    )
