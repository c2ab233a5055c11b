"""The world files of UC Irvine's and Larry Holder's simulators. Both put home at the bottom left."""

from collections.abc import Iterator

from wumpus.errors import WumpusError
from wumpus.formats.grid import Line
from wumpus.game.vocabulary import Square
from wumpus.game.world import MAX_SIDE, World
from wumpus.wording import did_you_mean, shorten

_HOLDER_WORDS = ("size", "wumpus", "gold", "pit")


def parse_course_world(lines: list[Line], name: str) -> tuple[World, int] | None:
    """The world, and how many of its pits lay off the board. None if the lines are in neither format."""
    first = next((text.split()[0].lower() for _, text in lines if text.strip()), "")
    if first in _HOLDER_WORDS:
        return _holder(_Reader(lines, name, origin=1))
    if first.removeprefix("-").isdecimal():
        return _irvine(_Reader(lines, name, origin=0))
    return None


class _Reader:
    """Hands out a file's words, and tracks the current line for error messages."""

    def __init__(self, lines: list[Line], name: str, origin: int) -> None:
        self._words = iter([(number, word) for number, text in lines for word in text.split()])
        self._name, self._origin, self._line = name, origin, 1

    def __iter__(self) -> Iterator[str]:
        for line, word in self._words:
            self._line = line
            yield word

    def error(self, problem: str) -> WumpusError:
        return WumpusError(f"{self._name}:{self._line}: {problem}")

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


def _irvine(reader: _Reader) -> tuple[World, int]:
    width, height = reader.side("the width"), reader.side("the height")
    things = {thing: reader.square(f"the {thing}") for thing in ("wumpus", "gold")}
    count = reader.number("the number of pits")
    if not 0 <= count <= MAX_SIDE**2:
        raise reader.error(f"the number of pits cannot be {count}.")
    pits = {reader.square(f"pit {index + 1}")[0] for index in range(count)}
    for word in reader:
        raise reader.error(f"the file announces {count} pits, but goes on with `{shorten(word)}`.")
    return reader.world(width, height, things, pits)


def _holder(reader: _Reader) -> tuple[World, int]:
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
