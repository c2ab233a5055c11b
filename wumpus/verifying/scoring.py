"""Comparing an agent's answers to a goal with what each situation entails."""

from typing import NamedTuple

from wumpus.game.vocabulary import Square
from wumpus.game.world import World
from wumpus.inference.assessment import Claim
from wumpus.inference.entailment import Caves
from wumpus.inference.situation import HOME
from wumpus.verifying.asking import Moment


class Case(NamedTuple):
    """A square at a moment, and a cave that fits the situation. For a wrong claim, the cave is a counterexample."""

    moment: Moment
    square: Square
    cave: World


class Score:
    """Counts the right, wrong and missed answers for one claim.

    Add the moments smallest first, because the first wrong case and the first missed case are kept as the examples.
    """

    def __init__(self, claim: Claim) -> None:
        self._claim = claim
        self.situations = self.entailed = self.found = self.excused = 0
        self.has_held = False
        self.wrong: Case | None = None
        self.missed: Case | None = None

    def add(self, moment: Moment, held: list[Square]) -> None:
        self.situations += 1
        self.has_held |= bool(held)
        rules, claim = moment.deal.public, self._claim
        caves = Caves(rules, moment.situation)
        for square in [] if self.wrong else held:
            if square != HOME and (cave := caves.refuting(claim, square)):
                if not self._may_have_noted_ahead(moment, square):
                    self.wrong = Case(moment, square, cave)
                    break
                self.excused += 1
        if claim is Claim.WUMPUS and moment.situation.has_screamed:  # An agent may forget a dead wumpus.
            return
        for square in moment.situation.frontier(rules):
            if (square in held or square != moment.entering) and not caves.refuting(claim, square):
                self.entailed += 1
                self.found += square in held
                if not self.missed and square not in held and (cave := caves.any_cave()):
                    self.missed = Case(moment, square, cave)

    def _may_have_noted_ahead(self, moment: Moment, square: Square) -> bool:
        """Whether the claim follows if the agent has already recorded its next square as visited, with no percept."""
        if not moment.entering:
            return False
        noted = moment.situation.after_visit(moment.entering, 0)
        if square == moment.entering:
            return self._claim is Claim.SAFE
        return not Caves(moment.deal.public, noted).refuting(self._claim, square)
