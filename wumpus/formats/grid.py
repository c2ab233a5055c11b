"""Our own world format: a grid of letters, as people type it or a spreadsheet saves it."""

import csv
import re
from contextlib import suppress
from functools import lru_cache

from wumpus.errors import WumpusError
from wumpus.game.game import Simulation
from wumpus.game.parts import PARTS
from wumpus.game.vocabulary import FACINGS, Square
from wumpus.game.world import MAX_SIDE, World, cells
from wumpus.wording import counted, shorten

Line = tuple[int, str]  # a line's number and its text
Row = tuple[int, tuple[str, ...]]  # a line's number and its cells

TITLE_HINT = " If this line is a title, put % before it."

_POINTERS = {"north": "^", "east": ">", "south": "v", "west": "<"}


def parse_grid(lines: list[Line], name: str) -> tuple[World, bool]:
    """The world in these lines, which must have no comments, and whether they mark its home. If not, home is (1, 1).

    `name` is the file's name, for error messages.
    """
    rows = rows_of(lines)
    first_number, first = rows[0]
    places: dict[str, list[Square]] = {letter: [] for letter in "#PWGH"}
    for down, (number, row) in enumerate(rows):
        things, problem = _things_in(row[: MAX_SIDE + 1])
        if problem:
            raise WumpusError(f"{name}:{number}: {problem}." + (TITLE_HINT if down == 0 and len(rows) > 1 else ""))
        if len(row) > MAX_SIDE:
            raise WumpusError(f"{name}:{number}: too large; a world's sides may be {MAX_SIDE} at most.")
        if down == MAX_SIDE:
            raise WumpusError(f"{name}: too many rows; a world may have {MAX_SIDE} at most.")
        if len(row) != len(first):
            raise WumpusError(
                f"{name}:{number}: this row has {counted(len(row), 'cell')}, but the row on line "
                f"{first_number} has {len(first)}. Rows must be equally long; write . for an empty square."
            )
        for x, letter in things:
            if letter == "H" and places["H"]:
                raise WumpusError(
                    f"{name}:{number}: a second home (H); the first is on line "
                    f"{rows[-places['H'][0][1]][0]}. A world has only one."
                )
            places[letter].append((x, len(rows) - down))
    if not places["H"] and rows[-1][1][0] not in (".", "G"):
        raise WumpusError(
            f"{name}:{rows[-1][0]}: this world has no home, and its bottom left square is not free. "
            "Mark the square to start on with H."
        )
    squares = {part.plural: frozenset(places[part.letter]) for part in PARTS}
    return World(len(first), len(rows), next(iter(places["H"]), (1, 1)), **squares), bool(places["H"])


def inline(world: World) -> str:
    """The world on one line, as `--map` takes it."""
    return "/".join(",".join(row) for row in cells(world))


def picture(game: Simulation) -> str:
    """The cave with its axes, and the agent as an arrow."""
    rows, (x, y) = cells(game.world), game.square
    rows[-y][x - 1] = rows[-y][x - 1].strip(".") + _POINTERS[FACINGS[game.heading]]
    left, top = game.name_of((1, len(rows)))
    lines = [f"{top - down:3} | " + "".join(f"{cell:4}" for cell in row) for down, row in enumerate(rows)]
    return "\n".join([*map(str.rstrip, lines), "      " + "".join(f"{left + x:<4}" for x in range(game.world.width))])


def rows_of(lines: list[Line]) -> list[Row]:
    """The cells in these lines, whatever separates them."""
    whole = "\n".join([text for _, text in lines])
    if ";" in whole or "," in whole or "\t" in whole:
        separator = next((mark for mark in ";,\t" if any(mark in text.strip() for _, text in lines)), None)
        if separator is None and any(text.startswith("\t") for _, text in lines):
            separator = "\t"  # a spreadsheet whose rows each have one filled cell at most
        if separator and (rows := _sheet_rows(lines, separator)):
            return [(number, tuple(row)) for number, row in rows]
    words = [(number, _words(text)) for number, text in lines if text.strip()]
    if all(len(row) == 1 and _is_one_cell(row[0]) for _, row in words):
        return words  # a single column, so `HG` alone is one square
    return [(number, tuple(row[0]) if len(row) == 1 else row) for number, row in words]


