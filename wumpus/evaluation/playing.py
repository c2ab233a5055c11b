"""Playing some games of a batch, one after the other, in one worker."""

from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, partial
from time import perf_counter
from typing import Any

from wumpus.agents.faults import Fault
from wumpus.agents.player import Memory
from wumpus.errors import WumpusError
from wumpus.evaluation.game_list import GameList
from wumpus.game.dealing import Deal
from wumpus.game.game import Simulation, score
from wumpus.game.rules import PublicRules
from wumpus.game.vocabulary import Outcome
from wumpus.workers.game_loop import Decide, GameLoop, NeedsNewProcess
from wumpus.workers.recording import Recording, Row, record
from wumpus.workers.worker import Stopped, Worker, WorkerLost

CHUNK_SECONDS = 0.1  # how long a worker should play between reports

# The agent's memory is inspected after the first 5 games with each outcome, and then after every 97th such game.
_FIRST_GAMES, _THEN_EVERY = 5, 97


@dataclass
class Chunk:
    """The results of the games that a worker was asked to play. It may have played only the first few, or none."""

    rows: list[Row] = field(default_factory=list)
    decisions: int = 0
    thinking: float = 0.0
    keeps_state: bool = False  # two resets left different memories
    cannot_restart: bool = False
    error: WumpusError | None = None  # the next game could not be dealt


def play_games(worker: Worker, games: GameList, fresh: bool) -> Chunk:
    try:
        chunk = worker.run(_play, None, games, fresh, not (fresh or worker.source.is_bundled))
    except WorkerLost as lost:
        rows, outcome = _rows(lost.kept), lost.fault.outcome
        if len(rows) < games.games:
            points = score(games.rules_of(len(rows)), lost.actions, lost.has_arrow, outcome)
            rows.append(Row(outcome, points, lost.actions, lost.fault, lost.games_before))
        return Chunk(rows)
    chunk.rows = _rows(worker.kept())
    if chunk.cannot_restart:
        worker.renew()
    elif any(row.fault and row.fault.needs_new_process for row in chunk.rows[-1:]):
        worker.close()
    return chunk


def record_first_game(worker: Worker, games: GameList, fresh: bool, on_end: Callable[[Recording], None]) -> Chunk:
    """Play and record the first game in `games`, in the same way as `play_games` would play it."""
    try:
        deal = games.deal(0)
    except WumpusError as error:
        return Chunk(error=error)
    play = partial(_play_one, may_keep_state=not (fresh or worker.source.is_bundled))
    with suppress(WorkerLost):  # Then the game is played in a new process.
        fresh = fresh or worker.run(_calls_for_restart, None)
    on_end(recording := record(worker, deal, fresh=fresh, play=play))
    chunk = Chunk([recording.row])
    if not (recording.fault and recording.fault.needs_new_process):
        with suppress(WorkerLost, Stopped):  # The game counts even without these figures.
            chunk.decisions, chunk.thinking, chunk.keeps_state = worker.run(_take_figures, None)
    return chunk


def _rows(kept: list[Any]) -> list[Row]:
    """A worker sends plain values, which are several times as quick to pickle."""
    return [Row(Outcome(outcome), *others) for outcome, *others in kept]


class _Leftovers:
    """What a worker has seen of the state that its agent's reset leaves.

    A crash in the middle of an update can leave something that no reset expects. So the agent starts afresh after a
    crash, unless it has been seen to keep something from games that did not crash.
    """

    def __init__(self, loop: GameLoop) -> None:
        self.keeps_state = False
        self.last_outcome: Outcome | None = None
        self._loop, self._endings = loop, Counter[Outcome | None]()
        self._first_memories: dict[PublicRules, Memory] = {}

    @property
    def calls_for_restart(self) -> bool:
        return self.last_outcome is Outcome.CRASHED and not self.keeps_state

    def look(self, rules: PublicRules) -> None:
        """Call this just after a reset."""
        self._endings[self.last_outcome] += 1
        count = self._endings[self.last_outcome]
        if not self.keeps_state and (count <= _FIRST_GAMES or count % _THEN_EVERY == 0):
            memory = sorted(self._loop.memory())
            self.keeps_state = memory != self._first_memories.setdefault(rules, memory)


_leftovers_of = cache(_Leftovers)


def _calls_for_restart(loop: GameLoop) -> bool:
    return _leftovers_of(loop).calls_for_restart


def _take_figures(loop: GameLoop) -> tuple[int, float, bool]:
    """The decisions and their seconds since the last call, and whether the agent keeps state."""
    figures = loop.decisions, loop.thinking, _leftovers_of(loop).keeps_state
    loop.decisions, loop.thinking = 0, 0.0
    return figures


def _play_one(
    loop: GameLoop, deal: Deal, decide: Decide | None, may_keep_state: bool
) -> tuple[Simulation, Fault | None]:
    leftovers = _leftovers_of(loop)
    game, fault = loop.play(deal, decide, partial(leftovers.look, deal.public) if may_keep_state else None)
    leftovers.last_outcome = game.outcome
    return game, fault


def _play(loop: GameLoop, games: GameList, fresh: bool, may_keep_state: bool) -> Chunk:
    loop.decisions, loop.thinking = 0, 0.0
    chunk, leftovers, deadline = Chunk(), _leftovers_of(loop), perf_counter() + 3 * CHUNK_SECONDS
    try:
        for index in range(games.games):
            deal = games.deal(index)
            if fresh or leftovers.calls_for_restart:
                loop.restart()
            game, fault = _play_one(loop, deal, None, may_keep_state)
            assert game.outcome
            loop.keep((str(game.outcome), game.score, game.actions, fault, loop.games_played - 1))
            if (fault and fault.needs_new_process) or perf_counter() > deadline:
                break
    except NeedsNewProcess:
        chunk.cannot_restart = True
    except WumpusError as error:
        chunk.error = error
    chunk.decisions, chunk.thinking, chunk.keeps_state = _take_figures(loop)
    return chunk
