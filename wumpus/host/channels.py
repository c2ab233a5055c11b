"""What passes between a worker and its parent: messages through a pipe, a status in shared memory, and two files.

A worker that hangs or dies cannot send a message through its pipe. These files tell the parent what the worker was
doing.
"""

import mmap
import os
import pickle
import re
import threading
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from typing import IO, Any, NamedTuple

from wumpus.host.player import LogFiles


class Status(NamedTuple):
    """A worker writes `call` last, and its parent reads `call` first, so the other numbers belong to that call."""

    call: float  # the serial number of the call to the agent that is under way; 0 between calls
    time_limit: float  # that call's time limit; 0 until the agent begins to load
    game: float  # a serial number for the game whose decisions are being made; 0 at other times
    game_time: float  # that game's budget of seconds
    game_time_left: float  # the budget, less the CPU time of the decisions that have been made
    actions: float  # so far in this game
    score: float  # so far in this game
    resets: float  # the number of games that this process has begun
    kept: float  # the number of results that the job has kept
    host_pid: float  # the id of the process that runs the game loop
    agent_pid: float  # the id of the agent's process, which is `host_pid` unless the agent is behind a pipe


# The index of each number in the shared memory.
(CALL, TIME_LIMIT, GAME, GAME_TIME, GAME_TIME_LEFT, ACTIONS, SCORE, RESETS, KEPT, HOST_PID, AGENT_PID) = range(
    len(Status._fields)
)


class Tag:
    """The tags are plain numbers, which are quicker to pickle than an enum."""

    RESULT, ERROR, NEWS, KEPT = range(4)


def send_message(pipe: IO[bytes], tag: int, value: object) -> None:
    """Send a message from the worker to its parent's `Inbox`."""
    pipe.write(pickle.dumps((tag, value)))
    pipe.flush()


class Inbox:
    """The parent's end of the pipe. None is put into `messages` when the pipe ends."""

    def __init__(self, pipe: IO[bytes]) -> None:
        self.messages: SimpleQueue[tuple[int, Any] | None] = SimpleQueue()
        self.kept: list[Any] = []
        self._reader = threading.Thread(target=self._read, args=(pipe,), daemon=True)
        self._reader.start()

    def wait_for_end(self) -> None:
        """Read what is left in the pipe, once the worker is dead."""
        self._reader.join(10)

    def _read(self, pipe: IO[bytes]) -> None:
        with pipe, suppress(Exception):  # Any error in reading the messages is treated as the end of the worker.
            while True:
                tag, value = pickle.load(pipe)
                if tag == Tag.KEPT:
                    self.kept.append(value)
                else:
                    self.messages.put((tag, value))
        self.messages.put(None)


MAX_STEP_OUTPUT = 4_000  # bytes that are kept of what an agent prints in one step
CUT_NOTE = "\n[output cut]\n"

KEYBOARD = "<keyboard>", 0  # In a stack dump, this frame means that the agent has tried to read the keyboard.

_END_BYTES = 400
_STATUS_BYTES = 8 * len(Status._fields)


class SharedFiles:
    def __init__(self, folder: Path) -> None:
        self.logs = LogFiles.inside(folder)
        flags = os.O_RDWR | os.O_CREAT | getattr(os, "O_BINARY", 0)
        self.output = os.open(self.logs.output, flags | os.O_APPEND)
        self._stack_dump = os.open(self.logs.stack_dump, flags | os.O_APPEND)
        with (folder / "status").open("a+b") as file:
            if not file.tell():
                file.truncate(_STATUS_BYTES)
            self._memory = mmap.mmap(file.fileno(), _STATUS_BYTES)
        self.status = memoryview(self._memory).cast("d")

    def look(self) -> Status:
        return Status(*self.status)

    def take_output(self) -> str:
        """Return what the agent has printed since the last call, up to `MAX_STEP_OUTPUT` bytes, and empty the file."""
        if not os.fstat(self.output).st_size:
            return ""
        data = _read_start(self.output, MAX_STEP_OUTPUT + 1)
        os.ftruncate(self.output, 0)
        text = data[:MAX_STEP_OUTPUT].decode(errors="replace").replace("\r\n", "\n")
        return text + CUT_NOTE if len(data) > MAX_STEP_OUTPUT else text

    def end_of_output(self) -> str:
        os.lseek(self.output, max(0, os.fstat(self.output).st_size - _END_BYTES), os.SEEK_SET)
        return os.read(self.output, _END_BYTES).decode(errors="replace")

    def trim_output(self) -> None:
        """Keep an agent that prints without end from filling the disk."""
        if os.fstat(self.output).st_size > 100 * MAX_STEP_OUTPUT:
            os.ftruncate(self.output, MAX_STEP_OUTPUT + 1)

    def ask_for_stack(self) -> None:
        os.write(self._stack_dump, b"?\n")

    def stack(self) -> list[tuple[str, int]]:
        """The files and lines in the dump, innermost first.

        The dump is in `faulthandler`'s format, which escapes non-ASCII characters.
        """
        return _frames(self._dump())

    def is_studying(self) -> bool:
        """Whether a Prolog worker is still watching its slow call, and has not yet written its account of the call."""
        return b"Studying" in self._dump().splitlines() and self.account() is None

    def account(self) -> tuple[list[tuple[str, int]], str] | None:
        """The frames that a slow Prolog call does not return from, and a few sentences on what the call is doing."""
        found = re.search(rb"^Studied\r?\n(.*?)^Account: ([^\r\n]*)\r?\n", self._dump(), re.MULTILINE | re.DOTALL)
        return (_frames(found[1]), found[2].decode(errors="replace")) if found else None

    def _dump(self) -> bytes:
        return _read_start(self._stack_dump, 100_000)

    def close(self) -> None:
        self.status.release()
        self._memory.close()
        os.close(self.output)
        os.close(self._stack_dump)


def _read_start(file: int, size: int) -> bytes:
    os.lseek(file, 0, os.SEEK_SET)
    return os.read(file, size)


def _frames(dump: bytes) -> list[tuple[str, int]]:
    frames = re.findall(rb'^ *File "(.*)", line (\d+)', dump, re.MULTILINE)
    return [(_unescaped(file.decode(errors="replace")), int(line)) for file, line in frames]


def _unescaped(file: str) -> str:
    return re.sub(r"\\(?:x([0-9a-f]{2})|u([0-9a-f]{4}))", lambda m: chr(int(m[m.lastindex or 0], 16)), file)
