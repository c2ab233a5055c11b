"""Playing a game again: to see more of it, to stop at one of its steps, or to find the line of its fault."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import replace

from wumpus.game.dealing import Deal
from wumpus.game.game import Simulation
from wumpus.game.rules import Rules
from wumpus.host.clock import OBSERVED_FACTOR
from wumpus.host.faults import AgentError, Fault, FaultKind, LoadError
from wumpus.host.game_loop import GameLoop, NeedsNewProcess
from wumpus.host.source import Source
from wumpus.host.worker import Worker, WorkerLost
from wumpus.playing.game_list import NamedGame
from wumpus.playing.recording import PASS, Recording, Row, record

# To find the line of one of these faults, the game must be played again with the agent observed.
NEED_WATCHING = (FaultKind.FAILED, FaultKind.UNKNOWN_ACTION, FaultKind.IMPOSSIBLE_ACTION)

Answers = Sequence[str | None]  # what the agent answered in a game, from the first step on, as `Recording` has it


class WentDifferently(Exception):
    """A game did not go as it did the first time. `fault` is the fault that the agent ran into instead, if any."""

    def __init__(self, difference: str, fault: Fault | None) -> None:
        super().__init__(difference)
        self.fault = fault


def observer(source: Source, rules: Rules, stop: threading.Event | None) -> Worker:
    """Make a worker that records the agent's proofs. Recording is slow, so the worker gets a longer time limit."""
    return Worker(replace(source, observed=True), OBSERVED_FACTOR * rules.time_limit, stop)


def restart(worker: Worker) -> None:
    """Make sure that a newly loaded agent plays the worker's next game."""
    try:
        worker.run(GameLoop.restart, None)
    except (NeedsNewProcess, WorkerLost):
        worker.renew()


def play_named(worker: Worker, game: NamedGame, facts: bool = False, memory: bool = False) -> Recording:
    """Play the games that come before this game, and then record it. This is how `wumpus run` plays."""
    if game.before:
        lead_up_to(worker, game)
    return record(worker, game.deal, fresh=not game.before, facts=facts, memory=memory)


def lead_up_to(worker: Worker, game: NamedGame) -> None:
    """Have a new process play the games that come before this game."""
    worker.close()
    for deal in game.before:
        record(worker, deal, fresh=False, output=False)


def play_steps(loop: GameLoop, deal: Deal, answers: Answers) -> Iterator[tuple[int, Fault | None]]:
    """In a worker, play the first steps of a game again, and raise `WentDifferently` unless they give these answers.

    Just after each decision, yield the senses that the agent got, and the fault of the decision, if it had one.
    """
    game = Simulation(deal.world, deal.rules)
    if fault := loop.reset(game, deal):
        raise WentDifferently(f"Played again, the reset went wrong: {fault}", fault)
    for step, expected in enumerate(answers, 1):
        senses, answer = game.senses, None
        try:
            if not game.outcome:
                game.step(action := loop.decide(game))
                answer = action or PASS
        except AgentError as error:
            fault = error.fault
            answer = fault.subject if fault.kind is FaultKind.UNKNOWN_ACTION else None
        if answer != expected:
            now, before = (f"`{each}`" if each else "none" for each in (answer, expected))
            hint = "Has the agent's file changed? Or does the agent read the clock or its own call stack?"
            difference = f"Played again, the agent's answer at step {step} was {now}, not {before}."
            raise WentDifferently(f"{difference} {fault.message if fault else hint}", fault)
        yield senses, fault


def play_to(loop: GameLoop, deal: Deal, answers: Answers) -> None:
    """In a worker, bring the agent to the moment just after it gave the last of these answers."""
    for _ in play_steps(loop, deal, answers):
        pass


def play_again(worker: Worker, game: NamedGame, first_time: Row | Recording, facts: bool = False) -> Recording | None:
    """Play the game again. Return its recording if it goes as it did the first time, and otherwise None."""
    try:
        again = play_named(worker, game, facts)
    except LoadError:
        return None
    if isinstance(first_time, Recording):
        if again.answers != first_time.answers:
            return None
        first_time = first_time.row
    if again.row[:3] != first_time[:3]:
        return None
    return again if _is_same_fault(again.fault, first_time.fault) else None


def diagnosis(
    source: Source, game: NamedGame, first_time: Row | Recording, stop: threading.Event | None = None
) -> Fault | None:
    """Return the game's fault. If the fault's line can only be found by observing the agent, play the game again.

    Observing is slow, which is why scored games are never observed.
    """
    if first_time.fault and first_time.fault.kind in NEED_WATCHING:
        with Worker(replace(source, observed=True), game.deal.rules.time_limit, stop) as worker:
            if again := play_again(worker, game, first_time):
                return again.fault
    return first_time.fault


def diagnosed(source: Source, game: NamedGame, recording: Recording, stop: threading.Event | None = None) -> Recording:
    return replace(recording, fault=diagnosis(source, game, recording, stop))


def _is_same_fault(one: Fault | None, other: Fault | None) -> bool:
    """Whether two plays of a game ended with the same fault.

    The places are not always compared: observing gives some faults a better line, and an endless loop can be caught at
    any of its lines.
    """
    if not (one and other):
        return one is other
    has_one_place = not (one.kind in NEED_WATCHING or one.needs_new_process)
    return (one.kind, one.subject) == (other.kind, other.subject) and (one.place == other.place or not has_one_place)
