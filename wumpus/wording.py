"""Small helpers for wording messages, and the commands that they quote."""

import re
import shlex
import sys
from collections.abc import Iterable


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A sentence to append that offers the closest choice, or nothing if none is close."""
    from difflib import get_close_matches

    close = get_close_matches(word.lower(), list(choices), n=1)
    return f" Did you mean `{close[0]}`?" if close else ""


def shorten(text: str, most: int = 60) -> str:
    return text if len(text) <= most else text[: most - 3] + "..."


def listed(items: Iterable[str], joiner: str = "and") -> str:
    """`a`, `a and b`, `a, b and c`."""
    *others, last = items
    return f"{', '.join(others)} {joiner} {last}" if others else last


def counted(number: int, noun: str) -> str:
    """`1 game`, `2,000 games`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def duration(seconds: float | None) -> str:
    if seconds is None:
        return "-"
    if seconds < 0.001:
        return f"{seconds * 1e6:.0f} µs"
    return f"{seconds * 1e3:.1f} ms" if seconds < 1 else f"{seconds:.1f} s"


def points(value: float, loss: float | None = None) -> str:
    """A loss, or a figure that goes with a `loss`. Beside a loss of less than a point, there are two decimals."""
    return f"{value:z.{2 if (value if loss is None else loss) < 1 else 1}f}"


def percent(chance: float) -> str:
    """Write a chance as a percentage. Only an exact 0 or 1 is written as 0% or 100%."""
    return f"{chance:.0%}" if chance in (0, 1) else f"{min(99, max(1, round(100 * chance)))}%"


def shell_line(*words: str) -> str:
    """Quote the words for the shell of this system."""
    return portable_line(*words) if sys.platform == "win32" else shlex.join(words)


def portable_line(*words: str) -> str:
    """Quote the words for Windows. The line also works elsewhere if no word has a `$`, a backquote or a backslash."""
    return " ".join(map(_double_quoted, words))


def _double_quoted(word: str) -> str:
    """Put a word in double quotes if it needs them.

    `subprocess.list2cmdline` is not enough, because it leaves & and ; unquoted for the shell to interpret. Double
    quotes inside the word are not escaped, since no file name on Windows can contain one.
    """
    if re.fullmatch(r"(?!@)[\w.:=+/\\@-]+", word):
        return word
    return '"' + re.sub(r"(\\+)$", r"\1\1", word) + '"'
