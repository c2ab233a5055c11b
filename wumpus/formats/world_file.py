"""Reading worlds from text, files and folders, and finding the grid among the other lines of a file."""

import os
import re
from dataclasses import replace
from difflib import get_close_matches
from itertools import takewhile
from pathlib import Path
from string import ascii_uppercase
from typing import NamedTuple

from wumpus.errors import WumpusError
from wumpus.formats.course_worlds import course_grid, list_reader
from wumpus.formats.grid import TITLE_HINT, Line, parse_grid, rows_of, sheet_cells
from wumpus.formats.rules_file import base_and_changes, described_rules, inline_rules
from wumpus.formats.text_file import is_clutter, natural_order, read_text
from wumpus.game.dealing import Deal, check_seed
from wumpus.game.rules import Rules
from wumpus.game.world import MAX_SIDE, World
from wumpus.wording import counted

_CELL = re.compile("[.#PWGH]+", re.IGNORECASE)
_NUMBER = re.compile("-?[0-9]{1,4}")
_PROLOG = re.compile(r"\s*(:-|[a-z]\w*\(.*\)\s*(\.|:-))")
_PRINTED_ROW = re.compile(r" *-?[0-9]+ \|[ .#PWGH^>v<]+")
_FORMATS = (
    "a grid of the letters . # P W G H (such as `P . G` above `H . W`), "
    "or a file of UC Irvine, Holder, HCMUS, CSE 604 or Arizona"
)
_SQUARE_NAMES = {"pit", "wumpus", "gold", "home", "wall", "empty", "agent", "start", "breeze", "stench", "glitter"}


def bare_grid(lines: list[Line], name: str) -> list[Line] | None:
    """Only the lines of the grid itself, or None if these lines hold no grid."""
    lines = [(number, text.replace("\xa0", " ")) for number, text in lines if not text.startswith("```")]
    lines = _up_to_end_of_map([line for line in lines if line[1].strip(" ")], name)
    if not lines:
        return None
    for number, text in lines:
        if _PROLOG.match(text) and not any(_PRINTED_ROW.fullmatch(text) for _, text in lines):
            raise WumpusError(f"{name}:{number}: this looks like Prolog, but a world file is {_FORMATS}.")
    if declared := re.match(r'"?sep=([,;|\t])', lines[0][1], re.IGNORECASE):
        lines = [(number, text.replace(declared[1], ";")) for number, text in lines[1:]]
    lines = [(number, _without_agent(text)) for number, text in lines]
    if not any(_CELL.fullmatch(token) for _, text in lines for token in _tokens(text)):
        return None
    head = list(takewhile(lambda line: not _tokens(line[1]) or _is_title(line[1]), lines))
    start = max((index for index, (_, text) in enumerate(head, 1) if _tokens(text)), default=0)
    if len(head) == len(lines):
        return None
    if numbered := _without_axes(lines[start:], name):
        return numbered
    if start:
        _check_edges(lines[:start], lines[start:], name)
    return lines[start:]


def _tokens(text: str) -> list[str]:
    return re.findall(r'[^\s,;|"]+', text)


def _cells(text: str) -> list[str]:
    separator = next((mark for mark in ";,\t" if mark in text), None)
    return sheet_cells(text, separator) if separator else text.split() or [""]


def _up_to_end_of_map(lines: list[Line], name: str) -> list[Line]:
    """Drop the lines after a map that our commands printed. It ends with its column numbers, or before its legend."""
    for end, (_, text) in enumerate(lines):
        is_below_axis = end > 1 and " | " in lines[end - 2][1] and _column_labels(lines[end - 1][1])
        if _tokens(text)[:2] == ["H", "home"] or (is_below_axis and not _CELL.fullmatch("".join(_tokens(text)))):
            for number, later in lines[end:]:
                if "H" in later and _PRINTED_ROW.fullmatch(later):
                    raise WumpusError(f"{name}:{number}: this row is part of a second map. Keep one map in a file.")
            return lines[:end]
    return lines


def _without_agent(text: str) -> str:
    """Remove the arrow that `picture` draws for the agent, after a square's letters or in place of a square's dot."""
    return re.sub("[>v<^]", " ", re.sub(" [>v<^]", " .", text)) if _PRINTED_ROW.fullmatch(text) else text


