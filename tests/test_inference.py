"""What the judge holds to be proved, against brute force and against the Prolog rules."""

import json
import random
import subprocess
from collections import defaultdict
from dataclasses import asdict
from itertools import combinations, product

import pytest
from helpers import ROOT
from hypothesis import example, given, settings
from hypothesis import strategies as st

from wumpus import Action, World, load_rules
from wumpus.game.game import Simulation
from wumpus.game.vocabulary import BREEZE, PERCEPTS, STENCH
from wumpus.game.world import is_floor, look
from wumpus.host.prolog.installing import find_swipl
from wumpus.inference.assessment import assess, odds_in
from wumpus.inference.boards import Thing
from wumpus.inference.knowledge import Claim, Knowledge, Sign
from wumpus.inference.odds import CaveCount, prior_of
from wumpus.playing.game_list import GameList
from wumpus.tutor.judge import proof_in_words

MOVES = [Action.FORWARD] * 5 + [Action.LEFT, Action.RIGHT] * 2 + [Action.FIRE]


def positions(rules, worlds, games):
    """After each piece of news in random games: what is known, and the twin games in all worlds that feel the same."""
    chance, public = random.Random(1), GameList(rules).deal(0).public
    for _ in range(games):
        game = Simulation(chance.choice(worlds), rules)
        known = Knowledge(public, game.square, game.senses)
        twins = [twin for twin in (Simulation(world, rules) for world in worlds) if twin.senses == game.senses]
        yield known, twins
        for action in chance.choices(MOVES, k=40):
            if action is Action.FIRE and not game.arrows:
                continue
            game.step(action)
            if game.outcome:
                break
            for twin in twins:
                twin.step(action)
            twins = [twin for twin in twins if twin.senses == game.senses and not twin.outcome]
            if known.observe(action, game.state._replace(square=game.square)):
                yield known, twins


def kills(twin, known, square):
    there = square[0] - known.home[0] + twin.world.home[0], square[1] - known.home[1] + twin.world.home[1]
    return there in twin.world.pits or there in twin.world.wumpuses - twin.killed


def with_any_pits(rules):
    squares = list(product((1, 2, 3), (1, 2, 3)))
    for home in squares[:1] if rules.home_in_corner else squares:
        for wumpus in (square for square in squares if square != home):
            places = [s for s in squares if s != home and (rules.pits_share or s != wumpus)]
            for pits in (pits for count in range(len(places) + 1) for pits in combinations(places, count)):
                yield World(3, 3, home, frozenset([wumpus]), frozenset(), frozenset(pits), frozenset())


@pytest.mark.parametrize("preset", ["projog", "aima"])
def test_the_judge_proves_just_what_holds_in_every_world(preset):
    rules = load_rules(preset, size=3, pits=0.5, walls=0, home_in_corner=True)
    worlds = list(with_any_pits(rules))
    sparse = [world for world in worlds if len(world.pits) <= 2]
    proofs = defaultdict(int)
    for known, twins in positions(rules, worlds + sparse * 3, 120):
        for square, found in assess(known, None).items():
            if max(square) <= 3:
                deaths = {kills(twin, known, square) for twin in twins}
                is_safe, is_deadly = found.claim is Claim.SAFE, found.claim not in (None, Claim.SAFE)
                assert not is_safe or deaths == {False}
                assert not is_deadly or deaths == {True}
                if known.span[2:] == (3, 3) or len(known.visited) == 1:  # it also knows where the board ends
                    assert (is_safe, is_deadly) == (deaths == {False}, deaths == {True})
                proofs["safe"] += is_safe and "proved safe by" in proof_in_words(found)
                proofs["deadly"] += is_deadly and "prove" in proof_in_words(found)
    assert min(proofs.values()) > 20


ASK = """
    use_module(library(wumpus/kb)), use_module(library(wumpus/percepts)), use_module(library(wumpus/models)),
    repeat, read(Rules-Steps), retractall(game_rule(_, _)), forall(member(N=V, Rules), assertz(game_rule(N, V))),
    forget, forall(member(Action-Percepts, Steps), tell_kb(Action, Percepts)),
    findall(Squares, (member(Rule, [safe, pit, wumpus]), findall(S, (frontier(S), call(Rule, S)), Squares)), Proved),
    ( safe_in_every_model(Counted) -> true ; Counted = [] ),
    findall([S, Chance], ((frontier(S) ; S = [3, 3]), pit_chance(S, Chance)), Chances),
    print([Proved, Counted, Chances]), nl, flush_output, fail
"""


