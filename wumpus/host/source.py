"""Everything that a worker needs in order to load an agent."""

import sysconfig
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

from wumpus import paths
from wumpus.formats.text_file import read_text
from wumpus.host.faults import Fault, Place
from wumpus.host.sandbox import Sandbox

#: The Python modules and packages that reason. Any other that reasons does so by importing one of these.
PYTHON_PACKAGES = ("wumpus.agents.cs664", "wumpus.agents.optimal", "wumpus.inference", "wumpus.solver")

# The files of the Prolog library that walk, and that note what was perceived. They deduce nothing.
_EXPLORER = ("boards", "constants", "explorer", "grid", "noticed", "percepts", "plan", "reasons", "routes")


class Library(NamedTuple):
    """What an assignment says about our library."""

    is_allowed: bool = True
    includes_explorer: bool = False

    def prolog_files(self) -> list[Path]:
        """The Prolog files that count as our library. `rules.pl` only gives the public rules, so it never counts."""
        free = ("rules",) if self.includes_explorer else ("rules", *_EXPLORER)
        modules = [file for file in paths.PROLOG.glob("wumpus/*.pl") if file.stem not in free]
        return [*paths.PROLOG.glob("*.pl"), *modules]

    def forbidden(self) -> list[Path]:
        """The files and folders to keep out of the agent's reach."""
        packages = [paths.PACKAGE.parent.joinpath(*name.split(".")) for name in PYTHON_PACKAGES]
        python = [path if path.is_dir() else path.with_suffix(".py") for path in packages]
        return [] if self.is_allowed else [*python, *self.prolog_files()]


MAX_FILE_BYTES = 8 * 1024 * 1024

BUNDLED = {
    "careful": paths.PROLOG / "careful.pl",
    "hunter": paths.PROLOG / "hunter.pl",
    "cs664": paths.PACKAGE / "agents" / "cs664.py",
    "optimal": paths.PACKAGE / "agents" / "optimal.py",
    "random": paths.PACKAGE / "agents" / "random_mover.py",
}


@dataclass(frozen=True)
class Source:
    name: str  # the agent's name in tables
    language: str  # the name of the agent's language
    spec: str | None = None  # how a command line names the agent; None for an object
    path: Path | None = None  # the absolute path of the agent's file
    shown: Path = Path()  # the path as the user would write it
    class_name: str | None = None
    pickled: bytes = b""
    # For a `cmd:` agent, the words that start the program. `path` is then one of the program's files, if it has any.
    command: tuple[str, ...] = ()
    problem: Fault | None = None  # why this submission has nothing to load
    companions: tuple[str, ...] = ()  # Prolog files in the agent's folder that are loaded after the agent's file
    folder: Path | None = None  # the student's own folder, if there is one
    helpers: tuple[Path, ...] = ()  # without such a folder, the neighbouring files that the agent may use
    is_in_class: bool = False  # whether the neighbouring files, other than `helpers`, belong to classmates
    notes: tuple[str, ...] = ()  # remarks on how the agent was found
    observed: bool = False  # whether to watch the agent as it decides, which is slow
    sandbox: Sandbox | None = None  # where an untrusted agent runs, from a copy of its files, apart from the game
    library: Library = Library()  # noqa: RUF009 - a tuple cannot change
    forks: bool = False  # whether each fresh start should fork a copy of the loaded agent, if that is safe

    @property
    def is_bundled(self) -> bool:
        return self.path in BUNDLED.values()

    @property
    def places(self) -> list[Path]:
        """The files and folders that hold a user's agent."""
        return [] if self.is_bundled or not self.path else [self.folder or self.path, *self.helpers]

    def text(self) -> str:
        assert self.path
        return read_text(self.path, "agent file", MAX_FILE_BYTES)

    def owns(self, file: str) -> bool:
        """Whether this is the agent's file, or a file in its folder that is not part of an installed package."""
        path = Path(file)
        if self.path is None:
            return is_users_file(file)
        if not path.is_absolute() or not path.is_relative_to(self.path.parent):
            return False
        ours = path.is_relative_to(paths.PACKAGE)
        return path == self.path or not (ours or "site-packages" in path.relative_to(self.path.parent).parts)

    def real_path(self, shown: str) -> Path:
        """Convert a file name as `place` shows it back to the file's real path."""
        path = Path(shown)
        if self.path and path == self.shown:
            return self.path
        return self.path.parent / path.relative_to(self.shown.parent) if self.path and not path.is_absolute() else path

    def place(self, file: str = "", line: int = 0, column: int = 0) -> Place:
        """Make a `Place` that names the file as the user would. The default is the agent's own file."""
        if file and Path(file) == self.path:
            file = str(self.shown)
        elif self.path and file and Path(file).is_relative_to(self.path.parent):
            file = str(self.shown.parent / Path(file).relative_to(self.path.parent))
        if Path(file).parent.name.startswith("ipykernel_"):
            file = "<cell>"
        return Place(file or str(self.shown if self.path else self.name), line, column)


@cache
def is_users_file(file: str) -> bool:
    """Whether this Python file belongs to an agent, rather than to Python, an installed package or the simulator."""
    path, others = Path(file), (paths.PACKAGE, sysconfig.get_path("stdlib"), sysconfig.get_path("platstdlib"))
    is_in_packages = bool({"site-packages", "dist-packages"} & set(path.parts))
    is_installed = is_in_packages or any(path.is_relative_to(str(folder)) for folder in others)
    return path in BUNDLED.values() or not (is_installed or file.startswith(("<frozen", "<string>")))
