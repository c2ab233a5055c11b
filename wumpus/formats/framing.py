"""What people put around a grid: Excel's `sep=` line, a title, axis numbers, and the rest of what `run` prints."""

import re
from itertools import takewhile

from wumpus.errors import WumpusError
from wumpus.formats.grid import Line, sheet_cells

_CELL = re.compile("[.#PWGH]+", re.IGNORECASE)
_NUMBER = re.compile("[0-9]{1,4}")
_PROLOG = re.compile(r"\s*(:-|[a-z]\w*\(.*\)\s*(\.|:-))")
_SQUARE_NAMES = {"pit", "wumpus", "gold", "home", "wall", "empty", "agent", "start", "breeze", "stench", "glitter"}


def bare_grid(lines: list[Line], name: str) -> list[Line] | None:
    """The grid's own lines. None if these lines hold no grid."""
    lines = [(number, text) for number, text in lines if text.strip(" ") and not text.startswith("```")]
    if not lines:
        return None
    for number, text in lines:
        if _PROLOG.match(text) and not any("|" in text and "H" in _tokens(text) for _, text in lines):
            raise WumpusError(
                f"{name}:{number}: this looks like Prolog, but a world file is a grid of the letters . # P W G H "
                "(such as `P . G` above `H . W`), or a file of UC Irvine's or Holder's simulator."
            )
    if declared := re.match(r'"?sep=([,;|\t])', lines[0][1], re.IGNORECASE):
        lines = [(number, text.replace(declared[1], ";")) for number, text in lines[1:]]
    lines = list(takewhile(lambda line: _tokens(line[1])[:2] != ["H", "home"], lines))  # `run`'s key, and its steps
    if not any(_CELL.fullmatch(token) for _, text in lines for token in _tokens(text)):
        return None
    head = list(takewhile(lambda line: not _tokens(line[1]) or _is_title(line[1]), lines))
    start = max((index for index, (_, text) in enumerate(head, 1) if _tokens(text)), default=0)
    lines = lines[start:]
    if len(head) - start == len(lines):
        return None
    if numbered := _without_axes(lines, name):
        return numbered
    if 0 < start < len(head) and not any("." in text for _, text in lines):
        raise WumpusError(
            f"{name}:{lines[0][0]}: this empty row may be a gap below the title, or the cave's top row. "
            "Delete it, or write . in its cells."
        )
    return lines


def _tokens(text: str) -> list[str]:
    return re.findall(r'[^\s,;|"]+', text)


def _is_title(text: str) -> bool:
    """A title has a real word and few cells, so that a mistyped top row is not taken for one."""
    tokens = _tokens(text)
    words = set(re.findall(r"[^\W\d_]{2,}", text.lower())) - _SQUARE_NAMES
    has_word = any(len(set(word) - set("pwgh")) > 1 for word in words)
    cells = sum(bool(_CELL.fullmatch(token)) for token in tokens)
    is_dotted = len(tokens) == 1 and re.search(r"^\.|\.\.|#", tokens[0])
    return has_word and 2 * cells < len(tokens) and not is_dotted


def _without_axes(lines: list[Line], name: str) -> list[Line] | None:
    """None if there are no axis numbers."""
    filled = [(number, text) for number, text in lines if _tokens(text)]
    axis = next((line for line in (filled[-1], filled[0]) if _is_x_axis(line[1])), None)
    if axis and len(_tokens(axis[1])) == 1 and _is_x_axis(filled[0][1]):
        axis = filled[0]  # the last line is row 1 of a sheet, with nothing in it
    rows = [line for line in filled if line != axis]
    has_labels = bool(rows) and all(_NUMBER.fullmatch(_tokens(text)[0]) for _, text in rows)
    if not rows or not (axis or has_labels):
        return None
    if has_labels:
        _check_labels(rows, name)
        rows = [(number, re.sub(r'^[\s,;]*"?[0-9]+"? *[|,;\t]?', "", text)) for number, text in rows]
    else:
        rows = [line for line in lines if line != axis]
    if not axis:
        return rows
    width = sum(token.isdecimal() for token in _tokens(axis[1]))
    return [(number, _fitted(text, width, f"{name}:{number}")) for number, text in rows]


def _is_x_axis(text: str) -> bool:
    tokens = _tokens(text)
    if re.fullmatch(r"[xy]([/\\][xy])?", tokens[0], re.IGNORECASE):
        tokens = tokens[1:]
    return bool(tokens) and any(tokens == [str(x + first) for x in range(len(tokens))] for first in (0, 1))


def _check_labels(rows: list[Line], name: str) -> None:
    labels = [int(_tokens(text)[0]) for _, text in rows]
    if labels[-1] > 1 or labels != list(range(labels[0], labels[-1] - 1, -1)):
        raise WumpusError(
            f"{name}:{rows[0][0]}: these {len(rows)} rows are numbered from {labels[0]} to {labels[-1]}, but north is "
            "up, so the numbers must count down to 1, row by row. Put the rows in that order, or remove the numbers."
        )


def _fitted(text: str, width: int, place: str) -> str:
    """A row below or above `width` column numbers, with a dot in each empty cell."""
    separator = next((mark for mark in ";,\t" if mark in text), None)
    cells = sheet_cells(text, separator) if separator else text.split() or [""]
    if len(cells) == 1 and len(cells[0]) == width > 1:
        cells = list(cells[0])
    if len(cells) < width or any(cells[width:]):
        raise WumpusError(f"{place}: this row does not fit the column numbers, which count {width}.")
    return " ".join(cell or "." for cell in cells[:width])
