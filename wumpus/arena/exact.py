"""An agent's true mean score, over every world. The work itself is in `exact_walk`."""

import threading
from collections.abc import Callable
from functools import partial
from math import fsum
from time import perf_counter

from wumpus.agents.source import Source
from wumpus.arena.crew import run_together
from wumpus.arena.exact_walk import Refusal, SavingFailed, Sums, walk
from wumpus.arena.results import Evaluation
from wumpus.arena.worker import Worker, WorkerLost
from wumpus.cave.layouts import Census
from wumpus.cave.rules import Rules, optimum
from wumpus.cave.words import Outcome
from wumpus.cave.world import World
from wumpus.errors import LoadError, WumpusError


class ExactRun:
    """`evaluations` grows as `play` goes on. An agent that does not load, or is refused, gets one with an error."""

    def __init__(self, sources: list[Source], rules: Rules) -> None:
        Census(rules)  # refuses too many worlds
        self.sources, self.rules = sources, rules
        self.evaluations: list[Evaluation] = []
        self.warnings: dict[str, list[str]] = {}
        self.faulty_worlds: dict[str, World] = {}  # for each agent with a fault, a world that shows it
        self.setup_error: WumpusError | None = None  # SWI-Prolog is missing
        self._shares: list[float] = []

    def progress(self) -> float:
        return (len(self.evaluations) + sum(self._shares)) / len(self.sources)

    def play(self, jobs: int, meanwhile: Callable[[], None] = lambda: None) -> None:
        for source in self.sources:
            started = perf_counter()
            try:
                try:
                    parts = self._walk(source, jobs, meanwhile, may_save=True)
                except SavingFailed:
                    parts = self._walk(source, jobs, meanwhile, may_save=False)
                result = self._evaluation(source, parts, perf_counter() - started)
            except WumpusError as error:
                why = str(error)
                if isinstance(error, Refusal):
                    why = f"No exact score for {source.name}: {error} Sample it with --games instead."
                elif not isinstance(error, LoadError):
                    self.setup_error = error
                result = Evaluation(source.name, source.language, exact=True, error=why)
            self._shares = []
            self.evaluations.append(result)

    def _walk(self, source: Source, jobs: int, meanwhile: Callable[[], None], may_save: bool) -> list[Sums]:
        shares = self._shares = [0.0] * jobs
        results: dict[int, tuple[Sums, int]] = {}

        def work(shard: int, stop: threading.Event) -> None:
            with Worker(source, self.rules.time_limit, stop) as worker:
                try:
                    report = partial(shares.__setitem__, shard)
                    results[shard] = worker.run(walk, report, self.rules, shard, jobs, may_save)
                except WorkerLost as lost:
                    raise Refusal(f"it hangs, or takes down its process. {lost.fault.message}") from None
                self.warnings[source.name] = worker.warnings

        run_together(jobs, work, meanwhile)
        parts, worlds = [results[shard][0] for shard in range(jobs)], results[0][1]
        if len({part.shared_moves for part in parts}) > 1 or sum(part.worlds for part in parts) != worlds:
            raise Refusal("it plays differently from one process to the next.")
        return parts

    def _evaluation(self, source: Source, parts: list[Sums], seconds: float) -> Evaluation:
        weight = fsum(part.weight for part in parts)
        mean = round(fsum(part.score for part in parts) / weight, 8)  # beyond that, the order of adding shows
        fault = next((part.fault for part in parts if part.fault), None)
        if fault:
            self.faulty_worlds[source.name] = fault[1]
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
            optimum=optimum(self.rules),
            exact=True,
            error=fault and fault[0],
        )
