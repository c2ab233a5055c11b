"""What a worker and its parent share beside their pipes: a few numbers, the agent's output, results and a stack dump.

A worker that hangs or dies can send no message. These files tell the parent what it was doing.
"""

import io
import mmap
import os
import pickle
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from wumpus.agents.player import LogFiles

MAX_STEP_OUTPUT = 4_000  # bytes that are kept of what an agent prints in one step
CUT_NOTE = "\n[output cut]\n"

KEYBOARD = "<keyboard>", 0  # in a stack dump: the agent has tried to read it

# The slots of the status.
STARTED = 0  # when the current call to the agent began, by `time.perf_counter`; 0 between calls
GAME = 1  # when the current game began; 0 between games
ACTIONS = 2  # so far in this game
HAS_ARROW = 3
GAME_TIME = 4  # its budget of seconds; 0 if it has none
_SLOTS = 5


class SharedFiles:
    def __init__(self, folder: Path) -> None:
        self.logs = LogFiles.inside(folder)
        flags = os.O_RDWR | os.O_CREAT | getattr(os, "O_BINARY", 0)
        self.output = os.open(self.logs.output, flags | os.O_APPEND)
        self.finished = os.open(folder / "finished", flags | os.O_APPEND)  # the pickled results of a job so far
        self._stack_dump = os.open(self.logs.stack_dump, flags | os.O_APPEND)
        with (folder / "status").open("a+b") as file:
            if not file.tell():
                file.truncate(8 * _SLOTS)
            self._memory = mmap.mmap(file.fileno(), 8 * _SLOTS)
        self.status = memoryview(self._memory).cast("d")

    def take_output(self) -> str:
        """What has been printed since the last call, up to the cap."""
        if not os.fstat(self.output).st_size:
            return ""
        data = _read_start(self.output, MAX_STEP_OUTPUT + 1)
        os.ftruncate(self.output, 0)
        text = data[:MAX_STEP_OUTPUT].decode(errors="replace").replace("\r\n", "\n")
        return text + CUT_NOTE if len(data) > MAX_STEP_OUTPUT else text

    def trim_output(self) -> None:
        """Keep an agent that prints without end from filling the disk."""
        if os.fstat(self.output).st_size > 100 * MAX_STEP_OUTPUT:
            os.ftruncate(self.output, MAX_STEP_OUTPUT + 1)

    def finished_so_far(self) -> list[Any]:
        data, results = io.BytesIO(_read_start(self.finished, os.fstat(self.finished).st_size)), []
        with suppress(EOFError, pickle.UnpicklingError):
            while True:
                results.append(pickle.load(data))
        return results

    def ask_for_stack(self) -> None:
        os.write(self._stack_dump, b"?\n")

    def stack(self) -> list[tuple[str, int]]:
        """The files and lines in the dump, innermost first. Its format is `faulthandler`'s, which escapes accents."""
        frames = re.findall(rb'File "(.*)", line (\d+)', _read_start(self._stack_dump, 100_000))
        return [(_unescaped(file.decode(errors="replace")), int(line)) for file, line in frames]

    def close(self) -> None:
        self.status.release()
        self._memory.close()
        os.close(self.output)
        os.close(self.finished)
        os.close(self._stack_dump)


def _read_start(file: int, size: int) -> bytes:
    os.lseek(file, 0, os.SEEK_SET)
    return os.read(file, size)


def _unescaped(file: str) -> str:
    return re.sub(r"\\(?:x([0-9a-f]{2})|u([0-9a-f]{4}))", lambda m: chr(int(m[m.lastindex or 0], 16)), file)
