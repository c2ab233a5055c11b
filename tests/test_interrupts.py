"""Ctrl-C, and a parent that is killed."""

import json
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest
from helpers import WUMPUS, cli, posix_only, python_agent, rows_of, wait_until

pytestmark = posix_only("sends POSIX signals")

# Each says by a file that it has come to its endless loop.
HANGS = {
    "a.py": python_agent("open('begun', 'w').close()\nimport re; re.match('(a*)*b', 'a' * 60)"),
    "a.pl": "reset_agent_state.\nprocess(_, _) :- tell(begun), told, repeat, fail.",
}


@contextmanager
def under_way(*arguments):
    """The command once its agent has begun. No worker may outlive the block."""
    with subprocess.Popen([*WUMPUS, *map(str, arguments)], stdout=subprocess.PIPE, text=True) as process:
        try:
            wait_until(Path("begun").exists)
            workers = psutil.Process(process.pid).children()
            assert workers
            yield process
        finally:
            process.kill()
    wait_until(lambda: not any(map(is_alive, workers)))


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.parametrize("name", HANGS)
def test_no_worker_outlives_a_killed_parent(write, name):
    with under_way("eval", write(name, HANGS[name]), "--time-limit", 600) as process:
        process.kill()
        assert process.wait(30) == -signal.SIGKILL


@pytest.mark.parametrize("command", ["run", "check", "compare", "eval --exact --size 2 --pits 0"])
def test_ctrl_c_ends_a_command_whose_agent_hangs(write, command):
    with under_way(*command.split(), write("a.pl", HANGS["a.pl"]), "--time-limit", 600, "--json") as process:
        process.send_signal(signal.SIGINT)
        assert json.loads(process.communicate(timeout=30)[0])["format"] == 1
        assert process.returncode == 130


def test_ctrl_c_reports_the_finished_games_and_leaves_whole_rows(write):
    write(
        "a.py", python_agent("if next(N) == 3000: open('begun', 'w').close()\nreturn 'climb'", "N = iter(range(10**9))")
    )
    with under_way("eval", "a.py", "--games", 10**7, "--csv", "games.csv", "--json", "--no-fresh") as process:
        process.send_signal(signal.SIGINT)
        result = json.loads(process.communicate(timeout=30)[0])
    assert result["partial"]
    assert 0 < result["games"] < 10**7
    assert [row["score"] for row in rows_of("games.csv")] == ["-1"] * result["games"]


@pytest.mark.parametrize("ending", ["SIGINT", "SIGHUP"])
def test_a_partial_comparison_is_on_common_games_and_replaces_nothing(write, ending):
    write(
        "a.py",
        python_agent(
            "if next(N) == 200: open('begun', 'w').close()\ntime.sleep(0.005)\nreturn 'climb'", "N = iter(range(999))"
        ),
    )
    write("grades.csv", "whole")
    outputs = "--summary", "grades.csv", "--csv", "games.csv", "--html", "r.html", "--json"
    with under_way("compare", "cs664", "a.py", "--games", 900, "--jobs", 2, "--no-fresh", *outputs) as process:
        process.send_signal(signal.Signals[ending])
        one, other = json.loads(process.communicate(timeout=30)[0])["agents"]
    assert 0 < one["games"] == other["games"] < 900
    assert (one["partial"], Path("grades.csv").read_text()) == (True, "whole")
    assert {row["partial"] for name in ("grades.partial.csv", "games.csv") for row in rows_of(name)} == {"true"}
    assert "Partial" in Path("r.html").read_text("utf-8")
    assert not list(Path().glob(".wumpus*"))


def test_files_are_written_though_nobody_reads_the_table():
    words = [*WUMPUS, "compare", "cs664", "random", "--games", "9", "--csv", "a.csv", "--html", "a.html"]
    with subprocess.Popen(words, stdout=subprocess.PIPE) as process:
        process.stdout.close()
    assert (process.returncode, len(rows_of("a.csv")), Path("a.html").exists()) == (0, 18, True)


def test_games_before_a_world_that_cannot_be_dealt_are_kept(write):
    write("rules.toml", 'base = "aima"\nsize = { "3x3" = 9, "256" = 1 }\npits = 0.6\nsolvable = true')
    done = cli("eval", "cs664", "--rules", "rules.toml", "--seed", 4, "--csv", "games.csv", "--json", status=2)
    result = json.loads(done.stdout)
    assert f"(seed {4 + result['games']})" in done.stderr
    assert result["partial"] and len(rows_of("games.csv")) == result["games"] > 0


@pytest.mark.parametrize("helper", ["kb.pl", "kb.txt"])
def test_no_output_replaces_a_file_that_the_agent_loads(write, helper):
    write("a.pl", f":- consult('{write(helper, 'fact.')}').\nreset_agent_state.\nprocess(_, climb).")
    assert "Choose another name" in cli("eval", "a.pl", "--csv", helper, status=2).stderr
    assert Path(helper).read_text() == "fact."
