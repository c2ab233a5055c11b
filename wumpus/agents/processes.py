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
    """Move the pipes out of the agent's reach. It reads nothing, and prints to the shared file, which is fd 2."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    if sys.platform != "win32":  # A copy that the agent forks would hold the pipe open after the agent has ended.
        os.register_at_fork(after_in_child=lambda: os.dup2(0, replies.fileno(), inheritable=False))
    return requests, replies


def redirect_output(file: int | None) -> None:
    """Send all that this process prints to an open file, or nowhere."""
    with Path(os.devnull).open("w") as nowhere:
        for descriptor in (1, 2):
            os.dup2(nowhere.fileno() if file is None else file, descriptor)


def die_with_parent() -> None:
    """A busy agent does not notice that its pipe has closed. Where the system can end it, ask it to."""
    if sys.platform == "linux":
        _set_process_option(_PARENT_DEATH_SIGNAL, signal.SIGKILL)


def confine_descendants() -> None:
    """They gain no rights from a set-user-id program, and orphans stay below this process, where they are metered."""
    _set_process_option(_NO_NEW_PRIVILEGES, 1)
    _set_process_option(_CHILD_SUBREAPER, 1)


def _set_process_option(option: int, value: int) -> None:
    import ctypes

    ctypes.CDLL(None).prctl(option, *map(ctypes.c_ulong, (value, 0, 0, 0)))
