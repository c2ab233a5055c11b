"""Plays one agent's games in a sampled run. The results are the same for any number of workers.

Fresh games cannot depend on each other, so they are shared among workers. Otherwise one worker plays them in order.
With a recorder, no game is played a second time.
"""

import os
import pickle
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from time import perf_counter
from typing import Any, BinaryIO

from wumpus.errors import MachineFault, Unavailable, WumpusError
from wumpus.game.game import penalty
from wumpus.game.vocabulary import Outcome
from wumpus.host.faults import LoadError
from wumpus.host.game_loop import GameLoop, NeedsNewProcess
from wumpus.host.source import Source
from wumpus.host.worker import Stopped, Worker, WorkerLost
from wumpus.playing.game_list import GameList
from wumpus.playing.recording import Recording, Row, record
from wumpus.playing.replaying import diagnosis
from wumpus.playing.tally import Tally


class Recorder:
    """Passes each finished game to `on_game`. If `store`, an empty file, is given, games can be read back later.

    The games in `earlier`, by their agent's name and their index, are not played again.
    """

    def __init__(
        self,
        on_game: Callable[[Source, int, Recording], None],
        earlier: dict[tuple[str, int], Recording],
        store: BinaryIO | None = None,
    ) -> None:
        self._on_game, self._earlier, self._store = on_game, earlier, store
        self._offsets: dict[tuple[str, int], int] = {}
        self._lock = threading.Lock()

    def game(self, source: Source, game: int, play: Callable[[], Recording]) -> Recording:
        earlier = self._earlier.pop((source.name, game), None)
        recording = earlier or play()
        with self._lock:
            if not earlier:
                self._on_game(source, game, recording)
            if self._store:
                try:
                    self._offsets[source.name, game] = self._store.seek(0, os.SEEK_END)
                    pickle.dump(recording, self._store)
                    self._store.flush()
                except OSError as error:
                    raise WumpusError(f"Cannot keep the games for the report: {error.strerror}.") from None
        return recording

    def recording(self, source: Source, game: int) -> Recording:
        assert self._store
        self._store.seek(self._offsets[source.name, game])
        recording: Recording = pickle.load(self._store)
        return recording


_CHUNK_SECONDS = 0.1  # how long a worker should play between reports
_REPEATED_GAMES, _REPEAT_SECONDS = 12, 2.0  # the most that is played again, to see whether the agent's games repeat


@dataclass
class _Chunk:
    """The results of the games that a worker was asked to play. It may have played only the first few, or none."""

    rows: list[Row] = field(default_factory=list)
    decisions: int = 0
    thinking: float = 0.0
    cannot_restart: bool = False
    error: WumpusError | None = None  # the next game could not be dealt, or the agent was unavailable


def _play_games(worker: Worker, games: GameList, fresh: bool) -> _Chunk:
    try:
        chunk = worker.run(_play_in_worker, None, games, fresh)
    except WorkerLost as lost:
        rows, outcome = _rows(lost.kept), lost.fault.outcome
        if len(rows) < games.games:
            points = lost.score + penalty(games.rules_of(len(rows)), outcome)
            rows.append(Row(outcome, points, lost.actions, lost.fault))
        return _Chunk(rows)
    chunk.rows = _rows(worker.kept())
    if chunk.cannot_restart:
        worker.renew()
    elif any(row.fault and row.fault.needs_new_process for row in chunk.rows[-1:]):
        worker.close()
    return chunk


def _rows(kept: list[Any]) -> list[Row]:
    """A worker sends plain values, which are several times as quick to pickle."""
    return [Row(Outcome(outcome), *others) for outcome, *others in kept]


def _play_in_worker(loop: GameLoop, games: GameList, fresh: bool) -> _Chunk:
    chunk, deadline = _Chunk(), perf_counter() + 3 * _CHUNK_SECONDS
    try:
        for index in range(games.games):
            try:
                play = partial(loop.play, games.deal(index))
            except WumpusError as error:
                chunk.error = error
                break
            game, fault = loop.afresh(play) if fresh else play()
            loop.keep((str(game.outcome), game.score, game.actions, fault))
            if (fault and fault.needs_new_process) or perf_counter() > deadline:
                break
    except NeedsNewProcess:
        chunk.cannot_restart = True
    except Unavailable as error:
        chunk.error = error
    chunk.decisions, chunk.thinking = _take_figures(loop)
    return chunk


def _take_figures(loop: GameLoop) -> tuple[int, float]:
    """The number of decisions since the last call, and their seconds."""
    figures = loop.decisions, loop.thinking
    loop.decisions, loop.thinking = 0, 0.0
    return figures


