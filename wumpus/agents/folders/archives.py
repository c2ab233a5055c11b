"""Unpacking zips."""

import re
import zipfile
import zlib
from pathlib import Path, PurePosixPath

from wumpus.formats.text_file import UnreadableFile, is_clutter
from wumpus.wording import listed, shorten

# The limit on the unpacked size of a class's zip. A student's own zip has the limits in own_files.py.
MAX_BYTES = 1024**3
MAX_FILES = 50_000


def is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip"


def unpack(archive: Path, target: Path, most_bytes: int = MAX_BYTES, most_files: int = MAX_FILES) -> list[str]:
    """Unpack the archive into `target`.

    Return the names that were skipped because their paths lead outside `target`.
    """
    try:
        with zipfile.ZipFile(archive) as packed:
            members = packed.infolist()
            if len(members) > most_files or sum(member.file_size for member in members) > most_bytes:
                why = f"this archive is too large: the limits are {most_files:,} files and {most_bytes >> 20:,} MiB."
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


def note_on_skipped(archive: Path, names: list[str]) -> str:
    """Tell the user about the names that `unpack` skipped."""
    return f"{archive.name}: skipped the files whose paths lead outside the archive: {shorten(listed(names), 200)}"
