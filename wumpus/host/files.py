"""Listing, unpacking, copying and hashing the files of a submission."""

import hashlib
import os
import re
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from wumpus.errors import MachineFault
from wumpus.formats.text_file import UnreadableFile, as_utf8, is_clutter, natural_order
from wumpus.host.faults import load_error
from wumpus.host.source import Source
from wumpus.wording import listed, shorten

MAX_BYTES, MAX_FILES = 100 * 1024**2, 5000  # the limits of one submission
_CLASS_BYTES, _CLASS_FILES = 1024**3, 50_000  # the limits of a class's zip, when it is unpacked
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


def own_files(source: Source) -> tuple[Path, list[Path]]:
    """Return the folder that contains the submission's files, and the list of those files."""
    assert source.path
    if not source.folder:
        files = [source.path, *source.helpers]
        return Path(os.path.commonpath([file.parent for file in files])), files
    try:
        return source.folder, files_within_limits(source.folder)
    except UnreadableFile as error:
        raise load_error(source.place(), error.why) from None


def files_within_limits(folder: Path) -> list[Path]:
    files = list(islice(every_file_of(folder), MAX_FILES + 1))
    if len(files) > MAX_FILES:
        raise UnreadableFile(folder, f"the submission has more than {MAX_FILES:,} files.")
    if sum(file.stat().st_size for file in files) > MAX_BYTES:
        raise UnreadableFile(folder, f"the submission is larger than {MAX_BYTES >> 20} MiB.")
    return files


def copy_submission(source: Source, target: Path) -> Source:
    """Copy the agent's files to `target`, and return a source for the copy.

    Messages name the copied files as the student would.
    """
    assert source.path
    root, files = own_files(source)
    try:
        for file in files:
            (copy := target / as_utf8(str(file.relative_to(root)))).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)
    except OSError as error:
        raise MachineFault(f"{file.name} could not be copied: {error.strerror}.") from None
    inside, folder = Path(as_utf8(str(source.path.relative_to(root)))), target.resolve()
    return replace(source, path=folder / inside, shown=inside, folder=folder, helpers=(), is_in_class=False)


def digest(source: Source) -> str:
    """Return a hash that changes whenever the submission changes."""
    total = hashlib.sha256(
        repr((source.name, source.problem, source.class_name, source.companions, source.notes)).encode()
    )
    if source.path:
        root, files = own_files(source)
        for file in [source.path, *files]:
            content = file.read_bytes() if os.access(file, os.R_OK) and file.is_file() else b""
            total.update(os.fsencode(file.relative_to(root)) + hashlib.sha256(content).digest())
    return total.hexdigest()
