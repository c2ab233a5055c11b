"""Agents that run in a separate process, which is not trusted and is never sent the world.

Each request is a line of JSON that names an `event`, and the answer to a `step` is the name of an action. A user's own
program needs no more than that: see docs/other-languages.md.

Our servers, which are `serving.py` and the drivers for Java and C++, add to that protocol:

- They also answer `load`, and other events, most of which call the `Player` method of the same name.
- Each reply starts with `MARK`. Any other text is the agent's output.
- An empty answer to a step is a pass. Any other event is answered with `{"value": ...}`, where a record is a list.
- Any reply may instead be `{"faults": [...]}`, or `{"ended": STATUS}` if a forked copy of the server has ended.
"""

import hashlib
import json
import os
import pickle
import select
import subprocess
import sys
import time
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, is_dataclass, replace
from functools import cache, lru_cache
from subprocess import PIPE
from types import NoneType, UnionType
from typing import IO, Any, Concatenate, NamedTuple, ParamSpec, Self, cast, get_args, get_origin, get_type_hints

import psutil

from wumpus.errors import MachineFault, WumpusError
from wumpus.game.rules import PublicRules
from wumpus.game.vocabulary import ACTIONS, PERCEPTS, Action, Outcome
from wumpus.host.faults import (
    LONGEST_MESSAGE,
    AgentError,
    AgentLost,
    Fault,
    FaultKind,
    LoadError,
    how_it_ended,
    load_error,
    unknown_action,
)
from wumpus.host.player import LogFiles, Player, T
from wumpus.host.processes import CAN_FORK, newest_child, python_words
from wumpus.host.source import Source
from wumpus.wording import shorten

P = ParamSpec("P")

_LONGEST_LINE = 4 * 1024 * 1024  # bytes, from a server
_LONGEST_TEXT = 2500  # characters, in any one text of a server's reply
_LONGEST_ANSWER = 64 * 1024  # bytes, from a user's program
_LONGEST_START = 3.0  # seconds
_KILLED = 9  # the number of SIGKILL, which Windows does not name


def event_line(event: str, **fields: object) -> bytes:
    return json.dumps({"event": event, **fields}).encode() + b"\n"


MARK = b"\x01wumpus "
#: For each value of the senses, the line that asks for an action.
STEP_LINES = [event_line("step", percepts=percepts) for percepts in PERCEPTS]
#: The requests between these two lines are answered from inside `Player.undoably`. Neither line gets a reply.
ENTER, LEAVE = event_line("enter"), event_line("leave")
#: The events that a driver answers, apart from `load` and `step`.
DRIVER_EVENTS = ("reset", "restart")


class Loaded(NamedTuple):
    """A server's reply to `load`."""

    decider: str
    warnings: list[str]
    forks: bool  # whether each `restart` forks a new copy of the server, which then answers in its place


_as_dict = lru_cache(maxsize=64)(asdict)
_types_in = cache(get_type_hints)


def _typed(value: Any, kind: Any) -> Any:
    """Convert untrusted JSON data to this type, or raise an exception."""
    container, parts = get_origin(kind), get_args(kind)
    if kind is NoneType or (container is UnionType and value is None):
        return None
    if container is UnionType:
        return _typed(value, parts[0])
    if container is list:
        return [_typed(each, parts[0]) for each in value]
    if container is dict:
        return dict(_typed(pair, tuple[str, str]) for pair in dict(value).items())
    if container is tuple or is_dataclass(kind) or issubclass(kind, tuple):
        fields = parts or _types_in(kind).values()
        values = [_typed(each, field) for each, field in zip(value, fields, strict=True)]
        return tuple(values) if container else cast(Any, kind)(*values)
    return shorten(str(value), _LONGEST_TEXT) if kind is str else kind(value)


def _forwarded(method: Callable[Concatenate[Player, P], T]) -> Callable[Concatenate["PipePlayer", P], T]:
    """Make a method that asks the process. If the process does not answer that event, `Player`'s default applies."""
    *names, _ = types = _types_in(method)

    def forward(self: "PipePlayer", /, *arguments: P.args, **named: P.kwargs) -> T:
        if method.__name__ not in self._events:
            return method(self, *arguments, **named)
        line = event_line(method.__name__, **dict(zip(names, arguments, strict=False)), **named)
        return cast(T, self._value(self._ask(line), types["return"]))

    return forward


