"""What the game loop needs of a loaded agent, whatever its language or course."""

import os
from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from wumpus.agents.faults import Fault, Place
from wumpus.agents.proofs import Reply
from wumpus.game.rules import PublicRules
from wumpus.game.vocabulary import Action

FactChanges = tuple[list[str], list[str]]  # added, removed
Memory = list[tuple[str, str]]  # each fact or variable: its name, and its whole text


class LogFiles(NamedTuple):
    """What an agent's process writes that outlives it."""

    output: Path  # all that the agent prints
    stack_dump: Path  # where it is in its code. The parent asks for that by writing here first.

    @classmethod
    def inside(cls, folder: Path) -> "LogFiles":
        return cls(folder / "output", folder / "stack_dump")


class Player(ABC):
    """An agent, loaded into this process. The first three methods run its code, and may raise `AgentError`."""

    decider: str  # the predicate or function that chooses actions, as messages name it
    warnings: Sequence[str] = ()

    @abstractmethod
    def begin(self, rules: PublicRules, seed: int) -> None:
        """Start a game. `seed` is for the agent's random numbers."""

    @abstractmethod
    def decide(self, senses: int) -> Action | None: ...

    def end(self, score: int) -> None:  # noqa: B027 - few agents want to know
        """The game is over."""

    @abstractmethod
    def place_of_choice(self, action: Action) -> Place:
        """Where this action was chosen. It may have no line, unless the agent is observed."""

    @abstractmethod
    def listen(self, listening: bool) -> None:
        """Write out all that was printed. From now on, do so at once if someone is listening."""

    @abstractmethod
    def memory(self) -> Memory:
        """All that the agent remembers."""

    def redirect_output(self, file: int | None) -> None:
        """Send all that this process prints to an open file, or nowhere."""
        with Path(os.devnull).open("w") as nowhere:
            for descriptor in (1, 2):
                os.dup2(nowhere.fileno() if file is None else file, descriptor)

    def fingerprint(self) -> str | None:
        """Equal only for equal states of the agent, in any process. None if its state cannot be compared."""
        return None

    def take_snapshot(self) -> None:  # noqa: B027
        """Before any game."""

    def restore_snapshot(self) -> bool:
        """False if something has changed that cannot be put back."""
        return False

    def drew_random(self) -> bool:
        """Whether this game may have drawn a random number that depends on its seed."""
        return True

    @abstractmethod
    def uses_our_agents(self) -> bool:
        """Whether it has loaded a bundled agent, or their library."""

    def missed_its_seed(self) -> bool:
        """Whether this game drew random numbers that were not seeded. The next one's will be."""
        return False

    def fact_changes(self, from_nothing: bool = False) -> FactChanges | None:
        """How the knowledge base has changed since the last call. None if there is none to show."""
        return None

    def undefined_names(self) -> list[Fault]:
        """A fault for each name that the code uses and never defines."""
        return []

    def explainer(self) -> "Explainer":
        """Of a Prolog agent that is observed."""
        raise NotImplementedError

    def prepare_saving(self) -> "Saver | None":
        """Just after `begin`: a way to save and restore the agent's state, if it is all within reach."""
        return None


class Explainer(ABC):
    @abstractmethod
    def last_decision(self) -> Reply: ...

    @abstractmethod
    def ask(self, goal: str) -> Reply:
        """This runs the goal, so the agent may not be the same afterwards."""


class Saver(ABC):
    @abstractmethod
    def save(self, slot: int) -> None: ...

    @abstractmethod
    def restore(self, slot: int) -> None: ...

    @abstractmethod
    def is_complete(self) -> bool:
        """Whether the agent still keeps nothing that `save` misses."""
