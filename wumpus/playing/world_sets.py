"""Every world that a set of rules can deal, with its odds.

spot    a square as seen from home, as one bit, so that layouts with different homes can be compared
layout  a home, pits, walls and all wumpuses but the last, with the spots where the last wumpus and the golds may be
"""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import replace
from functools import cache
from itertools import chain, combinations, islice
from math import comb
from typing import NamedTuple

from wumpus.errors import WumpusError
from wumpus.game.dealing import board
from wumpus.game.game import Simulation
from wumpus.game.parts import PIT
from wumpus.game.rules import Rules, contents
from wumpus.game.vocabulary import BUMP, Action, Square, ahead
from wumpus.game.world import World, arrow_path, look
from wumpus.inference.solvable import sure_to_reach

MAX_PLACINGS = 1_000_000  # ways to place home, wumpuses, pits and walls
MAX_SQUARES = 100

_HOME = (0, 0)  # as an offset
_NOWHERE = 1  # a spot outside every cave, which the last wumpus takes if the rules deal no wumpus
_WORTH_KEEPING = 500  # a set with more layouts than this remembers how it split


class Layout(NamedTuple):
    """A layout stands for many worlds: one for each spot of the last wumpus, and each set of spots for the golds."""

    world: World  # without the last wumpus and the golds
    wumpus_spots: int
    gold_spots: int
    occupied: int  # the spots of home and of the other wumpuses, and _NOWHERE
    reached: int = 0  # if only solvable worlds are dealt, one of these spots has a gold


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
                f"home, wumpuses, pits and walls, on {MAX_SQUARES} squares. Use a smaller cave, or sample with --games."
            )
        # Under these rules, some ways to put the golds on a layout's gold spots are never dealt.
        self._limits_golds = rules.solvable or self.held.pit_odds == 1
        self._count = cache(self._count_worlds)

    def spot(self, square: Square, home: Square) -> int:
        x, y = square[0] - home[0] + self.width, square[1] - home[1] + self.height
        return 1 << (y * (2 * self.width + 1) + x)

    def squares(self, spots: int, home: Square) -> Iterator[Square]:
        while spots:
            y, x = divmod(spots.bit_length() - 1, 2 * self.width + 1)
            yield x + home[0] - self.width, y + home[1] - self.height
            spots ^= 1 << (spots.bit_length() - 1)

    def layouts(self) -> Iterator[Layout]:
        layouts = self._every_layout()
        if self._limits_golds:
            layouts = chain.from_iterable(map(self._by_last_wumpus, layouts))
        return (layout for layout in layouts if self.fitting([layout], golds=0, tried=0))

    def fitting(self, layouts: list[Layout], golds: int, tried: int) -> list[Layout]:
        """The layouts with a world in which, of the spots `tried`, just the spots `golds` have a gold."""
        hidden, untried = self.held.golds - golds.bit_count(), ~tried
        roomy = [
            layout
            for layout in layouts
            if layout.gold_spots & golds == golds and (layout.gold_spots & untried).bit_count() >= hidden >= 0
        ]
        return [layout for layout in roomy if self.size([layout], golds, tried)[0]] if self._limits_golds else roomy

    def size(self, layouts: list[Layout], golds: int, tried: int) -> tuple[int, float]:
        """The number of such worlds in these layouts, and their weight, which is in proportion to their odds."""
        hidden, worlds, total = self.held.golds - golds.bit_count(), 0, 0.0
        for world, wumpus_spots, gold_spots, occupied, reached in layouts:
            occupied |= golds
            untried = gold_spots & ~tried if hidden else 0
            terms = [(1, untried)]
            if self.rules.solvable and not golds & reached:
                terms.append((-1, untried & ~reached))  # Take away the worlds in which no gold can be reached.
            for sign, places in terms:
                count, weight = self._count(
                    len(world.pits),
                    hidden,
                    occupied.bit_count() - 1,
                    (places & occupied).bit_count(),
                    (places & ~occupied).bit_count(),
                    (wumpus_spots & occupied).bit_count(),
                    (wumpus_spots & places).bit_count(),
                    (wumpus_spots & ~occupied & ~places).bit_count(),
                )
                worlds, total = worlds + sign * count, total + sign * weight
        return worlds, total

    def _count_worlds(
        self, pits: int, hidden: int, occupied: int, shared: int, bare: int, on_gold: int, on_bare: int, apart: int
    ) -> tuple[int, float]:
        """Count and weigh the ways to add the last wumpus and `hidden` golds to a cave with `occupied` squares.

        The golds may lie on `shared` squares that are occupied, and on `bare` ones that are not. Of the wumpus's spots,
        `on_gold` occupy no further square, `on_bare` are among the bare squares, and `apart` can have no gold.
        """
        worlds, total = 0, 0.0
        for spots, newly_occupied, newly_shared in ((on_gold, 0, 0), (on_bare, 1, 1), (apart, 1, 0)):
            for alone in range(hidden + 1) if spots else ():
                count = spots * comb(bare - newly_shared, alone) * comb(shared + newly_shared, hidden - alone)
                if count and (weight := self._weight(pits, occupied + newly_occupied + alone)):
                    worlds, total = worlds + count, total + count * weight
        return worlds, total

    def _every_layout(self) -> Iterator[Layout]:
        rules, held, squares = self.rules, self.held, board(self.width, self.height)
        for home in squares[:1] if rules.home_in_corner else squares:
            spots = {square: self.spot(square, home) for square in squares if square != home}
            home_spot, away = self.spot(home, home), sum(spots.values())
            for others in map(frozenset, combinations(list(spots)[:-1], max(0, held.wumpuses - 1))):
                occupied = _NOWHERE + home_spot + sum(map(spots.__getitem__, others))
                # The last wumpus comes after the others on the board, so that each set of wumpuses is listed once.
                last_other = max(map(spots.__getitem__, others), default=0)
                later = sum(spot for spot in spots.values() if spot > last_other) if held.wumpuses else _NOWHERE
                for walls in map(frozenset, combinations([each for each in spots if each not in others], held.walls)):
                    floor = [each for each in spots if each not in walls and (rules.pits_share or each not in others)]
                    for pits in self._pit_sets(floor):
                        closed = sum(map(spots.__getitem__, walls if rules.pits_share else walls | pits))
                        if wumpus_spots := later & ~closed:
                            world = World(self.width, self.height, home, others, frozenset(), pits, walls)
                            yield Layout(world, wumpus_spots, away - closed + home_spot * rules.gold_at_home, occupied)

    def _by_last_wumpus(self, layout: Layout) -> Iterator[Layout]:
        """Yield a layout for each spot of the last wumpus."""
        home = layout.world.home
        for square in self.squares(layout.wumpus_spots, home):
            one = layout._replace(wumpus_spots=self.spot(square, home))
            reached = sure_to_reach(self.world_of(one, golds=0), self.rules) if self.rules.solvable else set()
            yield one._replace(reached=sum(self.spot(each, home) for each in reached))

    def world_of(self, layout: Layout, golds: int) -> World:
        """One of the layout's worlds, with golds on just these spots."""
        world, home = layout.world, layout.world.home
        wumpuses = world.wumpuses.union(islice(self.squares(layout.wumpus_spots & ~_NOWHERE, home), 1))
        return World(
            world.width, world.height, home, wumpuses, frozenset(self.squares(golds, home)), world.pits, world.walls
        )

    def _pit_sets(self, floor: list[Square]) -> Iterator[frozenset[Square]]:
        counts = range(len(floor) + 1) if self.held.pits is None else [self.held.pits]
        return map(frozenset, chain.from_iterable(combinations(floor, count) for count in counts))

    def _weight(self, pits: int, occupied: int) -> float:
        """The odds of one set of walls and pits, once home, the wumpuses and the golds lie on `occupied` squares."""
        area, walls, odds = self.width * self.height, self.held.walls, self.held.pit_odds
        pit_places = area - (1 if self.rules.pits_share else occupied) - walls
        pit_odds = 1 / comb(pit_places, pits) if odds is None else odds**pits * (1 - odds) ** (pit_places - pits)
        return pit_odds / comb(area - occupied, walls)

    def _count_placings(self) -> int:
        area, held = self.width * self.height, self.held
        rest = area - 1 - held.wumpuses
        pit_places = (area - 1 if self.rules.pits_share else rest) - held.walls
        pit_sets = 1 << pit_places if held.pits is None else comb(pit_places, held.pits)
        wumpus_sets = max(area - 1, comb(area - 1, held.wumpuses))  # A cave with no wumpus has as many layouts.
        return (1 if self.rules.home_in_corner else area) * wumpus_sets * comb(rest, held.walls) * pit_sets


