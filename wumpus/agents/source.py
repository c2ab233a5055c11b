"""All that a worker needs to load an agent."""

import sysconfig
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from wumpus import paths
from wumpus.agents.faults import Fault, Place
from wumpus.agents.sandbox import Sandbox
from wumpus.formats.text_file import read_text

MAX_FILE_BYTES = 8 * 1024 * 1024

BUNDLED = {
    "careful": paths.PROLOG / "careful.pl",
    "hunter": paths.PROLOG / "hunter.pl",
    "cs664": Path(__file__).resolve().parent / "bundled" / "cs664.py",
    "optimal": Path(__file__).resolve().parent / "bundled" / "optimal.py",
    "random": Path(__file__).resolve().parent / "bundled" / "random_mover.py",
}


@dataclass(frozen=True)
class Source:
    name: str  # in tables
    language: str  # its name
    spec: str | None = None  # how a command line names it; None for an object
    path: Path | None = None  # absolute
    shown: Path = Path()  # the path as the user would write it
    class_name: str | None = None
    pickled: bytes = b""
    command: tuple[str, ...] = ()  # the words that start a program, whose `path` is one of its files, if it has any
    problem: Fault | None = None  # why this submission has nothing to load
    companions: tuple[str, ...] = ()  # Prolog files that are loaded after it, from its folder
    folder: Path | None = None  # the student's own, if they have one
    helpers: tuple[Path, ...] = ()  # or else the files beside it that it may have
    is_in_class: bool = False  # those are its classmates', unless they are among its helpers
    notes: tuple[str, ...] = ()  # on how it was found
    observed: bool = False  # it is to be watched as it decides, which is slow
    sandbox: Sandbox | None = None  # it is not trusted, so a copy of its files runs in there, apart from the game
    forks: bool = False  # each fresh start is to be a forked copy of the loaded agent, if that is safe

    @property
    def is_bundled(self) -> bool:
        return self.path in BUNDLED.values()

    def text(self) -> str:
        assert self.path
        return read_text(self.path, "agent file", MAX_FILE_BYTES)

    def owns(self, file: str) -> bool:
        """Whether this file is the agent's, or lies in its folder and is no installed package."""
        path = Path(file)
        if self.path is None:
            return is_users_file(file)
        if not path.is_absolute() or not path.is_relative_to(self.path.parent):
            return False
        ours = path.is_relative_to(paths.PACKAGE)
        return path == self.path or not (ours or "site-packages" in path.relative_to(self.path.parent).parts)

    def real_path(self, shown: str) -> Path:
        """The way back from the file of a `place`."""
        path = Path(shown)
        if self.path and path == self.shown:
            return self.path
        return self.path.parent / path.relative_to(self.shown.parent) if self.path and not path.is_absolute() else path

    def place(self, file: str = "", line: int = 0, column: int = 0) -> Place:
        """With the file named as the user would. By default it is the agent's own."""
        if file and Path(file) == self.path:
            file = str(self.shown)
        elif self.path and file and Path(file).is_relative_to(self.path.parent):
            file = str(self.shown.parent / Path(file).relative_to(self.path.parent))
        if Path(file).parent.name.startswith("ipykernel_"):
            file = "<cell>"
        return Place(file or str(self.shown if self.path else self.name), line, column)


@cache
def is_users_file(file: str) -> bool:
    """Whether this Python file is neither Python's, nor an installed package's, nor ours."""
    path, others = Path(file), (paths.PACKAGE, sysconfig.get_path("stdlib"), sysconfig.get_path("platstdlib"))
    is_installed = {"site-packages", "dist-packages"} & set(path.parts) or any(
        path.is_relative_to(str(o)) for o in others
    )
    return path in BUNDLED.values() or not (is_installed or file.startswith(("<frozen", "<string>")))
