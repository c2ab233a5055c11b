"""The exact odds and plain deduction, against a list of every cave that tiny rules deal."""

import random
from collections import defaultdict
from fractions import Fraction
from itertools import combinations, product
from math import comb

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from wumpus import Action, World, WumpusError, load_rules
from wumpus.game.dealing import Dealer
from wumpus.game.game import Simulation
from wumpus.game.rules import contents
from wumpus.game.vocabulary import BREEZE, STENCH
from wumpus.inference.boards import Thing
from wumpus.inference.knowledge import Claim, Knowledge
from wumpus.inference.odds import CaveCount, NoOdds, prior_of
from wumpus.inference.situation import Situation

MOVES = [Action.FORWARD] * 5 + [Action.LEFT, Action.RIGHT, Action.FIRE] * 2 + [Action.TAKE]


def sets_of(squares, count):
    return [(frozenset(each), Fraction(1, comb(len(squares), count))) for each in combinations(squares, count)]


def every_world(rules):
    """Each world with its chance, dealt as docs/game.md says."""
    for sizes in rules.size:
        for width, height in product(sizes.widths, sizes.heights):
            held, squares = contents(rules, width, height), list(product(range(1, width + 1), range(1, height + 1)))
            for home in (homes := squares[:1] if rules.home_in_corner else squares):
                start = Fraction(sizes.weight) / (len(sizes.widths) * len(sizes.heights) * len(homes))
                away = [square for square in squares if square != home]
                for (wumpuses, first), (golds, second) in product(
                    sets_of(away, held.wumpuses), sets_of(squares if rules.gold_at_home else away, held.golds)
                ):
                    bare = [square for square in away if square not in wumpuses | golds]
                    for walls, third in sets_of(bare, held.walls):
                        places = [square for square in (away if rules.pits_share else bare) if square not in walls]
                        for pits, fourth in pit_sets(places, held):
                            if chance := start * first * second * third * fourth:
                                yield World(width, height, home, wumpuses, golds, pits, walls), chance


def pit_sets(places, held):
    if held.pits is not None:
        return sets_of(places, held.pits)
    odds = Fraction(str(held.pit_odds))
    counts = range(len(places) + 1)
    return [(pits, odds**n * (1 - odds) ** (len(places) - n)) for n in counts for pits, _ in sets_of(places, n)]


@st.composite
def tiny_rules(draw):
    size = draw(st.sampled_from(["3x2", "3x2", "2x3", "5x1", "2x2..3x2", "2x2", "4x2"]))
    is_large = size == "4x2"
    try:
        return load_rules(
            size=size,
            wumpuses=draw(st.sampled_from([2, 1, 0, 3])),
            golds=draw(st.integers(0, 1 if is_large else 2)),
            arrows=draw(st.sampled_from([3, 1, 0])),
            pits=draw(st.sampled_from([1, 0] if is_large else [0.25, 1, 0, 2, 0.0, 1.0])),
            walls=draw(st.integers(0, 1 if is_large else 2)),
            home_in_corner=is_large or draw(st.booleans()),
            facing=draw(st.sampled_from(["east", "north"])),
            gold_at_home=draw(st.booleans()),
            pits_share=draw(st.booleans()),
            arrow_range=draw(st.sampled_from([256, 1, 2])),
            blind=".." in size,
            impossible_is_illegal=False,
        )
    except WumpusError:
        assume(False)


def positions(rules, seed):
    """After each piece of news in a lucky walk: the deal, what is known, and the games that feel the same."""
    chance, deal = random.Random(seed), next(Dealer(rules).deals(seed))
    game = Simulation(deal.world, rules)
    known = Knowledge(deal.public, game.square, game.senses)
    twins = {Simulation(world, rules): odds for world, odds in every_world(rules)}
    twins = {twin: odds for twin, odds in twins.items() if twin.senses == game.senses}
    yield deal, known, twins
    for action in chance.choices(MOVES, k=30):
        trial = Simulation(deal.world, rules)
        vars(trial).update(vars(game))
        trial.step(action)
        if not trial.outcome:
            game = trial
            for twin in twins:
                twin.step(action)
            twins = {twin: odds for twin, odds in twins.items() if twin.senses == game.senses and not twin.outcome}
            if known.observe(action, game.state._replace(square=game.square)):
                yield deal, known, twins


def has(thing, world, dead, home, square):
    there = square[0] - home[0] + world.home[0], square[1] - home[1] + world.home[1]
    living = world.wumpuses - dead
    squares = {
        "pit": world.pits,
        "wumpus": living,
        "lair": world.wumpuses,
        "gold": world.golds,
        "wall": world.walls,
        "death": world.pits | living,
    }
    return there in squares[thing]


@settings(max_examples=120)
@given(tiny_rules(), st.integers(0, 10**6))
def test_the_odds_and_the_proofs_are_those_of_all_the_caves_that_fit(rules, seed):
    pick = random.Random(seed)
    for deal, known, twins in positions(rules, seed):
        count, total, home = CaveCount(prior_of(deal), known.situation), sum(twins.values()), known.home
        fitting = defaultdict(Fraction)
        for twin, odds in twins.items():
            fitting[twin.world, twin.killed] += odds

        def truth(thing, square, fitting=fitting, total=total, home=home):
            return float(sum(odds for cave, odds in fitting.items() if has(thing, *cave, home, square)) / total)

        for square in known.situation.untried():
            exact = [truth(thing, square) for thing in ("pit", "wumpus", "death")]
            assert list(count.frontier.get(square, [0, 0, 0])) == exact
            proved = {Claim.SAFE: exact[2] == 0, Claim.PIT: exact[0] == 1, Claim.WUMPUS: exact[1] == 1, None: True}
            assert square not in known.open or proved.get(known.claim(square)[0], exact[2] == 1)

        assert count.any_cave() in fitting
        for thing in Thing:
            square = home[0] + pick.randint(-1, 2), home[1] + pick.randint(-1, 1)
            assert count.chance(thing, square) == truth(thing, square)
            for is_there in (True, False):
                cave = count.cave(thing, square, is_there)
                assert (cave is None) == (truth(thing, square) == (not is_there))
                assert cave is None or (cave in fitting and has(thing, *cave, home, square) == is_there)


def count_of(rules, *visits, **options):
    return CaveCount(prior_of(next(Dealer(rules).deals(0))), Situation(visits), **options)


def test_the_odds_of_the_textbook():
    odds = count_of(load_rules("aima"), ((1, 1), 0), ((2, 1), BREEZE), ((1, 2), BREEZE)).frontier
    assert [round(odds[square].pit, 2) for square in [(1, 3), (2, 2), (3, 1)]] == [0.31, 0.86, 0.31]


def test_the_gold_takes_a_square_from_pits_that_share_none():
    odds = count_of(load_rules("aima", size=3, pits_share=False), ((1, 1), BREEZE)).frontier
    assert round(odds[1, 2].pit, 4) == 0.5469


def test_there_is_no_figure_where_it_would_not_be_exact():
    with pytest.raises(NoOdds, match="over 10 steps"):
        count_of(load_rules("aima"), ((1, 1), BREEZE), limit=10).chance(Thing.PIT, (1, 2))
    with pytest.raises(NoOdds, match="solvable"):
        count_of(load_rules("aima", solvable=True), ((1, 1), BREEZE))
    with pytest.raises(NoOdds, match="no cave that fits"):
        count_of(load_rules("aima", wumpuses=0), ((1, 1), STENCH)).chance(Thing.PIT, (1, 2))
