"""Starting a Python process that will hold an agent, and what such a process does first."""

import os
import signal
import sys
from pathlib import Path
from typing import BinaryIO

AGENT_VARIABLES = {
    "PYTHONHASHSEED": "0",  # An agent that depends on the order of a set then repeats its games.
    "PYTHONUTF8": "1",
    "PYTHONIOENCODING": "utf-8:replace",
    "OPENBLAS_NUM_THREADS": "1",  # NumPy's idle threads would use up the agent's time, and rule out a fork.
}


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
        import ctypes

        set_parent_death_signal = 1
        ctypes.CDLL(None).prctl(set_parent_death_signal, signal.SIGKILL)
