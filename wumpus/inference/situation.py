"""A situation: the visited squares, and what was noticed on them. Home is (1, 1), and the cave has no inner walls."""

from collections.abc import Iterable
from typing import NamedTuple

from wumpus.game.rules import PublicRules
from wumpus.game.vocabulary import BREEZE, GLITTER, STENCH, Heading, Square, neighbours
from wumpus.game.world import World, look
from wumpus.inference.knowledge import Knowledge

HOME = (1, 1)


class Shot(NamedTuple):
    square: Square
    heading: Heading
    has_killed: bool
    visits_before: int


class Situation(NamedTuple):
    visits: tuple[tuple[Square, int], ...]  # each square with its senses, in an order in which they can be walked
    shot: Shot | None = None

    @classmethod
    def inside(cls, world: World, visited: Iterable[Square]) -> "Situation":
        """The situation after visiting these squares of the world. Glitter is ignored."""
        return cls(tuple((square, look(world, square) & (BREEZE | STENCH)) for square in visited))

    @property
    def visited(self) -> list[Square]:
        return [square for square, _ in self.visits]

    @property
    def has_screamed(self) -> bool:
        return bool(self.shot and self.shot.has_killed)

    @property
    def size(self) -> tuple[int, int]:
        """A sort key: the number of visited squares, and then the number of percepts and shots."""
        return len(self.visits), sum(senses.bit_count() for _, senses in self.visits) + bool(self.shot)

    def squares_with(self, sense: int) -> list[Square]:
        return [square for square, senses in self.visits if senses & sense]

    def after_visit(self, square: Square, senses: int) -> "Situation":
        return self._replace(visits=(*self.visits, (square, senses & (BREEZE | STENCH | GLITTER))))

    def frontier(self, rules: PublicRules) -> list[Square]:
        visited = set(self.visited)
        beside = {each for square in visited for each in neighbours(square)} - visited
        return sorted((x, y) for x, y in beside if 0 < x <= (rules.width or 0) and 0 < y <= (rules.height or 0))

    def knowledge(self, rules: PublicRules) -> Knowledge:
        known = Knowledge(rules, *self.visits[0])
        before = self.shot.visits_before if self.shot else len(self.visits)
        for visit in self.visits[1:before]:
            known.note_visit(*visit)
        if self.shot:
            known.shot, known.wumpus_alive = (self.shot.square, self.shot.heading), not self.shot.has_killed
        for visit in self.visits[before:]:
            known.note_visit(*visit)
        return known
