"""One game, recorded step by step."""

from dataclasses import dataclass, field
from typing import NamedTuple

from wumpus.errors import WumpusError
from wumpus.game.dealing import Deal
from wumpus.game.game import Simulation, State
from wumpus.game.vocabulary import ACTIONS, PERCEPTS, Action, Outcome, Percept
from wumpus.game.world import World
from wumpus.host.channels import CUT_NOTE
from wumpus.host.faults import AgentError, Fault, FaultKind, Place, unknown_action
from wumpus.host.game_loop import GameLoop, NeedsNewProcess
from wumpus.host.player import FactChanges, Memory
from wumpus.host.worker import Stopped, Worker, WorkerLost
from wumpus.playing.display import Displayable

MAX_GAME_OUTPUT = 1_000_000  # characters that are kept of what an agent prints in one game
MAX_GAME_FACTS = 500_000  # changes to the agent's knowledge base that are kept in one game

PASS = "pass"  # how a step shows an answer that costs a point and does nothing


@dataclass(frozen=True)
class Step:
    """The percepts that the agent got, the action that it chose (None if it gave no answer), and what it printed."""

    percepts: tuple[Percept, ...]
    action: str | None
    output: str


@dataclass(frozen=True)
class GameResult(Displayable):
    """One whole game. `error` says what went wrong if the outcome is the agent's fault."""

    agent: str
    world: World
    seed: int
    steps: list[Step] = field(repr=False)
    outcome: Outcome
    score: int
    error: str | None


class Row(NamedTuple):
    """How a game ended. This is all that a batch keeps of each game."""

    outcome: Outcome
    score: int
    actions: int
    fault: Fault | None = None


class RecordedStep(NamedTuple):
    """One answer from the agent, and the state that it led to. Step 0 is the reset."""

    state: State
    answer: str | None = None  # the answer as it is shown to the user; None if the agent gave no answer
    action: Action | None = None  # the action that the game carried out
    output: str = ""
    facts: FactChanges | None = None  # None if facts were not requested, or have become too many to keep


@dataclass(frozen=True)
class Recording:
    agent: str
    deal: Deal
    opening: RecordedStep
    steps: list[RecordedStep]
    fault: Fault | None = None
    memory: Memory = field(default_factory=list)  # what the agent remembers just after the reset

    @property
    def states(self) -> list[State]:
        """The state before the first step, and the state after each step."""
        return [step.state for step in (self.opening, *self.steps)]

    @property
    def answers(self) -> list[str | None]:
        return [step.answer for step in self.steps]

    @property
    def end(self) -> State:
        return (self.steps or [self.opening])[-1].state

    @property
    def row(self) -> Row:
        assert self.end.outcome
        return Row(self.end.outcome, self.end.score, self.end.actions, self.fault)

    @property
    def result(self) -> GameResult:
        steps = [
            Step(PERCEPTS[before.senses], step.answer, step.output)
            for before, step in zip(self.states, self.steps, strict=False)
        ]
        assert self.end.outcome
        ending = self.end.outcome, self.end.score, self.fault and str(self.fault)
        return GameResult(self.agent, self.deal.world, self.deal.seed, steps, *ending)


class _Wanted(NamedTuple):
    output: bool
    facts: bool
    memory: bool


def record(
    worker: Worker,
    deal: Deal,
    *,
    fresh: bool = True,
    output: bool = True,
    facts: bool = False,
    memory: bool = False,
    unfinished: bool = False,
) -> Recording:
    """Play and record one game. The steps so far are kept even if the worker has to be killed.

    Without `fresh`, the agent plays as its last game left it. With `unfinished`, stopping the worker returns the game
    so far, which has no outcome.
    """
    remembered: Memory = []
    try:
        fault, remembered = worker.run(_play, None, deal, fresh, _Wanted(output, facts, memory))
        steps = worker.kept()
    except NeedsNewProcess:
        worker.renew()
        return record(worker, deal, output=output, facts=facts, memory=memory, unfinished=unfinished)
    except Stopped:
        if not (unfinished and (steps := worker.kept())):
            raise
        fault = None
    except WorkerLost as lost:
        fault = lost.fault
        steps = [step for step in lost.kept if not step.state.outcome]
        state = steps[-1].state if steps else Simulation(deal.world, deal.rules).state
        steps.append(RecordedStep(state.forfeited(deal.rules, fault.outcome), output=lost.output))
    opening = steps[0]._replace(output=worker.load_output + steps[0].output)
    worker.load_output = ""
    if fault and fault.needs_new_process:
        worker.close()
    return Recording(worker.source.name, deal, opening, steps[1:], fault, remembered)


def _play(loop: GameLoop, deal: Deal, fresh: bool, wanted: _Wanted) -> tuple[Fault | None, Memory]:
    output_left = MAX_GAME_OUTPUT if wanted.output else 0
    facts_left = MAX_GAME_FACTS if wanted.facts else 0
    remembered: Memory = []
    answer: str | None = None
    action: Action | None = None
    is_first = True

    def keep_step(game: Simulation) -> None:
        """Record a step. This runs after the latest answer is carried out, and before the agent is called again."""
        nonlocal output_left, facts_left, is_first
        text = loop.shared.take_output() if output_left > 0 else ""
        output_left -= len(text)
        if text and output_left <= 0:
            text += CUT_NOTE
        changes = loop.player.fact_changes(from_nothing=is_first) if facts_left > 0 else None
        facts_left = facts_left - sum(map(len, changes)) if changes else 0
        is_first = False
        loop.keep(RecordedStep(game.state, answer, action, text, changes))

    def decide(game: Simulation) -> Action | None:
        nonlocal answer, action
        if wanted.memory and is_first:
            remembered.extend(loop.memory())
        keep_step(game)
        answer = action = None
        try:
            action = loop.decide(game)
        except AgentError as error:
            answer = error.fault.subject if error.fault.kind is FaultKind.UNKNOWN_ACTION else None
            raise
        answer = action or PASS
        return action

    def whole_game() -> Fault | None:
        if wanted.output:
            loop.listen(True)
            loop.shared.take_output()
        game, fault = loop.play(deal, decide)
        keep_step(game)
        if wanted.output:
            loop.listen(False)
        return fault

    return loop.afresh(whole_game) if fresh else whole_game(), remembered


class GameByHand:
    def __init__(self, deal: Deal) -> None:
        self.deal, self.game = deal, Simulation(deal.world, deal.rules)
        self._steps = [RecordedStep(self.game.state)]

    @property
    def last(self) -> RecordedStep:
        return self._steps[-1]

    def step(self, word: object) -> None:
        if not (isinstance(word, str) and word.lower() in ACTIONS):
            raise WumpusError(unknown_action(Place(""), "You", str(word), ACTIONS).message)
        self.game.step(action := Action(word.lower()))
        self._steps.append(RecordedStep(self.game.state, action, action))

    @property
    def recording(self) -> Recording:
        message = f"chose `{self.last.answer}`, but {self.game.objection}."
        fault = Fault(FaultKind.IMPOSSIBLE_ACTION, Place("You"), message) if self.game.objection else None
        return Recording("you", self.deal, self._steps[0], self._steps[1:], fault)
