"""Train a Q-learner for about a minute, and compare it with the bundled agents. This needs the extra `gym`.

To train on a different number of games, give that number as an argument.
"""

import random
import sys
from collections import defaultdict
from typing import Any

import gymnasium

import wumpus
from wumpus.gym import PolicyAgent

GAMES = int(sys.argv[1]) if sys.argv[1:] else 200_000
STEP_SIZE, DISCOUNT = 0.02, 0.95

State = tuple[int, ...]
values: dict[State, list[float]] = defaultdict(lambda: [0.0] * 6)


def state_of(seen: Any) -> State:
    """Reduce the map to the agent's pose and a few facts about its own square and the square ahead.

    The whole map has too many states for a table.
    """
    facing, x, y = (int(axis[0]) for axis in seen[9:].nonzero())
    dx, dy = ((0, 1), (1, 0), (0, -1), (-1, 0))[facing]
    if seen[7, 0, 0]:  # with the gold, only the way home matters
        return facing, x, y, seen[0, x + dx, y + dy]
    return facing, x, y, seen[0, x + dx, y + dy], seen[1, x, y] or seen[2, x, y], seen[3, x, y]


def best_action(seen: Any, info: dict[str, Any]) -> int:
    known = values.get(state_of(seen), [0.0] * 6)
    return int(max(info["action_mask"].nonzero()[0], key=known.__getitem__))


rules, chance = wumpus.load_rules("aima", max_steps=60), random.Random(0)
env = gymnasium.make("Wumpus-v0", rules=rules, observation="map")
for game in range(GAMES):
    seen, info = env.reset(seed=10**6 + game)  # far from the seeds that the learner is scored on
    state, terminated, truncated = state_of(seen), False, False
    while not (terminated or truncated):
        possible = info["action_mask"].nonzero()[0].tolist()
        explores = chance.random() > 0.5 + 0.5 * game / GAMES
        action = chance.choice(possible[:4]) if explores else max(possible, key=values[state].__getitem__)
        seen, reward, terminated, truncated, info = env.step(action)
        row, state = values[state], state_of(seen)
        future = 0 if terminated else max(values[state][each] for each in info["action_mask"].nonzero()[0])
        row[action] += STEP_SIZE * (float(reward) + DISCOUNT * future - row[action])

for each in wumpus.compare([PolicyAgent(best_action, env), "hunter", "careful", "cs664", "random"], rules=rules).agents:
    print(f"{each.agent:12} {each.mean_score:7.1f}   (95%: {'{:.0f} to {:.0f}'.format(*each.ci95 or (0, 0))})")
