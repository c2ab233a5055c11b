"""The results of evaluating one agent, and of comparing several."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from wumpus.display import Displayable
from wumpus.game.vocabulary import DEATHS, FAULTS, Outcome

#: The outcomes as tables and plots show them.
GROUPS = {"won": [Outcome.WON], "left": [Outcome.LEFT], "stalled": [Outcome.STALLED], "died": DEATHS, "faults": FAULTS}


@dataclass(frozen=True)
class Evaluation(Displayable):
    """One agent's results. If it played no game, `games` is 0, the figures are None, and `error` says why."""

    agent: str
    language: str
    games: int = 0
    mean_score: float | None = None
    ci95: tuple[float, float] | None = None
    outcomes: dict[Outcome, float] = field(default_factory=lambda: dict.fromkeys(Outcome, 0.0))
    mean_actions: float | None = None
    seconds: float = 0.0
    seconds_per_decision: float | None = None
    optimum: float | None = None
    exact: bool = False
    error: str | None = None
    scores: Sequence[int] = field(default=(), repr=False)  # game by game; empty for an exact result
    repeatable: bool = True  # false once a game is seen to depend on earlier ones
    partial: bool = False  # the run was cut short
    warnings: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Pair:
    """By how many points a game `a` is ahead of `b`."""

    a: str
    b: str
    difference: float
    ci95: tuple[float, float]


@dataclass(frozen=True)
class Comparison(Displayable):
    """The agents, best first, and the leader against each other agent that played."""

    agents: list[Evaluation]
    pairs: list[Pair]


def shares(result: Evaluation) -> dict[str, float]:
    return {group: sum(result.outcomes[outcome] for outcome in outcomes) for group, outcomes in GROUPS.items()}


def rank(result: Evaluation, among: list[Evaluation]) -> int | None:
    """Equal means share a rank."""
    ahead = sum((other.mean_score or 0) > (result.mean_score or 0) for other in among if other.games)
    return 1 + ahead if result.games else None
