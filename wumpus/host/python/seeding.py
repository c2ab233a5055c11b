"""Seeding a Python agent's random numbers from the game's seed, so that every game can be repeated."""

import random
import sys
from importlib.machinery import ModuleSpec, PathFinder
from types import ModuleType
from typing import Any
from weakref import WeakKeyDictionary


class Seeding:
    """Seeds the `random` module, NumPy's global generator, and any `Random()` or `default_rng()`."""

    def __init__(self) -> None:
        self._plain_seed = random.Random.seed
        self._shared: random.Random = random.random.__self__  # type: ignore[attr-defined]
        # The generators that are seeded again for each game, each with the seed that it was last given.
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
        self._numpy: tuple[ModuleType, object] | None = None  # numpy.random, and its state when it was seeded
        self._kept_generators: list[Any] = []  # NumPy generators that were made without a seed while the agent loaded
        sys.meta_path.insert(0, self)
        self.begin_loading()

    def begin_loading(self) -> None:
        """Seed the generators for loading the agent. That seed is always the same."""
        self._kept_generators.clear()
        self.begin(0)
        self._is_loading = True

    def begin(self, seed: int) -> None:
        self._game, self._seedings, self._used = seed, 0, False
        self._is_loading = False
        self._follow(self._shared)
        others = [each for each in self._followers if each is not self._shared] if len(self._followers) > 1 else []
        for generator in others:
            # Generators left from earlier games all get the same seed, so that their order does not matter.
            self._seedings = 1
            self._follow(generator)
        self._seedings = 2
        if numpy := sys.modules.get("numpy.random"):
            self._seed_numpy(numpy)

    def find_spec(self, name: str, path: Any = None, target: object = None) -> ModuleSpec | None:
        """An import hook, which seeds NumPy as soon as it is imported. That may be in the middle of a game."""
        spec = PathFinder.find_spec(name, path) if name == "numpy.random" else None
        if spec and spec.loader:
            run_module = spec.loader.exec_module

            def run_and_seed(module: ModuleType) -> None:
                run_module(module)
                self._follow_default_rng(module)
                self._seed_numpy(module)

            spec.loader.exec_module = run_and_seed  # type: ignore[method-assign]
        return spec

    def _follow_default_rng(self, numpy: ModuleType) -> None:
        make = numpy.default_rng

        def default_rng(seed: object = None) -> object:
            generator = make(self._numpy_seeds.getrandbits(128) if seed is None else seed)
            self._used |= seed is None
            if seed is None and self._is_loading:
                self._kept_generators.append(generator)
            return generator

        vars(numpy)["default_rng"] = default_rng

    def _seed_numpy(self, numpy: ModuleType) -> None:
        # NumPy does not get the game's seed itself, because the agent could work out the world from that seed.
        self._numpy_seeds = random.Random(f"numpy {self._game}")
        numpy.seed(self._numpy_seeds.getrandbits(32))
        for generator in self._kept_generators:
            generator.bit_generator.state = numpy.PCG64(self._numpy_seeds.getrandbits(128)).state
        self._numpy = numpy, self._numpy_state(numpy)

    def _numpy_state(self, numpy: ModuleType) -> object:
        _, words, position, *_ = numpy.get_state()
        return words[0], position, [generator.bit_generator.state for generator in self._kept_generators]

    def was_used(self) -> bool:
        if self._numpy:
            self._used |= self._numpy_state(self._numpy[0]) != self._numpy[1]
        return self._used or any(map(self._was_drawn_from, list(self._followers)))

    def _follow(self, generator: random.Random) -> None:
        self._followers[generator] = seed = f"agent {self._game} {self._seedings}"
        self._seedings += 1
        self._plain_seed(generator, seed)

    def _was_drawn_from(self, generator: random.Random) -> bool:
        return generator.getstate() != random.Random(self._followers[generator]).getstate()
