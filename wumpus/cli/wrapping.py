"""Breaking a line between its words."""

import re
import sys
from collections.abc import Iterator

_UNBROKEN = (
    r"`[^`]*`",  # a command, or code
    r"[(\[]-?\d+, -?\d+[)\]]",  # a square
    r"(?<= )% ",  # the start of a proof's comment
)
_LEAD = re.compile("[ │]*([├└]─ )?")  # an indent, or the branches of a proof
_BELOW_BRANCH = {"├─ ": "│    ", "└─ ": "     "}


def broken(line: str, room: int) -> Iterator[str]:
    """Each piece keeps the line's indent. A word that is longer than `room` is not broken."""
    line = line.expandtabs()
    lead = _LEAD.match(line)
    assert lead
    indent = lead[0].replace(lead[1], _BELOW_BRANCH[lead[1]]) if lead[1] else lead[0]
    given = [re.escape(word) for word in sys.argv[1:] if " " in word.strip()]  # such as a path with a space
    word = "|".join([*given, *_UNBROKEN, "[^ ]"])
    piece = lead[0]
    for number, (gap, text) in enumerate(re.findall(f"( *)((?:{word})+)", line[lead.end() :].rstrip())):
        if number and len(piece + gap + text) > room:
            yield piece
            piece = indent + text
        else:
            piece += gap + text
    yield piece
