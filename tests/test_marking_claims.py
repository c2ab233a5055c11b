"""An assignment marks a claim: no points without a sound verdict, and an example for what was lost."""

import json
import shlex
import threading
from dataclasses import asdict
from pathlib import Path

import pytest
from helpers import EXAMPLES, WUMPUS, as_printed, cli, python_agent

from wumpus import WumpusError
from wumpus.grading.assignment import read_assignment
from wumpus.grading.gradescope import results
from wumpus.grading.marking import mark
from wumpus.host.languages import engine_files, find_agent
from wumpus.host.sandbox import Sandbox
from wumpus.web.pages import feedback_page, feedback_section

SAFE = 'verify = { safe = "safe([X, Y])" }\n'
SMALL = f'{SAFE}size = "3x3"\ngames = 10\n'
VISITED = ":- use_module(library(wumpus/explorer)).\nsafe(S) :- visited(S).\n"
CALM = VISITED + "safe(S) :- adjacent(S, N), visited(N), \\+ breeze(N), \\+ stench(N).\n"
IGNORES_STENCH = VISITED + "safe(S) :- adjacent(S, N), visited(N), \\+ breeze(N), S \\== '<b>mine</b>'.\n"
THROWS = VISITED + "safe(_) :- throw(my_secret).\n"
COMPLETE = """:- use_module(library(wumpus/explorer)).
no_pit(S) :- adjacent(S, N), visited(N), \\+ breeze(N).
no_wumpus(S) :- adjacent(S, N), visited(N), \\+ stench(N).
no_wumpus(S) :- stench(N), \\+ adjacent(N, S).
safe(S) :- visited(S).
safe(S) :- no_pit(S), no_wumpus(S).
"""


def assignment(*tests):
    tables = [f'[[test]]\nname = "T{number}"\npoints = 10\n{test}\n' for number, test in enumerate(tests, 1)]
    Path("a.toml").write_text('rules = "aima"\nseed = 52000\nlibrary = false\n' + "".join(tables))
    return read_assignment(Path("a.toml"))


def marked(task, agent, **options):
    return mark(task, find_agent(agent), Sandbox([], engine_files()), threading.Event(), **options)


@pytest.mark.parametrize(
    ("test", "message"),
    [
        ('verify = "safe"', "a.toml:7: `verify` must be claims with their goals"),
        ("verify = {}", "a.toml:7: `verify` must be claims with their goals"),
        ("verify = { safe = true }", "a.toml:7: `verify` must be claims with their goals"),
        ('verify = { gold = "gold(X, Y)" }', "The claims are safe, pit, wumpus, pit_chance"),
        ('verify = { safe = "safe(S)" }', "must name its square by X and Y"),
        (f"{SAFE}won = 1", "a.toml:8: `won` is for a test of games"),
        (f'{SAFE}map = "H.G"', "a.toml:8: `map` is for a test of games"),
        (f"{SAFE}completeness = 90", "a.toml:8: `completeness` must be a share from 0 to 1"),
        (f"{SAFE}completeness = [1, 0.5]", "a.toml:8: `completeness` must be a share from 0 to 1"),
        ("games = 5\nwon = 1\ncompleteness = 1", "a.toml:9: `completeness` needs a claim to measure"),
        (f"{SAFE}games = 200000", "a.toml:8: `games` must be a whole number from 1 to 100,000"),
        (f"{SAFE}solvable = true", "a.toml:7: `verify`: "),
    ],
)
def test_a_bad_test_of_claims_is_refused_with_its_line(test, message):
    with pytest.raises(WumpusError) as refusal:
        assignment(test)
    assert message in str(refusal.value)


def test_a_test_of_claims_moves_no_other_tests_games():
    games = ["games = 5\nwon = 1", "games = 5\nwon = 1\nhidden = true"]
    *others, visible, hidden = assignment(*games, SAFE, f"{SAFE}hidden = true").tests
    assert others == assignment(*games).tests
    assert abs(visible.games.seed - 52000) > 1000 and abs(visible.games.seed - hidden.games.seed) > 1000


