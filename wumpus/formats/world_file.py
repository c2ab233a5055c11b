"""Reading worlds, in any of the three formats, from text, files and folders."""

import os
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from wumpus.errors import WumpusError
from wumpus.formats.course_worlds import parse_course_world
from wumpus.formats.framing import bare_grid
from wumpus.formats.grid import parse_grid
from wumpus.formats.rules_file import base_and_changes, described_rules, inline_rules
from wumpus.formats.text_file import is_clutter, natural_order, read_text
from wumpus.game.dealing import Deal, check_seed
from wumpus.game.rules import Rules
from wumpus.game.world import World
from wumpus.wording import counted

MAX_FILE_BYTES = 1024 * 1024
RULES_MARK = "% wumpus-world rules:"


class WorldFile(NamedTuple):
    name: str
    world: World
    from_course: bool = False
    dropped_pits: int = 0
    rules: Rules | None = None  # as the file records them
    seed: int | None = None


def world_file_text(deal: Deal) -> str:
    """The text of a world file that records this deal's world, rules and seed."""
    return f"% North is up.\n{rules_line(deal.rules)}, seed = {deal.seed}\n{deal.world}"


def rules_line(rules: Rules) -> str:
    """The comment that records the rules in a world file. Time limits are left out: they depend on the machine."""
    base, changes = base_and_changes(replace(rules, time_limit=Rules.time_limit, game_time=None))
    return f'{RULES_MARK} base = "{base}"' + "".join(f", {key} = {value}" for key, value in changes.items())


def parse_world(text: str) -> World:
    """The world in the text of a world file. A `/` may stand for a line break: `"P.G/H.W"`."""
    if not isinstance(text, str):
        raise WumpusError(f"parse_world takes text, such as str(world), not a {type(text).__name__}.")
    return parse_world_file(text, "map").world


def read_world(path: str | os.PathLike[str]) -> World:
    """The world in a file, which may be in our format, UC Irvine's or Holder's."""
    return read_world_file(Path(path)).world


def parse_world_file(text: str, name: str) -> WorldFile:
    lines = text.removeprefix("\ufeff").splitlines()
    if len(lines) == 1 and not lines[0].startswith("%"):
        lines = lines[0].split("/")
    numbered, rules, seed = [], None, None
    for number, line in enumerate(lines, 1):
        if "%" not in line or not line.lstrip(' \t"').startswith("%"):
            numbered.append((number, line))
        elif RULES_MARK in line:
            rules, seed = _recorded(line.partition(RULES_MARK)[2], name, number)
    if not any(line.strip(",; \t\xa0") for _, line in numbered):
        raise WumpusError(f"{name}:1: there is no world here; the file is empty, or has only comments.")
    try:
        if course := parse_course_world(numbered, name):
            return WorldFile(name, course[0], True, course[1], rules, seed)
        return WorldFile(name, parse_grid(numbered, name), False, 0, rules, seed)
    except WumpusError:  # Look for a title or axes only after a failure, so that a plain file is read quickly.
        if not (grid := bare_grid(numbered, name)) or not any(text.strip(",; \t\xa0") for _, text in grid):
            raise
    for number, line in numbered:
        if not rules and number < grid[0][0] and (described := described_rules(line)):
            rules, seed = _recorded(described, name, number)
    return WorldFile(name, parse_grid(grid, name), False, 0, rules, seed)


def _recorded(text: str, name: str, number: int) -> tuple[Rules, int | None]:
    """The rules and the seed that a line of a world file records.

    A spreadsheet may have split the line at its commas, doubled its quotes, and padded it with empty cells.
    """
    rules, _, seed = text.replace(";", ",").replace("\t", ",").rstrip(', "').partition("seed =")
    try:
        if seed and not seed.strip().isdecimal():
            raise WumpusError(f"the seed must be a whole number, not `{seed.strip()}`.")
        return inline_rules(rules), check_seed(int(seed)) if seed else None
    except WumpusError as error:
        raise WumpusError(f"{name}:{number}: {error} Correct this line, or delete it to keep only the world.") from None


def read_world_file(path: str | Path) -> WorldFile:
    return parse_world_file(read_text(path, "world file", MAX_FILE_BYTES), str(path))


def read_world_files(path: Path) -> list[WorldFile]:
    """The world in a file, or the worlds in a folder, in the order of their names."""
    if not os.path.isdir(path):  # noqa: PTH112 - Path.is_dir raises on a name that is too long
        return [read_world_file(path)]
    try:
        names = [each.name for each in os.scandir(path) if each.is_file() and not is_clutter(each.name)]
    except OSError as error:
        raise WumpusError(f"{path}: cannot read this folder: {error.strerror}.") from None
    names = [name for name in names if name.lower().partition(".")[0] != "readme"]
    if not names:
        raise WumpusError(f"{path}: this folder has no world files.")
    folder = str(path / "_")[:-1]
    return [read_world_file(folder + name) for name in sorted(names, key=natural_order)]


def dropped_pits_warning(files: list[WorldFile]) -> str | None:
    """One warning for all the files that had pits off the board."""
    odd = [file for file in files if file.dropped_pits]
    if not odd:
        return None
    where = odd[0].name if len(odd) == 1 else f"{counted(len(odd), 'file')}, such as {odd[0].name}"
    return f"Dropped {counted(sum(file.dropped_pits for file in odd), 'pit')} off the board, in {where}."