class Batch:
    def __init__(self, tally: Tally, recorder: Recorder | None = None) -> None:
        self.tally, self._recorder = tally, recorder
        self.workers = 0  # the number of workers that are now assigned to this batch
        self.started = 0.0
        self.setup_error: WumpusError | None = None  # SWI-Prolog is missing
        self.stop_error: WumpusError | None = None
        self._games = tally.game_list
        self._waiting = deque([range(self._games.games)])
        self._end = self._games.games  # lowered to the index of the first game that cannot be dealt or played
        self._played, self._busy = 0, 0.0  # games and seconds, over all its workers
        self._playing = 0  # the number of workers that have loaded the agent and are playing
        self._may_share = tally.fresh
        self._lock = threading.Lock()

    def seconds_a_worker(self) -> float:
        """The estimated time that each of this batch's workers still needs, or 0 if another worker could not help."""
        with self._lock:
            if not (self._played and self._may_share and self._playing) or self.tally.is_closed:
                return 0
            return sum(map(len, self._waiting)) * self._busy / self._played / self.workers

    def play(self, worker: Worker) -> None:
        try:
            worker.start()
        except WumpusError as error:
            self._may_share = False  # Add no more workers. Any worker that has loaded the agent goes on.
            if not self._played:
                self.tally.load_error = str(error)
                self.setup_error = None if isinstance(error, LoadError) else error
            return
        with self._lock:
            self.tally.warnings = self.tally.warnings or list(worker.warnings)
            self._playing += 1
        self._play_share(worker)
        with self._lock:
            self._playing -= 1
            is_last = not self._playing and self.tally.is_closed
        if is_last and not (self._recorder or self.tally.load_error):
            if self.tally.fresh:
                with suppress(LoadError, Unavailable):  # There is then nothing to compare.
                    self._play_first_games_again(worker)
            with suppress(Unavailable):
                self._explain_first_fault(worker)

    def _play_share(self, worker: Worker) -> None:
        while games := self._take():
            started, paused = perf_counter(), worker.paused_seconds
            try:
                chunk = self._play_some(worker, games)
            except LoadError as error:
                with self._lock:
                    self.tally.forfeit(error.faults[0], f"it failed to load a second time ({error.faults[0]})")
                return
            except MachineFault as trouble:
                self.tally.load_error = str(trouble)
                worker.close()
                return
            paused = worker.paused_seconds - paused
            with self._lock:
                self._note(chunk, games, max(1e-6, perf_counter() - started - paused), paused)

    def _play_some(self, worker: Worker, games: range) -> _Chunk:
        if not self._recorder:
            return _play_games(worker, self._games.part(games), self.tally.fresh)
        try:
            deal = self._games.deal(games.start)
        except WumpusError as error:
            return _Chunk(error=error)
        try:
            recording = self._recorder.game(
                self.tally.source, games.start, partial(record, worker, deal, fresh=self.tally.fresh)
            )
        except Unavailable as error:
            return _Chunk(error=error)
        chunk = _Chunk([recording.row])
        if not (recording.fault and recording.fault.needs_new_process):
            with suppress(WorkerLost, Stopped):  # The game counts even without these figures.
                chunk.decisions, chunk.thinking = worker.run(_take_figures, None)
        return chunk

    def _take(self) -> range | None:
        with self._lock:
            if self.tally.is_closed or not self._waiting:
                return None
            games = self._waiting.popleft()
            size = max(1, min(4 * self._played, int(_CHUNK_SECONDS * self._played / self._busy))) if self._played else 1
            self._put_back(games[size:])
            return games[:size]

    def _put_back(self, games: range) -> None:
        self._waiting = deque(sorted([*filter(None, [games]), *self._waiting], key=lambda part: part.start))

    def _note(self, chunk: _Chunk, games: range, seconds: float, paused: float) -> None:
        self._played += len(chunk.rows)
        self._busy += seconds
        self.tally.decisions += chunk.decisions
        self.tally.thinking += min(chunk.thinking, seconds) if paused else chunk.thinking
        self.tally.add(games.start, chunk.rows)
        self._put_back(rest := games[len(chunk.rows) :])
        if chunk.error and rest.start <= self._end:
            self.stop_error, self._end = chunk.error, rest.start
        self._waiting = deque(part for part in self._waiting if part.start < self._end)

    def _play_first_games_again(self, worker: Worker) -> None:
        """Find out whether the games repeat. A game that ran out of time or memory depends on the machine."""
        tally, deadline = self.tally, worker.used_seconds + _REPEAT_SECONDS
        for game in range(min(_REPEATED_GAMES, tally.played)):
            first = tally.row(game)
            if first.fault and first.fault.needs_new_process:
                continue
            again = record(worker, self._games.deal(game), output=False).row
            if again.outcome is not Outcome.TIMEOUT:
                tally.repeatable = again[:3] == first[:3]
            if tally.repeatable is False:
                tally.warnings.append(
                    f"The agent's games do not repeat: the game of {self._games.name(game)} scored {first.score} "
                    f"({first.outcome}), and then {again.score} ({again.outcome}). Does the agent read the clock, keep "
                    "a file, or draw from a random generator that is not seeded for it, such as Java's or PyTorch's?"
                )
                return
            if worker.used_seconds > deadline:
                return

    def _explain_first_fault(self, worker: Worker) -> None:
        tally, index = self.tally, self.tally.first_fault
        worker.close()
        if index is not None and (fault := diagnosis(tally.source, tally.named(index), tally.row(index), worker.stop)):
            tally.set_fault(index, fault)
