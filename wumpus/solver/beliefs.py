"""What the percepts leave possible, and what a move may lead to.

The pits and the wumpus are dealt independently, so a belief has one part about the pits and another about the wumpus.
The gold is equally likely to be on any unvisited square.
"""

from typing import NamedTuple

from wumpus.solver.grid import HOME, Grid
from wumpus.solver.problem import Problem

SHOT = 64  # a step is coded as the pose from which it is taken, and a shot as SHOT plus that pose


class PitPlacing(NamedTuple):
    """One way for all the pits to lie."""

    pits: int
    breezy: int
    reachable: int
    weight: float


class Pits:
    """The layouts that fit the breezes on the visited squares."""

    def __init__(self, grid: Grid, visited: int, breezy: int, layouts: list[PitPlacing]) -> None:
        self.visited, self.breezy, self.layouts = visited, breezy, layouts
        weight, possible, certain, within_reach = 0.0, 0, grid.all, 0.0
        for pits, _, reachable, odds in layouts:
            weight += odds
            possible |= pits
            certain &= pits
            within_reach += odds * (reachable & ~visited).bit_count()
        self.weight, self.possible, self.certain = weight, possible, certain
        self.unvisited = grid.area - visited.bit_count()
        # The chance that the pits leave a way to the gold.
        self.hope = within_reach / weight / self.unvisited if within_reach else 0.0
        self.poses = [pose for pose in grid.poses if visited >> (pose >> 2) & 1]
        closed = visited | certain
        self.steps = [p for p in self.poses if (then := grid.ahead[p]) is not None and not closed >> (then >> 2) & 1]
        self.after: dict[int, list[tuple[float, Pits]]] = {}  # for each square, the cached outcomes of a step onto it


class Belief:
    """`wumpus` is the set of squares where the living wumpus may be. The search caches its results in this object."""

    __slots__ = ("bound", "has_arrow", "is_exact", "moves", "pits", "values", "wumpus")

    def __init__(self, pits: Pits, wumpus: int, has_arrow: bool) -> None:
        self.pits, self.wumpus, self.has_arrow = pits, wumpus, has_arrow
        self.moves: list[int] | None = None
        self.bound: float | None = None  # an upper bound on the value of every move
        self.values: list[float] | None = None  # each move's value without its walk: exact, or an upper bound
        self.is_exact = 0  # one bit for each move, set if the move's entry in `values` is exact


Outcomes = list[tuple[float, Belief]]  # the ways to survive a move, each with its chance


def key_of(visited: int, breezy: int, wumpus: int, has_arrow: bool) -> int:
    return visited | breezy << 16 | wumpus << 32 | has_arrow << 48


class Beliefs:
    """Keeps a single object for each belief, so that the search works out each belief's values only once."""

    def __init__(self, problem: Problem) -> None:
        self.grid = grid = Grid(problem)
        self.known: dict[int, Belief] = {}
        self._pits: dict[tuple[int, int], Pits | None] = {}
        self._beside = [grid.around(1 << square) for square in range(grid.area)]
        odds, layouts = problem.pit_odds, []
        for pits in range(0, grid.all + 1, 2):  # even numbers only, because home (bit 0) has no pit
            if weight := odds ** pits.bit_count() * (1 - odds) ** (grid.area - 1 - pits.bit_count()):
                layouts.append(PitPlacing(pits, grid.around(pits), grid.reached_from_home(~pits), weight))
        self._untold = Pits(grid, 0, 0, layouts)

    def at_home(self) -> Outcomes:
        return self._entering(Belief(self._untold, self.grid.all & ~HOME, True), 0)

    def belief(self, pits: Pits, wumpus: int, has_arrow: bool) -> Belief:
        key = pits.visited | pits.breezy << 16 | wumpus << 32 | has_arrow << 48
        if (found := self.known.get(key)) is None:
            found = self.known[key] = Belief(pits, wumpus, has_arrow)
        return found

    def pits_of(self, visited: int, breezy: int) -> Pits | None:
        """The pit layouts that fit these breezes on these visited squares, or None if no layout fits."""
        return self._narrowed(self._untold, visited, breezy)

    def moves(self, belief: Belief) -> list[int]:
        """The moves worth considering: steps that are not certain to kill, and shots that are not certain to miss."""
        if belief.moves is None:
            ahead, in_line, wumpus = self.grid.ahead, self.grid.in_line, belief.wumpus
            belief.moves = [pose for pose in belief.pits.steps if 1 << ((ahead[pose] or 0) >> 2) != wumpus]
            if belief.has_arrow:
                belief.moves += [SHOT + pose for pose in belief.pits.poses if in_line[pose] & wumpus]
        return belief.moves

    def after(self, belief: Belief, move: int) -> tuple[int, float, Outcomes]:
        """Return the pose after a move, the move's chance of death, and the ways to survive the move."""
        if move < SHOT:
            pose = self.grid.ahead[move] or 0
            outcomes = self._entering(belief, pose >> 2)
            return pose, 1 - sum([chance for chance, _ in outcomes]), outcomes
        missed = belief.wumpus & ~self.grid.in_line[move - SHOT]
        miss = missed.bit_count() / belief.wumpus.bit_count()
        cases = (miss, missed), (1 - miss, 0)
        return move - SHOT, 0, [(chance, self.belief(belief.pits, left, False)) for chance, left in cases if chance]

    def _entering(self, belief: Belief, square: int) -> Outcomes:
        pits, wumpus, smells = belief.pits, belief.wumpus, [(1.0, 0)]
        if square not in pits.after:
            felt = (self._narrowed(pits, pits.visited | 1 << square, pits.breezy | b) for b in (0, 1 << square))
            pits.after[square] = [(each.weight / pits.weight, each) for each in felt if each]
        if wumpus:
            near, places = self._beside[square], wumpus.bit_count()
            smells = [
                (left.bit_count() / places, left) for left in (wumpus & near, wumpus & ~near & ~(1 << square)) if left
            ]
        return [
            (chance * smell, self.belief(then, left, belief.has_arrow))
            for chance, then in pits.after[square]
            for smell, left in smells
        ]

    def _narrowed(self, pits: Pits, visited: int, breezy: int) -> Pits | None:
        if (visited, breezy) not in self._pits:
            fitting = [each for each in pits.layouts if not each[0] & visited and each[1] & visited == breezy]
            self._pits[visited, breezy] = Pits(self.grid, visited, breezy, fitting) if fitting else None
        return self._pits[visited, breezy]
