"""What the game loop needs of a loaded agent, and what some agents can do beside that."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from wumpus.agents.faults import Fault, Place
from wumpus.agents.proofs import Reply
from wumpus.game.rules import PublicRules
from wumpus.game.vocabulary import Action, Outcome, Square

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
    """A loaded agent. Each method runs the agent's code, and raises `AgentError` if that goes wrong.

    The other classes in this module are capabilities. A player derives from those that it has.
    """

    decider: str  # the predicate or function that chooses actions, as messages name it
    warnings: Sequence[str] = ()

    @abstractmethod
    def begin(self, rules: PublicRules, seed: int) -> None:
        """Start a game. `seed` is for the agent's random numbers."""

    @abstractmethod
    def decide(self, senses: int) -> Action | None:
        """Choose the next action. None passes."""

    @abstractmethod
    def end(self, outcome: Outcome, score: int) -> None:
        """The game is over, and not by a fault of the agent's."""


class Restartable(ABC):
    """It can become a newly loaded agent. Any other player needs a new process for that."""

    @abstractmethod
    def restart(self) -> bool:
        """The result is False if that could not be done. The player must then not be used again."""


class Forkable(ABC):
    """A forked copy of its process can play. We must have no thread of our own running when the copy is made."""

    @abstractmethod
    def stop_own_threads(self) -> None: ...

    @abstractmethod
    def start_own_threads(self) -> None: ...


class Printing(ABC):
    """It holds back what the agent prints, or has streams of its own for that."""

    @abstractmethod
    def listen(self, listening: bool) -> None:
        """Write out all that was printed. From now on, do so at once if someone is listening."""


class Inspectable(ABC):
    """The agent's code and data can be looked at."""

    @abstractmethod
    def place_of_choice(self, action: Action) -> Place:
        """Where this action was chosen. It may have no line, unless the agent is observed."""

    @abstractmethod
    def memory(self) -> Memory:
        """All that the agent remembers."""

    @abstractmethod
    def drew_random(self) -> bool:
        """Whether this game may have drawn a random number that depends on its seed."""

    @abstractmethod
    def uses_our_agents(self) -> bool:
        """Whether it has loaded a bundled agent, or their library."""

    @abstractmethod
    def undefined_names(self) -> list[Fault]:
        """A fault for each name that the code is known to use and never to define."""


class KnowledgeBase(ABC):
    """The agent keeps facts, and proves its decisions from them."""

    @abstractmethod
    def fact_changes(self, from_nothing: bool) -> FactChanges | None:
        """How the facts have changed since the last call. None if they are too many to show."""

    @abstractmethod
    def explainer(self) -> "Explainer":
        """The agent must be observed."""

    @abstractmethod
    def prepare_saving(self) -> "Saver | None":
        """Just after `begin`: a way to save and restore the agent's state, if it is all within reach."""


class Questioned(ABC):
    """It can be asked what it concludes. A goal is text that says something of a square, in the agent's language."""

    @abstractmethod
    def usual_goals(self) -> dict[str, str]:
        """The goal of each claim that the agent defines under its usual name."""

    @abstractmethod
    def objection_to(self, goal: str) -> str:
        """Why this goal cannot be asked. It is empty if it can."""

    @abstractmethod
    def goal_about(self, goal: str, square: Square) -> str:
        """The goal, with this square filled in."""

    @abstractmethod
    def holds_of(self, goal: str, squares: list[Square]) -> list[Square]:
        """This runs the goal, so the agent may not be the same afterwards."""

    def proof_of(self, goal: str) -> Reply:
        """Of a goal with its square filled in. The agent must be observed."""
        return Reply()

    def is_file_of_rules(self) -> bool:
        return False

    def suppose(self, visited: list[Square], breezes: list[Square], stenches: list[Square]) -> None:
        """Set all that a file of rules has noticed."""
        raise NotImplementedError


class InOtherProcess:
    """The agent runs in a process of its own, whose time is the agent's time."""

    pid: int  # It may change at a restart.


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
