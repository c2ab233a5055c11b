"""What evaluating and comparing come to, and the statistics behind it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from math import sqrt
from operator import sub

from wumpus.arena.tally import OUTCOMES, Tally
from wumpus.cave.rules import Rules, optimum
from wumpus.cave.words import DEATHS, FAULTS, Outcome
from wumpus.text import listed

_MOST_VERDICTS = 6

#: The outcomes as tables and plots show them.
GROUPS = {"won": [Outcome.WON], "left": [Outcome.LEFT], "stalled": [Outcome.STALLED], "died": DEATHS, "faults": FAULTS}


@dataclass(frozen=True)
class Evaluation:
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


@dataclass(frozen=True)
class Pair:
    """By how many points a game `a` is ahead of `b`."""

    a: str
    b: str
    difference: float
    ci95: tuple[float, float]


@dataclass(frozen=True)
class Comparison:
    """The agents, best first, and the leader against each other agent that played."""

    agents: list[Evaluation]
    pairs: list[Pair]


def shares(result: Evaluation) -> dict[str, float]:
    return {group: sum(result.outcomes[outcome] for outcome in outcomes) for group, outcomes in GROUPS.items()}


def rank(result: Evaluation, among: list[Evaluation]) -> int | None:
    """Equal means share a rank."""
    ahead = sum((other.mean_score or 0) > (result.mean_score or 0) for other in among if other.games)
    return 1 + ahead if result.games else None


def interval(values: Iterable[int], rules: Rules, claims: int = 1) -> tuple[float, tuple[float, float]]:
    """The mean, and a 95% interval that holds for `claims` such intervals together.

    A score is mostly near 0 or near ±1000, and a few games may show no rare outcome at all. The usual interval
    would then be far too narrow. As in Wilson's interval for a share, the spread is padded by a few made-up games
    at the far end of the scale: enough that an outcome which was never seen may still have odds of about 4 in `games`.
    """
    from statistics import NormalDist

    games = total = squares = 0
    for value, times in Counter(values).items():
        games += times
        total += times * value
        squares += times * value * value
    z = NormalDist().inv_cdf(1 - 0.025 / claims)
    spread = (games * squares - total * total) / max(1, games - 1)
    mean = total / games
    padding = (z * max(rules.score_gold - mean, mean - rules.score_death)) ** 2
    half = z * sqrt(spread + padding) / games
    return mean, (mean - half, mean + half)


def evaluation(tally: Tally) -> Evaluation:
    source, series, games = tally.source, tally.series, len(tally)
    if tally.load_error or not games:
        return Evaluation(source.name, source.language, seconds=tally.seconds, error=tally.load_error)
    scores = tally.scores[:games] if len(tally.scores) > games else tally.scores
    mean, ci95 = interval(scores, series.rules)
    fault = None if tally.first_fault is None else tally.row(tally.first_fault).error
    return Evaluation(
        agent=source.name,
        language=source.language,
        games=games,
        mean_score=mean,
        ci95=ci95,
        outcomes={outcome: tally.outcomes.count(code, 0, games) / games for code, outcome in enumerate(OUTCOMES)},
        mean_actions=sum(tally.actions) / games,
        seconds=tally.seconds,
        seconds_per_decision=tally.thinking / tally.decisions if tally.decisions else None,
        optimum=None if series.worlds else optimum(series.rules),
        error=" ".join(filter(None, [fault, tally.stop_note])) or None,
        scores=scores,
    )


def comparison(evaluations: list[Evaluation], rules: Rules) -> Comparison:
    """The leader is known only afterwards, so its intervals are made to hold for every pair at once."""
    agents = sorted(evaluations, key=lambda each: (not each.games, -(each.mean_score or 0)))
    played = [each for each in agents if each.games]
    pairs = []
    for other in played[1:]:
        leader = played[0]
        if leader.exact:
            difference = (leader.mean_score or 0) - (other.mean_score or 0)
            ci95 = difference, difference
        else:
            claims = len(played) * (len(played) - 1) // 2
            difference, ci95 = interval(map(sub, leader.scores, other.scores), rules, claims)
        pairs.append(Pair(leader.agent, other.agent, difference, ci95))
    return Comparison(agents, pairs)


def verdicts(result: Comparison) -> list[str]:
    """The pairs as plain sentences. Many pairs are summed up."""
    sentences = [_verdict(pair, result.agents[0].exact) for pair in result.pairs]
    if len(sentences) <= _MOST_VERDICTS:
        return sentences
    leader, close = result.pairs[0].a, [pair.b for pair in result.pairs if pair.ci95[0] <= 0]
    if not close:
        return [f"{leader} is clearly ahead of all {len(sentences)} others.", sentences[0]]
    rivals = listed(close) if len(close) <= _MOST_VERDICTS else f"{len(close)} of the {len(sentences)} others"
    rest = " It is clearly ahead of the rest." * (len(close) < len(sentences))
    return [f"{leader} leads, but the games played can't tell it apart from {rivals}.{rest}", sentences[0]]


def _verdict(pair: Pair, exact: bool) -> str:
    low, high = pair.ci95
    if exact:
        if abs(pair.difference) < 0.0005:
            return f"{pair.a} and {pair.b} have the same mean score, over every world."
        return f"{pair.a} beats {pair.b} by {pair.difference:.3f} points a game, over every world."
    digits = 0 if min(abs(low), abs(pair.difference)) >= 3 else 1
    figures = f"{pair.difference:.{digits}f} points a game (95%: {low:.{digits}f} to {high:.{digits}f})"
    if low > 0:
        return f"{pair.a} beats {pair.b} by {figures}."
    return f"The games played can't tell {pair.a} and {pair.b} apart: the difference is {figures}."
