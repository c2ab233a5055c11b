"""An exception from a Python agent, as a fault."""

import traceback

from wumpus.agents.faults import Fault, FaultKind
from wumpus.agents.source import Source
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
