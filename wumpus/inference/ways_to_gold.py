"""How the gold of one cave could have been reached. This uses the true cave, so it is only for advice after a game."""

from collections import deque
from typing import NamedTuple

from wumpus.game.dealing import Deal
from wumpus.game.vocabulary import Square, neighbours
from wumpus.game.world import World, is_floor, look
from wumpus.inference.knowledge import Knowledge
from wumpus.inference.solvable import after_shot, explore


class Shot(NamedTuple):
    origin: Square
    target: Square
    kills: bool


class Way(NamedTuple):
    """A way to the gold. If it has no `shot` and no `unproved` square, the percepts prove every step safe."""

    shot: Shot | None = None
    unproved: Square | None = None  # the first square on the way that plain deduction does not prove safe

    @property
    def is_safe(self) -> bool:
        return self.unproved is None


def way_to_gold(deal: Deal) -> Way | None:
    """Find a way to the gold, preferring one that plain deduction and one shot make safe.

    Return None if there is no gold, or if pits and walls shut the gold off.
    """
    world = deal.world
    known = Knowledge(deal.public, world.home, look(world, world.home))
    reached = explore(world, known)
    if world.gold in reached:
        return Way()
    for target in known.wumpus_suspects():
        if world.gold in explore(world, after_shot(world, known, target)):
            return Way(Shot(known.stenches[0], target, target == world.wumpus))
    if path := _path(world, reached, world.pits | {world.wumpus}):
        return Way(unproved=path[1])
    if path := _path(world, reached, world.pits):
        assert world.wumpus
        if world.wumpus in known.wumpus_suspects():
            reached = explore(world, after_shot(world, known, world.wumpus))
        shot = Shot(path[path.index(world.wumpus) - 1], world.wumpus, kills=True)
        return Way(shot, next(square for square in path if square not in reached))
    return None


def _path(world: World, starts: set[Square], avoided: frozenset[Square | None]) -> list[Square] | None:
    """A shortest path from any of these squares to the gold."""
    paths, seen = deque([start] for start in sorted(starts)), set(starts)
    while paths:
        path = paths.popleft()
        if path[-1] == world.gold:
            return path
        for square in neighbours(path[-1]):
            if is_floor(world, square) and square not in avoided and square not in seen:
                seen.add(square)
                paths.append([*path, square])
    return None
