"""What is known of each student of a class, and how a submission or a row of grades.csv finds its student."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from wumpus.formats.sheet import key_of
from wumpus.grading.marks import Marks, Status, TestResult
from wumpus.grading.settling import Decision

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
    is_dropped: bool = False  # The teacher deleted the row. The decision returns if the student is graded again.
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
