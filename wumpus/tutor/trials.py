"""The games that `check` has an agent play, each batch of them within a time limit."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace

from wumpus.agents.source import Source
from wumpus.game.dealing import Deal, given
from wumpus.game.rules import Rules
from wumpus.game.world import World
from wumpus.inference.solvable import is_solvable
from wumpus.tutor.judge import Kind
from wumpus.workers.recording import Recording, record
from wumpus.workers.worker import Stopped, Worker


@dataclass(frozen=True)
class Mistake:
    """A mistake. `deal` is the game that shows it, which may need the game `after` to be played before it."""

    kind: Kind
    message: str
    games: int = 0  # how many of the games that were tried showed it
    deal: Deal | None = None
    is_dealt: bool = False  # the deal is its seed's own, not a smaller world
    after: Deal | None = None


class Trials:
    def __init__(self, source: Source, rules: Rules) -> None:
        self.source, self.rules = source, rules
        self._stop = threading.Event()

    def observing(self) -> "Trials":
        return Trials(replace(self.source, observed=True), self.rules)

    def worker(self, time_limit: float | None = None) -> Worker:
        return Worker(self.source, time_limit or self.rules.time_limit, self._stop)

    @contextmanager
    def for_at_most(self, seconds: float) -> Iterator[None]:
        """Leave the block when the time is up, in the middle of a game if need be."""
        timer = threading.Timer(seconds, self._stop.set)
        timer.daemon = True
        timer.start()
        try:
            with suppress(Stopped):
                yield
        finally:
            timer.cancel()
            timer.join()
            self._stop.clear()

    def fresh_games(self, *deals: Deal) -> list[Recording]:
        """These games, one after the other, by a newly loaded agent."""
        with self.worker() as worker:
            return [record(worker, deal, memory=True) for deal in deals]

    def deal_of(self, world: World, seed: int) -> Deal | None:
        """As `wumpus run --map` would deal it. None if the rules do not allow the world."""
        return given(self.rules, world, seed) if not self.rules.solvable or is_solvable(world) else None
