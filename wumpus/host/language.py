"""Everything that differs from one language to the next, and what a file defines. `languages.py` lists the languages.

Choosing the rules and searching a class folder both happen before any agent runs, so they cannot ask a worker.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from typing import NamedTuple

from wumpus.errors import WumpusError
from wumpus.formats.text_file import UnreadableFile, read_text
from wumpus.host.player import LogFiles, Player
from wumpus.host.source import MAX_FILE_BYTES, Source

Dialect = Enum("Dialect", ["OURS", "COURSE"])

# A file's dialect is that of the first set of names that the file defines in full.
_ENTRY_POINTS = (
    (Dialect.OURS, {"reset_agent_state/0", "process/2"}),
    (Dialect.COURSE, {"run_agent/2"}),
    (Dialect.OURS, {"reset_agent_state/0"}),
    (Dialect.OURS, {"process/2"}),
    (Dialect.COURSE, {"init_agent/0"}),
    (Dialect.OURS, {"wumpus.Agent"}),
    (Dialect.OURS, {"GameController.process"}),
    (Dialect.COURSE, {"MyAI"}),
    (Dialect.COURSE, {"PyAgent_Process"}),
    (Dialect.COURSE, {"Agent.Process"}),
)


class Outline(NamedTuple):
    """What one file defines and loads. For a file with syntax errors, it holds whatever could be parsed."""

    path: Path
    language: str
    defines: frozenset[str] = frozenset()  # name/arity; or function, Class, Class.method, and wumpus.Agent
    loads: frozenset[str] = frozenset()  # the stems of the files that this file loads
    loaded_definitions: frozenset[str] = frozenset()  # the definitions in the Prolog files that this file loads
    loaded_files: frozenset[Path] = frozenset()  # the paths of those loaded files
    is_broken: bool = True  # whether it has a syntax error, or could not be read at all
    calls: frozenset[str] = frozenset()  # the predicates that this file may call
    bases: frozenset[str] = frozenset()  # the classes from which this file's classes derive
    is_starter: bool = False  # whether it only climbs or obeys the keyboard, as the agent of a course's kit does

    @property
    def dialect(self) -> Dialect | None:
        """The simulator that the file's agent was written for, or None if the file defines no agent."""
        return dialect_of(self.defines)

    @property
    def entry_points(self) -> set[str]:
        return {name for _, names in _ENTRY_POINTS for name in names & self.defines}

    @property
    def loads_agent(self) -> bool:
        return dialect_of(self.loaded_definitions) is not None

    def uses(self, other: "Outline") -> bool:
        """Whether this file loads the other one, and not merely a file of the same name in another folder."""
        if other.language != self.language or other.path == self.path or other.path.stem not in self.loads:
            return False
        if other.path.is_relative_to(self.path.parent):
            folders = other.path.parent.relative_to(self.path.parent).parts
            if self.loads.issuperset(folders):
                return True
        return other.path.resolve() in {file.resolve() for file in self.loaded_files}


def dialect_of(defined: frozenset[str]) -> Dialect | None:
    return next((dialect for dialect, names in _ENTRY_POINTS if names <= defined), None)


def readable_texts(paths: Iterable[Path]) -> dict[Path, str]:
    texts = {}
    for path in paths:
        with suppress(UnreadableFile):
            texts[path] = read_text(path, "agent file", MAX_FILE_BYTES)
    return texts


@dataclass(frozen=True, kw_only=True)
class Language:
    name: str
    suffix: str  # the suffix of the language's files; empty if it has none

    #: What these files define and load. None of them is run. A file that cannot be read is left out.
    outlines: Callable[[list[Path]], dict[Path, Outline]]
    #: The simulator that an agent was written for, given the outline of its file.
    dialect: Callable[[Source, Outline], Dialect | None] = lambda source, outline: outline.dialect

    #: Start the language's engine. This does not count as the agent's time. It raises `WumpusError` if something is not
    #: installed.
    start_engine: Callable[[], object] = lambda: None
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
    #: Whether the agent is a separate program. If so, the worker itself loads a `PipePlayer`, which uses the
    #: source's sandbox. A program cannot be asked for its line, so a message about its failure quotes its standard
    #: error.
    runs_program: bool = False
    can_fork: bool = False  # whether a fresh start may fork a process that has loaded the agent
    has_proofs: bool = False
    has_classes: bool = False  # `file:ClassName` picks an agent in a file
    shares_definitions: bool = False  # whether a file can call what another file defines, without importing it
