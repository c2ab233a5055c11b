"""The rule on outputs: none may replace an input of its command, code, a zip, or a file of a marks folder."""

import os
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from wumpus.errors import WumpusError
from wumpus.grading.assignment import read_assignment
from wumpus.host.files import is_zip
from wumpus.host.languages import files_named, find_agent, is_code, outlines

_RECORDS = ".marks"  # the folder by which a marks folder is known


def check_outputs(
    outputs: list[Path], inputs: Iterable[Path] = (), out: Path | None = None, autograder: Path | None = None
) -> None:
    """Refuse the first output that breaks the rule. `out` is the marks folder that the command grades into."""
    patterns = ("grades.csv", "gradebook.csv", "*.html", f"{_RECORDS}/*")
    paths = [*outputs, *(path for each in patterns if out for path in out.glob(each))]
    inputs = list(inputs) if any(map(os.path.isfile, paths)) else []
    named = set(map(_identity, inputs))
    in_folders = {_identity(file) for path in inputs for file in _files_below(path)}

    def objection(path: Path, earlier: list[Path]) -> str | None:
        folders, own = _marks_folders_of(path), {_real(out)} if out else set()
        is_own_mark = own & _marks_folders_of(_real(path))  # `--out` may lie in the class
        is_input = path.is_file() and _identity(path) in (named if is_own_mark else named | in_folders)
        if is_input or _real(path) in map(_real, earlier):
            return "this command already reads or writes this file"
        if folders - own:
            return "this file belongs to a marks folder"
        if path.is_file() and is_code(_real(path)):
            return "an agent may load this file"
        if not (path.is_file() and path.stat().st_size):
            return None
        if path == autograder:
            return None if _is_autograder(path) else "this file exists, and is not an autograder that wumpus wrote"
        return "this file is a zip" if is_zip(_real(path)) or zipfile.is_zipfile(path) else None

    for index, path in enumerate(paths):
        try:
            if why := objection(path, outputs[:index]):
                raise WumpusError(f"{path}: {why}, so nothing was written. Choose another name.")
        except OSError as error:
            raise WumpusError(f"{path}: cannot write this file: {error.strerror}.") from None


def _real(path: str | Path) -> Path:
    """The path with its links followed. Unlike `Path.resolve`, this accepts a loop of links."""
    return Path(os.path.realpath(path))


def _marks_folders_of(path: Path) -> set[Path]:
    """The marks folders that have this file. A link counts both where it lies and where it leads."""
    found = set()
    for place in (_real(path.parent) / path.name, _real(path)):
        found |= {folder.parent for folder in place.parents if folder.name == _RECORDS}
        if place.is_file() and (place.parent / _RECORDS).is_dir():
            found.add(place.parent)
    return found


def _is_autograder(path: Path) -> bool:
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        return {"run_autograder", "assignment.path", "wumpus/__init__.py"} <= set(archive.namelist())
    return False


def files_of_assignment(path: Path) -> Iterator[Path]:
    yield path
    with suppress(WumpusError):  # Plain rules name no other file.
        yield from read_assignment(path).files


def files_of_agent(spec: str) -> Iterator[Path]:
    yield Path(spec)
    with suppress(WumpusError):  # A class is not one agent.
        source = find_agent(spec)
        yield from files_named(source.command, Path()) if source.command else ()
        for outline in outlines(filter(None, [source.path])).values():
            yield from (outline.path, *outline.loaded_files)


def _files_below(top: Path) -> Iterator[Path]:
    seen = set()
    for folder, subfolders, files in os.walk(top, followlinks=True):
        seen.add(_real(folder))
        subfolders[:] = [name for name in subfolders if _real(Path(folder, name)) not in seen]
        yield from (Path(folder, name) for name in files)


def _identity(path: Path) -> tuple[int, int] | None:
    """A key that is the same for every name of a file, through links and in any case of letters."""
    with suppress(OSError):
        status = path.stat()
        return status.st_dev, status.st_ino
    return None
