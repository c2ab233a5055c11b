"""The process of a graded agent. It holds the agent and nothing else: it is told percepts, and answers with actions.

Requests and replies are lines of JSON, which the grader can read without trusting them.
"""

import json
import os
from pathlib import Path
from typing import Any

from wumpus.agents.faults import AgentError, LoadError
from wumpus.agents.loading import load, start_engine
from wumpus.agents.player import LogFiles, Player
from wumpus.agents.source import Source
from wumpus.errors import WumpusError
from wumpus.game.rules import PublicRules
from wumpus.game.vocabulary import Action
from wumpus.workers.worker_main import die_with_parent, take_over_pipes


class _Served:
    player: Player
    rules: PublicRules

    def __init__(self, logs: LogFiles) -> None:
        self._logs, self._printed, self._has_played = logs, os.dup(2), False

    def start_engine(self, language: str) -> None:
        start_engine(language)

    def load(self, fields: dict[str, Any]) -> tuple[str, list[str]]:
        fields.update(path=Path(fields["path"]), shown=Path(fields["shown"]))
        self.player = load(Source(**fields), self._logs)
        self.player.take_snapshot()
        return self.player.decider, list(self.player.warnings)

    def begin(self, rules: dict[str, Any] | None, seed: int, fresh: bool) -> bool:
        """False if it needs a new process to start afresh."""
        if fresh and self._has_played and not self.player.restore_snapshot():
            return False
        self.rules, self._has_played = PublicRules(**rules) if rules else self.rules, True
        self.player.begin(self.rules, seed)
        return True

    def place_of_choice(self, action: str) -> object:
        return self.player.place_of_choice(Action(action))

    def listen(self, listening: bool) -> None:
        self.player.listen(listening)
        self.player.redirect_output(self._printed if listening else None)


def main(folder: str) -> None:
    requests, replies = take_over_pipes()
    die_with_parent()
    served, write, out = _Served(LogFiles.inside(Path(folder))), os.write, replies.fileno()
    for line in requests:
        try:
            if line[0] != ord("["):  # the percepts of a step
                write(out, f"{served.player.decide(int(line)) or ''}\n".encode())
                continue
            name, *arguments = json.loads(line)
            reply = {"value": (getattr(served, name, None) or getattr(served.player, name))(*arguments)}
        except AgentError as error:
            reply = {"faults": [error.fault]}
        except LoadError as error:
            reply = {"faults": error.faults}
        except WumpusError as error:
            reply = {"error": str(error)}
        replies.write(json.dumps(reply).encode() + b"\n")
        replies.flush()
