"""Which worlds can be won without ever risking death.

The proof is the plain one of the CS664 algorithm. It uses no size and no counts, so a square beyond the edge may
hide the wumpus until the agent has bumped into it, and a scream says nothing about pits.
"""

from wumpus.cave.words import BREEZE, BUMP, STENCH, Square, neighbours
from wumpus.cave.world import World, look


def is_solvable(world: World) -> bool:
    return world.gold in sure_to_reach(world)


def sure_to_reach(world: World) -> set[Square]:
    """The squares that safe steps and one shot reach, whichever suspect square the shot is aimed at."""
    walk = _SafeWalk(world)
    walk.go_on({world.home})
    if not walk.suspects:
        return walk.visited
    return set.intersection(*(walk.after_shot_at(target) for target in walk.suspects))


class _SafeWalk:
    def __init__(self, world: World) -> None:
        self.world = world
        self.visited: set[Square] = set()
        self.tried: set[Square] = set()  # visited, or bumped into
        self.waiting: set[Square] = set()  # next to a calm square, but suspected of hiding the wumpus
        self.fresh: set[Square] = set()  # next to a square without a stench
        self.suspects: set[Square] | None = None  # None until the first stench

    def go_on(self, pit_free: set[Square]) -> None:
        while pit_free:
            square = pit_free.pop()
            if self.suspects and square in self.suspects:
                self.waiting.add(square)
                continue
            self.tried.add(square)
            found, around = look(self.world, square), neighbours(square)
            if found != BUMP:
                self.visited.add(square)
                if not found & BREEZE:
                    pit_free.update(each for each in around if each not in self.tried)
                if not found & STENCH:
                    self.fresh.update(around)
                elif self.suspects is None:
                    self.suspects = set(around)
                else:
                    self.suspects.intersection_update(around)
            if self.suspects:
                self.suspects = {s for s in self.suspects if s not in self.fresh and s not in self.tried}
                pit_free |= self.waiting - self.suspects
                self.waiting &= self.suspects

    def after_shot_at(self, target: Square) -> set[Square]:
        walk = _SafeWalk(self.world)
        walk.visited, walk.tried, walk.fresh = set(self.visited), set(self.tried), set(self.fresh)
        walk.suspects = set() if target == self.world.wumpus else set(self.suspects or ()) - {target}
        walk.go_on(set(self.waiting))
        return walk.visited
