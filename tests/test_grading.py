"""`wumpus grade`: marks, feedback, isolation, Gradescope, and going on after a kill."""

import html
import json
import os
import re
import shlex
import shutil
import sys
import zipfile
from pathlib import Path

import pytest
from helpers import CASES, EXAMPLES, ROOT, cli, cli_json, posix_only, python_agent, rows_of, run, safe_starter, starter

from wumpus import WumpusError, evaluate
from wumpus.grading.assignment import read_assignment

ASSIGNMENT = """
    rules = "aima"
    seed = 73001

    [[test]]
    name = "Cave"
    points = 10
    worlds = "caves/one.txt"
    won = 1.0

    [[test]]
    name = "Never dies"
    points = 30
    games = 40
    died = 0

    [[test]]
    name = "Score"
    points = 40
    games = 60
    mean_score = [-1000, 1000]
    hidden = true

    [[test]]
    name = "Sound"
    points = 20
    games = 40
    without = ["state_leak", "avoidable_death"]
"""

isolated = pytest.mark.skipif(not shutil.which("bwrap"), reason="bubblewrap does not start here")


@pytest.fixture
def task(write):
    write("task/caves/one.txt", "G .\nH .")
    return write("task/a.toml", ASSIGNMENT)


def points(student):
    return [test["points"] for test in student["tests"]]


def test_the_command_on_a_feedback_page_plays_that_game(write):
    write("a.toml", 'rules = "aima"\nblind = true\n[[test]]\nname = "A"\npoints = 1\ngames = 30\ndied = 0')
    cli("grade", "a.toml", write("a.py", starter(".py")), "--out", "out")
    page = html.unescape(Path("out/a.py.html").read_text("utf-8"))
    message, options = re.search(r'"message">(.*?)</div>.*?wumpus run FILE (.*?)</code>', page, re.DOTALL).groups()
    assert "--blind" in options
    assert message.startswith(cli_json("run", "a.py", *shlex.split(options))["remark"])


def test_marks_and_feedback(write, task):
    write("class/safe.pl", safe_starter(".pl"))
    write("class/=rash.py", starter(".py"))
    write("class/leaky/agent.pl", safe_starter(".pl", ("    retractall(has_gold),\n", "")))
    write("class/broken.pl", "process(")
    write("class/deep.pl", (CASES / "student" / "fails_deep.pl").read_bytes())
    marks = {each["name"]: each for each in cli_json("grade", task, "class", "--out", "out")["students"]}
    score = round(40 * (evaluate("class/safe.pl", rules="aima", seed=73041, games=60).mean_score + 1000) / 2000, 2)
    assert (points(marks["safe.pl"]), points(marks["leaky"])) == ([10, 30, score, 20], [10, 30, score, 0])
    assert points(marks["=rash.py"])[1::2] == [0, 0]
    assert (marks["broken.pl"]["points"], marks["broken.pl"]["max_points"]) == (0, 100)
    assert "broken.pl:1" in marks["broken.pl"]["error"]
    assert {row["name"]: float(row["points"]) for row in rows_of("out/grades.csv")}["'=rash.py"] == marks["=rash.py"][
        "points"
    ]
    assert marks["deep.pl"]["notes"][0].startswith("Some games ended in a fault. The first fault was: ")
    assert marks["safe.pl"]["notes"] == []
    pages = {path.stem: path.read_text("utf-8") for path in Path("out").glob("*.html")}
    assert "avoidable_death" in pages["=rash.py"] and "Replay this game" in pages["=rash.py"]
    assert "The reset leaves <code>has_gold</code>" in pages["leaky"]
    assert "deep.pl:8" in pages["deep.pl"]
    assert not any("7300" in page or "7304" in page for page in pages.values())
    assert cli_json("grade", task, "class/safe.pl")["students"][0]["tests"] == marks["safe.pl"]["tests"]


