"""The interface that the game loop needs from a loaded agent, and the proofs that it may give."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, TypeVar

from wumpus.game.rules import PublicRules
from wumpus.game.vocabulary import Action, Outcome, Square
from wumpus.host.faults import Fault, Place


@dataclass(frozen=True)
class Proof:
    """The proof of one goal.

    `file` and `line` locate the clause that was used. For an asserted fact, `step` is the step that asserted it, where
    0 is the reset.
    """

    goal: str
    file: str | None
    line: int | None
    step: int | None
    folded: str | None  # describes the part of the proof below this goal that was left out
    chose: bool  # whether the action was bound in this goal or in a goal below it
    children: list["Proof"]
    last_line: int | None = None  # where the clause ends


@dataclass(frozen=True)
class Failure:
    """The goal at which a clause failed. `failures` says where that goal's own clauses failed."""

    goal: str
    file: str | None
    line: int | None
    note: str | None
    failures: list["Failure"]
    last_line: int | None = None  # where the clause ends


@dataclass(frozen=True)
class Answer:
    goal: str
    proof: Proof


@dataclass(frozen=True)
class Reply:
    """The explanation of a decision or a query. `note` says why the list of answers may be incomplete."""

    answers: list[Answer] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)
    note: str | None = None
    plan_step: int | None = None  # if this decision only followed a stored plan, the step that made the plan


T = TypeVar("T")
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
    """A loaded agent. A method that runs the agent's code raises `AgentError` if that goes wrong.

    Every player can play. The other methods have defaults for an agent that cannot do more.
    """

    decider: str  # the predicate or function that chooses actions, as messages name it
    warnings: Sequence[str] = ()
    pid: int | None = None  # the agent's own process, if it has one. That process's time is the agent's time.

    # Playing

    @abstractmethod
    def begin(self, rules: PublicRules, seed: int) -> None:
        """Start a game. `seed` is for the agent's random numbers."""

    @abstractmethod
    def decide(self, senses: int) -> Action | None:
        """Choose the next action, or return None to pass."""

    def end(self, outcome: Outcome, score: int) -> None:
        """Tell the agent that the game is over. This is not called if the game ended with a fault."""

    def listen(self, listening: bool) -> None:
        """Flush what the agent has printed. While `listening`, write further output without buffering it."""

    # Starting afresh

    def undoably(self, play: Callable[[], T]) -> T:
        """Call `play`, which uses the other methods, so that `restart` can undo what it does to the agent."""
        return play()

    def restart(self) -> bool:
        """Return to the newly loaded state. If that fails, return False: the player must not be used again.

        A program that we cannot look into is trusted to forget the last game at its reset.
        """
        return True

    # Looking into the agent

    def place_of_choice(self, action: Action) -> Place | None:
        """Where in the code this action was chosen. The line may be unknown, unless the agent is observed."""
        return None

    def memory(self) -> Memory:
        """All that the agent remembers."""
        return []

    def drew_random(self) -> bool:
        """Whether the agent was seen to draw a random number that depends on this game's seed."""
        return False

    def uses_our_agents(self) -> bool:
        """Whether the agent has loaded a bundled agent, or the bundled agents' library."""
        return False

    def undefined_names(self) -> list[Fault]:
        """A fault for each name that the code is known to use and never to define."""
        return []

    def fact_changes(self, from_nothing: bool) -> FactChanges | None:
        """How the facts have changed since the last call, or None if there are no facts, or too many to show."""
        return None

    def saver(self) -> "Saver | None":
        """A way to save and restore the agent's state, if all of it can be saved. Call this just after `begin`."""
        return None

    # Asking the agent. A goal is text, in the agent's language, that makes a claim about a square.

    def usual_goals(self) -> dict[str, str]:
        """For each claim that the agent defines under the claim's usual name, the goal that asks it."""
        return {}

    def objection_to(self, goal: str) -> str:
        """Return the reason why this goal cannot be asked, or an empty string if it can be asked."""
        return "Only a Prolog or a Python agent can be asked what it concludes."

    def goal_about(self, goal: str, square: Square) -> str:
        """The goal, with this square filled in."""
        return goal

    def values_of(self, goal: str, is_chance: bool, squares: list[Square]) -> list[float | None]:
        """For each square: None if the goal does not hold, and otherwise the chance that it gives, or else 1."""
        return []

    def proof_of(self, goal: str) -> Reply:
        """Run a goal of an observed agent, and return its proofs. A goal that cannot be run gets only a `note`."""
        return Reply()

    def last_decision(self) -> Reply:
        """The proof of an observed agent's latest decision."""
        return Reply()

    def is_file_of_rules(self) -> bool:
        return False

    def suppose(self, tried: list[tuple[Square, int]]) -> None:
        """Replace all that a file of rules has noticed with the senses of these squares, of which home is the first."""


class Saver(ABC):
    @abstractmethod
    def save(self, slot: int) -> None: ...

    @abstractmethod
    def restore(self, slot: int) -> None: ...

    @abstractmethod
    def is_complete(self) -> bool:
        """Whether `save` still captures all of the agent's state."""
