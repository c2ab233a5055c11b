"""The program of a process that holds only an agent, and no world. `pipe.py` describes the protocol."""

import json
import os
import pickle
from dataclasses import astuple
from pathlib import Path
from typing import Any, BinaryIO

from wumpus.errors import WumpusError
from wumpus.game.rules import PublicRules
from wumpus.game.vocabulary import Action, Outcome
from wumpus.host.faults import AgentError, LoadError
from wumpus.host.languages import language_of, load_here
from wumpus.host.pipe import ENTER, LEAVE, MARK, STEP_LINES, Loaded
from wumpus.host.player import LogFiles, Player
from wumpus.host.processes import Copies, die_with_parent, has_one_thread, redirect_output, take_over_pipes

_SENSES = {line: senses for senses, line in enumerate(STEP_LINES)}


class _Events:
    """Handles requests. An event calls the method of the same name in this class, or else in the player."""

    player: Player

    def __init__(self, logs: LogFiles, replies: int) -> None:
        self._logs, self._replies, self._output = logs, replies, os.dup(2)
        self._copies: Copies | None = None

    def start(self, source: str) -> str:
        """Start the language's engine. Return the reason if it does not start, and otherwise an empty string."""
        self._source = pickle.loads(bytes.fromhex(source))
        try:
            language_of(self._source).start_engine()
        except WumpusError as error:
            return str(error)
        return ""

    def load(self) -> Loaded:
        self.player = load_here(self._source, self._logs)
        if self._source.forks and has_one_thread():
            self.listen(False)
            self._copies = Copies(self._replies)
        return Loaded(self.player.decider, list(self.player.warnings), forks=bool(self._copies))

    def restart(self) -> bool:
        if not self._copies:
            return self.player.restart()
        self._copies.go_on_in_new_copy()
        return True

    def reset(self, rules: dict[str, Any], seed: int) -> None:
        self.player.begin(PublicRules(**rules), seed)

    def end(self, outcome: str, score: int) -> None:
        self.player.end(Outcome(outcome), score)

    def place_of_choice(self, action: str) -> object:
        return self.player.place_of_choice(Action(action))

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
                method = getattr(events, name, None) or getattr(events.player, name)
                reply = json.dumps({"value": method(**fields)}, default=astuple)
        except AgentError as error:
            reply = json.dumps({"faults": [error.fault]})
        except LoadError as error:
            reply = json.dumps({"faults": error.faults})
        replies.write(MARK + reply.encode() + b"\n")
        replies.flush()
