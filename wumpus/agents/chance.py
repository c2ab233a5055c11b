"""A Python agent's random numbers follow the game's seed, so that every game can be repeated."""

import random
import sys
from typing import Any
from weakref import WeakKeyDictionary


class Chance:
    """Seeds the `random` module, any `Random()` that was made without a seed, and NumPy's global generator."""

    def __init__(self) -> None:
        self._plain_seed = random.Random.seed
        self._shared: random.Random = random.random.__self__  # type: ignore[attr-defined]
        # The generators that follow the game, each with the seed that it was last given.
        self._followers: WeakKeyDictionary[random.Random, str] = WeakKeyDictionary({self._shared: ""})
        self._game, self._seedings, self._used = 0, 0, False

        def seed(generator: random.Random, a: Any = None, version: int = 2) -> None:
            if generator in self._followers:
                self._used |= self._was_drawn_from(generator)
                del self._followers[generator]
            if a is None:
                self._follow(generator)
            else:
                self._plain_seed(generator, a, version)

        random.Random.seed = seed  # type: ignore[method-assign, assignment]
        random.seed = self._shared.seed
        self.begin(0)

    def begin(self, seed: int) -> None:
        self._game, self._seedings, self._used = seed, 0, False
        self._follow(self._shared)
        for generator in [each for each in self._followers if each is not self._shared]:
            self._seedings = 1  # all alike, since the order of the survivors of earlier games must not count
            self._follow(generator)
        self._seedings = 2
        if numpy := sys.modules.get("numpy"):
            numpy.random.seed(seed % 2**32)

    def was_used(self) -> bool:
        if numpy := sys.modules.get("numpy"):
            fresh = numpy.random.RandomState(self._game % 2**32).get_state()
            now = numpy.random.get_state()
            self._used |= now[2] != fresh[2] or now[1][0] != fresh[1][0]
        return self._used or any(map(self._was_drawn_from, list(self._followers)))

    def _follow(self, generator: random.Random) -> None:
        self._followers[generator] = seed = f"agent {self._game} {self._seedings}"
        self._seedings += 1
        self._plain_seed(generator, seed)

    def _was_drawn_from(self, generator: random.Random) -> bool:
        return generator.getstate() != random.Random(self._followers[generator]).getstate()