def _is_title(text: str) -> bool:
    """A title has a real word and is not laid out in cells, so a mistyped top row is not mistaken for a title."""
    tokens = _tokens(text)
    has_word = any(
        len(set(word) - set("pwgh")) > 1 and not get_close_matches(word, _SQUARE_NAMES, cutoff=0.75)
        for word in re.findall(r"[^\W\d_]{2,}", text.lower())
    )
    cells = [cell for cell in _cells(text) if cell and not cell.isdecimal()]
    is_sheet_row = not _cells(text)[0] or (len(cells) > 1 and " " not in text)
    is_dotted = "." in tokens or (len(tokens) == 1 and re.search(r"^\.|\.\.|#", tokens[0]))
    has_few_cells = 2 * sum(bool(_CELL.fullmatch(token)) for token in tokens) < len(tokens)
    return has_word and has_few_cells and not is_sheet_row and not is_dotted


def _check_edges(titles: list[Line], grid: list[Line], name: str) -> None:
    """Refuse a spreadsheet with an empty row or column that could belong either to the title or to the cave."""
    top, row = rows_of(grid)[0]
    if not _tokens(dict(grid)[top]):
        raise WumpusError(
            f"{name}:{top}: this empty row may be a gap below the title, or the cave's top row. "
            "Delete it, or write . in its cells."
        )
    for number, title in titles:
        if len(_cells(title)) == len(row) and _cells(title)[-1] and not any(_cells(text)[-1] for _, text in grid):
            raise WumpusError(
                f"{name}:{number}: the last column is empty below this title, so it is not clear whether the column "
                "is part of the cave. Write . in all the cave's empty squares."
            )


def _without_axes(lines: list[Line], name: str) -> list[Line] | None:
    """The lines without their row and column labels, or None if there are no such labels."""
    filled = [(number, text) for number, text in lines if _tokens(text)]
    # The column labels are on the first line or the last, whichever has more labels. The first line wins a tie,
    # because the last line may be an empty row that holds only its row number, 1.
    axis = max(filled[0], filled[-1], key=lambda line: len(_column_labels(line[1])))
    columns = _column_labels(axis[1])
    if columns and _NUMBER.fullmatch(columns[0]) and not _count_up(columns):
        raise WumpusError(
            f"{name}:{axis[0]}: these look like column numbers, but east is right, so they must count up from 1, "
            "column by column. Put the columns in that order, or remove this line."
        )
    lines = [line for line in lines if line != axis or not columns]
    rows = [line for line in lines if _tokens(line[1])]
    if rows and all(_NUMBER.fullmatch(_tokens(text)[0]) for _, text in rows):
        _check_labels(rows, name)
        lines = [(number, re.sub(r'^[\s,;]*"?-?[0-9]+"? *[|,;\t]?', "", text)) for number, text in rows]
    elif not (rows and columns):
        return None
    return _fitted(lines, len(columns), name) if columns else lines


def _column_labels(text: str) -> list[str]:
    """The numbers or letters in this line, if it is an axis."""
    labels = _tokens(text.upper())
    if labels and re.fullmatch(r"[XY]([/\\][XY])?", labels[0]):
        labels = labels[1:]
    is_axis = all(map(_NUMBER.fullmatch, labels)) or labels == list(ascii_uppercase[: len(labels)])
    return labels if _count_up(labels) or (is_axis and len(labels) > 1) else []


def _count_up(labels: list[str]) -> bool:
    """Columns count from 1, or from home, which is 0."""
    return any(labels == [str(x + first) for x in range(len(labels))] for first in range(1 - len(labels), 2))


def _check_labels(rows: list[Line], name: str) -> None:
    labels = [int(_tokens(text)[0]) for _, text in rows]
    if labels[-1] > 1 or labels[0] < 0 or labels != list(range(labels[0], labels[-1] - 1, -1)):
        raise WumpusError(
            f"{name}:{rows[0][0]}: these {len(rows)} rows are numbered from {labels[0]} to {labels[-1]}, but north is "
            "up, so the numbers must count down to 1, row by row. Put the rows in that order, or remove the numbers."
            + (TITLE_HINT if labels[0] > MAX_SIDE else "")
        )


def _fitted(rows: list[Line], width: int, name: str) -> list[Line]:
    """The rows below or above `width` column labels, with a dot in each empty cell."""
    fitted: list[Line] = []
    for number, text in rows:
        cells = _cells(text)
        if len(cells) == 1 and len(cells[0]) == width > 1:
            cells = list(cells[0])
        if len(cells) < width or any(cells[width:]):
            hint = "" if fitted else TITLE_HINT
            raise WumpusError(
                f"{name}:{number}: this row does not fit the column labels. Give it one cell for each of the "
                f"{width} columns.{hint}"
            )
        fitted.append((number, " ".join(cell or "." for cell in cells[:width])))
    return fitted


