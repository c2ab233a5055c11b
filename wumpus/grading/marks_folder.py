"""A marks folder. Its data is one record for each student, in `.marks/students/`. Its other files show that data.

Release 1 stored each student's final marks in `.marks/NAME.json`. The teacher's decisions are only in their notes.
"""

import json
import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from filelock import FileLock, Timeout

from wumpus.errors import WumpusError
from wumpus.formats.sheet import ENCODING, number_in
from wumpus.formats.text_file import replacing
from wumpus.grading.assignment import Assignment
from wumpus.grading.grade_sheet import GradeSheet, Row, outline_of, points_and_notes, records_in, sheet_text, take_edits
from wumpus.grading.gradebook import Gradebook
from wumpus.grading.marks import Feedback, Marks, Status, TestResult
from wumpus.grading.records import Decision, Record, Who, machine_fault, marks_from_json
from wumpus.wording import shorten

GRADES, GRADEBOOK = "grades.csv", "gradebook.csv"

Section = Callable[[list[Feedback]], str]  # makes the part of a page that shows the feedback, which is stored
Page = Callable[[str, Marks, str], str]  # makes a page from the title, the marks and that section

_NAME_BYTES = 150  # File systems allow about 255 bytes in a name.


class MarksFolder:
    def __init__(
        self, path: Path, assignment: Assignment, page: Page, section_of: Section, note: Callable[[str], None]
    ) -> None:
        self.path, self._assignment, self._page, self._note = path, assignment, page, note
        self.section_of = section_of
        self._store, self._tests = path / ".marks" / "students", [test.name for test in assignment.tests]
        self._export = self._store.with_name("export.csv")  # the latest --gradebook, as the teacher gave it
        self.records: list[Record] = []
        self._tests_in_sheet: list[str] = []
        self._last_read = b""  # the content of grades.csv when its edits were last taken

    @contextmanager
    def opened(self) -> Iterator[None]:
        """Lock the folder, waiting for any other grading, and read the records and the teacher's edits."""
        lock = FileLock(self._store.with_name("lock"))
        with self._explained():
            self._store.parent.mkdir(parents=True, exist_ok=True)
            try:
                lock.acquire(timeout=0)
            except Timeout:
                self._note(f"Another grading is using {self.path}. This one starts when that one has ended.")
                lock.acquire()
        try:
            with self._explained():
                self._read()
            yield
        finally:
            lock.release()

    @property
    def shown(self) -> list[Record]:
        """The records that get a row. The members of a group are dropped with it."""
        dropped = {each.page for each in self.records if each.is_dropped}
        return [each for each in self.records if dropped.isdisjoint([each.page, each.group])]

    def add_members(self, members: dict[Who, Who]) -> None:
        """Give each of these members of a group a record, whose result will follow the group's mark."""
        self._name_pages()
        for (name, id), who in members.items():
            group = next(each for each in self.shown if each.who == who)
            member = next((each for each in self.records if each.group and each.who == (name, id)), None)
            if not member:
                self.records.append(member := Record(replace(group.marks, name=name, id=id)))
            member.group, member.is_dropped = group.page, False

    def gradebook(self) -> Gradebook | None:
        """The export that an earlier grading was given."""
        title, most = self._assignment.title, self._assignment.max_points
        return Gradebook(self._export, title, most) if self._export.exists() else None

    def save_all(self, export: Path | None = None) -> None:
        """Store the teacher's decisions and export, and name the new pages, before any game is played."""
        self._name_pages()
        with self._explained():
            if export:
                _write(self._export, export.read_bytes())
            for record in self.records:
                _save(record, self._store)

    def store(self, record: Record) -> None:
        """Write a student's record and page. A failure holds this student's mark alone."""
        page = self.path / record.page
        try:
            _save(record, self._store)
            if record.section is not None or not page.exists():
                _write(page, self._page(self._assignment.title, record.marks, record.section or ""))
        except Exception as error:
            record.fault = machine_fault(error)
            with suppress(OSError):
                if record.section is not None:
                    page.unlink()  # It shows an earlier mark, and can be made again.

    def publish(self, gradebook: Gradebook | None) -> None:
        """Write every page, grades.csv, and the gradebook if there is one."""
        with self._explained():
            self._take_edits()  # The teacher may have saved the sheet while the games were played.
        records, groups = self.shown, {each.page: each for each in self.records}
        for record in sorted(records, key=lambda each: bool(each.group)):
            if group := groups.get(record.group or ""):
                record.result = replace(group.marks, name=record.result.name, id=record.result.id)
                record.section, record.assignment = group.section or "", group.assignment
                record.decide(record.decision.made_for(record.result.status is Status.HELD))
            record.written.append(points_and_notes(record.marks))
            self.store(record)
        with self._explained():
            _write(self.path / GRADES, sheet_text(records, self._tests).encode(ENCODING, "replace"))
        for record in records:
            record.written, outline = [points_and_notes(record.marks)], outline_of(record.marks)
            record.past_rows = [*(each for each in record.past_rows if each != outline), outline]
            with suppress(OSError):
                _save(record, self._store)
        if gradebook:
            with self._explained():
                _write(self.path / GRADEBOOK, gradebook.filled_in([each.marks for each in records]))
            self._note(f"Wrote {self.path / GRADEBOOK}.")

    def _read(self) -> None:
        if not self._store.exists():
            self.records = migrated(self._store.parent, self._sheet())
            self._name_pages()
            if self.records:  # Release 1 kept only the filled-in copy of the export.
                with suppress(WumpusError):
                    Gradebook(self.path / GRADEBOOK, self._assignment.title, self._assignment.max_points)
                    _write(self._export, (self.path / GRADEBOOK).read_bytes())
            shutil.rmtree(draft := self._store.with_suffix(".tmp"), ignore_errors=True)
            draft.mkdir()
            for record in self.records:
                _save(record, draft)
            draft.rename(self._store)
        self.records = [_load(file) for file in sorted(self._store.glob("*.json"))]
        self._tests_in_sheet = [test.name for each in self.records for test in each.result.tests]
        self._take_edits()

    def _sheet(self) -> GradeSheet | None:
        path = self.path / GRADES
        return GradeSheet(path) if path.exists() and path.stat().st_size else None

    def _take_edits(self) -> None:
        if not (sheet := self._sheet()) or (content := (self.path / GRADES).read_bytes()) == self._last_read:
            return
        self._last_read = content
        rows = sheet.rows(self._tests_in_sheet)
        names = {each.result.name for each in self.records}
        for row, known in zip(rows, records_in(rows, self.records), strict=True):
            name, id = row.who
            # Sorting only some of the columns puts one student's name beside another's page.
            is_mixed_up = known and name in names and name.lstrip("0") != known.result.name.lstrip("0")
            if is_mixed_up or (not known and (row.cells["page"] or row.who in [each.who for each in self.records])):
                raise WumpusError(
                    f"{row.place}: it is not clear whose row `{shorten(name)}` is. Keep one row for each student, with "
                    "the name and the page that the grader gave it, and save the file as CSV in UTF-8. "
                    "In a row that you add, leave `page` empty."
                )
            most = self._assignment.max_points
            record = known or Record(Marks(name, 0, most, "no work was graded.", [], id=id, status=Status.HELD))
            if not known:
                self.records.append(record)
            before, was_dropped = record.decision.typed_points, record.is_dropped
            take_edits(record, row)
            if record.is_dropped and not was_dropped:
                self._note(f"{row.place}: you have dropped {record.result.name}.")
            if (typed := record.decision.typed_points) != before:
                change = "your typed points are withdrawn" if typed is None else f"you typed {typed:g} points"
                self._note(f"{row.place}: {change} for {record.result.name}.")
        self._name_pages()

    def _name_pages(self) -> None:
        """A page keeps its name. A new name stays inside the folder, and is distinct even if case is ignored."""
        taken: set[str] = set()
        for record in sorted(self.records, key=lambda each: not each.page):
            is_plain = record.page.endswith(".html") and _safe(record.page) == record.page
            stem = record.page.removesuffix(".html") if is_plain else _short(_safe(record.result.name)) or "student"
            record.page, number = f"{stem}.html", 1
            while record.page.casefold() in taken:
                number += 1
                record.page = f"{stem}_{number}.html"
            taken.add(record.page.casefold())

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise WumpusError(
                f"{error.filename2 or error.filename or self.path}: cannot use this marks folder: {error.strerror}. "
                "Mend that, and run the same command again."
            ) from None


