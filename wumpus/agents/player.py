"""The interface that the game loop needs from a loaded agent, and the optional capabilities that some agents have."""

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
    """The files that an agent's process writes, which can still be read after the process has died."""

    output: Path  # all that the agent prints
    stack_dump: Path  # where the agent is in its code. The parent asks for a dump by writing to this file.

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
        """Choose the next action, or return None to pass."""

    @abstractmethod
    def end(self, outcome: Outcome, score: int) -> None:
        """Tell the agent that the game is over. This is not called if the game ended with a fault."""


class Restartable(ABC):
    """A player that can return to its newly loaded state. Any other player needs a new process to start afresh."""

    @abstractmethod
    def restart(self) -> bool:
        """Start afresh. Return False if that failed, in which case the player must not be used again."""


class Forkable(ABC):
    """A player that can play in a forked copy of its process. Its own threads must be stopped during the fork."""

    @abstractmethod
    def stop_own_threads(self) -> None: ...

    @abstractmethod
    def start_own_threads(self) -> None: ...


class Printing(ABC):
    """A player that buffers what the agent prints, or that has its own streams for the agent's output."""

    @abstractmethod
    def listen(self, listening: bool) -> None:
        """Flush what the agent has printed. While `listening`, write further output without buffering it."""


class Inspectable(ABC):
    """A player whose agent's code and data can be inspected."""

    @abstractmethod
    def place_of_choice(self, action: Action) -> Place:
        """Where in the code this action was chosen. The line may be unknown, unless the agent is observed."""

    @abstractmethod
    def memory(self) -> Memory:
        """All that the agent remembers."""

    @abstractmethod
    def drew_random(self) -> bool:
        """Whether the agent may have drawn a random number that depends on this game's seed."""

    @abstractmethod
    def uses_our_agents(self) -> bool:
        """Whether the agent has loaded a bundled agent, or the bundled agents' library."""

    @abstractmethod
    def undefined_names(self) -> list[Fault]:
        """A fault for each name that the code is known to use and never to define."""


class KnowledgeBase(ABC):
    """A player whose agent keeps facts, and proves its decisions from them."""

    @abstractmethod
    def fact_changes(self, from_nothing: bool) -> FactChanges | None:
        """How the facts have changed since the last call, or None if there are too many facts to show."""

    @abstractmethod
    def explainer(self) -> "Explainer":
        """Return an object that explains the agent's decisions. The agent must be observed."""

    @abstractmethod
    def prepare_saving(self) -> "Saver | None":
        """Return a way to save and restore the agent's state, or None if some of that state cannot be saved.

        Call this just after `begin`.
        """


class Questioned(ABC):
    """A player that can be asked what its agent concludes.

    A goal is text, in the agent's language, that makes a claim about a square.
    """

    @abstractmethod
    def usual_goals(self) -> dict[str, str]:
        """For each claim that the agent defines under the claim's usual name, the goal that asks it."""

    @abstractmethod
    def objection_to(self, goal: str) -> str:
        """Return the reason why this goal cannot be asked, or an empty string if it can be asked."""

    @abstractmethod
    def goal_about(self, goal: str, square: Square) -> str:
        """The goal, with this square filled in."""

    @abstractmethod
    def holds_of(self, goal: str, squares: list[Square]) -> list[Square]:
        """Return the squares for which the goal holds. This runs the goal, which may change the agent's state."""

    def proof_of(self, goal: str) -> Reply:
        """Return the proof of a goal whose square is filled in. The agent must be observed."""
        return Reply()

    def is_file_of_rules(self) -> bool:
        return False

    def suppose(self, visited: list[Square], breezes: list[Square], stenches: list[Square]) -> None:
        """Replace everything that a file of rules has noticed with these visited squares, breezes and stenches."""
        raise NotImplementedError


class InOtherProcess:
    """A player whose agent runs in a separate process. That process's time counts as the agent's time."""

    pid: int  # the id of that process, which may change at a restart


class Explainer(ABC):
    @abstractmethod
    def last_decision(self) -> Reply: ...

    @abstractmethod
    def ask(self, goal: str) -> Reply:
        """Run the goal and return its proofs. Running the goal may change the agent's state."""


class Saver(ABC):
    @abstractmethod
    def save(self, slot: int) -> None: ...

    @abstractmethod
    def restore(self, slot: int) -> None: ...

    @abstractmethod
    def is_complete(self) -> bool:
        """Whether `save` still captures all of the agent's state."""
