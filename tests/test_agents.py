"""The bundled agents and the starters."""

from dataclasses import replace

import pytest
from helpers import EXAMPLES, ROOT, swipl, worlds
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from wumpus import WumpusError, compare, evaluate, load_rules, parse_world, play
from wumpus.game import dealing
from wumpus.host.languages import find_agent
from wumpus.host.worker import Worker
from wumpus.inference.solvable import is_solvable
from wumpus.playing.game_list import GameList
from wumpus.playing.recording import record

any_rules = st.builds(
    load_rules,
    st.sampled_from(["projog", "aima"]),
    blind=st.booleans(),
    home_in_corner=st.booleans(),
    pits_share=st.booleans(),
    gold_at_home=st.booleans(),
    impossible_is_illegal=st.just(True),
    facing=st.sampled_from(["north", "east", "south", "west"]),
    arrow_range=st.sampled_from([1, 2, 256]),
    score_arrow=st.sampled_from([0, -10, -2000]),
    score_death=st.sampled_from([0, -1000]),
    arrows=st.sampled_from([1, 0, 2, 1000]),
    score_move=st.sampled_from([0, -5, 2]),
    score_kill=st.sampled_from([0, 500, -50]),
    score_climb=st.sampled_from([0, 100]),
)
any_counts = st.fixed_dictionaries(
    {
        "size": st.sampled_from(["4..7", "3..5", "9x1"]),
        "pits": st.sampled_from([0, 1, 3, 0.0, 0.1, 0.4, 1.0]),
        "walls": st.integers(0, 3),
        "wumpuses": st.integers(0, 4),
        "golds": st.integers(0, 3),
    }
)


def dealt(rules, counts, seed):
    try:
        return GameList(load_rules(rules, **counts)).deal(seed)
    except WumpusError:  # These things do not fit into the cave.
        assume(False)


@pytest.fixture(scope="module", params=["careful", "hunter", "cs664"])
def loaded(request):
    """A loaded agent, and the outcomes that it may come to."""
    with Worker(find_agent(request.param), 30) as worker:
        yield worker, {"won", "left", "fell", "eaten"} if request.param == "hunter" else {"won", "left"}


@settings(max_examples=200)
@given(worlds(7), any_rules)
def test_only_hunter_dies_on_any_world_under_any_rules(loaded, world, rules):
    worker, allowed = loaded
    game = record(worker, dealing.given(rules, world, 0)).result
    assert game.outcome in allowed, game.error


@settings(max_examples=150)
@given(any_rules, any_counts, st.integers(0, 10**6))
def test_only_hunter_dies_on_any_dealt_world_and_a_solvable_one_is_won(loaded, rules, counts, seed):
    worker, allowed = loaded
    deal = dealt(rules, counts, seed)
    game = record(worker, deal).result
    assert game.outcome in allowed, game.error
    if is_solvable(deal.world, deal.rules):
        game = record(worker, deal._replace(public=replace(deal.public, solvable=True))).result
        assert game.outcome in (allowed - {"left"} if counts["golds"] > 1 else {"won"}), game.error


@pytest.mark.parametrize("agent", ["careful", "hunter"])
def test_every_gold_is_fetched_with_as_many_arrows_as_it_takes(agent):
    game = play(agent, world=parse_world("H G W G W G ."), rules=load_rules("aima", arrows=9))
    actions = [step.action for step in game.steps]
    assert (game.outcome, actions.count("take")) == ("won", 3)


def test_hunter_gambles_less_with_more_to_lose():
    def gambles(cave, **prices):
        game = play("hunter", world=parse_world(cave), rules=load_rules("aima", **prices))
        return any("a gamble" in step.output for step in game.steps)

    assert gambles(". G/H P", score_gold=9000)
    assert not gambles(". G/H P", score_gold=9000, score_climb=9000)
    assert not gambles(". G/HG P", score_gold=9000)


def test_hunter_shoots_for_the_price_of_a_kill():
    games = [play("hunter", world=parse_world("H G W"), rules=load_rules("aima", score_kill=each)) for each in (0, 99)]
    assert [any(step.action == "fire" for step in game.steps) for game in games] == [False, True]


