"""A player for an agent that `agents/serving.py` holds in another process.

The agent is told only the public rules and its percepts, and its process is not trusted. The process answers a step
with the name of an action. It answers every other request with a line of JSON that has either `value` or `faults`.
Whatever it sends is read as plain data.
"""

import json
import pickle
from collections.abc import Callable
from dataclasses import replace
from typing import Any, Self, TypeVar

from wumpus.agents.faults import LONGEST_MESSAGE, AgentError, AgentLost, Fault, FaultKind, LoadError, Place
from wumpus.agents.forking import newest_child
from wumpus.agents.pipe.child import Child
from wumpus.agents.pipe.protocol import STEP_LINES, end_line, event_line, reset_line
from wumpus.agents.player import (
    InOtherProcess,
    Inspectable,
    LogFiles,
    Memory,
    Player,
    Printing,
    Questioned,
    Restartable,
)
from wumpus.agents.processes import python_words
from wumpus.agents.proofs import Answer, Failure, Proof, Reply
from wumpus.agents.source import Source
from wumpus.errors import WumpusError
from wumpus.game.rules import PublicRules
from wumpus.game.vocabulary import Action, Outcome, Square
from wumpus.wording import shorten

T = TypeVar("T")

_ANSWERS: dict[bytes, Action | None] = {f"{action}\n".encode(): action for action in Action} | {b"\n": None}


class ServedPlayer(Player, InOtherProcess, Restartable, Printing, Inspectable, Questioned):
    def __init__(self, source: Source, logs: LogFiles) -> None:
        """Start the process, and the engine in it. None of the agent's code runs yet."""
        self._wants_fork, self._is_forked = source.forks, False
        words = python_words("wumpus.agents.serving", str(logs.output.parent))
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
