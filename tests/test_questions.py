"""`wumpus questions`, and results that say what was run."""

import json
from collections import Counter
from itertools import product
from pathlib import Path

import pytest
from helpers import EXAMPLES, cli, cli_json

import wumpus

RULES = r"""
:- use_module(library(wumpus/explorer)).
no_pit(S) :- adjacent(S, N), visited(N), \+ breeze(N).
no_wumpus(S) :- adjacent(S, N), visited(N), \+ stench(N).
no_wumpus(S) :- stench(N), \+ adjacent(N, S).
safe(S) :- no_pit(S), no_wumpus(S).
pit(S) :- adjacent(S, B), breeze(B), forall(( adjacent(B, N), N \== S ), ( visited(N) ; no_pit(N) )).
"""


def made(*options, name="q.jsonl"):
    cli("questions", "--out", name, *options)
    return [json.loads(line) for line in Path(name).read_text().splitlines()]


def answer_file(write, answers):
    return write("a.jsonl", "".join(json.dumps({"id": id, "answer": each}) + "\r\n" for id, each in answers.items()))


def beside(square, squares):
    return any(abs(square[0] - x) + abs(square[1] - y) == 1 for x, y in squares)


@pytest.mark.parametrize("rules", ["aima", "projog", "base=aima, size=4..6, wumpuses=2, walls=1"])
def test_each_cave_fits_the_facts_and_shows_its_outcome(rules):
    rows = made("--rules", rules, "--count", 45)
    assert set(Counter(row["answer"] for row in rows).values()) == {15}
    assert all(13 <= count <= 17 for count in Counter(row["difficulty"] for row in rows).values())
    assert len({row["id"] for row in rows}) == 45
    for row, key in product(rows, ("safe_cave", "deadly_cave")):
        assert row["answer"] == {0: "safe", 1: "deadly"}.get(row["death"], "unknown")
        assert (row[key] is None) == (row["answer"] == {"safe_cave": "deadly", "deadly_cave": "safe"}[key])
        if row[key]:
            world = wumpus.parse_world("\n".join(row[key]))
            dx, dy = (0, 0) if row["settings"]["home_in_corner"] else world.home
            pits, wumpuses = ([[x - dx, y - dy] for x, y in each] for each in (world.pits, world.wumpuses))
            assert [square for square in row["visited"] if beside(square, pits)] == row["breeze"]
            assert [square for square in row["visited"] if beside(square, wumpuses)] == row["stench"]
            assert (row["square"] in pits + wumpuses) == (key == "deadly_cave")


def test_the_chance_of_death_is_the_textbooks():
    row = next(row for row in made("--size", 3) if row["visited"] == row["breeze"] == [[1, 1]] and not row["stench"])
    assert row["death"] == pytest.approx(0.2 / 0.36)
    assert "3 squares wide" in row["prompt"] and "probability 0.2" in row["prompt"]


def test_a_command_repeats_and_the_splits_share_no_position_even_mirrored():
    def positions(rows):
        keys = ("visited", "breeze", "stench")
        return {repr([sorted(each[::way] for each in row[key]) for key in keys]) for row in rows for way in (1, -1)}

    test = made("--size", 3, "--count", 150)
    cli("questions", "--out", "again.jsonl", "--size", 3, "--count", 150, cwd=".")
    assert Path("again.jsonl").read_bytes() == Path("q.jsonl").read_bytes()
    assert positions(test).isdisjoint(positions(made("--size", 3, "--count", 150, "--split", "train", "--seed", 5)))


def test_rules_with_too_few_positions_say_so():
    assert "too few positions" in cli("questions", "--out", "q.jsonl", "--size", 2, status=2).stderr
    assert not Path("q.jsonl").exists()
    assert "0 deadly" in cli("questions", "--out", "q.jsonl", "--rules", "base=aima, pits=0, wumpuses=0").stderr


def test_answers_are_scored_by_kind_and_a_fatal_one_is_counted_apart(write):
    rows = made("--count", 30)
    answers = {row["id"]: f" {row['answer'].title()}." for row in rows}
    deadly, unknown = ([row["id"] for row in rows if row["answer"] == kind] for kind in ("deadly", "unknown"))
    answers |= {deadly[0]: "safe", unknown[0]: "safe", deadly[1]: "unknown", deadly[2]: "not safe", deadly[3]: None}
    del answers[deadly[4]]
    found = cli_json("questions", "q.jsonl", "--answers", answer_file(write, answers))
    assert [found[key] for key in ("accuracy", "fatal", "other_errors", "invalid", "missing")] == [0.8, 2, 1, 2, 1]
    assert found["ci95"] == pytest.approx([0.627, 0.905], abs=0.001)
    assert {kind: each["accuracy"] for kind, each in found["by_answer"].items()} == {
        "safe": 1,
        "deadly": 0.5,
        "unknown": 0.9,
    }
    assert sum(each["questions"] for each in found["by_difficulty"].values()) == 30


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("safe\n", "a.jsonl:1: each line"),
        ('{"id": "x", "answer": "safe"}', "no question has the id"),
        ("\n", "no answers"),
    ],
)
def test_a_bad_file_of_answers_is_refused(write, text, words):
    made("--count", 3)
    assert words in cli("questions", "q.jsonl", "--answers", write("a.jsonl", text), status=2).stderr
    assert "already reads" in cli("questions", "q.jsonl", "--html", "q.jsonl", status=2).stderr


@pytest.mark.parametrize("rules", ["aima", "projog"])
def test_a_file_of_rules_sits_the_exam(write, rules):
    made("--count", 30, "--rules", rules)
    found = cli_json("questions", "q.jsonl", "--agent", write("a.pl", RULES))
    assert found["fatal"] == 0 and found["by_answer"]["unknown"]["accuracy"] == 1
    assert found["by_answer"]["deadly"]["accuracy"] > 0
    assert cli_json("questions", "q.jsonl", "--agent", EXAMPLES / "rules_starter.pl")["fatal"] > 0
    assert "cannot be given a position" in cli("questions", "q.jsonl", "--agent", "careful", status=2).stderr


def test_the_worksheet_has_its_key_on_another_page(visit):
    rows = made("--count", 6, "--html", "sheet.html")
    page = visit("sheet.html")
    assert page.locator("body > div:not(#key) td.asked").count() == 6
    assert page.locator("#key").evaluate("(key) => getComputedStyle(key).breakBefore") == "page"
    assert all(row["reason"] in page.inner_text("#key") for row in rows)
    assert not set("PWG") & set("".join(page.locator("body > div:not(#key) td").all_inner_texts()))


@pytest.mark.parametrize(
    "options",
    [
        ["--rules", "aima", "--size", 7, "--pits", 0.02, "--solvable"],
        ["--size", "4..6"],
        ["--rules", "base=aima, size=4..6"],
    ],
)
def test_a_run_can_be_repeated_from_its_settings(write, options):
    first = cli_json("eval", "cs664", "--games", 10, *options)
    keys = "".join(f"{key} = {json.dumps(value)}\n" for key, value in first["settings"].items() if value is not None)
    again = cli_json("eval", "cs664", "--games", 10, "--rules", write("again.toml", keys))
    assert (again["settings"], again["mean_score"]) == (first["settings"], first["mean_score"])
    assert (
        wumpus.evaluate("cs664", games=10, rules=wumpus.load_rules(**first["settings"])).mean_score
        == first["mean_score"]
    )
    assert first["version"] in cli("--version").stdout


def test_the_heading_names_the_range_of_seeds():
    assert "seeds 1 to 10" in cli("eval", "random", "--games", 10, "--seed", 1).stdout
