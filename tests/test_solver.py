"""The optimum against a brute force, the agent that plays it, its cache, and the rules that are refused."""

import pytest
from brute_force import brute_force
from helpers import cli, cli_json
from hypothesis import given, settings
from hypothesis import strategies as st

from wumpus import evaluate, load_rules
from wumpus.solver import store
from wumpus.solver.problem import Unsolvable, problem_of_rules
from wumpus.solver.solution import Solution, known_optimum

VARIANTS = {
    "textbook": ((3, 2), {}),
    "corridor": ((4, 1), {"pits": 0.1, "arrow_range": 2}),
    "cheap death": ((2, 2), {"pits": 0.4, "score_death": -7}),
    "dear steps": ((2, 2), {"pits": 0.1, "score_action": -20, "score_gold": 500, "score_death": -300}),
    "free steps": ((2, 2), {"score_action": 0, "score_arrow": 0}),
}
TINY = ("--rules", "aima", "--size", 2)


@pytest.fixture
def cache(tmp_path, monkeypatch):
    """An empty one."""
    monkeypatch.setenv("WUMPUS_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def rules_of(width, height, **keys):
    return load_rules("aima", size=f"{width}x{height}", **keys)


def solution(width, height, **keys):
    return Solution(problem_of_rules(rules_of(width, height, **keys)))


@pytest.mark.parametrize(("size", "keys"), VARIANTS.values(), ids=VARIANTS)
def test_the_optimum_and_the_exact_score_of_optimal_equal_the_brute_force(size, keys):
    best = pytest.approx(brute_force(*size, **keys), abs=1e-6)
    assert solution(*size, **keys).optimum() == best
    assert evaluate("optimal", rules=rules_of(*size, **keys), exact=True, jobs=1).mean_score == best


@settings(max_examples=20)
@given(
    size=st.sampled_from([(2, 2), (2, 1), (3, 1), (4, 1), (1, 4)]),
    pits=st.sampled_from([0.2, 0.0, 0.01, 0.5, 0.9]),
    arrow_range=st.sampled_from([1, 2, 256]),
    score_action=st.sampled_from([-1, 0, -3]),
    score_arrow=st.sampled_from([-10, 0, -200]),
    score_gold=st.sampled_from([1000, 3, 30, 100_000]),
    score_death=st.sampled_from([-1000, -27, -100_000]),
)
def test_the_optimum_equals_the_brute_force_whatever_the_odds_and_scores(size, **keys):
    assert solution(*size, **keys).optimum() == pytest.approx(brute_force(*size, **keys), abs=1e-6)


def test_the_optimum_equals_the_brute_force_with_a_short_arrow_in_a_tall_cave():
    keys = {"pits": 0.05, "arrow_range": 1, "score_arrow": -1, "score_death": -100}
    assert solution(2, 3, **keys).optimum() == pytest.approx(brute_force(2, 3, **keys), abs=1e-6)


def test_a_game_is_solved_only_once(cache):
    optimum, again = solution(3, 2).optimum(), solution(3, 2)
    assert (again.optimum(), again.beliefs_seen) == (optimum, 0)


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[:20],
        lambda data: data[:-8],
        lambda data: data + b"more",
        lambda data: bytes(8) + data[8:],
        lambda data: data[:-1] + bytes([data[-1] ^ 1]),
    ],
    ids=["empty", "half a header", "cut short", "too long", "another optimum", "one bit"],
)
def test_a_damaged_cache_is_rebuilt(cache, damage):
    optimum = solution(3, 2).optimum()
    [file] = cache.iterdir()
    sound = file.read_bytes()
    file.write_bytes(damage(sound))
    assert solution(3, 2).optimum() == optimum
    assert file.read_bytes() == sound


def test_the_cache_of_another_version_is_rebuilt(cache, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(store, "_version", lambda: b"an older solver")
        store.Store(solution(2, 2).problem).save(123.0, {})
        assert solution(2, 2).optimum() == 123
    assert solution(2, 2).optimum() == pytest.approx(brute_force(2, 2))
    assert store.Store(solution(2, 2).problem).optimum == pytest.approx(brute_force(2, 2))


def test_a_cache_that_cannot_be_written_does_not_stop_solve(cache):
    cache.write_text("A file is in the folder's place.")
    assert cli_json("solve", *TINY)["optimum"] == pytest.approx(brute_force(2, 2))


def test_eval_shows_the_gap_once_the_optimum_is_cached(cache):
    command = "eval", "careful", *TINY, "--exact", "--jobs", 1
    before = cli_json(*command)
    assert before["optimum"] is None
    optimum = cli_json("solve", *TINY, cwd=".")["optimum"]  # This process may remember the solution from another cache.
    shown = cli(*command).stdout
    assert f"The gap is to the optimum, {optimum:.3f}" in shown
    assert f" {optimum - before['mean_score']:.2f} " in shown


@pytest.mark.parametrize(
    ("options", "reason"), [(("--rules", "projog"), "the pits are counted"), (("--size", "6x3"), "has 18 squares")]
)
def test_solve_refuses_with_the_reason_and_does_no_work(cache, options, reason):
    refusal = cli("solve", *options, status=2)
    assert reason in refusal.stderr
    assert not refusal.stdout
    assert not cache.exists()


@pytest.mark.parametrize(
    ("keys", "reason"),
    [
        ({"size": "2..3"}, "more than one size"),
        ({"blind": True}, "blind"),
        ({"walls": 1}, "`walls` is 1, not 0"),
        ({"solvable": True}, "`solvable` is true"),
        ({"pits_share": False}, "`pits_share` is false"),
        ({"home_in_corner": False}, "`home_in_corner` is false"),
        ({"gold_at_home": True}, "`gold_at_home` is true"),
        ({"wumpuses": 2, "golds": 0}, "`wumpuses` is 2, not 1; `golds` is 0, not 1. The solver handles the aima rules"),
        *[({key: 2}, f"`{key}` is 2") for key in ("arrows", "score_move", "score_take", "score_kill", "score_climb")],
        ({"max_steps": 20}, "step limit"),
        ({"score_gold": 0}, "gold is worth less"),
        ({"score_death": -2}, "dying may cost less"),
    ],
)
def test_rules_that_the_method_does_not_fit_are_refused(keys, reason):
    with pytest.raises(Unsolvable, match=reason):
        problem_of_rules(load_rules("aima", **keys))
    assert known_optimum(load_rules("aima", **keys)) is None
