"""The verdict on one claim: comparing an agent's answers with the truth, and the examples that show it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from wumpus.game.dealing import given
from wumpus.game.vocabulary import BREEZE, GLITTER, STENCH, Square, ahead
from wumpus.game.world import cells
from wumpus.host.faults import Fault
from wumpus.host.languages import has_proofs
from wumpus.host.worker import Worker
from wumpus.inference.assessment import Assessment
from wumpus.inference.boards import Cave, Thing
from wumpus.inference.knowledge import Claim, Knowledge
from wumpus.inference.odds import CaveCount, NoOdds
from wumpus.inference.situation import Situation
from wumpus.playing.game_list import NamedGame
from wumpus.playing.game_options import options_for
from wumpus.tutor.asking import goal_about, proof_at
from wumpus.tutor.judge import proof_in_words
from wumpus.tutor.situations import Moment
from wumpus.tutor.why import reply_lines
from wumpus.wording import listed

#: For each claim that is true or false: the thing that it is about, and the chance of that thing if the claim follows.
FACTS = {"safe": (Thing.DEATH, 0), "pit": (Thing.PIT, 1), "wumpus": (Thing.LAIR, 1)}
#: For each claim that is a number: the thing whose chance it is.
CHANCES = {"pit_chance": Thing.PIT, "death_chance": Thing.DEATH}
CLAIMS = (*FACTS, *CHANCES)
TOLERANCE = 0.01

_MOST_MODELS = 8


@dataclass(frozen=True)
class Example:
    """A situation, a square, and a cave that fits the situation. `proof` has the lines that `why` would show."""

    square: Square
    visited: list[Square]
    breeze: list[Square]
    stench: list[Square]
    map: list[str]  # in which a dead wumpus is a small w
    message: str
    command: str | None
    proof: list[str]
    corner: Square  # the name of the map's square at the bottom left
    expected: float | None = None  # the true chance, and the agent's
    got: float | None = None
    models: list[str] = field(default_factory=list)  # each way in which the frontier may be, with its weight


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
    exhaustive: bool  # whether the claims were judged in every situation that the agent can meet


class Case(NamedTuple):
    """A square at a moment, and a cave that fits `situation`, which includes the outcome of a shot just chosen."""

    moment: Moment
    situation: Situation
    square: Square
    cave: Cave
    got: float | None = None


def case_at(moment: Moment, square: Square, got: float | None = None) -> Case:
    cave = moment.caves.any_cave()
    assert cave
    return Case(moment, moment.situation, square, cave, got)


class Score:
    """Counts the right, wrong and missed answers for one claim.

    Add the moments smallest first, because the first wrong case and the first missed case are kept as the examples.
    """

    def __init__(self, claim: str, tolerance: float) -> None:
        self.claim, self.tolerance = claim, tolerance
        self.entailed = self.found = self.early = self.uncounted = 0
        self.situations: set[object] = set()
        self.has_held = False
        self.wrong: Case | None = None
        self.missed: Case | None = None

    def add(self, moment: Moment, values: Mapping[Square, float]) -> None:
        """`values` has the squares for which the goal holds, each with the number that it gives."""
        self.has_held |= bool(values)
        try:
            self.wrong = self.wrong or self._wrong_case(moment, values)
            if (key := (moment.deal.public, moment.situation)) not in self.situations:
                self._count_missed(moment, values)
                self.situations.add(key)
        except NoOdds:
            self.uncounted += 1
            if self.claim == "safe" and moment.is_fatal and moment.entering in values and not self.wrong:
                assert moment.entering
                self.wrong = Case(moment, moment.situation, moment.entering, Cave(moment.deal.world, frozenset()))

    def _wrong_case(self, moment: Moment, values: Mapping[Square, float]) -> Case | None:
        """A claim is judged as of the action just chosen. After `fire`, it must hold for a hit and for a miss."""
        outcomes = {moment.situation: moment.caves}
        if moment.shot:
            shots = (moment.shot, moment.shot._replace(has_killed=True))
            after = [moment.situation._replace(shots=(*moment.situation.shots, shot)) for shot in shots]
            outcomes = {each: caves for each in after if (caves := moment.caves_in(each)).has_any}
        for situation, caves in outcomes.items():
            for square, value in values.items():
                if square == situation.home or self._is_right(caves, square, value):
                    continue
                if moment.entering not in (None, square) and self._follows_from_early_note(moment, square, value):
                    self.early += 1
                elif self.claim in CHANCES:
                    return case_at(moment, square, value)
                else:
                    thing, chance = FACTS[self.claim]
                    cave = caves.cave(thing, square, is_there=not chance)
                    assert cave
                    return Case(moment, situation, square, cave)
        return None

    def _is_right(self, caves: CaveCount, square: Square, value: float) -> bool:
        if self.claim in FACTS:
            thing, chance = FACTS[self.claim]
            return caves.chance(thing, square) == chance
        if square not in caves.frontier:
            return True
        return abs(value - caves.chance(CHANCES[self.claim], square)) <= self.tolerance + 1e-9

    def _follows_from_early_note(self, moment: Moment, square: Square, value: float) -> bool:
        """An agent may note a square as visited when it chooses to step there, and so before it has any percept there.

        What it then claims of other squares is not yet its opinion. It is asked again once it has the percepts.
        """
        assert moment.entering
        noted = moment.caves_in(moment.situation.after_visit(moment.entering, 0))
        return not noted.has_any or self._is_right(noted, square, value)

    def _count_missed(self, moment: Moment, values: Mapping[Square, float]) -> None:
        if self.claim == "wumpus" and moment.shot:  # The agent may already count on a hit.
            return
        for square, odds in moment.caves.frontier.items():
            follows = {"safe": odds.death == 0, "pit": odds.pit == 1, "wumpus": odds.wumpus == 1}.get(self.claim, True)
            if follows and (square in values or square != moment.entering):
                self.entailed += 1
                self.found += square in values
                if not self.missed and square not in values:
                    self.missed = case_at(moment, square)


# A function that takes a subcommand and the arguments after the agent's name, and returns a command line to run.
Command = Callable[[str, list[str]], str | None]

_TRUTHS = {"safe": "is safe", "pit": "has a pit", "wumpus": "has a wumpus"}
_CHANCE_OF = {"pit_chance": "the chance of a pit on", "death_chance": "the chance of death on"}


class Examples:
    def __init__(self, worker: Worker, claim: str, goal: str, command: Command) -> None:
        self._worker, self._claim, self._goal, self._command = worker, claim, goal, command

    def of_wrong(self, case: Case) -> Example:
        square, world = case.square, case.cave.world
        if self._claim in CHANCES:
            return self._of_chance(case, f"gives {case.got:.4g}")
        wumpus = "the wumpus" if len(world.wumpuses) == 1 else "a wumpus"
        has_pit = _on_map(case, square) in world.pits
        truth = f"{square} has a pit" if has_pit else f"{wumpus} is on {square}"
        truth = truth if self._claim == "safe" else f"{square} has no {self._claim}"
        ending = f"holds. But this cave feels the same, and in it {truth}."
        if square == case.moment.entering:
            ending += " The agent has just chosen to step there, so it must not count on that square yet."
        return self._example(case, ending + (" A small w is a dead wumpus." if case.cave.dead else ""))

    def of_missed(self, case: Case) -> Example:
        if self._claim in CHANCES:
            return self._of_chance(case, "gives no number")
        known = Knowledge.of(case.moment.deal.public, case.situation)
        if clues := {"safe": known.safe, "pit": known.pit, "wumpus": known.wumpus}[self._claim](case.square):
            argument = proof_in_words(Assessment(Claim(self._claim), clues, None))
        else:
            argument = f"{_TRUTHS[self._claim]}: every other cave breaks a percept or a rule of the game"
        return self._example(case, f"does not hold. But {case.square} {argument}.")

    def of_fault(self, case: Case, fault: Fault) -> str:
        goal = goal_about(self._worker, self._goal, case.square)
        command = self._command_for(case, goal)
        message = f"{in_words(case.situation)} `{goal}` went wrong: {fault}"
        return f"{message}\nSee it again: {command}" if command else message

    def _of_chance(self, case: Case, answer: str) -> Example:
        caves, thing = case.moment.caves, CHANCES[self._claim]
        expected = caves.chance(thing, case.square)
        models = caves.models([Thing.PIT] if thing is Thing.PIT else [Thing.PIT, Thing.WUMPUS], _MOST_MODELS)
        ending = f"{answer}. But {_CHANCE_OF[self._claim]} {case.square} is {expected:.4g}."
        lines = []
        for model, weight in models if len(models) > 1 else ():
            things = listed(f"a {each} on {square}" for each, square in model) if model else "nothing"
            lines.append(f"{weight:.4f} {'*' if case.square in [square for _, square in model] else ' '} {things}")
        if lines:
            ending += " That is the weight of the models with a star, among these models of the frontier:"
        return self._example(case, ending, expected, lines)

    def _example(self, case: Case, ending: str, expected: float | None = None, models: Sequence[str] = ()) -> Example:
        moment, situation, goal = case.moment, case.situation, goal_about(self._worker, self._goal, case.square)
        story, when = in_words(moment.situation), f"After its decision at step {len(moment.answers)}, "
        if moment.shot and situation != moment.situation:
            outcome = "kills" if situation.shots[-1].has_killed else "misses"
            story += f" It now shoots towards {ahead(*moment.shot[:2])}. Suppose that the shot {outcome}."
        rows = cells(case.cave.world)
        for x, y in case.cave.dead:
            rows[-y][x - 1] = rows[-y][x - 1].replace("W", "w")
        x, y = _on_map(case, (0, 0))
        return Example(
            square=case.square,
            visited=situation.visited,
            breeze=situation.squares_with(BREEZE),
            stench=situation.squares_with(STENCH),
            map=[" ".join(row) for row in rows],
            message=f"{story} {when if moment.answers else ''}`{goal}` {ending}",
            command=self._command_for(case, goal),
            proof=reply_lines(proof_at(self._worker, goal, moment)) if has_proofs(self._worker.source) else [],
            corner=(1 - x, 1 - y),
            expected=expected,
            got=case.got,
            models=list(models),
        )

    def _command_for(self, case: Case, goal: str) -> str | None:
        deal, moment = case.moment.deal, case.moment
        tells_odds = deal.public.pit_odds is not None
        options = options_for(NamedGame(given(deal.rules, case.cave.world, deal.seed, tells_odds)))
        if options is None:
            return None
        if not has_proofs(self._worker.source):
            return self._command("run", options)
        if moment.answers:
            return self._command("why", [goal, *options, "--step", str(len(moment.answers))])
        tried = "/".join(f"{x},{y}" for x, y in (*moment.situation.visited, *moment.situation.bumps))
        return self._command("why", [goal, *options[: options.index("--seed")], "--visited", tried])


def _on_map(case: Case, square: Square) -> Square:
    (x, y), (home_x, home_y), (map_x, map_y) = square, case.situation.home, case.cave.world.home
    return x - home_x + map_x, y - home_y + map_y


def in_words(situation: Situation) -> str:
    def squares(some: Sequence[Square]) -> str:
        return listed(map(str, some))

    breezes, stenches, glitters = map(situation.squares_with, (BREEZE, STENCH, GLITTER))
    words = f"The agent has visited {squares(situation.visited)}."
    words += f" It bumped into {squares(situation.bumps)}." if situation.bumps else ""
    words += f" It felt a breeze at {squares(breezes)}." if breezes else " It felt no breeze."
    words += f" It smelt a stench at {squares(stenches)}." if stenches else " It smelt no stench."
    words += f" It saw a glitter at {squares(glitters)}." if glitters else ""
    for square, heading, has_killed, _ in situation.shots:
        outcome = "killed a wumpus" if has_killed else "missed"
        words += f" Its shot from {square} towards {ahead(square, heading)} {outcome}."
    return words
