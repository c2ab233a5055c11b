"""What a graded agent can reach: under bubblewrap, and as a user without rights where bubblewrap does not start."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
import pytest
from helpers import CASES, ROOT, WUMPUS, cli, cli_json, python_agent, run, safe_starter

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


@pytest.fixture
def without_isolation(in_container):
    """Bubblewrap does not start, and no other user can reach the folder for temporary files."""
    Path("private").mkdir(0o700)
    return in_container | {"TMPDIR": str(Path("private").resolve())}


@pytest.mark.parametrize("command", ["grade a.toml class", "grade a.toml class/al.py cs664", "compare class --games 2"])
def test_a_class_is_isolated_or_it_is_not_run(write, public_folder, without_isolation, command):
    write("class/al.py", python_agent("return 'climb'", f"open('{public_folder}/ran', 'w').close()"))
    said = cli(*command.split(), env=without_isolation, status=2).stderr
    assert "cannot be isolated" in said and "--no-sandbox" in said
    assert not Path("ran").exists()
    cli(*command.split(), "--no-sandbox", env=without_isolation)
    assert Path("ran").exists()


def test_the_users_own_agents_need_no_isolation(write, without_isolation):
    agent = write("a.py", python_agent("return 'climb'"))
    assert cli_json("grade", "a.toml", agent, env=without_isolation)["students"][0]["points"] == 1
    assert len(cli_json("compare", agent, "cs664", "--games", 2, env=without_isolation)["agents"]) == 2


@pytest.fixture(params=["bubblewrap", pytest.param("other users", marks=as_root)])
def isolated(request):
    """The environment for each kind of isolation."""
    return os.environ if request.param == "bubblewrap" else request.getfixturevalue("in_container")


def test_compare_isolates_a_class_in_the_report_too(write, public_folder, isolated):
    spy = f"assert not os.access('{public_folder}/class/bo.pl', os.R_OK)\nreturn 'left'"
    write("class/al.py", python_agent(spy))
    write("class/bo.pl", safe_starter(".pl"))
    script = "import wumpus; r = wumpus.compare('class', games=2); wumpus.save(r, 'r.html'); print(r.agents[1].error)"
    assert run([sys.executable, "-c", script], env=isolated).stdout == "None\n"
    assert "ran into the step limit in 100% of its games. In one of them" in Path("r.html").read_text()


GREEDY = {
    "many_files.py": "for n in range(400):\n    open(f'{n}.log', 'wb').write(bytes(2**20))\n    time.sleep(0.002)",
    "many_processes.py": "for n in range(400):\n    if not os.fork():\n        time.sleep(9)\n        os._exit(0)",
}


def test_a_greedy_agent_harms_only_itself(write, isolated):
    write("a.toml", "time_limit = 20\n" + ASSIGNMENT)
    write("class/endless_log.py", (CASES / "class/endless_log.py").read_bytes())
    for name, body in GREEDY.items():
        write(f"class/{name}", python_agent(f"{body}\nreturn 'climb'"))
    write("class/modest.py", python_agent("print('a line', file=open('debug.log', 'a'))\nreturn 'climb'"))
    students = cli_json("grade", "a.toml", "class", env=isolated)["students"]
    assert [(each["status"], each["points"]) for each in students] == [("marked", 0)] * 3 + [("marked", 1)]
    assert "File too large" in students[0]["notes"][0]


@as_root
def test_a_full_disk_holds_the_mark_and_the_next_run_tries_again(write):
    write("class/al.py", python_agent("return 'climb'"))
    Path("small").mkdir()
    grade = shlex.join([*WUMPUS, "grade", "a.toml", "class", "--out", "marks", "--json"])
    done = subprocess.run(
        [
            "unshare",
            "--mount",
            "sh",
            "-c",
            f"mount -t tmpfs -o size=900k none small || exit 99; TMPDIR=$PWD/small {grade}",
        ],
        capture_output=True,
    )
    if not done.stdout and b"not permitted" in done.stderr:
        pytest.skip("this root may not mount a disk")
    [held] = json.loads(done.stdout)["students"]
    assert held["status"] == "held" and "is full" in held["error"]
    assert cli_json("grade", "a.toml", "class", "--out", "marks")["students"][0]["points"] == 1


def test_what_the_machine_lacks_holds_the_mark(write):
    write("class/al/MyAI.java", "public class MyAI { public Object getAction() { return null; } }")
    write("class/bo.py", python_agent("import a_package_that_is_not_installed"))
    write("class/cy.py", python_agent("os.kill(os.getpid(), 9)"))
    write("class/di.py", python_agent("return 'climb'"))
    Path("bin").mkdir()
    Path("bin/bwrap").symlink_to(shutil.which("bwrap"))
    without_java = os.environ | {"PATH": str(Path("bin").resolve())}
    students = cli_json("grade", "a.toml", "class", env=without_java)["students"]
    held = {each["name"]: each["error"] for each in students if each["status"] == "held"}
    assert list(held) == ["al", "bo.py", "cy.py"]
    assert "needs javac" in held["al"] and "a_package_that" in held["bo.py"] and "was killed" in held["cy.py"]


def test_a_forbidden_library_is_out_of_reach(write, public_folder, isolated):
    """The grading runs from a copy of the package, whose files it may close to the agents of other tests."""
    for folder in ("wumpus", "prolog"):
        shutil.copytree(ROOT / folder, f"installed/{folder}")
    isolated = isolated | {"PYTHONPATH": str(public_folder / "installed")}
    write("a.toml", 'rules = "aima"\nlibrary = false\nexplorer = false\n' + ASSIGNMENT)
    write("class/a_copy.py", (ROOT / "wumpus/agents/optimal.py").read_bytes())
    write("class/b_rules.pl", ":- use_module(library(wumpus/explorer)).\nsafe(S) :- visited(S).\n")
    files = "[paths.PROLOG / 'wumpus/kb.pl', paths.PACKAGE / 'agents/cs664.py']"
    reader = f"assert all(os.system(f'grep -q . {{file}}') for file in {files})\nreturn 'climb'"
    write("class/c_reader.py", python_agent(reader, "from wumpus import paths"))
    copy, rules, reader = cli_json("grade", "a.toml", "class", env=isolated)["students"]
    assert [(each["status"], each["points"]) for each in (copy, rules, reader)] == [("marked", 0)] * 2 + [("marked", 1)]
    assert "does not allow" in copy["error"] and "b_rules.pl:1: library(wumpus/explorer)" in rules["error"]


def test_an_allowed_library_is_noted(write):
    write("a.toml", "explorer = false\n" + ASSIGNMENT)
    write("class/al.py", python_agent("return 'climb'", "import wumpus.inference.knowledge"))
    write("class/bo.pl", ":- use_module(library(wumpus/explorer)).\nsafe(S) :- visited(S).\n")
    write("class/cy.py", python_agent("return 'climb'"))
    notes = [each["notes"] for each in cli_json("grade", "a.toml", "class")["students"]]
    assert notes == [["The agent uses the library of the bundled agents."]] * 2 + [[]]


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
