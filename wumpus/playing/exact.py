"""An agent's true mean score, over every world. The work itself is in `exact_walk`."""

import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from math import fsum
from time import perf_counter

from wumpus.errors import WumpusError
from wumpus.game.dealing import given
from wumpus.game.game import State
from wumpus.game.vocabulary import Action, Outcome
from wumpus.game.world import World
from wumpus.host.faults import LoadError
from wumpus.host.game_loop import NeedsNewProcess
from wumpus.host.source import Source
from wumpus.host.threads import run_together
from wumpus.host.worker import Worker, WorkerLost
from wumpus.playing.exact_walk import Refusal, SavingFailed, Sums, walk
from wumpus.playing.game_list import GameList, NamedGame
from wumpus.playing.replaying import restart
from wumpus.playing.results import Evaluation
from wumpus.playing.run import Run, SampledRun
from wumpus.playing.world_sets import WorldSpace

_SAMPLE = 500  # games


class ExactRun(Run):
    """An agent that does not load, or cannot be scored exactly, gets an evaluation with an error."""

    def __init__(self, sources: list[Source], game_list: GameList, fresh: bool, keeps_games: bool = False) -> None:
        if game_list.worlds:
            raise WumpusError("An exact score is over every world, so it does not go with a list of worlds.")
        super().__init__(sources, game_list, fresh)
        self._keeps_games = keeps_games
        self.games: list[tuple[float, World, list[Action | None], State]] = []  # only with `keeps_games`
        self._warnings: list[str] = []
        self.rules = game_list.rules
        WorldSpace(self.rules)  # raises an error if the rules deal too many worlds
        self._done: list[Evaluation] = []
        self._faults: dict[str, NamedGame] = {}
        self._shares: list[float] = []

    def progress(self) -> float:
        return (len(self._done) + sum(self._shares)) / len(self.sources)

    def evaluations(self) -> list[Evaluation]:
        waiting = [Evaluation(s.name, s.language, exact=True) for s in self.sources[len(self._done) :]]
        return [replace(each, partial=self.is_partial) for each in self._done + waiting]

    def first_faults(self) -> dict[str, NamedGame]:
        return self._faults

    def description(self) -> str:
        worlds = max((each.games for each in self._done), default=0)
        which = f"all {worlds:,} worlds" if worlds else "every world"
        return f"{'Partial: interrupted. ' if self.is_partial else ''}Exact, over {which}"

    def sample(self, jobs: int) -> Run:
        scored = [source for source, result in zip(self.sources, self._done, strict=False) if result.games]
        run = SampledRun(scored, GameList(self.rules, 0, _SAMPLE), self.fresh)
        run.play(jobs)
        return run

    def _play(self, jobs: int, meanwhile: Callable[[], None]) -> None:
        for source in self.sources:
            started = perf_counter()
            try:
                parts = self._walk(source, jobs, meanwhile)
                result = self._evaluation(source, parts, perf_counter() - started)
            except WumpusError as error:
                why = str(error)
                if isinstance(error, Refusal):
                    why = f"No exact score for {source.name}: {error} Use --games for a sampled score instead."
                elif not isinstance(error, LoadError):
                    self.setup_error = error
                result = Evaluation(source.name, source.language, exact=True, error=why)
            self._shares = []
            self._done.append(result)

    def _walk(self, source: Source, jobs: int, meanwhile: Callable[[], None]) -> list[Sums]:
        """The first worker loads the agent before the others do. It walks the shards of any that fail to load."""
        self._shares, self._warnings = [0.0] * jobs, []
        results: dict[int, tuple[Sums, int]] = {}
        shards, has_loaded = deque(range(jobs)), threading.Event()

        def work(index: int, stop: threading.Event) -> None:
            while index and not has_loaded.wait(0.05):
                if stop.is_set():
                    return
            with Worker(source, self.rules.time_limit, stop) as worker:
                try:
                    worker.start()
                except LoadError:
                    if index:
                        return
                    raise
                self._warnings = worker.warnings
                has_loaded.set()
                with suppress(IndexError):  # no shard is left
                    while True:
                        shard = shards.popleft()
                        results[shard] = self._walk_shard(worker, shard, jobs)

        run_together(jobs, work, meanwhile)
        parts, worlds = [results[shard][0] for shard in range(jobs)], results[0][1]
        if len({part.shared_moves for part in parts}) > 1 or sum(part.worlds for part in parts) != worlds:
            raise Refusal("it plays differently from one process to the next.")
        return parts

    def _walk_shard(self, worker: Worker, shard: int, shards: int, may_save: bool = True) -> tuple[Sums, int]:
        report, fresh = partial(self._shares.__setitem__, shard), self.fresh
        restart(worker)
        try:
            return worker.run(walk, report, self.rules, shard, shards, may_save, fresh, self._keeps_games)
        except SavingFailed:
            return self._walk_shard(worker, shard, shards, may_save=False)
        except NeedsNewProcess:
            if worker.renew():
                return self._walk_shard(worker, shard, shards, may_save)
            raise Refusal("it would need a new process for each game. Use --no-fresh to keep its state.") from None
        except WorkerLost as lost:
            raise Refusal(f"it hangs, or crashes its process. {lost.fault}") from None

    def _evaluation(self, source: Source, parts: list[Sums], seconds: float) -> Evaluation:
        self.games = [game for part in parts for game in part.games or ()]
        weight = fsum(part.weight for part in parts)
        mean = round(fsum(part.score for part in parts) / weight, 8)  # later digits depend on the order of adding
        fault = next((part.fault for part in parts if part.fault), None)
        if fault:
            self._faults[source.name] = NamedGame(given(self.rules, fault[1], 0, tells_odds=True))
        return Evaluation(
            agent=source.name,
            language=source.language,
            games=sum(part.worlds for part in parts),
            mean_score=mean,
            ci95=(mean, mean),
            outcomes={each: round(fsum(part.outcomes[each] for part in parts) / weight, 11) for each in Outcome},
            mean_actions=round(fsum(part.actions for part in parts) / weight, 8),
            seconds=seconds,
            seconds_per_decision=fsum(p.thinking for p in parts) / max(1, sum(p.decisions for p in parts)),
            optimum=self.game_list.optimum,
            exact=True,
            repeatable=True,
            warnings=self._warnings,
            error=fault and str(fault[0]),
        )
