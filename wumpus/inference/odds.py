"""The exact odds of a situation, by counting the caves that the rules deal and that fit all that was noticed.

`boards.py` counts the caves for each size and each place of the edges, and this module adds those counts up. All sums
are of whole numbers and fractions.
"""

from collections.abc import Iterator, Sequence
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
        if thing is Thing.LAIR and not any(shot.has_killed for shot in self._evidence.situation.shots):
            thing = Thing.WUMPUS
        if thing in SquareOdds._fields and square in self.frontier:
            return float(getattr(self.frontier[square], thing))
        return self._chance_of([Question(thing, square, True)])

    def models(self, things: Sequence[Thing], most: int) -> list[tuple[list[tuple[Thing, Square]], float]]:
        """Each way in which these things may lie on the frontier, with its chance. Empty if there are over `most`."""
        models: list[tuple[list[Question], float]] = [([], 1.0)]
        for thing, square in product(things, self.frontier):
            if self.chance(thing, square):
                longer = [
                    [*model, Question(thing, square, is_there)] for model, _ in models for is_there in (True, False)
                ]
                models = [(model, chance) for model in longer if (chance := self._chance_of(model))]
                if len(models) > most:
                    return []
        return [([each[:2] for each in model if each.is_there], chance) for model, chance in models]

    @property
    def has_any(self) -> bool:
        """Whether the rules deal any cave that fits."""
        return bool(self._all_boards)

    def any_cave(self) -> Cave | None:
        return self._all_boards[0].cave() if self.has_any else None

    def cave(self, thing: Thing, square: Square, is_there: bool = True) -> Cave | None:
        """A cave that fits and has this thing on the square or, if not `is_there`, lacks it. None if there is none."""
        boards = list(self._boards(Question(thing, square, is_there)))
        return min(boards, key=lambda board: not board.box.has(square)).cave() if boards else None

    def _chance_of(self, questions: Sequence[Question]) -> float:
        total = sum(board.weight for board in self._fitting_boards)
        return float(sum(board.weight for board in self._boards(*questions)) / total)

    @cached_property
    def _all_boards(self) -> list[Board]:
        return list(self._boards())

    @property
    def _fitting_boards(self) -> list[Board]:
        if not (boards := self._all_boards):
            raise NoOdds("There are no odds, because these rules deal no cave that fits the percepts.")
        return boards

    def _boards(self, *questions: Question) -> Iterator[Board]:
        """Count the caves for each size and each place of the edges, and yield the counts that are not zero."""
        stop_at = self.work + self._limit

        def spend(steps: int) -> None:
            self.work += steps
            if self.work > stop_at:
                raise NoOdds(f"There are no odds, because counting the caves would take over {self._limit:,} steps.")

        for chance, rules in self._prior:
            spend(10)
            for share, box in self._evidence.boxes(rules, questions):
                if any(each.is_there and not box.has(each.square) for each in questions):
                    continue
                if (board := Board(rules, chance * share, box, self._evidence, questions, spend)).factors:
                    yield board
