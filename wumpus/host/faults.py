"""What an agent did wrong, as data. The message is for people: no code reads it."""

import signal
from collections.abc import Sequence
from enum import StrEnum, auto
from typing import NamedTuple

from wumpus.errors import WumpusError
from wumpus.game.vocabulary import Action, Outcome
from wumpus.wording import did_you_mean, listed, shorten

LONGEST_MESSAGE = 1200  # characters

# Other words that people use for each action.
_ALSO_CALLED = {
    Action.FORWARD: "goforward moveforward move go walk advance step ahead up",
    Action.LEFT: "turnleft rotateleft",
    Action.RIGHT: "turnright rotateright",
    Action.TAKE: "grab pick pickup get collect",
    Action.FIRE: "shoot arrow kill",
    Action.CLIMB: "exit leave escape quit out climbout",
}


class FaultKind(StrEnum):
    LOAD = auto()  # the file has an error, or no agent
    UNDEFINED = auto()  # the agent called a predicate that is not defined
    FAILED = auto()
    EXCEPTION = auto()
    EXIT = auto()  # the agent called halt or exit, but its process is still running
    MEMORY = auto()
    PROCESS_ENDED = auto()
    TIMEOUT = auto()
    UNKNOWN_ACTION = auto()
    IMPOSSIBLE_ACTION = auto()
    UNAVAILABLE = auto()  # a fault only in an isolated agent, which must not be able to end a class's batch


class Place(NamedTuple):
    """A line or a column that is not known is 0."""

    file: str
    line: int = 0
    column: int = 0

    def __str__(self) -> str:
        return ":".join([self.file, *(str(number) for number in self[1:] if number and self.line)])


class Fault(NamedTuple):
    kind: FaultKind
    place: Place
    message: str
    subject: str = ""  # the predicate that is undefined, the type of the exception, or the answer

    def __str__(self) -> str:
        return f"{self.place}: {self.message}"

    @property
    def outcome(self) -> Outcome:
        if self.kind in (FaultKind.UNKNOWN_ACTION, FaultKind.IMPOSSIBLE_ACTION):
            return Outcome.ILLEGAL
        return Outcome.TIMEOUT if self.kind is FaultKind.TIMEOUT else Outcome.CRASHED

    @property
    def needs_new_process(self) -> bool:
        return self.kind in (FaultKind.MEMORY, FaultKind.PROCESS_ENDED, FaultKind.TIMEOUT)


class AgentError(Exception):
    """A call to the agent went wrong, which loses the game."""

    def __init__(self, fault: Fault) -> None:
        super().__init__(fault)
        self.fault = fault


class AgentLost(Exception):
    """The agent's process has ended, or has sent something unreadable, so its worker cannot be used again.

    The message says what happened.
    """


class LoadError(WumpusError):
    """The agent's own code keeps it from loading."""

    def __init__(self, *faults: Fault) -> None:
        super().__init__(*faults)
        self.faults = faults

    def __str__(self) -> str:
        return "\n".join(map(str, self.faults))


def load_error(place: Place, message: str) -> LoadError:
    return LoadError(Fault(FaultKind.LOAD, place, message))


def is_missing_package(fault: Fault) -> bool:
    """Whether the agent needs a package that this machine lacks. Only the teacher knows whether it was allowed."""
    return fault.subject == "ModuleNotFoundError"


def timeout(place: Place, time_limit: float) -> Fault:
    return Fault(FaultKind.TIMEOUT, place, f"no answer within {time_limit:g} s. Is there an endless loop?")


def asleep(place: Place, seconds: float) -> Fault:
    return Fault(FaultKind.TIMEOUT, place, f"no answer after {seconds:g} s of sleep. Is the agent stuck waiting?")


def over_budget(place: Place, seconds: float) -> Fault:
    return Fault(FaultKind.TIMEOUT, place, f"the game took more than its {seconds:g} s.", "game")


def how_it_ended(status: int | None) -> str:
    """Describe how the agent's process ended, given its exit status. None means that it only stopped answering."""
    if status is None:
        return "the agent closed the pipe to the simulator."
    if status < 0:
        return f"the agent's process crashed: {signal.strsignal(-status)} (signal {-status})."
    if status >= 0xC000_0000:
        return f"the agent's process crashed, with Windows's status 0x{status:X}."
    return f"the agent ended its process, with exit status {status}."


def unknown_action(place: Place, decider: str, answer: str, words: Sequence[str], hint: str = "") -> Fault:
    """Make the fault for an answer that is not an action.

    `words` are this agent's names for the actions, in the order of `Action`.
    """
    answer = shorten(answer)
    letters = "".join(filter(str.isalpha, answer.lower()))
    meant = [word for word, a in zip(words, Action, strict=True) if letters in (a, *_ALSO_CALLED[a].split())]
    hint = hint or did_you_mean(meant[0] if meant else answer, words) or f" The actions are {listed(words)}."
    return Fault(FaultKind.UNKNOWN_ACTION, place, f"{decider} chose `{answer}`, which is not an action.{hint}", answer)
