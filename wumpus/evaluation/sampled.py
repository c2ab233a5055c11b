"""Many games for many agents, on a fixed number of workers."""

import threading
from collections import deque
from collections.abc import Callable
from time import perf_counter

from wumpus.agents.faults import LoadError
from wumpus.agents.source import Source
from wumpus.errors import WumpusError
from wumpus.evaluation.game_list import GameChoice, GameList
from wumpus.evaluation.recovery import Damaged, recovery_of
from wumpus.evaluation.results import Evaluation
from wumpus.evaluation.run import Run
from wumpus.evaluation.tally import Row, Tally
from wumpus.game.game import score
from wumpus.wording import counted
from wumpus.workers.game_loop import GameLoop
from wumpus.workers.status import GAME
from wumpus.workers.threads import run_together
from wumpus.workers.worker import Worker, WorkerLost

MAX_RELOADS = 100  # of one agent, after crashes that left its state damaged

_CHUNK_SECONDS = 0.1  # how long a worker plays between reports
_WORTH_A_WORKER = 0.5  # seconds of games left, for which it pays to load the agent once more
_FEW_GAMES = 50  # before anything is known of an agent's speed, fewer are left to one worker


class _Entry:
    """An agent's games that no worker has taken yet."""

    def __init__(self, tally: Tally) -> None:
        self.tally = tally
        self.waiting = deque([range(tally.game_list.games)])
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


class SampledRun(Run):
    def __init__(self, sources: list[Source], game_list: GameList) -> None:
        super().__init__(sources, game_list)
        self.tallies = [Tally(source, game_list) for source in sources]
        self._entries = [_Entry(tally) for tally in self.tallies]
        self._lock = threading.Lock()

    def evaluations(self) -> list[Evaluation]:
        return [tally.evaluation() for tally in self.tallies]

    def first_faults(self) -> dict[str, GameChoice]:
        return {t.source.name: self.game_list.choice(t.first_fault) for t in self.tallies if t.first_fault is not None}

    def description(self, partial: bool) -> str:
        games, played = self.game_list, [len(tally) for tally in self.tallies]
        asked = f"{counted(games.games, 'game')} from {'world files' if games.worlds else f'seed {games.seed}'}"
        finished = " to ".join(f"{number:,}" for number in sorted({min(played), max(played)}))
        return f"Partial: interrupted after {finished} of {asked}" if partial else asked

    def sample(self, jobs: int) -> Run:
        return self

    def progress(self) -> float:
        done = sum(self.game_list.games if tally.is_closed else len(tally) for tally in self.tallies)
        return done / (self.game_list.games * len(self.tallies))

    def play(self, jobs: int, meanwhile: Callable[[], None] = lambda: None) -> None:
        for index in range(len(self.game_list.worlds) if self.game_list.rules.solvable else 0):
            self.game_list.deal(index)  # a world that is not solvable is refused before any game
        run_together(jobs, self._work, meanwhile)

    def _work(self, _: int, stop: threading.Event) -> None:
        while not stop.is_set() and (entry := self._choose()):
            try:
                with Worker(entry.tally.source, self.game_list.rules.time_limit, stop) as worker:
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
            self.warnings[entry.tally.source.name] = worker.warnings
            self._play_chunk(entry, worker, games)

    def _play_chunk(self, entry: _Entry, worker: Worker, games: range) -> None:
        started, first, is_damaged = perf_counter(), 0, False
        try:
            part, may_reload = self.game_list.part(games), entry.reloads < MAX_RELOADS
            rows, decisions, thinking, is_damaged = worker.run(_play_games, None, part, may_reload)
        except WorkerLost as lost:
            # The games before the fatal one went down with the worker, and are played again.
            first, fault, decisions, thinking = min(lost.game, len(games) - 1), lost.fault, 0, 0.0
            points = score(self.game_list.rules, lost.actions, lost.has_arrow, fault.outcome)
            rows = [Row(fault.outcome, points, lost.actions, fault)]
        with self._lock:
            entry.put_back(games[:first], games[first + len(rows) :])
            entry.played += len(rows)
            entry.busy += perf_counter() - started
            entry.tally.decisions += decisions
            entry.tally.thinking += thinking
            entry.reloads += is_damaged
            if rows:
                entry.tally.add(games[first], rows)
        if is_damaged or (rows[-1].fault and rows[-1].fault.needs_new_process):
            worker.close()


def _play_games(loop: GameLoop, game_list: GameList, may_reload: bool) -> tuple[list[Row], int, float, bool]:
    """In the worker: play the game_list, or as much of its start as fits in the time between two reports."""
    loop.decisions, loop.thinking = 0, 0.0
    deadline = perf_counter() + 3 * _CHUNK_SECONDS
    rows: list[Row] = []
    recovery = recovery_of(loop)
    for index in range(game_list.games):
        loop.shared.status[GAME] = index
        try:
            game, fault = recovery.play(game_list.deal(index), may_reload)
        except Damaged:
            return rows, loop.decisions, loop.thinking, True
        assert game.outcome
        rows.append(Row(game.outcome, game.score, game.actions, fault))
        if perf_counter() > deadline or (fault and fault.needs_new_process):
            break
    return rows, loop.decisions, loop.thinking, False
