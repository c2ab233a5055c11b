"""The odds as `run --odds`, `Game.odds()` and the viewer's frames show them."""

import json

import pytest
from helpers import cli, cli_json

import wumpus
from wumpus.playing import game_odds
from wumpus.playing.recording import GameByHand
from wumpus.playing.setup import set_up, world_files
from wumpus.web import frames

TEXTBOOK = ("--rules", "aima", "--map", "...P/WGP./..../H.P.")


def by_hand(rows, rules, actions):
    played = GameByHand(set_up([], rules, world_files(wumpus.parse_world(rows))).game_list.deal(0))
    for action in actions.split():
        played.step(action)
    return played.recording


def test_a_map_is_drawn_only_where_the_odds_change():
    lines = cli("run", *TEXTBOOK, "--pits", "0.2", "--odds").stdout.splitlines()
    second = next(index for index, line in enumerate(lines) if line.startswith("   2  (2, 1)"))
    assert [line.split() for line in lines[second + 1 : second + 4]] == [
        ["2", "|", "0%", "56%"],
        ["1", "|", ".", "@", "56%"],
        ["1", "2", "3"],
    ]
    assert lines[second + 4].startswith("   3  ") and lines[second + 5].startswith("   4  ")
    assert lines[-1].endswith("--odds")


@pytest.mark.parametrize("rules", ["projog", "base=aima, size=5, wumpuses=2, golds=2, arrows=2, pits=0.05"])
def test_a_game_has_the_odds_of_the_json(rules):
    game = wumpus.Game(seed=3, rules=rules)
    home = 1 if game.game_rules.home_in_corner else 0
    assert [home + 1, home] in [entry["square"] for entry in game.odds()]
    for step in cli_json("run", "hunter", "--seed", 3, "--rules", rules, "--odds")["steps"]:
        assert game.odds() == step["odds"]
        game.step(step["action"])


def test_the_lack_of_odds_is_explained_once():
    words = "run", "--seed", 7, "--solvable", "--odds"
    assert cli(*words).stdout.count("only solvable caves") == 1
    done = cli(*words, "--json")
    assert done.stderr.count("only solvable caves") == 1
    assert {step["odds"] for step in json.loads(done.stdout)["steps"]} == {None}
    assert wumpus.Game(seed=7, rules=wumpus.load_rules(solvable=True)).odds() is None


def test_a_game_keeps_to_its_limit_of_work(monkeypatch):
    monkeypatch.setattr(game_odds, "MAX_GAME_WORK", 1)
    first, *later = cli_json("run", *TEXTBOOK, "--odds")["steps"]
    assert first["odds"] and {step["odds"] for step in later} == {None}
    monkeypatch.setattr(frames, "_MOST_WORK", 1)
    start, after = frames.replay(by_hand("..../H.P.", "aima", "forward"))["frames"]
    assert not start["no_odds"] and "used up" in after["no_odds"]
    assert (3, 1, "?") in after["marks"]


def test_a_review_and_its_odds_have_the_same_prior():
    step = cli_json("run", "--rules", "aima", "--map", ".WG/.../H.P", "--review", "--odds")["steps"][1]
    assert {tuple(entry["square"]): entry["pit"] for entry in step["odds"]}[3, 1] == pytest.approx(5 / 9)


def test_a_game_by_hand_does_not_show_which_wumpus_died():
    rules = wumpus.load_rules("aima", arrows=2)
    near, far = (by_hand(rows, rules, "fire") for rows in ("W.../..../H.W.", "W.../..../H..W"))
    assert frames.replay_in_the_dark(near) == frames.replay_in_the_dark(far)
    assert [frames.replay(each)["killed"] for each in (near, far)] == [[(3, 1)], [(4, 1)]]
