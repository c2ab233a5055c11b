"""Small helpers for wording messages, and for reading the text files that users hand us."""

import io
import re
from collections.abc import Iterable
from pathlib import Path

from wumpus.errors import WumpusError


def read_text(path: Path, what: str, most_bytes: int) -> str:
    """The text of a `what` ("world file"), or an error that says why there is none."""
    try:
        if path.is_dir():
            raise WumpusError(f"{path}: this is a folder, where the {what} should be.")
        with path.open("rb") as file:
            data = file.read(most_bytes + 1)
    except OSError as error:
        raise WumpusError(f"{path}: cannot read this {what}: {error.strerror}.") from None
    if len(data) > most_bytes:
        raise WumpusError(f"{path}: too large; the {what} may have {most_bytes // 1024:,} KiB at most.")
    return decoded(data, str(path), what)


def decoded(data: bytes, name: str, what: str) -> str:
    if b"\0" in data:
        raise WumpusError(f"{name}: this {what} is binary or UTF-16. Save it as plain text, in UTF-8.")
    return io.TextIOWrapper(io.BytesIO(data), "utf-8-sig", errors="replace").read()  # any line ending becomes \n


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
    return (
        f"{seconds * 1e6:.0f} µs"
        if seconds < 0.001
        else f"{seconds * 1e3:.1f} ms"
        if seconds < 1
        else f"{seconds:.1f} s"
    )


def natural_order(path: Path) -> list[tuple[str, int]]:
    """A sort key under which `world_2` comes before `world_10`."""

    return [(word, int(digits or 0)) for word, digits in re.findall(r"(\D*)(\d*)", str(path).casefold())]


def is_clutter(path: Path) -> bool:
    """Whether this is something that an operating system, an archiver or an editor left behind."""
    name = path.name.lower()
    return (
        name.startswith((".", "~$"))
        or name.endswith("~")
        or name in {"__macosx", "__pycache__", "node_modules", "venv", "thumbs.db", "desktop.ini"}
    )
