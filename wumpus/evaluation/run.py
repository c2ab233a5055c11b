"""The interface that sampled and exact runs share. A run scores agents on the same games, for `eval` and `compare`."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection

from wumpus.agents.source import Source
from wumpus.errors import WumpusError
from wumpus.evaluation.game_list import GameList
from wumpus.evaluation.recorder import Recorder
from wumpus.evaluation.results import Comparison, Evaluation
from wumpus.evaluation.statistics import comparison
from wumpus.evaluation.tally import Tally
from wumpus.game.named_game import NamedGame


class Run(ABC):
    """Results are collected while `play` runs. If `play` is interrupted, the finished results are kept."""

    def __init__(self, sources: list[Source], game_list: GameList, fresh: Collection[str] = ()) -> None:
        self.sources, self.game_list = sources, game_list
        self.fresh = fresh  # the names of the agents that start each game afresh
        self.tallies: list[Tally] = []  # each agent's games; empty for an exact run
        self.recorder: Recorder | None = None  # if there is one, no game may be played again
        self.is_partial = True
        self.setup_error: WumpusError | None = None  # SWI-Prolog is missing
        self.stop_error: WumpusError | None = None  # a game could not be dealt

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
        afresh = ", each game afresh" + (" for course agents" if len(self.fresh) < len(self.sources) else "")
        return f"{self.description()}; {self.game_list.setting}{(afresh if self.fresh else '')}"

    def comparison(self) -> Comparison:
        return comparison(self.evaluations(), self.game_list.rules, self.game_list.score_range)
