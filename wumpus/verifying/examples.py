"""Turning a wrong or missed claim into an example that a student can read, and can open in `wumpus why`."""

from collections.abc import Callable, Sequence

from wumpus.agents.faults import Fault
from wumpus.agents.languages import has_proofs
from wumpus.evaluation.game_options import options_for
from wumpus.game.dealing import given
from wumpus.game.named_game import NamedGame
from wumpus.game.vocabulary import BREEZE, STENCH, Square
from wumpus.inference.assessment import Assessment, Claim
from wumpus.inference.situation import Situation
from wumpus.tutor.evidence import proof_in_words
from wumpus.tutor.explanation import reply_lines
from wumpus.verifying.asking import goal_about, proof_at
from wumpus.verifying.results import Example
from wumpus.verifying.scoring import Case
from wumpus.wording import listed
from wumpus.workers.worker import Worker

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
            Claim.WUMPUS: f"the wumpus is on {cave.wumpus}",
        }[self._claim]
        return self._example(case, f"holds. But this cave feels the same, and in it {truth}.")

    def of_missed(self, case: Case) -> Example:
        known = case.moment.situation.knowledge(case.moment.deal.public)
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
        when = f"After its decision at step {len(case.moment.actions)}, " if case.moment.actions else ""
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
        if moment.actions:
            return self._command("why", [goal, *options, "--step", str(len(moment.actions))])
        visited = "/".join(f"{x},{y}" for x, y in moment.situation.visited)
        return self._command("why", [goal, *options[: options.index("--seed")], "--visited", visited])


def in_words(situation: Situation) -> str:
    def squares(some: Sequence[Square]) -> str:
        return listed(map(str, some))

    breezes, stenches = situation.squares_with(BREEZE), situation.squares_with(STENCH)
    words = f"The agent has visited {squares(situation.visited)}."
    words += f" It felt a breeze at {squares(breezes)}." if breezes else " It felt no breeze."
    words += f" It smelt a stench at {squares(stenches)}." if stenches else " It smelt no stench."
    if shot := situation.shot:
        words += f" Its shot from {shot.square} {'killed the wumpus' if shot.has_killed else 'missed'}."
    return words
