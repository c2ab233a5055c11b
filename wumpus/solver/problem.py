"""The games that can be solved, and their squares as numbers."""

from functools import cache
from typing import NamedTuple

from wumpus.errors import WumpusError
from wumpus.game.rules import PublicRules, Rules, contents, public_rules
from wumpus.game.vocabulary import HEADINGS, Square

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
