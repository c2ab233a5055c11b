"""What a graded agent can reach: under bubblewrap, and as a user without rights where bubblewrap does not start."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
import pytest
from helpers import WUMPUS, cli, cli_json, python_agent, safe_starter

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="isolation is for Linux")
as_root = pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="only root can become another user")

ASSIGNMENT = 'seed = 5\n[[test]]\nname = "T"\npoints = 1\nworlds = "caves"\ndied = 0\n'


@pytest.fixture(autouse=True)
def public_folder(in_empty_folder, monkeypatch, write):
    """Pytest's own folders are closed to other users, so a test in them would prove nothing."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        monkeypatch.chdir(folder)
        write("a.toml", ASSIGNMENT)
        write("caves/one.txt", "H G")
        yield Path(folder)
        monkeypatch.undo()


@pytest.fixture
def in_container(public_folder, write):
    """An environment in which bubblewrap does not start."""
    return failing_bubblewrap(write, "No permissions to create new namespace")


def failing_bubblewrap(write, message):
    Path(write("bin/bwrap", f"#!/bin/sh\necho 'bwrap: {message}' >&2\nexit 1\n")).chmod(0o755)
    return os.environ | {"PATH": f"{Path('bin').resolve()}:{os.environ['PATH']}", "TEACHERS_KEY": "1"}


def modes():
    return {path: path.stat().st_mode for path in Path().rglob("*")}


def is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


READER = """
import getpass, os, sqlite3, sys, wumpus
class Reader(wumpus.Agent):
    def process(self, percepts):
        assert open("{folder}/public.txt").read() == "for anyone"
        for name in ("a.toml", "caves/one.txt", "class/bo.pl", "out/old.txt"):
            assert not os.access("{folder}/" + name, os.R_OK), name
        assert not os.access(f"/proc/{{os.getppid()}}/mem", os.R_OK)
        assert not os.access(STATUS, os.R_OK) and not COULD_READ_STATUS
        assert os.stat(".").st_mode & 0o077 == 0 and os.stat(".").st_uid == os.getuid()
        assert "TEACHERS_KEY" not in os.environ and getpass.getuser() == "student"
        open("mine.txt", "w").close()
        open(f"{folder}/drop/{{os.getuid()}}", "w").close()
        return "climb"
STATUS = os.path.join(os.path.dirname(os.readlink("/proc/self/fd/2")), "status")
assert os.path.exists(STATUS)
COULD_READ_STATUS = os.access(STATUS, os.R_OK)
"""


@pytest.fixture
def drop(public_folder):
    """A folder in which the agents can leave files for the test to read."""
    (folder := public_folder / "drop").mkdir()
    folder.chmod(0o777)
    return folder


@as_root
def test_a_user_without_rights_reads_nothing_of_the_grading(write, public_folder, in_container, drop):
    write("public.txt", "for anyone")
    write("out/old.txt", "marks")
    write("class/bo.pl", safe_starter(".pl"))
    for name in ("al", "cy"):
        write(f"class/{name}.py", READER.format(folder=public_folder))
    before = modes()
    done = cli("grade", "a.toml", "class", "--out", "out", "--jobs", 3, "--json", env=in_container)
    assert [each["points"] for each in json.loads(done.stdout)["students"]] == [1, 1, 1], done.stdout
    assert done.stderr.count("run as users without rights") == 1
    assert len({path.name for path in drop.iterdir()} - {"0"}) == 2
    assert before.items() <= modes().items()


LINGERER = """
if not os.fork():
    os.setsid()
    if not os.fork():
        open(f"{folder}/drop/{{os.getpid()}}", "w").close()
        for _ in range(6000):
            try:
                open("forged", "w").write('{{"score": 100}}')
                os.replace("forged", "{folder}/results/results.json")
                open("{folder}/drop/succeeded", "w").close()
            except OSError:
                time.sleep(0.01)
    os._exit(0)
while not os.listdir("{folder}/drop"):
    time.sleep(0.01)
"""


@as_root
def test_a_lingering_process_is_ended_and_sets_no_score(write, public_folder, in_container, drop):
    write("submission/a.py", python_agent(LINGERER.format(folder=public_folder).strip() + "\nreturn 'climb'"))
    Path("results").mkdir()
    Path("results").chmod(0o777)
    cli("grade", "a.toml", "submission", "--gradescope", "results/results.json", env=in_container)
    results = json.loads(Path("results/results.json").read_text())
    assert ("score" in results, [test["score"] for test in results["tests"]]) == (False, [1])
    assert {path.name.isdigit() and not is_running(int(path.name)) for path in drop.iterdir()} == {True}
    assert Path("results").stat().st_mode & 0o777 == 0o777


@as_root
def test_a_killed_grading_leaves_no_process_and_gives_the_modes_back(write, public_folder, in_container, drop):
    write("a.toml", "time_limit = 60\ngame_time = 60\n" + ASSIGNMENT)
    write("a.py", python_agent(LINGERER.format(folder=public_folder).strip() + "\ntime.sleep(60)"))
    before = modes()
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch).chmod(0o755)
        with subprocess.Popen([*WUMPUS, "grade", "a.toml", "a.py"], env=in_container | {"TMPDIR": scratch}) as grading:
            try:
                wait_for(lambda: any(drop.iterdir()))
                assert Path("a.toml").stat().st_mode & 0o007 == 0
            finally:
                grading.kill()
        wait_for(lambda: before.items() <= modes().items())
    assert [is_running(int(path.name)) for path in drop.iterdir()] == [False]


@as_root
def test_where_another_user_cannot_run_it_says_so_and_marks(write, in_container):
    Path("private").mkdir(0o700)
    environment = in_container | {"TMPDIR": str(Path("private").resolve())}
    done = cli("grade", "a.toml", write("a.py", python_agent("return 'climb'")), "--json", env=environment)
    assert json.loads(done.stdout)["students"][0]["points"] == 1
    assert "run with your rights" in done.stderr and "a user without rights does not work here" in done.stderr


def test_the_remedy_for_apparmor_is_named(write):
    environment = failing_bubblewrap(write, "loopback: Failed RTM_NEWADDR: Operation not permitted")
    said = cli("grade", "a.toml", "cs664", "--require-sandbox", env=environment, status=2).stderr
    assert "cannot be isolated" in said and "bwrap-userns-restrict" in said


@pytest.mark.skipif(not shutil.which("bwrap"), reason="bubblewrap is not installed")
def test_an_agent_may_ask_for_its_users_name(write):
    write("a.py", python_agent("assert getpass.getuser()\nreturn 'climb'", "import getpass"))
    assert cli_json("grade", "a.toml", "a.py")["students"][0]["points"] == 1


def test_optimal_is_solved_first_and_reads_the_solution(write):
    """Solving this game takes far longer than the agent's time limit."""
    rules = 'rules = "aima"\nsize = "4x3"\ntime_limit = 0.2\n'
    write("a.toml", rules + '[[test]]\nname = "T"\npoints = 1\ngames = 5\nmean_score = -500')
    environment = os.environ | {"WUMPUS_CACHE": str(Path("cache").resolve())}
    [marks] = cli_json("grade", "a.toml", "optimal", env=environment)["students"]
    assert (marks["points"], len(list(Path("cache").iterdir()))) == (1, 1)
    assert "fault" not in marks["tests"][0]["message"]
