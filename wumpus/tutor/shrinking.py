"""Making a world smaller for as long as it shows the same mistake."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import TypeVar

from wumpus.game.vocabulary import Square
from wumpus.game.world import World

T = TypeVar("T")


def shrink(world: World, walked: Iterable[Square], shown_in: Callable[[World], T | None]) -> Iterator[T]:
    """Try smaller and smaller worlds, and yield the result of `shown_in` for each world that still shows the mistake.

    The last result is from the smallest world. `walked` holds the squares that the agent stood on in the game with the
    mistake.
    """
    tried = {world}
    candidates = _large_cuts(world, set(walked))
    while True:
        for candidate in candidates:
            if candidate not in tried:
                tried.add(candidate)
                if found := shown_in(candidate):
                    yield found
                    world = candidate
                    break
        else:
            return
        candidates = _small_cuts(world)


def _large_cuts(world: World, walked: set[Square]) -> Iterator[World]:
    for squares, margin in (({world.home}, 0), (walked, 0), (walked, 1)):
        xs, ys = zip(*squares, strict=True)
        columns = range(max(1, min(xs) - margin), min(world.width, max(xs) + margin) + 1)
        rows = range(max(1, min(ys) - margin), min(world.height, max(ys) + margin) + 1)
        yield _keeping(world, list(columns), list(rows))
    yield from _small_cuts(world)


def _small_cuts(world: World) -> Iterator[World]:
    columns, rows = list(range(1, world.width + 1)), list(range(1, world.height + 1))
    cuts = [_keeping(world, [x for x in columns if x != cut], rows) for cut in columns[::-1] if cut != world.home[0]]
    cuts += [_keeping(world, columns, [y for y in rows if y != cut]) for cut in rows[::-1] if cut != world.home[1]]
    yield from cuts
    yield replace(world, pits=frozenset())
    yield replace(world, walls=frozenset())
    yield replace(world, wumpus=None)
    yield from (replace(world, pits=world.pits - {pit}) for pit in sorted(world.pits))
    yield from (replace(world, walls=world.walls - {wall}) for wall in sorted(world.walls))
    yield replace(world, gold=None)
    for cut in cuts:  # a cut may have hidden the mistake only because it removed the gold, so move the gold
        if world.gold and not cut.gold:
            taken = cut.pits | cut.walls | {cut.home}
            free = [(x, y) for y in range(1, cut.height + 1) for x in range(1, cut.width + 1) if (x, y) not in taken]
            yield from (replace(cut, gold=square) for square in free[:8])


def _keeping(world: World, columns: list[int], rows: list[int]) -> World:
    """The world with only these columns and rows. They must include the column and the row of home."""
    moved = {(x, y): (i, j) for i, x in enumerate(columns, 1) for j, y in enumerate(rows, 1)}
    return World(
        width=len(columns),
        height=len(rows),
        home=moved[world.home],
        wumpus=world.wumpus and moved.get(world.wumpus),
        gold=world.gold and moved.get(world.gold),
        pits=frozenset(moved[pit] for pit in world.pits if pit in moved),
        walls=frozenset(moved[wall] for wall in world.walls if wall in moved),
    )
