"""A world that we write plays as it was dealt, and a heading names all that changes the game."""

from pathlib import Path

import pytest
from helpers import DATA, EXAMPLES, as_printed, cli, cli_json

from wumpus import WumpusError, deal, evaluate, load_rules, play, read_world


@pytest.mark.parametrize(
    "rules",
    ["aima", "projog", EXAMPLES / "tournament.toml", EXAMPLES / "big_caves.toml", DATA / "version_1/rules.toml"],
)
def test_saved_worlds_are_the_same_games(rules):
    cli("generate", "--rules", rules, "--seed", 40, "--count", 30, "--out", "caves")
    for agent in ("hunter", "random"):
        assert evaluate(agent, worlds="caves").scores == evaluate(agent, rules=rules, seed=40, games=30).scores


def test_other_rules_and_other_files_tell_the_count(write):
    write("saved.txt", cli("generate", "--rules", "aima", "--seed", 44).stdout)
    write("plain.txt", str(deal(44, rules="aima")))
    assert play(world="saved.txt").score == play(world="saved.txt", rules="aima").score == -23
    assert play(world="saved.txt", rules="projog").steps == play(world="plain.txt").steps
    plain = cli("run", "--world", "plain.txt", "--rules", "aima").stdout
    assert "world plain.txt; rules aima, the agent is told how many pits there are" in plain
    assert "score of 946" in plain
    with_odds = cli_json("run", "--world", "plain.txt", "--rules", "aima", "--pits", 0.2)
    assert with_odds["score"] == as_printed(with_odds["command"])["score"] == -23


def test_the_line_survives_a_spreadsheet_and_a_mistake_in_it_is_named(write):
    write("sheet.csv", '"% wumpus-world rules: base = ""aima""";" size = ""3x1""";" blind = true"; seed = 4;;\nH;;G')
    assert "rules aima, blind, pit odds 0.2 (from the world file); seed 4" in cli("run", "--world", "sheet.csv").stdout
    with pytest.raises(WumpusError, match=r"a.txt:1: `pits` must be"):
        read_world(write("a.txt", "% wumpus-world rules: pits = 7.5\nHG ."))


@pytest.mark.parametrize(
    "options",
    [
        ["--rules", "aima"],
        ["--rules", "aima", "--pits", 3, "--max-steps", 9],
        ["--size", 5, "--pits", 0.1, "--blind"],
        ["--rules", "own.toml"],
    ],
)
def test_what_run_printed_plays_by_the_rules_and_seed_in_its_heading(write, options):
    write("own.toml", 'base = "aima"\nfacing = "south"\nscore_action = -3\ngold_at_home = true')
    for agent in ("hunter", "random"):
        first = cli("run", agent, "--seed", 44, *options).stdout
        again = cli("run", agent, "--world", write("a.txt", first)).stdout
        assert again.splitlines()[1:-1] == first.splitlines()[1:-1]


def test_a_saved_world_may_be_changed(write):
    write("a.txt", cli("generate", "--solvable").stdout.splitlines()[1] + "\nH P G")
    assert play("cs664", world="a.txt").outcome == "left"
    with pytest.raises(WumpusError, match="cannot be won"):
        play(world="a.txt", rules=load_rules(solvable=True))


def test_headings_and_pages_name_the_whole_setting():
    options = "--size", 8, "--max-steps", 50, "--blind", "--time-limit", 3
    setting = "rules projog, 8x8, 8 pits, 4 walls, at most 50 steps, 3 s a decision, blind"
    for command in ("run cs664 --html a.html", "compare cs664 random --games 3 --html a.html"):
        assert setting in cli(*command.split(), *options).stdout.splitlines()[0]
        assert setting in Path("a.html").read_text("utf-8")
