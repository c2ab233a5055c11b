"""What a student is told about a file that does not load, or that was written for another starting position."""

import pytest
from helpers import cli, starter


@pytest.mark.parametrize("indent", ["    ", "\t", " " * 200])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_syntax_error_shows_its_line_with_a_mark(write, indent, newline):
    text = f"reset_agent_state.\nprocess(_, climb) :-\n{indent}Size = 1, Size <= 4.\n".replace("\n", newline)
    message, line, mark = cli("run", write("a.pl", text.encode()), status=2).stderr.splitlines()
    assert message.startswith("a.pl:3:")
    assert message.endswith("Prolog writes `=<`, not `<=`.")
    assert line.strip() == "Size = 1, Size <= 4."
    assert line[mark.index("^") :].lstrip().startswith("<=")


def test_deaths_under_the_default_rules_get_a_word_on_where_that_game_starts(write):
    assert "add --rules aima" in cli("check", write("a.pl", starter(".pl")), status=1).stdout


def test_a_course_agent_is_asked_for_what_its_own_simulator_needs(write):
    message = cli("run", write("a.pl", "init_agent.\nmy_agent(_, climb).\n"), status=2).stderr
    assert "run_agent/2 is not defined" in message
    assert "process" not in message


@pytest.mark.parametrize(
    ("clauses", "status", "advice"),
    [
        ("process(_, climb) :- X #= 1 + 1, X > 0.", 2, "use_module(library(clpfd))"),
        ("process(_, climb) :- all_distinct([1, 2]).", 1, "use_module(library(clpfd))"),
        ("process(_, take) :- fail.\nprocess(climb).\nprocess(_, _) :- fail.", 1, ":3: this clause is for process/1"),
    ],
    ids=["operator", "predicate", "arity"],
)
def test_the_advice_names_the_cause(write, clauses, status, advice):
    agent = write("a.pl", f"reset_agent_state.\n{clauses}\n")
    done = cli("run", agent, status=status)
    said = done.stdout + done.stderr
    assert advice in said
    assert "discontiguous" not in said
