"""The program of a process that holds only an agent, and no world. `pipe/served_player.py` talks to it."""

import json
import os
import pickle
from dataclasses import asdict
from pathlib import Path
from typing import Any, BinaryIO

from wumpus.errors import WumpusError
from wumpus.game.rules import PublicRules
from wumpus.game.vocabulary import Action, Outcome
from wumpus.host import loading
from wumpus.host.faults import AgentError, LoadError
from wumpus.host.pipe import ENTER, LEAVE, STEP_LINES
from wumpus.host.player import LogFiles
from wumpus.host.processes import Copies, die_with_parent, has_one_thread, redirect_output, take_over_pipes

_SENSES = {line: senses for senses, line in enumerate(STEP_LINES)}


class _Events:
    """Handles requests. An event calls the method of the same name in this class, or else in the player."""

    player: Any

    def __init__(self, logs: LogFiles, replies: int) -> None:
        self._logs, self._replies, self._output = logs, replies, os.dup(2)
        self._copies: Copies | None = None

    def start(self, source: str) -> str:
        """Start the language's engine. Return the reason if it does not start, and otherwise an empty string."""
        try:
            self._engine = loading.start_here(pickle.loads(bytes.fromhex(source)), self._logs)
        except WumpusError as error:
            return str(error)
        return ""

    def load(self) -> tuple[str, list[str]]:
        self.player = self._engine.load()
        return self.player.decider, list(self.player.warnings)

    def fork(self) -> bool:
        """Continue in a forked copy of this process, if forking is safe.

        Every later copy also returns from here, and its result is sent as the reply to the `restart` that ended the
        previous copy.
        """
        if not hasattr(self.player, "stop_own_threads"):
            return False
        self.listen(False)
        self.player.stop_own_threads()
        if has_one_thread():
            self._copies = Copies(self._replies)
            self._copies.start()
        self.player.start_own_threads()
        return bool(self._copies)

    def restart(self) -> bool:
        if self._copies:
            self._copies.give_way_to_next()
        return bool(self.player.restart())

    def reset(self, rules: dict[str, Any], seed: int) -> None:
        self.player.begin(PublicRules(**rules), seed)

    def end(self, outcome: str, score: int) -> None:
        self.player.end(Outcome(outcome), score)

    def place_of_choice(self, action: str) -> object:
        return self.player.place_of_choice(Action(action))

    def proof_of(self, goal: str) -> object:
        return asdict(self.player.proof_of(goal))

    def listen(self, listening: bool) -> None:
        self.player.listen(listening)
        redirect_output(self._output if listening else None)


def main(folder: str) -> None:
    requests, replies = take_over_pipes()
    die_with_parent()
    _serve(_Events(LogFiles.inside(Path(folder)), replies.fileno()), requests, replies)


def _serve(events: _Events, requests: BinaryIO, replies: BinaryIO) -> None:
    for line in requests:
        if line == LEAVE:
            return
        if line == ENTER:
            events.player.undoably(lambda: _serve(events, requests, replies))
            continue
        try:
            if line in _SENSES:
                reply = str(events.player.decide(_SENSES[line]) or "")
            else:
                fields = json.loads(line)
                name = fields.pop("event")
                reply = json.dumps({"value": (getattr(events, name, None) or getattr(events.player, name))(**fields)})
        except AgentError as error:
            reply = json.dumps({"faults": [error.fault]})
        except LoadError as error:
            reply = json.dumps({"faults": error.faults})
        replies.write(reply.encode() + b"\n")
        replies.flush()
