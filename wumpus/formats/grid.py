"""Our own world format: a grid of letters, as people type it or a spreadsheet saves it."""

import re

from wumpus.errors import WumpusError
from wumpus.game.vocabulary import Square
from wumpus.game.world import MAX_SIDE, World, cells
from wumpus.wording import counted, shorten

Line = tuple[int, str]  # a line's number and its text
Row = tuple[int, list[str]]  # a line's number and its cells

_ONLY_ONE = {"H": "home", "W": "wumpus", "G": "gold"}


def parse_grid(lines: list[Line], name: str) -> World:
    """The world in these lines, which are free of comments. `name` is the file's, for errors."""
    if sum(bool(text.strip(" \t,;")) for _, text in lines) > MAX_SIDE:
        raise WumpusError(f"{name}: too many rows; a world may have {MAX_SIDE} at most.")
    rows = _rows(lines)
    first_number, first = rows[0]
    for number, row in rows:
        if max(len(row), len(rows)) > MAX_SIDE:
            raise WumpusError(f"{name}:{number}: too large; a world's sides may be {MAX_SIDE} at most.")
        for column, cell in enumerate(row, 1):
            if cell != "." and (problem := _problem_with(cell)):
                raise WumpusError(f"{name}:{number}: cell {column} {problem}.")
        if len(row) != len(first):
            raise WumpusError(
                f"{name}:{number}: this row has {counted(len(row), 'cell')}, but the row on line "
                f"{first_number} has {len(first)}. Rows must be equally long; write . for an empty square."
            )
    return _world(rows, name)


def inline(world: World) -> str:
    """The world on one line, as `--map` takes it."""
    return "/".join(",".join(row) for row in cells(world))


def _rows(lines: list[Line]) -> list[Row]:
    separator = next((mark for mark in ";,\t" if any(mark in text.strip() for _, text in lines)), None)
    if separator is None and any(text.startswith("\t") for _, text in lines):
        separator = "\t"  # a spreadsheet whose rows each have one filled cell at most
    if separator and (rows := _sheet_rows(lines, separator)):
        return rows
    words = [(number, re.sub("[,;]", " ", text).upper().split()) for number, text in lines if text.strip()]
    if all(len(row) == 1 and _is_one_cell(row[0]) for _, row in words):
        return words  # a single column, so `HG` alone is one square
    return [(number, list(row[0]) if len(row) == 1 else row) for number, row in words]


def _is_one_cell(word: str) -> bool:
    return word == "." or not _problem_with(word)


def _sheet_rows(lines: list[Line], separator: str) -> list[Row] | None:
    """The rows of a spreadsheet, where an empty cell is an empty square. None if these lines are not one."""
    split = [
        (number, [cell.strip().strip('"').strip().upper() for cell in text.split(separator)])
        for number, text in lines
        if text.strip() or separator in text
    ]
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
            return solid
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
        return f"is `{shorten(cell)}`, but . and # stand alone. Put a space between cells"
    if len(set(cell)) < len(cell):
        return f"is `{shorten(cell)}`, which has a letter twice"
    if "H" in cell and set(cell) - {"H", "G"}:
        return f"is `{cell}`, but home may share its square only with the gold"
    return None


def _world(rows: list[Row], name: str) -> World:
    places: dict[str, list[Square]] = {letter: [] for letter in ".#PWGH"}
    first_seen: dict[str, int] = {}
    for down, (number, row) in enumerate(rows):
        for x, cell in enumerate(row, 1):
            for letter in cell:
                if letter in _ONLY_ONE and places[letter]:
                    raise WumpusError(
                        f"{name}:{number}: a second {_ONLY_ONE[letter]} ({letter}); the first is on line "
                        f"{first_seen[letter]}. A world has only one."
                    )
                first_seen.setdefault(letter, number)
                places[letter].append((x, len(rows) - down))
    if not places["H"]:
        raise WumpusError(f"{name}:{rows[0][0]}: this world has no home. Mark the square to start on with H.")
    return World(
        width=len(rows[0][1]),
        height=len(rows),
        home=places["H"][0],
        wumpus=next(iter(places["W"]), None),
        gold=next(iter(places["G"]), None),
        pits=frozenset(places["P"]),
        walls=frozenset(places["#"]),
    )
