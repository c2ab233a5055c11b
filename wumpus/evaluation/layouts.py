"""Every world that a set of rules can deal, with its odds.

layout  a home, pits and walls, with the squares where the wumpus may be, and the squares where the gold may be
spot    a square as seen from home, as one bit, so that layouts with different homes can be compared
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, combinations
from math import comb
from typing import NamedTuple

from wumpus.errors import WumpusError
from wumpus.game.dealing import board
from wumpus.game.rules import Rules, contents
from wumpus.game.vocabulary import Square
from wumpus.game.world import World
from wumpus.inference.solvable import sure_to_reach

MAX_PLACINGS = 1_000_000  # ways to place home, wumpus, pits and walls
MAX_SQUARES = 100


class Layout(NamedTuple):
    """A layout stands for many worlds: one for each pair of a wumpus spot and a gold spot."""

    world: World  # without wumpus and gold
    wumpus_spots: int
    gold_spots: int
    weight: float  # in proportion to the odds of one of its worlds, with the gold on a bare square
    shared_weight: float  # the same, with the gold at home or with the wumpus


class WorldSpace:
    """The layouts of one set of rules. The constructor raises an error if there are too many to list."""

    def __init__(self, rules: Rules) -> None:
        (widths, heights, _), *others = rules.size
        if others or len(widths) > 1 or len(heights) > 1:
            raise WumpusError("An exact score needs one size, not a range. Give --size, or leave out --exact.")
        self.rules, self.width, self.height = rules, widths[0], heights[0]
        self.held = contents(rules, self.width, self.height)
        if self.width * self.height > MAX_SQUARES or self._count_placings() > MAX_PLACINGS:
            raise WumpusError(
                f"These rules deal too many worlds for an exact score: the limit is {MAX_PLACINGS:,} ways to place "
                f"home, wumpus, pits and walls, on {MAX_SQUARES} squares. Use a smaller cave, or sample with --games."
            )
        if not self.held.wumpuses:
            raise WumpusError("An exact score needs a cave with room for the wumpus. Use a larger --size.")

    def spot(self, square: Square, home: Square) -> int:
        x, y = square[0] - home[0] + self.width, square[1] - home[1] + self.height
        return 1 << (y * (2 * self.width + 1) + x)

    def squares(self, spots: int, home: Square) -> Iterator[Square]:
        while spots:
            y, x = divmod(spots.bit_length() - 1, 2 * self.width + 1)
            yield x + home[0] - self.width, y + home[1] - self.height
            spots ^= 1 << (spots.bit_length() - 1)

    def layouts(self) -> Iterator[Layout]:
        rules, squares = self.rules, board(self.width, self.height)
        for home in squares[:1] if rules.home_in_corner else squares:
            spots = {square: self.spot(square, home) for square in squares if square != home}
            home_spot = self.spot(home, home) if rules.gold_at_home else 0
            for walls in map(frozenset, combinations(spots, self.held.walls)):
                floor = [square for square in spots if square not in walls]
                for pits in self._pit_sets(floor):
                    places = sum(spots[square] for square in floor if rules.pits_share or square not in pits)
                    world = World(self.width, self.height, home, None, None, pits, walls)
                    weights = self._weight(len(pits), occupied=3), self._weight(len(pits), occupied=2)
                    yield from self._dealt_of(Layout(world, places, places | home_spot, *weights))

    def _dealt_of(self, layout: Layout) -> Iterator[Layout]:
        """Yield the layout. If the gold's possible spots depend on the wumpus, yield a layout for each wumpus spot."""
        world, home = layout.world, layout.world.home
        if layout.weight and not self.rules.solvable:
            yield layout
            return
        for wumpus in self.squares(layout.wumpus_spots, home) if layout.weight or layout.shared_weight else ():
            places = {home, wumpus} if not layout.weight else set(board(self.width, self.height))
            if self.rules.solvable:
                places &= sure_to_reach(replace(world, wumpus=wumpus))
            if gold_spots := layout.gold_spots & sum(self.spot(square, home) for square in places):
                yield layout._replace(wumpus_spots=self.spot(wumpus, home), gold_spots=gold_spots)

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

    def _count_placings(self) -> int:
        area, held = self.width * self.height, self.held
        rest = max(0, area - 2)
        pit_places = (area - 1 if self.rules.pits_share else rest) - held.walls
        pit_sets = 1 << pit_places if held.pits is None else comb(pit_places, held.pits)
        return (1 if self.rules.home_in_corner else area) * (area - 1) * comb(rest, held.walls) * pit_sets
