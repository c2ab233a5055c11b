"""A player for any program that follows the protocol in docs/other-languages.md.

The program is not trusted, and is never sent the world.
"""

import hashlib
import os

from wumpus.agents.faults import AgentError, load_error, unknown_action
from wumpus.agents.pipe.child import Child
from wumpus.agents.pipe.protocol import STEP_LINES, end_line, reset_line
from wumpus.agents.player import InOtherProcess, LogFiles, Player, Printing
from wumpus.agents.source import Source
from wumpus.game.rules import PublicRules
from wumpus.game.vocabulary import Action, Outcome

_ACTIONS = {action.encode(): action for action in Action}


class ProgramPlayer(Player, InOtherProcess, Printing):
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
