"""Rules as data: the two presets, and the part of the rules that an agent may know."""

from dataclasses import dataclass, field, fields, replace
from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

from wumpus.errors import WumpusError
from wumpus.game.parts import GOLD, PIT, WALL, WUMPUS, Part
from wumpus.game.world import MAX_SIDE, World


class SizeRange(NamedTuple):
    """A range of equally likely board sizes. `weight` sets how likely this range is, compared with other ranges."""

    widths: range
    heights: range
    weight: float = 1

    def __str__(self) -> str:
        least, most = (f"{self.widths[end]}x{self.heights[end]}" for end in (0, -1))
        return least if least == most else f"{least}..{most}"


@dataclass(frozen=True)
class Odds:
    """The chance of a pit on each square.

    This is a separate type because the chance 1.0 would otherwise compare equal to the count 1.
    """

    chance: float


@dataclass(frozen=True)
class Rules:
    """How worlds are dealt, played and scored. Make one with `wumpus.load_rules`.

    `pits` and `walls` are a count (int), or a share of the area that is rounded to a count (Fraction).
    `pits` may also be each square's `Odds`.
    """

    name: str
    size: tuple[SizeRange, ...]
    pits: int | Fraction | Odds
    walls: int | Fraction
    home_in_corner: bool
    facing: str
    gold_at_home: bool
    pits_share: bool
    arrow_range: int
    impossible_is_illegal: bool
    score_action: int = -1
    score_arrow: int = -10
    score_gold: int = 1000
    score_death: int = -1000
    max_steps: int | None = None
    time_limit: float = 2.0
    game_time: float | None = None
    solvable: bool = False
    blind: bool = False
    unknown_is_illegal: bool = True
    wumpuses: int = 1
    golds: int = 1
    arrows: int = 1
    score_move: int = 0
    score_take: int = 0
    score_kill: int = 0
    score_climb: int = 0
    base: str = field(default="projog", compare=False, repr=False)  # the preset that these rules change


_FOUR_BY_FOUR = (SizeRange(range(4, 5), range(4, 5)),)

PRESETS = {
    "projog": Rules(
        name="projog",
        size=_FOUR_BY_FOUR,
        pits=Fraction(2, 16),
        walls=Fraction(1, 16),
        home_in_corner=False,
        facing="north",
        gold_at_home=True,
        pits_share=False,
        arrow_range=1,
        impossible_is_illegal=True,
    ),
    "aima": Rules(
        name="aima",
        base="aima",
        size=_FOUR_BY_FOUR,
        pits=Odds(0.2),
        walls=0,
        home_in_corner=True,
        facing="east",
        gold_at_home=False,
        pits_share=True,
        arrow_range=MAX_SIDE,
        impossible_is_illegal=False,
    ),
}

# The mean score of perfect play. docs/scores.md says where the figures come from.
_OPTIMA = {"projog": 548.963, "aima": 345.674}


def recorded_optimum(rules: Rules) -> float | None:
    """The best possible mean score, if these rules are an unchanged preset."""
    # Perfect play never passes, so this rule has no effect on the optimum.
    rules = replace(rules, unknown_is_illegal=True)
    for name, preset in PRESETS.items():
        spelt_out = [
            replace(each, name="", time_limit=0, game_time=None, max_steps=step_limit(each, 16), pits=0, walls=0)
            for each in (rules, preset)
        ]
        if spelt_out[0] == spelt_out[1] and contents(rules, 4, 4) == contents(preset, 4, 4):
            return _OPTIMA[name]
    return None


def step_limit(rules: Rules, area: int) -> int:
    return rules.max_steps or max(1000, 20 * area)


def score_range(rules: Rules, area: int, wumpuses: int, golds: int) -> tuple[int, int]:
    """Return a lower and an upper bound on the score of a game in a cave with these contents."""
    steps, kills = step_limit(rules, area), min(rules.arrows, wumpuses)
    worst = rules.score_death + min(steps, rules.arrows) * rules.score_arrow
    worst += steps * (rules.score_action + min(0, rules.score_move))
    worst += golds * min(0, rules.score_take) + kills * min(0, rules.score_kill) + min(0, rules.score_climb)
    best = max(rules.score_action + max(0, rules.score_climb), rules.score_death)
    best += golds * max(0, rules.score_gold + rules.score_take + rules.score_action)
    best += kills * max(0, rules.score_kill + rules.score_arrow + rules.score_action)
    return worst, best + steps * max(0, rules.score_action + rules.score_move)


