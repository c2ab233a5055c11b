"""A solved game, action by action: the value of each position, the value of each action, and the best plan."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from typing import NamedTuple

from wumpus.game.rules import Rules, recorded_optimum
from wumpus.game.vocabulary import BREEZE, BUMP, GLITTER, HEADINGS, SCREAM, STENCH, Action
from wumpus.solver.problem import HOME, Problem, Unsolvable, left_of, problem_of_rules, right_of
from wumpus.solver.search import SHOT, Belief, Search
from wumpus.solver.store import Store
from wumpus.wording import percent

UNSEEN = -1
TOLERANCE = 1e-7  # points; a smaller difference is rounding


class Position(NamedTuple):
    """What the agent knows at one point of a game. A position follows from the agent's own actions and percepts."""

    visited: int
    breezy: int
    wumpus: int
    has_arrow: bool
    pose: int
    gold: int | None = UNSEEN  # UNSEEN, or the square where the gold was seen, or None once it is in hand


class Plan(NamedTuple):
    """A walk to `pose`, followed by the action `last`."""

    pose: int
    last: Action


class Solution:
    def __init__(self, problem: Problem) -> None:
        self._store = Store(problem)
        self._search = Search(problem, self._store.recall)
        self.problem, self.grid = problem, self._search.grid
        self.value, self.best_plan = cache(self._value), cache(self._best_plan)

    @property
    def beliefs_seen(self) -> int:
        return len(self._search.beliefs.known)

    def optimum(self) -> float:
        """Return the best possible mean score. The game is solved first, unless the result is already stored."""
        if self._store.optimum is None:
            with _without_collector():
                openings = self._search.beliefs.at_home()
                total = sum(chance * self._search.value(belief, self.problem.heading) for chance, belief in openings)
                self._store.save(total, self._search.beliefs.known)
        assert self._store.optimum is not None
        return self._store.optimum

    def start(self, senses: int) -> Position:
        return self._entered(Position(0, 0, self.grid.all, True, 0), self.problem.heading, senses)

    def after(self, at: Position, action: Action | None, senses: int) -> Position:
        """The position after an action that the agent survived. `senses` holds the percepts after the action."""
        if action is Action.FORWARD and not senses & BUMP:
            return self._entered(at, self.grid.ahead[at.pose] or 0, senses)
        if action is Action.FIRE and at.has_arrow:
            return at._replace(
                wumpus=0 if senses & SCREAM else at.wumpus & ~self.grid.in_line[at.pose], has_arrow=False
            )
        if action is Action.TAKE and at.gold == at.pose >> 2:
            return at._replace(gold=None)
        if action is Action.LEFT or action is Action.RIGHT:
            return at._replace(pose=left_of(at.pose) if action is Action.LEFT else right_of(at.pose))
        return at

    def risk(self, at: Position, pose: int) -> float:
        """The chance that a step from this pose kills."""
        if not self._is_new_ahead(at, pose):
            return 0.0
        death = self._search.beliefs.after(self._belief(at), pose)[1]
        return 0.0 if death < 1e-12 else death

    def action_value(self, at: Position, action: Action | None, is_last: bool = False) -> float:
        """The expected score of an action and the best play after it. With `is_last`, only the action itself counts."""
        search = self._search
        if action is Action.CLIMB and at.pose < 4:
            return search.gold * (at.gold is None) - search.cost
        is_shot = action is Action.FIRE and at.has_arrow
        if not (is_shot or (action is Action.FORWARD and self._is_new_ahead(at, at.pose))):
            senses = BUMP * (self.grid.ahead[at.pose] is None)
            return -search.cost + (0 if is_last else self.value(self.after(at, action, senses)))
        belief, move = self._belief(at), at.pose + SHOT * is_shot
        pose, death, outcomes = search.beliefs.after(belief, move)
        at_once = -search.cost_of(move) - search.death * death
        if is_last:
            return at_once
        with _without_collector():
            if at.gold == UNSEEN:
                return search.expected(belief, move)
            return at_once + sum(chance * search.with_gold(then, pose, at.gold) for chance, then in outcomes)

    def first_action(self, at: Position, plan: Plan) -> Action:
        def distance(pose: int | None) -> int:
            is_floor = pose is not None and at.visited >> (pose >> 2) & 1
            return self.grid.distances(at.visited, pose)[plan.pose] if is_floor else 999

        if at.pose == plan.pose:
            return plan.last
        steps = {
            Action.FORWARD: self.grid.ahead[at.pose],
            Action.LEFT: left_of(at.pose),
            Action.RIGHT: right_of(at.pose),
        }
        return min(steps, key=lambda action: distance(steps[action]))

    def in_words(self, at: Position, plan: Plan) -> str:
        """Return the words that complete the sentence "Best is to ..."."""
        there = self.grid.coordinates(plan.pose >> 2)
        if plan.last is Action.FORWARD:
            risk, target = self.risk(at, plan.pose), self.grid.coordinates((self.grid.ahead[plan.pose] or 0) >> 2)
            return f"go to {target}, " + (f"at a risk of {percent(risk)}" if risk else "which is safe")
        if plan.last is Action.FIRE:
            return f"shoot {list(HEADINGS)[plan.pose & 3]} from {there}"
        return f"take the gold at {there}" if plan.last is Action.TAKE else "go home and climb out"

    def _value(self, at: Position) -> float:
        with _without_collector():
            if at.gold == UNSEEN:
                return self._search.value(self._belief(at), at.pose)
            return self._search.with_gold(self._belief(at), at.pose, at.gold)

    def _best_plan(self, at: Position) -> Plan:
        """Return the first plan that is worth as much as the position.

        The plans are tried in a fixed order, so a tie is broken in the same way whatever has been searched before.
        """
        search, belief, walks = self._search, self._belief(at), self.grid.distances(at.visited, at.pose)
        enough = self.value(at) - TOLERANCE
        if search.leaving(belief, at.pose) + search.gold * (at.gold is None) >= enough:
            return Plan(min(range(4), key=walks.__getitem__), Action.CLIMB)
        takes = [] if at.gold in (None, UNSEEN) else range(4 * (at.gold or 0), 4 * (at.gold or 0) + 4)
        for pose in takes:
            if self.action_value(at._replace(pose=pose), Action.TAKE) - search.cost * walks[pose] >= enough:
                return Plan(pose, Action.TAKE)
        for index, move in enumerate(search.beliefs.moves(belief)):
            plan = Plan(move % SHOT, Action.FIRE if move >= SHOT else Action.FORWARD)
            needed = enough + search.cost * walks[plan.pose]
            if at.gold == UNSEEN:
                with _without_collector():
                    worth = search.move_value(belief, index, needed - TOLERANCE)
            else:
                worth = self.action_value(at._replace(pose=plan.pose), plan.last)
            if worth >= needed:
                return plan
        raise AssertionError(at)

    def _entered(self, at: Position, pose: int, senses: int) -> Position:
        square = 1 << (pose >> 2)
        if at.visited & square:
            return at._replace(pose=pose)
        near = self.grid.around(square)
        wumpus = at.wumpus & (near if senses & STENCH else ~near) & ~square & ~HOME
        breezy, gold = at.breezy | square * bool(senses & BREEZE), pose >> 2 if senses & GLITTER else at.gold
        return Position(at.visited | square, breezy, wumpus, at.has_arrow, pose, gold)

    def _is_new_ahead(self, at: Position, pose: int) -> bool:
        then = self.grid.ahead[pose]
        return then is not None and not at.visited >> (then >> 2) & 1

    def _belief(self, at: Position) -> Belief:
        pits = self._search.beliefs.pits_of(at.visited, at.breezy)
        if pits is None:
            raise Unsolvable("the rules' pit odds could never deal the pits of this cave")
        return self._search.beliefs.belief(pits, at.wumpus, at.has_arrow)


solution_of = lru_cache(maxsize=2)(Solution)


def known_optimum(rules: Rules) -> float | None:
    """The best possible mean score, if it is recorded for a preset or is in the cache. This never runs the solver."""
    try:
        optimum = recorded_optimum(rules) or Store(problem_of_rules(rules)).optimum
    except Unsolvable:
        return None
    return optimum and round(optimum, 3)


@contextmanager
def _without_collector() -> Iterator[None]:
    """Turn off the garbage collector. The search makes millions of objects but no garbage, so scans only waste time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
