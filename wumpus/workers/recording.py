"""One game, recorded step by step."""

from dataclasses import dataclass, field
from typing import NamedTuple

from wumpus.agents.faults import AgentError, Fault, FaultKind
from wumpus.agents.player import FactChanges, Memory
from wumpus.display import Displayable
from wumpus.game.dealing import Deal
from wumpus.game.game import Simulation, State
from wumpus.game.vocabulary import PERCEPTS, Action, Outcome, Percept
from wumpus.game.world import World
from wumpus.workers.game_loop import GameLoop
from wumpus.workers.status import CUT_NOTE
from wumpus.workers.worker import Stopped, Worker, WorkerLost

MAX_GAME_OUTPUT = 1_000_000  # characters that are kept of what an agent prints in one game
MAX_GAME_FACTS = 500_000  # changes to its knowledge base that are kept

PASS = "pass"  # how a step shows a course agent's answer that costs a point and does nothing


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


class RecordedStep(NamedTuple):
    """An answer of the agent's, and the state that it led to. Step 0 is the reset."""

    state: State
    answer: str | None = None  # as it is shown; None if there was none
    action: Action | None = None  # what the game made of it
    output: str = ""
    facts: FactChanges | None = None  # while they are kept


@dataclass(frozen=True)
class Recording:
    agent: str
    deal: Deal
    opening: RecordedStep
    steps: list[RecordedStep]
    fault: Fault | None = None
    memory: Memory = field(default_factory=list)  # the agent's, after the reset

    @property
    def states(self) -> list[State]:
        """Before the first step, and after each."""
        return [step.state for step in (self.opening, *self.steps)]

    @property
    def answers(self) -> list[str | None]:
        return [step.answer for step in self.steps]

    @property
    def end(self) -> State:
        return (self.steps or [self.opening])[-1].state

    @property
    def result(self) -> GameResult:
        steps = [Step(PERCEPTS[s.senses], t.answer, t.output) for s, t in zip(self.states, self.steps, strict=False)]
        assert self.end.outcome
        ending = self.end.outcome, self.end.score, self.fault and str(self.fault)
        return GameResult(self.agent, self.deal.world, self.deal.seed, steps, *ending)


def record(
    worker: Worker, deal: Deal, facts: bool = False, memory: bool = False, unfinished: bool = False
) -> Recording:
    """Play one game. Steps arrive as they are made, so that they outlive a worker that has to be killed.

    With `unfinished`, a worker that is stopped gives the game so far, which has no outcome.
    """
    steps: list[RecordedStep] = []
    remembered: Memory = []
    try:
        fault, remembered, missed_its_seed = worker.run(play_and_send, steps.append, deal, facts, memory)
        if missed_its_seed:
            return record(worker, deal, facts, memory, unfinished)
    except Stopped:
        if not (unfinished and steps):
            raise
        fault = None
    except WorkerLost as lost:
        fault = lost.fault
        state = steps[-1].state if steps else Simulation(deal.world, deal.rules).state
        steps.append(RecordedStep(state.forfeited(deal.rules, fault.outcome), output=lost.output))
    opening = steps[0]._replace(output=worker.load_output + steps[0].output)
    worker.load_output = ""
    return Recording(worker.source.name, deal, opening, steps[1:], fault, remembered)


def play_and_send(loop: GameLoop, deal: Deal, facts: bool, memory: bool) -> tuple[Fault | None, Memory, bool]:
    output_left, facts_left = MAX_GAME_OUTPUT, MAX_GAME_FACTS if facts else 0
    remembered: Memory = []
    answer: str | None = None
    action: Action | None = None
    is_first = True

    def send_step(game: Simulation) -> None:
        """The last answer has been carried out, and the agent has not been called since."""
        nonlocal output_left, facts_left, is_first
        text = loop.shared.take_output() if output_left > 0 else ""
        output_left -= len(text)
        changes = loop.player.fact_changes(from_nothing=is_first) if facts_left > 0 else None
        facts_left = facts_left - sum(map(len, changes)) if changes else 0
        is_first = False
        loop.send(
            RecordedStep(game.state, answer, action, text + (CUT_NOTE if output_left <= 0 < len(text) else ""), changes)
        )

    def decide(game: Simulation) -> Action | None:
        nonlocal answer, action
        remembered.extend(loop.player.memory() if memory and is_first else [])
        send_step(game)
        answer = action = None
        try:
            action = loop.decide(game)
        except AgentError as error:
            answer = error.fault.subject if error.fault.kind is FaultKind.UNKNOWN_ACTION else None
            raise
        answer = action or PASS
        return action

    loop.listen(True)
    loop.shared.take_output()
    game, fault = loop.play(deal, decide)
    send_step(game)
    loop.listen(False)
    return fault, remembered, loop.player.missed_its_seed()
