"""One student's marks."""

from dataclasses import dataclass, field
from enum import StrEnum, auto


class Status(StrEnum):
    MARKED = auto()
    HELD = auto()  # the teacher must look at the submission, and `error` says why


@dataclass
class TestResult:
    name: str
    points: float
    max_points: float
    message: str
    hidden: bool


@dataclass
class Marks:
    name: str
    points: float
    max_points: float
    error: str | None
    tests: list[TestResult]
    notes: list[str] = field(default_factory=list)
    id: str | None = None  # the student's id in Canvas or Moodle
    file: str | None = None  # the agent file that was played
    status: Status = Status.MARKED
