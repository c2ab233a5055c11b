"""A student's mark is made from the grader's result and the teacher's decision.

If a result would depend on a guess or on a fault of the machine, the mark is held for the teacher to settle.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

from wumpus.agents.folders.submission import Submission
from wumpus.agents.source import Source
from wumpus.grading.assignment import Assignment
from wumpus.grading.feedback import Feedback
from wumpus.grading.marks import Marks, Status, TestResult

Marked = tuple[Marks, list[Feedback]]


@dataclass(frozen=True)
class Decision:
    """What the teacher has decided about one student. The first three fields are the columns of --overrides."""

    agent: str | None = None
    adjust: float | None = None
    note: str | None = None
    # Whether `adjust` was given to settle a held mark, and so is the whole mark. None until it has met a result.
    is_whole_mark: bool | None = None
    typed_points: float | None = None  # from grades.csv

    @property
    def points_by_hand(self) -> float | None:
        return self.adjust if self.typed_points is None and self.is_whole_mark else self.typed_points

    def made_for(self, is_held: bool) -> "Decision":
        """Fix the meaning of a new `adjust`, so that a bonus never turns into a whole mark, or the reverse."""
        if self.adjust is None or self.is_whole_mark is not None:
            return self
        return replace(self, is_whole_mark=is_held and self.adjust >= 0)

    def applied_to(self, result: Marks) -> Marks:
        notes = [self.note] if self.note else []
        if self.points_by_hand is not None:
            notes.insert(0, "The teacher has given these points by hand.")
            return Marks(result.name, round(self.points_by_hand, 2), result.max_points, None, [], notes, result.id)
        if self.adjust is not None and result.status is Status.MARKED:
            result = replace(result, points=round(max(0, result.points + self.adjust), 2))
            notes.insert(0, f"The teacher has adjusted the points by {self.adjust:+g}.")
        return replace(result, notes=[*notes, *result.notes])


def marked_or_held(assignment: Assignment, submission: Submission, mark: Callable[[Source], Marked]) -> Marked:
    if submission.doubt:
        return held(assignment, submission, submission.doubt), []
    marks, feedback = mark(submission.source)
    if marks.status is Status.HELD:
        return held(assignment, submission, marks.error or ""), []
    return replace(marks, id=submission.id, file=submission.file), feedback


def held(assignment: Assignment, submission: Submission, why: str) -> Marks:
    tests = [TestResult(test.name, 0, test.points, "The agent was not run.", test.hidden) for test in assignment.tests]
    most = round(sum(test.max_points for test in tests), 2)
    notes = list(submission.source.notes)
    return Marks(submission.name, 0, most, why, tests, notes, submission.id, None, Status.HELD)


def machine_fault(error: Exception) -> str:
    """The reason for holding a mark when the grader itself has failed."""
    cause = error.strerror if isinstance(error, OSError) and error.strerror else f"{type(error).__name__}: {error}"
    return f"the grader failed, through no fault of the student ({cause}). The next grading tries again."


def with_advice(marks: Marks) -> Marks:
    """Tell the teacher how to settle a held mark."""
    advice = (
        "To settle this mark, type the points into grades.csv, "
        "or name the file to play in the column `agent` of an --overrides file. Then grade again."
    )
    return replace(marks, error=f"{marks.error} {advice}") if marks.status is Status.HELD else marks
