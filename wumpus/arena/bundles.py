"""Sets of worlds that have felt the same so far, for exact scores."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import replace

from wumpus.cave.dealing import board
from wumpus.cave.game import Game
from wumpus.cave.layouts import Census, Layout
from wumpus.cave.words import BUMP, Action, Square, ahead
from wumpus.cave.world import PIT, World, arrow_hits, look

_WORTH_KEEPING = 2000  # a bundle with more layouts than this remembers how it split


class Bundle:
    """The worlds of some layouts: with the gold at the offset `gold` from home, or else on no `tried` spot."""

    __slots__ = ("_census", "_size", "_splits", "gold", "layouts", "tried")

    def __init__(self, census: Census, layouts: list[Layout], tried: int = 0, gold: Square | None = None) -> None:
        self._census, self.layouts, self.tried, self.gold = census, layouts, tried, gold
        self._splits: dict[Hashable, list[Bundle]] = {}
        self._size: tuple[int, float] | None = None

    def example(self) -> World:
        """One of the worlds, but without gold until the gold has been found."""
        world = self.layouts[0].world
        if self.gold is None:
            return world
        gold = ahead(world.home, self.gold)
        return World(world.width, world.height, world.home, world.wumpus, gold, world.pits, world.walls)

    def whole_example(self) -> World:
        """One of the worlds, with its gold."""
        world, gold_spots, *_ = self.layouts[0]
        if self.gold is not None:
            return self.example()
        untried = gold_spots & ~self.tried
        squares = board(world.width, world.height)
        return replace(world, gold=next(each for each in squares if self._census.spot(each, world.home) & untried))

    def size(self) -> tuple[int, float]:
        """The number of worlds, and their weight."""
        if self._size is None:
            spots = ~self.tried if self.gold is None else self._census.spot(self.gold, (0, 0))
            worlds, total = 0, 0.0
            for _, gold_spots, weight, taken_spots, taken_weight in self.layouts:
                count, taken = ((gold_spots & spots).bit_count(), (gold_spots & spots & taken_spots).bit_count())
                worlds += count
                total += (count - taken) * weight + taken * taken_weight
            self._size = worlds, total
        return self._size

    def split_at_home(self) -> list["Bundle"]:
        return self._split((0, 0), None, 0)

    def split(self, game: Game, action: Action | None) -> list["Bundle"] | None:
        """The bundles that this action tells apart. None if it can bring nothing new."""
        if action is not Action.FORWARD and not (action is Action.FIRE and game.has_arrow):
            return None
        (x, y), (home_x, home_y) = game.square, game.world.home
        offset = x - home_x, y - home_y
        if action is Action.FIRE:
            return self._split(offset, game.heading, game.rules.arrow_range)
        offset = ahead(offset, game.heading)
        return None if self.tried & self._census.spot(offset, (0, 0)) else self._split(offset, None, 0)

    def _split(self, offset: Square, shot: Square | None, arrow_range: int) -> list["Bundle"]:
        if parts := self._splits.get((offset, shot)):
            return parts
        (dx, dy), groups = offset, defaultdict(list)
        for layout in self.layouts:
            world = layout[0]
            square = world.home[0] + dx, world.home[1] + dy
            groups[arrow_hits(world, square, shot, arrow_range) if shot else look(world, square)].append(layout)
        if shot:
            parts = [Bundle(self._census, group, self.tried, self.gold) for group in groups.values()]
        else:
            parts = [part for found, group in groups.items() for part in self._by_gold(group, offset, found)]
        if len(self.layouts) > _WORTH_KEEPING:
            self._splits[offset, shot] = parts
        return parts

    def _by_gold(self, layouts: list[Layout], offset: Square, found: int) -> list["Bundle"]:
        census = self._census
        spot = census.spot(offset, (0, 0))
        if found & PIT:
            return [Bundle(census, layouts, self.tried, self.gold)]  # the game is over, gold or no gold
        tried = self.tried | spot
        if self.gold is not None or found == BUMP:
            return [Bundle(census, layouts, tried, self.gold)]
        here = [layout for layout in layouts if layout[1] & spot]
        elsewhere = [layout for layout in layouts if layout[1] & ~tried]
        return [Bundle(census, part, tried, gold) for part, gold in ((here, offset), (elsewhere, None)) if part]
