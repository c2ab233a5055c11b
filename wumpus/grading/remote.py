"""Games that are played here, with an agent in another process that is told only its percepts.

That process is not trusted: its replies are plain data, and its time is measured from outside.
"""

import json
import os
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from math import inf
from time import perf_counter
from typing import Any, Self, TypeVar

from wumpus.agents.faults import AgentError, Fault, FaultKind, LoadError, Place
from wumpus.agents.player import Memory, Player
from wumpus.agents.source import Source
from wumpus.errors import WumpusError
from wumpus.game.dealing import Deal
from wumpus.game.rules import PublicRules
from wumpus.game.vocabulary import Action
from wumpus.grading.sandbox import Sandbox
from wumpus.grading.submission import copy_submission
from wumpus.wording import shorten
from wumpus.workers.game_loop import GameLoop
from wumpus.workers.observing import without_budget
from wumpus.workers.process import WATCH_SECONDS, AgentProcess, engine_failure, python_words
from wumpus.workers.recording import RecordedStep, Recording, play_and_send
from wumpus.workers.status import GAME_TIME, STARTED
from wumpus.workers.worker import Stopped, load_seconds

T = TypeVar("T")

_LONGEST_REPLY = 4 * 1024 * 1024
_ANSWERS: dict[bytes, Action | None] = {f"{action}\n".encode(): action for action in Action} | {b"\n": None}
_QUESTIONS = [b"%d\n" % senses for senses in range(32)]


class _NeedsNewProcess(Exception):
    pass


class RemoteAgent:
    """A submission, loaded from a copy of its files whenever a game needs it. Use it in a `with`, on one thread."""

    def __init__(self, source: Source, sandbox: Sandbox, stop: threading.Event) -> None:
        self.source, self._sandbox, self._stop = source, sandbox, stop
        self._player: RemotePlayer | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def player(self, time_limit: float) -> "RemotePlayer":
        if self._player and not self._player.is_usable:
            self.close()
        if not self._player:
            self._player = RemotePlayer(self._stop)
            self._player.start(self.source, self._sandbox, time_limit)
        self._player.time_limit = time_limit
        return self._player

    def record(self, deal: Deal, fresh: bool = True, output: bool = False, memory: bool = False) -> Recording:
        while True:
            player, steps = self.player(deal.rules.time_limit), list[RecordedStep]()
            player.fresh, player.game_time, player.wants_output = fresh, deal.rules.game_time or 0, output
            loop = GameLoop(player, self.source.place(), inf, player.process.shared, steps.append)  # type: ignore[arg-type]
            with suppress(_NeedsNewProcess):
                fault, remembered, missed_its_seed = play_and_send(loop, without_budget(deal), False, memory)
                player.is_usable &= not (fault and fault.needs_new_process)
                if not missed_its_seed:
                    return Recording(self.source.name, deal, steps[0], steps[1:], fault, remembered)

    def uses_our_agents(self) -> bool:
        return bool(self._player and self._player.uses_our_agents())

    def close(self) -> None:
        if self._player:
            self._player.close()
        self._player = None


