"""The Gymnasium environment, and its observations.

An observer is told only the agent's own actions and percepts, so an observation cannot reveal anything hidden.
"""

from collections.abc import Callable
from copy import copy
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from wumpus.agents import Agent
from wumpus.errors import WumpusError
from wumpus.formats.grid import picture
from wumpus.game.dealing import MAX_SEED, Dealer
from wumpus.game.game import Simulation
from wumpus.game.rules import PublicRules, Rules, SizeRange
from wumpus.game.vocabulary import (
    ACTIONS,
    BUMP,
    GLITTER,
    HEADINGS,
    PERCEPTS,
    SCREAM,
    Action,
    Outcome,
    Percept,
    ahead,
    turned,
)
from wumpus.playing.setup import RulesLike, WorldLike, set_up, world_files

Array = NDArray[np.int8]

_BITS = [np.array([percept in percepts for percept in Percept], np.int8) for percepts in PERCEPTS]
_MASKS = {
    (take, fire, climb): np.array([1, 1, 1, take, fire, climb], np.int8)
    for take in (False, True)
    for fire in (False, True)
    for climb in (False, True)
}

# The layers of the map. Four layers start at AGENT, one for each facing, and mark the agent's own square.
VISITED, STENCH_LAYER, BREEZE_LAYER, GLITTER_LAYER, WALL, SHOT_AT, HAS_ARROW, HAS_GOLD, WUMPUS_DEAD, AGENT = range(10)
_FACING_LAYERS = {heading: AGENT + number for number, heading in enumerate(HEADINGS.values())}


class PerceptObserver:
    """Observes the five percepts. It also tracks the agent's square, counted from home, to work out the action mask."""

    def __init__(self, rules: Rules) -> None:
        self.shape: Any = len(Percept)
        self._first_heading = HEADINGS[rules.facing]
        self.counts: Rules | PublicRules = rules  # says how many arrows and wumpuses a game starts with

    def see(self, action: Action | None, senses: int) -> tuple[Array, dict[str, Any]]:
        """Return the observation and the `info` after an action. `action` is None at the start of a game."""
        if action is None:
            self.square, self.heading, self.arrows = (0, 0), self._first_heading, self.counts.arrows
        elif action is Action.FORWARD and not senses & BUMP:
            self.square = ahead(self.square, self.heading)
        elif action is Action.FIRE:
            self.arrows = max(0, self.arrows - 1)
        else:
            self.heading = turned(self.heading, action)
        mask = _MASKS[bool(senses & GLITTER), self.arrows > 0, self.square == (0, 0)]
        return _BITS[senses].copy(), {"action_mask": mask.copy()}


class MapObserver(PerceptObserver):
    """Observes a map of all that the agent has noticed.

    The map has room for any cave that the rules allow, wherever home lies in the cave, and for a bump on each side.
    """

    def __init__(self, rules: Rules) -> None:
        super().__init__(rules)
        width, height = (max(sizes[axis][-1] for sizes in rules.size) for axis in (0, 1))  # type: ignore[index]
        self._home = (1, 1) if rules.home_in_corner else (width, height)
        self.shape = AGENT + len(HEADINGS), self._home[0] + width + 1, self._home[1] + height + 1

    def see(self, action: Action | None, senses: int) -> tuple[Array, dict[str, Any]]:
        is_shot = action is Action.FIRE and self.arrows > 0
        percepts, info = super().see(action, senses)
        if action is None:
            self._map = np.zeros(self.shape, np.int8)
            self._map[HAS_ARROW], self._kills = self.arrows > 0, 0
        layers, (x, y) = self._map, ahead(self._home, self.square)
        if action is Action.TAKE and layers[GLITTER_LAYER, x, y]:
            layers[HAS_GOLD] = 1
        if is_shot:
            self._kills += bool(senses & SCREAM)
            layers[HAS_ARROW], layers[WUMPUS_DEAD] = self.arrows > 0, 0 < self._kills == self.counts.wumpuses
        if is_shot or senses & BUMP:
            layers[SHOT_AT if is_shot else WALL, x + self.heading[0], y + self.heading[1]] = 1
        layers[VISITED, x, y] = 1
        layers[STENCH_LAYER:WALL, x, y] = percepts[:3]
        seen = layers.copy()
        seen[_FACING_LAYERS[self.heading], x, y] = 1
        return seen, info


OBSERVERS = {"percepts": PerceptObserver, "map": MapObserver}


try:
    import gymnasium
except ImportError as error:
    raise ImportError(
        'wumpus.gym needs Gymnasium. Install the extra `gym`: in a clone, pip install ".[gym]"'
    ) from error


__all__ = ["PolicyAgent"]

_NUMBERS = dict(enumerate(ACTIONS))


