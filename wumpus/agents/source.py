"""From what a user names as an AGENT to something that a worker can load. No agent's code runs here."""

import os
import pickle
import sysconfig
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from wumpus import paths
from wumpus.agents.agent import Agent
from wumpus.agents.faults import Fault, Place
from wumpus.errors import WumpusError
from wumpus.formats.text_file import read_text
from wumpus.wording import did_you_mean, listed

MAX_FILE_BYTES = 8 * 1024 * 1024

PROLOG, PYTHON = "Prolog", "Python"
LANGUAGES = {".pl": PROLOG, ".py": PYTHON}

BUNDLED = {
    "careful": paths.PROLOG / "careful.pl",
    "hunter": paths.PROLOG / "hunter.pl",
    "cs664": Path(__file__).resolve().parent / "bundled" / "cs664.py",
    "optimal": Path(__file__).resolve().parent / "bundled" / "optimal.py",
    "random": Path(__file__).resolve().parent / "bundled" / "random_mover.py",
}


@dataclass(frozen=True)
class PrologAgent:
    """A Prolog agent given as text, so that a script or a notebook's cell can hold one. Messages call it `name`."""

    text: str
    name: str = "agent.pl"


AgentLike = str | os.PathLike[str] | Agent | type[Agent] | PrologAgent


@dataclass(frozen=True)
class Source:
    name: str  # in tables
    language: str
    spec: str | None = None  # how a command line names it; None for an object
    path: Path | None = None  # absolute
    shown: Path = Path()  # the path as the user would write it
    class_name: str | None = None
    pickled: bytes = b""
    problem: Fault | None = None  # why this submission has nothing to load
    companions: tuple[str, ...] = ()  # Prolog files that are loaded after it, from its folder
    folder: Path | None = None  # the student's own, if they have one
    helpers: tuple[Path, ...] = ()  # or else the files beside it that it may have
    is_in_class: bool = False  # those are its classmates', unless they are among its helpers
    notes: tuple[str, ...] = ()  # on how it was found
    observed: bool = False  # it is to be watched as it decides, which is slow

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


def find_agent(agent: AgentLike) -> Source:
    """A bundled name, `file.pl`, `file.py`, `file.py:ClassName`, or an `Agent` object or class."""
    if isinstance(agent, PrologAgent):
        (path := paths.scratch_folder() / "agent.pl").write_text(agent.text, "utf-8", "replace")
        return Source(agent.name, PROLOG, None, path, Path(agent.name))
    if not isinstance(agent, str | os.PathLike):
        return _from_object(agent)
    spec = os.fspath(agent)
    if "\n" in spec or ":-" in spec:
        raise WumpusError("This looks like Prolog, not a file's name. Give it as wumpus.PrologAgent(text).")
    if spec in BUNDLED:
        return replace(from_file(BUNDLED[spec]), name=spec, spec=spec)
    file, _, class_name = spec.rpartition(":")
    if not (file.lower().endswith(".py") and class_name.isidentifier()):
        file, class_name = spec, ""
    path = Path(file)
    if os.path.isdir(path):  # noqa: PTH112 - Path.is_dir raises on a name that is too long
        raise WumpusError(f"{file}: this is a folder. Name an agent's file, or give the folder to `compare`.")
    if not os.path.lexists(path):
        if path.suffix:
            raise WumpusError(f"{file}: no such file.")
        hint = did_you_mean(spec, [*BUNDLED, *(spec + end for end in LANGUAGES if os.path.lexists(spec + end))])
        raise WumpusError(f"`{spec}` is neither a file nor a bundled agent ({listed(BUNDLED, 'or')}).{hint}")
    if path.suffix.lower() not in LANGUAGES:
        raise WumpusError(f"{file}: an agent's file must end in .pl (Prolog) or .py (Python).")
    return replace(from_file(path), name=spec, spec=spec, class_name=class_name or None)


def from_file(path: Path) -> Source:
    absolute = path.parent.resolve() / path.name
    return Source(str(path), LANGUAGES[path.suffix.lower()], str(path), absolute, path)


def _from_object(agent: Agent | type[Agent]) -> Source:
    from wumpus.agents.python.copying import pickled

    kind = agent if isinstance(agent, type) else type(agent)
    if not issubclass(kind, Agent):
        raise WumpusError(f"An agent is a name, a path or a wumpus.Agent, not a {kind.__name__}.")
    try:
        return Source(kind.__name__, PYTHON, pickled=pickled(agent))
    except (pickle.PicklingError, TypeError, AttributeError) as error:
        raise WumpusError(
            f"{kind.__name__} cannot be copied to the process that plays it: {error}. "
            "Open files, locks and the like in reset(), not before."
        ) from None


def with_distinct_names(sources: list[Source]) -> list[Source]:
    """The same agents, with a number after any name that has been used before."""
    used: set[str] = set()
    distinct = []
    for source in sources:
        name, number = source.name, 1
        while name in used:
            number += 1
            name = f"{source.name} ({number})"
        used.add(name)
        distinct.append(replace(source, name=name))
    return distinct
