"""State that an agent keeps between games: a fresh start clears it, and no score depends on the number of jobs."""

import json
import re
from pathlib import Path

import pytest
from helpers import CASES, cli, cli_json, python_agent, rows_of, safe_starter, starter

from wumpus import Agent, evaluate, load_rules, play

LEAKY = starter(".pl", ("    retractall(has_gold),\n", ""))


def prolog(first_time, top=""):
    """Return an agent that climbs out at once if `first_time` holds, and otherwise makes an illegal move."""
    return f"{top}\nreset_agent_state.\nprocess(_, A) :- ( {first_time} -> A = climb ; A = jump ).\n"


def python(first_time, top=""):
    return python_agent(f"return 'climb' if {first_time} else 'jump'", top)


KEEPERS = {
    "fact.pl": prolog("retract(new)", ":- dynamic new/0.\nnew."),
    "undeclared.pl": prolog("\\+ catch(been, _, fail), assertz(been)"),
    "module.pl": prolog("atom_concat(ot, her, M), \\+ current_predicate(M:been/0), assertz(M:been)"),
    "flag.pl": prolog("flag(n, N, N + 1), N = 0"),
    "gensym.pl": prolog("gensym(a, a1)"),
    "global.pl": prolog(
        "nb_getval(n, 0), nb_setval(n, 1), \\+ nb_current(m, _), nb_setval(m, 1)", ":- nb_setval(n, 0)."
    ),
    "record.pl": prolog("\\+ recorded(k, _), recordz(k, v)"),
    "table.pl": prolog("\\+ current_table(t(_), _), t(_)", ":- table t/1.\nt(1)."),
    "setting.pl": prolog("current_prolog_flag(prefer_rationals, false), set_prolog_flag(prefer_rationals, true)"),
    "operator.pl": prolog("\\+ current_op(_, _, likes), op(700, xfx, likes)"),
    "file.pl": prolog("ensure_loaded(later), retract(new)"),
    "list.py": python("BOX and BOX.pop()", "BOX = [True]"),
    "name.py": python("globals().setdefault('KEY', key := object()) is key"),
    "class.py": python("not hasattr(Mine, 'seen') and not setattr(Mine, 'seen', 1)"),
    "instance.py": python("not hasattr(self, 'seen') and not setattr(self, 'seen', 1)"),
    "default.py": python("count() == 1", "def count(calls=[]): calls.append(1); return len(calls)"),
    "closure.py": python("count() == 1", "count = (lambda n=0: lambda c=[n]: c.__setitem__(0, c[0] + 1) or c[0])()"),
    "cache.py": python("not f.cache_info().currsize and f()", "import functools; f = functools.cache(lambda: 1)"),
    "random.py": python("OWN.random() == random.Random(1).random()", "OWN = random.Random(1)"),
    "array.py": python("not A.sum() and not A.fill(1)", "import numpy; A = numpy.zeros(3)"),
    "counter.py": python("next(N) == 0", "import itertools; N = itertools.count()"),
    "generator.py": python("next(N) == 0", "N = (n for n in range(99))"),
    "import.py": python("__import__('later').BOX and __import__('later').BOX.pop()"),
}


@pytest.mark.parametrize("name", KEEPERS)
def test_a_fresh_start_forgets_and_no_fresh_remembers(write, name):
    write("later.pl", ":- dynamic new/0.\nnew.")
    write("later.py", "BOX = [True]")
    agent = write(f"my_{name}", KEEPERS[name])
    fresh = evaluate(agent, games=3, jobs=1)
    assert (list(fresh.scores), fresh.repeatable) == ([-1, -1, -1], True)
    plain = evaluate(agent, games=3, fresh=False)
    assert (list(plain.scores), plain.repeatable) == ([-1, -1001, -1001], None)


def test_an_object_starts_afresh():
    class Once(Agent):
        def __init__(self):
            self.words = ["jump", "climb"]

        def process(self, percepts):
            return self.words.pop()

    assert list(evaluate(Once(), games=3, fresh=True).scores) == [-1, -1, -1]