class WumpusEnv(gymnasium.Env[Array, int]):
    """The Wumpus World as a Gymnasium environment. docs/library.md describes the observations."""

    metadata: ClassVar[dict[str, Any]] = {"render_modes": ["ansi"], "render_fps": 4}  # type: ignore[misc]

    def __init__(
        self,
        rules: RulesLike | None = None,
        observation: str = "percepts",
        render_mode: str | None = None,
        world: WorldLike | None = None,
    ) -> None:
        if observation not in OBSERVERS:
            raise WumpusError(f'The observation must be "percepts" or "map", not {observation!r}.')
        self._games = set_up([], rules, world_files(world)).one_game()
        self._dealer, self.rules = Dealer(self._games.rules), self._games.rules
        if self._games.worlds:  # The map observation must be sized for the given cave, and not for the rules.
            told, cave = self._games.deal(0).public, self._games.deal(0).world
            size = SizeRange(range(cave.width, cave.width + 1), range(cave.height, cave.height + 1))
            self.rules = replace(self.rules, size=(size,), home_in_corner=told.home_in_corner, wumpuses=told.wumpuses)
        self._mask: Array | None = None
        self.observer = OBSERVERS[observation](self.rules)
        self.observation_space = gymnasium.spaces.MultiBinary(self.observer.shape)
        self.action_space = gymnasium.spaces.Discrete(len(ACTIONS))  # type: ignore[assignment]
        self.render_mode = render_mode

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Array, dict[str, Any]]:
        if options:
            raise WumpusError(f"This environment's reset takes no options, and was given {list(options)}.")
        super().reset(seed=seed)
        if self._games.worlds:
            deal = self._games.deal(0)
        elif seed is not None:
            deal = self._games.deal(seed % MAX_SEED)
        elif self._games.rules.solvable:
            deal = self._games.deal(int(self.np_random.integers(MAX_SEED)))
        else:
            # Draw from the env's generator: seeding a new generator would take as long as the rest of the reset.
            deal = self._dealer.drawn(self.np_random.random, 0)
        self._game, self._score = Simulation(deal.world, deal.rules), 0
        return self._see(None)

    def action_masks(self) -> NDArray[np.bool_]:
        """Return which actions are possible now. sb3-contrib's MaskablePPO calls a method of this name."""
        if self._mask is None:
            raise WumpusError("Call reset() before action_masks().")
        return self._mask.astype(bool)

    def _see(self, action: Action | None) -> tuple[Array, dict[str, Any]]:
        observation, info = self.observer.see(action, self._game.senses)
        self._mask = info["action_mask"]
        return observation, info

    def step(self, action: int) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        game, before = self._game, self._score
        game.step(chosen := _action(action))
        self._score = game.score
        observation, info = self._see(chosen)
        if game.outcome is None:
            return observation, float(self._score - before), False, False, info
        is_cut = game.outcome is Outcome.STALLED
        return observation, float(self._score - before), not is_cut, is_cut, info | {"outcome": game.outcome.value}

    def render(self) -> Any:
        return picture(self._game) if self.render_mode else None


class PolicyAgent(Agent):
    """An agent for `wumpus.compare` that calls `policy(observation, info)` to get the number of each action.

    The policy gets the observations that it would get in `env`, passed through any `ObservationWrapper` of `env`. Other
    wrappers are not applied.
    """

    def __init__(self, policy: Callable[[Any, dict[str, Any]], Any], env: gymnasium.Env[Any, Any]) -> None:
        inner = getattr(env, "unwrapped", None)
        if not isinstance(inner, WumpusEnv):
            raise WumpusError(
                f'PolicyAgent needs a single env, from gymnasium.make("Wumpus-v0"), not a {type(env).__name__}.'
            )
        self._policy, self._observer, self._env_rules = policy, copy(inner.observer), inner.rules
        self._transforms: list[Callable[[Any], Any]] = []  # innermost first
        while isinstance(env, gymnasium.Wrapper):
            if isinstance(env, gymnasium.ObservationWrapper):
                self._transforms.insert(0, env.observation)
            env = env.env

    def reset(self) -> None:
        if hasattr(self, "game_rules"):
            self._observer.counts = self.game_rules
            if isinstance(self._observer, MapObserver):
                _check_map_fits(self._env_rules, self.game_rules)
        self._last: Action | None = None
        self._observer.see(None, 0)

    def process(self, percepts: tuple[Percept, ...]) -> Action:
        senses = PERCEPTS.index(percepts)
        try:
            seen, info = self._observer.see(self._last, senses)
        except IndexError:  # blind rules withhold the cave's size, so `reset` could not check it
            raise _misfit("the cave is larger than the env's map") from None
        for transform in self._transforms:
            seen = transform(seen)
        self._last = _action(self._policy(seen, info))
        return self._last


def _check_map_fits(env: Rules, game: PublicRules) -> None:
    width, height = max(each.widths[-1] for each in env.size), max(each.heights[-1] for each in env.size)
    if env.home_in_corner and not game.home_in_corner:
        raise _misfit("home may be anywhere, but the env's map has it in the corner")
    if env.facing != game.facing:
        raise _misfit(f"the agent starts facing {game.facing}, but in the env it faces {env.facing}")
    if (game.width or 0) > width or (game.height or 0) > height:
        raise _misfit(f"the cave is {game.width}x{game.height}, but the env's map has room for {width}x{height}")


def _misfit(cause: str) -> WumpusError:
    return WumpusError(f"This game's rules are not the env's: {cause}. Pass the same `rules` to both.")


def _action(number: Any) -> Action:
    try:
        return _NUMBERS[number.__index__()]
    except (KeyError, TypeError, AttributeError):
        raise WumpusError(f"An action is a whole number from 0 to {len(ACTIONS) - 1}, not {number!r}.") from None


gymnasium.register("Wumpus-v0", entry_point="wumpus.gym:WumpusEnv")
