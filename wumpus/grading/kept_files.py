"""The files of a teacher that no output may replace, whatever the command: marks, and zips such as a class's."""

import os
import zipfile
from pathlib import Path

from wumpus.errors import WumpusError
from wumpus.host.files import is_zip

RECORDS = ".marks"  # the folder by which a marks folder is known


def real(path: str | Path) -> Path:
    """The path with its links followed. Unlike `Path.resolve`, this accepts a loop of links."""
    return Path(os.path.realpath(path))


def marks_folders_of(path: Path) -> set[Path]:
    """The marks folders that have this file. A link counts both where it lies and where it leads."""
    found = set()
    for place in (real(path.parent) / path.name, real(path)):
        found |= {folder.parent for folder in place.parents if folder.name == RECORDS}
        if place.is_file() and (place.parent / RECORDS).is_dir():
            found.add(place.parent)
    return found


def refuse_kept_file(path: Path, own_folder: Path | None = None, as_autograder: bool = False) -> None:
    """`own_folder` is the marks folder that the caller is grading into."""
    if marks_folders_of(path) - {own_folder and real(own_folder)}:
        raise refusal(path, "this file belongs to a marks folder")
    if not (path.is_file() and path.stat().st_size):
        return
    if as_autograder and not _is_autograder(path):
        raise refusal(path, "this file exists, and is not an autograder that wumpus wrote")
    if not as_autograder and (is_zip(real(path)) or zipfile.is_zipfile(path)):
        raise refusal(path, "this file is a zip")


def refusal(path: Path, why: str) -> WumpusError:
    return WumpusError(f"{path}: {why}, so nothing was written. Choose another name.")


def _is_autograder(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as archive:
            return {"run_autograder", "assignment.path", "wumpus/__init__.py"} <= set(archive.namelist())
    except zipfile.BadZipFile:
        return False
