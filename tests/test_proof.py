"""What the judge holds to be proved, and the viewer's odds, against brute force over all small worlds."""

import random
from collections import defaultdict
from itertools import combinations, product

import pytest
from test_exact import every_world

from wumpus import Action, World, load_rules
from wumpus.cave.dealing import Dealer
from wumpus.cave.game import Game
from wumpus.cave.proof import Knowledge
from wumpus.cave.risks import Risks
from wumpus.tutor.evidence import why_deadly, why_safe

MOVES = [Action.FORWARD] * 5 + [Action.LEFT, Action.RIGHT] * 2 + [Action.FIRE]


def positions(rules, worlds, games):
    """After each piece of news in random games: what is known, and the twin games in all worlds that feel the same."""
    chance, public = random.Random(1), Dealer(rules).deal(0).public
    for _ in range(games):
        game = Game(chance.choice(worlds), rules)
        known = Knowledge(public, game.square, game.senses)
        twins = [twin for twin in (Game(world, rules) for world in worlds) if twin.senses == game.senses]
        yield known, twins
        for action in chance.choices(MOVES, k=40):
            if action is Action.FIRE and not game.has_arrow:
                continue
            game.step(action)
            if game.outcome:
                break
            for twin in twins:
                twin.step(action)
            twins = [twin for twin in twins if twin.senses == game.senses and not twin.outcome]
            if known.observe(game, action):
                yield known, twins


def kills(twin, known, square):
    there = square[0] - known.home[0] + twin.world.home[0], square[1] - known.home[1] + twin.world.home[1]
    return there in twin.world.pits or (twin.wumpus_alive and there == twin.world.wumpus)


def with_any_pits(rules):
    squares = list(product((1, 2, 3), (1, 2, 3)))
    for home in squares[:1] if rules.home_in_corner else squares:
        for wumpus in (square for square in squares if square != home):
            places = [s for s in squares if s != home and (rules.pits_share or s != wumpus)]
            for pits in (pits for count in range(len(places) + 1) for pits in combinations(places, count)):
                yield World(3, 3, home, wumpus, None, frozenset(pits), frozenset())


@pytest.mark.parametrize("preset", ["projog", "aima"])
def test_the_judge_proves_just_what_holds_in_every_world(preset):
    rules = load_rules(preset, size=3, pits=0.5, walls=0, home_in_corner=True)
    worlds = list(with_any_pits(rules))
    sparse = [world for world in worlds if len(world.pits) <= 2]
    proofs = defaultdict(int)
    for known, twins in positions(rules, worlds + sparse * 3, 120):
        for square in known.frontier():
            if max(square) <= 3:
                deaths = {kills(twin, known, square) for twin in twins}
                assert not known.is_safe(square) or deaths == {False}
                assert not known.is_deadly(square) or deaths == {True}
                if known.span[2:] == (3, 3) or len(known.visited) == 1:  # it also knows where the board ends
                    assert (known.is_safe(square), known.is_deadly(square)) == (deaths == {False}, deaths == {True})
                proofs["safe"] += known.is_safe(square) and why_safe(known, square).endswith("safe")
                proofs["deadly"] += known.is_deadly(square) and "prove" in why_deadly(known, square)
    assert min(proofs.values()) > 20


@pytest.mark.parametrize(
    "rules",
    [
        load_rules("projog", size="3x2", pits=1, walls=1),
        load_rules("aima", size="4x2", pits=2),
        load_rules("aima", size="3x2"),
    ],
    ids=["projog", "aima with a count", "aima"],
)
def test_proofs_and_odds_hold_among_the_dealt_worlds(rules):
    weights = defaultdict(float)
    for world, odds in every_world(rules):
        weights[World(world.width, world.height, world.home, world.wumpus, None, world.pits, world.walls)] += odds
    checked = 0
    for known, twins in positions(rules, list(weights), 60):
        total, risks = sum(weights[twin.world] for twin in twins), Risks(known).now()
        for square in known.frontier():
            death = sum(weights[twin.world] for twin in twins if kills(twin, known, square)) / total
            assert not known.is_safe(square) or death == 0
            assert not known.is_deadly(square) or death == pytest.approx(1)
            assert (risks[square].death if square in risks else 0) == pytest.approx(death, abs=0.005)
            checked += 0 < death < 1
    assert checked > 30
