"""Every world that a set of rules can deal, with its odds.

layout  a world without its gold, and the squares where the gold may be; a tenth as many as there are worlds
spot    a square as seen from home, as one bit, so that layouts with different homes can be compared
"""

from collections.abc import Iterator
from itertools import chain, combinations
from math import comb
from typing import NamedTuple

from wumpus.cave.dealing import board
from wumpus.cave.rules import Rules, contents
from wumpus.cave.solvable import sure_to_reach
from wumpus.cave.words import Square
from wumpus.cave.world import World
from wumpus.errors import WumpusError

MAX_LAYOUTS = 1_000_000
MAX_SQUARES = 100


class Layout(NamedTuple):
    world: World
    gold_spots: int  # where the gold may be; 0 if the rules deal none
    weight: float  # in proportion to the odds of one world of this layout, with the gold on a bare square
    taken_spots: int  # home and the wumpus's square
    taken_weight: float  # like `weight`, with the gold on one of those


class Census:
    """The layouts of one set of rules. Refuses at once if they are too many to list."""

    def __init__(self, rules: Rules) -> None:
        (widths, heights, _), *others = rules.size
        if others or len(widths) > 1 or len(heights) > 1:
            raise WumpusError("An exact score needs one size, not a range. Give --size, or leave out --exact.")
        self.rules, self.width, self.height = rules, widths[0], heights[0]
        self.held = contents(rules, self.width, self.height)
        if self.width * self.height > MAX_SQUARES or self._count_layouts() > MAX_LAYOUTS:
            raise WumpusError(
                f"These rules deal too many worlds for an exact score: the limit is {MAX_LAYOUTS:,} layouts of "
                f"home, wumpus, pits and walls, on {MAX_SQUARES} squares. Use a smaller cave, or sample with --games."
            )
        if not self.held.golds:
            raise WumpusError("An exact score needs a cave with room for the gold. Use a larger --size.")

    def spot(self, square: Square, home: Square) -> int:
        x, y = square[0] - home[0] + self.width, square[1] - home[1] + self.height
        return 1 << (y * (2 * self.width + 1) + x)

    def layouts(self) -> Iterator[Layout]:
        squares = board(self.width, self.height)
        for home in squares[:1] if self.rules.home_in_corner else squares:
            away = [square for square in squares if square != home]
            spots = {square: self.spot(square, home) for square in squares}
            for walls in map(frozenset, combinations(away, self.held.walls)):
                floor = [square for square in away if square not in walls]
                for pits in self._pit_sets(floor):
                    yield from self._with_each_wumpus(home, floor, pits, walls, spots)

    def _with_each_wumpus(
        self,
        home: Square,
        floor: list[Square],
        pits: frozenset[Square],
        walls: frozenset[Square],
        spots: dict[Square, int],
    ) -> Iterator[Layout]:
        rules = self.rules
        places = floor if rules.pits_share else [square for square in floor if square not in pits]
        gold_spots = sum(map(spots.__getitem__, places)) | (spots[home] if rules.gold_at_home else 0)
        weight, taken_weight = (self._weight(len(pits), occupied) for occupied in (3, 2))
        for wumpus in places if self.held.wumpuses else [None]:
            world = World(self.width, self.height, home, wumpus, None, pits, walls)
            taken = spots[home] | spots[wumpus or home]
            possible = gold_spots if weight else gold_spots & taken if taken_weight else 0
            if rules.solvable:
                possible &= sum(map(spots.__getitem__, sure_to_reach(world)))
            if possible:
                yield Layout(world, possible, weight, taken, taken_weight)

    def _pit_sets(self, floor: list[Square]) -> Iterator[frozenset[Square]]:
        counts = range(len(floor) + 1) if self.held.pits is None else [self.held.pits]
        return map(frozenset, chain.from_iterable(combinations(floor, count) for count in counts))

    def _weight(self, pits: int, occupied: int) -> float:
        """The odds of one set of walls and pits, once home, wumpus and gold lie on `occupied` squares."""
        area, walls, odds = self.width * self.height, self.held.walls, self.held.pit_odds
        bare = max(0, area - occupied)
        pit_places = (area - 1 if self.rules.pits_share else bare) - walls
        if pits > pit_places:
            return 0
        pit_odds = 1 / comb(pit_places, pits) if odds is None else odds**pits * (1 - odds) ** (pit_places - pits)
        return pit_odds / comb(bare, walls)

    def _count_layouts(self) -> int:
        area, held = self.width * self.height, self.held
        rest = max(0, area - 2)
        pit_places = (area - 1 if self.rules.pits_share else rest) - held.walls
        pit_sets = 1 << pit_places if held.pits is None else comb(pit_places, held.pits)
        return (1 if self.rules.home_in_corner else area) * (area - 1) * comb(rest, held.walls) * pit_sets
