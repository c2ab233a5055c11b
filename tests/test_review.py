"""The loss of each move, and `wumpus review`, which adds the losses up."""

import random
import re
from statistics import fmean

import pytest
from helpers import as_printed, cli, cli_json, python_agent

from wumpus import load_rules
from wumpus.host.languages import find_agent
from wumpus.playing.game_list import GameList
from wumpus.solver.problem import problem_of_rules
from wumpus.solver.solution import solution_of
from wumpus.tutor.review import FEWEST_GAMES, Losses, all_games

SMALL = ("--rules", "aima", "--size", "3x2")
TINY = ("--rules", "aima", "--size", 2, "--max-steps", 40)
EXACT = ("--exact", "--jobs", 1)

# Each agent's `process`, and the kind that most of its loss is of.
MISTAKES = {
    "walks blindly": ('return "left" if "bump" in percepts else "forward"', "bad_gamble"),
    "crashes": ('return "climb" if "glitter" in percepts or "breeze" in percepts else 1 / 0', "faults"),
    "loops": ('return "fire" if "stench" in percepts else "left"', "faults"),
}


def scripted(*actions):
    """An agent that plays these actions, and then climbs."""
    text = python_agent('return next(self.script, "climb")')
    return f"{text}    def reset(self):\n        self.script = iter({actions})\n"


def review_that_adds_up(agent, rules=TINY):
    review = cli_json("review", agent, *rules, *EXACT)
    gap = review["optimum"] - cli_json("eval", agent, *rules, *EXACT)["mean_score"]
    points = list(review["kinds"].values())
    assert (sum(points), review["mean_loss"], *review["ci95"]) == pytest.approx([gap] * 4, abs=1e-6)
    assert points == sorted(points, reverse=True)
    return review


def test_a_crash_in_the_reset_is_at_no_step(write):
    write("a.py", python_agent("pass") + "    def reset(self): 1 / 0\n")
    assert "in the reset: A fault" in cli("review", "a.py", *TINY, "--games", 3).stdout


def reviewed_game(agent, rows):
    return cli_json("run", agent, "--map", rows, "--pits", 0.2, "--review")


def losses_of(game):
    return [step["loss"] for step in game["steps"]]


def assert_examples_show_their_losses(review):
    kinds = [kind for kind, points in review["kinds"].items() if points > 0]
    assert [example["kind"] for example in review["examples"]] == kinds != []
    for example in review["examples"]:
        place, advice = example["message"].split(": ", 1)
        game = as_printed(example["command"], status=int(example["kind"] == "faults"))
        step = game["steps"][int(place.removeprefix("step ")) - 1]
        assert (step["loss"], step["advice"]) == (pytest.approx(example["loss"]), advice)


def test_the_kinds_of_careful_add_up_to_its_gap_and_each_has_a_game_that_shows_it():
    review = review_that_adds_up("careful", SMALL)
    assert review["kinds"]["bad_gamble"] == review["kinds"]["faults"] == 0
    assert_examples_show_their_losses(review)


@pytest.mark.parametrize(("body", "kind"), MISTAKES.values(), ids=MISTAKES)
def test_the_kinds_add_up_to_the_gap_and_the_largest_names_the_mistake(write, body, kind):
    assert next(iter(review_that_adds_up(write("mine.py", python_agent(body)))["kinds"])) == kind


def test_an_agent_that_leaves_at_once_has_left_too_early_or_missed_a_shot(write):
    kinds = review_that_adds_up(write("mine.py", scripted()))["kinds"]
    assert {kind for kind, points in kinds.items() if points} == {"left_too_early", "missed_shot"}


def test_the_kinds_add_up_for_an_agent_that_walks_past_the_gold(write):
    tour = "forward", "left", "fire", "forward", "left", "forward", "take", "left", "forward"
    review_that_adds_up(write("mine.py", scripted(*tour)))


def test_optimal_loses_nothing():
    review = cli_json("review", "optimal", *TINY, *EXACT)
    assert (review["mean_loss"], review["examples"]) == (0, [])


def test_a_gamble_loses_the_same_whether_it_kills_or_wins(write):
    agent = write("mine.py", scripted("forward", "take", "left", "left", "forward"))
    lucky, unlucky = reviewed_game(agent, "P.W/HG."), reviewed_game(agent, "..W/HPG")
    assert (lucky["outcome"], unlucky["outcome"]) == ("won", "fell")
    assert losses_of(unlucky)[0] > 100
    assert losses_of(lucky) == [*losses_of(unlucky), 0, 0, 0, 0, 0]
    assert "kills in 56%" in unlucky["steps"][0]["advice"]  # 0.2 / (1 - 0.8 ** 2)


