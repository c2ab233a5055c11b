"""The situations that a file of rules is asked about."""

from collections.abc import Iterator
from functools import lru_cache
from random import Random

from wumpus.evaluation.game_list import GameList
from wumpus.game.rules import PublicRules
from wumpus.game.vocabulary import BREEZE, STENCH, neighbours
from wumpus.inference.entailment import Caves
from wumpus.inference.situation import HOME, Situation

# The most situations that are listed exhaustively. The limit is a count rather than a time, so that a verdict does not
# depend on the speed of the machine.
MOST_IN_FULL = 5000

_MOST_SAMPLED_SQUARES = 24
_SENSES = (0, BREEZE, STENCH, BREEZE | STENCH)


@lru_cache(maxsize=8)
def in_full(rules: PublicRules) -> tuple[list[Situation], bool]:
    """List every situation with up to as many visited squares as MOST_IN_FULL allows, smallest first.

    Also return whether the list is complete, which means that no larger situation exists.
    """
    found: list[Situation] = []
    level = [Situation(())]
    while level:
        smaller, level = level, []
        for situation in _one_square_more(rules, smaller):
            level.append(situation)
            if len(found) + len(level) > MOST_IN_FULL:
                return found, False
        found += sorted(level, key=lambda each: each.size)
    return found, True


def _one_square_more(rules: PublicRules, situations: list[Situation]) -> Iterator[Situation]:
    tried = set()
    for situation in situations:
        for square in situation.frontier(rules) if situation.visits else [HOME]:
            for larger in (situation.after_visit(square, senses) for senses in _SENSES):
                if (visits := frozenset(larger.visits)) not in tried:
                    tried.add(visits)
                    if Caves(rules, larger).any_cave():
                        yield larger


def sampled(rules: PublicRules, games: GameList, more_than: int) -> list[Situation]:
    """Sample the situations with more than `more_than` visited squares, and return them smallest first.

    The situations come from one random walk in the cave of each game. The walk avoids the pits and the wumpus.
    """
    found = {}
    for deal in map(games.deal, range(games.games)):
        world, draw = deal.world, Random(f"walk {deal.seed}").random
        situation = Situation.inside(world, [HOME])
        while len(situation.visits) < _MOST_SAMPLED_SQUARES:
            ways = [each for each in situation.frontier(rules) if each not in (*world.pits, world.wumpus)]
            if not ways:
                break
            situation = Situation.inside(world, [*situation.visited, ways[int(draw() * len(ways))]])
            if len(situation.visits) > more_than:
                found[frozenset(situation.visits)] = situation
    return sorted(found.values(), key=lambda each: each.size)


def one_square_less(situation: Situation) -> Iterator[Situation]:
    """Yield each situation that has one visited square fewer, and whose squares are all still connected to home."""
    for dropped in reversed(situation.visited[1:]):
        senses = {square: each for square, each in situation.visits if square != dropped}
        reached = [HOME]
        for square in reached:
            reached += [each for each in neighbours(square) if each in senses and each not in reached]
        if len(reached) == len(senses):
            yield Situation(tuple((square, senses[square]) for square in reached))
