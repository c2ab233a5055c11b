"""What `run` and `compare` print on a narrow terminal."""

import pytest
from click import unstyle
from click.testing import CliRunner

from wumpus import parse_world
from wumpus.cli import run
from wumpus.cli.scoring import compare_command


def steps(actions, words="", percepts="-"):
    return [(str(number), "(1, 1)", "east", percepts, action, words) for number, action in enumerate(actions, 1)]


def test_a_loop_is_shown_once_and_the_last_step_too():
    lines = run._step_lines(steps(["fire", *["left", "right"] * 500]))
    assert [line.split()[0] for line in lines] == ["step", "1", "2", "3", "...", "1001"]
    assert lines[4] == " ...  steps 4 to 1000 repeat steps 2 to 3"


@pytest.mark.parametrize("actions", [[], ["left"] * 12, list(map(str, range(100)))])
def test_other_games_are_shown_whole(actions):
    assert len(run._step_lines(steps(actions))) == len(actions) + 1


@pytest.mark.parametrize("percepts", ["-", "stench breeze glitter bump scream"])
def test_words_stay_whole_at_80_columns(monkeypatch, percepts):
    monkeypatch.setattr(run, "_columns", lambda: 80)
    shown = "\n".join(run._step_lines(steps(["forward"], "well-known neighbours " * 20, percepts)))
    assert max(map(len, shown.splitlines())) <= 80
    assert shown.split().count("well-known") == shown.split().count("neighbours") == 20


@pytest.mark.parametrize("cave", ["P.G/.../H.W", "G/H", "HG"])
def test_what_run_prints_reads_back_as_its_world(cave):
    shown = CliRunner().invoke(run.run_command, ["careful", "--map", cave], catch_exceptions=False).stdout
    assert parse_world(shown) == parse_world(shown.split("\n\n")[1]) == parse_world(cave)


def test_compare_fits_80_columns():
    terminal = {"COLUMNS": "80", "FORCE_COLOR": "1", "TERM": "xterm"}
    result = CliRunner().invoke(compare_command, ["careful", "random", "--games", "5", "--rules", "aima"], env=terminal)
    rows = [line for line in unstyle(result.stdout).splitlines() if "Python" in line or line.startswith("agent")]
    assert rows and max(map(len, rows)) <= 80
    assert all(title in result.stdout for title in ("language", "won", "faults", "decision"))
