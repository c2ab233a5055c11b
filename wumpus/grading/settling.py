"""From a submission to a mark that can be posted. Where a mark would rest on our guess, it is held for the teacher."""

from collections.abc import Callable
from dataclasses import replace

from wumpus.agents.folders.submission import Submission
from wumpus.agents.source import Source
from wumpus.grading.assignment import Assignment
from wumpus.grading.marking import Feedback
from wumpus.grading.marks import Marks, Status, TestResult
from wumpus.grading.overrides import Override

Marked = tuple[Marks, list[Feedback]]

BY_THE_TEACHER = _ADJUSTED, _BY_HAND = (
    "The teacher has adjusted the points by",
    "The teacher has given these points by hand.",
)


def marked_or_held(assignment: Assignment, submission: Submission, mark: Callable[[Source], Marked]) -> Marked:
    """A student's other agents are played too, so that no point is lost by our choice among them."""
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
    """Points that are given by hand settle a held mark. A penalty does not, since there is nothing to take it from."""
    if not override:
        return marks
    adjust, notes = override.adjust, [override.note] if override.note else []
    if adjust is not None and marks.status is Status.MARKED:
        marks = replace(marks, points=round(max(0, marks.points + adjust), 2))
        notes.insert(0, f"{_ADJUSTED} {adjust:+g}.")
    elif adjust is not None and adjust >= 0:
        notes.insert(0, f"{_BY_HAND} The work was not played: {marks.error}")
        marks = replace(marks, points=round(adjust, 2), status=Status.MARKED, error=None)
    return replace(marks, notes=[*notes, *marks.notes])


def with_advice(marks: Marks) -> Marks:
    """Tell the teacher how to settle a held mark."""
    advice = (
        "To settle it, give this student a row in --overrides, with the file as `agent`, or the points as `adjust`."
    )
    return replace(marks, error=f"{marks.error} {advice}") if marks.status is Status.HELD else marks


def _held(assignment: Assignment, submission: Submission, why: str) -> Marks:
    tests = [
        TestResult(test.name, 0, test.points, "The agent was not played.", test.hidden) for test in assignment.tests
    ]
    most = round(sum(test.max_points for test in tests), 2)
    notes = list(submission.source.notes)
    return Marks(submission.name, 0, most, why, tests, notes, submission.id, None, Status.HELD)
