"""The beliefs of an agent, and the search over them for the best play.

The pits and the wumpus are dealt independently, so a belief has one part about the pits and another about the wumpus.
The gold is equally likely to be on any unvisited square.

Most moves are never valued exactly. The value of an easier game, in which turns and revisits are free, gives an upper
bound. A move is dropped as soon as its bound is no better than the known value of another move.
"""

from collections.abc import Callable
from functools import cache
from math import inf
from typing import NamedTuple

from wumpus.solver.problem import HOME, Grid, Problem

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


EPSILON = 1e-9


class Search:
    """The search for one problem. `recall` fills a belief with the results that an earlier search stored for it."""

    def __init__(self, problem: Problem, recall: Callable[[Belief], None]) -> None:
        self.problem, self.beliefs, self._recall = problem, Beliefs(problem), recall
        self.grid = grid = self.beliefs.grid
        self.cost, self.gold, self.death = problem.action_cost, problem.gold, problem.death_cost
        self.with_gold = cache(self._with_gold)
        # For each square, the most that finding the gold there can be worth: take the gold, walk home, and climb out.
        arrivals = [pose for pose in grid.ahead if pose is not None]
        walks = [min(grid.way_home(grid.all, p) for p in arrivals if p >> 2 == square) for square in range(grid.area)]
        self._prize = [self.gold - self.cost * (walk + 2) for walk in walks]
        self._safe_steps_pay = min(self._prize) >= self.cost * grid.area

    def cost_of(self, move: int) -> int:
        return self.cost + self.problem.arrow_cost * (move >= SHOT)

    def leaving(self, belief: Belief, pose: int) -> float:
        return -self.cost * (self.grid.way_home(belief.pits.visited, pose) + 1)

    def value(self, belief: Belief, pose: int, floor: float = -inf) -> float:
        """The value of a belief and a pose while the gold has not been seen.

        The result is exact if it is above `floor`. Otherwise it is only an upper bound.
        """
        best, cost = self.leaving(belief, pose), self.cost
        if not belief.pits.hope and best >= -3 * cost:  # the gold is out of reach, and no short cut home could pay
            return best
        if not (moves := self.beliefs.moves(belief)):
            return best
        walks, bound = self.grid.distances(belief.pits.visited, pose), self.upper_bound(belief)
        if belief.values is None:
            if (at_most := max(best, bound - cost * min([walks[move % SHOT] for move in moves]))) <= floor:
                return at_most
            belief.values = [bound] * len(moves)
        values = belief.values
        for deficit, index in sorted([(cost * walks[m % SHOT] - values[i], i) for i, m in enumerate(moves)]):
            if -deficit <= max(floor, best) + EPSILON:
                return max(best, min(-deficit, floor))
            walk = cost * walks[moves[index] % SHOT]
            best = max(best, self.move_value(belief, index, max(floor, best) + walk) - walk)
        return best

    def move_value(self, belief: Belief, index: int, floor: float) -> float:
        """The value of the belief's move number `index`, without its walk. As in `value`, it is exact above `floor`."""
        if belief.values is None:
            belief.values = [self.upper_bound(belief)] * len(self.beliefs.moves(belief))
        if not belief.is_exact >> index & 1 and belief.values[index] > floor:
            value = self.expected(belief, self.beliefs.moves(belief)[index], floor)
            if value > floor + EPSILON:
                belief.is_exact |= 1 << index
                belief.values[index] = value
            else:
                belief.values[index] = min(value, belief.values[index])
        return belief.values[index]

    def expected(self, belief: Belief, move: int, floor: float = -inf) -> float:
        """The expected value of a move, summed over its outcomes.

        Each outcome starts as an upper bound, and is made exact only while the sum is still above `floor`.
        """
        pose, death, outcomes = self.beliefs.after(belief, move)
        finds = 0 if move >= SHOT else 1 / belief.pits.unvisited
        if (value := self._ceiling(death, finds, outcomes)) <= floor + EPSILON:
            return value
        value = -self.cost_of(move) - self.death * death
        if finds:
            value += finds * sum([chance * (self.with_gold(then, pose) - self.cost) for chance, then in outcomes])
        bounds = [(chance * (1 - finds), then, self.value(then, pose, inf)) for chance, then in outcomes if finds < 1]
        value += sum([chance * bound for chance, _, bound in bounds])
        for chance, then, bound in bounds:
            if value > floor + EPSILON:
                value += chance * (self.value(then, pose, bound - (value - floor) / chance) - bound)
        return value

    def upper_bound(self, belief: Belief) -> float:
        """The value of a belief in the easier game, in which turns and revisits are free.

        If a safe step exists, and the gold is worth enough to pay for any safe step, no other move needs to be tried.
        """
        if belief.bound is None:
            self._recall(belief)
        if belief.bound is not None:
            return belief.bound
        pits, ahead, in_line = belief.pits, self.grid.ahead, self.grid.in_line
        steps, shots = {}, {}  # one move for each square, and for each set of squares in the line of fire
        for move in self.beliefs.moves(belief) if pits.hope else ():
            if move < SHOT:
                steps[(ahead[move] or 0) >> 2] = move
            else:
                shots[in_line[move - SHOT] & belief.wumpus] = move
        safe = [move for square, move in steps.items() if not (pits.possible | belief.wumpus) >> square & 1]
        best = float(-self.cost)
        for move in safe[:1] if safe and self._safe_steps_pay else (*steps.values(), *shots.values()):
            pose, death, outcomes = self.beliefs.after(belief, move)
            finds = 0 if move >= SHOT else 1 / pits.unvisited
            if self._ceiling(death, finds, outcomes) > best:
                value = -self.cost_of(move) - self.death * death + (1 - death) * finds * self._prize[pose >> 2]
                best = max(best, value + (1 - finds) * sum([p * self.upper_bound(then) for p, then in outcomes]))
        belief.bound = best
        return best

    def _ceiling(self, death: float, finds: float, outcomes: Outcomes) -> float:
        """A quick upper bound on a move's value. It assumes that gold not blocked by pits is won at no cost."""
        won = sum([chance * (finds + (1 - finds) * then.pits.hope) for chance, then in outcomes])
        return self.gold * won - (self.death + self.cost) * death

    def _with_gold(self, belief: Belief, pose: int, lies_on: int | None = None) -> float:
        """The value of a belief and a pose with the gold in hand, or with the gold seen on the square `lies_on`.

        Steps onto new squares are still considered, because such a step may be a short cut.
        """
        best, walks = self.fetching(belief.pits.visited, pose, lies_on), self.grid.distances(belief.pits.visited, pose)
        floor = self.grid.all & ~belief.pits.certain
        if best == self.fetching(floor, pose, lies_on):
            return best
        if lies_on is not None:
            for there in range(4 * lies_on, 4 * lies_on + 4):
                best = max(best, self.with_gold(belief, there) - self.cost * (walks[there] + 1))
        for move in self.beliefs.moves(belief):
            spent = self.cost * walks[move % SHOT] + self.cost_of(move)
            then = move - SHOT if move >= SHOT else self.grid.ahead[move] or 0
            if (at_best := self.fetching(floor, then, lies_on)) - spent > best:
                _, death, outcomes = self.beliefs.after(belief, move)
                if (1 - death) * at_best - spent - self.death * death > best:
                    value = sum([chance * self.with_gold(each, then, lies_on) for chance, each in outcomes])
                    best = max(best, value - spent - self.death * death)
        return best

    def fetching(self, floor: int, pose: int, lies_on: int | None) -> float:
        """The value of going home over the squares of `floor`.

        If `lies_on` is None, the gold is in hand. Otherwise the agent fetches the gold from that square if that pays.
        """
        home = -self.cost * (self.grid.way_home(floor, pose) + 1)
        if lies_on is None:
            return self.gold + home
        walks, theres = self.grid.distances(floor, pose), range(4 * lies_on, 4 * lies_on + 4)
        return max(home, *(self.fetching(floor, there, None) - self.cost * (walks[there] + 1) for there in theres))