def test_a_hidden_test_gives_nothing_away(write):
    write("a.toml", '[[test]]\nname = "H"\npoints = 1\nhidden = true\nmap = "H,W,G"\nwon = 1\nwithout = ["fault"]')
    write("a.py", python_agent("print('SE' + 'CRET')\nraise ValueError('SE' + 'CRET')"))
    done = cli("grade", "a.toml", "a.py", "--out", "out")
    said = done.stdout + done.stderr + "".join(p.read_text("utf-8") for p in Path("out").rglob("*.*") if p.is_file())
    assert "1 game ended in a fault" in said
    assert "SECRET" not in said and "H,W" not in said and '"cells"' not in said


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("died = 0", "dide = 0", r"a.toml:14: `dide` is not a key here. Did you mean `died`"),
        ("died = 0", "died = 5", r"a.toml:14: `died` must be a share"),
        ("died = 0", "", r"a.toml:11: `name` starts a test that has no standard"),
        ("died = 0", "died = 0\n    size = 999", r"a.toml:15: `size` must be"),
        ("points = 30", "", r"a.toml:10: `points` is missing"),
        ("[-1000, 1000]", "[1000, 0]", r"a.toml:20: `mean_score` must be"),
        ('"state_leak"', '"leak"', r"a.toml:27: `without` must be a list of"),
        ("one.txt", "two.txt", r"a.toml:7: `worlds`: .*two.txt: cannot read"),
        ('"aima"', '"aimer"', r"a.toml:1: `rules`"),
        ('"Cave"', "Cave", r"a.toml:5: not valid TOML"),
        ('"Sound"', '"Cave"', r"a.toml:23: there is already"),
    ],
)
def test_a_mistake_in_the_assignment(write, task, old, new, message):
    with pytest.raises(WumpusError, match=message):
        read_assignment(Path(write(task, ASSIGNMENT.replace(old, new))))


def test_the_library_is_remarked_or_forbidden_and_the_file_can_be_named(write, task):
    write("class/al/my.pl", (ROOT / "prolog" / "hunter.pl").read_bytes())
    write("class/bo/other.pl", starter(".pl"))
    write(task, '    agent = "my.pl"' + ASSIGNMENT)
    al, bo = cli_json("grade", task, "class")["students"]
    assert (al["points"] > 0, al["notes"]) == (True, ["The agent uses the library of the bundled agents."])
    assert "there is no my.pl here, only other.pl" in bo["error"]
    [al] = cli_json("grade", write(task, "    library = false" + ASSIGNMENT), "class/al/my.pl")["students"]
    assert (al["points"], "does not allow" in al["error"]) == (0, True)


def test_the_examples_run_as_they_are(write):
    cli("new", "mine.toml")
    assert len(read_assignment(Path("mine.toml")).tests) == 4
    shutil.copytree(EXAMPLES / "assignment", "task")
    write("task/assignment.toml", Path("task/assignment.toml").read_text().replace("library = false", ""))
    assert cli_json("grade", "task/assignment.toml", "careful")["students"][0]["points"] == 100


def test_limits_hold_from_outside(write):
    write("a.toml", 'time_limit = 0.2\ngame_time = 0.5\n[[test]]\nname = "T"\npoints = 1\nmap = "H,G"\ndied = 0')
    write("class/loops.pl", "reset_agent_state.\nprocess(_, _) :-\n repeat, fail.")
    write("class/slow.py", python_agent("time.sleep(0.05)\nreturn 'left'"))
    write("class/exits.py", python_agent("os._exit(3)"))
    write("class/babbles.py", python_agent("[os.write(n, b'{\"faults\": 1}\\n') for n in (4, 5)]\nreturn 'climb'"))
    said = {each["name"]: each["tests"][0] for each in cli_json("grade", "a.toml", "class")["students"]}
    assert {test["points"] for test in said.values()} == {0}
    assert "loops.pl:3: no answer within 0.2 s" in said["loops.pl"]["message"]
    assert "more than its 0.5 s" in said["slow.py"]["message"]


