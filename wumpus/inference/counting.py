"""Counting the models of some clauses, without listing the models. This module knows nothing of caves.

A variable takes one of its choices. A clause holds if at least one of its variables has a choice that passes that
variable's test. Each choice has a weight and a tally, such as (1, 0) for one wumpus and no pit. A model's weight is the
product of its choices' weights, and its tally is their sum.

The variables are taken one by one. Partial models that leave the same clauses unsatisfied, and have the same tally,
have the same future, so they are counted together. That is quick as long as few clauses are half done at any time.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import lru_cache
from operator import add, le
from typing import Generic, NamedTuple, TypeVar

Variable = TypeVar("Variable", bound=Hashable)
Value = TypeVar("Value")
Tally = tuple[int, ...]
Clause = Sequence[tuple[Variable, Callable[[Value], bool]]]
_State = tuple[int, Tally]  # the clauses that are not yet satisfied, as bits, and the tally so far


class Choice(NamedTuple, Generic[Value]):
    value: Value
    tally: Tally
    weight: int


class ModelCount(Generic[Variable, Value]):
    """`totals` has the weight of all models with each tally. No tally may be above `most` in any place."""

    def __init__(
        self,
        choices: Mapping[Variable, Sequence[Choice[Value]]],
        clauses: Sequence[Clause[Variable, Value]],
        start: Tally,
        most: Tally,
        spend: Callable[[int], None],
    ) -> None:
        """`spend` is told the work of each step before that is done, and may raise an error to end the count."""
        satisfies = {variable: [0] * len(options) for variable, options in choices.items()}
        members: list[set[Variable]] = [set() for _ in clauses]
        clauses_of: dict[Variable, list[int]] = defaultdict(list)
        for number, clause in enumerate(clauses):
            for variable, test in clause:
                members[number].add(variable)
                clauses_of[variable].append(number)
                for index, choice in enumerate(choices[variable]):
                    satisfies[variable][index] |= test(choice.value) << number

        self._start: _State = (1 << len(clauses)) - 1, start
        self._steps: list[tuple[Variable, list[tuple[_State, int, Choice[Value], _State]]]] = []
        weights = {self._start: 1} if all(map(le, start, most)) else {}
        for variable in _in_order(list(choices), clauses_of, members):
            spend(len(weights) * len(choices[variable]))
            for number in clauses_of[variable]:
                members[number].discard(variable)
            due = sum(1 << number for number in set(clauses_of[variable]) if not members[number])
            moves, after = [], defaultdict[_State, int](int)
            for choice, satisfied in zip(choices[variable], satisfies[variable], strict=True):
                for state, weight in weights.items():
                    if not (waiting := state[0] & ~satisfied) & due and (tally := _sum(state[1], choice.tally, most)):
                        after[waiting, tally] += weight * choice.weight
                        moves.append((state, weight, choice, (waiting, tally)))
            self._steps.append((variable, moves))
            weights = after
        self.totals = {tally: weight for (waiting, tally), weight in weights.items() if not waiting}

    def by_value(self, factors: Mapping[Tally, int]) -> dict[Variable, dict[Value, int]]:
        """The weight of the models in which each variable has each value. `factors` multiplies it by their tally."""
        found: dict[Variable, dict[Value, int]] = {}
        ahead = {(0, tally): factor for tally, factor in factors.items()}
        for variable, moves in reversed(self._steps):
            found[variable], before = defaultdict(int), defaultdict[_State, int](int)
            for state, weight, choice, after in moves:
                if rest := ahead.get(after, 0) * choice.weight:
                    before[state] += rest
                    found[variable][choice.value] += weight * rest
            ahead = before
        return found

    def model(self, tally: Tally) -> dict[Variable, Value]:
        """One model with a tally from `totals`. Earlier choices are preferred."""
        values, state = {}, (0, tally)
        for variable, moves in reversed(self._steps):
            state, _, choice, _ = next(move for move in moves if move[3] == state)
            values[variable] = choice.value
        return values


def _in_order(
    variables: list[Variable], clauses_of: Mapping[Variable, list[int]], members: Sequence[set[Variable]]
) -> list[Variable]:
    """An order that finishes the clauses that have been begun before it begins others, as far as one can see ahead."""
    left = [len(each) for each in members]
    begun: set[int] = set()
    order: dict[Variable, None] = {}

    def more_open_clauses(variable: Variable) -> int:
        return sum((number not in begun) - (left[number] == 1) for number in clauses_of[variable])

    for first in sorted(variables, key=lambda variable: len(clauses_of[variable])):
        near = {} if first in order else {first: None}
        while near:
            del near[variable := min(near, key=more_open_clauses)]
            order[variable] = None
            for number in clauses_of[variable]:
                left[number] -= 1
                if number not in begun:
                    begun.add(number)
                    near |= {each: None for each in members[number] if each not in order}
    return list(order)


@lru_cache(maxsize=100_000)
def _sum(one: Tally, other: Tally, most: Tally) -> Tally | None:
    total = tuple(map(add, one, other))
    return total if all(map(le, total, most)) else None
