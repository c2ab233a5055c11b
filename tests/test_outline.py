"""What a file defines is found by parsing it, however it is laid out, and nothing in it is run."""

import textwrap
from pathlib import Path

from course_agents import FORMS, HOLDER_PROLOG
from helpers import CASES, cli_json

from wumpus import compare, play
from wumpus.host.language import Dialect
from wumpus.host.languages import outlines

OURS, COURSE = Dialect


def test_dialects(write):
    files = {
        "indented.pl": (textwrap.indent(HOLDER_PROLOG, "    ").encode(), COURSE),
        "quoted.pl": ("'run_agent'(_, climb).", COURSE),
        "qualified.pl": ("user:process(_, A) => A = climb.", OURS),
        "operators.pl": (
            ":- use_module(library(clpfd)).\n:- op(700, xfx, ~>).\nrun_agent(X, Y) :- X #= 1, X ~> Y.",
            COURSE,
        ),
        "after_an_error.pl": ("oops(.\nprocess(_, climb).", OURS),
        "comment.pl": ("/*\nrun_agent(_, _).\n*/ a('\nrun_agent(_, _).').", None),
        "call.pl": ("go :-\nrun_agent(_, _).", None),
        "arity.pl": ("run_agent(_).", None),
        "acts.pl": (":- tell(ran), told.\n:- initialization(halt).", None),
        "nested.py": ("if True:\n    class MyAI: pass", COURSE),
        "string.py": ('"""\nclass MyAI: pass\n"""\nopen("ran", "w")', None),
        "alias.py": ("from wumpus import Agent as A\nclass B(A):\n  def process(self, p): pass", OURS),
        "script.pl": ("#!/usr/bin/env swipl\nrun_agent(_, climb).", COURSE),
        "broken.py": ("class MyAI(", None),
        "python2.py": ("class Agent:\n  def Process(self, p):\n    print 'hello'", COURSE),
    } | {name: (text, COURSE) for name, text in FORMS.items()}
    found = outlines(Path(write(name, text)) for name, (text, _) in files.items())
    assert {path.name: each.dialect for path, each in found.items()} == {n: d for n, (_, d) in files.items()}
    assert not Path("ran").exists()


def test_an_indented_holder_agent_plays_by_the_textbook(write):
    write("kit/a.pl", b"    init_agent.\n    :- ['b.pl'].")
    write("kit/b.pl", b"    run_agent(_, climb).")
    assert cli_json("run", "kit/a.pl")["rules"] == "aima"


def test_an_indented_agent_with_a_helpers_name_gets_a_row(write):
    write("class/main.pl", (CASES / "class" / "main.pl").read_bytes())
    assert [(each.agent, each.mean_score) for each in compare("class", games=2).agents] == [("main.pl", -1)]


def test_a_projog_function_may_be_declared_in_a_later_file(write):
    write("sums.pl", "?- arithmetic_function(double/1).\ndouble(X, Y) :- Y is 2 * X.")
    write("a.pl", "reset_agent_state.\nprocess(_, climb) :- N is double(2), write(N).\n:- [sums].")
    assert play("a.pl").steps[0].output == "4"


def test_a_syntax_error_does_not_hide_the_agent(write):
    write("class/al/mine.pl", "reset_agent_state :- true\nprocess(_, climb).")
    write("class/bo/solver.py", "import mapping, wumpus\nclass A(wumpus.Agent)\n  def process(self, p): pass")
    write("class/bo/mapping.py", "")
    assert [Path(each.error.split(":")[0]).name for each in compare("class").agents] == ["mine.pl", "solver.py"]