@pytest.mark.parametrize("statement", ["os._exit(3)", "import faulthandler; faulthandler._read_null()", "1 / 0"])
def test_a_fault_reads_as_it_does_in_a_run(write, statement):
    write("a.toml", '[[test]]\nname = "T"\npoints = 1\nmap = "H,G"\ndied = 0')
    error = cli_json("run", write("a.py", python_agent(statement)), status=1)["error"]
    assert error.startswith("a.py:5: ")
    assert cli_json("grade", "a.toml", "a.py")["students"][0]["notes"][0].endswith(error)


SNOOP = """
import gc, os, socket, wumpus
class Snoop(wumpus.Agent):
    def process(self, percepts):
        assert not [each for each in gc.get_objects() if isinstance(each, wumpus.World)]
        assert not any(map(os.path.exists, {secrets})) and "TEACHERS_KEY" not in os.environ
        assert [name for _, name in socket.if_nameindex()] == ["lo"]
        open("mine.txt", "w").close()
        return "climb"
"""


@isolated
def test_an_agent_sees_only_its_own(write):
    write("a.toml", '[[test]]\nname = "T"\npoints = 1\nmap = "H,G"\ndied = 0')
    secrets = [str(Path(name).resolve()) for name in ("a.toml", "class/bo.pl", "out")] + ["bo.pl"]
    write("class/al.py", SNOOP.format(secrets=secrets))
    write("class/bo.pl", "reset_agent_state.\nprocess(_, climb).")
    write("class/cy.pl", ":- [bo].\nreset_agent_state.")
    graded = cli_json(
        "grade", "a.toml", "class", "--out", "out", "--require-sandbox", env=os.environ | {"TEACHERS_KEY": "1"}
    )
    assert [each["points"] for each in graded["students"]] == [1, 1, 0], graded
    assert not Path("class/mine.txt").exists()


def test_without_bubblewrap_it_says_so(task, tmp_path):
    bare = os.environ | {"PATH": str(tmp_path)}
    assert cli("grade", task, "cs664", env=bare).stderr.count("Submissions run") == 1
    assert "cannot be isolated" in cli("grade", task, "cs664", "--require-sandbox", env=bare, status=2).stderr


def test_a_run_goes_on_and_a_change_is_graded_anew(write, task):
    for name in ("al", "bo"):
        write(f"class/{name}.py", python_agent("return 'climb'"))
    first = cli_json("grade", task, "class", "--out", "class/out")
    again = cli("grade", task, "class", "--out", "class/out", "--json")
    assert (json.loads(again.stdout), "2 unchanged" in again.stderr) == (first, True)
    write("class/bo.py", safe_starter(".py"))
    assert "1 unchanged" in cli("grade", task, "class", "--out", "class/out").stderr
    write("task/caves/one.txt", "H G")
    assert "unchanged" not in cli("grade", task, "class", "--out", "class/out").stderr


@posix_only("runs shell scripts")
def test_the_zip_for_gradescope_runs(write, task):
    cli("grade", task, "--autograder", "upload.zip")
    with zipfile.ZipFile("upload.zip") as archive:
        archive.extractall("autograder/source")
        assert {archive.getinfo(name).external_attr >> 16 for name in ("setup.sh", "run_autograder")} == {0o100755}
    shutil.rmtree("task")
    shutil.copy("autograder/source/run_autograder", "autograder")
    with_our_python = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}

    def results():
        run(["sh", "autograder/run_autograder"], env=with_our_python)
        return json.loads(Path("autograder/results/results.json").read_text())

    missing = results()
    assert ("nothing was handed in" in missing["output"], [t["score"] for t in missing["tests"]]) == (True, [0] * 4)
    write("autograder/submission/agent.pl", safe_starter(".pl"))
    tests = results()["tests"]
    assert [(t["score"], t["max_score"], t["visibility"]) for t in tests[:2]] == [
        (10, 10, "visible"),
        (30, 30, "visible"),
    ]
    assert tests[2]["visibility"] == "after_published"
