"""Every world that a set of rules can deal, with its odds.

layout  a home, pits and walls, with the squares where the wumpus may be, and the squares where the gold may be
spot    a square as seen from home, as one bit, so that layouts with different homes can be compared
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import replace
from functools import cache
from itertools import chain, combinations
from math import comb
from typing import NamedTuple

from wumpus.errors import WumpusError
from wumpus.game.dealing import board
from wumpus.game.game import Simulation
from wumpus.game.parts import PIT
from wumpus.game.rules import Rules, contents
from wumpus.game.vocabulary import BUMP, Action, Heading, Square, ahead
from wumpus.game.world import World, arrow_path, look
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
        if (rules.wumpuses, rules.golds) != (1, 1):
            raise WumpusError("An exact score needs one wumpus and one gold.")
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
                    world = World(self.width, self.height, home, frozenset(), frozenset(), pits, walls)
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
                places &= sure_to_reach(replace(world, wumpuses=frozenset([wumpus])), self.rules)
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


_HOME = (0, 0)  # as an offset
_WORTH_KEEPING = 500  # a set with more layouts than this remembers how it split


class WorldSet:
    """The worlds of some layouts.

    Once the gold is found, `gold` is its offset from home. Until then, the gold is on a spot that is not in `tried`.
    """

    __slots__ = ("_size", "_space", "_splits", "gold", "layouts", "tried")

    def __init__(self, space: WorldSpace, layouts: list[Layout], tried: int = 0, gold: Square | None = None) -> None:
        self._space, self.layouts, self.tried, self.gold = space, layouts, tried, gold
        self._splits: dict[Hashable, list[WorldSet]] = {}
        self._size: tuple[int, float] | None = None

    def example(self) -> World:
        """One of the worlds, but without gold until the gold has been found."""
        world, wumpus_spots, *_ = self.layouts[0]
        wumpus, gold = next(self._space.squares(wumpus_spots, world.home)), self.gold and ahead(world.home, self.gold)
        return World(
            world.width,
            world.height,
            world.home,
            frozenset([wumpus]),
            frozenset([gold] if gold else []),
            world.pits,
            world.walls,
        )

    def whole_example(self) -> World:
        """One of the worlds, with its gold."""
        world, untried = self.example(), self.layouts[0].gold_spots & ~self.tried
        return (
            world if world.gold else replace(world, golds=frozenset([next(self._space.squares(untried, world.home))]))
        )

    def size(self) -> tuple[int, float]:
        """The number of worlds, and their weight."""
        if self._size is None:
            allowed = ~self.tried if self.gold is None else self._space.spot(self.gold, _HOME)
            home, worlds, total = self._space.spot(_HOME, _HOME), 0, 0.0
            for _, wumpus_spots, gold_spots, weight, shared_weight in self.layouts:
                golds, wumpuses = gold_spots & allowed, wumpus_spots.bit_count()
                count = wumpuses * golds.bit_count()
                shared = (golds & wumpus_spots).bit_count() + (wumpuses if golds & home else 0)
                worlds += count
                total += (count - shared) * weight + shared * shared_weight
            self._size = worlds, total
        return self._size

    def split_at_home(self) -> list["WorldSet"]:
        return self._split(_HOME, None, 0)

    def split(self, game: Simulation, action: Action | None) -> list["WorldSet"] | None:
        """The sets that this action tells apart. None if the action can reveal nothing new."""
        if action is not Action.FORWARD and not (action is Action.FIRE and game.arrows):
            return None
        (x, y), (home_x, home_y) = game.square, game.world.home
        offset = x - home_x, y - home_y
        if action is Action.FIRE:
            return self._split(offset, game.heading, game.rules.arrow_range)
        offset = ahead(offset, game.heading)
        return None if self.tried & self._space.spot(offset, _HOME) else self._split(offset, None, 0)

    def _split(self, offset: Square, shot: Square | None, arrow_range: int) -> list["WorldSet"]:
        if parts := self._splits.get((offset, shot)):
            return parts
        if shot:
            parts = self._by_scream(offset, shot, arrow_range)
        else:
            groups = self._by_look(offset).items()
            parts = [part for found, group in groups for part in self._by_gold(group, offset, found)]
        if len(self.layouts) > _WORTH_KEEPING:
            self._splits[offset, shot] = parts
        return parts

    def _by_look(self, offset: Square) -> dict[int, list[Layout]]:
        (dx, dy), groups, signs = offset, defaultdict(list), _wumpus_signs(self._space, offset)
        for layout in self.layouts:
            world, wumpus_spots, gold_spots, weight, shared_weight = layout
            found = look(world, (world.home[0] + dx, world.home[1] + dy))
            if found == BUMP or found & PIT.bit:  # the agent learns no more than that
                groups[found & (BUMP | PIT.bit)].append(layout)
                continue
            for sign, spots in signs:
                if narrowed := wumpus_spots & spots:
                    same = narrowed == wumpus_spots
                    groups[found | sign].append(
                        layout if same else Layout(world, narrowed, gold_spots, weight, shared_weight)
                    )
        return groups

    def _by_scream(self, offset: Square, heading: Heading, arrow_range: int) -> list["WorldSet"]:
        space, hit, missed = self._space, [], []
        for layout in self.layouts:
            home = layout.world.home
            path = arrow_path(layout.world, ahead(home, offset), heading, arrow_range)
            in_line = sum(space.spot(square, home) for square in path)
            hit.append(layout._replace(wumpus_spots=layout.wumpus_spots & in_line))
            missed.append(layout._replace(wumpus_spots=layout.wumpus_spots & ~in_line))
        groups = ([layout for layout in group if layout.wumpus_spots] for group in (hit, missed))
        return [WorldSet(space, group, self.tried, self.gold) for group in groups if group]

    def _by_gold(self, layouts: list[Layout], offset: Square, found: int) -> list["WorldSet"]:
        space = self._space
        spot = space.spot(offset, _HOME)
        if found & PIT.bit:
            return [WorldSet(space, layouts, self.tried, self.gold)]  # the game is over, gold or no gold
        tried = self.tried | spot
        if self.gold is not None or found == BUMP:
            return [WorldSet(space, layouts, tried, self.gold)]
        here = [layout for layout in layouts if layout.gold_spots & spot]
        elsewhere = [layout for layout in layouts if layout.gold_spots & ~tried]
        return [WorldSet(space, part, tried, gold) for part, gold in ((here, offset), (elsewhere, None)) if part]


@cache
def _wumpus_signs(space: WorldSpace, offset: Square) -> list[tuple[int, int]]:
    """The bits that the wumpus can add to a `look` at this offset, each with the wumpus spots that cause them."""
    home, signs = (space.width, space.height), defaultdict[int, int](int)
    plain = World(2 * space.width - 1, 2 * space.height - 1, home, frozenset(), frozenset(), frozenset(), frozenset())
    for wumpus in board(plain.width, plain.height):
        signs[look(replace(plain, wumpuses=frozenset([wumpus])), ahead(home, offset))] |= space.spot(wumpus, home)
    return list(signs.items())
