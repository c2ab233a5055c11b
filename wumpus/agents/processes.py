"""Starting a Python process that will hold an agent, and what such a process does first."""

import os
import signal
import sys
from pathlib import Path
from typing import BinaryIO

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


def python_words(module: str, argument: str, *first_imports: str) -> list[str]:
    """A command that calls `main(argument)` of this module."""
    imports = ", ".join([*first_imports, module])
    boot = f"import sys; sys.path[:] = sys.argv[1:-1]; import {imports}; {module}.main(sys.argv.pop())"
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
