"""The mistakes that are hardest to find get a message that points at them."""

from pathlib import Path

import pytest

from wumpus import load_rules, parse_world, play

STUDENT = Path(__file__).parent / "data" / "cases" / "student"
CALM = parse_world("H.W")


def error_of(write, clauses):
    """`clauses` start on line 2."""
    return play(write("a.pl", f"reset_agent_state.\n{clauses}\n"), world=CALM).error


def test_a_slow_search_is_named_with_its_callers_and_its_duplicate_facts():
    error = play(STUDENT / "slow_route.pl", rules=load_rules("aima", time_limit=0.5), seed=1).error
    assert "slow_route.pl:44: no answer" in error
    assert "It was inside process/2 > decide/2 > goto/2 > path/6" in error
    assert "Called most at the end: " in error
    assert "visited/2 (" in error
    assert "The fact visited(" in error


def test_a_loop_is_blamed_and_not_the_helper_that_it_calls(write):
    agent = """:- dynamic seen/1.
        reset_agent_state :- forall(member(X, [a, b, b, b, b]), assertz(seen(X))).
        process(_, climb) :- search.
        search :- repeat, one, two, fail.
        one :- numlist(1, 50, _).
        two :- numlist(1, 50, _).
    """
    error = play(write("a.pl", agent), world=CALM, rules=load_rules(time_limit=0.2)).error
    assert error.startswith("a.pl:4: no answer")
    assert "The fact seen(b) is stored 4 times" in error


def test_an_endless_recursion_shows_its_call_and_the_sum_that_is_never_worked_out():
    error = play(STUDENT / "unevaluated_sum.pl", rules=load_rules("aima", time_limit=60), seed=1).error
    assert "actions/5 used up the stack" in error
    assert "One of its calls was actions(1, 1, " in error
    assert "The head of ahead/5 on line 50 has X+1" in error


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("unbound.pl", "In `X >= 1`, X has no value yet."),
        ("no_else.pl", "The ( If -> Then ) on line 3 has no else"),
        ("loop_by_failure.pl", "because step_one/0 came to `fail`. A loop by failure"),
        ("six_percepts.pl", "there are 5 percepts, but the list on line 2 has 6."),
    ],
)
def test_a_students_mistake_is_named(name, words):
    assert words in play(STUDENT / name, world=CALM).error


@pytest.mark.parametrize(
    ("goals", "ending"),
    [
        ("A = 1, Sum is A + B, Sum > B", "In `Sum is A + B`, B has no value yet."),
        ("A = 1 + _, A > 0", "In `A > 0`, A is only 1+_."),
        ("atom_length(_, 3)", "The goal is `atom_length(_, 3)`."),
    ],
)
def test_only_a_variable_that_lacks_a_value_is_named(write, goals, ending):
    assert error_of(write, f"process(_, climb) :- {goals}.").endswith(ending)


@pytest.mark.parametrize(
    "body", ["( P == [] -> P == x )", "( P == x -> true ; P == y )", "( P == [] -> true ), P == x"]
)
def test_an_else_is_not_asked_for_where_it_would_not_help(write, body):
    error = error_of(write, f"process(P, climb) :- {body}.")
    assert "has no answer" in error
    assert "no else" not in error
