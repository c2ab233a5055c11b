"""Playing a game again, to see more of it or to learn which earlier games it depends on."""

import threading
from contextlib import suppress
from dataclasses import replace

from wumpus.agents.faults import Fault, FaultKind, LoadError
from wumpus.agents.source import Source
from wumpus.game.dealing import Deal
from wumpus.game.named_game import NamedGame
from wumpus.game.rules import Rules
from wumpus.workers.clock import OBSERVED_FACTOR
from wumpus.workers.game_loop import GameLoop, NeedsNewProcess
from wumpus.workers.recording import Recording, Row, record
from wumpus.workers.worker import Worker, WorkerLost

NEED_WATCHING = (FaultKind.FAILED, FaultKind.UNKNOWN_ACTION, FaultKind.IMPOSSIBLE_ACTION)  # to get their line

_SHORT_HISTORIES = (0, 1, 2, 4, 8, 16, 32, 64)  # games


def observer(source: Source, rules: Rules, stop: threading.Event | None) -> Worker:
    """A worker that keeps the agent's proofs, and has the longer time that this takes."""
    return Worker(replace(source, observed=True), OBSERVED_FACTOR * rules.time_limit, stop)


def restart(worker: Worker) -> None:
    """Have the worker's next game played by a newly loaded agent."""
    try:
        worker.run(GameLoop.restart, None)
    except (NeedsNewProcess, WorkerLost):
        worker.renew()


def play_named(worker: Worker, game: NamedGame, facts: bool = False, memory: bool = False) -> Recording:
    """This is how `wumpus run` plays."""
    lead_up_to(worker, game)
    return record(worker, game.deal, facts=facts, memory=memory)


def lead_up_to(worker: Worker, game: NamedGame) -> None:
    """Have a newly loaded agent play the games that come before this one, unseen."""
    restart(worker)
    left = game.before
    while left:
        with suppress(WorkerLost):
            if worker.run(_play_unseen, None, left):
                worker.load_output = ""
                return
        left = left[worker.games_before + 1 :]  # After such a fault, any command goes on in a new process.
        worker.close()


def play_again(worker: Worker, game: NamedGame, first_time: Row | Recording, facts: bool = False) -> Recording | None:
    """The game, if it goes as it did the first time."""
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


def play_with_few_before(
    worker: Worker, game: NamedGame, first_time: Row | Recording
) -> tuple[NamedGame, Recording] | None:
    """The game again, after only the last few of the games before it if those are enough. Most games need none."""
    for count in [*(count for count in _SHORT_HISTORIES if count < len(game.before)), len(game.before)]:
        shorter = game._replace(before=game.before[len(game.before) - count :])
        if again := play_again(worker, shorter, first_time):
            return shorter, again
        worker.close()  # What the agent left outside its own modules must not help the next attempt.
    return None


def shortened(worker: Worker, game: NamedGame, first_time: Row | Recording) -> NamedGame:
    """The same game, without the games before it that it does not need."""
    worker.close()
    found = play_with_few_before(worker, game, first_time) if game.before else None
    return found[0] if found else game


def diagnosis(
    source: Source, game: NamedGame, first_time: Row | Recording, stop: threading.Event | None = None
) -> Fault | None:
    """The game's fault, with its line if that takes watching the agent. That is slow, so no scored game is watched."""
    if first_time.fault and first_time.fault.kind in NEED_WATCHING:
        with Worker(replace(source, observed=True), game.deal.rules.time_limit, stop) as worker:
            if again := play_again(worker, game, first_time):
                return again.fault
    return first_time.fault


def diagnosed(source: Source, game: NamedGame, recording: Recording, stop: threading.Event | None = None) -> Recording:
    return replace(recording, fault=diagnosis(source, game, recording, stop))


def _is_same_fault(one: Fault | None, other: Fault | None) -> bool:
    """Watching gives a fault a better line, and a hang is caught at any line of its loop."""
    if not (one and other):
        return one is other
    has_one_place = not (one.kind in NEED_WATCHING or one.needs_new_process)
    return (one.kind, one.subject) == (other.kind, other.subject) and (one.place == other.place or not has_one_place)


def _play_unseen(loop: GameLoop, deals: tuple[Deal, ...]) -> bool:
    """The result is False if a game left the process unfit for the next."""
    faults = (loop.play(deal)[1] for deal in deals)
    return not any(fault and fault.needs_new_process for fault in faults)