def test_a_sound_claim_is_marked_by_its_completeness(write):
    task = assignment(SMALL, f"{SMALL}completeness = 1", f"{SMALL}completeness = [0, 1]")
    marks, feedback = marked(task, write("a.pl", CALM))
    sound, passed, partly = marks.tests
    assert (sound.points, passed.points) == (10, 0) and 0 < partly.points < 10
    assert "To pass, it must be 100%." in passed.message
    assert [each.title for each in feedback if each.example] == ["T2", "T3"]
    assert feedback[0].example.message in passed.message


def test_an_unsound_claim_has_its_counterexample_on_the_page_and_on_gradescope(write, visit):
    task = assignment(SMALL)
    marks, feedback = marked(task, write("a.pl", IGNORES_STENCH))
    assert marks.points == 0 and "is unsound" in marks.tests[0].message
    example = feedback[0].example
    page = visit(write("al.html", feedback_page(task.title, marks, feedback_section(feedback))))
    output = results(marks, feedback)["output"]
    for text, message in ((page.text_content("main"), example.message.replace("`", "")), (output, example.message)):
        assert all(part in text for part in (message, example.command, *example.proof))
        assert "a stench at (1, 1)" in text and "a.pl:3" in text
    assert all(row in output for row in example.map) and "52000" not in output
    for drawn in ("use[href='#wumpus']", "use[href='#stench']", "rect.visited"):
        assert page.locator(f".situation {drawn}").count() == 1
    assert page.locator(".situation b").count() == 0
    page.set_viewport_size({"width": 390, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert as_printed(example.command.replace("FILE", "a.pl").replace("wumpus", shlex.join(WUMPUS), 1))


@pytest.mark.parametrize(
    ("text", "goal", "reason"),
    [
        (THROWS, "safe([X, Y])", "my_secret"),
        (CALM, "ok(X, Y)", "ok/2"),
        (CALM, "safe(X-Y)", "never"),
        (VISITED + "safe(_) :- repeat, fail.\n", "safe([X, Y])", "a.pl"),
    ],
)
def test_a_claim_with_no_verdict_earns_nothing_and_says_why(write, text, goal, reason):
    task = assignment(SMALL.replace("safe([X, Y])", goal) + "time_limit = 0.3")
    (test,) = marked(task, write("a.pl", text))[0].tests
    assert test.points == 0 and "has no verdict" in test.message and reason in test.message


def test_a_claim_that_there_was_no_time_for_earns_nothing(write):
    slow = VISITED + "safe(_) :- sleep(0.05), fail.\n"
    (test,) = marked(assignment(SAFE), write("a.pl", slow), seconds=2)[0].tests
    assert test.points == 0 and "The time for marking ran out" in test.message


@pytest.mark.parametrize("text", [IGNORES_STENCH, THROWS, CALM])
def test_a_hidden_test_shows_no_situation_and_nothing_thrown(write, text):
    marks, feedback = marked(assignment(f"{SMALL}completeness = 1\nhidden = true"), write("a.pl", text))
    assert (marks.points, feedback) == (0, [])
    assert not any(part in json.dumps(asdict(marks)) for part in ("my_secret", "(1, ", "seed"))


def test_a_python_agent_is_asked_the_method_of_the_goals_name(write):
    agent = python_agent('return "climb"') + "    def safe(self, x, y):\n        return True\n"
    marks, feedback = marked(assignment(SMALL), write("a.py", agent))
    assert marks.points == 0 and "is unsound" in marks.tests[0].message and feedback[0].example


@pytest.mark.parametrize(("text", "least", "most"), [(COMPLETE, 95, 100), (VISITED, 0, 0)])
def test_the_example_for_files_of_rules(write, text, least, most):
    done = cli("grade", EXAMPLES / "rules_assignment.toml", write("a.pl", text), "--gradescope", "results.json")
    tests = json.loads(Path("results.json").read_text("utf-8"))["tests"]
    assert least <= sum(test["score"] for test in tests) <= most, done.stdout
