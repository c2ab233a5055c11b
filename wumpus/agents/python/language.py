"""Python, as a language for agents."""

from wumpus.agents.language import Language
from wumpus.agents.player import LogFiles, Player
from wumpus.agents.python.outline import python_dialect, python_outlines
from wumpus.agents.source import Source


def _load(source: Source, logs: LogFiles) -> Player:
    from wumpus.agents.python.player import PythonPlayer  # Only a worker needs it.

    return PythonPlayer(source, logs)


PYTHON = Language(
    name="Python",
    suffix=".py",
    outlines=python_outlines,
    dialect=python_dialect,
    load=_load,
    can_fork=True,
    has_classes=True,
)
