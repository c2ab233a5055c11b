"""Strips the text around a world's grid: Excel's `sep=` line, a title, axes, or other output of our commands."""

import re
from difflib import get_close_matches
from itertools import takewhile
from string import ascii_uppercase

from wumpus.errors import WumpusError
from wumpus.formats.grid import TITLE_HINT, Line, rows_of, sheet_cells
from wumpus.game.world import MAX_SIDE

_CELL = re.compile("[.#PWGH]+", re.IGNORECASE)
_NUMBER = re.compile("[0-9]{1,4}")
_PROLOG = re.compile(r"\s*(:-|[a-z]\w*\(.*\)\s*(\.|:-))")
_PRINTED_ROW = re.compile(r" *[0-9]+ \|[ .#PWGH^>v<]+")
_SQUARE_NAMES = {"pit", "wumpus", "gold", "home", "wall", "empty", "agent", "start", "breeze", "stench", "glitter"}


def bare_grid(lines: list[Line], name: str) -> list[Line] | None:
    """Only the lines of the grid itself, or None if these lines hold no grid."""
    lines = [(number, text.replace("\xa0", " ")) for number, text in lines if not text.startswith("```")]
    lines = _up_to_end_of_map([line for line in lines if line[1].strip(" ")], name)
    if not lines:
        return None
    for number, text in lines:
        if _PROLOG.match(text) and not any(_PRINTED_ROW.fullmatch(text) for _, text in lines):
            raise WumpusError(
                f"{name}:{number}: this looks like Prolog, but a world file is a grid of the letters . # P W G H "
                "(such as `P . G` above `H . W`), or a file of UC Irvine's or Holder's simulator."
            )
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
    if columns and columns[0].isdecimal() and not _count_up(columns):
        raise WumpusError(
            f"{name}:{axis[0]}: these look like column numbers, but east is right, so they must count up from 1, "
            "column by column. Put the columns in that order, or remove this line."
        )
    lines = [line for line in lines if line != axis or not columns]
    rows = [line for line in lines if _tokens(line[1])]
    if rows and all(_NUMBER.fullmatch(_tokens(text)[0]) for _, text in rows):
        _check_labels(rows, name)
        lines = [(number, re.sub(r'^[\s,;]*"?[0-9]+"? *[|,;\t]?', "", text)) for number, text in rows]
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
    return any(labels == [str(x + first) for x in range(len(labels))] for first in (0, 1))


def _check_labels(rows: list[Line], name: str) -> None:
    labels = [int(_tokens(text)[0]) for _, text in rows]
    if labels[-1] > 1 or labels != list(range(labels[0], labels[-1] - 1, -1)):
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
