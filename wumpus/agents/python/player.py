"""A Python agent as a player."""

import re
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from types import FrameType, FunctionType, ModuleType
from typing import Any

from wumpus.agents.faults import AgentError, Place, unknown_action
from wumpus.agents.player import Memory, Player
from wumpus.agents.python.errors import fault_of
from wumpus.agents.python.seeding import Seeding
from wumpus.agents.python.snapshot import Snapshot, fingerprint
from wumpus.agents.source import Source
from wumpus.game.rules import PublicRules
from wumpus.game.vocabulary import ACTIONS, PERCEPTS, Action
from wumpus.paths import PACKAGE
from wumpus.wording import shorten

_NAMED = {action.value: action for action in Action}


class PythonPlayer(Player):
    """Plays a `wumpus.Agent`. The course adapters replace `start` and `choose`."""

    method = "process"

    def __init__(self, source: Source, seeding: Seeding, agent: Any) -> None:
        self.source, self.agent, self._seeding = source, agent, seeding
        self.decider = f"{self.method}()"
        self._returned_at = "", 0
        self._returned: object = None
        self._returned_to: FrameType | None = None

    def start(self, rules: PublicRules) -> None:
        self.agent.game_rules = rules
        self.agent.reset()

    def choose(self, senses: int) -> Action | None:
        answer = self.agent.process(PERCEPTS[senses])
        if isinstance(answer, str) and (action := _NAMED.get(answer) or _NAMED.get(answer.lower())):
            return action
        raise self.unknown(answer, ACTIONS)

    def unknown(self, answer: object, words: Sequence[str]) -> AgentError:
        sys.setprofile(None)
        text = answer if isinstance(answer, str) else repr(answer)
        hint = " Does every path end in a `return`?" if answer is None else ""
        return AgentError(unknown_action(self.place_of_choice(text), self.decider, text, words, hint))

    def begin(self, rules: PublicRules, seed: int) -> None:
        self._seeding.begin(seed)
        self.guarded(self.start, rules)

    def decide(self, senses: int) -> Action | None:
        if not self.source.observed:
            return self.guarded(self.choose, senses)
        self._returned_at, self._returned_to = ("", 0), None
        sys.setprofile(self._watch_returns)
        try:
            return self.guarded(self.choose, senses)
        finally:
            sys.setprofile(None)

    def guarded(self, function: Callable[[Any], Action | None], argument: object) -> Action | None:
        try:
            return function(argument)
        except AgentError:
            raise
        except BaseException as error:
            raise AgentError(fault_of(error, self.source)) from None

    def place_of_choice(self, _: str) -> Place:
        return self.source.place(*self._returned_at)

    def _watch_returns(self, frame: FrameType, event: str, value: object) -> None:
        """An answer was chosen where it was first returned, before the callers passed it on."""
        if event == "return" and not Path(frame.f_code.co_filename).is_relative_to(PACKAGE / "agents"):
            is_passed_on = value is self._returned and frame is self._returned_to and value is not None
            if not is_passed_on and self.source.owns(frame.f_code.co_filename):
                self._returned_at = frame.f_code.co_filename, frame.f_lineno
            self._returned, self._returned_to = value, frame.f_back

    def listen(self, listening: bool) -> None:
        for stream in (sys.__stdout__, sys.__stderr__):
            with suppress(ValueError, OSError):  # the agent may have closed it
                stream.reconfigure(line_buffering=False, write_through=listening)  # type: ignore[union-attr]

    def uses_our_agents(self) -> bool:
        return "wumpus.agents.bundled" in sys.modules

    def drew_random(self) -> bool:
        return self._seeding.was_used()

    def fingerprint(self) -> str | None:
        return fingerprint(self.agent)

    def take_snapshot(self) -> None:
        self._snapshot = Snapshot(self.agent)

    def restore_snapshot(self) -> bool:
        return self._snapshot.restore()

    def memory(self) -> Memory:
        return [(name, f"{name} = {shorten(_shown(value), 2000)}") for name, value in self._variables()]

    def _variables(self) -> Iterator[tuple[str, object]]:
        """The agent's attributes, and the data of its own modules and classes."""
        owners: list[tuple[str, object]] = [] if isinstance(self.agent, ModuleType) else [("self.", self.agent)]
        for module in list(sys.modules.values()):
            if self.source.path and self.source.owns(getattr(module, "__dict__", {}).get("__file__") or ""):
                classes = [each for each in vars(module).values() if isinstance(each, type)]
                owners.append(("", module))
                owners += [(f"{each.__name__}.", each) for each in classes if each.__module__ == module.__name__]
        for prefix, owner in owners:
            for name, value in list(getattr(owner, "__dict__", {}).items()):
                if isinstance(value, FunctionType) and value.__defaults__:
                    yield f"the default arguments of {name}()", value.__defaults__
                elif not (name.startswith("__") or callable(value) or isinstance(value, ModuleType | PublicRules)):
                    yield prefix + name, value


def _shown(value: object, depth: int = 2) -> str:
    """Like `repr`, but with an object's attributes in place of its address."""
    try:
        if type(value).__repr__ is not object.__repr__:
            return re.sub(" at 0x[0-9a-fA-F]+", "", repr(value))
        attributes = getattr(value, "__dict__", {}).items() if depth else ()
        return f"{type(value).__name__}({', '.join(f'{k}={_shown(v, depth - 1)}' for k, v in attributes)})"
    except Exception:
        return type(value).__name__
