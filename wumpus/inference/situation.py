"""A situation: all that an agent has noticed. Squares may be counted from anywhere, since only home fixes a place."""

from typing import NamedTuple

from wumpus.game.vocabulary import BREEZE, GLITTER, STENCH, Heading, Square, neighbours

#: The senses that belong to a square, and not to the action that led there.
OF_A_SQUARE = BREEZE | STENCH | GLITTER


class Shot(NamedTuple):
    square: Square
    heading: Heading
    has_killed: bool
    visits_before: int


class Situation(NamedTuple):
    visits: tuple[tuple[Square, int], ...]  # each square with its senses on first arrival, in order, from home on
    bumps: tuple[Square, ...] = ()  # the squares that turned out to be a wall, or outside the cave
    shots: tuple[Shot, ...] = ()

    @property
    def home(self) -> Square:
        return self.visits[0][0]

    @property
    def visited(self) -> list[Square]:
        return [square for square, _ in self.visits]

    @property
    def size(self) -> tuple[int, int]:
        """A sort key: the number of visited squares, and then the number of percepts, bumps and shots."""
        percepts = sum(senses.bit_count() for _, senses in self.visits)
        return len(self.visits), percepts + len(self.bumps) + len(self.shots)

    def squares_with(self, sense: int) -> list[Square]:
        return [square for square, senses in self.visits if senses & sense]

    def after_visit(self, square: Square, senses: int) -> "Situation":
        return self._replace(visits=(*self.visits, (square, senses & OF_A_SQUARE)))

    def untried(self) -> set[Square]:
        """The squares beside a visited one that the agent has neither entered nor bumped into. Some may be outside."""
        visited = self.visited
        return {each for square in visited for each in neighbours(square)}.difference(visited, self.bumps)
