"""An agent is judged by what it uses itself, and holds up no other."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from helpers import CASES, WUMPUS, cli_json, python_agent, wait_until

from wumpus import evaluate, load_rules, play

DAWDLES = CASES / "faults" / "dawdles.pl"

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's signals and scheduler")


def test_a_busy_machine_costs_no_game(write):
    write("a.py", (CASES / "faults" / "thinks_hard.py").read_text().replace("+ 0.7", "+ 0.3"))
    one_core = {"preexec_fn": lambda: os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])}
    result = cli_json("compare", *["a.py"] * 4, "--jobs", 4, "--games", 1, "--time-limit", 0.5, **one_core)
    assert [each["mean_score"] for each in result["agents"]] == [-1] * 4


def test_a_sleeper_has_longer(write):
    write("a.py", python_agent("time.sleep(0.4)\nreturn 'climb'"))
    assert play("a.py", rules=load_rules(time_limit=0.3)).outcome == "left"


def test_a_suspended_run_uses_up_nothing(write):
    write("a.py", python_agent("open('begun', 'w').write(str(os.getpid()))\ntime.sleep(0.3)\nreturn 'climb'"))
    with subprocess.Popen([*WUMPUS, "run", "a.py", "--time-limit", "0.2", "--json"], stdout=subprocess.PIPE) as process:
        worker = int(wait_until(lambda: Path("begun").exists() and Path("begun").read_text()))
        for each in (signal.SIGSTOP, signal.SIGCONT):
            os.kill(process.pid, each)
            os.kill(worker, each)
            time.sleep(1.2)
        assert json.load(process.stdout)["outcome"] == "left"


@pytest.mark.parametrize("body", ["time.sleep(0.05)", "sum(range(10**5))"])
def test_a_game_has_a_budget(write, body):
    game = play(write("a.py", python_agent(f"{body}\nreturn 'left'")), rules=load_rules(game_time=0.3))
    assert game.outcome == "timeout"
    assert "the game took more than its 0.3 s" in game.error


def test_slow_agents_hold_up_no_other(write):
    write("quick.py", python_agent("return 'climb'", "open('begun', 'w').close()"))
    words = [*WUMPUS, "compare", DAWDLES, DAWDLES, "quick.py", "--jobs", "2", "--games", "1", "--json"]
    with subprocess.Popen(words, stdout=subprocess.PIPE) as process:
        wait_until(Path("begun").exists)
        time.sleep(1.5)
        process.send_signal(signal.SIGINT)
        assert [each["games"] for each in json.load(process.stdout)["agents"]] == [1, 0, 0]


def test_check_says_when_it_saw_too_little():
    report = cli_json("check", DAWDLES, "--time-limit", 0.2, status=1)
    assert (report["conclusive"], [each["kind"] for each in report["findings"]]) == (False, ["slow"])


def test_the_memory_of_an_agents_own_processes_counts():
    result = evaluate(CASES / "faults" / "child_takes_memory.py", games=1, rules=load_rules(time_limit=30))
    assert "more than 1024 MiB" in result.error
