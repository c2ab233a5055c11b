"""Agents that are programs: `cmd:COMMAND`, and an assignment's `command`."""

import json
import shutil
from pathlib import Path

import pytest
from helpers import EXAMPLES, cli, cli_json, posix_only, serving, zipped
from test_server import watch

import wumpus

pytestmark = posix_only("The agents are shell scripts.")

AGENT = "cmd:sh agent.sh"
ASSIGNMENT = 'command = "sh agent.sh"\n[[test]]\nname = "lives"\npoints = 10\ngames = 3\nmean_score = -1\n'


def at_each_step(command):
    return f'while read -r line; do case $line in *\'"event": "step"\'*) {command};; esac; done\n'


CLIMBS = at_each_step("echo climb")


def test_a_program_is_told_the_rules_its_percepts_and_the_end(write):
    write("agent.sh", at_each_step("echo climb").replace("do case", 'do echo "$line" >> told; case'))
    assert wumpus.evaluate(AGENT, rules="aima", games=2, seed=7, jobs=1).mean_score == -1
    reset, step, end, second = map(json.loads, Path("told").read_text().splitlines()[:4])
    assert (reset["event"], reset["rules"]["width"], list(step)) == ("reset", 4, ["event", "percepts"])
    assert (end["event"], end["score"]) == ("end", -1)
    assert len({reset["seed"], second["seed"], 7, 8}) == 4


def test_standard_error_is_what_it_says(write):
    write("agent.sh", at_each_step("echo 'too dark' >&2; echo climb"))
    assert "too dark" in cli("run", AGENT, "--rules", "aima").stdout


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("echo oops >&2; exit 3", ["exit status 3", "`oops`"]),
        (at_each_step("echo oops >&2; exit 4"), ["exit status 4", "`oops`"]),
        (at_each_step("yes left"), ["more than one short line", "left left"]),
        (at_each_step("yes | tr -d '\\n'"), ["more than one short line", "yyy"]),
        (at_each_step("echo oops >&2; printf climb"), ["flush", "`oops`"]),
        (at_each_step("echo grab"), ["`grab`, which is not an action", "take"]),
    ],
)
def test_a_broken_program_is_told_what_went_wrong(write, script, expected):
    write("agent.sh", script)
    try:
        message = str(wumpus.play(AGENT, rules=write("quick.toml", "time_limit = 0.2\n")).error)
    except wumpus.WumpusError as error:
        message = str(error)
    assert all(part in message for part in expected), message


@pytest.mark.parametrize(
    ("agent", "expected"),
    [("cmd:", "name of a program"), ("cmd:sh 'a", "cannot be read"), ("cmd:./missing", "did not start")],
)
def test_a_command_that_cannot_start(agent, expected):
    with pytest.raises(wumpus.WumpusError, match=expected):
        wumpus.play(agent)


@pytest.mark.parametrize("command", ["why", "debug", "verify"])
def test_commands_that_look_inside_say_that_they_cannot(write, command):
    write("agent.sh", CLIMBS)
    assert "is a program of its own" in cli(command, AGENT, status=2).stderr


def test_the_page_runs_only_the_command_that_it_was_given(write):
    write("agent.sh", CLIMBS)
    with serving(AGENT) as (_, port):
        assert watch(port, agent=AGENT, rules="aima")[1]["agent"] == AGENT
        assert "not on offer" in str(watch(port, agent="cmd:touch ran"))
    assert not Path("ran").exists()


def test_an_assignments_command_runs_in_each_students_folder(write):
    write("task.toml", 'rules = "aima"\n' + ASSIGNMENT)
    write("class/ann/agent.sh", ". ./part.sh\n")
    write("class/ann/part.sh", CLIMBS)
    write("class/bob.zip", zipped({"work/agent.sh": CLIMBS, "work/old/agent.sh": "exit 1"}))
    write("class/cy/a/agent.sh", CLIMBS)
    write("class/cy/b/agent.sh", CLIMBS)
    write("class/di.sh", CLIMBS)
    write("agent.sh", CLIMBS)
    students = cli_json("grade", "task.toml", "class", AGENT)["students"]
    assert {each["name"]: (each["points"], each["status"], each["file"]) for each in students} == {
        "ann": (10, "marked", "agent.sh"),
        "bob.zip": (10, "marked", "work/agent.sh"),
        "cy": (0, "held", None),
        "di.sh": (0, "held", None),
        AGENT: (10, "marked", None),
    }


def test_a_missing_interpreter_stops_the_grading(write):
    write("task.toml", ASSIGNMENT.replace("sh agent", "no-such-shell agent"))
    write("class/ann/agent.sh", CLIMBS)
    assert "`no-such-shell`, which is not installed" in cli("grade", "task.toml", "class", status=2).stderr


@pytest.mark.skipif(not shutil.which("node"), reason="Node.js is not installed")
def test_the_example_never_dies_and_sometimes_wins():
    shutil.copy(EXAMPLES / "agent.js", "agent.js")
    result = cli_json("eval", "cmd:node agent.js", "--rules", "aima", "--games", "100")
    assert {outcome for outcome, count in result["outcomes"].items() if count} == {"won", "left"}
