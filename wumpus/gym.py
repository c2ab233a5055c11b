"""The game as a Gymnasium environment. Importing this module registers `Wumpus-v0`."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, ClassVar

from wumpus.agents.agent import Agent
from wumpus.errors import WumpusError
from wumpus.evaluation.setup import RulesLike, WorldLike, set_up, world_files
from wumpus.formats.grid import picture
from wumpus.game.dealing import MAX_SEED, Dealer
from wumpus.game.game import Simulation
from wumpus.game.rules import PublicRules, Rules, SizeRange
from wumpus.game.vocabulary import ACTIONS, PERCEPTS, Action, Outcome, Percept

try:
    import gymnasium
except ImportError as error:
    raise ImportError(
        'wumpus.gym needs Gymnasium. Install the extra `gym`: in a clone, pip install ".[gym]"'
    ) from error

import numpy as np
from numpy.typing import NDArray

from wumpus.observations import OBSERVERS, Array, MapObserver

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
            self.rules = replace(self.rules, size=(size,), home_in_corner=told.home_in_corner)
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
        self._policy, self._observer, self._env_rules = policy, inner.observer, inner.rules
        self._transforms: list[Callable[[Any], Any]] = []  # innermost first
        while isinstance(env, gymnasium.Wrapper):
            if isinstance(env, gymnasium.ObservationWrapper):
                self._transforms.insert(0, env.observation)
            env = env.env

    def reset(self) -> None:
        if isinstance(self._observer, MapObserver) and hasattr(self, "game_rules"):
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
