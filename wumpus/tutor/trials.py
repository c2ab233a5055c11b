"""Playing the games of `wumpus check`, with a time limit on each batch of games."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from math import inf
from time import thread_time

from wumpus.game.dealing import Deal, given
from wumpus.game.named_game import NamedGame
from wumpus.game.rules import Rules
from wumpus.game.world import World
from wumpus.host.source import Source
from wumpus.host.worker import Stopped, Worker
from wumpus.inference.solvable import is_solvable
from wumpus.playing.recording import Recording
from wumpus.playing.replaying import play_named
from wumpus.tutor.judge import Kind


@dataclass(frozen=True)
class Mistake:
    kind: Kind
    message: str
    games: int = 0  # how many of the games that were played showed the mistake
    game: NamedGame | None = None  # a game that shows the mistake


class Trials:
    """Starts the workers of a check, and enforces its time limits.

    The limits count the time that the workers and this thread use rather than wall time, so a busy machine does not cut
    a check short.
    """

    def __init__(self, source: Source, rules: Rules) -> None:
        self.source, self.rules = source, rules
        self._workers: list[Worker] = []
        self._deadline = inf

    @property
    def seconds(self) -> float:
        return thread_time() + sum(worker.used_seconds for worker in self._workers)

    def worker(self, observed: bool = False) -> Worker:
        source = replace(self.source, observed=observed)
        self._workers.append(worker := Worker(source, self.rules.time_limit, None, self._stop_if_late))
        return worker

    @contextmanager
    def for_at_most(self, seconds: float) -> Iterator[None]:
        """Leave the block when the time is up, in the middle of a game if need be."""
        self._deadline = self.seconds + seconds
        try:
            with suppress(Stopped):
                yield
        finally:
            self._deadline = inf

    def play(self, game: NamedGame, observed: bool = False) -> Recording:
        with self.worker(observed) as worker:
            return play_named(worker, game, memory=True)

    def _stop_if_late(self, _: Worker) -> None:
        if self.seconds > self._deadline:
            raise Stopped


def moved_to(deal: Deal, world: World) -> Deal | None:
    """The same deal in another world, or None if the rules do not allow that world.

    The agent is told the pit odds if it was told them in the original deal.
    """
    if deal.rules.solvable and not is_solvable(world):
        return None
    return given(deal.rules, world, deal.seed, tells_odds=deal.public.pit_odds is not None)
