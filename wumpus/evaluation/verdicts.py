"""A comparison in plain sentences."""

from wumpus.evaluation.results import Comparison, Pair
from wumpus.wording import listed

_MOST_VERDICTS = 6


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
