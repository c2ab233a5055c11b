"""Agents that run in a separate process, and are sent lines of text through a pipe.

The program is not trusted, and is never sent the world.

A driver reads the same lines as any other program, and also the event `restart`, which returns the agent to its newly
loaded state. The driver replies to `restart` and `reset` with `ready`. It replies to `step` with the name of an action
in the agent's own enum, or with `null`.

Any reply may instead be a fault, with tabs between its fields. The fields are either `exception` or `memory`, the type,
the message, and perhaps a file and a line; or they are `ended` and an exit status. Every reply starts with `_MARK`, and
any other text is treated as the agent's output.

The agent is told only the public rules and its percepts, and its process is not trusted. The process answers a step
with the name of an action. It answers every other request with a line of JSON that has either `value` or `faults`.
Whatever it sends is read as plain data.
"""

import hashlib
import json
import os
import pickle
import select
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, replace
from functools import lru_cache
from pathlib import Path
from subprocess import PIPE
from typing import IO, Any, NamedTuple, Self, TypeVar, cast

import psutil

from wumpus.errors import MachineFault, WumpusError
from wumpus.game.rules import PublicRules
from wumpus.game.vocabulary import PERCEPTS, Action, Outcome, Square
from wumpus.host.faults import (
    LONGEST_MESSAGE,
    AgentError,
    AgentLost,
    Fault,
    FaultKind,
    LoadError,
    Place,
    how_it_ended,
    load_error,
    unknown_action,
)
from wumpus.host.player import Answer, Failure, LogFiles, Memory, Player, Proof, Reply
from wumpus.host.processes import CAN_FORK, newest_child, python_words
from wumpus.host.source import Source
from wumpus.wording import shorten


def event_line(event: str, **fields: object) -> bytes:
    return json.dumps({"event": event, **fields}).encode() + b"\n"


#: For each value of the senses, the line that asks for an action.
STEP_LINES = [event_line("step", percepts=percepts) for percepts in PERCEPTS]

#: The requests between these two lines are answered from inside `Player.undoably`. Neither line gets a reply.
ENTER, LEAVE = event_line("enter"), event_line("leave")

_as_dict = lru_cache(maxsize=64)(asdict)


def reset_line(rules: PublicRules, seed: int) -> bytes:
    return event_line("reset", rules=_as_dict(rules), seed=seed)


def end_line(outcome: Outcome, score: int) -> bytes:
    return event_line("end", outcome=outcome, score=score)


_LONGEST_LINE = 4 * 1024 * 1024
_LONGEST_ANSWER = 64 * 1024
_LONGEST_START = 3.0  # seconds
_KILLED = 9  # the number of SIGKILL, which Windows does not name


class Child:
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
        try:
            os.write(self._requests.fileno(), line)
        except OSError:
            return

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


_ACTIONS = {action.encode(): action for action in Action}


class ProgramPlayer(Player):
    """Plays a separate program. The agent's `Language` must have `runs_program` set."""

    decider = "the program"

    def __init__(self, words: list[str], source: Source, logs: LogFiles) -> None:
        """Start the program, and wait until it is idle, so that its start-up time does not count against a decision."""
        self._place, self._is_heard = source.place(), True
        self._output = os.open(logs.output, os.O_WRONLY | os.O_APPEND)
        try:
            self._child = Child(words, source, logs)
        except OSError as error:
            raise load_error(self._place, f"the program did not start: {error.strerror}.") from None
        self.pid = self._child.pid_when_idle()

    def begin(self, rules: PublicRules, seed: int) -> None:
        self._child.tell(reset_line(rules, own_seed(seed)))

    def decide(self, senses: int) -> Action | None:
        return self._action_of(self._child.only_answer(STEP_LINES[senses]))

    def end(self, outcome: Outcome, score: int) -> None:
        self._child.tell(end_line(outcome, score))

    def listen(self, listening: bool) -> None:
        """The program always writes to the shared file, so discard what it wrote while nobody was listening."""
        if listening and not self._is_heard:
            os.ftruncate(self._output, 0)
        self._is_heard = listening

    def _action_of(self, line: bytes) -> Action | None:
        """Convert a line that the program wrote to an action. Raise `AgentError` if the line is not an action."""
        if action := _ACTIONS.get(line.strip()):
            return action
        answer = line.decode(errors="replace").strip()
        fault = unknown_action(self._place, self.decider, answer, list(Action))
        hint = "The program must print everything except its answers to standard error."
        raise AgentError(fault._replace(message=f"{fault.message} {hint}"))


def own_seed(seed: int) -> int:
    """Derive the program's seed. It fits a signed 32-bit integer, and differs from the seed that deals the world."""
    return int.from_bytes(hashlib.sha256(b"program %d" % seed).digest()[:4]) >> 1


