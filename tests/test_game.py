"""The rules of play."""

import json

import pytest
from helpers import DATA

from wumpus import Action, Game, WumpusError, load_rules, parse_world
from wumpus.game.game import Simulation
from wumpus.game.vocabulary import PERCEPTS

# Games of random legal moves, recorded from the simulator of s-webber/prolog-wumpus-world.
RECORDED = [json.loads(line) for line in (DATA / "rule_games.jsonl").read_text().splitlines()]


def played(rows, actions, preset="projog", **changes):
    game = Simulation(parse_world(rows), load_rules(preset, **changes))
    for action in actions.split():
        assert game.outcome is None
        game.step(Action(action))
    return game


@pytest.mark.parametrize("recorded", RECORDED, ids=range(len(RECORDED)))
def test_a_game_of_the_original_replays(recorded):
    game = played("\n".join(recorded["map"]), "")
    for step in recorded["steps"]:
        assert game.outcome is None
        assert set(PERCEPTS[game.senses]) == set(step["percepts"])
        game.step(Action(step["action"]))
    endings = {"won": "escaped", "left": "escaped", "fell": "dead", "eaten": "dead"}
    assert (endings[game.outcome], bool(game.taken)) == (recorded["end"], recorded["gold"])


@pytest.mark.parametrize(
    ("preset", "rows", "actions", "outcome", "score"),
    [
        ("projog", "HG .", "take climb", "won", 998),
        ("projog", "HG .", "climb", "left", -1),
        ("projog", "P/H", "forward", "fell", -1001),
        ("projog", "W/H", "forward", "eaten", -1001),
        ("projog", "PW ./H .", "forward", "fell", -1001),
        ("projog", "W/H", "fire forward left left forward climb", "left", -16),
        ("projog", "W/./H", "fire forward forward", "eaten", -1013),
        ("projog", "H.", "take", "illegal", -1001),
        ("projog", "H.", "fire fire", "illegal", -1012),
        ("projog", "./H", "forward climb", "illegal", -1002),
        ("aima", "H.", "take fire fire forward climb", None, -15),
        ("aima", "H.W", "fire forward forward", None, -13),
        ("aima", "HP.W", "fire climb", "left", -12),
    ],
)
def test_outcome_and_score(preset, rows, actions, outcome, score):
    game = played(rows, actions, preset)
    assert (game.outcome, game.score) == (outcome, score)


@pytest.mark.parametrize(
    ("rows", "actions", "percepts"),
    [
        ("H.W", "fire", ["scream"]),
        ("H#W", "fire", []),
        ("H.W", "fire left", []),
        ("HW", "fire forward", ["stench"]),
        ("H#", "forward", ["bump"]),
        ("H#", "forward left", []),
        ("HGP", "forward", ["breeze", "glitter"]),
        ("HGP", "forward take left left forward left left forward", ["breeze"]),
        (".P/H.", "", []),
    ],
)
def test_percepts(rows, actions, percepts):
    assert list(PERCEPTS[played(rows, actions, "aima").senses]) == percepts


def test_the_step_limit_costs_nothing_more_and_the_last_step_may_still_end_the_game():
    stalled = played("H.", "left left", max_steps=2)
    assert (stalled.outcome, stalled.score) == ("stalled", -2)
    assert played("H.", "left climb", max_steps=2).outcome == "left"
    assert played("H" + "." * 99, "").step_limit == 2000


def test_a_game_that_has_ended_takes_no_step():
    game = Simulation(parse_world("HG"), load_rules())
    game.step(Action.CLIMB)
    with pytest.raises(WumpusError, match="over"):
        game.step(Action.LEFT)
    assert game.score == -1


def after(rows, moves, **changes):
    game = Game(world=parse_world(rows), rules=load_rules("aima", **changes))
    return game, [(game.step(move), game.percepts) for move in moves.split()]


def test_an_arrow_kills_the_first_living_wumpus_and_a_dead_one_still_smells():
    game, steps = after("H.WW", "fire fire fire fire forward forward forward", arrows=3, score_kill=100)
    assert steps[:4] == [(89, ("scream",)), (89, ("scream",)), (-11, ()), (-1, ())]
    assert (steps[-1], game.outcome) == ((-1, ("stench",)), None)
    assert after("H.WW", "fire forward forward forward")[0].outcome == "eaten"
    assert after("H.W", "fire", arrows=0, impossible_is_illegal=True)[0].outcome == "illegal"


def test_each_price_is_paid_for_what_it_names():
    prices = {"score_move": -20, "score_take": 300, "score_climb": 4000, "score_gold": 50_000}
    game, steps = after("HGG", "forward take take forward take forward left left forward forward climb", **prices)
    assert [reward + 1 for reward, _ in steps] == [-20, 300, 0, -20, 300, 0, 0, 0, -20, -20, 104_000]
    assert (game.outcome, steps[-3][1]) == ("won", ())
    assert after("HP", "forward", **prices)[0].score == -1021
    assert after("HP", "climb", **prices)[0].score == 3999