class Contents(NamedTuple):
    """What is dealt on a board of one size. Exactly one of `pits` and `pit_odds` is None."""

    pits: int | None
    pit_odds: float | None
    walls: int
    wumpuses: int
    golds: int


def contents(rules: Rules, width: int, height: int) -> Contents:
    """Work out how many of each thing these rules deal on a board of this size.

    A count that does not fit on the board is an error. A share of the area is reduced until it fits.
    """
    area = width * height

    def fitted(amount: int | Fraction, room: int, part: Part) -> int:
        if isinstance(amount, Fraction):
            return min(room, int(amount * area + Fraction(1, 2)))
        if amount > room:
            raise WumpusError(
                f"Too many {part.plural}: {amount:,} do not fit. After the other things are placed, "
                f"a {width}x{height} cave has squares for {room:,} {part.name if room == 1 else part.plural}."
            )
        return amount

    # A cave of one square is allowed. It goes without the wumpus or the gold that it has no room for.
    wumpuses = fitted(rules.wumpuses, area - 1, WUMPUS) if area > 1 else 0
    gold_places = area - 1 + GOLD.may_be_at_home(rules)
    golds = fitted(rules.golds, gold_places, GOLD) if gold_places else 0
    bare = max(0, area - 1 - wumpuses - golds)  # At worst, home, the wumpuses and the golds take a square each.
    walls = fitted(rules.walls, bare, WALL)
    if isinstance(rules.pits, Odds):
        return Contents(None, rules.pits.chance, walls, wumpuses, golds)
    pits = fitted(rules.pits, (area - 1 if rules.pits_share else bare) - walls, PIT)
    return Contents(pits, None, walls, wumpuses, golds)


@dataclass(frozen=True)
class PublicRules:
    """What an agent may know of the game. Each value is true of the world being played, or None if withheld."""

    width: int | None
    height: int | None
    pits: int | None
    pit_odds: float | None
    walls: int | None
    wumpuses: int
    golds: int
    max_steps: int | None
    home_in_corner: bool
    facing: str
    gold_at_home: bool
    pits_share: bool
    arrow_range: int
    impossible_is_illegal: bool
    score_action: int
    score_arrow: int
    score_gold: int
    score_death: int
    solvable: bool
    unknown_is_illegal: bool = True
    arrows: int = 1
    score_move: int = 0
    score_take: int = 0
    score_kill: int = 0
    score_climb: int = 0


def public_rules(rules: Rules, width: int, height: int, held: Contents) -> PublicRules:
    """What an agent is told of a board of this size, with these contents."""
    values: dict[str, Any] = vars(rules) | held._asdict() | {"width": width, "height": height}
    values["max_steps"] = step_limit(rules, width * height)
    if rules.blind:  # The default step limit would reveal the area of the board.
        values |= {"width": None, "height": None, "pits": None, "walls": None, "max_steps": rules.max_steps}
    return PublicRules(**{field.name: values[field.name] for field in fields(PublicRules)})


def public_rules_of(rules: Rules, world: World, tells_odds: bool = False) -> PublicRules:
    """What an agent is told about a world that the user supplied.

    The agent is told the number of pits. With `tells_odds`, it is told the odds of a pit instead, if the rules have
    odds.
    """
    odds = rules.pits.chance if tells_odds and isinstance(rules.pits, Odds) else None
    pits = len(world.pits) if odds is None else None
    held = Contents(pits, odds, len(world.walls), len(world.wumpuses), len(world.golds))
    has_shared_pit = not (world.pits.isdisjoint(world.golds) and world.pits.isdisjoint(world.wumpuses))
    return _told_of(
        rules, world.width, world.height, held, world.home == (1, 1), world.home in world.golds, has_shared_pit
    )


@lru_cache(maxsize=1024)
def _told_of(
    rules: Rules, width: int, height: int, held: Contents, in_corner: bool, gold_at_home: bool, pits_share: bool
) -> PublicRules:
    """Return the public rules, leaving out any promise about dealing that the supplied world breaks."""
    kept = replace(
        rules,
        home_in_corner=rules.home_in_corner and in_corner,
        gold_at_home=rules.gold_at_home or gold_at_home,
        pits_share=rules.pits_share or pits_share,
    )
    return public_rules(kept, width, height, held)
