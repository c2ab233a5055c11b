"""What is known of each student of a class: the grader's result, the teacher's decision, and the mark that they make.

If a result would depend on a guess or on a fault of the machine, the mark is held for the teacher to settle.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from wumpus.formats.sheet import key_of
from wumpus.grading.assignment import Assignment
from wumpus.grading.marks import Feedback, Marks, Status, TestResult
from wumpus.grading.submission import Submission
from wumpus.host.source import Source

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
    notes = list(submission.source.notes)
    return Marks(submission.name, 0, assignment.max_points, why, tests, notes, submission.id, None, Status.HELD)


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


Who = tuple[str, str | None]  # a student's name and id


@dataclass(eq=False)
class Record:
    """A marks folder stores one of these for each student. The CSV files and the pages are made from them."""

    result: Marks  # the grader's own result, without the teacher's decision
    decision: Decision = field(default_factory=Decision)
    page: str = ""  # the file name of the student's page
    section: str | None = ""  # the HTML of the page's examples; None while the page is that of release 1
    assignment: str | None = None  # the digest of the assignment that gave the result
    key: str | None = None  # a digest of all that the result depends on
    added_cells: list[list[str]] = field(default_factory=list)  # the heading and the text in each of the added columns
    # The `points` and `notes` that we wrote into grades.csv. While that file is being replaced, both the old pair and
    # the new pair are listed, so that a killed run cannot make our own points look like the teacher's.
    written: list[list[str]] = field(default_factory=list)
    past_rows: list[list[str]] = field(default_factory=list)  # all that we ever wrote, as `outline_of` gives it
    is_dropped: bool = False  # The teacher typed `drop`. The decision returns if the student is graded again.
    group: str | None = None  # For one member of a group, the group's `page`. The result is then the group's mark.
    earlier_file: str | None = None  # the file that release 1 played, which may have been the teacher's choice
    fault: str | None = None  # why this run could not store the record or the page; never stored

    @property
    def who(self) -> Who:
        return self.result.name, self.result.id

    @property
    def marks(self) -> Marks:
        result = replace(self.result, points=0, error=self.fault, status=Status.HELD) if self.fault else self.result
        return self.decision.applied_to(result)

    def decide(self, decision: Decision) -> None:
        if decision != self.decision:
            self.decision, self.section = decision, self.section or ""

    def as_json(self) -> dict[str, Any]:
        return {"format": 1, **asdict(self), "fault": None}

    @staticmethod
    def from_json(data: dict[str, Any]) -> "Record":
        fields = {name: value for name, value in data.items() if name != "format"}
        fields["result"], fields["decision"] = marks_from_json(data["result"]), Decision(**data["decision"])
        return Record(**fields)


def of_submissions(submissions: Sequence[Submission], records: Iterable[Record]) -> list[Record | None]:
    """Each submission's record. A group's id may equal that of some member, whose record therefore never counts."""
    return records_of([(each.name, each.id) for each in submissions], (each for each in records if not each.group))


def marks_from_json(data: dict[str, Any]) -> Marks:
    tests = [TestResult(**each) for each in data["tests"]]
    return replace(Marks(**data), tests=tests, status=Status(data.get("status", Status.MARKED)))


def records_of(students: Sequence[Who], records: Iterable[Record]) -> list[Record | None]:
    """Each student's record, or None. An id counts before a name, since a name may change.

    A record is taken only if it fits one student alone, and never if it has another id than the student.
    """
    keys: list[Callable[[Who], Hashable]] = [
        lambda who: who,
        lambda who: who[1] and who[1].lstrip("0"),
        lambda who: key_of(who[0]),
        lambda who: who[0].encode("ascii", "replace"),  # Excel saves a letter outside its code page as `?`.
    ]
    found: list[Record | None] = [None] * len(students)
    free = list(records)
    for key in keys:
        waiting = {place: who for place, who in enumerate(students) if not found[place] and key(who)}
        uses = Counter(map(key, waiting.values()))
        for place, who in waiting.items():
            fitting = [each for each in free if key(each.who) == key(who) and _may_be_one_id(each.result.id, who[1])]
            is_intact = key is keys[-1] and "?" not in who[0]
            if len(fitting) == 1 and uses[key(who)] == 1 and not is_intact:
                found[place] = fitting[0]
                free.remove(fitting[0])
    return found


def _may_be_one_id(first: str | None, second: str | None) -> bool:
    """A spreadsheet drops leading zeros."""
    return not (first and second) or first.lstrip("0") == second.lstrip("0")
