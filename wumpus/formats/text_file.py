"""Reading the text files and folders that users hand us, and replacing a file safely."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from wumpus.errors import WumpusError

_USUAL_BYTES = 4096
_NUMBER = re.compile("[0-9]+")


class UnreadableFile(WumpusError):
    def __init__(self, name: object, why: str) -> None:
        super().__init__(f"{name}: {why}")
        self.why = why


def read_text(path: str | Path, what: str, most_bytes: int) -> str:
    """The file's text. `what` names the kind of file in error messages, such as "world file"."""
    return decoded(read_bytes(path, what, most_bytes), str(path), what)


def read_bytes(path: str | Path, what: str, most_bytes: int) -> bytes:
    try:
        with open(path, "rb") as file:  # noqa: PTH123 - making a Path takes as long as reading a small file
            data = file.read(_USUAL_BYTES)
            data += file.read(max(0, most_bytes + 1 - _USUAL_BYTES)) if len(data) == _USUAL_BYTES else b""
    except OSError as error:
        if os.path.isdir(path):  # noqa: PTH112
            raise UnreadableFile(path, f"this is a folder, where the {what} should be.") from None
        raise UnreadableFile(path, f"cannot read this {what}: {error.strerror}.") from None
    if len(data) > most_bytes:
        raise UnreadableFile(path, f"too large; the {what} may have {most_bytes // 1024:,} KiB at most.")
    return data


def decoded(data: bytes, name: str, what: str) -> str:
    if b"\0" in data:
        raise UnreadableFile(name, f"this {what} is binary or UTF-16. Save it as plain text, in UTF-8.")
    return data.decode("utf-8-sig", errors="replace").replace("\r\n", "\n").replace("\r", "\n")


def is_stream(path: Path) -> bool:
    """Whether the path is a stream, such as /dev/stdout or a pipe."""
    return path.exists() and not (path.is_file() or path.is_dir())


def draft_beside(path: Path) -> Path:
    return path.with_name(f".wumpus-{os.urandom(6).hex()}.tmp")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a new file to write, which replaces the file at the path only once it is complete."""
    draft = draft_beside(path)
    try:
        yield draft
        if path.is_file():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def as_utf8(name: str) -> str:
    """A file's name, with the replacement character U+FFFD for each byte that is not UTF-8."""
    return os.fsencode(name).decode(errors="replace")


def natural_order(name: str) -> str:
    """A sort key under which `world_2` comes before `world_10`."""
    return _NUMBER.sub(lambda found: f"\0{int(found[0]):020}", name.casefold())


def is_clutter(name: str) -> bool:
    """Whether this is something that an operating system, an archiver or an editor left behind."""
    name = name.lower()
    return (
        name.startswith((".", "~$"))
        or name.endswith("~")
        or name in {"__macosx", "__pycache__", "node_modules", "venv", "thumbs.db", "desktop.ini"}
    )
