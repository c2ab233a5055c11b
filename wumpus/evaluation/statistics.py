"""Intervals, and the comparison of agents on the same games."""

from collections import Counter
from collections.abc import Iterable
from math import sqrt
from operator import sub

from wumpus.evaluation.results import Comparison, Evaluation, Pair
from wumpus.game.rules import Rules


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
    padding = (z * max(rules.score_gold - mean, mean - rules.score_death)) ** 2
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
