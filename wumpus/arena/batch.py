"""Many games for many agents, on a fixed number of workers."""

import threading
from collections import deque
from collections.abc import Callable
from time import perf_counter

from wumpus.agents.source import Source
from wumpus.arena.crew import run_together
from wumpus.arena.pulse import GAME
from wumpus.arena.recovery import Damaged, recovery_of
from wumpus.arena.seat import Seat
from wumpus.arena.series import Series
from wumpus.arena.tally import Row, Tally
from wumpus.arena.worker import Worker, WorkerLost
from wumpus.cave.game import score
from wumpus.errors import LoadError, WumpusError

MAX_RELOADS = 100  # of one agent, after crashes that left its state damaged

_CHUNK_SECONDS = 0.1  # how long a worker plays between reports
_WORTH_A_WORKER = 0.5  # seconds of games left, for which it pays to load the agent once more
_FEW_GAMES = 50  # before anything is known of an agent's speed, fewer are left to one worker


class _Entry:
    """An agent's games that no worker has taken yet."""

    def __init__(self, tally: Tally) -> None:
        self.tally = tally
        self.waiting = deque([range(tally.series.games)])
        self.workers = self.reloads = 0
        self.played, self.busy = 0, 0.0  # games and seconds, over all its workers
        self.started = 0.0

    def seconds_left(self) -> float:
        games = 0 if self.tally.is_closed else sum(map(len, self.waiting))
        if not self.played:
            return _WORTH_A_WORKER * games / _FEW_GAMES
        return games * self.busy / self.played

    def take(self) -> range | None:
        if self.tally.is_closed or not self.waiting:
            return None
        games = self.waiting.popleft()
        size = max(1, min(4 * self.played, int(_CHUNK_SECONDS * self.played / self.busy))) if self.played else 1
        self.put_back(games[size:])
        return games[:size]

    def put_back(self, *parts: range) -> None:
        self.waiting = deque(sorted([*filter(None, parts), *self.waiting], key=lambda part: part.start))


class Batch:
    """`tallies` fill as `play` goes on, and keep what was finished if it is interrupted."""

    def __init__(self, sources: list[Source], series: Series) -> None:
        self.series = series
        self.tallies = [Tally(source, series) for source in sources]
        self.setup_error: WumpusError | None = None  # SWI-Prolog is missing
        self._entries = [_Entry(tally) for tally in self.tallies]
        self._lock = threading.Lock()

    def progress(self) -> float:
        done = sum(self.series.games if tally.is_closed else len(tally) for tally in self.tallies)
        return done / (self.series.games * len(self.tallies))

    def play(self, jobs: int, meanwhile: Callable[[], None] = lambda: None) -> None:
        for index in range(len(self.series.worlds) if self.series.rules.solvable else 0):
            self.series.deal(index)  # a world that is not solvable is refused before any game
        run_together(jobs, self._work, meanwhile)

    def _work(self, _: int, stop: threading.Event) -> None:
        while not stop.is_set() and (entry := self._choose()):
            try:
                with Worker(entry.tally.source, self.series.rules.time_limit, stop) as worker:
                    self._play_entry(entry, worker)
            finally:
                with self._lock:
                    entry.workers -= 1
                    entry.tally.seconds = perf_counter() - entry.started

    def _choose(self) -> _Entry | None:
        """An agent that has not begun; else the one that needs help most, if a second worker would pay."""
        with self._lock:
            entry = next((each for each in self._entries if not each.started), None)
            if entry:
                entry.started = perf_counter()
            else:
                entry = max(self._entries, key=lambda each: each.seconds_left() / max(1, each.workers))
                if entry.seconds_left() / max(1, entry.workers) < _WORTH_A_WORKER:
                    return None
            entry.workers += 1
            return entry

    def _play_entry(self, entry: _Entry, worker: Worker) -> None:
        while True:
            with self._lock:
                games = entry.take()
            if not games:
                return
            try:
                worker.start()
            except WumpusError as error:
                entry.tally.load_error = str(error)
                self.setup_error = self.setup_error if isinstance(error, LoadError) else error
                return
            entry.tally.warnings = worker.warnings
            self._play_chunk(entry, worker, games)

    def _play_chunk(self, entry: _Entry, worker: Worker, games: range) -> None:
        started, first, is_damaged = perf_counter(), 0, False
        try:
            part, may_reload = self.series.part(games), entry.reloads < MAX_RELOADS
            rows, decisions, thinking, is_damaged = worker.run(_play_games, None, part, may_reload)
        except WorkerLost as lost:
            # The games before the fatal one went down with the worker, and are played again.
            first, fault, decisions, thinking = min(lost.game, len(games) - 1), lost.fault, 0, 0.0
            points = score(self.series.rules, lost.actions, lost.has_arrow, fault.outcome)
            rows = [Row(fault.outcome, points, lost.actions, fault.message, fault.costly)]
        with self._lock:
            entry.put_back(games[:first], games[first + len(rows) :])
            entry.played += len(rows)
            entry.busy += perf_counter() - started
            entry.tally.decisions += decisions
            entry.tally.thinking += thinking
            entry.reloads += is_damaged
            if rows:
                entry.tally.add(games[first], rows)
        if is_damaged or rows[-1].costly:
            worker.close()


def _play_games(seat: Seat, series: Series, may_reload: bool) -> tuple[list[Row], int, float, bool]:
    """In the worker: play the series, or as much of its start as fits in the time between two reports."""
    seat.decisions, seat.thinking = 0, 0.0
    deadline = perf_counter() + 3 * _CHUNK_SECONDS
    rows: list[Row] = []
    recovery = recovery_of(seat)
    for index in range(series.games):
        seat.shared.pulse[GAME] = index
        try:
            game, fault = recovery.play(series.deal(index), may_reload)
        except Damaged:
            return rows, seat.decisions, seat.thinking, True
        assert game.outcome
        rows.append(Row(game.outcome, game.score, game.actions, *((fault.message, fault.costly) if fault else ())))
        if perf_counter() > deadline or (fault and fault.costly):
            break
    return rows, seat.decisions, seat.thinking, False
