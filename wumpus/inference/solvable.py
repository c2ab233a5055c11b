"""Which caves can be won without risking death, and how. This looks at the true cave, so no agent may use it.

Whether a cave is solvable is decided by the simple deduction of the CS664 algorithm. That uses neither the cave's size
nor its numbers of pits and walls. So a square beyond the edge may hide a wumpus until the agent has bumped into that
square, and a scream says nothing about pits.
"""

from dataclasses import replace
from functools import cache
from heapq import heappop, heappush
from typing import NamedTuple

from wumpus.game.dealing import Deal
from wumpus.game.rules import PRESETS, Contents, PublicRules, Rules, public_rules
from wumpus.game.vocabulary import BUMP, Square, ahead, neighbours
from wumpus.game.world import World, is_floor, look
from wumpus.inference.knowledge import Knowledge


def is_solvable(world: World, rules: Rules) -> bool:
    return not world.golds.isdisjoint(sure_to_reach(world, rules))


def sure_to_reach(world: World, rules: Rules) -> set[Square]:
    """The squares that safe steps and at most one shot reach, whichever suspect square the shot is aimed at."""
    known = Knowledge(_only_told_of(len(world.wumpuses)), world.home, look(world, world.home))
    reached = explore(world, known)
    targets = known.wumpus_suspects() if rules.arrows else []
    after_shots = [explore(world, _after_shot(world, known, target)) for target in targets]
    return set.intersection(*after_shots) if after_shots else reached


@cache
def _only_told_of(wumpuses: int) -> PublicRules:
    blind = replace(PRESETS["aima"], blind=True, home_in_corner=False, arrow_range=1)
    return public_rules(blind, 0, 0, Contents(None, None, 0, wumpuses, 0))


def explore(world: World, known: Knowledge) -> set[Square]:
    """Visit safe squares until none is left, and return all visited squares.

    A visit may also prove a distant square safe, so the outer loop checks the whole frontier again.
    """
    shift = world.home[0] - known.home[0], world.home[1] - known.home[1]  # from the names in `known` to the world's
    while waiting := [square for square in known.frontier() if known.safe(square)]:
        for square in waiting:
            if square not in known.visited and square not in known.blocked and known.safe(square):
                known.note_visit(square, senses := look(world, ahead(square, shift)))
                waiting += neighbours(square) if senses != BUMP else ()
    return set(known.visited)


def _after_shot(world: World, known: Knowledge, target: Square) -> Knowledge:
    """What is known after a shot at a suspect square, from the first stench beside it."""
    (x, y), then = next(each for each in known.stenches if target in neighbours(each)), known.copy()
    then.note_shot((x, y), (target[0] - x, target[1] - y), target in world.wumpuses)
    return then


class Aim(NamedTuple):
    origin: Square
    target: Square
    kills: bool


class Way(NamedTuple):
    """A way to a gold. If it has no `shot` and no `unproved` square, the percepts prove every step safe."""

    gold: Square
    shot: Aim | None = None  # the first shot, if it needs several
    unproved: Square | None = None  # the first square on the way that plain deduction does not prove safe

    @property
    def is_safe(self) -> bool:
        return self.unproved is None


def way_to_gold(deal: Deal) -> Way | None:
    """Find a way to a gold, preferring one that plain deduction and one shot make safe. None if nobody can win."""
    if not (way := _way_in_world(deal)):
        return None
    shot = way.shot and Aim(deal.name_of(way.shot.origin), deal.name_of(way.shot.target), way.shot.kills)
    return Way(deal.name_of(way.gold), shot, way.unproved and deal.name_of(way.unproved))


def _way_in_world(deal: Deal) -> Way | None:
    world, arrows = deal.world, deal.rules.arrows
    known = Knowledge(deal.public, world.home, look(world, world.home))
    reached = explore(world, known)
    if golds := world.golds & reached:
        return Way(min(golds))
    reached_after = {}
    for target in known.wumpus_suspects() if arrows else ():
        then = _after_shot(world, known, target)
        reached_after[target] = explore(world, then)
        if golds := world.golds & reached_after[target]:
            return Way(min(golds), Aim(then.shots[0].square, target, target in world.wumpuses))
    if not (path := _path(world, reached, arrows)):
        return None
    if not (wumpus := next((square for square in path if square in world.wumpuses), None)):
        return Way(path[-1], unproved=path[1])
    unproved = next(square for square in path if square not in reached_after.get(wumpus, reached))
    return Way(path[-1], Aim(path[path.index(wumpus) - 1], wumpus, kills=True), unproved)


def _path(world: World, starts: set[Square], arrows: int) -> list[Square] | None:
    """Of the paths from any of these squares to a gold that need the fewest arrows, a shortest."""
    paths, seen = [(0, 1, [start]) for start in sorted(starts)], set(starts)
    while paths:
        shots, length, path = heappop(paths)
        if shots > arrows:
            break
        if path[-1] in world.golds:
            return path
        for square in neighbours(path[-1]):
            if is_floor(world, square) and square not in world.pits and square not in seen:
                seen.add(square)
                heappush(paths, (shots + (square in world.wumpuses), length + 1, [*path, square]))
    return None
