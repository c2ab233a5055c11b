"""The rules of play."""

import json

import pytest
from helpers import DATA

from wumpus import Action, WumpusError, load_rules, parse_world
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
    assert (endings[game.outcome], game.has_gold) == (recorded["end"], recorded["gold"])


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
