"""Playing a game again while watching how the agent decides. That is slow, so no scored game is played this way."""

import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from wumpus.agents.faults import Fault, FaultKind, LoadError
from wumpus.agents.source import Source
from wumpus.game.dealing import Deal
from wumpus.workers.recording import Recording, record
from wumpus.workers.worker import Worker

SLOWDOWN = 5  # of the limits of time

NEED_WATCHING = (FaultKind.FAILED, FaultKind.UNKNOWN_ACTION, FaultKind.IMPOSSIBLE_ACTION)  # to get their line


def observer(source: Source, time_limit: float, stop: threading.Event | None = None) -> Worker:
    return Worker(replace(source, observed=True), SLOWDOWN * time_limit, stop)


def without_budget(deal: Deal) -> Deal:
    return deal._replace(rules=replace(deal.rules, game_time=None))


def diagnosis(
    source: Source, deals: Sequence[Deal], fault: Fault, actions: int, stop: threading.Event | None = None
) -> Fault:
    """This fault of the last game, with its line, if it comes about at the same step when the game is watched."""
    if fault.kind in NEED_WATCHING:
        with suppress(LoadError), observer(source, deals[-1].rules.time_limit, stop) as worker:
            *_, again = (record(worker, without_budget(deal)) for deal in deals)
            if again.fault and (again.fault.kind, again.fault.subject, again.end.actions) == (
                fault.kind,
                fault.subject,
                actions,
            ):
                return again.fault
    return fault


def diagnosed(
    source: Source, recording: Recording, before: Sequence[Deal] = (), stop: threading.Event | None = None
) -> Recording:
    deals, fault = [*before, recording.deal], recording.fault
    return replace(recording, fault=fault and diagnosis(source, deals, fault, recording.end.actions, stop))
