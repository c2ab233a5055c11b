"""Agents against the same games, sampled or exact: the one job behind `eval` and `compare`."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from wumpus.agents.recognising import is_from_course
from wumpus.agents.source import Source
from wumpus.arena.batch import Batch
from wumpus.arena.crew import job_count
from wumpus.arena.results import Comparison, Evaluation, comparison, evaluation
from wumpus.arena.series import Series
from wumpus.cave.world_file import WorldFile
from wumpus.errors import WumpusError

if TYPE_CHECKING:
    from wumpus.arena.exact import ExactRun


def default_rules(sources: Sequence[Source], worlds: Sequence[WorldFile]) -> tuple[str, str | None]:
    """The preset to use when none is named, and the file that calls for it. The courses play by the textbook."""
    name = next((world.name for world in worlds if world.from_course), None)
    name = name or next((source.name for source in sources if is_from_course(source)), None)
    return "aima" if name else "projog", name


class Contest:
    def __init__(self, sources: list[Source], series: Series, exact: bool) -> None:
        self.sources, self.series = sources, series
        self.run: Batch | ExactRun
        if not exact:
            self.run = Batch(sources, series)
        elif series.worlds:
            raise WumpusError("An exact score is over every world, so it does not go with a list of worlds.")
        else:
            from wumpus.arena import exact as exact_scores

            self.run = exact_scores.ExactRun(sources, series.rules)

    def play(self, jobs: int | None, meanwhile: Callable[[], None] = lambda: None) -> None:
        """After a `KeyboardInterrupt` from here, `comparison` has the games that were finished."""
        self.run.play(job_count(jobs), meanwhile)

    def warnings(self) -> list[str]:
        if isinstance(self.run, Batch):
            return [warning for tally in self.run.tallies for warning in tally.warnings]
        return [warning for warnings in self.run.warnings.values() for warning in warnings]

    def comparison(self) -> Comparison:
        if isinstance(self.run, Batch):
            evaluations = [evaluation(tally) for tally in self.run.tallies]
        else:
            unfinished = self.sources[len(self.run.evaluations) :]
            evaluations = self.run.evaluations + [Evaluation(s.name, s.language, exact=True) for s in unfinished]
        return comparison(evaluations, self.series.rules)