def test_a_death_in_a_good_gamble_gets_no_blame():
    games = [reviewed_game("optimal", rows) for rows in (".,PW,G/H,.,.", ".,PW,G/H,.,P")]
    assert [game["outcome"] for game in games] == ["won", "fell"]
    assert {loss for game in games for loss in losses_of(game)} == {0}


def test_the_examples_of_sampled_games_show_their_losses(write):
    agent = write("mine.py", python_agent('return "climb" if "breeze" in percepts else random.choice(["climb", 0])'))
    assert_examples_show_their_losses(cli_json("review", agent, *SMALL, "--games", 20, "--seed", 7))


def test_too_few_games_get_no_interval_and_it_says_so():
    few = "review", "careful", *TINY, "--games", FEWEST_GAMES - 1
    shown = cli(*few).stdout
    assert f"an interval needs {FEWEST_GAMES} games" in " ".join(shown.split())
    assert "95%:" not in shown
    enough = cli_json("review", "careful", *TINY, "--games", FEWEST_GAMES)
    assert 0 <= enough["ci95"][0] < enough["mean_loss"] < enough["ci95"][1]


@pytest.mark.parametrize(("agent", "size"), [("careful", "3x2"), ("blind.py", 2)])
def test_the_interval_covers_the_true_gap_in_95_percent_of_batches(write, agent, size):
    """Batches are drawn from the exact odds of a game's total loss, so that each game is played only once."""
    write("blind.py", python_agent(MISTAKES["walks blindly"][0]))
    games = GameList(load_rules("aima", size=size, max_steps=60))
    exact, weights = Losses(solution_of(problem_of_rules(games.rules))), []
    for game in all_games(find_agent(agent), games, 1, lambda share: None):
        exact.add(game)
        weights.append(game.weight)
    gap, chance = sum(exact.kinds.values()), random.Random(0)
    for count in (FEWEST_GAMES, 1000):
        batches = (Losses(exact.solution, chance.choices(exact.totals, weights, k=count)) for _ in range(400))
        intervals = [batch.interval(games) for batch in batches]
        assert fmean(low <= gap <= high for low, high in intervals) >= 0.93  # two standard errors under 95%
    assert all(gap / 3 < low < high < gap * 2 for low, high in intervals)


def blamed(game):
    return {number: step["advice"] for number, step in enumerate(game["steps"], 1) if step["loss"]}


def test_a_walk_home_is_blamed_once_at_the_step_that_chose_it(write):
    [(step, advice)] = blamed(reviewed_game(write("mine.py", scripted("left", "right")), "G.W/H..")).items()
    assert step == 1
    assert advice.startswith("It is too early to leave. Best is to go to ")
    assert advice.endswith("points on average, against -3.0.")


def test_a_longer_way_home_with_the_gold_is_not_leaving_too_early():
    game = cli_json("run", "careful", "--rules", "aima", "--size", "3x2", "--seed", 1, "--review")
    assert blamed(game)[9].startswith("There is a shorter way home. Best is to go to (1, 2), which is safe.")


def test_a_long_way_to_the_right_aim_is_one_detour(write):
    agent = write("mine.py", scripted("left", "forward", "take", *["left"] * 6, "forward"))
    game = reviewed_game(agent, "G.W/H..")
    assert blamed(game) == {
        6: "This is a detour: it takes 8 actions, where 4 would do. Best is to go home and climb out."
    }
    assert sum(losses_of(game)) == pytest.approx(4)


def test_of_two_equal_risks_it_says_why_one_is_better():
    [advice] = blamed(reviewed_game("careful", "G../H.W")).values()
    assert "That leaves more to gain." in advice


def test_the_two_figures_of_a_review_differ_by_its_loss():
    printed = "".join(cli("run", "cs664", "--size", "3x2", "--seed", seed, "--review").stdout for seed in range(8))
    found = re.findall(r"Loss ([\d.]+)\. .* worth (\S+) points on average, against (\S+)\.", printed)
    assert found
    assert all(float(loss) == pytest.approx(float(best) - float(own)) for loss, best, own in found)