class PipePlayer(Player):
    decider = "the program"

    def __init__(
        self,
        words: list[str],
        source: Source,
        logs: LogFiles,
        events: Collection[str] = (),
        actions: Sequence[str] = ACTIONS,
        files: Mapping[str, str] | None = None,
    ) -> None:
        """Start the process. Call `load` next.

        `events` are those that a server answers. Without any, the process is a user's own program. `actions` are the
        process's names for the actions, in the order of `Action`. `files` maps the names of files in its faults to the
        names that the user knows.
        """
        self._events, self._place, self._files = events, source.place(), files or {}
        self._actions = dict(zip(actions, Action, strict=True))
        self._output, self._is_heard = os.open(logs.output, os.O_WRONLY | os.O_APPEND), True
        self._forker: int | None = None
        try:
            self._child = Child(words, source, logs)
        except OSError as error:
            if self._is_served:
                raise
            raise load_error(self._place, f"the program did not start: {error.strerror}.") from None

    @classmethod
    def served(cls, source: Source, logs: LogFiles) -> Self:
        """Start `serving.py`, and the language's engine in it. None of the agent's code runs yet."""
        player = cls(
            python_words("wumpus.host.serving", str(logs.output.parent)), source, logs, {"reset", *vars(Player)}
        )
        start = event_line("start", source=pickle.dumps(replace(source, sandbox=None)).hex())
        if error := player._value(player._ask(start), str):
            raise WumpusError(error)
        player.pid = player._child.innermost_pid()
        return player

    def load(self) -> Self:
        """Wait until the agent is ready, so that its start-up time does not count against a decision."""
        if not self._events:
            self.pid = self._child.pid_when_idle()
            return self
        loaded = self._value(self._ask(event_line("load")), Loaded, LoadError)
        self.decider, self.warnings = shorten(loaded.decider), [shorten(each, 500) for each in loaded.warnings[:10]]
        self.pid = self.pid or self._child.innermost_pid()
        if loaded.forks:
            self._forker = self.pid
            self.restart()
        return self

    def begin(self, rules: PublicRules, seed: int) -> None:
        self._announce("reset", rules=_as_dict(rules), seed=seed if self._is_served else _own_seed(seed))

    def decide(self, senses: int) -> Action | None:
        line = STEP_LINES[senses]
        answer = self._ask(line) if self._events else self._child.only_answer(line).decode(errors="replace").strip()
        if action := self._actions.get(answer):
            return action
        if self._events and (not answer or answer.startswith("{")):
            return self._value(answer, NoneType) if answer else None
        fault = unknown_action(self._place, self.decider, answer, list(self._actions))
        hint = "" if self._events else " The program must print everything except its answers to standard error."
        raise AgentError(fault._replace(message=fault.message + hint))

    def end(self, outcome: Outcome, score: int) -> None:
        self._announce("end", outcome=outcome, score=score)

    def listen(self, listening: bool) -> None:
        """Other processes always write to the shared file, so discard what they wrote while nobody was listening."""
        if self._is_served:
            self._announce("listen", listening=listening)
        elif listening and not self._is_heard:
            os.ftruncate(self._output, 0)
        self._is_heard = listening

    def undoably(self, play: Callable[[], T]) -> T:
        if not self._is_served:
            return play()
        self._child.put_before_next(ENTER)
        try:
            return play()
        finally:
            self._child.put_before_next(LEAVE)

    def restart(self) -> bool:
        try:
            has_restarted = self._restart()
        except AgentError:
            return False
        if self._forker:
            self.pid = newest_child(self._forker) if CAN_FORK else self._child.innermost_pid()
        return has_restarted

    def usual_goals(self) -> dict[str, str]:
        return {claim: goal for claim, goal in self._usual_goals().items() if claim in ("safe", "pit", "wumpus")}

    _restart = _forwarded(Player.restart)
    _usual_goals = _forwarded(Player.usual_goals)
    values_of = _forwarded(Player.values_of)
    place_of_choice = _forwarded(Player.place_of_choice)
    memory = _forwarded(Player.memory)
    drew_random = _forwarded(Player.drew_random)
    uses_our_agents = _forwarded(Player.uses_our_agents)
    undefined_names = _forwarded(Player.undefined_names)
    objection_to = _forwarded(Player.objection_to)
    goal_about = _forwarded(Player.goal_about)
    proof_of = _forwarded(Player.proof_of)
    is_file_of_rules = _forwarded(Player.is_file_of_rules)
    suppose = _forwarded(Player.suppose)

    @property
    def _is_served(self) -> bool:
        """Whether the process is `serving.py`, which holds a whole `Player` of its own."""
        return "undoably" in self._events

    def _announce(self, event: str, **fields: object) -> None:
        """Send an event that has no result. A user's program does not reply to it."""
        if event in self._events:
            self._value(self._ask(event_line(event, **fields)), NoneType)
        elif not self._events:
            self._child.tell(event_line(event, **fields))

    def _ask(self, line: bytes) -> str:
        """Send a server a line, and return its reply."""
        while True:
            printed, mark, reply = self._child.exchange(line).partition(MARK)
            if printed:
                os.write(self._output, printed)
            if mark:
                return reply.decode(errors="replace").rstrip("\n")
            line = b""

    def _value(self, reply: str, kind: Any, error: type[LoadError] | None = None) -> Any:
        """Return the value in a server's reply. If it has faults instead, raise `error`, or else `AgentError`."""
        try:
            fields = json.loads(reply)
            if "value" in fields:
                return _typed(fields["value"], kind)
            first, *others = self._faults_in(fields)
        except (ValueError, TypeError, LookupError, OverflowError, RecursionError):
            raise AgentLost("the agent wrote into the pipe to the simulator.") from None
        raise error(first, *others) if error else AgentError(first)

    def _faults_in(self, fields: Any) -> list[Fault]:
        if "ended" in fields:
            status = int(fields["ended"])
            return [Fault(FaultKind.EXCEPTION if status < 0 else FaultKind.EXIT, self._place, how_it_ended(status))]
        faults = []
        for kind, place, message, subject in _typed(fields["faults"], list[Fault]):
            place = place._replace(file=self._files.get(place.file, place.file)) if place.file else self._place
            faults.append(Fault(kind, place, shorten(message, LONGEST_MESSAGE), shorten(subject)))
        return faults


