"""Listing the contents of folders."""

import os
from collections.abc import Iterator
from pathlib import Path

from wumpus.formats.text_file import UnreadableFile, is_clutter, natural_order

DEEPEST = 4  # An agent is looked for up to this many levels below a student's folder.


def entries_of(folder: Path, clutter: bool = False) -> list[Path]:
    try:
        entries = [path for path in folder.iterdir() if clutter or not is_clutter(path.name)]
    except OSError as error:
        raise UnreadableFile(folder, f"cannot read this folder: {error.strerror}.") from None
    return sorted(entries, key=lambda path: natural_order(path.name))


def files_in(folder: Path, depth: int = DEEPEST) -> list[Path]:
    entries = entries_of(folder) if os.access(folder, os.R_OK | os.X_OK) else []
    deeper = [file for path in entries if depth and path.is_dir() for file in files_in(path, depth - 1)]
    return [path for path in entries if path.is_file()] + deeper


def every_file_of(entry: Path) -> Iterator[Path]:
    """Yield the entry if it is a file, or else all the files below it.

    Symbolic links below it are skipped, because they could lead to someone else's files.
    """
    if entry.is_file():
        yield entry
    for folder, folders, names in os.walk(entry):
        folders[:] = sorted(name for name in folders if not is_clutter(name))
        yield from (path for name in sorted(names) if (path := Path(folder, name)).is_file() and not path.is_symlink())
