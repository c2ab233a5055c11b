"""One student's work, and what is known of it before it is played."""

from dataclasses import dataclass, replace
from pathlib import Path

from wumpus.agents.faults import Fault, FaultKind, Place
from wumpus.agents.source import Source


@dataclass(frozen=True)
class Submission:
    source: Source  # `source.problem` is set if no agent was found.
    file: str | None = None  # the agent's file, as the student would name it
    id: str | None = None  # the student's id in the course system
    doubt: str | None = None  # why it is not known whose work this is, or which file is meant
    rivals: tuple["Submission", ...] = ()  # the other agents among the student's files, which were not chosen
    note_on_rivals: str | None = None  # a note that names the rivals which the chosen agent does not load

    @property
    def name(self) -> str:
        return self.source.name


def without_agent(name: str, shown: Path, why: str) -> Submission:
    return Submission(Source(name, "", problem=Fault(FaultKind.LOAD, Place(str(shown)), why)), doubt=why)


def shown_as(source: Source, shown: Path) -> Source:
    """Set the path that messages show. If the path changes, as for an unpacked file, no command can name the agent."""
    return source if source.shown == shown else replace(source, shown=shown, spec=None)
