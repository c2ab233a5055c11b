"""What can be read from Java or C++ without a compiler, and which files an agent may be built from."""

import re
from pathlib import Path

from wumpus.agents.source import Source

_NOT_CODE = re.compile(r"""//[^\n]*|/\*.*?(?:\*/|\Z)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n]){1,6}'""", re.DOTALL)
_GET_ACTION = re.compile(r"\bgetAction\s*\([^()]*\)[\w\s]*\{")
_DECIDER = re.compile(r"\b(?:getAction|[Pp]rocess)\s*\([^()]*\)[\w\s]*\{")
_CLIMBS = re.compile(r"\s*return\s[\w\s.:]*\bCLIMB\s*;\s*\}")


def without_comments(text: str) -> str:
    return _NOT_CODE.sub(lambda found: " " if found[0].startswith("/") else found[0], text)


def bare_code(text: str) -> str:
    """Return the code without its comments and strings."""
    return _NOT_CODE.sub(" ", text)


def defines_get_action(code: str) -> bool:
    return bool(_GET_ACTION.search(code))


def defines_decider(code: str) -> bool:
    """Whether the code defines a function with the name of one that chooses the action in some simulator."""
    return bool(_DECIDER.search(code))


def is_starter(code: str) -> bool:
    """Whether the agent only climbs, as in UC Irvine's kit, or obeys the keyboard and ignores gold, as in Holder's."""
    starts = [found.end() for found in _DECIDER.finditer(code)]
    obeys_keyboard = re.search(r"\bcin\s*>>", code) and "glitter" not in code.lower()
    return bool(starts) and bool(obeys_keyboard or all(_CLIMBS.match(code, start) for start in starts))


def may_use(source: Source, file: Path) -> bool:
    """Whether the agent may be built from this file.

    Source files are gathered outside the sandbox, so a student's code must not be able to pull in someone else's file.
    """
    if source.folder:
        return file.resolve().is_relative_to(source.folder)
    return not source.is_in_class or file in source.helpers
