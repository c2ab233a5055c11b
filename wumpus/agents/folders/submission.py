"""One student's work, and what is known of it before it is played."""

from dataclasses import dataclass, replace
from pathlib import Path

from wumpus.agents.faults import Fault, FaultKind, Place
from wumpus.agents.source import Source


@dataclass(frozen=True)
class Submission:
    source: Source  # It has a `problem` if no agent was found.
    file: str | None = None  # the agent's, as the student would name it
    id: str | None = None  # the course system's
    doubt: str | None = None  # why it is not known whose work this is, or which file is meant
    rivals: tuple["Submission", ...] = ()  # the other agents among its files, which were passed over
    note_on_rivals: str | None = None  # It names those that the agent does not load.

    @property
    def name(self) -> str:
        return self.source.name


def without_agent(name: str, shown: Path, why: str) -> Submission:
    return Submission(Source(name, "", problem=Fault(FaultKind.LOAD, Place(str(shown)), why)), doubt=why)


def shown_as(source: Source, shown: Path) -> Source:
    """No command can name a file that was unpacked."""
    return source if source.shown == shown else replace(source, shown=shown, spec=None)