def test_one_figure_whatever_the_jobs(write):
    slow = LEAKY.replace("reset_agent_state :-", "reset_agent_state :- sleep(0.001),")
    one, three = (
        cli_json("eval", write("a.pl", slow), "--games", 1200, "--jobs", jobs, "--no-fresh") for jobs in (1, 3)
    )
    assert one["mean_score"] == three["mean_score"]
    fresh = evaluate("a.pl", games=300)
    assert fresh.scores == evaluate(write("b.pl", starter(".pl")), games=300).scores
    assert fresh.scores[299] == play("a.pl", seed=299).score


@pytest.mark.parametrize(("fresh", "workers"), [(True, 2), (False, 1)])
def test_only_fresh_games_are_shared_among_workers(write, fresh, workers):
    """Only the first 500 process ids count. The later ids are from games that are played again as a check."""
    write("a.py", python_agent("time.sleep(0.005)\nopen('pids', 'a').write(f'{os.getpid()} ')\nreturn 'climb'"))
    result = evaluate("a.py", games=500, jobs=2, fresh=fresh)
    assert (result.repeatable, result.warnings) == (fresh or None, [])
    assert len(set(Path("pids").read_text().split()[:500])) == workers


def test_an_agent_that_asks_the_system_is_not_called_repeatable(write):
    result = cli_json(
        "eval", write("a.py", python_agent("return 'left' if os.urandom(1)[0] else 'climb'")), "--games", 9
    )
    assert result["repeatable"] is False


def test_every_output_says_that_games_do_not_repeat(write):
    write("a.py", python_agent("return 'left' if os.urandom(1)[0] else 'climb'"))
    shown = cli("compare", "a.py", "cs664", "--games", 9, "--summary", "agents.csv", "--html", "r.html").stdout
    row = {row["agent"]: row for row in rows_of("agents.csv")}["a.py"]
    assert row["repeatable"] == "false"
    assert all("do not repeat" in text for text in (shown, row["warnings"], Path("r.html").read_text("utf-8")))


def test_a_leftover_that_does_no_harm_is_no_warning(write):
    result = evaluate(write("a.py", python_agent("self.last = percepts\nreturn 'climb'")), games=50)
    assert (result.repeatable, result.warnings) == (True, [])


def test_an_agent_for_one_game_starts_afresh_unless_told_not_to():
    agent = CASES / "faults" / "one_game_only.pl"
    assert evaluate(agent, games=40).scores[39] == play(agent, seed=39).score
    assert evaluate(agent, games=40, fresh=False).scores != evaluate(agent, games=40).scores
    assert evaluate(agent, rules=load_rules("aima", size=2), exact=True, jobs=1).games == 72


def test_without_a_fresh_start_the_replays_are_the_scored_games(write):
    write("leaky.pl", safe_starter(".pl", ("    retractall(has_gold),\n", "")))
    write("hangs.py", python_agent("while 'stench' in percepts: pass\nreturn 'climb'"))
    options = "--games", 150, "--time-limit", 0.1, "--csv", "games.csv", "--summary", "agents.csv", "--html", "r.html"
    shown = cli("compare", "leaky.pl", "cs664", "hangs.py", "--no-fresh", *options).stdout
    row, page = {row["agent"]: row for row in rows_of("agents.csv")}["leaky.pl"], Path("r.html").read_text("utf-8")
    assert row["repeatable"] == ""
    assert all("no fresh start" in text for text in (shown, page))
    scored = {(row["agent"], int(row["seed"])): (row["outcome"], int(row["score"])) for row in rows_of("games.csv")}
    replays = [each for _, games, _ in json.loads(re.search(r"showExamples\((\[.*)\);", page)[1]) for each in games]
    assert "leaky.pl" in {each["agent"] for each in replays}
    assert all(scored[each["agent"], each["seed"]] == (each["outcome"], each["score"]) for each in replays)


def test_an_agent_that_loads_only_once_is_told_so_and_keeps_its_score_without_fresh_starts(write):
    write("a.py", python_agent("time.sleep(0.005)\nreturn 'climb'", "os.mkdir('logs')"))
    assert "a.py:2: FileExistsError" in cli_json("eval", "a.py", "--exact", "--size", 2, "--pits", 0, status=2)["error"]
    Path("logs").rmdir()
    assert cli_json("eval", "a.py", "--games", 300, "--no-fresh", "--jobs", 2)["mean_score"] == -1
    Path("logs").rmdir()
    assert "failed to load a second time" in cli_json("eval", "a.py", "--games", 3)["error"]
