"""How each kind of Python agent is found and called: ours, UC Irvine's and Larry Holder's."""

import builtins
import enum
import inspect
import sys
from abc import ABC, abstractmethod
from collections.abc import Sequence
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from wumpus.agents import Agent
from wumpus.game.rules import PublicRules
from wumpus.game.vocabulary import ACTIONS, PERCEPTS, Action, Percept
from wumpus.host.faults import load_error
from wumpus.host.language import Dialect
from wumpus.host.python import python_dialect, python_outlines
from wumpus.host.source import Source
from wumpus.wording import did_you_mean, listed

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


_NAMED = {action.value: action for action in Action}
_FLAGS = [tuple(percept in percepts for percept in Percept) for percepts in PERCEPTS]


class NoAction(Exception):
    """The agent's answer is not an action. `words` are this agent's names for the actions, in the order of `Action`."""

    def __init__(self, answer: object, words: Sequence[str]) -> None:
        # Stop tracing: the line that chose the answer is known by now, and `repr` may run more of the agent's code.
        sys.setprofile(None)
        self.text = answer if isinstance(answer, str) else repr(answer)
        self.is_missing, self.words = answer is None, words


class Adapter:
    """Calls a `wumpus.Agent`. The subclasses call agents that were written for the course simulators."""

    method = "process"

    def __init__(self, agent: Any) -> None:
        self.agent = self._loaded = agent  # If a course agent's class was loaded, each game gets a new object of it.

    def start(self, rules: PublicRules) -> None:
        self.agent.game_rules = rules
        self.agent.reset()

    def choose(self, senses: int) -> Action | None:
        answer = self.agent.process(PERCEPTS[senses])
        if isinstance(answer, str) and (action := _NAMED.get(answer) or _NAMED.get(answer.lower())):
            return action
        raise NoAction(answer, ACTIONS)

    def finish(self, score: int) -> None:
        """Only Holder's agents are told that the game is over."""


def course_adapter(module: ModuleType, class_name: str | None) -> Adapter | None:
    """Return an adapter for the module's agent if it was written for a course simulator, and otherwise None."""

    def named(default: str) -> Any:
        kind = getattr(module, class_name or default, None)
        return None if isinstance(kind, type) and issubclass(kind, Agent) else kind

    if hasattr(kind := named("MyAI"), "getAction"):
        return _Irvine(kind)
    if hasattr(module, "PyAgent_Process") and not class_name:
        return _HolderFunctions(module)
    if hasattr(kind := named("Agent"), "Process"):
        return _HolderClass(kind)
    return None


class _Irvine(Adapter):
    method = "getAction"

    def __init__(self, kind: Any) -> None:
        super().__init__(kind)
        theirs = getattr(sys.modules.get("Agent"), "Agent", kind)  # The agent may have come with its own Agent.py.
        members = getattr(theirs, "Action", IrvineAgent.Action)
        self._actions = {id(getattr(members, word)): action for word, action in zip(IRVINE_WORDS, ACTIONS, strict=True)}

    def start(self, rules: PublicRules) -> None:
        self.agent = self._loaded()

    def choose(self, senses: int) -> Action | None:
        return self._actions.get(id(self.agent.getAction(*_FLAGS[senses])))  # Any other answer is a pass.


class _Holder(Adapter):
    def action(self, answer: object) -> Action:
        if isinstance(answer, int) and 0 <= answer < len(ACTIONS):
            return ACTIONS[answer]
        raise NoAction(answer, [f"Action.{word}" for word in HOLDER_WORDS])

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

    def finish(self, score: int) -> None:
        self.tell("PyAgent_GameOver", score)
        self.tell("PyAgent_Destructor")


class _HolderClass(_Holder):
    method = "Process"

    def start(self, rules: PublicRules) -> None:
        self.agent = self._loaded()  # Holder's agents keep their map between tries, so each world needs a new object.
        self.tell("Initialize")

    def choose(self, senses: int) -> Action:
        return self.action(self.agent.Process(HolderPercept(*_FLAGS[senses])))

    def finish(self, score: int) -> None:
        self.tell("GameOver", score)


def agent_class(source: Source, module: ModuleType) -> type:
    classes = {name: each for name, each in vars(module).items() if isinstance(each, type) and each is not Agent}
    if source.class_name:
        if source.class_name not in classes:
            hint = did_you_mean(source.class_name, classes)
            raise load_error(source.place(), f"there is no class `{source.class_name}` in this file.{hint}")
        return classes[source.class_name]
    agents = list(dict.fromkeys(each for each in classes.values() if issubclass(each, Agent)))
    agents = [each for each in agents if each.__module__ == module.__name__] or agents
    agents = [each for each in agents if not any(other is not each and issubclass(other, each) for other in agents)]
    if len(agents) > 1:
        names = [each.__name__ for each in agents]
        raise load_error(
            source.place(), f"this file has several agents: {listed(names)}. Name one, as in {source.shown}:{names[0]}"
        )
    if not agents:
        if misnamed := [name for name, each in classes.items() if "getAction" in vars(each) and name != "Agent"]:
            raise load_error(source.place(), f"a UC Irvine agent's class must be called MyAI, not {misnamed[0]}.")
        near = [name for name, each in classes.items() if hasattr(each, "process")]
        hint = "Write a subclass with the methods reset() and process()."
        if near:
            hint = f"Did you mean `class {near[0]}(wumpus.Agent)`?"
        raise load_error(source.place(), f"no class in this file is a subclass of wumpus.Agent. {hint}")
    return agents[0]


def check_methods(source: Source, kind: Any) -> None:
    own = [name for name in dir(kind) if not name.startswith("_") and not hasattr(Agent, name)]
    if getattr(kind, "process", Agent.process) is Agent.process:
        hint = did_you_mean("process", own).replace("Did you mean", "Is it the method that you called")
        raise load_error(source.place(), f"{kind.__name__} has no method process(self, percepts).{hint}")
    for name, arguments in (("reset", ["self"]), ("process", ["self", "percepts"])):
        method = inspect.getattr_static(kind, name, None)
        try:
            if inspect.isfunction(method):
                inspect.signature(method).bind(*arguments)
        except TypeError:
            place = source.place(method.__code__.co_filename, method.__code__.co_firstlineno)
            raise load_error(place, f"{name}() must take the arguments ({', '.join(arguments)}).") from None
