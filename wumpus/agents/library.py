"""The parts of this package that reason about a cave, which an assignment may forbid a student to use."""

from pathlib import Path
from typing import NamedTuple

from wumpus import paths

#: The Python packages that reason. Any other package that reasons does so by importing one of these.
PYTHON_PACKAGES = ("wumpus.agents.bundled", "wumpus.inference", "wumpus.solver")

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
        return [] if self.is_allowed else [*packages, *self.prolog_files()]
