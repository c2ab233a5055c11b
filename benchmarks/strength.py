"""The scores in docs/scores.md: exact ones, the tournament, and hunter against careful in other caves.

Run it with: .venv/bin/python benchmarks/strength.py
"""

from itertools import product
from pathlib import Path

import wumpus

TOURNAMENT = Path(__file__).resolve().parents[1] / "examples" / "tournament.toml"


def exact_scores() -> None:
    for agent, preset, blind in product(("careful", "hunter"), ("projog", "aima"), (False, True)):
        result = wumpus.evaluate(agent, rules=wumpus.load_rules(preset, blind=blind), exact=True)
        print(f"{agent} {preset}{' blind' if blind else ''}: {_figures(result)}")
    best = wumpus.evaluate("optimal", exact=True)
    print(f"optimal aima: {_figures(best)}")


def tournament() -> None:
    for rival in ("cs664", "careful"):
        result = wumpus.compare(["hunter", rival], rules=TOURNAMENT, games=100_000)
        print(*(f"{each.agent} {each.mean_score:.1f} {_span(each.ci95)}" for each in result.agents), sep=", ")
        [pair] = result.pairs
        print(f"  {pair.a} is ahead by {pair.difference:.1f} {_span(pair.ci95)}")


def other_caves() -> None:
    settings = product(("projog", "aima"), (3, 5, 8), (None, 0.05, 0.1, 0.2, 0.3), (False, True))
    for preset, size, pits, blind in settings:
        if preset == "aima" and pits is None:
            continue  # The default odds of `aima` are 0.2, which is in the list already.
        rules = wumpus.load_rules(preset, size=size, pits=pits, blind=blind)
        [pair] = wumpus.compare(["hunter", "careful"], rules=rules, games=4000).pairs
        verdict = f"{pair.a} is clearly ahead" if pair.ci95[0] > 0 else f"{pair.a} leads, within chance,"
        print(f"{preset} {size}x{size} pits {pits}{' blind' if blind else ''}: {verdict} by {pair.difference:.1f}")


def _figures(result: wumpus.Evaluation) -> str:
    died = result.outcomes[wumpus.Outcome.FELL] + result.outcomes[wumpus.Outcome.EATEN]
    return f"{result.mean_score:.3f}, won {result.outcomes[wumpus.Outcome.WON]:.2%}, died {died:.2%}"


def _span(interval: tuple[float, float] | None) -> str:
    return f"({interval[0]:.1f} to {interval[1]:.1f})" if interval else ""


if __name__ == "__main__":
    other_caves()
    tournament()
    exact_scores()