def _safe(name: str) -> str:
    return re.sub(r'[\x00-\x1f\\/:*?"<>|\ud800-\udfff]', "_", name).lstrip("._")


def _short(name: str) -> str:
    return name.encode()[:_NAME_BYTES].decode(errors="ignore")


def _load(file: Path) -> Record:
    try:
        return Record.from_json(json.loads(file.read_text("utf-8")))
    except (ValueError, TypeError, LookupError, AttributeError):
        raise WumpusError(
            f"{file}: this record is damaged, or is from a later release. "
            "Restore it, or delete it and the student's row in grades.csv."
        ) from None


def _save(record: Record, store: Path) -> None:
    _write(store / f"{record.page.removesuffix('.html')}.json", json.dumps(record.as_json()))


def _write(path: Path, text: str | bytes) -> None:
    """Replace a file whole or not at all, and only if its content changes."""
    content = text.encode(errors="replace") if isinstance(text, str) else text
    if not (path.is_file() and path.read_bytes() == content):
        with replacing(path) as draft:
            draft.write_bytes(content)


_ADJUSTED = re.compile(r"The teacher has adjusted the points by ([-+]\d+(?:\.\d+)?)\.")
_BY_HAND = "The teacher has given these points by hand. The submission could not be marked automatically: "
_GRADERS_NOTE = re.compile(
    r"Some games ended in a fault\.|Handed in late\.$|The agent uses the library of|.* was played, and not "
    r"|.*?\.(?i:pl|py|java|cpp|zip)(:\d+)*: "
)


