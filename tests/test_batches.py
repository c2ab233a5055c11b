"""`eval` and `compare`: the same games whatever the jobs, honest intervals, and whole files."""

import os
import random
import re
import subprocess
from pathlib import Path

import pytest
from helpers import WUMPUS, cli, cli_json, posix_only, python_agent, rows_of

from wumpus import Evaluation, deal, evaluate, load_rules, play, read_world
from wumpus.playing.report import verdicts
from wumpus.playing.results import comparison, interval

RULES, POSSIBLE = load_rules(), (-2010, 998)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.pl", "reset_agent_state.\nprocess(_, A) :- random_member(A, [forward, left, left, climb])."),
        (
            "a.py",
            python_agent("return OWN.choice(list({'forward', 'left', 'right', 'climb'}))", "OWN = random.Random()"),
        ),
    ],
    ids=["Prolog", "Python"],
)
def test_a_game_of_a_batch_is_the_game_of_its_seed(write, name, text):
    one, three = (evaluate(write(name, text), games=600, seed=50, jobs=jobs).scores for jobs in (1, 3))
    assert one == three
    assert len(set(one)) > 5
    assert [play(name, seed=50 + index).score for index in (0, 1, 599)] == [one[0], one[1], one[599]]


def test_the_table_and_the_verdict():
    shown = cli("compare", "random", "cs664", "--games", 200).stdout
    assert all(
        title in shown for title in ("language", "mean ± 95%", "gap", "won", "left", "died", "faults", "decision")
    )
    assert shown.index("cs664 ") < shown.index("random ")
    assert shown.splitlines()[-1].startswith("cs664 beats random by ")
    assert "can't tell" in cli("compare", "cs664", "cs664", "--games", 5).stdout


def test_the_csv_adds_up_to_the_json():
    result = cli_json("compare", "cs664", "random", "--games", 50, "--seed", 7, "--csv", "games.csv")
    for agent in result["agents"]:
        rows = [row for row in rows_of("games.csv") if row["agent"] == agent["agent"]]
        assert [int(row["seed"]) for row in rows] == list(range(7, 57))
        assert sum(int(row["score"]) for row in rows) / 50 == agent["mean_score"]
        assert sum(row["outcome"] == "won" for row in rows) / 50 == agent["outcomes"]["won"]


def test_an_agent_that_does_not_load_is_a_row(write):
    result = cli_json("compare", write("a.pl", "oops("), "cs664", "--games", 5)
    assert [(each["agent"], each["games"]) for each in result["agents"]] == [("cs664", 5), ("a.pl", 0)]
    assert "a.pl:1" in result["agents"][1]["error"]
    assert "a.pl:1" in cli_json("eval", "a.pl", status=2)["error"]


def test_generated_worlds_are_those_of_their_seeds():
    cli("generate", "--seed", 8, "--count", 3, "--out", "caves", "--rules", "aima")
    assert [read_world(path) for path in sorted(Path("caves").iterdir())] == [deal(s, rules="aima") for s in (8, 9, 10)]
    assert cli_json("eval", "cs664", "--worlds", "caves")["games"] == 3
    assert "Nothing was written" in cli("generate", "--seed", 8, "--count", 3, "--out", "caves", status=2).stderr


def test_new_never_overwrites(write):
    assert "exists" in cli("new", write("mine.py", "mine"), status=2).stderr
    assert Path("mine.py").read_text() == "mine"


@pytest.mark.parametrize("games", [1, 3, 10, 40, 300])
@pytest.mark.parametrize("odds", [(0.5, 0.5, 0), (0.7, 0.16, 0.14), (0.02, 0.98, 0), (0.97, 0, 0.03)])
def test_an_interval_holds_with_few_games(games, odds):
    chance, scores = random.Random(0), (980, -10, -1010)
    truth = sum(map(lambda score, share: score * share, scores, odds))
    intervals = [interval(chance.choices(scores, odds, k=games), RULES, POSSIBLE)[1] for _ in range(1000)]
    assert sum(low <= truth <= high for low, high in intervals) >= 935


@pytest.mark.parametrize("games", [5, 10, 20, 100])
def test_among_many_equal_agents_the_leader_is_seldom_said_to_win(games):
    chance, claims = random.Random(0), 0
    for _ in range(40):
        scores = [chance.choices((1000, 0, -1000), k=games) for _ in range(40)]
        agents = [Evaluation(str(n), "Python", games, sum(each) / games, scores=each) for n, each in enumerate(scores)]
        result = comparison(agents, RULES, POSSIBLE)
        claims += any(pair.ci95[0] > 0 for pair in result.pairs)
        assert len(verdicts(result)) == 2
    assert claims <= 2


@pytest.mark.parametrize("agents", [2, 200])
def test_ten_wins_against_ten_crashes_is_clear(agents):
    scores = [[990] * 10] + [[-1000] * 10] * (agents - 1)
    played = [Evaluation(str(n), "Python", 10, each[0], scores=each) for n, each in enumerate(scores)]
    assert all(0 < pair.ci95[0] < pair.ci95[1] <= 3008 for pair in comparison(played, RULES, POSSIBLE).pairs)


def test_an_interval_keeps_to_the_possible_scores_and_given_worlds_come_first(write):
    write("cave.txt", "G\nH")
    assert cli_json("eval", "--worlds", "cave.txt")["ci95"] == [-2010, 998]
    shown = cli("compare", "careful", write("a.pl", "reset_agent_state.\nprocess(_, climb)."), "--worlds", "cave.txt")
    assert shown.stdout.index("On this world, careful scored 994, and a.pl -1.") < shown.stdout.index("can't tell")


def test_a_sampled_gap_shows_its_uncertainty():
    shown = cli("eval", "cs664", "--games", 1500, "--rules", "aima").stdout
    mean, margin, gap, gap_margin = map(
        float, re.search(r"(\S+) ± (\S+) +(\S+) ± (\S+)", shown.split("─")[-1]).groups()
    )
    assert (gap, gap_margin) == (pytest.approx(345.674 - mean, abs=0.1), margin)


def test_a_gap_that_tells_nothing_is_left_out():
    assert "gap" not in cli("compare", "careful", "hunter", "--games", 10, "--rules", "aima").stdout


def test_a_path_that_cannot_be_written_is_refused_before_any_game(write):
    assert "cannot write" in cli("eval", "--games", 10**7, "--csv", "no/such/folder.csv", status=2).stderr
    assert "already reads" in cli("eval", write("a.pl", "a."), "--csv", "a.pl", status=2).stderr


@posix_only("needs a limit on file sizes")
def test_a_failed_write_loses_neither_the_results_nor_the_old_file(write):
    import resource

    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    write("games.csv", "old")
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    done = cli("eval", "cs664", "--csv", "games.csv", status=2, preexec_fn=small_disk, env=environment)
    assert "cs664  Python" in done.stdout
    assert "games.csv: cannot write" in done.stderr
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("games.csv", "old")]


@posix_only("needs a pseudo-terminal")
def test_only_a_terminal_gets_a_progress_bar():
    import pty

    ours, theirs = pty.openpty()
    subprocess.run([*WUMPUS, "eval", "--games", "99"], stderr=theirs, env=os.environ | {"TERM": "xterm"}, check=True)
    os.set_blocking(ours, False)
    assert b"Playing" in os.read(ours, 4000)
    assert cli("eval", "cs664", "--games", 99).stderr == ""
