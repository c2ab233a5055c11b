"""What a file defines and loads, judged from its text.

The choice of rules and the search of a class folder come before any agent runs, so they cannot wait for a worker.
"""

import re
from pathlib import Path

from wumpus.agents.source import LANGUAGES, MAX_FILE_BYTES, PROLOG, PYTHON, Source
from wumpus.errors import WumpusError
from wumpus.text import read_text

OURS, COURSE = "ours", "course"

_CLAUSE = r"(?:^|\.[ \t])[ \t]{0,2}(?:\w+:)?"

# The first pattern that is found decides.
_DEFINITIONS = {
    PROLOG: [
        (OURS, _CLAUSE + r"reset_agent_state\s*(?::-|\.)"),
        (COURSE, _CLAUSE + r"run_agent\("),
        (OURS, _CLAUSE + r"process\("),
    ],
    PYTHON: [
        (OURS, r"\bwumpus\b(?s:.*)^class \w+\((?s:.*)^[ \t]+def process\("),
        (COURSE, r"^class\s+MyAI\b|^def\s+PyAgent_Process\b|^class\s+Agent\b(?s:.*)^[ \t]+def\s+Process\b"),
    ],
}

_LOADS = {
    PROLOG: r"(?:consult|ensure_loaded|use_module|include|load_files|reexport)\(([^)]*)\)|[:?]-\s*\[([^]]*)\]",
    PYTHON: r"^[ \t]*from[ \t]+([\w.]+[ \t]+import[ \t]+.*)|^[ \t]*import[ \t]+(.*)",
}


class Outline:
    """`dialect` is OURS, COURSE, or None for a file without an agent. `loads` has the names that it loads."""

    def __init__(self, path: Path) -> None:
        self.path, self.language = path, LANGUAGES[path.suffix.lower()]
        try:
            text = read_text(path, "agent file", MAX_FILE_BYTES)
        except WumpusError:
            text = ""  # loading will say what is wrong
        comments = r"/\*(?s:.*?)(?:\*/|\Z)|^[ \t]*%.*" if self.language == PROLOG else r"^[ \t]*#.*"
        text = re.sub(comments, "", text, flags=re.MULTILINE)
        patterns = _DEFINITIONS[self.language]
        self.dialect = next((name for name, pattern in patterns if re.search(pattern, text, re.MULTILINE)), None)
        arguments = " ".join(map("".join, re.findall(_LOADS[self.language], text, re.MULTILINE)))
        self.loads = set(re.findall(r"[\w-]+", re.sub(r"library\(\S*", "", arguments))) - {path.stem}

    def uses(self, other: "Outline") -> bool:
        return other.language == self.language and other.path.stem in self.loads


def is_from_course(source: Source) -> bool:
    """Whether this agent was written for UC Irvine's or Holder's simulator."""
    if source.path is None or source.problem:
        return False
    outline = Outline(source.path)
    if outline.dialect:
        return outline.dialect == COURSE
    siblings = (source.path.with_stem(stem) for stem in outline.loads)
    return any(Outline(sibling).dialect == COURSE for sibling in siblings)
