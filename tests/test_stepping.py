"""`wumpus.Game`, the Gymnasium environment, and notebooks."""

import json
import pickle
import sys
import warnings
from dataclasses import asdict
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from helpers import EXAMPLES, run

import wumpus
from wumpus import Action, Game, WumpusError, load_rules, parse_world, play
from wumpus.gym import PolicyAgent

NUMBERS = {action: number for number, action in enumerate(Action)}


@pytest.mark.parametrize("rules", ["aima", "projog"])
def test_a_stepped_game_is_the_played_one(rules):
    played, game, env = (
        play("hunter", seed=44, rules=rules),
        Game(seed=44, rules=rules),
        gymnasium.make("Wumpus-v0", rules=rules),
    )
    (seen, _), rewards = env.reset(seed=44), []
    for step in played.steps:
        assert (game.percepts, game.result) == (step.percepts, None)
        assert list(seen) == [percept in step.percepts for percept in wumpus.Percept]
        rewards.append(game.step(step.action))
        seen, reward, terminated, truncated, info = env.step(NUMBERS[step.action])
        assert reward == rewards[-1]
    assert sum(rewards) == game.score == game.result.score == played.score
    assert (game.result.world, terminated, truncated, info["outcome"]) == (played.world, True, False, played.outcome)


def test_bad_steps_are_refused_and_cost_nothing():
    game = Game(world=parse_world("H,G"))
    with pytest.raises(WumpusError, match="Did you mean `take`"):
        game.step("grab")
    assert (game.step("CLIMB"), game.game_rules.width) == (-1, 2)
    with pytest.raises(WumpusError, match="over"):
        game.step("left")


@pytest.mark.parametrize("observation", ["percepts", "map"])
@pytest.mark.parametrize("rules", ["aima", "projog", EXAMPLES / "tournament.toml"])
def test_gymnasium_accepts_the_environment(rules, observation):
    with warnings.catch_warnings(action="error"):
        check_env(gymnasium.make("Wumpus-v0", rules=rules, observation=observation, render_mode="ansi").unwrapped)
        envs = gymnasium.make_vec("Wumpus-v0", 3, "sync", rules=rules, observation=observation)
        envs.reset(seed=1)
        for _ in range(300):
            *_, info = envs.step(envs.action_space.sample())
    assert info["action_mask"].shape == (3, 6)


def test_the_step_limit_truncates_and_the_map_has_only_what_was_noticed():
    env = gymnasium.make("Wumpus-v0", rules=load_rules("aima", max_steps=5), observation="map", render_mode="ansi")
    assert list(env.reset(seed=44)[1]["action_mask"]) == [1, 1, 1, 0, 1, 1]
    for action in ("fire", "forward", "forward", "forward", "forward"):
        seen, _, terminated, truncated, info = env.step(NUMBERS[action])
    assert (terminated, truncated, list(info["action_mask"])) == (False, True, [1, 1, 1, 0, 0, 0])
    visited = [(0, x, 1) for x in (1, 2, 3, 4)]
    assert list(zip(*seen.nonzero(), strict=True)) == [*visited, (2, 4, 1), (4, 5, 1), (5, 2, 1), (10, 4, 1)]
    assert "H   .   .   >" in env.render()


def test_a_policy_scores_as_it_does_in_the_environment():
    def policy(seen, info):
        return info["action_mask"].nonzero()[0][seen.sum() % 4 % info["action_mask"].sum()]

    rules = load_rules(max_steps=30)
    env, scores = gymnasium.make("Wumpus-v0", rules=rules, observation="map"), []
    for seed in range(30):
        (seen, info), total, ends = env.reset(seed=seed), 0, ()
        while not any(ends):
            seen, reward, *ends, info = env.step(policy(seen, info))
            total += reward
        scores.append(total)
    result = wumpus.evaluate(PolicyAgent(policy, env), rules=rules, games=30)
    assert (list(result.scores), result.warnings) == (scores, [])


@pytest.mark.parametrize("body", ["return {}[0]", "while True: pass"])
def test_an_error_in_a_policy_names_its_line(write, body):
    script = f"import gymnasium, wumpus.gym\ndef policy(seen, info):\n  {body}\n"
    script += "agent = wumpus.gym.PolicyAgent(policy, gymnasium.make('Wumpus-v0'))\n"
    write("script.py", script + "print(wumpus.play(agent, rules=wumpus.load_rules(time_limit=0.2)).error)")
    assert "script.py:3: " in run([sys.executable, "script.py"]).stdout


@pytest.mark.parametrize(("file", "shown"), [("/tmp/ipykernel_1/2.py", "<cell>"), ("<stdin>", "<stdin>")])
def test_an_error_in_a_policy_without_a_file(file, shown):
    policy = eval(compile("lambda seen, info: {}[0]", file, "eval"), {})
    assert play(PolicyAgent(policy, gymnasium.make("Wumpus-v0"))).error.startswith(f"{shown}:1: KeyError")


def test_a_policy_may_be_a_method_of_its_agent():
    class Climber(PolicyAgent):
        def __init__(self):
            super().__init__(self.choose, gymnasium.make("Wumpus-v0"))

        def choose(self, seen, info):
            return 5

    assert play(Climber()).score == -1


