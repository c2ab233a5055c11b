"""What the arena needs of a loaded agent, whatever its language or course."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

from wumpus.cave.rules import PublicRules
from wumpus.cave.words import Action, Outcome
from wumpus.text import did_you_mean, listed, shorten

MAX_FACTS = 20_000  # of one predicate; an agent with more is shown without them

FactChanges = tuple[list[str], list[str]]  # added, removed

# What people call each action, in the order of `Action`.
_ALSO_CALLED = (
    ("forward", "goforward", "moveforward", "move", "go", "walk", "advance", "step", "ahead", "up"),
    ("left", "turnleft", "rotateleft"),
    ("right", "turnright", "rotateright"),
    ("take", "grab", "pick", "pickup", "get", "collect"),
    ("fire", "shoot", "arrow", "kill"),
    ("climb", "exit", "leave", "escape", "quit", "out", "climbout"),
)


class Fault(Exception):
    """The agent lost the game by its own fault. The message starts with its file and line."""

    def __init__(self, outcome: Outcome, message: str, answer: str | None = None, costly: bool = False) -> None:
        super().__init__(outcome, message, answer, costly)
        self.outcome = outcome
        self.message = message
        self.answer = answer  # what it chose, if that was no action
        self.costly = costly  # it took a process or all its memory to get here


def unknown_action(chooser: str, answer: str, words: Sequence[str], hint: str = "") -> Fault:
    """The fault of answering with something that is not among `words`, the actions in the agent's dialect."""
    answer = shorten(answer)
    letters = "".join(filter(str.isalpha, answer.lower()))
    meant = [word for word, names in zip(words, _ALSO_CALLED, strict=True) if letters in names]
    hint = hint or did_you_mean(meant[0] if meant else answer, words) or f" The actions are {listed(words)}."
    return Fault(Outcome.ILLEGAL, f"{chooser} chose `{answer}`, which is not an action.{hint}", answer)


class Player(ABC):
    """An agent, loaded into this process. The first three methods run its code, and may raise `Fault`."""

    warnings: Sequence[str] = ()

    @abstractmethod
    def begin(self, rules: PublicRules, seed: int) -> None:
        """Start a game. `seed` is for the agent's random numbers."""

    @abstractmethod
    def decide(self, senses: int) -> Action | None: ...

    def end(self, score: int) -> None:  # noqa: B027 - few agents want to know
        """The game is over."""

    @abstractmethod
    def chooser(self, action: Action) -> str:
        """The file, line and name of the code that chose this action, as the subject of a sentence."""

    @abstractmethod
    def listen(self, listening: bool) -> None:
        """Write out all that was printed. From now on, do so at once if someone is listening."""

    @abstractmethod
    def state(self) -> list[str]:
        """All that the agent remembers, as lines of text."""

    @abstractmethod
    def used_chance(self) -> bool:
        """Whether this game has drawn a random number that depends on its seed."""

    def fact_changes(self, from_nothing: bool = False) -> FactChanges | None:
        """How the knowledge base has changed since the last call. None if there is none to show."""
        return None

    def undefined_names(self) -> list[str]:
        """A message for each name that the code uses and never defines."""
        return []

    def prepare_saving(self) -> "Saver | None":
        """Just after `begin`: a way to save and restore the agent's state, if it is all within reach."""
        return None


class Saver(ABC):
    @abstractmethod
    def save(self, slot: int) -> None: ...

    @abstractmethod
    def restore(self, slot: int) -> None: ...

    @abstractmethod
    def is_complete(self) -> bool:
        """Whether the agent still keeps nothing that `save` misses."""
