"""Everything that differs from one language to the next. `languages.py` lists the languages."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from wumpus.agents.outline import Dialect, Outline
from wumpus.agents.player import LogFiles, Player
from wumpus.agents.source import Source
from wumpus.errors import WumpusError


@dataclass(frozen=True, kw_only=True)
class Language:
    name: str
    suffix: str  # the suffix of the language's files; empty if it has none

    #: What these files define and load. None of them is run. A file that cannot be read is left out.
    outlines: Callable[[list[Path]], dict[Path, Outline]]
    #: The simulator that an agent was written for, given the outline of its file.
    dialect: Callable[[Source, Outline], Dialect | None]

    #: Start the language's engine. This does not count as the agent's time. It raises `WumpusError` if something is not
    #: installed.
    start_engine: Callable[[], None] = lambda: None
    #: Make the error for an engine that crashed its process on starting, given what the engine printed.
    engine_failure: Callable[[str], WumpusError] = lambda cause: WumpusError(f"A worker did not start: {cause}")
    #: The files and folders of the engine, which an isolated agent must be able to read.
    engine_files: Callable[[], list[Path]] = list
    #: The path by which the engine can open a file.
    engine_path: Callable[[Path], Path] = lambda path: path
    #: Load an agent into this process, which cannot be undone. It may raise `LoadError`.
    load: Callable[[Source, LogFiles], Player]

    #: The command that starts the language's own toplevel, for `wumpus debug`. If this is None, `wumpus debug` opens
    #: pdb.
    toplevel: Callable[[], list[str]] | None = None
    #: Whether the agent is a separate program. If so, the worker itself loads a `ProgramPlayer`, which uses the
    #: source's sandbox. A program cannot be asked for its line, so a message about its failure quotes its standard
    #: error.
    runs_program: bool = False
    can_fork: bool = False  # whether the language's player is `Forkable`
    has_proofs: bool = False
    has_classes: bool = False  # `file:ClassName` picks an agent in a file
    shares_definitions: bool = False  # whether a file can call what another file defines, without importing it
