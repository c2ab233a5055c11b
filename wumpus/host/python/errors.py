"""Where and why a Python agent went wrong: its exception as a fault, and its stack when its process ends."""

import faulthandler
import os
import signal
import sys
import threading
import traceback
from pathlib import Path
from time import sleep
from typing import Any

from wumpus.errors import Unavailable
from wumpus.host.faults import Fault, FaultKind
from wumpus.host.processes import plain_exit
from wumpus.host.source import Source
from wumpus.wording import shorten

_PYTHON_2_NAMES = ("xrange", "raw_input", "unicode", "has_key", "iteritems", "maxint")
_PYTHON_2_MODULES = ("Queue", "sets", "cPickle")


def fault_of(error: BaseException, source: Source) -> Fault:
    """Convert an exception from the agent's code to a fault, located at the agent's own file and line."""
    frames = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    own = [frame for frame in frames if source.owns(frame[0])]
    place = source.place(*own[-1]) if own else source.place()
    kind = FaultKind.MEMORY if isinstance(error, MemoryError) else FaultKind.EXCEPTION
    if isinstance(error, SyntaxError) and error.filename:
        place = source.place(error.filename, error.lineno or 0, error.offset or 0)
        what = f"{type(error).__name__}: {error.msg}"
    elif isinstance(error, SystemExit):
        kind, what = FaultKind.EXIT, f"the agent called exit({'' if error.code is None else repr(error.code)})"
    elif isinstance(error, Unavailable):
        kind, what = FaultKind.UNAVAILABLE, f"something that the agent needs is unavailable: {error}".rstrip(": ")
    elif isinstance(error, EOFError):
        what = "EOFError: the agent waits for the keyboard, with input(), but nobody is there to type"
    else:
        what = " ".join("".join(traceback.format_exception_only(error)).split())
    what = shorten(what, 400) + ("" if what.endswith((".", "?", "!")) else ".")
    hint = " This looks like Python 2, and agents run in Python 3." if _is_python_2(error) else ""
    return Fault(kind, place, what + hint, type(error).__name__)


def _is_python_2(error: BaseException) -> bool:
    if not isinstance(error, SyntaxError):
        old_names = _PYTHON_2_MODULES if isinstance(error, ImportError) else _PYTHON_2_NAMES
        return getattr(error, "name", None) in old_names
    words = (error.text or "").split()
    old_except = words[:1] == ["except"] and "," in "".join(words)
    return isinstance(error, TabError) or old_except or bool({"print", "exec", "<>"} & set(words))


_POLL_SECONDS = 0.05


def dump_stack_when_needed(path: Path, may_start_thread: bool) -> None:
    """Have the stack written to a file if this process crashes, calls `os._exit`, or is about to be killed.

    The parent asks by writing to the file, which takes a thread to notice, and then by a signal, which Windows lacks.
    """
    file = os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT)

    def exit_with_stack_dump(status: int) -> Any:
        faulthandler.dump_traceback(file, all_threads=False)
        plain_exit(status)

    os._exit = exit_with_stack_dump
    faulthandler.enable(file, all_threads=False)
    if sys.platform != "win32":
        faulthandler.register(signal.SIGUSR1, file, all_threads=False)
    if may_start_thread:
        threading.Thread(target=_dump_when_asked, args=(file, threading.get_ident()), daemon=True).start()


def _dump_when_asked(file: int, thread: int) -> None:
    """`faulthandler` cannot write another thread's stack: it dumps either the calling thread or all threads."""
    while not os.fstat(file).st_size:
        sleep(_POLL_SECONDS)
    frames = traceback.walk_stack(sys._current_frames()[thread])
    lines = [f'  File "{Path(frame.f_code.co_filename).as_posix()}", line {line}\n' for frame, line in frames]
    os.write(file, "".join(lines).encode(errors="replace"))
