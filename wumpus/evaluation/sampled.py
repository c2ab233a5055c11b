"""Many games for many agents, on a fixed number of workers."""

import threading
from collections import deque
from collections.abc import Callable, Collection
from functools import partial
from time import perf_counter

from wumpus.agents.source import Source
from wumpus.evaluation.batch import Batch
from wumpus.evaluation.game_list import GameList
from wumpus.evaluation.recorder import Recorder
from wumpus.evaluation.results import Evaluation
from wumpus.evaluation.run import Run
from wumpus.evaluation.tally import Tally
from wumpus.game.named_game import NamedGame
from wumpus.wording import counted
from wumpus.workers.threads import run_together
from wumpus.workers.turns import MAX_PAUSED, Turns
from wumpus.workers.worker import Worker

_WORTH_A_WORKER = 0.5  # seconds; with more play left than this, it pays to load the agent in another worker


class SampledRun(Run):
    def __init__(
        self, sources: list[Source], game_list: GameList, fresh: Collection[str] = (), recorder: Recorder | None = None
    ) -> None:
        super().__init__(sources, game_list, fresh)
        self.recorder = recorder
        self.tallies = [Tally(source, game_list) for source in sources]
        self._batches = [Batch(tally, tally.source.name in fresh, recorder) for tally in self.tallies]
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
            tally.source.name: tally.first_faults_game or tally.named(tally.first_fault)
            for tally in self.tallies
            if tally.first_fault is not None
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
        self.stop_error = next((batch.dealing_error for batch in self._batches if batch.dealing_error), None)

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
