"""Agents and worlds from the course simulators."""

from pathlib import Path

import pytest
from course_agents import FORMS, HOLDER_PROLOG, IRVINE, IRVINE_BASE
from helpers import cli, cli_json

from wumpus import compare, evaluate, load_rules, parse_world, play

CAVE = parse_world("W . ./H . G")


@pytest.mark.parametrize("name", FORMS)
def test_a_course_agent_plays_unchanged_and_alone(write, name):
    game = play(write(name, FORMS[name]), world=CAVE)
    assert " ".join(step.action for step in game.steps) == "forward forward take fire left left forward forward climb"
    assert (game.outcome, game.score) == ("won", 981)
    assert "GameOver" not in FORMS[name] or Path("score.txt").read_text() == "981"


def test_all_forms_score_alike_game_after_game(write):
    result = compare([write(f"{name}.d/{name}", text) for name, text in FORMS.items()], games=60)
    assert len({tuple(each.scores) for each in result.agents}) == 1
    assert result.agents[0].optimum == 345.674


def test_a_course_agent_gets_an_exact_score(write):
    rules = load_rules("aima", size="3x2")
    scores = {
        evaluate(write(name, FORMS[name]), rules=rules, exact=True).mean_score for name in ("MyAI.py", "PyAgent.py")
    }
    assert len(scores) == 1


def test_the_agents_own_helpers_come_first(write):
    write("Agent.py", IRVINE_BASE)
    assert play(write("MyAI.py", IRVINE), world=CAVE).score == 981
    write("utils.pl", "random2(_, 0) :- writeln(own).")
    assert play(write("my_agent.pl", HOLDER_PROLOG), world=CAVE).steps[0].output == "own\n"


def test_an_irvine_agents_other_answers_cost_a_point(write):
    write(
        "MyAI.py",
        IRVINE.replace("self.steps, self.plan = 0, []", "self.steps, self.plan = 0, [None, 3, Agent.Action.CLIMB]"),
    )
    game = play("MyAI.py", world=CAVE)
    assert ([step.action for step in game.steps], game.score) == (["pass", "pass", "climb"], -3)


def test_a_cheat_has_nothing_to_read(write):
    game = play(write("a.pl", "init_agent.\nrun_agent(_, climb) :- gold(_, _)."))
    assert "gold/2 is not defined. It belongs to the course's simulator" in game.error
    assert "dynamic" not in game.error


def test_an_agent_that_waits_for_the_keyboard(write):
    write("Agent.py", "class Agent:\n  def Process(self, percept):\n    while input() != 'f': pass")
    assert play("Agent.py").error.startswith("Agent.py:3: EOFError: the agent waits for the keyboard")


def test_python_2_is_named(write):
    write("PyAgent.py", "def PyAgent_Process(s, b, g, bump, scream):\n    print 'hello'\n")
    assert "Python 2" in cli("run", "PyAgent.py", status=2).stderr


def test_the_rules_follow_a_course_agent_or_world_and_say_so(write):
    write("MyAI.py", IRVINE)
    write("world.txt", b"3\t2\r\n0\t1\r\n2\t0\r\n1\r\n1\t2")
    assert "aima" in cli("run", "MyAI.py").stderr
    assert cli_json("run", "MyAI.py", "--rules", "projog", "--map", "HG", status=0)["rules"] == "projog"
    done = cli("run", "cs664", "--world", "world.txt")
    assert "aima" in done.stderr
    assert "Dropped 1 pit off the board" in done.stderr


@pytest.mark.parametrize(
    ("more", "siblings"),
    [
        ("process(_, _).", {}),
        (":- random2(5, _), ensure_loaded('./utils.pl').", {}),
        (":- [wumpus].", {"wumpus.pl": ":- dynamic extent/1.\ndisplay_world :- extent(_)."}),
    ],
    ids=["its own process", "helpers while loading", "the whole simulator"],
)
def test_a_holder_prolog_agent_with_more_in_it(write, more, siblings):
    for name, text in siblings.items():
        write(name, text)
    assert play(write("a.pl", HOLDER_PROLOG + more), world=CAVE).score == 981


def test_the_simulators_utils_are_loaded_for_an_agent_that_expects_them(write):
    write("utils.pl", "way_out(climb).")
    assert play(write("a.pl", "init_agent.\nrun_agent(_, Action) :- way_out(Action).")).outcome == "left"


def test_a_classmates_agent_is_not_taken_for_the_base_class(write):
    write("class/Agent.py", FORMS["Agent.py"])
    write("class/ana.py", "input('Ready?')\n" + IRVINE)
    one, other = compare("class", games=20).agents
    assert one.scores == other.scores
