"""Fresh starts by forking. The process that loaded the agent plays no game: a new copy of it plays each game.

This is for an agent that cannot be loaded again in the same process, or that loads slowly. It is used only on Linux,
where forking is safe.
"""

import os
import signal
import sys
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from wumpus.agents.processes import die_with_parent

_exit = os._exit  # Keep the original, because `StackDump` wraps `os._exit` in a Python agent's process.


def _children_file(pid: int) -> Path:
    return Path(f"/proc/{pid}/task/{pid}/children")


CAN_FORK = sys.platform == "linux" and _children_file(os.getpid()).exists()


def newest_child(pid: int) -> int:
    """Return the id of the process's newest child, or `pid` itself if the process has no children."""
    with suppress(OSError, IndexError):
        return int(_children_file(pid).read_text().split()[-1])
    return pid


def has_one_thread() -> bool:
    """Whether it is safe to fork. A forked copy lacks all other threads, and might wait for one of them for ever."""
    return len(list(Path("/proc/self/task").iterdir())) == 1


class Copies:
    """Forks one copy of this process after another.

    `pipe` is the descriptor to which the copies write their replies.
    """

    def __init__(self, pipe: int) -> None:
        self._pipe, self._spare = pipe, os.dup(pipe)
        self._wishes, self._wish = os.pipe()
        os.set_blocking(self._wishes, False)
        # Forked copies share the position in each open file, so the positions are restored for each new copy.
        self._offsets = {}
        for file in map(int, os.listdir("/proc/self/fd")):  # noqa: PTH208
            with suppress(OSError):
                self._offsets[file] = os.lseek(file, 0, os.SEEK_CUR)

    def start(self) -> None:
        """Start forking. This returns in each copy, but never in the original, which exits as its last copy did."""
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
        # Reopen the pipe, which `take_over_pipes` closes in every forked process.
        os.dup2(self._spare, self._pipe, inheritable=False)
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
