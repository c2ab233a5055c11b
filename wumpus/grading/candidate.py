"""The agent that is being marked: its worker, its time allowance, and the notes that belong to no single test."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from wumpus.agents.faults import LoadError, Place
from wumpus.agents.source import Source
from wumpus.game.named_game import NamedGame
from wumpus.grading.allowance import Allowance
from wumpus.workers.game_loop import GameLoop
from wumpus.workers.recording import Recording
from wumpus.workers.replaying import diagnosed, play_again
from wumpus.workers.worker import Worker, WorkerLost


class Candidate:
    def __init__(self, source: Source, time_limit: float, allowance: Allowance) -> None:
        self.source, self._allowance = source, allowance
        self.worker = Worker(source, time_limit, allowance)
        self.undefined: list[str] = []  # a message for each name that the agent calls but does not define
        self.uses_library = False
        self._warnings: list[str] = []
        self._has_fault = False
        self._first_fault: str | None = None  # the message of the first fault in a visible test

    @contextmanager
    def while_there_is_time(self) -> Iterator[None]:
        with self._allowance.while_it_lasts(self.worker):
            yield

    def load(self) -> None:
        if problem := self.source.problem:
            raise LoadError(problem._replace(place=Place(self.source.name)))
        with self.while_there_is_time():
            self.worker.start()
            self._warnings = self.worker.warnings
            with suppress(WorkerLost):
                self.undefined = list(map(str, self.worker.run(GameLoop.undefined_names, None)))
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
