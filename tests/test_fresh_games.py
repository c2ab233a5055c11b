"""A Python agent's game i equals the game of `run --seed S+i`, whatever state the agent keeps."""

import sys
from importlib import import_module
from pathlib import Path

import pytest
from helpers import CASES, cli_json, python_agent

from wumpus import Agent, evaluate, load_rules, parse_world, play

HOST = CASES / "host"

# Each entry has the first lines of an agent's file, and an expression whose value changes at each evaluation.
COUNTERS = {
    "warm cache": ("import functools; f = functools.cache(list); f().extend([1, 2])", "f().append(1) or len(f())"),
    "set's next pop": ("S = set(range(9))", "S.add(n := S.pop()) or n"),
    "iterator in C": ("import itertools; N = itertools.count()", "next(N)"),
    "generator": ("N = (n for n in range(99))", "next(N)"),
    "function's attribute": ("def f(): f.n = getattr(f, 'n', 0) + 1; return f.n", "f()"),
    "enum's member": ("import enum; E = enum.Enum('E', 'A'); E.A.seen = []", "E.A.seen.append(1) or len(E.A.seen)"),
    "slots": ("class S: __slots__ = 'n',\ns = S(); s.n = []", "s.n.append(1) or len(s.n)"),
    "our base class": ("A = wumpus.Agent", "setattr(A, 'n', getattr(A, 'n', 0) + 1) or A.n"),
    "default argument": ("def f(seen=[]): seen.append(1); return len(seen)", "f()"),
    "queue": ("import queue; Q = queue.Queue()", "Q.put(1) or Q.qsize()"),
    "text in memory": ("import io; F = io.StringIO()", "F.write('x') and F.tell()"),
    "open file": ("F = open(__file__)", "F.read(1) and F.tell()"),
    "database": ("import sqlite3; D = sqlite3.connect(':memory:'); D.execute('create table t (n)')",
                 "D.execute('insert into t values (1)').lastrowid"),
    "draw at import": ("N = [random.randrange(9), 1, 2]", "N.pop(0)"),
    "own generator": ("R = random.Random(4)", "R.randrange(50)"),
    "numpy at import": ("import numpy; N = list(numpy.random.default_rng().integers(9, size=3))", "N.pop(0)"),
    "helper": ("import helper", "helper.count()"),
    "package": ("from package import inner", "inner.count()"),
    "package without __init__": ("from folder import inner", "inner.count()"),
    "helper elsewhere": ("sys.path.append('../elsewhere'); import far", "far.count()"),
    "namesake": ("import heapq", "heapq.count()"),
    "search path": ("", "sys.path.append('x') or sys.path.count('x')"),
    "working folder": ("os.chdir('package')", "len(os.getcwd()) % 7"),
    "wrapped output": ("import io; sys.stdout = io.TextIOWrapper(sys.stdout.buffer); N = [3]", "print(1) or N.pop()"),
    "set once a process": ("import multiprocessing as m; m.set_start_method('spawn'); N = [3, 4]", "N.pop()"),
}  # fmt: skip

AGENT = """import os, random, sys, wumpus
{top}
class Mine(wumpus.Agent):
    def reset(self):
        self.turns = int({count}) + random.randrange(3)
    def process(self, percepts):
        self.turns -= 1
        return "left" if self.turns >= 0 else "climb"
"""


def assert_fresh_is_run(agent, rules="projog"):
    scores = evaluate(agent, games=4, seed=10, fresh=True, jobs=1, rules=rules).scores
    assert min(scores) > -1000
    assert [scores[1], scores[3]] == [play(agent, seed=seed, rules=rules).score for seed in (11, 13)]


@pytest.mark.parametrize("kind", COUNTERS)
def test_a_fresh_game_is_the_game_of_its_seed(write, kind):
    for name in ("mine/helper", "mine/heapq", "mine/package/inner", "mine/folder/inner", "elsewhere/far"):
        write(f"{name}.py", "import itertools\ncount = itertools.count().__next__")
    write("mine/package/__init__.py", "")
    top, count = COUNTERS[kind]
    assert_fresh_is_run(write("mine/a.py", AGENT.format(top=top, count=count)))


LOGS = "import logging; log = logging.getLogger('a'); log.addHandler(logging.NullHandler())"
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs a fork")


