"""What the commands print on a narrow terminal."""

import os
import re
import subprocess
import sys
import threading
import webbrowser
from types import SimpleNamespace
from unittest.mock import MagicMock

import pytest
from click import unstyle
from click.testing import CliRunner
from helpers import posix_only

from wumpus import parse_world
from wumpus.cli import run, terminal
from wumpus.cli.main import wumpus
from wumpus.cli.run import idle_stretches
from wumpus.cli.scoring import compare_command
from wumpus.cli.terminal import broken

AGENT = """
import random, wumpus
class A(wumpus.Agent):
    n = 0
    def process(self, percepts):
        self.n += 1
        {}
"""


@pytest.fixture
def narrow(monkeypatch):
    for module in (terminal, run):
        monkeypatch.setattr(module, "columns", lambda err=False: 80)


def printed(*words, **env):
    return CliRunner().invoke(wumpus, words, env=env, catch_exceptions=False).output


def steps(actions, words="", percepts="-"):
    return [(str(number), "(1, 1)", "east", percepts, action, words) for number, action in enumerate(actions, 1)]


def states(places):
    return [SimpleNamespace(square=(x, 1), heading=(1, 0), senses=0, taken=frozenset(), arrows=1) for x in places]


@pytest.mark.parametrize(
    "body", ["return 'left'", "print(self.n); return 'left'", "return random.choice(['left', 'right'])"]
)
def test_a_loop_is_folded_to_its_ends(write, body):
    shown = printed("run", write("a.py", AGENT.format(body)), "--map", ".../H.G", "--seed", "1")
    first, last = map(int, re.search(r"steps (\d+) to (\d+) are left out", shown).groups())
    rows = list(map(int, re.findall(r"^ *(\d+)  \(", shown, re.MULTILINE)))
    assert [*rows[: first - 1], *range(first, last + 1), *rows[first - 1 :]] == list(range(1, 1001))
    assert len(rows) < 20
    assert "--json has every step" in " ".join(shown.split())


def test_a_long_game_that_feels_its_way_along_a_wall_keeps_its_rows():
    shown = printed("run", "careful", "--size", "30", "--pits", "10", "--seed", "3")
    assert shown.count("bump") > 20 and "left out" not in shown


def test_progress_a_way_back_and_the_judged_step_are_never_left_out():
    assert idle_stretches(states([*range(200), *range(199, -1, -1)])) == []
    folds = idle_stretches(states([0] * 100 + [1] * 200), kept=200)
    assert folds == [range(11, 95), range(111, 195), range(211, 295)]


@pytest.mark.parametrize("percepts", ["-", "stench breeze glitter bump scream"])
def test_words_stay_whole_at_80_columns(narrow, percepts):
    shown = "\n".join(run._step_lines(steps(["forward"], "well-known neighbours " * 20, percepts), [], {}))
    assert max(map(len, shown.splitlines())) <= 80
    assert shown.split().count("well-known") == shown.split().count("neighbours") == 20


@pytest.mark.parametrize(
    "line, pieces",
    [
        ("  one two  three four five", ["  one two  three", "  four five"]),
        ("at http://127.0.0.1:8664/?token=a-b now", ["at", "http://127.0.0.1:8664/?token=a-b", "now"]),
        ("install it `brew install x`.", ["install it", "`brew install x`."]),
        ("it went off to (1, 2).", ["it went off to", "(1, 2)."]),
        ("it is not in my work/a.pl:3", ["it is not in", "my work/a.pl:3"]),
        ("│  ├─ safe(a)   % kb.pl:7", ["│  ├─ safe(a)", "│  │    % kb.pl:7"]),
        ("│  └─ safe(a)   % kb.pl:7", ["│  └─ safe(a)", "│       % kb.pl:7"]),
    ],
)
def test_where_a_line_is_broken(monkeypatch, line, pieces):
    monkeypatch.setattr(sys, "argv", ["wumpus", "run", "my work/a.pl"])
    assert list(broken(line, 18)) == pieces


@posix_only("needs a pseudo-terminal")
def test_each_stream_is_wrapped_only_if_it_is_a_terminal():
    import pty
    import termios

    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 20))
    code = "from wumpus.cli.terminal import *; say('word ' * 30); note('word ' * 30)"
    env = os.environ | {"COLUMNS": ""}
    piped = subprocess.run([sys.executable, "-c", code], stdout=subprocess.PIPE, stderr=theirs, env=env, check=True)
    assert piped.stdout == b"word " * 30 + b"\n"
    assert unstyle(os.read(ours, 4000).decode()).splitlines()[0] == "word word word word"
    os.close(ours)
    os.close(theirs)


@pytest.mark.parametrize("job", [["run"], ["eval", "--games", "2"]])
def test_only_a_command_is_longer_than_the_terminal(narrow, write, job):
    agent = write("a" * 55 + ".py", AGENT.format("raise ValueError('so many words ' * 9)"))
    lines = printed(*job, agent, "--seed", "1").splitlines()
    [command] = [line for line in lines if len(line) > 80 and not re.search("Python|mean|─", line)]  # no table
    assert re.fullmatch(rf"See it again: .* run {agent} --seed 1", command)


def test_two_errors_get_a_line_each():
    assert terminal.briefly("a.pl:4: this\na.pl:6: that", 200, "  ") == "a.pl:4: this\n  a.pl:6: that"


@pytest.mark.parametrize(
    "connection, display, tunnel, opens",
    [
        (None, None, None, True),
        ("192.0.2.1 5000 192.0.2.2 22", None, "ssh -L 4321:127.0.0.1:4321 ada@192.0.2.2", False),
        ("192.0.2.1 5000 192.0.2.2 2222", ":10", "ssh -L 4321:127.0.0.1:4321 -p 2222 ada@192.0.2.2", True),
        ("odd", None, "ssh -L 4321:127.0.0.1:4321 ada@HOST", False),
    ],
)
def test_ui_says_how_to_reach_it_over_ssh(monkeypatch, connection, display, tunnel, opens):
    make_server, opened = MagicMock(), threading.Event()
    make_server.return_value.__enter__.return_value.port = 4321
    monkeypatch.setattr("wumpus.web.server.make_server", make_server)
    monkeypatch.setattr(webbrowser, "open", lambda _: opened.set())
    shown = printed("ui", "--port", "0", SSH_CONNECTION=connection, DISPLAY=display, WAYLAND_DISPLAY=None, USER="ada")
    assert re.findall("ssh -L.*", shown) == ([tunnel] if tunnel else [])
    assert opened.wait(5 if opens else 0.05) == opens


@pytest.mark.parametrize("cave", ["P.G/.../H.W", "G/H", "HG"])
def test_what_run_prints_reads_back_as_its_world(cave):
    shown = CliRunner().invoke(run.run_command, ["careful", "--map", cave], catch_exceptions=False).stdout
    assert parse_world(shown) == parse_world(shown.split("\n\n")[1]) == parse_world(cave)


def test_compare_fits_80_columns():
    env = {"COLUMNS": "80", "FORCE_COLOR": "1", "TERM": "xterm"}
    result = CliRunner().invoke(compare_command, ["careful", "random", "--games", "5", "--rules", "aima"], env=env)
    rows = [line for line in unstyle(result.stdout).splitlines() if "Python" in line or line.startswith("agent")]
    assert rows and max(map(len, rows)) <= 80
    assert all(title in result.stdout for title in ("language", "won", "faults", "decision"))
