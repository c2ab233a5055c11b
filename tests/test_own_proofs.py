"""What the bundled agents show of their reasoning, in `why` and in the table of `run`."""

import re

import pytest
from helpers import cli, cli_json, python_agent

TEXTBOOK = ("--rules", "aima", "--map", "...P/WGP./..../H.P.")
TWO_BREEZES = ("--rules", "aima", "--seed", 22)


def goals(proof):
    return [proof["goal"], *(goal for child in proof["children"] for goal in goals(child))]


@pytest.mark.parametrize(
    ("goal", "eliminations"),
    [
        ("pit([3,1])", {"no_pit([2, 2], no_breeze([1, 2]))", "no_pit([1, 1], visited)", "outside([2, 0])"}),
        ("wumpus(W)", {"no_wumpus([2, 2], no_stench([2, 1]))", "no_wumpus([1, 1], visited)", "outside([0, 2])"}),
    ],
)
def test_a_danger_is_proved_by_ruling_out_each_other_suspect(goal, eliminations):
    [answer] = cli_json("why", "careful", goal, *TEXTBOOK, "--step", 7)["answers"]
    assert eliminations <= set(goals(answer["proof"]))
    assert not any(each.startswith(("findall", "sort", "member")) for each in goals(answer["proof"]))


@pytest.mark.parametrize("setting", [("--rules", "projog"), ("--rules", "aima", "--blind")])
def test_the_proofs_agree_with_the_lists_of_suspects_at_every_step(write, setting):
    agent = """
        :- use_module(library(wumpus/kb)).
        :- use_module(library(wumpus/planning)).
        reset_agent_state :- new_game.
        process(Percepts, Action) :-
            follow_plan(choose, Percepts, Action),
            findall(S, pit(S), Pits), wumpus_kb:proved_pits(Listed), Pits == Listed,
            findall(S, wumpus(S), Found),
            ( wumpus_kb:wumpus_suspects([Only]) -> Found == [Only] ; Found == [] ).
        choose(Actions, on) :- way_to_closest(safe, _, Actions).
        choose(Actions, shot) :- opening_shot(Target), way_to_shoot(Target, Actions).
        choose(Actions, out) :- way_out(Actions).
    """
    outcomes = cli_json("eval", write("mine.pl", agent), *setting, "--games", 150, "--jobs", 1)["outcomes"]
    assert outcomes["left"] == 1


def test_a_gamble_shows_the_risk_and_the_gain_of_each_square():
    shown = " ".join(goals(cli_json("why", "hunter", *TWO_BREEZES, "--step", 7)["answers"][0]["proof"]))
    risks = dict(re.findall(r"step\((\[\d, \d\]), ([\d.]+), -\d+\)", shown))
    assert risks == {"[1, 3]": "0.31", "[3, 1]": "0.31", "[2, 2]": "0.86"}
    assert not re.search(r"model\(|\.\d{3}", shown)


def test_the_table_gives_a_reason_once_for_each_plan():
    shown = " ".join(cli("run", "hunter", *TWO_BREEZES).stdout.split())
    assert (shown.count("Going to (1, 2)"), shown.count("Leaving:")) == (1, 1)


def test_the_same_words_on_a_new_square_are_shown_again(write):
    agent = write("mine.py", python_agent('print("Onward."); return "climb" if "bump" in percepts else "forward"'))
    assert cli("run", agent, "--rules", "aima", "--map", "GW./H..", "--max-steps", 3).stdout.count("Onward.") == 3
