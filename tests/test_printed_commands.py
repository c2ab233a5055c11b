"""Each command that is printed beside a game plays that very game."""

import html
import re
import shlex
from pathlib import Path

import pytest
from helpers import CASES, as_printed, cli, cli_json, python_agent, rows_of
from hypothesis import given, settings
from hypothesis import strategies as st

from wumpus import load_rules, parse_world
from wumpus.cli.main import wumpus as command_line
from wumpus.cli.options import choose_game
from wumpus.game import dealing
from wumpus.playing.game_list import GameList, NamedGame
from wumpus.playing.game_options import options_for

HOST = CASES / "host"

# It throws in its sixth game, and its error tells its random number and all that it has been told.
SIXTH_GAME = """
    import random, wumpus
    class Mine(wumpus.Agent):
        told = []
        def process(self, percepts):
            rules = self.game_rules
            Mine.told.append((random.randrange(100), len(percepts), rules.pit_odds, rules.score_gold))
            assert len(Mine.told) != 6, Mine.told
            return "climb"
"""


def feedback_commands(page):
    """Each message on a feedback page, with the options beside it."""
    text = html.unescape(Path(page).read_text("utf-8"))
    return re.findall(r'"message">(.*?)</div>.*?wumpus run FILE (.*?)</code>', text, re.DOTALL)


def test_eval_and_the_report_keep_the_game_before():
    agent = HOST / "second_game_fails.pl"
    result = cli_json("eval", agent, "--games", 5, "--seed", 3, "--no-fresh")
    assert result["command"].endswith("--after 3 --seed 4")
    assert as_printed(result["command"], status=1)["error"] == result["error"]
    cli("compare", agent, "cs664", "--games", 5, "--seed", 3, "--no-fresh", "--html", "report.html")
    assert result["command"] in html.unescape(Path("report.html").read_text("utf-8"))


@pytest.mark.parametrize("options", ["--seed 7 --rules rules.toml", "--worlds caves", "--worlds caves --seed 90"])
def test_all_the_games_that_a_fault_needs_are_named(write, options):
    write("rules.toml", 'base = "aima"\nscore_gold = 77')
    cli("generate", "--rules", "rules.toml", "--seed", 20, "--count", 8, "--out", "caves")
    games = ["--games", 8] if "--worlds" not in options else []
    result = cli_json("eval", write("a.py", SIXTH_GAME), *options.split(), *games, "--no-fresh")
    assert "0.2, 77" in result["error"]
    assert as_printed(result["command"], status=1)["error"] == result["error"]


def test_games_that_a_fault_does_not_need_are_left_out(write):
    result = cli_json("eval", write("a.py", python_agent("return 'climb' if len(percepts) < 2 else 1 / 0")))
    assert re.search(r"run a\.py --seed [1-9]\d*$", result["command"])


def test_an_exact_run_keeps_the_pit_odds():
    result = cli_json("eval", HOST / "reads_the_odds.py", "--exact", "--rules", "aima", "--size", 3)
    assert as_printed(result["command"], status=1)["error"] == result["error"]


def test_check_keeps_the_pit_odds_in_a_small_world():
    finding = cli_json("check", HOST / "reads_the_odds.py", "--rules", "aima", status=1)["findings"][0]
    again = as_printed(finding["command"], status=1)
    assert (again["map"], again["remark"]) == (finding["map"], finding["message"])
    assert len("".join(finding["map"]).replace(" ", "")) == 2


def test_a_review_keeps_the_pit_odds_and_the_agents_seed(write):
    result = cli_json(
        "review",
        write("a.py", python_agent("return 'climb' if random.random() < 0.5 else 1 / 0")),
        "--games",
        8,
        "--size",
        2,
    )
    [example] = [each for each in result["examples"] if each["kind"] == "faults"]
    assert as_printed(example["command"], status=1)["steps"][0]["loss"] == pytest.approx(example["loss"])


def test_a_feedback_page_keeps_the_rules_the_agents_seed_and_the_games_before(write):
    test = '[[test]]\nname = "A"\npoints = 1\ngames = 8\ndied = 0\nwithout = ["state_leak"]'
    write("a.toml", f'rules = "aima"\nseed = 5\nscore_gold = 77\n{test}')
    write("class/leaks.py", SIXTH_GAME)
    write("class/draws.py", python_agent("raise ValueError(random.random(), self.game_rules.score_gold)"))
    cli("grade", "a.toml", "class", "--out", "out")
    assert [row["points"] for row in rows_of("out/grades.csv")] == ["0", "0"]

    shown = feedback_commands("out/draws.py.html")
    assert shown
    for message, options in shown:
        assert message.startswith(cli_json("run", "draws.py", *shlex.split(options), status=1, cwd="class")["remark"])
    [options] = [options for message, options in feedback_commands("out/leaks.py.html") if "other games" in message]
    assert cli_json("run", "class/leaks.py", *shlex.split(options), status=1)["outcome"] == "crashed"


@pytest.mark.parametrize("after", ["9..3", "0..99999999", "H,X", "H@9999999999999999"])
def test_games_before_that_make_no_sense_are_refused(after):
    assert cli_json("run", "cs664", "--after", after, status=2)["error"]


CHANGES = {
    "size": ["3", "5x2..6x3", {"2x2": 1, "3x3": 2}],
    "pits": [0, 1, 0.0, 0.35],
    "walls": [0, 1],
    "facing": ["south"],
    "score_arrow": [-50],
    "pits_share": [True, False],
    "blind": [True],
    "max_steps": [30],
    "time_limit": [0.25, 3],
    "game_time": [10],
}
SEEDS = st.integers(0, 30)


@settings(max_examples=150)
@given(
    preset=st.sampled_from(["projog", "aima"]),
    changes=st.fixed_dictionaries({}, optional={key: st.sampled_from(values) for key, values in CHANGES.items()}),
    seeds=st.lists(SEEDS, min_size=1, max_size=4),
    is_given=st.booleans(),
    tells_odds=st.booleans(),
)
def test_any_game_reads_back_from_its_options(preset, changes, seeds, is_given, tells_odds):
    if "walls" in changes or changes.get("pits") == 1:
        changes["size"] = "3"
    rules = load_rules(preset, **changes)
    *before, deal = (
        dealing.given(rules, parse_world("P,G/H,W"), seed, tells_odds) if is_given else GameList(rules).deal(seed)
        for seed in seeds
    )
    words = options_for(NamedGame(deal, tuple(before)))
    parsed = command_line.commands["run"].make_context("run", ["cs664", *words]).params
    named = choose_game(
        **{key: value for key, value in parsed.items() if key not in ("html", "review", "as_json")}
    ).named
    assert [each[1:] for each in (*named.before, named.deal)] == [each[1:] for each in (*before, deal)]
    assert (named.deal.rules.time_limit, named.deal.rules.game_time) == (rules.time_limit, rules.game_time)
