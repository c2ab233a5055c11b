"""Gradescope's results.json, and its limits."""

import json
import subprocess
import time
from pathlib import Path

import pytest
from helpers import WUMPUS, cli, posix_only, python_agent

from wumpus.grading import gradescope
from wumpus.grading.assignment import read_assignment
from wumpus.grading.class_folder import Finder
from wumpus.grading.marks import Marks, Status
from wumpus.host.sandbox import Sandbox

ONE_TEST = '[[test]]\nname = "T"\npoints = 1\nmap = "H,G"\ndied = 0\n'


def written():
    return json.loads(Path("results.json").read_text())


def test_results_are_there_from_the_start(write):
    reads = "tests = json.load(open({!r})).get('tests', [])".format(str(Path("results.json").resolve()))
    write("a.py", python_agent(f"{reads}\nraise ValueError([test['score'] for test in tests])", "import json"))
    write("a.toml", ONE_TEST.replace("died = 0", "died = 1") + ONE_TEST.replace('"T"', '"U"'))
    task, sandbox = read_assignment(Path("a.toml")), Sandbox([])
    gradescope.grade_for_gradescope(Path("results.json"), task, Finder(print).one_submission(Path("a.py")), sandbox)
    assert [test["score"] for test in written()["tests"]] == [1, 0]
    assert "ValueError: []" in written()["output"]
    assert "score" not in written()


def test_a_held_mark_is_explained():
    held = Marks("al", 0, 5, "There are two agents.", [], status=Status.HELD)
    assert gradescope.results(held, [])["output"].splitlines() == [
        "There are two agents.",
        "This submission has no mark yet. Your teacher will look at it.",
    ]


@pytest.mark.parametrize(
    ("limit", "mebibytes"), [("max", 256), (2**63 - 4096, 256), (1536 << 20, 512), (6 << 30, 1024)]
)
def test_the_memory_follows_the_containers(write, monkeypatch, limit, mebibytes):
    monkeypatch.setattr(gradescope, "_MEMORY_LIMIT_FILES", ["missing", write("limit", f"{limit}\n")])
    assert gradescope.agent_memory() == mebibytes << 20


def test_the_memory_limit_that_applied_is_named(write):
    write("a.toml", "time_limit = 20\n" + ONE_TEST)
    write("submission/a.py", python_agent("[b'x' * (2**24 + n) for n in range(100)]\ntime.sleep(5)"))
    cli("grade", "a.toml", "submission", "--gradescope", "results.json")
    assert f"more than {gradescope.agent_memory() >> 20} MiB of memory" in written()["output"]


@posix_only("has /dev/stdout")
def test_a_stream_gets_the_results_once(write):
    write("submission/a.py", python_agent("return 'climb'"))
    said = cli("grade", write("a.toml", ONE_TEST), "submission", "--gradescope", "/dev/stdout", cwd=".").stdout
    assert said.count('"output_format"') == 2 and '"score": 1' in said


def test_a_grading_that_is_stopped_keeps_the_points_so_far(write):
    slow_test = '[[test]]\nname = "Slow"\npoints = 1\nmap = "H,W,G"\ndied = 0\n'
    write("a.toml", "time_limit = 60\ngame_time = 60\n" + ONE_TEST + slow_test)
    write("submission/a.py", python_agent("time.sleep(50 if 'stench' in percepts else 0)\nreturn 'climb'"))
    deadline = time.monotonic() + 30
    with subprocess.Popen([*WUMPUS, "grade", "a.toml", "submission", "--gradescope", "results.json"]) as grading:
        while not (Path("results.json").exists() and "tests" in written()) and time.monotonic() < deadline:
            time.sleep(0.05)
        grading.terminate()
    assert [test["score"] for test in written()["tests"]] == [1, 0]
