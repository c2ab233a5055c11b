"""Loading an agent into this process, which must be a worker: an agent is never unloaded."""

import os
import re

from wumpus.agents.faults import load_error
from wumpus.agents.player import LogFiles, Player
from wumpus.agents.source import PROLOG, Source
from wumpus.formats.text_file import UnreadableFile


def start_engine(language: str) -> None:
    """Our own part of the loading. It raises `WumpusError` if SWI-Prolog is missing."""
    if language == PROLOG:
        from wumpus.agents.prolog import bridge

        bridge.load_harness("harness.pl")


def load(source: Source, logs: LogFiles) -> Player:
    text = ""
    if source.path:
        try:
            text = source.text()
        except UnreadableFile as error:
            raise load_error(source.place(), error.why) from None
        if not text.strip():
            raise load_error(source.place(), "the file is empty.")
        if source.language == PROLOG and source.spec is None and re.fullmatch(r"[^\n%]+\.pl", name := text.strip()):
            raise load_error(
                source.place(),
                f"PrologAgent takes Prolog text, not a file's name. Give a file by its path: wumpus.play({name!r})",
            )
        os.chdir(source.path.parent)
    if source.language == PROLOG:
        from wumpus.agents.prolog.player import PrologPlayer

        return PrologPlayer(source, text, logs)
    from wumpus.agents.python.loading import load_python

    return load_python(source, logs.stack_dump)
