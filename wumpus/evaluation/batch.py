"""One agent's games in a sampled run, shared among workers so that their number changes no figure.

Unless each game starts afresh, the figure is that of one process that plays the games in order. Where one worker's
games follow another's, both reset for the game at the border. If that leaves the same state, neither can have mattered
to the other. If not, the batch begins again, in one worker.
"""

import threading
from collections import deque
from collections.abc import Iterator
from random import Random
from time import perf_counter

from wumpus.agents.faults import LoadError
from wumpus.errors import WumpusError
from wumpus.evaluation.playing import CHUNK_SECONDS, Chunk, Fingerprint, play_games, start_over, state_before
from wumpus.evaluation.tally import Row, Tally
from wumpus.workers.observing import diagnosis
from wumpus.workers.worker import Worker

_AUDIT_SECONDS = 2.0  # or a quarter of the batch's time


class Batch:
    def __init__(self, tally: Tally, fresh: bool) -> None:
        self.tally, self.fresh = tally, fresh
        self.workers = 0  # that were sent here, and have not left
        self.started = 0.0
        self.setup_error: WumpusError | None = None  # SWI-Prolog is missing
        self.dealing_error: WumpusError | None = None
        self._games = tally.game_list
        self._waiting = deque([range(self._games.games)])
        self._end = self._games.games  # or the first game that cannot be dealt
        self._played, self._busy = 0, 0.0  # games and seconds, over all its workers
        self._playing: list[Worker] = []
        self._only: Worker | None = None  # the one that must play all games
        self._may_share = True
        self._borders: dict[int, Fingerprint] = {}  # of which one side has been seen
        self._state_varies = self._is_audited = False
        self._lock = threading.Lock()

    def seconds_a_worker(self) -> float:
        """The time that each of its workers still needs. 0 if another would be of no help."""
        with self._lock:
            if not (self._played and self._may_share and self._playing) or self.tally.is_closed:
                return 0
            return sum(map(len, self._waiting)) * self._busy / self._played / self.workers

    def play(self, worker: Worker) -> None:
        try:
            worker.start()
        except WumpusError as error:
            self._may_share = False  # its first worker, if it has one, goes on alone
            if not self._played:
                self.tally.load_error = str(error)
                self.setup_error = None if isinstance(error, LoadError) else error
            return
        self.tally.warnings = self.tally.warnings or list(worker.warnings)
        with self._lock:
            self._playing.append(worker)
        try:
            if self._play_share(worker) and self._state_varies and not self._is_audited:
                self._audit(worker)
        except LoadError as error:
            with self._lock:
                if worker in self._playing:
                    self._playing.remove(worker)
                    self.tally.forfeit(error.faults[0], f"it failed to load a second time ({error.faults[0]})")

    def find_first_faults_line(self, stop: threading.Event) -> None:
        tally, game = self.tally, self.tally.first_fault
        if game is not None and tally.is_closed and not self._playing and (fault := tally.row(game).fault):
            tally.set_fault(
                game, diagnosis(tally.source, [self._games.deal(game)], fault, tally.row(game).actions, stop)
            )

    def _play_share(self, worker: Worker) -> bool:
        """The result is whether this worker was the last to finish."""
        reached, was_only = 0, False  # the game that would follow those that this worker has played
        while True:
            if self._only is worker and not was_only:
                start_over(worker)
                reached, was_only = 0, True
            games = self._take(worker)
            follows = games and games.start == reached
            if not (follows or self.fresh or self._only) and 0 < reached < self._games.games and not self.dealing_error:
                self._at_border(worker, reached, state_before(worker, self._games.deal(reached)))
            if self._only and not was_only:
                if self._only is worker:
                    continue
                games = None
            if not games:
                with self._lock:
                    self._playing.remove(worker)
                    return not self._playing
            reached = games.start + self._play_chunk(worker, games, not (follows or self.fresh))

    def _take(self, worker: Worker) -> range | None:
        with self._lock:
            if self.tally.is_closed or not self._waiting or self._only not in (None, worker):
                return None
            games = self._waiting.popleft()
            size = max(1, min(4 * self._played, int(CHUNK_SECONDS * self._played / self._busy))) if self._played else 1
            self._put_back(games[size:])
            return games[:size]

    def _put_back(self, games: range) -> None:
        self._waiting = deque(sorted([*filter(None, [games]), *self._waiting], key=lambda part: part.start))

    def _play_chunk(self, worker: Worker, games: range, at_border: bool) -> int:
        """The result is how many of the games were played."""
        started, paused = perf_counter(), worker.paused_seconds
        states: list[Fingerprint] = []
        chunk = play_games(worker, self._games.part(games), self.fresh, states.append if at_border else None)
        paused = worker.paused_seconds - paused
        with self._lock:
            if self._only not in (None, worker):
                return 0  # the batch has begun again meanwhile
            self._note(chunk, games, max(1e-6, perf_counter() - started - paused), paused)
        if at_border:
            self._at_border(worker, games.start, states[-1] if states else None)
        return len(chunk.rows)

    def _note(self, chunk: Chunk, games: range, seconds: float, paused: float) -> None:
        self._played += len(chunk.rows)
        self._busy += seconds
        self._state_varies |= chunk.state_varies
        self.tally.decisions += chunk.decisions
        self.tally.thinking += min(chunk.thinking, seconds) if paused else chunk.thinking
        self.tally.add(games.start, chunk.rows)
        self._put_back(rest := games[len(chunk.rows) :])
        if chunk.error and rest.start <= self._end:
            self.dealing_error, self._end = chunk.error, rest.start
        self._waiting = deque(part for part in self._waiting if part.start < self._end)

    def _at_border(self, worker: Worker, game: int, state: Fingerprint) -> None:
        with self._lock:
            if game not in self._borders:
                self._borders[game] = state
            elif (self._borders.pop(game) != state or state is None) and not self._only:
                self._only, self._may_share, self._state_varies = worker, False, True
                self._waiting = deque([range(self._games.games)])
                self.tally.clear()

    def _audit(self, worker: Worker) -> None:
        """A state that varies may do no harm. Play the games again, each from the start, while there is time."""
        self._is_audited = True
        tally, deadline = self.tally, perf_counter() + max(_AUDIT_SECONDS, self._busy / 4)
        size = max(1, int(CHUNK_SECONDS * self._played / self._busy))
        parts = [range(start, min(start + size, tally.played)) for start in range(1, tally.played, size)]
        Random(0).shuffle(parts)
        for done, part in enumerate(parts):
            if perf_counter() > deadline:
                tally.warnings.append(
                    f"Its reset leaves something from earlier games. That made no difference in the "
                    f"{done / len(parts):.0%} of its games that were played again, but may in others. "
                    "--fresh rules it out."
                )
                return
            games = [game for game in part if not ((fault := tally.row(game).fault) and fault.needs_new_process)]
            for game, alone in zip(games, self._fresh_rows(worker, games), strict=True):
                if alone[:3] != tally.row(game)[:3]:
                    self._warn_of(game, alone, *self._fresh_rows(worker, [game]))
                    return

    def _warn_of(self, game: int, alone: Row, alone_again: Row) -> None:
        scored = self.tally.row(game).score
        which = f"the game of {self._games.name(game)} scored {scored} here, and {alone.score} as a first game"
        self.tally.repeatable = False
        self.tally.warnings.append(
            f"Its games depend on earlier ones: {which}. The figure is for all games in order, in one process. "
            "--fresh starts each game anew, and `wumpus check` can tell what the reset forgets."
            if alone_again[:3] == alone[:3]
            else f"Its games do not repeat: {which}. Does it ask the clock or the system, or keep a file?"
        )

    def _fresh_rows(self, worker: Worker, games: list[int]) -> Iterator[Row]:
        while games:
            in_a_row = sum(game == games[0] + place for place, game in enumerate(games))
            rows = play_games(worker, self._games.part(range(games[0], games[0] + in_a_row)), True).rows
            yield from rows
            games = games[len(rows) :]
