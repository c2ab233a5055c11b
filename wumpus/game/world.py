"""A cave and the things in it."""

from collections.abc import Iterator
from dataclasses import dataclass

from wumpus.game.vocabulary import BREEZE, BUMP, GLITTER, STENCH, Heading, Square, ahead, neighbours

MAX_SIDE = 256

# Bits for the dangers on a square. `look` combines them with the bits of the senses.
PIT, WUMPUS = 32, 64

_PICTURES = str.maketrans({"H": "🏠", "G": "💰", "W": "👹", "P": "⚫", "#": "🧱", ".": ""})


@dataclass(frozen=True, slots=True)
class World:
    """One cave, as it is before a game. Squares are (x, y), from (1, 1) at the bottom left.

    `str(world)` is its world file.
    """

    width: int
    height: int
    home: Square
    wumpus: Square | None
    gold: Square | None
    pits: frozenset[Square]
    walls: frozenset[Square]

    def __reduce__(self) -> tuple[type["World"], tuple[object, ...]]:
        """Pickle several times as fast as the default does. That matters when thousands of worlds go to a worker."""
        return World, (self.width, self.height, self.home, self.wumpus, self.gold, self.pits, self.walls)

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
    things = (
        ("#", world.walls),
        ("H", [world.home]),
        ("P", world.pits),
        ("W", [world.wumpus] if world.wumpus else []),
        ("G", [world.gold] if world.gold else []),
    )
    for letter, squares in things:
        for x, y in squares:
            rows[world.height - y][x - 1] += letter
    return [[cell or "." for cell in row] for row in rows]


def is_floor(world: World, square: Square) -> bool:
    """Whether the square is on the board and is not a wall."""
    return 0 < square[0] <= world.width and 0 < square[1] <= world.height and square not in world.walls


def look(world: World, square: Square) -> int:
    """Return, as bits, what the agent would meet by stepping onto the square.

    That is BUMP alone for a wall or the edge. Otherwise it is the square's senses, with PIT and WUMPUS if they are
    there.
    """
    if not is_floor(world, square):
        return BUMP
    around = neighbours(square)
    found = 0 if world.pits.isdisjoint(around) else BREEZE
    if square == world.wumpus:
        found |= WUMPUS | STENCH
    elif world.wumpus in around:
        found |= STENCH
    if square in world.pits:
        found |= PIT
    if square == world.gold:
        found |= GLITTER
    return found


def arrow_path(world: World, square: Square, heading: Heading, arrow_range: int) -> Iterator[Square]:
    """The squares on which an arrow would hit the wumpus."""
    for _ in range(arrow_range):
        square = ahead(square, heading)
        if not is_floor(world, square):
            return
        yield square