_MARK = b"\x01wumpus "
_RESTART = event_line("restart")


class Interface(NamedTuple):
    decider: str
    words: tuple[str, ...]  # the interface's names for the actions, in the order of `Action`
    may_pass: bool  # whether an answer that is not an action is a pass, which costs a point and does nothing


IRVINE = Interface("getAction", ("FORWARD", "TURN_LEFT", "TURN_RIGHT", "GRAB", "SHOOT", "CLIMB"), True)
CONTROLLER = Interface("process", tuple(action.name for action in Action), False)


class DrivenPlayer(ProgramPlayer):
    def __init__(
        self,
        words: list[str],
        source: Source,
        logs: LogFiles,
        interface: Interface,
        origins: dict[str, Path],
        forks: bool = False,
    ) -> None:
        """Start the driver.

        `origins` maps the file names that the driver reports to the agent's files. `forks` says that the driver plays
        in forked copies of itself.
        """
        super().__init__(words, source, logs)
        self._source, self._interface, self._origins = source, interface, origins
        self.decider, self._actions = interface.decider, dict(zip(interface.words, Action, strict=True))
        self._forker: int | None = None
        try:
            self._ask(_RESTART)
        except AgentError as error:
            fault = error.fault
            if fault.subject == "NoSuchMethodException":
                message = f"the class needs a public {self.decider}, and a constructor without arguments."
                fault = fault._replace(message=message)
            raise LoadError(fault._replace(kind=FaultKind.LOAD)) from None
        self.pid = self._child.innermost_pid()
        if forks:
            self._forker = psutil.Process(self.pid).ppid()

    def begin(self, rules: PublicRules, seed: int) -> None:
        self._ask(reset_line(rules, own_seed(seed)))

    def decide(self, senses: int) -> Action | None:
        answer = self._ask(STEP_LINES[senses])
        if (action := self._actions.get(answer)) or self._interface.may_pass:
            return action
        raise AgentError(unknown_action(self._place, self.decider, answer, self._interface.words))

    def end(self, outcome: Outcome, score: int) -> None:
        """Neither interface has a way to tell the agent that the game is over."""

    def restart(self) -> bool:
        try:
            self._ask(_RESTART)
        except AgentError:
            return False
        if self._forker:
            self.pid = newest_child(self._forker) if CAN_FORK else self._child.innermost_pid()
        return True

    def _ask(self, line: bytes) -> str:
        while True:
            printed, mark, reply = self._child.exchange(line).partition(_MARK)
            if printed:
                os.write(self._output, printed)
            if mark:
                break
            line = b""
        word, *fields = reply.decode(errors="replace").rstrip("\n").split("\t")
        if not fields:
            return word
        try:
            fault = self._fault(word, *fields)
        except (TypeError, ValueError, OverflowError):
            raise AgentLost("the agent wrote into the pipe to the simulator.") from None
        raise AgentError(fault)

    def _fault(self, kind: str, subject: str, message: str = "", file: str = "", line: str = "0") -> Fault:
        if kind == "ended":  # The copy that ran the agent has ended, but the driver is still running.
            status = int(subject)
            return Fault(FaultKind.EXCEPTION if status < 0 else FaultKind.EXIT, self._place, how_it_ended(status))
        origin = self._origins.get(file)
        place = self._source.place(str(origin), max(0, int(line))) if origin else self._place
        text = f"{subject}: {message}" if message else subject
        return Fault(FaultKind(kind), place, shorten(text, 600), shorten(subject))


T = TypeVar("T")

_ANSWERS: dict[bytes, Action | None] = {f"{action}\n".encode(): action for action in Action} | {b"\n": None}


