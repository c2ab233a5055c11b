"""A run scores agents on the same games, for `eval` and `compare`. A sampled run plays a list of games."""

import threading
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable
from functools import partial
from time import perf_counter

from wumpus.errors import WumpusError
from wumpus.host.source import Source
from wumpus.host.threads import MAX_PAUSED, Turns, run_together
from wumpus.host.worker import Worker
from wumpus.playing.batch import Batch, Recorder
from wumpus.playing.game_list import GameList, NamedGame
from wumpus.playing.results import Comparison, Evaluation, comparison
from wumpus.playing.tally import Tally
from wumpus.wording import counted


class Run(ABC):
    """Results are collected while `play` runs. If `play` is interrupted, the finished results are kept."""

    def __init__(self, sources: list[Source], game_list: GameList, fresh: bool) -> None:
        self.sources, self.game_list = sources, game_list
        self.fresh = fresh  # if not, each agent plays all its games in order, in one process
        self.tallies: list[Tally] = []  # each agent's games; empty for an exact run
        self.recorder: Recorder | None = None  # if there is one, no game may be played again
        self.is_partial = True
        self.setup_error: WumpusError | None = None  # SWI-Prolog is missing
        self.stop_error: WumpusError | None = None  # a game could not be dealt, or an agent was unavailable

    def play(self, jobs: int, meanwhile: Callable[[], None] = lambda: None) -> None:
        """`meanwhile` is called ten times a second."""
        self._play(jobs, meanwhile)
        self.is_partial = self.stop_error is not None

    @abstractmethod
    def _play(self, jobs: int, meanwhile: Callable[[], None]) -> None: ...

    @abstractmethod
    def progress(self) -> float: ...

    @abstractmethod
    def evaluations(self) -> list[Evaluation]: ...

    @abstractmethod
    def first_faults(self) -> dict[str, NamedGame]:
        """For each agent with a fault, a game that shows it."""

    @abstractmethod
    def description(self) -> str:
        """Which games these are, for a heading."""

    @abstractmethod
    def sample(self, jobs: int) -> "Run":
        """A sampled run of these agents, from which example games can be taken."""

    def heading(self) -> str:
        in_order = "" if self.fresh else "; no fresh start between games"
        return f"{self.description()}; {self.game_list.rules_in_words}{in_order}"

    def comparison(self) -> Comparison:
        return comparison(self.evaluations(), self.game_list.rules, self.game_list.score_range)


_WORTH_A_WORKER = 0.5  # seconds; with more play left than this, it pays to load the agent in another worker


class SampledRun(Run):
    def __init__(
        self, sources: list[Source], game_list: GameList, fresh: bool, recorder: Recorder | None = None
    ) -> None:
        super().__init__(sources, game_list, fresh)
        self.recorder = recorder
        self.tallies = [Tally(source, game_list, fresh) for source in sources]
        self._batches = [Batch(tally, recorder) for tally in self.tallies]
        self._newcomers = deque(self._batches)
        self._under_way: list[Batch] = []
        self._lock = threading.Lock()

    def common_games(self) -> int:
        return min((len(tally) for tally in self.tallies if len(tally)), default=0)

    def evaluations(self) -> list[Evaluation]:
        games = self.common_games()
        return [tally.evaluation(games, self.is_partial) for tally in self.tallies]

    def first_faults(self) -> dict[str, NamedGame]:
        return {
            tally.source.name: tally.named(tally.first_fault) for tally in self.tallies if tally.first_fault is not None
        }

    def description(self) -> str:
        games = self.game_list
        asked = f"{counted(games.games, 'game')} from {games.origin}"
        return f"Partial: stopped after {self.common_games():,} of {asked}" if self.is_partial else asked

    def sample(self, jobs: int) -> Run:
        return self

    def progress(self) -> float:
        done = sum(self.game_list.games if tally.is_closed else len(tally) for tally in self.tallies)
        return done / (self.game_list.games * len(self.tallies))

    def _play(self, jobs: int, meanwhile: Callable[[], None]) -> None:
        threads = jobs + min(MAX_PAUSED, max(0, len(self._batches) - jobs))
        turns = Turns(jobs, threads, lambda: bool(self._newcomers))
        run_together(threads, partial(self._work, turns), meanwhile)
        self.setup_error = next((batch.setup_error for batch in self._batches if batch.setup_error), None)
        self.stop_error = next((batch.stop_error for batch in self._batches if batch.stop_error), None)

    def _work(self, turns: Turns, _: int, stop: threading.Event) -> None:
        while batch := turns.begin(self._choose, lambda: stop.is_set() or not (self._newcomers or self._under_way)):
            worker = Worker(batch.tally.source, self.game_list.rules.time_limit, stop, turns.give_way)
            try:
                with worker:
                    batch.play(worker)
            finally:
                with self._lock:
                    batch.workers -= 1
                    batch.tally.seconds = perf_counter() - batch.started - worker.paused_seconds
                    if not batch.workers:
                        self._under_way.remove(batch)
                turns.end()

    def _choose(self) -> Batch | None:
        """The batch for a free worker: one that has not begun, or else the slowest that is worth another worker."""
        with self._lock:
            if self._newcomers:
                self._under_way.append(self._newcomers[0])
                batch = self._newcomers.popleft()
                batch.started = perf_counter()
            elif helped := [each for each in self._under_way if each.seconds_a_worker() > _WORTH_A_WORKER]:
                batch = max(helped, key=Batch.seconds_a_worker)
            else:
                return None
            batch.workers += 1
            return batch
