"""The results of evaluating one agent, and of comparing several."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass, field

from wumpus.display import Displayable
from wumpus.game.vocabulary import DEATHS, FAULTS, Outcome
from wumpus.wording import counted, percent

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

    def _as_text(self) -> str:
        if self.mean_score is None:
            return f"{self.agent} played no game. {self.error}"
        interval = f" {_interval(self.ci95)}" if self.ci95 and not self.exact else ""
        games = counted(self.games, "world" if self.exact else "game")
        outcomes = ", ".join(f"{group} {percent(share)}" for group, share in shares(self).items())
        figures = f"{self.agent}: mean score {self.mean_score:.1f}{interval} over {games}; {outcomes}."
        return "\n".join([figures, *self.warnings])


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

    def _as_text(self) -> str:
        leads = [
            f"{a} is ahead of {b} by {lead:.1f} {_interval(ci95)}." for a, b, lead, ci95 in map(astuple, self.pairs)
        ]
        return "\n".join([*(agent._as_text() for agent in self.agents), *leads])


def _interval(ci95: tuple[float, float]) -> str:
    return f"(95%: {ci95[0]:.1f} to {ci95[1]:.1f})"


def shares(result: Evaluation) -> dict[str, float]:
    return {group: sum(result.outcomes[outcome] for outcome in outcomes) for group, outcomes in GROUPS.items()}


def rank(result: Evaluation, among: list[Evaluation]) -> int | None:
    """Equal means share a rank."""
    ahead = sum((other.mean_score or 0) > (result.mean_score or 0) for other in among if other.games)
    return 1 + ahead if result.games else None
