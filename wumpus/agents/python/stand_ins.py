"""Stand-ins for the modules of the course simulators, for agents that are handed in without those modules."""

import builtins
import enum
import sys
from abc import ABC, abstractmethod
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType

from wumpus.agents.outline import Dialect
from wumpus.agents.python.outline import python_dialect, python_outlines
from wumpus.agents.source import Source
from wumpus.game.vocabulary import Percept

# Each simulator's names for the actions, in the order of `Action`. Holder numbers the actions as we do.
IRVINE_WORDS = ("FORWARD", "TURN_LEFT", "TURN_RIGHT", "GRAB", "SHOOT", "CLIMB")
HOLDER_WORDS = ("GOFORWARD", "TURNLEFT", "TURNRIGHT", "GRAB", "SHOOT", "CLIMB")

_MOST_INPUTS = 1000  # An agent that calls input() more often than this in one decision is waiting for a real answer.


class IrvineAgent(ABC):
    Action = enum.Enum("Action", ["TURN_LEFT", "TURN_RIGHT", "FORWARD", "SHOOT", "GRAB", "CLIMB"])

    @abstractmethod
    def getAction(self, stench: bool, breeze: bool, glitter: bool, bump: bool, scream: bool) -> object: ...


class HolderPercept:
    def __init__(self, *values: bool) -> None:
        self.set_percept(*values)

    def set_percept(
        self,
        stench: bool = False,
        breeze: bool = False,
        glitter: bool = False,
        bump: bool = False,
        scream: bool = False,
    ) -> None:
        self.stench, self.breeze, self.glitter, self.bump, self.scream = stench, breeze, glitter, bump, scream

    def __str__(self) -> str:
        return ", ".join(f"{name}={getattr(self, name)}" for name in Percept)


_MODULES: dict[str, dict[str, object]] = {
    "Agent": {"Agent": IrvineAgent},
    "Action": {word: number for number, word in enumerate(HOLDER_WORDS)},
    "Percept": {"Percept": HolderPercept},
    "Orientation": {word: number for number, word in enumerate(("RIGHT", "UP", "LEFT", "DOWN"))},
}


class _StandInFinder(MetaPathFinder, Loader):
    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in _MODULES else None

    def exec_module(self, module: ModuleType) -> None:
        vars(module).update(_MODULES[module.__name__])


class Keyboard:
    """Replaces `input()`, and returns an empty line.

    Course agents are often handed in with an `input()` call that paused them for debugging.
    """

    asked = 0  # the number of calls to input() in this decision

    @classmethod
    def input(cls, prompt: object = "", /) -> str:
        cls.asked += 1
        if cls.asked > _MOST_INPUTS:
            raise EOFError
        print(prompt, end="")
        return ""


def supply_stand_ins(source: Source) -> None:
    """Let an agent import its simulator's modules. If the agent has its own copy of a module, that copy is used."""
    assert source.path
    finder, base = _StandInFinder(), source.path.with_name("Agent.py")
    sys.meta_path.append(finder)
    found = {} if source.is_bundled else python_outlines([source.path])
    if found and python_dialect(source, found[source.path]) is Dialect.COURSE:
        builtins.input = Keyboard.input
        is_classmates_agent = any(each.dialect for each in python_outlines([base]).values())
        if "MyAI" in found[source.path].defines and is_classmates_agent:
            finder.exec_module(sys.modules.setdefault("Agent", ModuleType("Agent")))
