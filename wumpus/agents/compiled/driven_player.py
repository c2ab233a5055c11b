"""A player for a compiled agent, which talks to our Java or C++ driver.

A driver reads the same lines as any other program, and also the event `restart`, which returns the agent to its newly
loaded state. The driver replies to `restart` and `reset` with `ready`. It replies to `step` with the name of an action
in the agent's own enum, or with `null`.

Any reply may instead be a fault, with tabs between its fields. The fields are either `exception` or `memory`, the type,
the message, and perhaps a file and a line; or they are `ended` and an exit status. Every reply starts with `_MARK`, and
any other text is treated as the agent's output.
"""

import os
from pathlib import Path
from typing import NamedTuple

import psutil

from wumpus.agents.faults import AgentError, AgentLost, Fault, FaultKind, LoadError, how_it_ended, unknown_action
from wumpus.agents.forking import CAN_FORK, newest_child
from wumpus.agents.pipe.program_player import ProgramPlayer, own_seed
from wumpus.agents.pipe.protocol import STEP_LINES, event_line, reset_line
from wumpus.agents.player import LogFiles, Restartable
from wumpus.agents.source import Source
from wumpus.game.rules import PublicRules
from wumpus.game.vocabulary import Action, Outcome
from wumpus.wording import shorten

_MARK = b"\x01wumpus "
_RESTART = event_line("restart")


class Interface(NamedTuple):
    decider: str
    words: tuple[str, ...]  # the interface's names for the actions, in the order of `Action`
    may_pass: bool  # whether an answer that is not an action is a pass, which costs a point and does nothing


IRVINE = Interface("getAction", ("FORWARD", "TURN_LEFT", "TURN_RIGHT", "GRAB", "SHOOT", "CLIMB"), True)
CONTROLLER = Interface("process", tuple(action.name for action in Action), False)


class DrivenPlayer(ProgramPlayer, Restartable):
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