def _own_seed(seed: int) -> int:
    """Derive a program's seed. It fits a signed 32-bit integer, and differs from the seed that deals the world."""
    return int.from_bytes(hashlib.sha256(b"program %d" % seed).digest()[:4]) >> 1


class Child:
    """The agent's process, and the pipes to it."""

    def __init__(self, words: list[str], source: Source, logs: LogFiles) -> None:
        self._sandbox = source.sandbox
        if source.sandbox:
            assert source.folder
            self._process = source.sandbox.start(words, source.folder, logs, stdin=PIPE, stdout=PIPE)
        else:
            self._process = subprocess.Popen(words, stdin=PIPE, stdout=PIPE)
        self._requests = cast(IO[bytes], self._process.stdin)
        self._replies = cast(IO[bytes], self._process.stdout)

    def innermost_pid(self) -> int:
        """Return the id of the last descendant process, since a sandbox or a launcher may have started the agent."""
        first = psutil.Process(self._process.pid)
        return [first, *first.children(recursive=True)][-1].pid

    def exchange(self, line: bytes) -> bytes:
        """Send a line, and wait for a line in reply. Raise `AgentLost` if no reply comes."""
        with suppress(OSError):
            self._requests.write(line)
            self._requests.flush()
            if reply := self._replies.readline(_LONGEST_LINE):
                return reply
        raise self._lost()

    def put_before_next(self, line: bytes) -> None:
        """Have a line that needs no reply sent along with the next `exchange`."""
        with suppress(OSError):
            self._requests.write(line)

    def pid_when_idle(self) -> int:
        """Wait until the program is idle, since it does not say when it is ready, and return its process id.

        Raise `AgentLost` if the program ends instead.
        """
        first, deadline, before = psutil.Process(self._process.pid), time.monotonic() + _LONGEST_START, None
        while self._process.poll() is None:
            with suppress(psutil.Error):
                family = [first, *first.children(recursive=True)]
                used = [each.cpu_times()[:2] for each in family]
                is_busy = sys.platform == "linux" and any(each.status() != psutil.STATUS_SLEEPING for each in family)
                if (used == before and not is_busy) or time.monotonic() > deadline:
                    return family[-1].pid
                before = used
            self._refuse_unasked()
            time.sleep(0.02)
        raise self._lost()

    def tell(self, line: bytes) -> None:
        """Send a line that needs no reply. If the process has ended, the next request that needs a reply finds out."""
        with suppress(OSError):
            os.write(self._requests.fileno(), line)

    def only_answer(self, line: bytes) -> bytes:
        """Like `exchange`, but raise `AgentLost` if the program writes more than one line.

        An extra line must not be taken as the answer to the next request.
        """
        self._refuse_unasked()
        self.tell(line)
        reply = b""
        while b"\n" not in reply:
            if not (part := os.read(self._replies.fileno(), _LONGEST_ANSWER)):
                raise self._lost()
            reply += part
            if len(reply) > _LONGEST_ANSWER:
                raise _flood(reply)
        if reply.index(b"\n") + 1 < len(reply):
            raise _flood(reply)
        return reply

    def _refuse_unasked(self) -> None:
        """Raise `AgentLost` if the program has written without being asked. Windows cannot check a pipe for that."""
        is_waiting = sys.platform != "win32" and select.select([self._replies], [], [], 0)[0]
        if is_waiting and (unasked := os.read(self._replies.fileno(), _LONGEST_ANSWER)):
            raise _flood(unasked)

    def _lost(self) -> AgentLost | MachineFault:
        try:
            status = self._process.wait(5)
        except subprocess.TimeoutExpired:
            return AgentLost(how_it_ended(None))
        if self._sandbox:
            status = self._sandbox.exit_status(status)
            if status == -_KILLED:
                return MachineFault("The agent's process was killed, as happens when the machine runs out of memory.")
        return AgentLost(how_it_ended(status))


def _flood(written: bytes) -> AgentLost:
    end = shorten(" ".join(written[-60:].decode(errors="replace").split()))
    return AgentLost(
        f"the program wrote more than one short line for each step, ending in `{end}`. "
        "Standard output is for the answers to `step`. Print everything else to standard error."
    )
