"""The pages in a marks folder, and the marks kept there so that an unchanged submission is not played again."""

import hashlib
import json
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from wumpus import paths
from wumpus.agents.folders.submission import Submission
from wumpus.grading.assignment import Assignment
from wumpus.grading.feedback import Feedback
from wumpus.grading.grade_sheet import Grade, GradeSheet
from wumpus.grading.marks import Marks, Status, TestResult
from wumpus.grading.settling import Marked

Page = Callable[[Assignment, Marks, list[Feedback]], str]


class MarksFolder:
    """Each student's page is written as soon as the student is marked, and the marks are saved in `.marks/`."""

    def __init__(
        self, folder: Path, assignment: Assignment, sheet: GradeSheet, submissions: list[Submission], page: Page
    ) -> None:
        self._folder, self._assignment, self._page = folder, assignment, page
        grades, rows = sheet.grades, sheet.rows_of([(each.name, each.id) for each in submissions])
        self.pages: dict[str, str] = {}
        taken = {grade.page.casefold() for grade in grades}
        for submission, row in zip(submissions, rows, strict=True):
            old = "" if row is None else grades[row].page
            is_ours = old == _page_name(old.removesuffix(".html"), set()) and old not in self.pages.values()
            self.pages[submission.name] = old if is_ours else _page_name(submission.name, taken)
            taken.add(self.pages[submission.name].casefold())
        code = sorted(path for folder in (paths.PACKAGE, paths.PROLOG) for path in folder.rglob("*.p[ly]"))
        self._grader = hashlib.sha256(b"".join(path.read_bytes() for path in code)).hexdigest()

    def kept_marks(self, name: str, key: str) -> Marks | None:
        """The saved marks, if they still apply. A held mark is not reused: its cause may be outside the submission."""
        with suppress(OSError, ValueError, TypeError, LookupError):
            old_key, old = json.loads(self._record(self.pages[name]).read_text("utf-8"))
            if (
                old_key == self._key(key)
                and (self._folder / self.pages[name]).exists()
                and old["status"] == Status.MARKED
            ):
                return Marks(**old | {"tests": [TestResult(**each) for each in old["tests"]], "status": Status.MARKED})
        return None

    def keep(self, marked: Marked, key: str | None) -> None:
        page = self.pages[marked[0].name]
        (record := self._record(page)).parent.mkdir(exist_ok=True)
        record.unlink(missing_ok=True)
        (self._folder / page).write_text(self._page(self._assignment, *marked), "utf-8", "replace")
        record.write_text(json.dumps([self._key(key), asdict(marked[0])]), "utf-8")

    def is_of_other_assignment(self, grade: Grade) -> bool:
        """Whether this row is known to come from another version of the assignment.

        That can be known only if the row was marked by this same version of the grader.
        """
        with suppress(OSError, ValueError, TypeError, LookupError):
            grader, assignment, *_ = json.loads(self._record(grade.page).read_text("utf-8"))[0]
            return bool(grader == self._grader and assignment != self._assignment.digest)
        return False

    def _key(self, key: str | None) -> list[str | None]:
        return [self._grader, self._assignment.digest, key and hashlib.sha256(ascii(key).encode()).hexdigest()]

    def _record(self, page: str) -> Path:
        return self._folder / ".marks" / f"{Path(page).stem}.json"


def _page_name(student: str, taken: set[str]) -> str:
    """A file name for the student's page. It stays inside the folder, and is not in `taken` even if case is ignored."""
    stem = re.sub(r'[\x00-\x1f\\/:*?"<>|\ud800-\udfff]', "_", student).lstrip("._")[-100:] or "student"
    while f"{stem}.html".casefold() in taken:
        stem += "_"
    return f"{stem}.html"
