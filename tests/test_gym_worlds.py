"""Where the Gymnasium environment gets its caves, and what it tells a learner about its actions."""

from copy import deepcopy

import gymnasium
import numpy as np
import pytest

import wumpus.gym


def make(**options):
    return gymnasium.make("Wumpus-v0", render_mode="ansi", **options).unwrapped


def next_caves(env):
    return [(env.reset(), env.render())[1] for _ in range(5)]


def test_a_learner_that_keeps_to_the_mask_is_never_illegal():
    env, random = make(), np.random.default_rng(0)
    for seed in range(50):
        _, info = env.reset(seed=seed)
        while "outcome" not in info:
            assert list(env.action_masks()) == list(info["action_mask"])
            *_, info = env.step(random.choice(np.flatnonzero(env.action_masks())))
        assert info["outcome"] != "illegal"


def test_a_given_world_is_played_every_time_and_fits_the_map():
    env = make(rules="aima", observation="map", world=wumpus.parse_world("W . . . . . . ./. . H . . . . G"))
    assert len(set(next_caves(env))) == 1
    assert [env.step(0)[0] for _ in range(5)][-1][3].sum() == 1  # It sees the glitter.


def test_caves_are_drawn_from_np_random_and_a_copy_has_its_own():
    one, other = make(), make()
    one.np_random, other.np_random = np.random.default_rng(1), np.random.default_rng(1)
    caves = next_caves(deepcopy(one))
    assert len(set(caves)) > 1
    assert caves == next_caves(one) == next_caves(other)


def test_an_unknown_option_is_an_error():
    with pytest.raises(wumpus.WumpusError, match="takes no options"):
        make().reset(options={"world": "H G"})


def test_a_notebook_that_drops_the_frame_still_shows_the_text():
    world = wumpus.deal(1)
    assert "<iframe" not in world._repr_html_() and world._repr_html_().count("<td") == 16
    assert "careful" in wumpus.play(seed=1)._repr_html_().split("</iframe>")[1]


def test_the_mask_and_the_map_follow_several_arrows_and_wumpuses():
    world, rules = wumpus.parse_world("H.WW"), wumpus.load_rules("aima", arrows=3)
    env = make(world=world, rules=rules, observation="map")
    env.reset()
    seen = [env.step(4) for _ in range(3)]
    assert [(info["action_mask"][4], layers[6].all(), layers[8].all()) for layers, *_, info in seen] == [
        (1, True, False),
        (1, True, True),
        (0, False, True),
    ]
    assert not make(rules=wumpus.load_rules("aima", arrows=0)).reset()[1]["action_mask"][4]


def test_a_policy_has_the_arrows_of_the_game_that_it_plays():
    agent = wumpus.gym.PolicyAgent(lambda _, info: 4 if info["action_mask"][4] else 5, make(rules="aima"))
    game = wumpus.play(agent, rules=wumpus.load_rules("aima", arrows=2))
    assert [step.action for step in game.steps] == ["fire", "fire", "climb"]
