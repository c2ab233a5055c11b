"""Adapters for Python agents from UC Irvine's and Larry Holder's simulators. docs/other-simulators.md has more."""

import builtins
import enum
import sys
from abc import ABC, abstractmethod
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType, SimpleNamespace
from typing import Any

from wumpus.agents.agent import Agent
from wumpus.agents.chance import Chance
from wumpus.agents.python_player import PythonPlayer
from wumpus.agents.recognising import Outline, is_from_course
from wumpus.agents.source import Source
from wumpus.cave.rules import PublicRules
from wumpus.cave.words import PERCEPTS, Action, Percept

# Their words for our actions, in the order of `Action`.
_IRVINE_WORDS = ("FORWARD", "TURN_LEFT", "TURN_RIGHT", "GRAB", "SHOOT", "CLIMB")
_HOLDER_WORDS = ("GOFORWARD", "TURNLEFT", "TURNRIGHT", "GRAB", "SHOOT", "CLIMB")

_FLAGS = [tuple(percept in percepts for percept in Percept) for percepts in PERCEPTS]
_ACTIONS = tuple(Action)


def course_player(source: Source, chance: Chance, module: ModuleType) -> PythonPlayer | None:
    """The adapter for what this module defines, if it is a course's agent."""

    def named(default: str) -> Any:
        kind = getattr(module, source.class_name or default, None)
        return None if isinstance(kind, type) and issubclass(kind, Agent) else kind

    if hasattr(named("MyAI"), "getAction"):
        return _Irvine(source, chance, named("MyAI"))
    if hasattr(module, "PyAgent_Process") and not source.class_name:
        return _HolderFunctions(source, chance, module)
    if hasattr(named("Agent"), "Process"):
        return _HolderClass(source, chance, named("Agent"))
    return None


def _press_enter(prompt: object = "", /) -> str:
    """Course agents are often handed in with an `input()` that paused them for debugging."""
    print(prompt, end="")
    return ""


class _Irvine(PythonPlayer):
    decider = "getAction"

    def __init__(self, source: Source, chance: Chance, kind: Any) -> None:
        super().__init__(source, chance, kind)
        self._kind = kind
        theirs = getattr(sys.modules.get("Agent"), "Agent", kind)  # the agent may have come with its own copy
        members = getattr(theirs, "Action", _IrvineAgent.Action)
        self._actions = {id(getattr(members, w)): a for w, a in zip(_IRVINE_WORDS, Action, strict=True)}

    def start(self, rules: PublicRules) -> None:
        self.agent = self._kind()

    def choose(self, senses: int) -> Action | None:
        return self._actions.get(id(self.agent.getAction(*_FLAGS[senses])))  # any other answer passes


class _Holder(PythonPlayer):
    def action(self, answer: object) -> Action:
        if isinstance(answer, int) and 0 <= answer < len(_ACTIONS):
            return _ACTIONS[answer]
        raise self.unknown(answer, [f"Action.{word}" for word in _HOLDER_WORDS])

    def tell(self, name: str, *arguments: object) -> None:
        if function := getattr(self.agent, name, None):
            function(*arguments)


class _HolderFunctions(_Holder):
    decider = "PyAgent_Process"

    def start(self, rules: PublicRules) -> None:
        self.tell("PyAgent_Constructor")
        self.tell("PyAgent_Initialize")

    def choose(self, senses: int) -> Action:
        return self.action(self.agent.PyAgent_Process(*map(int, _FLAGS[senses])))

    def end(self, score: int) -> None:
        self.guarded(self._game_over, score)

    def _game_over(self, score: int) -> None:
        self.tell("PyAgent_GameOver", score)
        self.tell("PyAgent_Destructor")


class _HolderClass(_Holder):
    decider = "Process"

    def __init__(self, source: Source, chance: Chance, kind: Any) -> None:
        super().__init__(source, chance, kind)
        self._kind = kind

    def start(self, rules: PublicRules) -> None:
        self.agent = self._kind()  # one object keeps its map between tries, so a new world needs a new one
        self.tell("Initialize")

    def choose(self, senses: int) -> Action:
        return self.action(self.agent.Process(SimpleNamespace(**dict(zip(Percept, _FLAGS[senses], strict=True)))))

    def end(self, score: int) -> None:
        self.guarded(lambda score: self.tell("GameOver", score), score)


class _IrvineAgent(ABC):
    Action = enum.Enum("Action", ["TURN_LEFT", "TURN_RIGHT", "FORWARD", "SHOOT", "GRAB", "CLIMB"])

    @abstractmethod
    def getAction(self, stench: bool, breeze: bool, glitter: bool, bump: bool, scream: bool) -> object: ...


_HELPERS: dict[str, dict[str, object]] = {
    "Agent": {"Agent": _IrvineAgent},
    "Action": {word: number for number, word in enumerate(_HOLDER_WORDS)},
    "Percept": {"Percept": type("Percept", (), dict.fromkeys(Percept, False))},
    "Orientation": {word: number for number, word in enumerate(("RIGHT", "UP", "LEFT", "DOWN"))},
}


class _HelperFinder(MetaPathFinder, Loader):
    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in _HELPERS else None

    def exec_module(self, module: ModuleType) -> None:
        vars(module).update(_HELPERS[module.__name__])


def supply_helpers(source: Source, text: str) -> None:
    """Let an agent import its simulator's modules. A copy beside the agent is found first."""
    assert source.path
    finder = _HelperFinder()
    sys.meta_path.append(finder)
    if is_from_course(source):
        builtins.input = _press_enter
    if "getAction" in text and Outline(source.path.with_name("Agent.py")).dialect:  # that is a classmate's agent
        finder.exec_module(sys.modules.setdefault("Agent", ModuleType("Agent")))
