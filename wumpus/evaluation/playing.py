"""Playing some games of a batch, one after the other, in one worker."""

import os
import pickle
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from time import perf_counter

from wumpus.errors import WumpusError
from wumpus.evaluation.game_list import GameList
from wumpus.evaluation.tally import Row
from wumpus.game.dealing import Deal
from wumpus.game.game import Simulation, score
from wumpus.game.rules import PublicRules
from wumpus.game.vocabulary import Outcome
from wumpus.workers.game_loop import GameLoop, NeedsNewProcess
from wumpus.workers.worker import Worker, WorkerLost

CHUNK_SECONDS = 0.1  # how long a worker should play between reports

_FIRST_GAMES, _THEN_EVERY = 5, 97  # of the games with each outcome, those after which the state is looked at

Fingerprint = str | None


@dataclass
class Chunk:
    """What came of the first of some games. There may be fewer rows than games, or none."""

    rows: list[Row] = field(default_factory=list)
    decisions: int = 0
    thinking: float = 0.0
    state_varies: bool = False  # two resets left different states
    needs_new_process: bool = False
    error: WumpusError | None = None  # the next game could not be dealt


def play_games(
    worker: Worker, games: GameList, fresh: bool, on_first_reset: Callable[[Fingerprint], None] | None = None
) -> Chunk:
    try:
        chunk = worker.run(_play, on_first_reset, games, fresh, bool(on_first_reset))
    except WorkerLost as lost:
        rows = lost.finished[: games.games]
        if len(rows) < games.games:
            points = score(games.rules_of(len(rows)), lost.actions, lost.has_arrow, lost.fault.outcome)
            rows.append(Row(lost.fault.outcome, points, lost.actions, lost.fault))
        return Chunk(rows)
    if chunk.needs_new_process:
        worker.close()
    return chunk


def state_before(worker: Worker, deal: Deal) -> Fingerprint:
    """The state in which this worker's agent would begin this game next."""
    try:
        return worker.run(_reset_only, None, deal)
    except NeedsNewProcess:
        worker.close()
        return state_before(worker, deal)
    except WorkerLost:
        return None


def start_over(worker: Worker) -> None:
    """Bring the agent back to just after loading: in place if that can be done, since it may not load twice."""
    try:
        worker.run(_forget_games, None)
    except (NeedsNewProcess, WorkerLost):
        worker.close()


class _History:
    """What a worker has seen of its agent's state.

    A crash in the middle of an update can leave something that no reset expects. So the agent starts over after one,
    unless it has been seen to keep something from games that did not crash.
    """

    def __init__(self, loop: GameLoop) -> None:
        self.state_varies = False
        self.last_outcome: Outcome | None = None
        self._loop, self._endings = loop, Counter[Outcome | None]()
        self._first_states: dict[PublicRules, Fingerprint] = {}

    def prepare(self, fresh: bool) -> None:
        if fresh or not self._loop.has_played or (self.last_outcome is Outcome.CRASHED and not self.state_varies):
            self._loop.start_over()

    def after_reset(self, deal: Deal) -> None:
        self._endings[self.last_outcome] += 1
        count = self._endings[self.last_outcome]
        if not self.state_varies and (count <= _FIRST_GAMES or count % _THEN_EVERY == 0):
            state = self._loop.player.fingerprint()
            self.state_varies = state is None or state != self._first_states.setdefault(deal.public, state)


_history = cache(_History)


def _play(loop: GameLoop, games: GameList, fresh: bool, tell_first_state: bool) -> Chunk:
    loop.decisions, loop.thinking = 0, 0.0
    chunk, history, deadline = Chunk(), _history(loop), perf_counter() + 3 * CHUNK_SECONDS

    def after_reset() -> None:
        if tell_first_state and not chunk.rows:
            loop.send(loop.player.fingerprint())
        if not fresh:
            history.after_reset(deal)

    try:
        while len(chunk.rows) < games.games and not chunk.needs_new_process:
            deal = games.deal(len(chunk.rows))
            history.prepare(fresh)
            game, fault = loop.play(deal, None, after_reset)
            history.last_outcome = game.outcome
            chunk.needs_new_process = bool(fault and fault.needs_new_process)
            if loop.player.missed_its_seed():
                continue
            assert game.outcome
            chunk.rows.append(row := Row(game.outcome, game.score, game.actions, fault))
            os.write(loop.shared.finished, pickle.dumps(row))
            if perf_counter() > deadline:
                break
    except NeedsNewProcess:
        chunk.needs_new_process = True
    except WumpusError as error:
        chunk.error = error
    chunk.decisions, chunk.thinking, chunk.state_varies = loop.decisions, loop.thinking, history.state_varies
    return chunk


def _forget_games(loop: GameLoop) -> None:
    loop.start_over()
    _history.cache_clear()


def _reset_only(loop: GameLoop, deal: Deal) -> Fingerprint:
    _history(loop).prepare(False)
    return None if loop.reset(Simulation(deal.world, deal.rules), deal) else loop.player.fingerprint()
