"""A Python agent as a player."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from types import FrameType, FunctionType, ModuleType
from typing import Any

from wumpus.game.rules import PublicRules
from wumpus.game.vocabulary import Action, Outcome, Square
from wumpus.host.faults import AgentError, LoadError, Place, unknown_action
from wumpus.host.player import LogFiles, Memory, Player, T
from wumpus.host.processes import CAN_FORK
from wumpus.host.python.adapters import Keyboard, NoAction
from wumpus.host.python.errors import dump_stack_when_needed, fault_of
from wumpus.host.python.loading import Loader
from wumpus.host.python.seeding import Seeding
from wumpus.host.source import PYTHON_PACKAGES, Source
from wumpus.paths import PACKAGE
from wumpus.wording import shorten


class PythonPlayer(Player):
    def __init__(self, source: Source, logs: LogFiles) -> None:
        dump_stack_when_needed(logs.stack_dump, may_start_thread=not source.forks)
        self._may_prefer_fork = CAN_FORK and not source.forks
        self._source, self._seeding, self._loader = source, Seeding(), Loader(source)
        self._adapter = self._loader.load()
        self.decider, self.warnings = f"{self._adapter.method}()", self._loader.warnings
        self._returned_at = "", 0
        self._returned: object = None
        self._returned_to: FrameType | None = None

    def begin(self, rules: PublicRules, seed: int) -> None:
        self._seeding.begin(seed)
        self._guarded(self._adapter.start, rules)

    def decide(self, senses: int) -> Action | None:
        if not self._source.observed:
            return self._guarded(self._adapter.choose, senses)
        self._returned_at, self._returned_to = ("", 0), None
        sys.setprofile(self._watch_returns)
        try:
            return self._guarded(self._adapter.choose, senses)
        finally:
            sys.setprofile(None)

    def end(self, outcome: Outcome, score: int) -> None:
        self._guarded(self._adapter.finish, score)

    def restart(self) -> bool:
        del self._adapter
        if not self._loader.unload():
            return False
        try:
            if self._may_prefer_fork:
                self._may_prefer_fork = False
                self._seeding.begin_loading()
                if not self._loader.loads_quickly_and_cleanly():
                    return False
            self._seeding.begin_loading()
            self._adapter = self._loader.load()
        except LoadError:  # The agent's code may do something that works only once in a process.
            return False
        return True

    def listen(self, listening: bool) -> None:
        for stream in (sys.__stdout__, sys.__stderr__):
            with suppress(ValueError, OSError):  # The agent may have closed the stream.
                stream.reconfigure(line_buffering=False, write_through=listening)  # type: ignore[union-attr]

    def place_of_choice(self, action: Action) -> Place:
        return self._source.place(*self._returned_at)

    def memory(self) -> Memory:
        """The agent's attributes, and the data of its own modules and classes."""
        variables = _variables(self._adapter.agent, self._loader.modules.loaded().values())
        return [(name, f"{name} = {shorten(_shown(value), 2000)}") for name, value in variables]

    def drew_random(self) -> bool:
        return self._seeding.was_used()

    def uses_our_agents(self) -> bool:
        return any(package in sys.modules for package in PYTHON_PACKAGES)

    def usual_goals(self) -> dict[str, str]:
        return {} if self.objection_to("safe") else {"safe": "safe"}

    def objection_to(self, goal: str) -> str:
        is_defined = callable(getattr(self._adapter.agent, _method_name(goal), None))
        return "" if is_defined else f"The agent has no method `{_method_name(goal)}`."

    def goal_about(self, goal: str, square: Square) -> str:
        return f"{_method_name(goal)}{tuple(square)}"

    def values_of(self, goal: str, is_chance: bool, squares: list[Square]) -> list[float | None]:
        def ask(name: str) -> list[float | None]:
            answers = [getattr(self._adapter.agent, name)(*square) for square in squares]
            if is_chance:
                return [None if answer is None else float(answer) for answer in answers]
            return [1.0 if answer else None for answer in answers]

        return self._guarded(ask, _method_name(goal))

    def _guarded(self, function: Callable[[Any], T], argument: object) -> T:
        Keyboard.asked = 0
        try:
            return function(argument)
        except NoAction as answer:
            hint = " Does every path end in a `return`?" if answer.is_missing else ""
            place = self._source.place(*self._returned_at)
            raise AgentError(unknown_action(place, self.decider, answer.text, answer.words, hint)) from None
        except BaseException as error:
            raise AgentError(fault_of(error, self._source)) from None

    def _watch_returns(self, frame: FrameType, event: str, value: object) -> None:
        """A profile hook that finds the line which chose the answer.

        That is the line which first returned the answer, before its callers passed it on.
        """
        if event == "return" and not Path(frame.f_code.co_filename).is_relative_to(PACKAGE / "host"):
            is_passed_on = value is self._returned and frame is self._returned_to and value is not None
            if not is_passed_on and self._source.owns(frame.f_code.co_filename):
                self._returned_at = frame.f_code.co_filename, frame.f_lineno
            self._returned, self._returned_to = value, frame.f_back


def _method_name(goal: str) -> str:
    """Return the name of a goal.

    One assignment marks agents in both languages, so a Prolog goal stands for the Python method of the same name.
    """
    return re.sub(r"\(.*", "", goal, flags=re.DOTALL).strip()


def _variables(agent: object, modules: Iterable[ModuleType]) -> Iterator[tuple[str, object]]:
    owners: list[tuple[str, object]] = [] if isinstance(agent, ModuleType) else [("self.", agent)]
    for module in modules:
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
