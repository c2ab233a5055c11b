"""Playing a game again, to see more of it or to find the line of its fault."""

import threading
from dataclasses import replace

from wumpus.game.dealing import Deal
from wumpus.game.named_game import NamedGame
from wumpus.game.rules import Rules
from wumpus.host.clock import OBSERVED_FACTOR
from wumpus.host.faults import Fault, FaultKind, LoadError
from wumpus.host.game_loop import GameLoop, NeedsNewProcess
from wumpus.host.source import Source
from wumpus.host.worker import Worker, WorkerLost
from wumpus.playing.recording import Recording, Row, record

# To find the line of one of these faults, the game must be played again with the agent observed.
NEED_WATCHING = (FaultKind.FAILED, FaultKind.UNKNOWN_ACTION, FaultKind.IMPOSSIBLE_ACTION)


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
    """Have a newly loaded agent play the games that come before this game, without recording them."""
    restart(worker)
    left = game.before
    while left:
        try:
            if worker.run(_play_unseen, None, left):
                worker.load_output = ""
                return
            played = len(worker.kept())
        except WorkerLost as lost:
            played = len(lost.kept) + 1
        # A fault ended the process. As in every command, the remaining games go on in a new process.
        left = left[played:]
        worker.close()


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


def _play_unseen(loop: GameLoop, deals: tuple[Deal, ...]) -> bool:
    """Play the games without recording them. Return False if a game ends with a fault that needs a new process."""
    for deal in deals:
        _, fault = loop.play(deal)
        loop.keep(None)
        if fault and fault.needs_new_process:
            return False
    return True
