"""Zips, and the names that Moodle and Canvas give to what students hand in."""

import re
import zipfile
import zlib
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from wumpus.formats.text_file import UnreadableFile, is_clutter

MAX_BYTES = 1024**3  # unpacked, of a class; a student's own zip has the limit of a submission
MAX_FILES = 50_000

_MOODLE = re.compile(r"(?P<name>.+)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)")
_CANVAS = re.compile(r"(?P<name>[^_]+)_(?P<late>(?:LATE|late)_)?(?P<id>\d+)_(?P<upload>\d+)_(?P<file>.+)")


class HandedIn(NamedTuple):
    student: str
    number: str
    upload: int  # a later one replaces an earlier one
    file: str  # as the student named it; empty for their folder
    is_late: bool = False


def handed_in(name: str) -> HandedIn | None:
    if found := _MOODLE.fullmatch(name):
        return HandedIn(found["name"], found["id"], 0, found["file"])
    if found := _CANVAS.fullmatch(name):
        file = re.sub(r"-\d{1,2}(?=\.\w+$)", "", found["file"])
        return HandedIn(found["name"], found["id"], int(found["upload"]), file, bool(found["late"]))
    return None


def unpack(archive: Path, target: Path, most_bytes: int = MAX_BYTES, most_files: int = MAX_FILES) -> list[str]:
    """The result has the names that were left out, because they lead outside."""
    try:
        with zipfile.ZipFile(archive) as packed:
            members = packed.infolist()
            if len(members) > most_files or sum(member.file_size for member in members) > most_bytes:
                why = f"this archive is too large: it may hold {most_files:,} files, and {most_bytes >> 20:,} MiB."
                raise UnreadableFile(archive, why)
            outside = []
            for member in members:
                path = PurePosixPath(member.filename.replace("\\", "/"))
                if path.is_absolute() or ".." in path.parts or re.match("[A-Za-z]:", member.filename):
                    outside.append(member.filename)
                elif path.parts and not any(map(is_clutter, path.parts)):
                    member.filename = str(path) + ("/" if member.filename.endswith(("/", "\\")) else "")
                    packed.extract(member, target)
            return outside
    except (OSError, EOFError, RuntimeError, ValueError, zipfile.BadZipFile, zlib.error) as error:
        raise UnreadableFile(archive, f"this archive cannot be unpacked ({error}).") from None
