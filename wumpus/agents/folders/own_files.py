"""Listing, copying and hashing the files of one submission."""

import hashlib
import os
import shutil
from dataclasses import replace
from itertools import islice
from pathlib import Path

from wumpus.agents.faults import load_error
from wumpus.agents.folders.listing import every_file_of
from wumpus.agents.source import Source
from wumpus.errors import MachineFault
from wumpus.formats.text_file import UnreadableFile, as_utf8

MAX_BYTES = 100 * 1024 * 1024
MAX_FILES = 5000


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
