"""The optimum of a tiny `aima` cave, from the rules in docs/game.md alone. It shares nothing with the product.

A state is the set of worlds that the percepts leave, with all that the agent knows of itself. Every state that single
actions reach is listed, and the values are raised until they stand still. The step limit is taken to be out of reach.
"""

from collections import defaultdict
from functools import cache
from itertools import product
from math import inf, prod
from typing import NamedTuple

HOME, EAST = (1, 1), (1, 0)


class Cave(NamedTuple):
    pits: frozenset
    wumpus: tuple
    gold: tuple
    odds: float


class State(NamedTuple):
    caves: frozenset
    square: tuple = HOME
    facing: tuple = EAST
    has_arrow: bool = True
    has_killed: bool = False
    has_gold: bool = False


def every_cave(away, pit_odds):
    for has_pit in product([False, True], repeat=len(away)):
        pits = frozenset(square for square, pit in zip(away, has_pit, strict=True) if pit)
        if odds := prod(pit_odds if pit else 1 - pit_odds for pit in has_pit) / len(away) ** 2:
            yield from (Cave(pits, wumpus, gold, odds) for wumpus, gold in product(away, away))


def distance(one, other):
    return abs(one[0] - other[0]) + abs(one[1] - other[1])


def split(caves, tell):
    parts = defaultdict(list)
    for cave in caves:
        parts[tell(cave)].append(cave)
    return {told: frozenset(part) for told, part in parts.items()}


def brute_force(
    width, height, pits=0.2, arrow_range=256, score_action=-1, score_arrow=-10, score_gold=1000, score_death=-1000
):
    squares = list(product(range(1, width + 1), range(1, height + 1)))

    @cache
    def odds(caves):
        return sum(cave.odds for cave in caves)

    @cache
    def entering(caves, square, has_killed):
        def tell(cave):
            if square in cave.pits or (square == cave.wumpus and not has_killed):
                return "death"
            breeze = any(distance(square, pit) == 1 for pit in cave.pits)
            return distance(square, cave.wumpus) <= 1, breeze, square == cave.gold

        return split(caves, tell)

    def actions(state):
        """For each action, what may follow: its odds, its points, and the next state unless the game is over."""
        (x, y), (east, north) = state.square, state.facing
        yield [(1, 0, state._replace(facing=(-north, east)))]
        yield [(1, 0, state._replace(facing=(north, -east)))]
        if (ahead := (x + east, y + north)) in squares:
            yield [
                (odds(part) / odds(state.caves), score_death, None)
                if told == "death"
                else (odds(part) / odds(state.caves), 0, state._replace(caves=part, square=ahead))
                for told, part in entering(state.caves, ahead, state.has_killed).items()
            ]
        if state.has_arrow:
            line = [(x + east * far, y + north * far) for far in range(1, min(arrow_range, width + height) + 1)]
            spent = state._replace(has_arrow=False)
            yield [
                (odds(part) / odds(state.caves), score_arrow, spent._replace(caves=part, has_killed=scream))
                for scream, part in split(state.caves, lambda cave: cave.wumpus in line).items()
            ]
        if all(cave.gold == state.square for cave in state.caves):
            yield [(1, 0, state._replace(has_gold=True))]
        if state.square == HOME:
            yield [(1, score_gold * state.has_gold, None)]

    starts = [State(part) for part in entering(frozenset(every_cave(squares[1:], pits)), HOME, False).values()]
    states, numbers = [None, *starts], {state: number for number, state in enumerate([None, *starts])}

    def number_of(state):
        if state not in numbers:
            numbers[state] = len(states)
            states.append(state)
        return numbers[state]

    choices = [[]]
    while len(choices) < len(states):
        choices.append(
            [
                [(chance, points, number_of(after)) for chance, points, after in results]
                for results in actions(states[len(choices)])
            ]
        )

    values, has_risen = [0] + [-inf] * (len(states) - 1), True
    while has_risen:
        has_risen = False
        for number in reversed(range(1, len(states))):
            for results in choices[number]:
                value = score_action
                for chance, points, after in results:
                    value += chance * (points + values[after])
                if value > values[number] + 1e-10:
                    values[number], has_risen = value, True
    return sum(odds(start.caves) * values[numbers[start]] for start in starts)