MAX_FILE_BYTES = 1024 * 1024
RULES_MARK = "wumpus-world rules:"
_FIRST_LINES = 30  # of an agent's file, in which it may name its game


class WorldFile(NamedTuple):
    name: str
    world: World
    from_course: bool = False
    dropped_pits: int = 0
    rules: Rules | None = None  # as the file records them
    seed: int | None = None
    marks_home: bool = True  # If it does not, `world` has home at (1, 1).

    def world_under(self, rules: Rules) -> World:
        if not (self.marks_home or rules.home_in_corner):
            raise WumpusError(
                f"{self.name}: this world has no home, and the rules {rules.name} do not put home in the corner. "
                "Mark the square to start on with H, or use rules with `home_in_corner = true`, such as aima."
            )
        return self.world


def world_file_text(deal: Deal) -> str:
    """The text of a world file that records this deal's world, rules and seed."""
    return f"% North is up.\n{rules_line(deal.rules)}, seed = {deal.seed}\n{deal.world}"


def rules_line(rules: Rules, comment: str = "%") -> str:
    """The comment that names the rules in a world's or an agent's file."""
    return f"{comment} {RULES_MARK} {on_one_line(rules)}"


def rules_in_comment(text: str, name: str) -> Rules | None:
    """The rules that the first lines of an agent's file name, in a comment of any language."""
    for number, line in enumerate(text.splitlines()[:_FIRST_LINES], 1):
        if found := re.match(r"[\s%#/*;-]*wumpus[-_ ]?world +rules *:(.*?)(\*/)?\s*$", line, re.IGNORECASE):
            try:
                return inline_rules(found[1].partition("seed =")[0])
            except WumpusError as error:
                raise WumpusError(f"{name}:{number}: {error} Correct this line, or delete it.") from None
    return None


def on_one_line(rules: Rules) -> str:
    """Time limits are left out: they depend on the machine."""
    base, changes = base_and_changes(replace(rules, time_limit=Rules.time_limit, game_time=None))
    return f'base = "{base}"' + "".join(f", {key} = {value}" for key, value in changes.items())


def parse_world(text: str) -> World:
    """The world in the text of a world file. A `/` may stand for a line break: `"P.G/H.W"`."""
    if not isinstance(text, str):
        raise WumpusError(f"parse_world takes text, such as str(world), not a {type(text).__name__}.")
    return parse_world_file(text, "map").world


def read_world(path: str | os.PathLike[str]) -> World:
    """The world in a file, which may be in our format or a course's."""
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
    if other_format := _bracketed_format(numbered):
        raise WumpusError(f"{name}: this looks like {other_format}, but a world file is {_FORMATS}.")
    read_list = list_reader(numbered)
    try:
        if not (grid := course_grid(numbered, name)) and read_list:
            world, dropped_pits = read_list(numbered, name)
            return WorldFile(name, world, True, dropped_pits, rules, seed)
        world, marks_home = parse_grid(grid or numbered, name)
        return WorldFile(name, world, bool(grid) or not marks_home, 0, rules, seed, marks_home)
    except WumpusError:  # Look for a title or axes only after a failure, so that a plain file is read quickly.
        grid = bare_grid(numbered, name)
        if not (read_list or any(_is_like_row(text) for _, text in numbered)):
            raise WumpusError(f"{name}: this is not a format that we read. A world file is {_FORMATS}.") from None
        if not grid or not any(text.strip(",; \t\xa0") for _, text in grid):
            raise
    for number, line in numbered:
        if not rules and number < grid[0][0] and (described := described_rules(line)):
            rules, seed = _recorded(described, name, number)
    translated = course_grid(grid, name)
    world, marks_home = parse_grid(translated or grid, name)
    return WorldFile(name, world, bool(translated) or not marks_home, 0, rules, seed, marks_home)


def _bracketed_format(lines: list[Line]) -> str | None:
    text = "".join(text for _, text in lines).strip()
    return {"{}": "JSON", "[]": "JSON", "<>": "XML"}.get(text[0] + text[-1]) if text else None


def _is_like_row(text: str) -> bool:
    """Whether at least half of the line, apart from separators and numbers, is in the letters of some grid."""
    letters = re.sub(r'[\s\d,;|"]', "", text.upper())
    return 0 < len(letters) <= 2 * len(re.findall("[-_.#PWGH]", letters))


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
