"""Dealing the world that belongs to a seed.

A seed must give the same world for ever. `Random.random` is the only method whose numbers Python promises to keep the
same, so no other method of `Random` is called here. The order of the draws must not change either.
"""

import operator
from collections.abc import Callable, Iterator
from functools import lru_cache
from random import Random
from typing import NamedTuple, TypeVar

from wumpus.errors import WumpusError
from wumpus.game.parts import GOLD, PARTS, PIT, WALL, WUMPUS, Part
from wumpus.game.rules import Contents, PublicRules, Rules, contents, public_rules, public_rules_of
from wumpus.game.vocabulary import Square
from wumpus.game.world import World, agents_name

MAX_SEED = 10**15  # Browsers and spreadsheets hold every integer below this exactly.

Draw = Callable[[], float]
_Seed = TypeVar("_Seed", bound=int | None)


class Deal(NamedTuple):
    """Everything that one game starts from. `seed` also seeds the agent's random numbers."""

    rules: Rules
    world: World
    public: PublicRules
    seed: int

    @property
    def corner(self) -> Square:
        """The agent's name for the square at the bottom left."""
        return self.name_of((1, 1))

    def name_of(self, square: Square) -> Square:
        return agents_name(square, self.world, self.rules.home_in_corner)

    def square_named(self, name: Square) -> Square:
        left, bottom = self.corner
        return name[0] + 1 - left, name[1] + 1 - bottom


def given(rules: Rules, world: World, seed: int, tells_odds: bool = False) -> Deal:
    """Make a `Deal` for a world that the user supplied."""
    return Deal(rules, world, public_rules_of(rules, world, tells_odds), seed)


def check_seed(seed: int) -> int:
    if not isinstance(seed, int) or not 0 <= seed < MAX_SEED:
        raise WumpusError(f"A seed is a whole number from 0 to {MAX_SEED - 1:,}, not {seed!r}.")
    return seed


def plain_seed(seed: _Seed) -> _Seed:
    """Convert a NumPy integer, or the like, to an `int`. Any other value is left for `check_seed` to refuse."""
    try:
        return operator.index(seed)  # type: ignore[arg-type, return-value]
    except TypeError:
        return seed


@lru_cache(maxsize=16)
def board(width: int, height: int) -> tuple[Square, ...]:
    """Every square, row by row from the bottom left."""
    return tuple((x, y) for y in range(1, height + 1) for x in range(1, width + 1))


class Dealer:
    """Deals the worlds of one set of rules."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self._total_weight = sum(each.weight for each in rules.size)
        self._by_size: dict[tuple[int, int], tuple[Contents, PublicRules]] = {}

    def deals(self, seed: int) -> Iterator[Deal]:
        """Yield the seed's world, and then an endless series of replacements, for a caller that rejects a world."""
        draw = Random(f"world {seed}").random
        size = self._size(draw)
        while True:
            yield self.drawn(draw, seed, size)

    def drawn(self, draw: Draw, seed: int, size: tuple[int, int] | None = None) -> Deal:
        """Deal a world from the random numbers of `draw`.

        `seed` is only stored in the deal: it does not pick the world.
        """
        size = width, height = size or self._size(draw)
        if size not in self._by_size:
            held = contents(self.rules, width, height)
            self._by_size[size] = held, public_rules(self.rules, width, height, held)
        held, public = self._by_size[size]
        return Deal(self.rules, self._world(draw, width, height, held), public, seed)

    def _size(self, draw: Draw) -> tuple[int, int]:
        point = draw() * self._total_weight
        for sizes in self.rules.size:
            point -= sizes.weight
            if point < 0:
                break
        widths, heights = sizes.widths, sizes.heights
        return widths[int(draw() * len(widths))], heights[int(draw() * len(heights))]

    def _world(self, draw: Draw, width: int, height: int, held: Contents) -> World:
        rules, squares = self.rules, board(width, height)
        away = list(squares)
        home = away.pop(0) if rules.home_in_corner else _take(draw, away)
        dealt: dict[Part, frozenset[Square]] = {}
        places: list[Square] = []
        last_avoided: tuple[Part, ...] | None = None
        for part in PARTS:
            # A part that may lie just where the last one might have draws from what is left of the same list.
            if (avoided := part.avoids(rules)) != last_avoided:
                places = list(squares if part.may_be_at_home(rules) else away)
                for square in frozenset().union(*map(dealt.__getitem__, avoided)) - {home}:
                    places.remove(square)
            last_avoided = (*avoided, part)
            if (count := getattr(held, part.plural)) is None:
                dealt[part] = frozenset([square for square in places if draw() < (held.pit_odds or 0)])
            else:
                dealt[part] = frozenset([_take(draw, places) for _ in range(count)])
        return World(width, height, home, dealt[WUMPUS], dealt[GOLD], dealt[PIT], dealt[WALL])


def _take(draw: Draw, squares: list[Square]) -> Square:
    """Remove a random square from the list, and return it. All the squares are equally likely."""
    chosen = int(draw() * len(squares))
    squares[chosen], squares[-1] = squares[-1], squares[chosen]
    return squares.pop()
