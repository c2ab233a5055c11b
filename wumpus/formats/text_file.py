"""Reading the text files and folders that users hand us."""

import io
import re
from pathlib import Path

from wumpus.errors import WumpusError


class UnreadableFile(WumpusError):
    def __init__(self, name: object, why: str) -> None:
        super().__init__(f"{name}: {why}")
        self.why = why


def read_text(path: Path, what: str, most_bytes: int) -> str:
    """The text of a `what` ("world file"), or an error that says why there is none."""
    try:
        if path.is_dir():
            raise UnreadableFile(path, f"this is a folder, where the {what} should be.")
        with path.open("rb") as file:
            data = file.read(most_bytes + 1)
    except OSError as error:
        raise UnreadableFile(path, f"cannot read this {what}: {error.strerror}.") from None
    if len(data) > most_bytes:
        raise UnreadableFile(path, f"too large; the {what} may have {most_bytes // 1024:,} KiB at most.")
    return decoded(data, str(path), what)


def decoded(data: bytes, name: str, what: str) -> str:
    if b"\0" in data:
        raise UnreadableFile(name, f"this {what} is binary or UTF-16. Save it as plain text, in UTF-8.")
    return io.TextIOWrapper(io.BytesIO(data), "utf-8-sig", errors="replace").read()  # any line ending becomes \n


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
