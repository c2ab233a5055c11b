"""The process at the other end of a pipe. The worker's parent meters it, and kills it with the worker."""

import subprocess
from contextlib import suppress
from subprocess import PIPE
from typing import IO, cast

import psutil

from wumpus.agents.faults import AgentLost, how_it_ended
from wumpus.agents.player import LogFiles
from wumpus.agents.source import Source

_LONGEST_LINE = 4 * 1024 * 1024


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
        """Of the last process that was started: a sandbox or a launcher starts the agent's."""
        first = psutil.Process(self._process.pid)
        return [first, *first.children(recursive=True)][-1].pid

    def exchange(self, line: bytes) -> bytes:
        """Send a line, and wait for one. This raises `AgentLost` if none comes."""
        with suppress(OSError):
            self._requests.write(line)
            self._requests.flush()
            if reply := self._replies.readline(_LONGEST_LINE):
                return reply
        try:
            status = self._process.wait(5)
        except subprocess.TimeoutExpired:
            raise AgentLost(how_it_ended(None)) from None
        raise AgentLost(how_it_ended(self._sandbox.exit_status(status) if self._sandbox else status))
