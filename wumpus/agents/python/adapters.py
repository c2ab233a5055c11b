"""How each kind of Python agent is called: ours, UC Irvine's and Larry Holder's. docs/other-simulators.md has more."""

import sys
from collections.abc import Sequence
from types import ModuleType
from typing import Any

from wumpus.agents.agent import Agent
from wumpus.agents.python.stand_ins import HOLDER_WORDS, IRVINE_WORDS, HolderPercept, IrvineAgent
from wumpus.game.rules import PublicRules
from wumpus.game.vocabulary import ACTIONS, PERCEPTS, Action, Percept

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
        self.agent = agent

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


def _actions_by_identity(members: object) -> dict[int, Action]:
    return {id(getattr(members, word)): action for word, action in zip(IRVINE_WORDS, ACTIONS, strict=True)}


_STAND_IN_ACTIONS = _actions_by_identity(IrvineAgent.Action)


class _Irvine(Adapter):
    method = "getAction"

    def __init__(self, kind: Any) -> None:
        super().__init__(kind)
        self._kind = kind
        theirs = getattr(sys.modules.get("Agent"), "Agent", kind)  # The agent may have come with its own Agent.py.
        members = getattr(theirs, "Action", IrvineAgent.Action)
        self._actions = _STAND_IN_ACTIONS if members is IrvineAgent.Action else _actions_by_identity(members)

    def start(self, rules: PublicRules) -> None:
        self.agent = self._kind()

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

    def __init__(self, kind: Any) -> None:
        super().__init__(kind)
        self._kind = kind

    def start(self, rules: PublicRules) -> None:
        self.agent = self._kind()  # Holder's agents keep their map between tries, so each new world needs a new object.
        self.tell("Initialize")

    def choose(self, senses: int) -> Action:
        return self.action(self.agent.Process(HolderPercept(*_FLAGS[senses])))

    def finish(self, score: int) -> None:
        self.tell("GameOver", score)