class ServedPlayer(Player):
    def __init__(self, source: Source, logs: LogFiles) -> None:
        """Start the process, and the engine in it. None of the agent's code runs yet."""
        self._wants_fork, self._is_forked = source.forks, False
        words = python_words("wumpus.host.serving", str(logs.output.parent))
        self._child = Child(words, source, logs)
        start = event_line("start", source=pickle.dumps(replace(source, sandbox=None)).hex())
        if error := self._ask(start, str):
            raise WumpusError(error)
        self.pid = self._server_pid = self._child.innermost_pid()

    def load(self) -> Self:
        self.decider, self.warnings = self._ask(event_line("load"), _decider_and_warnings, LoadError)
        if self._wants_fork and self._ask(event_line("fork"), bool):
            self.pid, self._is_forked = newest_child(self._server_pid), True
        return self

    def begin(self, rules: PublicRules, seed: int) -> None:
        self._ask(reset_line(rules, seed), bool)

    def decide(self, senses: int) -> Action | None:
        line = self._child.exchange(STEP_LINES[senses])
        return _ANSWERS[line] if line in _ANSWERS else _value(line, Action, _first_fault)

    def end(self, outcome: Outcome, score: int) -> None:
        self._ask(end_line(outcome, score), bool)

    def undoably(self, play: Callable[[], T]) -> T:
        self._child.put_before_next(ENTER)
        try:
            return play()
        finally:
            self._child.put_before_next(LEAVE)

    def restart(self) -> bool:
        has_restarted = self._ask(event_line("restart"), bool)
        if self._is_forked:
            self.pid = newest_child(self._server_pid)
        return has_restarted

    def listen(self, listening: bool) -> None:
        self._ask(event_line("listen", listening=listening), bool)

    def place_of_choice(self, action: Action) -> Place:
        return self._ask(event_line("place_of_choice", action=action), _place)

    def memory(self) -> Memory:
        return self._ask(event_line("memory"), lambda rows: [(str(name), str(text)) for name, text in rows])

    def drew_random(self) -> bool:
        return self._ask(event_line("drew_random"), bool)

    def uses_our_agents(self) -> bool:
        return self._ask(event_line("uses_our_agents"), bool)

    def undefined_names(self) -> list[Fault]:
        return self._ask(event_line("undefined_names"), lambda rows: list(map(_fault, rows)))

    def usual_goals(self) -> dict[str, str]:
        return self._ask(event_line("usual_goals"), _goals)

    def objection_to(self, goal: str) -> str:
        return self._ask(event_line("objection_to", goal=goal), _text)

    def goal_about(self, goal: str, square: Square) -> str:
        return self._ask(event_line("goal_about", goal=goal, square=square), _text)

    def holds_of(self, goal: str, squares: list[Square]) -> list[Square]:
        line = event_line("holds_of", goal=goal, squares=squares)
        return self._ask(line, lambda held: [square for square in squares if list(square) in held])

    def proof_of(self, goal: str) -> Reply:
        return self._ask(event_line("proof_of", goal=goal), _reply)

    def is_file_of_rules(self) -> bool:
        return self._ask(event_line("is_file_of_rules"), bool)

    def suppose(self, visited: list[Square], breezes: list[Square], stenches: list[Square]) -> None:
        self._ask(event_line("suppose", visited=visited, breezes=breezes, stenches=stenches), bool)

    def _ask(self, line: bytes, read: Callable[[Any], T], error: Callable[..., Exception] | None = None) -> T:
        return _value(self._child.exchange(line), read, error or _first_fault)


def _value(line: bytes, read: Callable[[Any], T], error: Callable[..., Exception]) -> T:
    """The value in a reply. If it has faults instead, `error(*faults)` is raised."""
    try:
        reply = json.loads(line)
        if "faults" not in reply:
            return read(reply["value"])
        first, *others = map(_fault, reply["faults"])
    except (ValueError, TypeError, LookupError, OverflowError, RecursionError):
        raise AgentLost("the agent wrote into the pipe to the simulator.") from None
    raise error(first, *others)


def _first_fault(first: Fault, *_: Fault) -> AgentError:
    return AgentError(first)


def _decider_and_warnings(value: Any) -> tuple[str, list[str]]:
    return shorten(str(value[0])), [shorten(str(each), 500) for each in value[1][:10]]


def _text(value: Any) -> str:
    return shorten(str(value or ""), 600)


def _goals(value: Any) -> dict[str, str]:
    return {claim: _text(value[claim]) for claim in ("safe", "pit", "wumpus") if claim in value}


def _reply(value: Any) -> Reply:
    answers = [Answer(_text(each["goal"]), _proof(each["proof"])) for each in value["answers"]]
    return Reply(answers, list(map(_failure, value["failures"])), _text(value["note"]) or None)


def _proof(node: Any) -> Proof:
    step = None if node["step"] is None else int(node["step"])
    children = list(map(_proof, node["children"]))
    return Proof(*_goal_and_place(node), step, _text(node["folded"]) or None, bool(node["chose"]), children)


def _failure(node: Any) -> Failure:
    return Failure(*_goal_and_place(node), _text(node["note"]) or None, list(map(_failure, node["failures"])))


def _goal_and_place(node: Any) -> tuple[str, str | None, int | None]:
    return _text(node["goal"]), _text(node["file"]) or None, int(node["line"] or 0) or None


def _place(value: Any) -> Place:
    return Place(shorten(str(value[0]), 300), int(value[1]), int(value[2]))


def _fault(value: Any) -> Fault:
    return Fault(FaultKind(value[0]), _place(value[1]), shorten(str(value[2]), LONGEST_MESSAGE), shorten(str(value[3])))
