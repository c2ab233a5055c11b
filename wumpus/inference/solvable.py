"""Which worlds can be won without ever risking death.

The deduction is the simple one of the CS664 algorithm. It uses neither the cave's size nor any counts. So a square
beyond the edge may hide the wumpus until the agent has bumped into that square, and a scream says nothing about pits.
"""

from dataclasses import replace

from wumpus.game.rules import PRESETS, contents, public_rules
from wumpus.game.vocabulary import BUMP, Square, neighbours
from wumpus.game.world import World, look
from wumpus.inference.knowledge import Knowledge

_PLAIN = replace(PRESETS["aima"], blind=True, home_in_corner=False, arrow_range=1)
_NOTHING_TOLD = public_rules(_PLAIN, 4, 4, contents(_PLAIN, 4, 4))


def is_solvable(world: World) -> bool:
    return world.gold in sure_to_reach(world)


def sure_to_reach(world: World) -> set[Square]:
    """The squares that safe steps and one shot reach, whichever suspect square the shot is aimed at."""
    known = Knowledge(_NOTHING_TOLD, world.home, look(world, world.home))
    reached = explore(world, known)
    after_shots = [explore(world, after_shot(world, known, target)) for target in known.wumpus_suspects()]
    return set.intersection(*after_shots) if after_shots else reached


def explore(world: World, known: Knowledge) -> set[Square]:
    """Visit safe squares until none is left, and return all visited squares.

    A visit may also prove a distant square safe, so the outer loop checks the whole frontier again.
    """
    while waiting := [square for square in known.frontier() if known.safe(square)]:
        for square in waiting:
            if square not in known.visited and square not in known.blocked and known.safe(square):
                known.note_visit(square, senses := look(world, square))
                waiting += neighbours(square) if senses != BUMP else ()
    return set(known.visited)


def after_shot(world: World, known: Knowledge, target: Square) -> Knowledge:
    """What is known after a shot at a suspect square, from the square of the first stench."""
    (x, y), then = known.stenches[0], known.copy()
    then.shot, then.wumpus_alive = ((x, y), (target[0] - x, target[1] - y)), target != world.wumpus
    return then