class WorldSet:
    """The worlds of some layouts. Of the spots `tried`, just the spots `golds` have a gold."""

    __slots__ = ("_size", "_space", "_splits", "golds", "layouts", "tried")

    def __init__(self, space: WorldSpace, layouts: list[Layout], tried: int = 0, golds: int = 0) -> None:
        self._space, self.layouts, self.tried, self.golds = space, layouts, tried, golds
        self._splits: dict[Hashable, list[WorldSet]] = {}
        self._size: tuple[int, float] | None = None

    @property
    def hides_gold(self) -> bool:
        return self.golds.bit_count() < self._space.held.golds

    def example(self) -> World:
        """One of the worlds, but with only the golds that have been found."""
        return self._space.world_of(self.layouts[0], self.golds)

    def whole_example(self) -> World:
        """One of the worlds, with all its golds."""
        space, layout, golds, tried = self._space, self.layouts[0], self.golds, self.tried
        for offset in space.squares(layout.gold_spots & ~tried, _HOME):
            tried |= (spot := space.spot(offset, _HOME))
            if space.fitting([layout], golds | spot, tried):
                golds |= spot
        return space.world_of(layout, golds)

    def size(self) -> tuple[int, float]:
        """The number of worlds, and their weight."""
        if self._size is None:
            self._size = self._space.size(self.layouts, self.golds, self.tried)
        return self._size

    def split_at_home(self) -> list["WorldSet"]:
        return self._split(_HOME)

    def split(self, game: Simulation, action: Action | None) -> list["WorldSet"] | None:
        """The sets that this action tells apart. None if the action can reveal nothing new."""
        if action is not Action.FORWARD and not (action is Action.FIRE and game.arrows):
            return None
        (x, y), (home_x, home_y) = game.square, game.world.home
        offset = x - home_x, y - home_y
        if action is Action.FIRE:
            return self._split(offset, game)
        offset = ahead(offset, game.heading)
        return None if self.tried & self._space.spot(offset, _HOME) else self._split(offset)

    def _split(self, offset: Square, shooting: Simulation | None = None) -> list["WorldSet"]:
        key = offset, shooting and shooting.heading
        if parts := self._splits.get(key):
            return parts
        if shooting:
            parts = self._by_victim(offset, shooting)
        else:
            groups = self._by_look(offset).items()
            parts = [part for found, group in groups for part in self._by_gold(group, offset, found)]
        if len(self.layouts) > _WORTH_KEEPING:
            self._splits[key] = parts
        return parts

    def _by_look(self, offset: Square) -> dict[int, list[Layout]]:
        (dx, dy), groups, signs = offset, defaultdict(list), _wumpus_signs(self._space, offset)
        for layout in self.layouts:
            world, wumpus_spots, gold_spots, occupied, reached = layout
            found = look(world, (world.home[0] + dx, world.home[1] + dy))
            if found == BUMP or found & PIT.bit:  # the agent learns no more than that
                groups[found & (BUMP | PIT.bit)].append(layout)
                continue
            for sign, spots in signs:
                if narrowed := wumpus_spots & spots:
                    same = narrowed == wumpus_spots
                    groups[found | sign].append(
                        layout if same else Layout(world, narrowed, gold_spots, occupied, reached)
                    )
        return groups

    def _by_victim(self, offset: Square, game: Simulation) -> list["WorldSet"]:
        """Split by the spot of the wumpus that the shot kills, so that all worlds of a set agree on which are dead.

        If only one wumpus is alive, it is enough to know whether the shot hits.
        """
        space, groups = self._space, defaultdict(list)
        dead = sum(space.spot(square, game.world.home) for square in game.killed)
        is_last = len(game.killed) == space.held.wumpuses - 1
        for layout in self.layouts if len(game.killed) < space.held.wumpuses else ():
            home, missed, by_victim = layout.world.home, layout.wumpus_spots, defaultdict[int | str, int](int)
            for square in arrow_path(layout.world, ahead(home, offset), game.heading, game.rules.arrow_range):
                spot = space.spot(square, home) & ~dead
                hit = missed if spot & layout.occupied else missed & spot
                by_victim["last" if is_last else spot] |= hit
                missed ^= hit
            for victim, spots in (*by_victim.items(), ("none", missed)):
                if spots:
                    groups[victim].append(layout._replace(wumpus_spots=spots))
        return [WorldSet(space, group, self.tried, self.golds) for group in groups.values() or [self.layouts]]

    def _by_gold(self, layouts: list[Layout], offset: Square, found: int) -> list["WorldSet"]:
        space = self._space
        spot = space.spot(offset, _HOME)
        if found & PIT.bit:
            return [WorldSet(space, layouts, self.tried, self.golds)]  # the game is over, gold or no gold
        tried = self.tried | spot
        if found == BUMP or not self.hides_gold:
            return [WorldSet(space, layouts, tried, self.golds)]
        parts = ((space.fitting(layouts, golds, tried), golds) for golds in (self.golds | spot, self.golds))
        return [WorldSet(space, part, tried, golds) for part, golds in parts if part]


@cache
def _wumpus_signs(space: WorldSpace, offset: Square) -> list[tuple[int, int]]:
    """The bits that the last wumpus can add to a `look` at this offset, each with the wumpus spots that cause them."""
    home, signs = (space.width, space.height), defaultdict[int, int](int, {0: _NOWHERE})
    plain = World(2 * space.width - 1, 2 * space.height - 1, home, frozenset(), frozenset(), frozenset(), frozenset())
    for wumpus in board(plain.width, plain.height):
        signs[look(replace(plain, wumpuses=frozenset([wumpus])), ahead(home, offset))] |= space.spot(wumpus, home)
    return list(signs.items())
