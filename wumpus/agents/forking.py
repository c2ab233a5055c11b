"""A fresh start by forking: the process that loaded the agent plays no game, and a new copy of it plays each.

This is for an agent that cannot start afresh in place, or only slowly. It takes Linux, where it is safe to fork.
"""

import os
import signal
import sys
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from wumpus.agents.processes import die_with_parent

_exit = os._exit  # a Python agent's process has it wrapped


def _children_file(pid: int) -> Path:
    return Path(f"/proc/{pid}/task/{pid}/children")


CAN_FORK = sys.platform == "linux" and _children_file(os.getpid()).exists()


def newest_child(pid: int) -> int:
    """Or the process itself, if it has none."""
    with suppress(OSError, IndexError):
        return int(_children_file(pid).read_text().split()[-1])
    return pid


def has_one_thread() -> bool:
    """A copy would lack any other thread, and might wait for it for ever."""
    return len(list(Path("/proc/self/task").iterdir())) == 1


class Copies:
    """`pipe` is the file to which the copies write their replies."""

    def __init__(self, pipe: int) -> None:
        self._pipe, self._spare = pipe, os.dup(pipe)
        self._wishes, self._wish = os.pipe()
        os.set_blocking(self._wishes, False)
        self._offsets = {}  # Copies share the position in an open file, so it is put back for each.
        for file in map(int, os.listdir("/proc/self/fd")):  # noqa: PTH208
            with suppress(OSError):
                self._offsets[file] = os.lseek(file, 0, os.SEEK_CUR)

    def start(self) -> None:
        """This returns in each copy. The original never returns, and ends as its last copy does."""
        while pid := os.fork():
            status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
            try:
                os.read(self._wishes, 1)
            except BlockingIOError:
                _end_with(status)
            for file, offset in self._offsets.items():
                with suppress(OSError):
                    os.lseek(file, offset, os.SEEK_SET)
        die_with_parent()
        os.dup2(self._spare, self._pipe, inheritable=False)  # It is closed in any process that is forked.
        os.close(self._spare)

    def give_way_to_next(self) -> NoReturn:
        os.write(self._wish, b"!")
        _exit(0)


def _end_with(status: int) -> NoReturn:
    if status < 0:
        with suppress(OSError):
            signal.signal(-status, signal.SIG_DFL)
        os.kill(os.getpid(), -status)
    _exit(status)
