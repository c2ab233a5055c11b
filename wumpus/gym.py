"""The game as a Gymnasium environment. Importing this module registers `Wumpus-v0`."""

from collections.abc import Callable
from random import Random
from typing import Any, ClassVar

from wumpus.agents.agent import Agent
from wumpus.errors import WumpusError
from wumpus.evaluation.game_list import GameList
from wumpus.evaluation.setup import RulesLike
from wumpus.formats.grid import picture
from wumpus.formats.rules_file import load_rules
from wumpus.game.dealing import MAX_SEED, Dealer
from wumpus.game.game import Simulation
from wumpus.game.rules import PublicRules, Rules
from wumpus.game.vocabulary import ACTIONS, PERCEPTS, Action, Outcome, Percept

try:
    import gymnasium
except ImportError as error:
    raise ImportError(
        'wumpus.gym needs Gymnasium. Install the extra `gym`: in a clone, pip install ".[gym]"'
    ) from error

from wumpus.observations import OBSERVERS, Array, MapObserver

__all__ = ["PolicyAgent"]

_NUMBERS = dict(enumerate(ACTIONS))


class WumpusEnv(gymnasium.Env[Array, int]):
    """docs/library.md describes the observations."""

    metadata: ClassVar[dict[str, Any]] = {"render_modes": ["ansi"], "render_fps": 4}  # type: ignore[misc]

    def __init__(
        self, rules: RulesLike = "projog", observation: str = "percepts", render_mode: str | None = None
    ) -> None:
        if observation not in OBSERVERS:
            raise WumpusError(f'The observation must be "percepts" or "map", not {observation!r}.')
        self._games = GameList(load_rules(rules))
        self._dealer, self._draw = Dealer(self._games.rules), Random().random
        self.rules = self._games.rules
        self.observer = OBSERVERS[observation](self.rules)
        self.observation_space = gymnasium.spaces.MultiBinary(self.observer.shape)
        self.action_space = gymnasium.spaces.Discrete(len(ACTIONS))  # type: ignore[assignment]
        self.render_mode = render_mode

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Array, dict[str, Any]]:
        super().reset(seed=seed)
        if seed is not None:
            deal, self._draw = self._games.deal(seed % MAX_SEED), Random(seed).random
        elif self._games.rules.solvable:
            deal = self._games.deal(int(self._draw() * MAX_SEED))
        else:
            deal = self._dealer.drawn(self._draw, 0)  # to seed a generator would take as long as the rest
        self._game, self._score = Simulation(deal.world, deal.rules), 0
        return self.observer.see(None, self._game.senses)

    def step(self, action: int) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        game, before = self._game, self._score
        game.step(chosen := _action(action))
        self._score = game.score
        observation, info = self.observer.see(chosen, game.senses)
        if game.outcome is None:
            return observation, float(self._score - before), False, False, info
        is_cut = game.outcome is Outcome.STALLED
        return observation, float(self._score - before), not is_cut, is_cut, info | {"outcome": game.outcome.value}

    def render(self) -> Any:
        return picture(self._game) if self.render_mode else None


class PolicyAgent(Agent):
    """An agent for `wumpus.compare`, which gets its actions' numbers from `policy(observation, info)`.

    It sees what it would see in `env`, through any `ObservationWrapper`. Other wrappers are not applied.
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
        except IndexError:  # blind rules withhold the size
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