def migrated(store: Path, sheet: GradeSheet | None) -> list[Record]:
    """Each record's `written` is what release 1 wrote, so that typed points are then found in the usual way."""
    records = []
    for file in sorted(store.glob("*.json")):
        with suppress(ValueError, TypeError, LookupError):  # A killed run may have left half a file.
            key, marks = json.loads(file.read_text("utf-8"))
            records.append(_record(marks_from_json(marks), f"{file.stem}.html", key[1]))
    tests = [test.name for each in records for test in each.result.tests]
    rows = sheet.rows(tests or sheet.headings_of_tests) if sheet else []
    for row, record in zip(rows, records_in(rows, records), strict=True):
        marks = _marks_in(row)
        if not record:
            records.append(record := _record(marks, row.cells["page"], None))
        # After a killed run, a row is older than its record. Points that follow from the row's own tests are ours.
        if marks.tests:
            record.written.append(points_and_notes(marks))
    return records


def _record(marks: Marks, page: str, assignment: str | None) -> Record:
    notes, decision, section = list(marks.notes), Decision(), None
    result = replace(marks, points=round(sum(test.points for test in marks.tests), 2))
    if notes and notes[0].startswith(_BY_HAND):
        decision, section = Decision(adjust=marks.points, is_whole_mark=True), ""
        result = replace(result, status=Status.HELD, error=notes.pop(0).removeprefix(_BY_HAND))
    elif notes and (found := _ADJUSTED.match(notes[0])):
        decision = Decision(adjust=float(found[1]), is_whole_mark=False)
        notes[:1] = filter(None, [notes[0][found.end() :].strip()])
    if notes and not _GRADERS_NOTE.match(notes[0]):
        decision = replace(decision, note=notes.pop(0))
    written = [points_and_notes(marks)]
    result = replace(result, notes=notes)
    return Record(result, decision, page, section, assignment, written=written, earlier_file=marks.file)


def _marks_in(row: Row) -> Marks:
    """The marks that the row had before the teacher typed into it, as far as its cells tell."""
    points = {name: number for name, cell in row.tests.items() if (number := number_in(cell)) is not None}
    tests = [TestResult(name, number, number, "", False) for name, number in points.items()]
    notes = row.cells["notes"]
    adjust = float(found[1]) if (found := _ADJUSTED.match(notes)) else 0
    total = max(0, sum(points.values()) + adjust)
    return Marks(
        row.cells["name"],
        total,
        number_in(row.cells["max_points"]) or 0,
        row.cells["error"] or None,
        tests,
        [notes] if found else [],
        row.who[1],
        row.cells["file"] or None,
        Status.MARKED if tests else Status.HELD,
    )
