"""What `verify` takes for the truth, held against a brute force over every world of a 3×3 cave."""

from collections import Counter, defaultdict
from itertools import combinations, product
from random import Random

import pytest

import wumpus
from wumpus.game.dealing import board
from wumpus.game.vocabulary import BREEZE, GLITTER, HEADINGS, STENCH
from wumpus.game.world import World, arrow_path, look
from wumpus.inference.assessment import Claim
from wumpus.inference.entailment import Caves, exact_rules
from wumpus.inference.situation import HOME, Shot, Situation
from wumpus.tutor.verify import in_full

AWAY = board(3, 3)[1:]


def all_worlds(told):
    for lair, gold in product(AWAY, AWAY):
        places = [each for each in AWAY if told.pits_share or each not in (lair, gold)]
        for count in range(len(places) + 1) if told.pits is None else [told.pits]:
            for pits in combinations(places, count):
                yield World(3, 3, HOME, lair, gold, frozenset(pits), frozenset())


def felt(world, visited, shot, told):
    """The situation of one who visits these squares, and perhaps shoots on the way; None if that is fatal."""
    if shot:
        shot = shot._replace(has_killed=world.wumpus in arrow_path(world, *shot[:2], told.arrow_range))
    at_risk = visited[: shot.visits_before] if shot and shot.has_killed else visited
    if world.wumpus in at_risk or not world.pits.isdisjoint(visited):
        return None
    return Situation(tuple((each, look(world, each) & (BREEZE | STENCH | GLITTER)) for each in visited), shot)


def is_true(claim, square, world, situation):
    if claim is Claim.SAFE:
        return square not in world.pits and (square != world.wumpus or situation.has_screamed)
    return square in world.pits if claim is Claim.PIT else square == world.wumpus


@pytest.mark.parametrize(
    "changes", [{}, {"pits": 2}, {"pits": 3, "pits_share": False, "arrow_range": 1}, {"pits_share": False}, {"pits": 0}]
)
def test_a_claim_is_refuted_just_if_some_world_that_fits_makes_it_false(changes):
    told, random = exact_rules(wumpus.load_rules("aima", size=3, **changes)), Random(0)
    worlds = list(all_worlds(told))
    for walk in range(24):
        visited = [HOME]
        for _ in range(walk % 8):
            visited.append(random.choice(Situation(tuple((each, 0) for each in visited)).frontier(told)))
        before = random.randint(1, len(visited))
        shot = Shot(visited[before - 1], HEADINGS[random.choice(["east", "north"])], False, before)
        fitting = defaultdict(set)
        for world in worlds:
            fitting[felt(world, visited, shot if walk % 3 else None, told)].add(world)
        fitting.pop(None, None)
        for situation, fits in fitting.items():
            caves = Caves(told, situation)
            assert caves.any_cave() in fits
            for claim, square in product([Claim.SAFE, Claim.PIT, Claim.WUMPUS], set(AWAY) - set(visited)):
                cave = caves.refuting(claim, square)
                assert (cave is None) == all(is_true(claim, square, each, situation) for each in fits)
                assert cave is None or (cave in fits and not is_true(claim, square, cave, situation))


def test_every_situation_is_listed_once():
    small, is_all = in_full(exact_rules(wumpus.load_rules("aima", size=3)))
    assert (len(small), is_all) == (2029, True)
    usual, is_all = in_full(exact_rules(wumpus.load_rules("aima")))
    assert (list(Counter(len(each.visits) for each in usual).values()), is_all) == ([4, 24, 128, 630, 2804], False)
