"""The standard `loss`, and the marking of chances."""

import pytest
from helpers import EXAMPLES, cli, cli_json

TOP = 'rules = "aima"\nsize = "3x3"\n[[test]]\nname = "Loss"\npoints = 10\n'


def test_the_loss_is_that_of_review_and_ranks_the_agents(write):
    assignment = write("a.toml", TOP + "games = 200\nloss = [20, 0]\n")
    marks = {agent: cli_json("grade", assignment, agent)["students"][0] for agent in ("optimal", "careful")}
    loss = cli_json("review", "careful", "--size", "3x3", "--games", 200)["mean_loss"]
    assert marks["optimal"]["points"] == 10
    assert 0 < marks["careful"]["points"] == pytest.approx(10 - loss / 2, abs=0.01)
    assert "Best is to" in marks["careful"]["tests"][0]["message"]


def test_a_hidden_test_shows_no_game_and_a_fault_loses_what_a_death_does(write):
    assignment = write("a.toml", TOP + "games = 50\nloss = 100\nhidden = true\n")
    agent = write("a.pl", "reset_agent_state.\nprocess(_, _) :- throw(secret).\n")
    [test] = cli_json("grade", assignment, agent)["students"][0]["tests"]
    assert test["points"] == 0
    assert "of the kind `faults`" in test["message"] and "secret" not in test["message"]


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ("games = 5\nwalls = 1\nloss = 1", "walls"),
        ('map = "G,W/H,."\nloss = 1', "needs `games`"),
        ("games = 5\nloss = [0, 5]", "pair"),
    ],
)
def test_a_loss_that_cannot_be_measured_is_refused_with_its_line(write, keys, words):
    refusal = cli("grade", write("a.toml", TOP + keys), "careful", status=2).stderr
    assert "a.toml:" in refusal and "`loss`" in refusal and words in refusal


def test_an_agent_that_stays_at_home_gets_no_points_for_its_chances(write):
    example = (EXAMPLES / "probability_assignment.toml").read_text().replace("4x3", "3x2").replace("1000", "20")
    agent = (
        ":- use_module(library(wumpus/kb)).\n:- use_module(library(wumpus/planning)).\nreset_agent_state :- new_game.\n"
    )
    agent += "process(Percepts, Action) :- follow_plan(leave, Percepts, Action).\nleave([climb], home).\n"
    assignment = write("a.toml", example.replace("library = false", ""))
    test = cli_json("grade", assignment, write("a.pl", agent))["students"][0]["tests"][0]
    assert test["points"] == 0
    assert "was sound in 4 situations. An agent that explores further" in test["message"]


def test_an_agent_that_ignores_the_prior_gets_no_points_for_its_chances(write):
    example = (EXAMPLES / "probability_assignment.toml").read_text().replace("4x3", "3x2").replace("1000", "20")
    rules = ":- use_module(library(wumpus/explorer)).\nsafe(S) :- visited(S).\npit_chance(_, 0.5).\n"
    tests = cli_json("grade", write("a.toml", example), write("a.pl", rules))["students"][0]["tests"]
    assert tests[0]["points"] == 0
    assert "gives 0.5. But the chance of a pit on" in tests[0]["message"]