def test_a_policy_sees_through_observation_wrappers_in_order():
    env = gymnasium.wrappers.FlattenObservation(gymnasium.make("Wumpus-v0", rules="aima", observation="map"))
    env = gymnasium.wrappers.TransformObservation(env, lambda seen: seen[:50], None)
    first = env.reset(seed=1)[0].tolist()
    agent = PolicyAgent(lambda seen, info: 5 if seen.tolist() == first else None, env)
    assert play(agent, seed=1, rules="aima").score == -1
    result = wumpus.evaluate(PolicyAgent(lambda seen, info: 5, env), rules="aima", games=20)
    assert (result.mean_score, result.warnings) == (-1, [])


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        (load_rules("projog"), "home may be anywhere"),
        (load_rules("aima", facing="north"), "facing north"),
        (load_rules("aima", size=8), "the cave is 8x8"),
        (load_rules("aima", size=8, pits=0, blind=True), "larger than the env's map"),
    ],
)
def test_a_policy_says_why_its_map_does_not_fit(rules, cause):
    agent = PolicyAgent(lambda seen, info: 0, gymnasium.make("Wumpus-v0", rules="aima", observation="map"))
    assert cause in play(agent, seed=1, rules=rules).error


def test_numpy_integers_are_seeds():
    seed, world = np.int64(7), wumpus.deal(7)
    assert wumpus.deal(seed) == world
    for game in (Game(seed=seed), Game(seed=seed, world=world)):
        game.step("climb")
        assert (game.result.world, json.dumps(game.result.seed)) == (world, "7")
        wumpus.save(game.result, "page.html")
    assert json.dumps(play("random", seed=seed).seed) == "7"
    results = [wumpus.evaluate("random", seed=each, games=3) for each in (seed, 7)]
    assert results[0].scores == results[1].scores
    json.dumps(asdict(results[0]), default=list)
    with pytest.raises(WumpusError, match="A seed is a whole number"):
        wumpus.deal(np.float64(7))


def test_near_misses_say_what_to_pass():
    game = Game(seed=1)
    game.step("climb")
    with pytest.raises(WumpusError, match=r"pass `game\.result`"):
        wumpus.save(game, "page.html")
    with pytest.raises(WumpusError, match="takes text"):
        parse_world(wumpus.deal(3).map)
    with pytest.raises(WumpusError, match="single env"):
        PolicyAgent(lambda seen, info: 5, gymnasium.make_vec("Wumpus-v0", 2))
    with pytest.raises(WumpusError, match=r"takes Prolog text.*by its path"):
        play(wumpus.PrologAgent("mine.pl"))


def test_the_learner_runs():
    assert "PolicyAgent" in run([sys.executable, EXAMPLES / "q_learning.py", "50"]).stdout


def test_the_notebook_runs_and_an_error_in_a_cell_names_its_line(monkeypatch):
    import nbclient  # here, since scripts/test-wine does not install Jupyter
    import nbformat

    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=":")
    notebook = nbformat.read(EXAMPLES / "notebook.ipynb", 4)
    broken = "class A(wumpus.Agent):\n  def process(self, p):\n    return self.f()\n  def f(self): 1 / 0\n"
    broken += "wumpus.play(A).error"
    notebook.cells.append(nbformat.v4.new_code_cell(broken))
    cells = [cell for cell in nbclient.NotebookClient(notebook).execute().cells if cell.cell_type == "code"]
    shown = [cell.outputs[-1].data for cell in cells]
    assert [each.get("text/html", "")[:7] for each in shown] == [
        "<table ",
        "<iframe",
        "<pre>St",
        "",
        *["<iframe"] * 2,
        "",
    ]
    assert "missed_gold" in shown[3]["text/plain"]
    assert "<cell>:4: ZeroDivisionError" in shown[-1]["text/plain"]


@pytest.mark.parametrize("body", ["return 1 / 0", "while True: pass", "return 'jump'"])
def test_an_error_in_a_script_names_its_line(write, body):
    script = f"import wumpus\nclass A(wumpus.Agent):\n  def process(self, p):\n    {body}\n"
    write("script.py", script + "print(wumpus.play(A(), rules=wumpus.load_rules(time_limit=0.2)).error)")
    assert "script.py:4: " in run([sys.executable, "script.py"]).stdout


def test_an_untrusted_notebook_shows_a_comparison_in_words():
    leaver = wumpus.PrologAgent("reset_agent_state.\nprocess(_, climb).", "leaver")
    result = wumpus.compare(["careful", leaver, wumpus.PrologAgent("", "empty")], worlds=[wumpus.parse_world("HG .")])
    lines = result._repr_html_().rpartition('pre-wrap">')[2].splitlines()
    assert lines[0].startswith("careful: mean score 998.0")
    assert "over 1 game; won 0%, left 100%" in lines[1]
    assert lines[2].startswith("empty played no game.")
    assert lines[-1].startswith("careful is ahead of leaver by 999.0")


@pytest.mark.parametrize("world", [3, [["H", "G"]]])
def test_something_that_is_no_world_is_refused(world):
    with pytest.raises(wumpus.WumpusError, match="A world must be a `World` or the path of a world file"):
        wumpus.play(world=world)


def test_results_are_saved_and_stay_plain_data():
    mine = wumpus.PrologAgent("reset_agent_state.\nprocess(_, jump).", "mine")
    game, result = play(mine), wumpus.compare([mine, "cs664"], games=5)
    assert game.error.startswith("mine:2:")
    for each, words in ((game, "process(_, jump)"), (result, "Where they differ"), (result.agents[0], "Ranking")):
        wumpus.save(each, "page.html")
        assert words in Path("page.html").read_text("utf-8")
        assert asdict(pickle.loads(pickle.dumps(each))) == asdict(each)