def _words(text: str) -> tuple[str, ...]:
    return tuple(text.replace(",", " ").replace(";", " ").upper().split())


def _is_one_cell(word: str) -> bool:
    return word == "." or not _problem_with(word)


def sheet_cells(text: str, separator: str) -> list[str]:
    """The cells in one line of a spreadsheet. Squares that were typed into one cell are split too."""
    row = [text]
    if '"' in text:
        with suppress(csv.Error):  # a cell too long for `csv`, which is then refused for its letters
            row = next(csv.reader([text], delimiter=separator, skipinitialspace=True))
    return [cell.strip().strip('"').strip().upper() for field in row for cell in field.split(separator)]


def _sheet_rows(lines: list[Line], separator: str) -> list[tuple[int, list[str]]] | None:
    """The rows of a spreadsheet, where an empty cell is an empty square. None if these lines are not one."""
    split = [(number, sheet_cells(text, separator)) for number, text in lines if text.strip() or separator in text]
    filled = [row for _, row in split if any(row)]
    if any(len(cell.split()) > 1 for row in filled for cell in row) or not filled:
        return None  # spaces separate some cells, so the tabs or commas are only more space
    if any("." in row for row in filled):
        # The author writes empty squares as dots. Empty cells are then margins, if the rest is a rectangle.
        solid = [(number, [cell for cell in row if cell]) for number, row in split if any(row)]
        has_gaps = any(re.search("x +x", "".join("x" if cell else " " for cell in row)) for row in filled)
        aligned = len({len(row) for row in filled}) == 1
        margins = {tuple(map(bool, row)) for row in filled}
        if len({len(row) for _, row in solid}) == 1 and (not aligned or (len(margins) == 1 and not has_gaps)):
            # An empty row between two others is a row of the cave, not a margin.
            lengths, blank = {len(row) for row in filled}, ["."] * len(solid[0][1])
            return [
                (number, [cell for cell in row if cell] or blank)
                for number, row in split
                if solid[0][0] <= number <= solid[-1][0] and len(row) in lengths
            ]
    if separator == "\t":
        width = len(filled[0])
        split = [(number, row) for number, row in split if any(row) or len(row) == width]
    return [(number, [cell or "." for cell in row]) for number, row in split]


def _problem_with(cell: str) -> str | None:
    if unknown := re.search("[^.#PWGH]", cell):
        if unknown[0] == "\ufffd":
            return "has a character that is not UTF-8. Save the file as UTF-8"
        return (
            f"has the unknown letter {unknown[0]!r}. "
            "The letters are . (empty), # (wall), P (pit), W (wumpus), G (gold) and H (home)"
        )
    if len(cell) > 1 and ("." in cell or "#" in cell):
        return f"is `{shorten(cell)}`, but . and # cannot share a cell. Put a space between cells"
    if len(set(cell)) < len(cell):
        return f"is `{shorten(cell)}`, which has a letter twice"
    if "H" in cell and set(cell) - {"H", "G"}:
        return f"is `{cell}`, but home may share its square only with the gold"
    return None


@lru_cache(maxsize=4096)  # a folder of small worlds has the same rows again and again
def _things_in(row: tuple[str, ...]) -> tuple[list[tuple[int, str]], str | None]:
    """Each letter in the row with its column, and the row's first problem, if it has any."""
    problems = (
        f"cell {x} {problem}" for x, cell in enumerate(row, 1) if cell != "." and (problem := _problem_with(cell))
    )
    return [(x, letter) for x, cell in enumerate(row, 1) for letter in cell if letter != "."], next(problems, None)
