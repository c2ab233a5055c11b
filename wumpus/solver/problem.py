"""Which rules the solver can handle, and the numbers that it needs from those rules."""

from typing import NamedTuple

from wumpus.errors import WumpusError
from wumpus.game.rules import PublicRules, Rules, contents, public_rules
from wumpus.game.vocabulary import HEADINGS

MAX_SQUARES = 16


class Problem(NamedTuple):
    """All that the optimum depends on. The costs are positive."""

    width: int
    height: int
    pit_odds: float
    arrow_range: int
    heading: int
    action_cost: int
    arrow_cost: int
    gold: int
    death_cost: int


class Unsolvable(WumpusError):
    def __init__(self, reason: str) -> None:
        super().__init__(f"The optimum of these rules cannot be worked out: {reason}.")


def problem_of_rules(rules: Rules) -> Problem:
    (widths, heights, _), *others = rules.size
    if others or len(widths) > 1 or len(heights) > 1:
        raise Unsolvable("they allow more than one size of cave. Choose one, such as 4x4")
    return problem_of(public_rules(rules, widths[0], heights[0], contents(rules, widths[0], heights[0])))


def problem_of(told: PublicRules) -> Problem:
    if told.width is None or told.height is None:
        raise Unsolvable("the agent is blind. Turn `blind` off")
    area, cost = told.width * told.height, -told.score_action
    counted = "the pits are counted, but the solver needs pit odds, such as the aima rules' default of 0.2"
    objections = {
        f"the cave has {area} squares, but the solver handles only 2 to {MAX_SQUARES}": not 2 <= area <= MAX_SQUARES,
        counted: told.pit_odds is None,
        "pits may not lie under the wumpus or the gold, so the three are not dealt independently": not told.pits_share,
        "home is not always the corner (1, 1)": not told.home_in_corner,
        "there are inner walls": told.walls,
        "the gold may lie at home": told.gold_at_home,
        "the cave lacks the wumpus or the gold": not (told.wumpuses and told.golds),
        "only solvable worlds are dealt. Turn `solvable` off": told.solvable,
        f"the step limit is under {10 * area}, and may cut a good game short": (told.max_steps or 0) < 10 * area,
        "the gold is worth less than the action that takes it": told.score_gold < cost,
        "dying may cost less than walking home": -told.score_death < (2 * area - 1) * cost,
    }
    if reasons := [reason for reason, holds in objections.items() if holds]:
        raise Unsolvable(reasons[0])
    assert told.pit_odds is not None
    reach, heading = min(told.arrow_range, max(told.width, told.height) - 1), list(HEADINGS).index(told.facing)
    costs = cost, -told.score_arrow, told.score_gold, -told.score_death
    return Problem(told.width, told.height, told.pit_odds, reach, heading, *costs)
