"""A cave and the things in it."""

from collections.abc import Iterator
from dataclasses import dataclass

from wumpus.errors import WumpusError
from wumpus.game.parts import GOLD, PARTS, PIT, WALL, WUMPUS, Part
from wumpus.game.vocabulary import BUMP, Heading, Square, ahead, neighbours

MAX_SIDE = 256

# For each part that gives something off: the bits that it adds to a look at its own square, and at one beside it.
_FELT = [
    (part.plural, part.bit | (part.sense if part.is_felt_on else 0), part.sense if part.is_felt_beside else 0)
    for part in PARTS
    if part.sense
]
_PICTURES = str.maketrans({"H": "🏠", "G": "💰", "W": "👹", "P": "⚫", "#": "🧱", ".": ""})


@dataclass(frozen=True, slots=True)
class World:
    """One cave, as it is before a game. Squares are (x, y), from (1, 1) at the bottom left.

    `str(world)` is its world file.
    """

    width: int
    height: int
    home: Square
    wumpuses: frozenset[Square]
    golds: frozenset[Square]
    pits: frozenset[Square]
    walls: frozenset[Square]

    def __reduce__(self) -> tuple[type["World"], tuple[object, ...]]:
        """Pickle several times as fast as the default does. That matters when thousands of worlds go to a worker."""
        return World, (self.width, self.height, self.home, self.wumpuses, self.golds, self.pits, self.walls)

    def squares_of(self, part: Part) -> frozenset[Square]:
        squares: frozenset[Square] = getattr(self, part.plural)
        return squares

    @property
    def wumpus(self) -> Square | None:
        """The square of the only wumpus, if there is one."""
        return self._only(WUMPUS)

    @property
    def gold(self) -> Square | None:
        """The square of the only gold, if there is one."""
        return self._only(GOLD)

    def _only(self, part: Part) -> Square | None:
        if len(squares := self.squares_of(part)) > 1:
            raise WumpusError(f"This world has {len(squares)} {part.plural}. Use `{part.plural}`, not `{part.name}`.")
        return next(iter(squares), None)

    @property
    def map(self) -> list[str]:
        """The rows, north first, with one space between cells."""
        return [" ".join(row) for row in cells(self)]

    def __str__(self) -> str:
        rows = cells(self)
        width = max(len(cell) for row in rows for cell in row)
        return "".join(" ".join(cell.ljust(width) for cell in row).rstrip() + "\n" for row in rows)

    def _repr_html_(self) -> str:
        """The picture that a notebook shows."""
        cell = '<td title="{}" style="width:2.5em;height:2.5em;border:1px solid #999;text-align:center">{}</td>'
        rows = ("".join(cell.format(letters, letters.translate(_PICTURES)) for letters in row) for row in cells(self))
        return f'<table style="border-collapse:collapse">{"".join(f"<tr>{row}</tr>" for row in rows)}</table>'


def cells(world: World) -> list[list[str]]:
    """The letters of each square, in rows, north first."""
    rows = [[""] * world.width for _ in range(world.height)]
    rows[world.height - world.home[1]][world.home[0] - 1] = "H"
    for part in (WALL, PIT, WUMPUS, GOLD):
        for x, y in world.squares_of(part):
            rows[world.height - y][x - 1] += part.letter
    return [[cell or "." for cell in row] for row in rows]


def agents_name(square: Square, world: World, home_in_corner: bool) -> Square:
    """The agent's name for one of the world's squares.

    Home is called (1, 1) where the rules put it in the corner, and (0, 0) otherwise.
    """
    (x, y), (home_x, home_y) = square, world.home
    return square if home_in_corner and world.home == (1, 1) else (x - home_x, y - home_y)


def is_floor(world: World, square: Square) -> bool:
    """Whether the square is on the board and is not a wall."""
    return 0 < square[0] <= world.width and 0 < square[1] <= world.height and square not in world.walls


def look(world: World, square: Square) -> int:
    """Return, as bits, what the agent would meet by stepping onto the square.

    That is BUMP alone for a wall or the edge. Otherwise it is the square's senses, and the bit of each part on it.
    """
    if not is_floor(world, square):
        return BUMP
    found, around = 0, neighbours(square)
    for plural, on, beside in _FELT:
        squares = getattr(world, plural)
        if square in squares:
            found |= on
        if beside and not squares.isdisjoint(around):
            found |= beside
    return found


def arrow_path(world: World, square: Square, heading: Heading, arrow_range: int) -> Iterator[Square]:
    """The squares that an arrow passes if it meets no living wumpus."""
    for _ in range(arrow_range):
        square = ahead(square, heading)
        if not is_floor(world, square):
            return
        yield square
