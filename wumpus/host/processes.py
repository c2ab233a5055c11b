"""Starting a Python process that will hold an agent, what such a process does first, and forking it.

Forking is for a Python agent that cannot be loaded again in the same process, or that loads slowly. Only on Linux is
it safe.
"""

import os
import signal
import sys
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, NoReturn

MAX_MEMORY = 1024**3  # bytes, for all of an agent's processes together

AGENT_VARIABLES = {
    "PYTHONHASHSEED": "0",  # An agent that depends on the order of a set then repeats its games.
    "PYTHONUTF8": "1",
    "PYTHONIOENCODING": "utf-8:replace",
    "OPENBLAS_NUM_THREADS": "1",  # NumPy's idle threads would use up the agent's time, and rule out a fork.
}

_PARENT_DEATH_SIGNAL, _CHILD_SUBREAPER, _NO_NEW_PRIVILEGES = 1, 36, 38  # options of Linux's prctl


def agent_environment() -> dict[str, str]:
    return os.environ | AGENT_VARIABLES


def python_words(module: str, argument: str, *first_imports: str, function: str = "main") -> list[str]:
    """A command that calls a function of this module with the argument."""
    imports = ", ".join([*first_imports, module])
    boot = f"import sys; sys.path[:] = sys.argv[1:-1]; import {imports}; {module}.{function}(sys.argv.pop())"
    return [sys.executable, "-u", "-c", boot, *(str(Path(each).absolute()) for each in sys.path), argument]


def take_over_pipes() -> tuple[BinaryIO, BinaryIO]:
    """Move the pipes from standard input and output to other descriptors, so that the agent does not use them.

    Afterwards the agent's standard input is empty, and its standard output goes to the shared file, which is fd 2.
    """
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    if sys.platform != "win32":  # A copy that the agent forks would hold the pipe open after the agent has ended.
        os.register_at_fork(after_in_child=lambda: os.dup2(0, replies.fileno(), inheritable=False))
    return requests, replies


def redirect_output(file: int | None) -> None:
    """Send all that this process prints to an open file, or discard it if `file` is None."""
    with Path(os.devnull).open("w") as nowhere:
        for descriptor in (1, 2):
            os.dup2(nowhere.fileno() if file is None else file, descriptor)


def die_with_parent() -> None:
    """On Linux, have this process killed when its parent dies. A busy agent would not notice its pipe closing."""
    if sys.platform == "linux":
        _set_process_option(_PARENT_DEATH_SIGNAL, signal.SIGKILL)


def confine_descendants() -> None:
    """Stop this process's descendants from gaining rights through a set-user-id program.

    Also adopt any descendant that is orphaned, so that it is still metered.
    """
    _set_process_option(_NO_NEW_PRIVILEGES, 1)
    _set_process_option(_CHILD_SUBREAPER, 1)


def _set_process_option(option: int, value: int) -> None:
    import ctypes

    ctypes.CDLL(None).prctl(option, *map(ctypes.c_ulong, (value, 0, 0, 0)))


plain_exit = os._exit  # Keep the original, because `os._exit` is wrapped in a Python agent's process.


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
        self._pipe, self._spare, self._is_copy = pipe, os.dup(pipe), False
        self._wishes, self._wish = os.pipe()
        os.set_blocking(self._wishes, False)
        # Forked copies share the position in each open file, so the positions are restored for each new copy.
        self._offsets = {}
        for file in map(int, os.listdir("/proc/self/fd")):  # noqa: PTH208
            with suppress(OSError):
                self._offsets[file] = os.lseek(file, 0, os.SEEK_CUR)

    def go_on_in_new_copy(self) -> None:
        """Return in a new copy of the original process. The original only forks, and exits as its last copy did."""
        if self._is_copy:
            os.write(self._wish, b"!")
            plain_exit(0)
        while pid := os.fork():
            status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
            try:
                os.read(self._wishes, 1)
            except BlockingIOError:
                _end_with(status)
            for file, offset in self._offsets.items():
                with suppress(OSError):
                    os.lseek(file, offset, os.SEEK_SET)
        self._is_copy = True
        die_with_parent()
        # Reopen the pipe, which `take_over_pipes` closes in every forked process.
        os.dup2(self._spare, self._pipe, inheritable=False)
        os.close(self._spare)


def _end_with(status: int) -> NoReturn:
    if status < 0:
        with suppress(OSError):
            signal.signal(-status, signal.SIG_DFL)
        os.kill(os.getpid(), -status)
    plain_exit(status)
