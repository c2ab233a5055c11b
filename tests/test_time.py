"""An agent is judged by what it uses itself, and holds up no other."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest
from helpers import CASES, WUMPUS, cli_json, python_agent, safe_starter, wait_until

from wumpus import evaluate, load_rules, parse_world, play

DAWDLES = CASES / "faults" / "dawdles.pl"

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's signals and scheduler")


def test_a_busy_machine_costs_no_game(write):
    write("a.py", (CASES / "faults" / "thinks_hard.py").read_text().replace("+ 0.7", "+ 0.3"))
    one_core = {"preexec_fn": lambda: os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])}
    result = cli_json("compare", *["a.py"] * 4, "--jobs", 4, "--games", 1, "--time-limit", 0.5, **one_core)
    assert [each["mean_score"] for each in result["agents"]] == [-1] * 4


@contextmanager
def crowded_core(rivals):
    """Gives the options with which a command shares one core with so many busy processes."""
    core = [max(os.sched_getaffinity(0))]

    def on_that_core():
        os.sched_setaffinity(0, core)

    with ExitStack() as stack:
        for _ in range(rivals):
            rival = subprocess.Popen(
                ["timeout", "100", "sh", "-c", "while :; do :; done"], preexec_fn=on_that_core, start_new_session=True
            )
            stack.callback(rival.wait)
            stack.callback(rival.terminate)
        yield {"preexec_fn": on_that_core}


def test_our_own_wait_for_a_core_is_not_the_agents_sleep(write):
    write("a.toml", 'max_steps = 6000\ngame_time = 1\n[[test]]\nname = "T"\npoints = 1\nmap = "H,G"\ndied = 0')
    write("a.py", python_agent("return 'left'"))
    with crowded_core(4) as options:
        [student] = cli_json("grade", "a.toml", "a.py", **options)["students"]
    assert student["points"] == 1, student


def test_check_finds_a_leak_however_long_it_is_kept_waiting(write):
    """To be suspended is to wait for a core, at no cost to the other tests."""
    write("a.pl", safe_starter(".pl", ("    retractall(has_gold),\n", "")))
    with subprocess.Popen([*WUMPUS, "check", "a.pl", "--json"], stdout=subprocess.PIPE) as process:
        for _ in range(3):
            time.sleep(1.5)
            process.send_signal(signal.SIGSTOP)
            time.sleep(4.5)
            process.send_signal(signal.SIGCONT)
        assert "state_leak" in [finding["kind"] for finding in json.load(process.stdout)["findings"]]


@pytest.mark.parametrize(("seconds", "outcome"), [(0.12, "timeout"), (0.08, "left")])
def test_every_command_gives_the_same_verdict(write, seconds, outcome):
    write("a.py", (CASES / "host" / "just_too_slow.py").read_text().replace("0.12", str(seconds)))
    options = "--rules", "aima", "--time-limit", 0.1
    assert cli_json("run", "a.py", *options, status=int(outcome == "timeout"))["outcome"] == outcome
    assert cli_json("eval", "a.py", "--games", 4, *options)["outcomes"][outcome] == 1
    [student] = cli_json("grade", CASES / "host" / "just_too_slow.toml", "a.py")["students"]
    assert student["points"] == (0 if outcome == "timeout" else 10)


# The thread that watches for the parent's question ends as soon as it has answered.
SLEEP_UNTIL_ASKED = "[watcher] = [each for each in threading.enumerate() if 'dump' in each.name]; watcher.join()"


@pytest.mark.parametrize("body", [SLEEP_UNTIL_ASKED, "re.match('(a*)*b', 'a' * 22)"], ids=["asleep", "computing"])
def test_a_late_answer_costs_no_other_game(write, body):
    """The agent comes back while its parent is still asking for its line, and plays on."""
    deaf = "import re, signal, threading; signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR1])"
    write("a.py", python_agent(f"if percepts: {body}\nreturn 'climb'", deaf))
    calm, smelly = parse_world("H.W"), parse_world("HW.")
    worlds = [calm, calm, smelly, calm, calm, calm, smelly, calm]
    result = evaluate("a.py", worlds=worlds, rules=load_rules(time_limit=0.1))
    assert list(result.scores) == [-1000 if world is smelly else -1 for world in worlds]
    assert result.outcomes["timeout"] == 2 / len(worlds)


def test_a_huge_list_costs_no_other_game():
    worlds = [parse_world("HW." if game in (2, 5) else "H.W") for game in range(8)]
    scores = evaluate(CASES / "host" / "big_list.pl", worlds=worlds, rules=load_rules(time_limit=0.5)).scores
    assert list(scores) == [-1, -1, -1000, -1, -1, -1000, -1, -1]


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
