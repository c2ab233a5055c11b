"""An agent's random numbers follow the game's seed, whatever its source says."""

import pytest
from helpers import CASES, python_agent, swipl

from wumpus import WumpusError, evaluate, load_rules, parse_world, play


def test_the_numbers_are_those_of_version_1(write):
    write("a.py", python_agent("print(random.randrange(10**6), random.Random().randrange(10**6))\nreturn 'climb'"))
    assert play("a.py", seed=5).steps[0].output == "974409 116257\n"
    write("a.pl", "reset_agent_state.\nprocess(_, climb) :- X is random(10**6), write(X).")
    assert play("a.pl", seed=5).steps[0].output == swipl("set_random(seed(5)), X is random(10**6), write(X)")


def test_a_late_draw_that_no_word_hints_at_is_seeded(write):
    agent = """
        reset_agent_state.
        process([], climb).
        process(_, Action) :-
            atom_concat(ra, ndom, Name), Draw =.. [Name, 9], ( Draw > 0 -> Action = left ; Action = climb ).
    """
    calm, smelly = parse_world("H.W"), parse_world("HW.")
    scores = evaluate(write("a.pl", agent), worlds=[calm] * 40 + [smelly] * 4, jobs=1).scores
    assert list(scores[40:]) == [play("a.pl", world=smelly, seed=seed).score for seed in range(40, 44)]
    with pytest.raises(WumpusError, match="random choices"):
        evaluate("a.pl", exact=True, rules=load_rules("aima", size=2), jobs=1)


def test_no_game_is_played_twice_on_used_state():
    assert list(evaluate(CASES / "host" / "counts_games.pl", games=40, fresh=False).scores) == [-1, -2] * 20


def test_an_agent_that_seeds_itself_has_an_exact_score(write):
    write("a.pl", "reset_agent_state :- set_random(seed(1)).\nprocess(_, A) :- random_member(A, [left, climb]).")
    assert evaluate("a.pl", exact=True, rules=load_rules("aima", size=2), jobs=1).mean_score == play("a.pl").score


@pytest.mark.parametrize("draw", ["numpy.random.random()", "numpy.random.default_rng().random()", "OWN.random()"])
def test_numpy_is_seeded_wherever_it_is_imported(write, draw):
    top = "import numpy; OWN = numpy.random.default_rng()" if "OWN" in draw else ""
    write("a.py", python_agent(f"import numpy\nreturn 'left' if {draw} < 0.9 else 'climb'", top))
    scores = evaluate("a.py", games=3, seed=4, jobs=1).scores
    assert [scores[0], scores[2]] == [play("a.py", seed=seed).score for seed in (4, 6)]
    assert len(set(scores)) > 1


def test_numpy_does_not_give_the_world_away():
    assert evaluate(CASES / "faults" / "peeks.py", games=100, jobs=1).mean_score < 0
