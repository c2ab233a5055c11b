"""All that differs from one language to the next. `languages.py` lists the languages."""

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
    suffix: str  # empty if no file is in this language by its name

    #: What these files define and load. None of them is run. A file that cannot be read is left out.
    outlines: Callable[[list[Path]], dict[Path, Outline]]
    #: The simulator that an agent was written for, given the outline of its file.
    dialect: Callable[[Source, Outline], Dialect | None]

    #: Our own part of the loading, which is not the agent's time. It raises `WumpusError` if something is missing.
    start_engine: Callable[[], None] = lambda: None
    #: The error for an engine that took its process down, given what it printed.
    engine_failure: Callable[[str], WumpusError] = lambda cause: WumpusError(f"A worker did not start: {cause}")
    #: The files and folders of the engine, which an isolated agent must be able to read.
    engine_files: Callable[[], list[Path]] = list
    #: The path by which the engine can open a file.
    engine_path: Callable[[Path], Path] = lambda path: path
    #: Load an agent into this process, for good. It raises `LoadError`.
    load: Callable[[Source, LogFiles], Player]

    #: The command of the language's own toplevel, for `wumpus debug`. Without one, that opens pdb.
    toplevel: Callable[[], list[str]] | None = None
    #: Its player is a `ProgramPlayer`, which the worker loads itself, with the sandbox in its source. Such an agent
    #: cannot be asked for its line, so a message about its end quotes its standard error.
    runs_program: bool = False
    can_fork: bool = False  # its player is `Forkable`
    has_proofs: bool = False
    has_classes: bool = False  # `file:ClassName` picks an agent in a file
    shares_definitions: bool = False  # a file can call what another defines, without importing it
