"""Listing the contents of folders, and unpacking zips."""

import os
import re
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from wumpus.formats.text_file import UnreadableFile, is_clutter, natural_order
from wumpus.wording import listed, shorten

# The limit on the unpacked size of a class's zip. A student's own zip has the limits in own_files.py.
_CLASS_BYTES, _CLASS_FILES = 1024**3, 50_000
_LONGEST_NAME = 255  # in bytes, on the usual file systems
_ZIP_ERRORS = (OSError, EOFError, RuntimeError, ValueError, zipfile.BadZipFile, zlib.error)


class Unpacked(NamedTuple):
    notes: list[str]
    failures: dict[Path, str]  # where each file that could not be unpacked belongs, and a message about it


def entries_of(folder: Path, clutter: bool = False) -> list[Path]:
    try:
        entries = [path for path in folder.iterdir() if clutter or not is_clutter(path.name)]
    except OSError as error:
        raise UnreadableFile(folder, f"cannot read this folder: {error.strerror}.") from None
    return sorted(entries, key=lambda path: natural_order(path.name))


def every_file_of(entry: Path) -> Iterator[Path]:
    """Yield the entry if it is a file, or else all the files below it.

    Symbolic links below it are skipped, because they could lead to someone else's files.
    """
    if entry.is_file():
        yield entry
    for folder, folders, names in os.walk(entry):
        folders[:] = sorted(name for name in folders if not is_clutter(name))
        yield from (path for name in sorted(names) if (path := Path(folder, name)).is_file() and not path.is_symlink())


def is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip"


def unpack(archive: Path, target: Path, most_bytes: int = _CLASS_BYTES, most_files: int = _CLASS_FILES) -> Unpacked:
    """Unpack the archive into `target`. A file that cannot be unpacked does not stop the others."""
    try:
        packed = zipfile.ZipFile(archive)
    except _ZIP_ERRORS as error:
        raise UnreadableFile(archive, f"this archive cannot be unpacked ({error}).") from None
    outside, failures = [], {}
    with packed:
        members = packed.infolist()
        if len(members) > most_files or sum(member.file_size for member in members) > most_bytes:
            why = f"this archive is too large: the limits are {most_files:,} files and {most_bytes >> 20:,} MiB."
            raise UnreadableFile(archive, why)
        for member in members:
            path = PurePosixPath(member.filename.replace("\\", "/"))
            if path.is_absolute() or ".." in path.parts or re.match("[A-Za-z]:", member.filename):
                outside.append(member.filename)
            elif path.parts and not any(map(is_clutter, path.parts)):
                member.filename = str(path) + ("/" if member.filename.endswith(("/", "\\")) else "")
                try:
                    packed.extract(member, target)
                except _ZIP_ERRORS as error:
                    why = f"{shorten(path.name, 60)} cannot be unpacked ({getattr(error, 'strerror', None) or error})."
                    failures[target.joinpath(*map(_within_limit, path.parts))] = why
    note = f"{archive.name}: skipped the files whose paths lead outside the archive: "
    return Unpacked([note + shorten(listed(outside), 200)] if outside else [], failures)


def _within_limit(name: str) -> str:
    """Cut the middle out of a name that is too long. A download has the student's name and id at one end or both."""
    whole, half = name.encode(), _LONGEST_NAME // 2
    return name if len(whole) <= _LONGEST_NAME else (whole[:half] + whole[-half:]).decode(errors="ignore")
