"""The exact odds of a situation, by counting the caves that the rules deal and that fit all that was noticed.

`boards.py` counts the caves for each size and each place of the edges, and this module adds those counts up. All sums
are of whole numbers and fractions.
"""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import product
from math import lcm
from typing import NamedTuple

from wumpus.errors import WumpusError
from wumpus.game.dealing import Deal
from wumpus.game.rules import PublicRules, Rules, contents, public_rules
from wumpus.game.vocabulary import Square
from wumpus.inference.boards import Board, Cave, Evidence, Question, Thing
from wumpus.inference.situation import Situation

#: The limit of work for one count, in steps that take from a half to five microseconds.
MAX_WORK = 1_000_000

#: Rules that withhold nothing, each with the chance that the cave was dealt by them.
Prior = tuple[tuple[Fraction, PublicRules], ...]


class NoOdds(WumpusError):
    """The odds cannot be worked out exactly, so none are given. The message says why."""


class SquareOdds(NamedTuple):
    pit: float
    wumpus: float
    death: float


def prior_of(deal: Deal) -> Prior:
    """What is known of a game's cave before its first percept. Raises `NoOdds` if that cannot be counted."""
    rules, world = deal.rules, deal.world
    if rules.solvable:
        raise NoOdds("There are no odds where only solvable caves are dealt, since that is a clue about every square.")
    if not rules.blind:
        return ((Fraction(1), deal.public),)
    prior = _sizes_of(rules)
    for _, each in prior:
        is_like = (each.width, each.height, each.walls) == (world.width, world.height, len(world.walls))
        withheld = replace(each, width=None, height=None, pits=None, walls=None, max_steps=rules.max_steps)
        if is_like and each.pits in (None, len(world.pits)) and withheld == deal.public:
            return prior
    raise NoOdds("There are no odds: the cave's size is withheld, and these rules do not say how this cave was dealt.")


@lru_cache(maxsize=16)
def _sizes_of(rules: Rules) -> Prior:
    seeing = replace(rules, blind=False)
    return tuple(
        (
            Fraction(sizes.weight) / (len(sizes.widths) * len(sizes.heights)),
            public_rules(seeing, width, height, contents(rules, width, height)),
        )
        for sizes in rules.size
        for width, height in product(sizes.widths, sizes.heights)
    )


class CaveCount:
    """The caves that fit a situation. Any method raises `NoOdds` if one count would take more than `limit` steps."""

    def __init__(self, prior: Prior, situation: Situation, limit: int = MAX_WORK) -> None:
        self._prior, self._evidence, self._limit = prior, Evidence(situation), limit
        self.work = 0  # the steps that all counts have taken

    @cached_property
    def frontier(self) -> dict[Square, SquareOdds]:
        """The odds of each untried square beside a visited one, unless it lies outside every cave that fits."""
        boards = self._fitting_boards
        scale = lcm(*(factor.denominator for board in boards for factor in board.factors.values()))
        sums = {square: [0, 0, 0] for board in boards for square in board.frontier}
        total = 0
        for board in boards:
            factors = {tally: each.numerator * (scale // each.denominator) for tally, each in board.factors.items()}
            total += sum(board.models.totals[tally] * factor for tally, factor in factors.items())
            for square, weights in board.models.by_value(factors).items():
                for content, weight in weights.items() if square in sums else ():
                    for index, thing in enumerate((Thing.PIT, Thing.WUMPUS, Thing.DEATH)):
                        sums[square][index] += weight if content.has(thing) else 0
        return {square: SquareOdds(*(weight / total for weight in sums[square])) for square in sorted(sums)}

    def chance(self, thing: Thing, square: Square) -> float:
        """The chance that this thing is on the square, which may be any square."""
        if thing in SquareOdds._fields and square in self.frontier:
            return float(getattr(self.frontier[square], thing))
        total = sum(board.weight for board in self._fitting_boards)
        return float(sum(board.weight for board in self._boards(Question(thing, square, True))) / total)

    def any_cave(self) -> Cave | None:
        """A cave that fits, or None if the rules deal no such cave."""
        return next((board.cave() for board in self._boards(None)), None)

    def cave(self, thing: Thing, square: Square, is_there: bool = True) -> Cave | None:
        """A cave that fits and has this thing on the square or, if not `is_there`, lacks it. None if there is none."""
        boards = list(self._boards(Question(thing, square, is_there)))
        return min(boards, key=lambda board: not board.box.has(square)).cave() if boards else None

    @cached_property
    def _fitting_boards(self) -> list[Board]:
        if not (boards := list(self._boards(None))):
            raise NoOdds("There are no odds, because these rules deal no cave that fits the percepts.")
        return boards

    def _boards(self, question: Question | None) -> Iterator[Board]:
        """Count the caves for each size and each place of the edges, and yield the counts that are not zero."""
        stop_at = self.work + self._limit

        def spend(steps: int) -> None:
            self.work += steps
            if self.work > stop_at:
                raise NoOdds(f"There are no odds, because counting the caves would take over {self._limit:,} steps.")

        for chance, rules in self._prior:
            spend(10)
            for share, box in self._evidence.boxes(rules, question):
                if question and question.is_there and not box.has(question.square):
                    continue
                if (board := Board(rules, chance * share, box, self._evidence, question, spend)).factors:
                    yield board
