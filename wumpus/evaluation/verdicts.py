"""Results in plain words, for the terminal and the report alike."""

from operator import sub

from wumpus.evaluation.results import Comparison, Evaluation, Pair
from wumpus.wording import listed

_MOST_VERDICTS = 6


def verdicts(result: Comparison, on_given_worlds: bool = False) -> list[str]:
    """Sentences that compare the agents. For given worlds, the scores there come before the general estimates."""
    if not (on_given_worlds and result.pairs):
        return _by_intervals(result)
    leader, *others = result.agents[: 1 + min(len(result.pairs), _MOST_VERDICTS)]
    return [
        *(_on_these_worlds(leader, other) for other in others),
        "On other worlds like these:",
        *_by_intervals(result),
    ]


def _on_these_worlds(leader: Evaluation, other: Evaluation) -> str:
    leads = list(map(sub, leader.scores, other.scores))
    more, less = sum(lead > 0 for lead in leads), sum(lead < 0 for lead in leads)
    if len(leads) == 1:
        return f"On this world, {leader.agent} scored {leader.scores[0]}, and {other.agent} {other.scores[0]}."
    return (
        f"On these {len(leads):,} worlds, {leader.agent} scored {sum(leads) / len(leads):z.1f} a game more than "
        f"{other.agent}: more in {more:,}, less in {less:,}, and the same in {len(leads) - more - less:,}."
    )


def mean_in_words(result: Evaluation) -> str:
    assert result.mean_score is not None and result.ci95
    return f"{result.mean_score:z.3f}" if result.exact else _with_margin(result.mean_score, *result.ci95)


def has_gap(result: Evaluation) -> bool:
    """Whether to show the gap to the optimum. A sampled gap is shown only if the interval lies below the optimum."""
    if result.optimum is None or not result.ci95:
        return False
    return result.exact or result.ci95[1] < result.optimum


def gap_in_words(result: Evaluation) -> str:
    """The distance to the optimum. A sampled gap is as uncertain as the mean."""
    assert result.mean_score is not None and result.ci95 and result.optimum is not None
    gap, low, high = (result.optimum - score for score in (result.mean_score, *result.ci95[::-1]))
    return f"{gap:z.2f}" if result.exact else _with_margin(gap, low, high)


def optimum_in_words(result: Comparison) -> str | None:
    if not any(map(has_gap, result.agents)):
        return None
    return f"The gap is to the optimum, {result.agents[0].optimum}: no agent's true mean is higher."


def _with_margin(value: float, low: float, high: float) -> str:
    below, above = f"{value - low:z.1f}", f"{high - value:z.1f}"
    return f"{value:z.1f} ± {above}" if below == above else f"{value:z.1f} +{above}/-{below}"


def _by_intervals(result: Comparison) -> list[str]:
    """The pairs as plain sentences. Many pairs are summed up."""
    sentences = [_verdict(pair, result.agents[0].exact) for pair in result.pairs]
    if len(sentences) <= _MOST_VERDICTS:
        return sentences
    leader, close = result.pairs[0].a, [pair.b for pair in result.pairs if pair.ci95[0] <= 0]
    if not close:
        return [f"{leader} is clearly ahead of all {len(sentences)} others.", sentences[0]]
    rivals = listed(close) if len(close) <= _MOST_VERDICTS else f"{len(close)} of the {len(sentences)} others"
    rest = " It is clearly ahead of the rest." if len(close) < len(sentences) else ""
    return [f"{leader} leads, but the games played can't tell it apart from {rivals}.{rest}", sentences[0]]


def _verdict(pair: Pair, exact: bool) -> str:
    low, high = pair.ci95
    if exact:
        if abs(pair.difference) < 0.0005:
            return f"{pair.a} and {pair.b} have the same mean score, over every world."
        return f"{pair.a} beats {pair.b} by {pair.difference:z.3f} points a game, over every world."
    digits = 0 if min(abs(low), abs(pair.difference)) >= 3 else 1
    figures = f"{pair.difference:z.{digits}f} points a game (95%: {low:z.{digits}f} to {high:z.{digits}f})"
    if low > 0:
        return f"{pair.a} beats {pair.b} by {figures}."
    return f"The games played can't tell {pair.a} and {pair.b} apart: the difference is {figures}."