class RemotePlayer(Player):
    def __init__(self, stop: threading.Event) -> None:
        self.process, self.is_usable = AgentProcess(), False
        self.fresh, self.wants_output, self.time_limit, self.game_time = True, False, inf, 0.0
        self._stop, self._is_closed, self._listening = stop, threading.Event(), True
        self._watcher = threading.Thread(target=self._watch, daemon=True)
        self._verdict: Fault | None = None
        self._rules: PublicRules | None = None
        self._may_miss_seed = True

    def start(self, source: Source, sandbox: Sandbox, time_limit: float) -> None:
        if source.problem:
            raise LoadError(source.problem._replace(place=Place(source.name)))
        scratch = self.process.folder / "work"
        self._source = source = copy_submission(source, scratch)
        words = [*python_words("wumpus.grading.served_agent"), str(self.process.folder)]
        self.process.launch(*sandbox.command(words, [scratch, *self.process.shared.logs]))
        self._write, self._read = self.process.requests.fileno(), self.process.replies.readline
        self._watcher.start()
        self.is_usable = True
        try:
            self._call("start_engine", source.language)
        except AgentError:
            raise engine_failure(source, self.process.shared.take_output()) from None
        self.process.agent_pid = self.process.meter.innermost()
        self.time_limit = load_seconds(time_limit)
        keys = ("name", "language", "path", "shown", "class_name", "companions", "observed")
        try:
            self.decider, self.warnings = self._call("load", {key: getattr(source, key) for key in keys}, read=_texts)
        except AgentError as error:
            raise LoadError(error.fault) from None

    def close(self) -> None:
        self._is_closed.set()
        if self._watcher.ident:
            self._watcher.join()
            self.process.replies.close()
        self.process.close()

    def begin(self, rules: PublicRules, seed: int) -> None:
        told, self._rules = None if rules is self._rules else asdict(rules), rules
        if not self._call("begin", told, seed, self.fresh):
            self.is_usable = False
            raise _NeedsNewProcess

    def decide(self, senses: int) -> Action | None:
        self.process.shared.status[GAME_TIME] = self.game_time
        line = self._exchange(_QUESTIONS[senses])
        return _ANSWERS[line] if line in _ANSWERS else self._reply(line, Action)

    def end(self, score: int) -> None:
        self._call("end", score)

    def listen(self, listening: bool) -> None:
        if self.wants_output != self._listening:
            self._listening = self.wants_output
            self._optional("listen", None, self.wants_output)

    def redirect_output(self, _: int | None) -> None:
        """The agent's process does that for itself."""

    def place_of_choice(self, action: Action) -> Place:
        return self._optional("place_of_choice", self._source.place(), action, read=_place)

    def memory(self) -> Memory:
        return self._optional("memory", [], read=lambda rows: [(str(name), str(text)) for name, text in rows])

    def undefined_names(self) -> list[Fault]:
        return self._optional("undefined_names", [], read=lambda rows: list(map(_fault, rows)))

    def uses_our_agents(self) -> bool:
        return self._optional("uses_our_agents", False, read=bool)

    def missed_its_seed(self) -> bool:
        """An honest process says so at most once, and no other may have a game again for the asking."""
        missed = self._may_miss_seed and self._optional("missed_its_seed", False, read=bool)
        self._may_miss_seed &= not missed
        return missed

    def _optional(self, name: str, default: T, *arguments: object, read: Callable[[Any], T] = lambda x: x) -> T:
        with suppress(AgentError):
            return self._call(name, *arguments, read=read) if self.is_usable else default
        return default

    def _call(self, name: str, *arguments: object, read: Callable[[Any], Any] = lambda value: value) -> Any:
        status = self.process.shared.status
        status[STARTED] = perf_counter()
        try:
            return self._reply(self._exchange(json.dumps([name, *arguments], default=str).encode() + b"\n"), read, name)
        finally:
            status[STARTED] = 0

    def _exchange(self, request: bytes) -> bytes:
        try:
            os.write(self._write, request)
        except OSError:
            return b""
        return self._read(_LONGEST_REPLY)

    def _reply(self, line: bytes, read: Callable[[Any], Any], name: str = "") -> Any:
        faults: list[Fault] = []
        with suppress(ValueError, TypeError, LookupError, RecursionError):
            reply = json.loads(line)
            if name == "start_engine" and "error" in reply:
                raise WumpusError(reply["error"])
            if "faults" not in reply:
                return read(reply["value"])
            faults = list(map(_fault, reply["faults"]))
        if faults:
            raise LoadError(*faults) if name == "load" else AgentError(faults[0])
        self.is_usable = False
        if self._stop.is_set():
            raise Stopped
        raise AgentError(self._verdict or self.process.located(self.process.cause_of_death, self._source))

    def _watch(self) -> None:
        while not self._is_closed.wait(WATCH_SECONDS):
            if excess := self.process.excess(self.time_limit):
                self._verdict = excess(self._source.place())  # in case it answers while it is asked for its line
                self._verdict = self.process.located(excess, self._source)
            if excess or self._stop.is_set() or self.process.has_ended:
                self.process.kill()
                return


def _texts(value: Any) -> tuple[str, list[str]]:
    return str(value[0]), [shorten(str(each), 500) for each in value[1][:10]]


def _place(value: Any) -> Place:
    return Place(shorten(str(value[0]), 300), int(value[1]), int(value[2]))


def _fault(value: Any) -> Fault:
    return Fault(FaultKind(value[0]), _place(value[1]), shorten(str(value[2]), 600), shorten(str(value[3])))
