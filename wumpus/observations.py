"""The observations of the Gymnasium environment.

An observer is told only the agent's own actions and percepts, so an observation cannot reveal anything hidden.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from wumpus.game.rules import Rules
from wumpus.game.vocabulary import BUMP, GLITTER, HEADINGS, PERCEPTS, SCREAM, Action, Percept, ahead, turned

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

    def see(self, action: Action | None, senses: int) -> tuple[Array, dict[str, Any]]:
        """Return the observation and the `info` after an action. `action` is None at the start of a game."""
        if action is None:
            self.square, self.heading, self.has_arrow = (0, 0), self._first_heading, True
        elif action is Action.FORWARD and not senses & BUMP:
            self.square = ahead(self.square, self.heading)
        elif action is Action.FIRE:
            self.has_arrow = False
        else:
            self.heading = turned(self.heading, action)
        mask = _MASKS[bool(senses & GLITTER), self.has_arrow, self.square == (0, 0)]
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
        is_shot = action is Action.FIRE and self.has_arrow
        percepts, info = super().see(action, senses)
        if action is None:
            self._map = np.zeros(self.shape, np.int8)
            self._map[HAS_ARROW] = 1
        layers, (x, y) = self._map, ahead(self._home, self.square)
        if action is Action.TAKE and layers[GLITTER_LAYER, x, y]:
            layers[HAS_GOLD] = 1
        if is_shot:
            layers[HAS_ARROW], layers[WUMPUS_DEAD] = 0, bool(senses & SCREAM)
        if is_shot or senses & BUMP:
            layers[SHOT_AT if is_shot else WALL, x + self.heading[0], y + self.heading[1]] = 1
        layers[VISITED, x, y] = 1
        layers[STENCH_LAYER:WALL, x, y] = percepts[:3]
        seen = layers.copy()
        seen[_FACING_LAYERS[self.heading], x, y] = 1
        return seen, info


OBSERVERS = {"percepts": PerceptObserver, "map": MapObserver}
