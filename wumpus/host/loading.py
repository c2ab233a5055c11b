"""Loading an agent into a process. Loading cannot be undone, so it happens in a worker, never in the parent."""

import os
from typing import NamedTuple, Protocol

from wumpus.formats.text_file import UnreadableFile
from wumpus.host.faults import load_error
from wumpus.host.languages import language_of
from wumpus.host.player import LogFiles, Player
from wumpus.host.source import Source


class Engine(Protocol):
    """Something that is ready to load an agent. None of the agent's code has run yet."""

    def load(self) -> Player: ...


def start(source: Source, logs: LogFiles) -> Engine:
    if (source.sandbox or source.forks) and not language_of(source).runs_program:
        from wumpus.host.pipe import ServedPlayer

        return ServedPlayer(source, logs)
    return start_here(source, logs)


def start_here(source: Source, logs: LogFiles) -> Engine:
    language_of(source).start_engine()
    return _ThisProcess(source, logs)


class _ThisProcess(NamedTuple):
    source: Source
    logs: LogFiles

    def load(self) -> Player:
        source = self.source
        if source.path and not source.command:
            try:
                text = source.text()
            except UnreadableFile as error:
                raise load_error(source.place(), error.why) from None
            if not text.strip():
                raise load_error(source.place(), "the file is empty.")
            os.chdir(source.path.parent)
        return language_of(source).load(source, self.logs)
