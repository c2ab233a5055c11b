"""Loading an agent into this process, which must be a worker: an agent is never unloaded."""

import os
from pathlib import Path

from wumpus.agents.player import Player
from wumpus.agents.source import PROLOG, Source
from wumpus.errors import LoadError, WumpusError


def load(source: Source, last_words: Path) -> Player:
    """`last_words` is the file in which the agent's place is noted if the process must be killed."""
    text = ""
    if source.path:
        try:
            text = source.text()
        except WumpusError as error:
            raise LoadError(str(error)) from None
        if not text.strip():
            raise LoadError(f"{source.place()}: the file is empty.")
        os.chdir(source.path.parent)
    if source.language == PROLOG:
        from wumpus.agents.prolog_player import PrologPlayer

        return PrologPlayer(source, text, last_words)
    from wumpus.agents.python_loading import load_python

    return load_python(source, text, last_words)
