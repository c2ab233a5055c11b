"""Decides a submission's final mark, and applies the teacher's overrides.

If a mark would depend on a guess, such as which file is the agent, the mark is held for the teacher to settle.
"""

from collections.abc import Callable
from dataclasses import replace

from wumpus.agents.folders.submission import Submission
from wumpus.agents.source import Source
from wumpus.grading.assignment import Assignment
from wumpus.grading.feedback import Feedback
from wumpus.grading.marks import Marks, Status, TestResult
from wumpus.grading.overrides import Override

Marked = tuple[Marks, list[Feedback]]

# A later run looks for these words in the notes of grades.csv, to warn when an adjustment is about to be lost.
# Stored marks folders contain them, so do not reword them.
_ADJUSTED = "The teacher has adjusted the points by"
_BY_HAND = "The teacher has given these points by hand."
BY_THE_TEACHER = (_ADJUSTED, _BY_HAND)


def marked_or_held(assignment: Assignment, submission: Submission, mark: Callable[[Source], Marked]) -> Marked:
    """If the chosen agent loses points, the student's other agents are marked too. A better one holds the mark."""
    if submission.doubt:
        return _held(assignment, submission, submission.doubt), []
    marks, feedback = mark(submission.source)
    if marks.status is Status.HELD:
        return _held(assignment, submission, marks.error or ""), []
    for rival in submission.rivals if marks.points < marks.max_points else ():
        if (points := mark(rival.source)[0].points) > marks.points:
            why = f"it is not clear which file is the agent: {submission.file} gets {marks.points:g} points"
            return _held(assignment, submission, f"{why}, and {rival.file} gets {points:g}."), []
    on_rivals = [submission.note_on_rivals] if submission.note_on_rivals else []
    return replace(marks, id=submission.id, file=submission.file, notes=marks.notes + on_rivals), feedback


def overridden(marks: Marks, override: Override | None) -> Marks:
    """Apply the teacher's override.

    An `adjust` of 0 or more settles a held mark. A negative one does not, since a held mark has no points to reduce.
    """
    if not override:
        return marks
    adjust, notes = override.adjust, [override.note] if override.note else []
    if adjust is not None and marks.status is Status.MARKED:
        marks = replace(marks, points=round(max(0, marks.points + adjust), 2))
        notes.insert(0, f"{_ADJUSTED} {adjust:+g}.")
    elif adjust is not None and adjust >= 0:
        notes.insert(0, f"{_BY_HAND} The submission could not be marked automatically: {marks.error}")
        marks = replace(marks, points=round(adjust, 2), status=Status.MARKED, error=None)
    return replace(marks, notes=[*notes, *marks.notes])


def with_advice(marks: Marks) -> Marks:
    """Tell the teacher how to settle a held mark."""
    advice = (
        "To settle this mark, add a row for the student to the --overrides file. "
        "Put the file to play in the column `agent`, or the points to give in the column `adjust`."
    )
    return replace(marks, error=f"{marks.error} {advice}") if marks.status is Status.HELD else marks


def _held(assignment: Assignment, submission: Submission, why: str) -> Marks:
    tests = [TestResult(test.name, 0, test.points, "The agent was not run.", test.hidden) for test in assignment.tests]
    most = round(sum(test.max_points for test in tests), 2)
    notes = list(submission.source.notes)
    return Marks(submission.name, 0, most, why, tests, notes, submission.id, None, Status.HELD)
