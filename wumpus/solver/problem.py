"""The games that can be solved, and their squares as numbers."""

from dataclasses import replace
from functools import cache
from typing import NamedTuple

from wumpus.errors import WumpusError
from wumpus.game.rules import PRESETS, PublicRules, Rules, contents, public_rules
from wumpus.game.vocabulary import HEADINGS, Square
from wumpus.wording import counted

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


# The solver models the `aima` rules. These are the only rules that may differ from them, because `Problem` holds them,
# or because the best play does not depend on them. Any other difference is refused, so a new rule needs no entry here.
_MAY_DIFFER = {
    *("size", "width", "height", "pits", "pit_odds", "facing", "arrow_range"),
    *("score_action", "score_arrow", "score_gold", "score_death"),
    *("name", "base", "max_steps", "time_limit", "game_time", "impossible_is_illegal", "unknown_is_illegal"),
}


class Unsolvable(WumpusError):
    def __init__(self, *reasons: str) -> None:
        super().__init__(
            f"The optimum of these rules cannot be worked out: {'; '.join(reasons)}. The solver handles the aima "
            f"rules, with one wumpus, one gold and one arrow. You may change the size (2 to {MAX_SQUARES} squares), "
            "the pit odds, the facing, the arrow's range, and the scores for an action, a shot, the gold and death."
        )


def _told(rules: Rules) -> PublicRules:
    (widths, heights, _), *others = rules.size
    if others or len(widths) > 1 or len(heights) > 1:
        raise Unsolvable("they allow more than one size of cave")
    return public_rules(rules, widths[0], heights[0], contents(rules, widths[0], heights[0]))


def _differences(given: Rules | PublicRules, modelled: Rules | PublicRules) -> list[str]:
    return [
        f"`{key}` is {str(value).lower()}, not {str(getattr(modelled, key)).lower()}"
        for key, value in vars(given).items()
        if key not in _MAY_DIFFER and value != getattr(modelled, key)
    ]


def problem_of_rules(rules: Rules) -> Problem:
    problem = problem_of(told := _told(rules))
    if reasons := _differences(replace(rules, walls=told.walls or 0), PRESETS["aima"]):  # rules that no agent is told
        raise Unsolvable(*reasons)
    return problem


def problem_of(told: PublicRules) -> Problem:
    if told.width is None or told.height is None:
        raise Unsolvable("`blind` is true, not false")
    area, cost = told.width * told.height, -told.score_action
    limits = {
        f"the cave has {counted(area, 'square')}": not 2 <= area <= MAX_SQUARES,
        "the pits are counted, not dealt by odds such as 0.2": told.pit_odds is None,
        f"the step limit is under {10 * area}, and may cut a good game short": (told.max_steps or 0) < 10 * area,
        "the gold is worth less than the action that takes it": told.score_gold < cost,
        "dying may cost less than walking home": -told.score_death < (2 * area - 1) * cost,
    }
    reasons = [reason for reason, holds in limits.items() if holds] + _differences(told, _told(PRESETS["aima"]))
    if reasons:
        raise Unsolvable(*reasons)
    assert told.pit_odds is not None
    reach, heading = min(told.arrow_range, max(told.width, told.height) - 1), list(HEADINGS).index(told.facing)
    costs = cost, -told.score_arrow, told.score_gold, -told.score_death
    return Problem(told.width, told.height, told.pit_odds, reach, heading, *costs)


HOME = 1  # the set that holds only the home square
FAR = 255  # the distance to a pose that cannot be reached


def left_of(pose: int) -> int:
    return pose & ~3 | (pose - 1) & 3


def right_of(pose: int) -> int:
    return pose & ~3 | (pose + 1) & 3


class Grid:
    def __init__(self, problem: Problem) -> None:
        self.width, self.height = problem.width, problem.height
        self.area = self.width * self.height
        self.all = (1 << self.area) - 1
        self.poses = range(4 * self.area)
        self.ahead = list(map(self._pose_ahead, self.poses))  # None at the edge
        # The squares in the line of fire.
        self.in_line = [self._in_line(pose, problem.arrow_range) for pose in self.poses]
        self._not_east = sum(1 << square for square in range(self.area) if (square + 1) % self.width)
        self.distances, self.way_home = cache(self._distances), cache(self._way_home)

    def coordinates(self, square: int) -> Square:
        return square % self.width + 1, square // self.width + 1

    def around(self, squares: int) -> int:
        east, west = (squares & self._not_east) << 1, squares >> 1 & self._not_east
        return (squares << self.width | squares >> self.width | east | west) & self.all

    def reached_from_home(self, floor: int) -> int:
        reached, before = HOME, 0
        while reached != before:
            before, reached = reached, reached | self.around(reached) & floor
        return reached

    def _distances(self, floor: int, start: int) -> bytes:
        """The fewest actions to each pose, keeping to the squares of `floor`."""
        distances, queue = [FAR] * len(self.poses), [start]
        distances[start] = 0
        for pose in queue:
            for then in (self.ahead[pose], left_of(pose), right_of(pose)):
                if then is not None and distances[then] == FAR and floor >> (then >> 2) & 1:
                    distances[then] = distances[pose] + 1
                    queue.append(then)
        return bytes(distances)

    def _way_home(self, floor: int, pose: int) -> int:
        return min(self.distances(floor, pose)[:4])

    def _pose_ahead(self, pose: int) -> int | None:
        (dx, dy), (y, x) = list(HEADINGS.values())[pose & 3], divmod(pose >> 2, self.width)
        is_inside = 0 <= x + dx < self.width and 0 <= y + dy < self.height
        return pose + 4 * (dy * self.width + dx) if is_inside else None

    def _in_line(self, pose: int, arrow_range: int) -> int:
        then = self.ahead[pose]
        return 1 << (then >> 2) | self._in_line(then, arrow_range - 1) if arrow_range and then is not None else 0
