"""Plays one agent's games in a sampled run. The results are the same for any number of workers.

Games are shared among workers only if they cannot depend on each other. That holds when each game starts afresh, and
for a bundled agent, whose reset is tested. Any other agent plays all its games in order, in one worker.
With a recorder, no game is played a second time.
"""

import threading
from collections import deque
from functools import partial
from time import perf_counter

from wumpus.agents.faults import LoadError
from wumpus.errors import MachineFault, WumpusError
from wumpus.evaluation.audit import audit
from wumpus.evaluation.playing import CHUNK_SECONDS, Chunk, play_games, record_first_game
from wumpus.evaluation.recorder import Recorder
from wumpus.evaluation.tally import Tally
from wumpus.workers.replaying import diagnosis, shortened
from wumpus.workers.worker import Worker


class Batch:
    def __init__(self, tally: Tally, fresh: bool, recorder: Recorder | None = None) -> None:
        self.tally, self._fresh, self._recorder = tally, fresh, recorder
        self.workers = 0  # the number of workers that are now assigned to this batch
        self.started = 0.0
        self.setup_error: WumpusError | None = None  # SWI-Prolog is missing
        self.dealing_error: WumpusError | None = None
        self._games = tally.game_list
        self._waiting = deque([range(self._games.games)])
        self._end = self._games.games  # lowered to the index of the first game that cannot be dealt
        self._played, self._busy = 0, 0.0  # games and seconds, over all its workers
        self._playing = 0  # the number of workers that have loaded the agent and are playing
        self._may_share = self._is_independent = fresh or tally.source.is_bundled
        self._keeps_state = False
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
        if not is_last:
            return
        if not self._recorder:
            if not self._is_independent:
                audit(worker, self.tally, self._keeps_state)
            self._explain_first_fault(worker)
        elif self._keeps_state:
            self.tally.warnings.append(
                "The agent's reset leaves something from earlier games. With --record no game is played again, so it "
                "is not known whether that made a difference. Use --fresh to start each game anew."
            )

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

    def _play_some(self, worker: Worker, games: range) -> Chunk:
        if self._recorder:
            on_end = partial(self._recorder.add, self.tally.source, games.start)
            return record_first_game(worker, self._games.part(games[:1]), self._fresh, on_end)
        return play_games(worker, self._games.part(games), self._fresh)

    def _take(self) -> range | None:
        with self._lock:
            if self.tally.is_closed or not self._waiting:
                return None
            games = self._waiting.popleft()
            size = max(1, min(4 * self._played, int(CHUNK_SECONDS * self._played / self._busy))) if self._played else 1
            self._put_back(games[size:])
            return games[:size]

    def _put_back(self, games: range) -> None:
        self._waiting = deque(sorted([*filter(None, [games]), *self._waiting], key=lambda part: part.start))

    def _note(self, chunk: Chunk, games: range, seconds: float, paused: float) -> None:
        self._played += len(chunk.rows)
        self._busy += seconds
        self._keeps_state |= chunk.keeps_state
        self.tally.decisions += chunk.decisions
        self.tally.thinking += min(chunk.thinking, seconds) if paused else chunk.thinking
        self.tally.add(games.start, chunk.rows)
        self._put_back(rest := games[len(chunk.rows) :])
        if chunk.error and rest.start <= self._end:
            self.dealing_error, self._end = chunk.error, rest.start
        self._waiting = deque(part for part in self._waiting if part.start < self._end)

    def _explain_first_fault(self, worker: Worker) -> None:
        """Find which earlier games are needed to reproduce the first fault, and the line at which the fault occurs."""
        tally, index = self.tally, self.tally.first_fault
        if index is not None:
            game = tally.first_faults_game = shortened(worker, tally.named(index), tally.row(index))
            worker.close()
            if fault := diagnosis(tally.source, game, tally.row(index), worker.stop):
                tally.set_fault(index, fault)
