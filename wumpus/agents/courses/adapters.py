"""Adapters for Python agents from UC Irvine's and Larry Holder's simulators. docs/other-simulators.md has more."""

import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

from wumpus.agents.agent import Agent
from wumpus.agents.courses.stand_ins import HOLDER_WORDS, IRVINE_WORDS, HolderPercept, IrvineAgent, Keyboard
from wumpus.agents.python.player import PythonPlayer
from wumpus.agents.python.seeding import Seeding
from wumpus.agents.source import Source
from wumpus.game.rules import PublicRules
from wumpus.game.vocabulary import ACTIONS, PERCEPTS, Action, Percept

_FLAGS = [tuple(percept in percepts for percept in Percept) for percepts in PERCEPTS]


def course_player(source: Source, seeding: Seeding, module: ModuleType) -> PythonPlayer | None:
    """The adapter for what this module defines, if it is a course's agent."""

    def named(default: str) -> Any:
        kind = getattr(module, source.class_name or default, None)
        return None if isinstance(kind, type) and issubclass(kind, Agent) else kind

    if hasattr(named("MyAI"), "getAction"):
        return _Irvine(source, seeding, named("MyAI"))
    if hasattr(module, "PyAgent_Process") and not source.class_name:
        return _HolderFunctions(source, seeding, module)
    if hasattr(named("Agent"), "Process"):
        return _HolderClass(source, seeding, named("Agent"))
    return None


class _CoursePlayer(PythonPlayer):
    def guarded(self, function: Callable[[Any], Action | None], argument: object) -> Action | None:
        Keyboard.asked = 0
        return super().guarded(function, argument)


class _Irvine(_CoursePlayer):
    method = "getAction"

    def __init__(self, source: Source, seeding: Seeding, kind: Any) -> None:
        super().__init__(source, seeding, kind)
        self._kind = kind
        theirs = getattr(sys.modules.get("Agent"), "Agent", kind)  # the agent may have come with its own copy
        members = getattr(theirs, "Action", IrvineAgent.Action)
        self._actions = {id(getattr(members, w)): a for w, a in zip(IRVINE_WORDS, Action, strict=True)}

    def start(self, rules: PublicRules) -> None:
        self.agent = self._kind()

    def choose(self, senses: int) -> Action | None:
        return self._actions.get(id(self.agent.getAction(*_FLAGS[senses])))  # any other answer passes


class _Holder(_CoursePlayer):
    def action(self, answer: object) -> Action:
        if isinstance(answer, int) and 0 <= answer < len(ACTIONS):
            return ACTIONS[answer]
        raise self.unknown(answer, [f"Action.{word}" for word in HOLDER_WORDS])

    def tell(self, name: str, *arguments: object) -> None:
        if function := getattr(self.agent, name, None):
            function(*arguments)


class _HolderFunctions(_Holder):
    method = "PyAgent_Process"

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
    method = "Process"

    def __init__(self, source: Source, seeding: Seeding, kind: Any) -> None:
        super().__init__(source, seeding, kind)
        self._kind = kind

    def start(self, rules: PublicRules) -> None:
        self.agent = self._kind()  # one object keeps its map between tries, so a new world needs a new one
        self.tell("Initialize")

    def choose(self, senses: int) -> Action:
        return self.action(self.agent.Process(HolderPercept(*_FLAGS[senses])))

    def end(self, score: int) -> None:
        self.guarded(lambda score: self.tell("GameOver", score), score)
