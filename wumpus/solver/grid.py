"""The geometry of the cave: squares, poses, and the distances between poses."""

from functools import cache

from wumpus.game.vocabulary import HEADINGS, Square
from wumpus.solver.problem import Problem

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
