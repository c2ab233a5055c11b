"""One game, recorded step by step."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from wumpus.agents.player import FactChanges, Fault
from wumpus.arena.pulse import CUT_NOTE
from wumpus.arena.seat import Seat
from wumpus.arena.worker import Worker, WorkerLost
from wumpus.cave.dealing import Deal
from wumpus.cave.game import Game, score
from wumpus.cave.words import FAULTS, PERCEPTS, Action, Outcome, Percept
from wumpus.cave.world import World

MAX_GAME_OUTPUT = 1_000_000  # characters that are kept of what an agent prints in one game
MAX_GAME_FACTS = 500_000  # changes to its knowledge base that are kept

PASS = "pass"  # how a step shows a course agent's answer that costs a point and does nothing

_ACTIONS = {action.value: action for action in Action}


@dataclass(frozen=True)
class Step:
    """The percepts that the agent got, the action that it chose (None if it gave no answer), and what it printed."""

    percepts: tuple[Percept, ...]
    action: str | None
    output: str


@dataclass(frozen=True)
class GameResult:
    """One whole game. `error` says what went wrong if the outcome is the agent's fault."""

    agent: str
    world: World
    seed: int
    steps: list[Step] = field(repr=False)
    outcome: Outcome
    score: int
    error: str | None


@dataclass(frozen=True)
class Recording:
    deal: Deal
    result: GameResult
    opening_output: str = ""  # printed while the agent was loaded and reset
    opening_state: list[str] = field(default_factory=list)  # what the agent remembered after the reset
    facts: list[FactChanges] = field(default_factory=list)  # after the reset, then after each step while kept

    def replay(self) -> Iterator[tuple[Game, Action | None]]:
        """The game before the first action, and after each, with that action. It is one changing object."""
        game = Game(self.deal.world, self.deal.rules)
        yield game, None
        for number, step in enumerate(self.result.steps, 1):
            action = _ACTIONS.get(step.action or "")
            if number == len(self.result.steps) and self.result.outcome in FAULTS:
                game.actions += step.action is not None
                game.outcome, action = self.result.outcome, None
            else:
                game.step(action)
            yield game, action


def record(worker: Worker, deal: Deal, facts: bool = False, state: bool = False) -> Recording:
    """Play one game. Steps arrive as they are made, so that they outlive a worker that has to be killed."""
    news: list[tuple[Step | None, str, list[str], FactChanges | None]] = []
    try:
        outcome, points, fault = worker.run(_play_and_tell, news.append, deal, facts, state)
    except WorkerLost as lost:
        fault, outcome = lost.fault, lost.fault.outcome
        points = score(deal.rules, lost.actions, lost.has_arrow, outcome)
        game = Game(deal.world, deal.rules)
        for step, *_ in news[1:]:
            assert step
            game.step(_ACTIONS.get(step.action or ""))
        step = Step(PERCEPTS[game.senses], None, lost.output) if news else None
        news.append((step, lost.output, [], None))
    (_, opening_output, opening_state, _), *moves = news
    opening_output, worker.load_output = worker.load_output + opening_output, ""
    steps = [step for step, *_ in moves if step]
    error = fault.message if fault else None
    result = GameResult(worker.source.name, deal.world, deal.seed, steps, outcome, points, error)
    return Recording(deal, result, opening_output, opening_state, [each for *_, each in news if each])


def _play_and_tell(seat: Seat, deal: Deal, with_facts: bool, with_state: bool) -> tuple[Outcome, int, Fault | None]:
    output_left, facts_left = MAX_GAME_OUTPUT, MAX_GAME_FACTS if with_facts else 0
    opened = False

    def output() -> str:
        nonlocal output_left
        text = seat.shared.take_output()
        if output_left <= 0:
            return ""
        output_left -= len(text)
        return text if output_left > 0 else text + CUT_NOTE

    def facts() -> FactChanges | None:
        nonlocal facts_left
        changes = seat.player.fact_changes(from_nothing=not opened) if facts_left > 0 else None
        facts_left = facts_left - sum(map(len, changes)) if changes else 0
        return changes

    def open_game() -> None:
        nonlocal opened
        seat.send((None, output(), seat.player.state() if with_state else [], facts()))
        opened = True

    def decide(game: Game) -> Action | None:
        answer = None
        try:
            action = seat.decide(game)
            answer = action or PASS
        except Fault as fault:
            answer = fault.answer
            raise
        finally:
            seat.send((Step(PERCEPTS[game.senses], answer, output()), "", [], facts()))
        return action

    seat.listen(True)
    seat.shared.take_output()
    game, fault = seat.play(deal, decide, open_game)
    if not opened:
        open_game()
    seat.listen(False)
    assert game.outcome
    return game.outcome, game.score, fault
