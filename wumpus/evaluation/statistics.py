"""Intervals, and the comparison of agents on the same games."""

from collections import Counter
from collections.abc import Iterable
from math import sqrt
from operator import sub

from wumpus.evaluation.results import Comparison, Evaluation, Pair
from wumpus.game.rules import Rules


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