@linux_only
@pytest.mark.parametrize(
    ("top", "count"),
    [
        (LOGS, "len(log.handlers) + sys.__dict__.setdefault('n', [5, 6, 7]).pop()"),
        (f"{LOGS}; F = open(__file__, 'rb', buffering=0)", "F.read(1) and F.tell()"),
        ("import time; time.sleep(0.05); N = [3]", "N.pop()"),
        ("import queue, threading; Q = queue.Queue(); threading.Timer(0.02, Q.put, [3]).start()", "Q.get()"),
    ],
    ids=["adds to another module", "open file", "slow to load", "has a thread"],
)
def test_an_agent_that_loads_slowly_or_uncleanly(write, top, count):
    assert_fresh_is_run(write("a.py", AGENT.format(top=top, count=count)))


@linux_only
def test_such_an_agent_is_loaded_only_a_few_times_and_keeps_its_exact_score(write):
    write(
        "a.py", AGENT.format(top=f"{LOGS}; open('loads', 'a').write('x')", count=1).replace("random.randrange(3)", "0")
    )
    assert evaluate("a.py", games=40, fresh=True, jobs=1).mean_score == -2
    assert Path("loads").read_text() == "xxxx"
    assert evaluate("a.py", exact=True, fresh=True, jobs=1, rules=load_rules("aima", size=2)).mean_score == -2


@linux_only
@pytest.mark.parametrize(("statement", "words"), [("while True: pass", "no answer"), ("os._exit(3)", "exit status 3")])
def test_a_forked_copy_has_the_same_limits_and_lines(write, statement, words):
    write("a.py", python_agent(f"if percepts:\n    {statement}\nreturn 'climb'", LOGS))
    worlds = [parse_world("HW." if game == 3 else "H.W") for game in range(5)]
    result = evaluate("a.py", worlds=worlds, fresh=True, jobs=1, rules=load_rules(time_limit=0.2))
    assert list(result.scores) == [-1, -1, -1, -1000, -1]
    assert result.error.startswith("a.py:6: ") and words in result.error


def test_an_object_gets_a_new_class_too():
    class Counter(Agent):
        def reset(self):
            self.turns = type(self).games = getattr(type(self), "games", 0) + 1

        def process(self, percepts):
            self.turns -= 1
            return "left" if self.turns >= 0 else "climb"

    assert_fresh_is_run(Counter())


def test_an_object_whose_class_is_in_a_module_keeps_nothing(write, monkeypatch):
    write("kept_in_module.py", AGENT.format(top="N = [5, 1, 3, 0]", count="N.pop() + self.own.pop()"))
    monkeypatch.syspath_prepend(Path.cwd())
    agent = import_module("kept_in_module").Mine()
    agent.own = [7, 2, 4, 0]
    assert_fresh_is_run(agent)


def test_a_cache_that_is_filled_at_import():
    assert_fresh_is_run(HOST / "warm_cache.py")


@pytest.mark.parametrize("fresh", ["--fresh", "--no-fresh"])
def test_the_order_of_a_set_changes_no_figure(fresh):
    options = HOST / "pops_a_set.py", fresh, "--games", 2000, "--rules", "aima"
    one, two = (cli_json("eval", *options, "--jobs", jobs) for jobs in (1, 2))
    assert one["mean_score"] == two["mean_score"]
    assert one["repeatable"] == two["repeatable"] == (fresh == "--fresh" or None)


@pytest.mark.parametrize("holder", ["", "import atexit; atexit.register(lambda: 0)"])
def test_old_copies_of_a_large_table_do_not_add_up(write, holder):
    top = f"TABLE = b'x' * 2**27; {holder}"
    result = evaluate(write("a.py", AGENT.format(top=top, count=0)), games=12, fresh=True, jobs=1)
    assert result.error is None


@pytest.mark.parametrize("agent", ["careful", "hunter", "cs664", "random", "optimal"])
def test_a_bundled_agent_keeps_nothing_that_matters(agent):
    rules = load_rules("aima", size=3) if agent == "optimal" else load_rules(size="3..5")
    in_order, fresh = (evaluate(agent, games=300, rules=rules, jobs=1, fresh=each).scores for each in (False, True))
    assert in_order == fresh
