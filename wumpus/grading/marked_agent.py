"""The agent that is being marked: its worker, the time that it is allowed, and the notes on it."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from math import inf
from time import monotonic

from wumpus.grading.assignment import Test
from wumpus.host.faults import Fault, LoadError, Place
from wumpus.host.game_loop import GameLoop
from wumpus.host.source import Source
from wumpus.host.worker import Stopped, Worker, WorkerLost
from wumpus.playing.game_list import NamedGame
from wumpus.playing.recording import Recording
from wumpus.playing.replaying import diagnosed, play_again


class Allowance(threading.Event):
    """The stop event that every worker of one marking is given.

    The event counts as set when the whole marking is stopped, and also when the current task has run out of time.
    """

    def __init__(self, seconds: float, stop: threading.Event) -> None:
        super().__init__()
        self.stop = stop
        self._end = self._deadline = monotonic() + seconds

    def is_set(self) -> bool:
        return self.stop.is_set() or monotonic() >= self._deadline

    @property
    def seconds_left(self) -> float:
        return max(0, self._end - monotonic())

    def start_task(self, seconds: float = inf) -> None:
        """Give the next task `seconds` seconds, or all the remaining time if that is less."""
        self._deadline = min(self._end, monotonic() + seconds)


def share_of_time(test: Test, waiting: Sequence[Test]) -> float:
    """The fraction of the remaining time that `test` gets.

    Half of the time is divided evenly among the waiting tests, so that every test can play some games. The other half
    is divided in proportion to their numbers of games.
    """
    return (1 / len(waiting) + test.games.games / sum(each.games.games for each in waiting)) / 2


class MarkedAgent:
    def __init__(self, source: Source, time_limit: float, allowance: Allowance) -> None:
        self.source, self._allowance = source, allowance
        self.worker = Worker(source, time_limit, allowance)
        self.undefined: list[Fault] = []  # a fault for each name that the agent calls but does not define
        self.uses_library = False
        self._warnings: list[str] = []
        self._has_fault = False
        self._first_fault: str | None = None  # the message of the first fault in a visible test

    @contextmanager
    def while_there_is_time(self) -> Iterator[None]:
        """Leave the block when the task's time is up. The worker is then closed, since its game may be unfinished."""
        try:
            yield
        except Stopped:
            if self._allowance.stop.is_set():
                raise
            self.worker.close()

    def load(self) -> None:
        if problem := self.source.problem:
            raise LoadError(problem._replace(place=Place(self.source.name)))
        with self.while_there_is_time():
            self.worker.start()
            self._warnings = self.worker.warnings
            with suppress(WorkerLost):
                self.undefined = self.worker.run(GameLoop.undefined_names, None)
        self.look_for_library()

    def look_for_library(self) -> None:
        with self.while_there_is_time(), suppress(WorkerLost):
            self.uses_library |= self.worker.run(GameLoop.uses_our_agents, None)

    def note_fault(self, message: str | None) -> None:
        """A fault in a hidden test is noted without its message."""
        self._has_fault = True
        self._first_fault = self._first_fault or message

    @property
    def notes(self) -> list[str]:
        """The note on faults comes first, because it shows that the agent is broken and does not just play badly."""
        first = f" The first fault was: {self._first_fault}" if self._first_fault else ""
        faults = [f"Some games ended in a fault.{first}"] if self._has_fault else []
        return [*faults, *self.source.notes, *self._warnings]

    def shown(self, game: Recording) -> Recording:
        """If there is time, play the game again to record the agent's output and to find the line of any fault."""
        if not (game.fault and game.fault.needs_new_process):
            with self.while_there_is_time():
                named = NamedGame(game.deal)
                game = play_again(self.worker, named, game) or game
                game = diagnosed(self.source, named, game, self._allowance)
        return game
