"""SWI-Prolog takes `forget()` for `forget`, and so does every command."""

import shutil
from pathlib import Path

import pytest
from helpers import CASES, cli, cli_json

from wumpus import compare, evaluate, load_rules, play

SIMPLEST = CASES / "prolog" / "empty_brackets.pl"

EVERYWHERE = """
    :- dynamic turned/0.
    :- table known/0.
    known().
    forget() :- retractall(turned()).
    :- forget().
    reset_agent_state() :- forget().
    ready() => known().
    never() :-
        ready(),
        turned(),
        fail.
    turn(left).
    process(_, Action) :-
        \\+ turned(),
        call(ready()), once(user:ready()), findall(x, ready(), [x]), forall(ready(), known()),
        catch(ready(), _, fail),
        call(turn(), Action),
        assertz(turned()).
    process(_, climb) :- \\+ never(), ignore(retract(turned())), turned().
"""


@pytest.fixture(params=["simplest", "everywhere"])
def agent_and_score(request, write):
    if request.param == "simplest":
        return shutil.copy(SIMPLEST, "a.pl"), -1
    return write("a.pl", EVERYWHERE), -2


def test_run_and_eval(agent_and_score):
    agent, score = agent_and_score
    done = cli("run", agent)
    assert done.stderr == ""
    assert list(evaluate(agent, games=3, fresh=True, jobs=1).scores) == [score] * 3
    assert evaluate(agent, exact=True, rules=load_rules("aima", size=2), jobs=1).mean_score == score


def test_check_finds_what_it_finds_without_the_brackets(write):
    text = """
        reset_agent_state() :- assertz(fresh()).
        unused() :- fresh(), catch(optional(), _, true), findall(x, missing(), _).
        process(_, climb).
    """
    findings = cli_json("check", write("a.pl", text), status=1)["findings"]
    [undefined] = [each for each in findings if "is not defined" in each["message"]]
    assert "missing/0 is not defined" in undefined["message"]
    assert findings == cli_json("check", write("a.pl", text.replace("()", "")), status=1)["findings"]


def test_why_proves_a_decision(write):
    write("a.pl", EVERYWHERE)
    assert "ready" in cli("why", "a.pl", "--step", 1).stdout
    assert "asserted at step 1" in cli("why", "a.pl", "--step", 2).stdout


@pytest.mark.parametrize("goal", ["forget()", "user:forget()", "call(forget())", "\\+ \\+ forget()"])
def test_why_proves_a_goal(goal):
    assert len(cli_json("why", SIMPLEST, goal)["answers"]) == 1


def test_why_not_names_the_goal_and_its_line(write):
    shown = cli("why", write("a.pl", EVERYWHERE), "never()").stdout
    assert "a.pl:11" in shown
    assert "does not match" not in shown


def test_why_names_a_goal_that_is_not_defined():
    assert "missing/0 is not defined" in cli("why", SIMPLEST, "missing()", status=2).stderr


def test_grade(write):
    write("class/ann.pl", SIMPLEST.read_bytes())
    write("class/bob.pl", EVERYWHERE)
    write("a.toml", 'rules = "aima"\nseed = 1\n[[test]]\nname = "Lives"\npoints = 10\ngames = 4\ndied = 0\n')
    students = cli_json("grade", "a.toml", "class")["students"]
    assert [[test["points"] for test in each["tests"]] for each in students] == [[10], [10]]


def test_a_course_agent_is_found_in_a_folder(write):
    write("class/ann/agent.pl", "init_agent().\nrun_agent(_, climb) :- init_agent().")
    assert [each.mean_score for each in compare([Path("class")], games=2, jobs=1).agents] == [-1]


@pytest.mark.parametrize(
    ("body", "start"),
    [
        ("missing()", "a.pl:5: missing/0 is not defined."),
        ("loop()", "a.pl:2: loop/0 used up the stack."),
        ("throw(error(oops(), _))", "a.pl:5: process/2 threw an error"),
        ("no()", "a.pl:6: process/2 failed for the percepts"),
        ("halt()", "a.pl:5: process/2 called halt."),
    ],
)
def test_a_fault_has_its_line(write, body, start):
    top = "reset_agent_state().\nloop() :- loop(), no().\nprocess(_, climb) :-\n    reset_agent_state(),\n"
    assert play(write("a.pl", f"{top}    {body}.\nno() :- fail.")).error.startswith(start)


def test_an_action_is_no_goal_and_takes_no_brackets(write):
    game = play(write("a.pl", "reset_agent_state.\nprocess(_, climb())."))
    assert game.outcome == "illegal"
    assert game.error.startswith("a.pl:2: process/2 chose `climb()`")
    assert "without brackets" in game.error
