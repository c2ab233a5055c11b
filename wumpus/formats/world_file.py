"""Reading worlds, in any of the three formats, from text, files and folders."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from wumpus.errors import WumpusError
from wumpus.formats.course_worlds import parse_course_world
from wumpus.formats.grid import parse_grid
from wumpus.formats.text_file import is_clutter, natural_order, read_text
from wumpus.game.world import World
from wumpus.wording import counted

MAX_FILE_BYTES = 1024 * 1024


class WorldFile(NamedTuple):
    name: str
    world: World
    from_course: bool = False
    dropped_pits: int = 0


def parse_world(text: str) -> World:
    """The world in the text of a world file. A `/` may stand for a line break: `"P.G/H.W"`."""
    return parse_world_file(text, "map").world


def read_world(path: str | os.PathLike[str]) -> World:
    """The world in a file: ours, UC Irvine's or Holder's."""
    return read_world_file(Path(path)).world


def parse_world_file(text: str, name: str) -> WorldFile:
    lines = text.removeprefix("\ufeff").splitlines()
    if len(lines) == 1 and not lines[0].startswith("%"):
        lines = lines[0].split("/")
    numbered = [(number, line) for number, line in enumerate(lines, 1) if not re.match(r'[\s"]*%', line)]
    if not any(line.replace(",", "").replace(";", "").strip() for _, line in numbered):
        raise WumpusError(f"{name}:1: there is no world here; the file is empty, or has only comments.")
    if course := parse_course_world(numbered, name):
        return WorldFile(name, course[0], from_course=True, dropped_pits=course[1])
    return WorldFile(name, parse_grid(numbered, name))


def read_world_file(path: Path) -> WorldFile:
    return parse_world_file(read_text(path, "world file", MAX_FILE_BYTES), str(path))


def read_world_files(path: Path) -> list[WorldFile]:
    """The world in a file, or those in a folder, in the order of their names."""
    if not os.path.isdir(path):  # noqa: PTH112 - Path.is_dir raises on a name that is too long
        return [read_world_file(path)]
    try:
        files = [each for each in path.iterdir() if each.is_file() and not is_clutter(each)]
    except OSError as error:
        raise WumpusError(f"{path}: cannot read this folder: {error.strerror}.") from None
    files = [each for each in files if each.stem.lower() != "readme"]
    if not files:
        raise WumpusError(f"{path}: this folder has no world files.")
    return [read_world_file(each) for each in sorted(files, key=natural_order)]


def dropped_pits_warning(files: list[WorldFile]) -> str | None:
    """One warning for all the files that had pits off the board."""
    odd = [file for file in files if file.dropped_pits]
    if not odd:
        return None
    where = odd[0].name if len(odd) == 1 else f"{counted(len(odd), 'file')}, such as {odd[0].name}"
    return f"Dropped {counted(sum(file.dropped_pits for file in odd), 'pit')} off the board, in {where}."
