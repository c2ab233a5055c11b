"""The results of evaluating one agent and of comparing several, with their intervals."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass, field
from math import sqrt
from operator import sub

from wumpus.game.rules import Rules
from wumpus.game.vocabulary import DEATHS, FAULTS, Outcome
from wumpus.playing.display import Displayable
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
    repeatable: bool | None = None  # whether the first games went the same way again; None if they were not replayed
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


def interval(
    values: Iterable[float], rules: Rules, possible: tuple[float, float], claims: int = 1
) -> tuple[float, tuple[float, float]]:
    """The mean, and a 95% interval within the `possible` values, which holds for `claims` such intervals together.

    A score is mostly near 0 or near ±1000, and a few games may show no rare outcome at all. The usual interval
    would then be far too narrow. As in Wilson's interval for a share, the spread is padded by a few made-up games
    at the far end of the scale: enough that an outcome which was never seen may still have odds of about 4 in `games`.

    The correction for many claims widens only the part of the interval that comes from the observed spread. As with
    Student's t, it widens that part more when there are few games. So a lead that is the same in every game stays
    significant in a class of any size.
    """
    from statistics import NormalDist

    games = 0
    total: float = 0
    squares: float = 0
    for value, times in Counter(values).items():
        games += times
        total += times * value
        squares += times * value * value
    z, joint = (NormalDist().inv_cdf(1 - 0.025 / count) for count in (1, claims))
    joint += (joint**3 - z**3) / (4 * max(1, games - 1))
    spread = max(0, games * squares - total * total) / max(1, games - 1)
    mean = total / games
    padding = (z * max(rules.golds * (rules.score_gold + rules.score_take) - mean, mean - rules.score_death)) ** 2
    half = sqrt(joint**2 * spread + z**2 * padding) / games
    return mean, (float(max(possible[0], mean - half)), float(min(possible[1], mean + half)))


def comparison(evaluations: list[Evaluation], rules: Rules, possible: tuple[int, int]) -> Comparison:
    """The leader is known only afterwards, so its intervals are made to hold for every pair at once."""
    agents = sorted(evaluations, key=lambda each: (not each.games, -(each.mean_score or 0)))
    played = [each for each in agents if each.games]
    pairs, widest = [], possible[1] - possible[0]
    for other in played[1:]:
        leader = played[0]
        if leader.exact:
            difference = (leader.mean_score or 0) - (other.mean_score or 0)
            ci95 = difference, difference
        else:
            claims = len(played) * (len(played) - 1) // 2
            difference, ci95 = interval(map(sub, leader.scores, other.scores), rules, (-widest, widest), claims)
        pairs.append(Pair(leader.agent, other.agent, difference, ci95))
    return Comparison(agents, pairs)
