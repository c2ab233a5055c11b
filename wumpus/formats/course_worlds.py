"""The world files of university courses: grids in other letters than ours, and UC Irvine's and Holder's lists."""

import re
from collections.abc import Callable, Iterator

from wumpus.errors import WumpusError
from wumpus.formats.grid import Line, rows_of
from wumpus.game.vocabulary import Square
from wumpus.game.world import MAX_SIDE, World
from wumpus.wording import did_you_mean, shorten

_HOLDER_WORDS = ("size", "wumpus", "gold", "pit")
_DOTTED_ROW = re.compile(r"[-_ABSPWG]+(\.[-_ABSPWG]+)+\.?")
_COURSE_ROW = re.compile("[-_.#APWG]*[-_A][-_.#APWG]*")
_OUR_LETTERS = str.maketrans("-_A", "..H")


def course_grid(lines: list[Line], name: str) -> list[Line] | None:
    """The lines in our letters, or None if they are not a course's grid. No such grid has an H.

    Home is A, and an empty square is - or _. HCMUS also puts dots between the cells, writes the percepts as B and S,
    and may give the side on the first line. Written percepts are dropped, since they follow from the hazards.
    """
    if any("H" in text or "h" in text for _, text in lines):
        return None
    bare = [(number, row) for number, text in lines if (row := re.sub(r'[\s,;"]', "", text.upper()))]
    has_side = re.fullmatch("[0-9]{1,9}", bare[0][1]) if bare else None
    if any(_DOTTED_ROW.fullmatch(row) and (has_side or re.search("[-_BS]", row)) for _, row in bare):
        split = [(number, row.removesuffix(".").split(".")) for number, row in bare]
        lines = [(number, " ".join(re.sub("[-_BS]", "", cell) or "." for cell in row)) for number, row in split]
    elif not any(_COURSE_ROW.fullmatch(row[: 4 * MAX_SIDE]) for _, row in bare):
        return None
    after = bare[0][0] if has_side else 0
    lines = [(number, text.upper().translate(_OUR_LETTERS)) for number, text in lines if number > after]
    if has_side and (count := len(rows_of(lines))) != int(has_side[0]):
        raise WumpusError(f"{name}:{after}: this line gives the side as {has_side[0]}, but {count} rows follow it.")
    return lines


def list_reader(lines: list[Line]) -> Callable[[list[Line], str], tuple[World, int]] | None:
    """The reader for the list that these lines start like. It returns the world, and how many pits lay off it."""
    first = next((text.split()[0].lower() for _, text in lines if text.strip()), "")
    if first in _HOLDER_WORDS:
        return _holder
    return _irvine if first.removeprefix("-").isdecimal() else None


class _Reader:
    """Hands out a file's words, and tracks the current line for error messages."""

    def __init__(self, lines: list[Line], name: str, course: str, origin: int) -> None:
        self._words = iter([(number, word) for number, text in lines for word in text.split()])
        self._name, self._course, self._origin, self._line = name, course, origin, 1

    def __iter__(self) -> Iterator[str]:
        for line, word in self._words:
            self._line = line
            yield word

    def error(self, problem: str) -> WumpusError:
        return WumpusError(f"{self._name}:{self._line}: {problem} The file was read in {self._course} format.")

    def number(self, what: str) -> int:
        self._line, word = next(self._words, (self._line, None))
        if word is None:
            raise self.error(f"the file ends where {what} should be.")
        if not word.removeprefix("-").isdecimal() or len(word) > 10:
            raise self.error(f"{what} must be a whole number, not `{shorten(word)}`.")
        return int(word)

    def side(self, what: str) -> int:
        side = self.number(what)
        if not 1 <= side <= MAX_SIDE:
            raise self.error(f"{what} must be from 1 to {MAX_SIDE}, not {side}.")
        return side

    def square(self, thing: str) -> tuple[Square, int]:
        """The next square, in our numbering, and its line."""
        x, y = self.number(thing + "'s x") + 1 - self._origin, self.number(thing + "'s y") + 1 - self._origin
        if (x, y) == (1, 1) and thing != "the gold":
            raise self.error(f"{thing} is on the square where the agent starts.")
        return (x, y), self._line

    def world(
        self, width: int, height: int, things: dict[str, tuple[Square, int]], pits: set[Square]
    ) -> tuple[World, int]:
        def on_board(square: Square) -> bool:
            return 1 <= square[0] <= width and 1 <= square[1] <= height

        for thing, (square, self._line) in things.items():
            if not on_board(square):
                raise self.error(f"the {thing} lies off the {width}x{height} board.")
        wumpus, gold = (frozenset(things[thing][:1] if thing in things else ()) for thing in ("wumpus", "gold"))
        kept = frozenset(filter(on_board, pits))
        return World(width, height, (1, 1), wumpus, gold, kept, frozenset()), len(pits) - len(kept)


def _irvine(lines: list[Line], name: str) -> tuple[World, int]:
    reader = _Reader(lines, name, "UC Irvine's", origin=0)
    width, height = reader.side("the width"), reader.side("the height")
    things = {thing: reader.square(f"the {thing}") for thing in ("wumpus", "gold")}
    count = reader.number("the number of pits")
    if not 0 <= count <= MAX_SIDE**2:
        raise reader.error(f"the number of pits cannot be {count}.")
    pits = {reader.square(f"pit {index + 1}")[0] for index in range(count)}
    for word in reader:
        raise reader.error(f"the file announces {count} pits, but goes on with `{shorten(word)}`.")
    return reader.world(width, height, things, pits)


def _holder(lines: list[Line], name: str) -> tuple[World, int]:
    reader = _Reader(lines, name, "Holder's", origin=1)
    side = None
    things: dict[str, tuple[Square, int]] = {}
    pits = set()
    for word in map(str.lower, reader):
        if word not in _HOLDER_WORDS:
            hint = did_you_mean(word, _HOLDER_WORDS)
            raise reader.error(f"expected size, wumpus, gold or pit, not `{shorten(word)}`.{hint}")
        if word in things or (word == "size" and side):
            raise reader.error(f"this is a second `{word}`, but a world has only one. Remove one of them.")
        if word == "size":
            side = reader.side("the size")
        elif word == "pit":
            pits.add(reader.square("a pit")[0])
        else:
            things[word] = reader.square(f"the {word}")
    if side is None:
        raise reader.error("the file does not give the cave's size. Add a line such as `size 4`.")
    return reader.world(side, side, things, pits)
