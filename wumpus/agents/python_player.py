"""A Python agent as a player."""

import inspect
import os
import re
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

from wumpus.agents.chance import Chance
from wumpus.agents.player import Fault, Player, unknown_action
from wumpus.agents.source import Source
from wumpus.cave.rules import PublicRules
from wumpus.cave.words import PERCEPTS, Action, Outcome
from wumpus.text import shorten

_ACTIONS = {action.value: action for action in Action}
_PACKAGE = Path(__file__).resolve().parents[1]


class PythonPlayer(Player):
    """Plays a `wumpus.Agent`. The course adapters replace `start` and `choose`."""

    decider = "process"

    def __init__(self, source: Source, chance: Chance, agent: Any) -> None:
        self.source, self.agent, self._chance = source, agent, chance

    def start(self, rules: PublicRules) -> None:
        self.agent.game_rules = rules
        self.agent.reset()

    def choose(self, senses: int) -> Action | None:
        answer = self.agent.process(PERCEPTS[senses])
        if isinstance(answer, str) and (action := _ACTIONS.get(answer) or _ACTIONS.get(answer.lower())):
            return action
        raise self.unknown(answer, list(_ACTIONS))

    def unknown(self, answer: object, words: list[str]) -> Fault:
        text = answer if isinstance(answer, str) else repr(answer)
        hint = " Does every path end in a `return`?" if answer is None else ""
        return unknown_action(self._chooser_of(text), text, words, hint)

    def begin(self, rules: PublicRules, seed: int) -> None:
        self._chance.begin(seed)
        self.guarded(self.start, rules)

    def decide(self, senses: int) -> Action | None:
        return self.guarded(self.choose, senses)

    def guarded(self, function: Callable[[Any], Action | None], argument: object) -> Action | None:
        try:
            return function(argument)
        except Fault:
            raise
        except BaseException as error:
            message = describe(error, self.source)
            raise Fault(Outcome.CRASHED, message, costly=isinstance(error, MemoryError)) from None

    def chooser(self, action: Action) -> str:
        return self._chooser_of(action.value)

    def _chooser_of(self, word: str) -> str:
        """Blames the line of the deciding function that has the word in quotes, or else its first line."""
        code = getattr(getattr(self.agent, self.decider, None), "__code__", None)
        if code is None:
            return f"{self.source.place()}: {self.decider}()"
        line = code.co_firstlineno
        with suppress(OSError):
            lines, first = inspect.getsourcelines(code)
            spellings = f'"{word}"', f"'{word}'", f".{word.upper()}"
            line = next((n for n, text in enumerate(lines, first) if any(s in text for s in spellings)), line)
        return f"{self.source.place(code.co_filename, line)}: {self.decider}()"

    def listen(self, listening: bool) -> None:
        for stream in (sys.__stdout__, sys.__stderr__):
            with suppress(ValueError, OSError):  # the agent may have closed it
                stream.reconfigure(line_buffering=False, write_through=listening)  # type: ignore[union-attr]

    def used_chance(self) -> bool:
        return self._chance.was_used()

    def state(self) -> list[str]:
        return [f"{name} = {shorten(_shown(value), 2000)}" for name, value in self._variables()]

    def _variables(self) -> Iterator[tuple[str, object]]:
        """The agent's attributes, and the data of its own modules and classes."""
        owners: list[tuple[str, object]] = [] if isinstance(self.agent, ModuleType) else [("self.", self.agent)]
        for module in list(sys.modules.values()):
            if self.source.owns(getattr(module, "__dict__", {}).get("__file__") or ""):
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


def describe(error: BaseException, source: Source) -> str:
    """One line on an exception from the agent's code, starting with the agent's own file and line."""
    frames = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    own = [frame for frame in frames if source.owns(frame[0])]
    if source.path is None:  # an object: its code is whatever is not ours
        own = [frame for frame in frames if not Path(frame[0]).is_relative_to(_PACKAGE)][:1]
    place = source.place(*own[-1]) if own else source.place()
    if isinstance(error, SyntaxError) and error.filename:
        place = source.place(error.filename, error.lineno or 0, error.offset or 0)
        what = f"{type(error).__name__}: {error.msg}"
    elif isinstance(error, SystemExit):
        what = f"the agent called exit({'' if error.code is None else repr(error.code)})"
    elif isinstance(error, EOFError):
        what = "EOFError: the agent asked for input(), but nobody is there to type"
    else:
        what = " ".join("".join(traceback.format_exception_only(error)).split())
    what = shorten(what, 400)
    return f"{place}: {what}{'' if what.endswith(('.', '?', '!')) else '.'}{_python_2_hint(error)}"


def _python_2_hint(error: BaseException) -> str:
    old_syntax = ("Missing parentheses in call", "multiple exception types", "inconsistent use of tabs")
    old_names = ("xrange", "raw_input", "unicode", "has_key", "iteritems", "maxint", "Queue", "sets", "cPickle")
    if getattr(error, "name", None) in old_names or (
        isinstance(error, SyntaxError) and (any(s in error.msg for s in old_syntax) or "<>" in (error.text or ""))
    ):
        return " This looks like Python 2, and agents run in Python 3."
    return ""


def note_place_at_death(last_words: Path) -> None:
    """Have the stack written down if this process crashes, exits outright, or is about to be killed."""
    import faulthandler
    import signal

    file = os.open(last_words, os.O_WRONLY | os.O_APPEND)
    faulthandler.enable(file, all_threads=False)
    if sys.platform != "win32":
        faulthandler.register(signal.SIGUSR1, file, all_threads=False)
    plain_exit = os._exit

    def exit_with_last_words(status: int) -> Any:
        faulthandler.dump_traceback(file, all_threads=False)
        plain_exit(status)

    os._exit = exit_with_last_words