@pytest.mark.parametrize("preset", ["projog", "aima"])
@pytest.mark.parametrize("changes", [{}, {"blind": True, "size": "2..7"}], ids=["told", "blind"])
def test_every_solvable_world_is_won(preset, changes):
    result = compare(["careful", "cs664", "hunter"], games=300, rules=load_rules(preset, solvable=True, **changes))
    assert [each.outcomes["won"] for each in result.agents] == [1, 1, 1]


def test_the_textbooks_cave_is_won_with_a_reason_for_each_move():
    game = play(world=EXAMPLES / "textbook.txt", rules="aima")
    assert game.outcome == "won"
    assert all(step.output.count("\n") == 1 and ": " in step.output for step in game.steps)


def test_careful_counts_pits_unless_it_is_blind():
    cave = parse_world("H . . ./. . . ./. . P ./. . . G")
    beyond_the_breezes = parse_world(". P G/. . ./H . .")
    assert play(world=cave).outcome == play(world=beyond_the_breezes).outcome == "won"
    assert play(world=parse_world("H . ./. P ./. . G"), rules=load_rules(blind=True)).outcome == "left"
    assert play(world=parse_world("H . ./. P ./. . G")).outcome == "won"


def test_a_blind_hunter_is_not_clearly_behind_in_a_large_cave_with_many_pits():
    [pair] = compare(["hunter", "careful"], games=4000, rules=load_rules(size=8, pits=0.2, blind=True)).pairs
    assert pair.a == "hunter" or pair.ci95[0] < 0


def test_cs664_complains_of_a_broken_promise():
    rules = load_rules(solvable=True)
    promised = GameList(rules).deal(0)._replace(world=parse_world("H#G"))
    with Worker(find_agent("cs664"), 30) as worker:
        assert "promised to be solvable" in record(worker, promised).result.error


@pytest.mark.parametrize("arrows", [0, 1, 3])
def test_random_makes_only_legal_moves(arrows):
    outcomes = evaluate("random", games=300, rules=load_rules(arrows=arrows)).outcomes
    assert outcomes["illegal"] == outcomes["crashed"] == 0
    assert min(outcomes["left"], outcomes["fell"], outcomes["eaten"]) > 0


@pytest.mark.parametrize(("agent", "least"), [("careful", 338.0), ("hunter", 345.0)])
def test_the_exact_score_under_aima(agent, least):
    result = evaluate(agent, rules="aima", exact=True, jobs=1)
    assert least <= result.mean_score <= result.optimum
    assert result.games == 7_372_800
    assert agent == "hunter" or result.outcomes["won"] + result.outcomes["left"] == pytest.approx(1, abs=1e-10)


def test_hunter_is_ahead_of_careful_and_careful_of_cs664():
    result = compare(["cs664", "careful", "hunter"], games=2000)
    assert [each.agent for each in result.agents] == ["hunter", "careful", "cs664"]


@pytest.mark.parametrize("preset", ["projog", "aima"])
def test_the_starters_play_move_for_move_alike(preset):
    dealer = GameList(load_rules(preset, size="2..6"))
    with Worker(find_agent(EXAMPLES / "starter.pl"), 30) as one, Worker(find_agent(EXAMPLES / "starter.py"), 30) as two:
        for deal in map(dealer.deal, range(100)):
            assert record(one, deal).result.steps == record(two, deal).result.steps


def test_the_knowledge_base():
    assert "ERROR" not in swipl("run_tests", ROOT / "tests" / "knowledge_base.plt")


def test_the_reasons_are_those_of_the_rules():
    said = [step.output for step in play(world=EXAMPLES / "textbook.txt", rules="aima").steps]
    assert "Going to (2, 2): no pit, since (1, 2) has no breeze; no wumpus, since (2, 1) has no stench.\n" in said
    [shot] = [step for step in play(world=parse_world("G ./H W"), rules="aima").steps if step.action == "fire"]
    assert shot.output.startswith("Shooting at (2, 1): it may explain the stench at (1, 1)")


def test_hunter_gives_the_risks_that_it_turned_down():
    rules = load_rules("aima", score_gold=100)
    last = play("hunter", seed=22, rules=rules).steps[-1]
    assert last.output.endswith(": 31% at (1, 3), 31% at (3, 1), 86% at (2, 2).\n")