@pytest.fixture(scope="module")
def ask_prolog():
    words = [find_swipl(), "-q", "-p", f"library={ROOT / 'prolog'}", "-g", "prompt(_, '')", "-g", ASK]
    with subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:

        def ask(public, steps):
            rules = ", ".join(f"{k}= {v}".lower() for k, v in asdict(public).items() if v is not None)
            told = ", ".join(f"{action}-[{','.join(PERCEPTS[senses])}]" for action, senses in steps)
            print(f"[{rules}]-[{told}].", file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        yield ask
        process.kill()


def is_true(clue, game, known):
    world, square = game.world, clue.square
    felt = look(world, square) if square in known.visited else None
    return {
        Sign.BREEZE: felt is not None and felt & BREEZE,
        Sign.CALM: felt is not None and not felt & BREEZE,
        Sign.STENCH: felt is not None and felt & STENCH,
        Sign.DISTANT_STENCH: felt is not None and felt & STENCH,
        Sign.NO_STENCH: felt is not None and not felt & STENCH,
        Sign.VISIT: felt is not None,
        Sign.BUMP: square in known.blocked and not is_floor(world, square),
        Sign.EDGE: known.rules.home_in_corner or known.rules.width,
        Sign.MISS: game.rules.arrows - game.arrows > len(game.killed),
        Sign.HIT: game.killed and square not in world.wumpuses - game.killed,
        Sign.SCREAMS: game.killed == world.wumpuses,
        Sign.SCREAM: game.killed,
        Sign.PITS_ALONE: not game.rules.pits_share,
    }[clue.sign]


@settings(max_examples=300)
@example(load_rules("projog", size="3..5", pits=1, walls=0, impossible_is_illegal=False), 538)
@given(
    st.builds(
        load_rules,
        st.sampled_from(["projog", "aima"]),
        size=st.sampled_from(["3x4..5x5", "4x3"]),
        pits=st.sampled_from([1, 3, 0.15]),
        walls=st.integers(0, 2),
        wumpuses=st.sampled_from([1, 1, 1, 0, 2, 3]),
        golds=st.integers(0, 2),
        arrows=st.integers(0, 3),
        home_in_corner=st.booleans(),
        pits_share=st.booleans(),
        blind=st.sampled_from([False, False, False, True]),
        impossible_is_illegal=st.just(False),
    ),
    st.integers(0, 10**6),
)
def test_python_and_prolog_agree_and_every_clue_is_true(ask_prolog, rules, seed):
    compare_with_prolog(ask_prolog, rules, seed)


@pytest.mark.parametrize("preset", ["projog", "aima"])
def test_pit_chance_is_exact_under_the_presets(ask_prolog, preset):
    for seed in range(100):
        compare_with_prolog(ask_prolog, load_rules(preset, impossible_is_illegal=False), seed)


def compare_with_prolog(ask_prolog, rules, seed):
    deal, chance = GameList(rules).deal(seed), random.Random(seed)
    game, world = Simulation(deal.world, rules), deal.world
    known, steps = Knowledge(deal.public, game.square, game.senses), [("start", game.senses)]
    for action in chance.choices(MOVES, k=chance.randrange(60)):
        trial = game.moved_to(world)
        trial.step(action)
        if not trial.outcome:  # a lucky walker, who comes to positions that no careful one does
            game = trial
            known.observe(action, game.state._replace(square=game.square))
            steps.append((action, game.senses))
    risks = odds_in(deal, known)
    frontier = assess(known, risks)

    for square, (claim, clues, _) in frontier.items():
        is_pit, is_wumpus = square in world.pits, square in world.wumpuses - game.killed
        truths = {Claim.SAFE: not (is_pit or is_wumpus), Claim.PIT: is_pit, Claim.WUMPUS: is_wumpus, None: True}
        assert truths.get(claim, is_pit or is_wumpus)
        assert all(is_true(clue, game, known) for clue in clues)

    dx, dy = (0, 0) if rules.home_in_corner else world.home
    proved, counted, chances = ask_prolog(deal.public, steps)
    safe, pits, wumpuses, counted = (
        {(x + dx, y + dy) for x, y in each} & frontier.keys() for each in [*proved, counted]
    )
    living = world.wumpuses - game.killed
    assert (safe | counted).isdisjoint(world.pits | living)
    assert pits <= world.pits
    assert wumpuses <= living
    if not risks:
        return
    assert all(frontier[square].claim is Claim.SAFE for square in safe | counted)
    assert all(frontier[square].risk == 1 for square in pits | wumpuses)
    # The models know one wumpus, follow an arrow for one square only, and do not place the walls.
    is_long_shot = known.shots and rules.arrow_range > 1
    if not (rules.blind or world.walls or is_long_shot or rules.wumpuses > 1 or rules.golds > 1):
        assert counted == {square for square, found in frontier.items() if found.claim is Claim.SAFE}

    caves = CaveCount(prior_of(deal), known.situation)
    pit_chances = {(x + dx, y + dy): chance for (x, y), chance in chances}
    assert pit_chances == {square: pytest.approx(caves.chance(Thing.PIT, square), abs=1e-12) for square in pit_chances}
    are_pits_apart = rules.pits_share and rules.home_in_corner and not world.walls
    if not rules.blind and (are_pits_apart or (rules.wumpuses <= 1 and not (world.walls and is_long_shot))):
        assert risks.keys() <= pit_chances.keys()
