"""The verdict on one claim: comparing an agent's answers with the truth, and the examples that show it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from wumpus.game.dealing import given
from wumpus.game.vocabulary import BREEZE, STENCH, Square
from wumpus.game.world import World
from wumpus.host.faults import Fault
from wumpus.host.languages import has_proofs
from wumpus.host.worker import Worker
from wumpus.inference.assessment import Assessment
from wumpus.inference.boards import Thing
from wumpus.inference.knowledge import Claim, Knowledge
from wumpus.inference.odds import CaveCount, prior_of
from wumpus.inference.situation import HOME, Situation
from wumpus.playing.game_list import NamedGame
from wumpus.playing.game_options import options_for
from wumpus.tutor.asking import Moment, goal_about, proof_at
from wumpus.tutor.judge import proof_in_words
from wumpus.tutor.why import reply_lines
from wumpus.wording import listed


@dataclass(frozen=True)
class Example:
    """A situation, a square, and a cave that fits the situation. `proof` has the lines that `why` would show."""

    square: Square
    visited: list[Square]
    breeze: list[Square]
    stench: list[Square]
    map: list[str]
    message: str
    command: str | None
    proof: list[str]


@dataclass(frozen=True)
class ClaimResult:
    """The result for one claim. `sound` is None if there is no verdict, and `error` then says why.

    `completeness` is None if the situations entailed nothing, or if a fault ended the questions. `coverage` says, in
    whole sentences, which situations the goal was asked in.
    """

    claim: str
    goal: str
    situations: int
    sound: bool | None
    completeness: float | None
    wrong: Example | None
    missed: Example | None
    error: str | None
    coverage: str


@dataclass(frozen=True)
class Verification:
    agent: str
    rules: str
    claims: list[ClaimResult]


class Case(NamedTuple):
    """A square at a moment, and a cave that fits the situation. For a wrong claim, the cave is a counterexample."""

    moment: Moment
    square: Square
    cave: World


def _refuting(caves: CaveCount, claim: Claim, square: Square) -> World | None:
    thing, is_safe = Thing.DEATH if claim is Claim.SAFE else Thing(claim), claim is Claim.SAFE
    if caves.any_cave() and caves.chance(thing, square) == (not is_safe):
        return None
    cave = caves.cave(thing, square, is_there=is_safe)
    return cave.world if cave else None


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
        claim = self._claim
        caves = CaveCount(prior_of(moment.deal), moment.situation)
        for square in [] if self.wrong else held:
            if square != HOME and (cave := _refuting(caves, claim, square)):
                if not self._may_have_noted_ahead(moment, square):
                    self.wrong = Case(moment, square, cave)
                    break
                self.excused += 1
        if claim is Claim.WUMPUS and any(
            shot.has_killed for shot in moment.situation.shots
        ):  # An agent may forget a dead wumpus.
            return
        for square in caves.frontier:
            if (square in held or square != moment.entering) and not _refuting(caves, claim, square):
                self.entailed += 1
                self.found += square in held
                if not self.missed and square not in held and (fitting := caves.any_cave()):
                    self.missed = Case(moment, square, fitting.world)

    def _may_have_noted_ahead(self, moment: Moment, square: Square) -> bool:
        """Whether the claim follows if the agent has already recorded its next square as visited, with no percept."""
        if not moment.entering:
            return False
        noted = moment.situation.after_visit(moment.entering, 0)
        if square == moment.entering:
            return self._claim is Claim.SAFE
        return not _refuting(CaveCount(prior_of(moment.deal), noted), self._claim, square)


# A function that takes a subcommand and the arguments after the agent's name, and returns a command line to run.
Command = Callable[[str, list[str]], str | None]

_TRUTHS = {Claim.SAFE: "is safe", Claim.PIT: "has a pit", Claim.WUMPUS: "has the wumpus"}


class Examples:
    def __init__(self, worker: Worker, claim: Claim, goal: str, command: Command) -> None:
        self._worker, self._claim, self._goal, self._command = worker, claim, goal, command

    def of_wrong(self, case: Case) -> Example:
        square, cave = case.square, case.cave
        truth = {
            Claim.SAFE: f"{square} has a pit" if square in cave.pits else f"the wumpus is on {square}",
            Claim.PIT: f"{square} has no pit",
            Claim.WUMPUS: f"{square} has no living wumpus",
        }[self._claim]
        return self._example(case, f"holds. But this cave feels the same, and in it {truth}.")

    def of_missed(self, case: Case) -> Example:
        known = Knowledge.of(case.moment.deal.public, case.moment.situation)
        clues = {Claim.SAFE: known.safe, Claim.PIT: known.pit, Claim.WUMPUS: known.wumpus}[self._claim](case.square)
        if clues:
            argument = proof_in_words(Assessment(self._claim, clues, None))
            return self._example(case, f"does not hold. But {case.square} {argument}.")
        reason = "every other way to place the pits and the wumpus breaks a percept or a rule of the game"
        return self._example(case, f"does not hold. But {case.square} {_TRUTHS[self._claim]}: {reason}.")

    def of_fault(self, case: Case, fault: Fault) -> str:
        goal = goal_about(self._worker, self._goal, case.square)
        command = self._command_for(case, goal)
        message = f"{in_words(case.moment.situation)} `{goal}` went wrong: {fault}"
        return f"{message}\nSee it again: {command}" if command else message

    def _example(self, case: Case, ending: str) -> Example:
        situation, goal = case.moment.situation, goal_about(self._worker, self._goal, case.square)
        has_proof = has_proofs(self._worker.source)
        when = f"After its decision at step {len(case.moment.answers)}, " if case.moment.answers else ""
        return Example(
            square=case.square,
            visited=situation.visited,
            breeze=situation.squares_with(BREEZE),
            stench=situation.squares_with(STENCH),
            map=case.cave.map,
            message=f"{in_words(situation)} {when}`{goal}` {ending}",
            command=self._command_for(case, goal),
            proof=reply_lines(proof_at(self._worker, goal, case.moment)) if has_proof else [],
        )

    def _command_for(self, case: Case, goal: str) -> str | None:
        deal, moment = case.moment.deal, case.moment
        options = options_for(NamedGame(given(deal.rules, case.cave, deal.seed, tells_odds=True)))
        if options is None:
            return None
        if not has_proofs(self._worker.source):
            return self._command("run", options)
        if moment.answers:
            return self._command("why", [goal, *options, "--step", str(len(moment.answers))])
        visited = "/".join(f"{x},{y}" for x, y in moment.situation.visited)
        return self._command("why", [goal, *options[: options.index("--seed")], "--visited", visited])


def in_words(situation: Situation) -> str:
    def squares(some: Sequence[Square]) -> str:
        return listed(map(str, some))

    breezes, stenches = situation.squares_with(BREEZE), situation.squares_with(STENCH)
    words = f"The agent has visited {squares(situation.visited)}."
    words += f" It felt a breeze at {squares(breezes)}." if breezes else " It felt no breeze."
    words += f" It smelt a stench at {squares(stenches)}." if stenches else " It smelt no stench."
    for shot in situation.shots:
        words += f" Its shot from {shot.square} {'killed the wumpus' if shot.has_killed else 'missed'}."
    return words
