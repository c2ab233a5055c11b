"""A marks folder's grades.csv. It is made from the students' records, and read to learn what the teacher changed."""

import csv
import io
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from wumpus.errors import WumpusError
from wumpus.formats.sheet import as_number, as_text, from_text, key_of, number_in, read_sheet
from wumpus.formats.text_file import natural_order
from wumpus.grading.marks import Marks, Status
from wumpus.grading.records import Record, Who, records_of, with_advice
from wumpus.wording import shorten

_FIRST, _LAST = ("name", "points", "max_points"), ("error", "notes", "page", "id", "file", "status")
_TYPED_NOTES, _DROP = "typed notes", "drop"


class Row(NamedTuple):
    place: str
    cells: dict[str, str]  # by heading, for the columns that every sheet has
    tests: dict[str, str]
    added_cells: list[list[str]]

    @property
    def who(self) -> Who:
        return self.cells["name"], self.cells["id"] or None

    @property
    def points(self) -> float | None:
        return number_in(self.cells["points"])


class GradeSheet:
    def __init__(self, path: Path) -> None:
        def is_header(rows: list[list[str]], index: int) -> bool:
            return {"name", "points"} <= set(map(key_of, rows[index]))

        advice = "It needs the columns `name` and `points`. To have it written again, move this file away."
        self._sheet = read_sheet(path, "sheet of grades", is_header, advice)

    @property
    def headings_of_tests(self) -> list[str]:
        """The headings that stand where we write those of the tests."""
        keys = list(map(key_of, self._sheet.headings))
        end = max((place for place, key in enumerate(keys) if key == "error"), default=0)
        return list(map(from_text, self._sheet.headings[len(_FIRST) : end]))

    def rows(self, tests: Iterable[str]) -> list[Row]:
        """Headings can repeat, since a test may be named `points`. Columns with one heading are taken from the left."""
        width = max((len(cells) for _, cells in self._sheet.body()), default=0)
        free = dict(enumerate(self._sheet.headings + [""] * (width - len(self._sheet.headings))))

        def take(headings: Iterable[str]) -> dict[str, int]:
            columns = {}
            for heading in headings:
                if fitting := [place for place, each in free.items() if key_of(each) == key_of(heading)]:
                    columns[heading] = fitting[0]
                    del free[fitting[0]]
            return columns

        first, of_tests, last = take(_FIRST), take(dict.fromkeys(tests)), take(_LAST)
        rows = []
        for line, cells in self._sheet.body():
            cells = [from_text(cell) for cell in cells] + [""] * (width - len(cells))
            own = dict.fromkeys(_FIRST + _LAST, "") | {name: cells[at].strip() for name, at in (first | last).items()}
            added = [[from_text(heading), cells[at]] for at, heading in free.items() if heading or cells[at]]
            row = Row(f"{self._sheet.path}:{line}", own, {name: cells[at] for name, at in of_tests.items()}, added)
            if key_of(own["points"]) not in ("", _DROP) and row.points is None:
                raise WumpusError(
                    f"{row.place}: `points` must be a number, `{_DROP}` or empty, not `{shorten(own['points'])}`."
                )
            if not own["name"]:
                raise WumpusError(f"{row.place}: this row names no student. Fill in the name, or delete the row.")
            rows.append(row)
        return rows


def records_in(rows: list[Row], records: list[Record]) -> list[Record | None]:
    """Each row's record. It is found by the cell `page`, since a spreadsheet turns a name such as 007 into 7.

    A row that has no record's page is found by its name and id. So is a row whose page a spreadsheet has damaged.
    """
    by_page, uses = {each.page: each for each in records}, Counter(row.cells["page"] for row in rows)
    found = [by_page.get(row.cells["page"]) if uses[row.cells["page"]] == 1 else None for row in rows]
    others = [row.who for row, record in zip(rows, found, strict=True) if not record]
    by_name = iter(records_of(others, (each for each in records if each not in found)))
    return [record or next(by_name) for record in found]


def take_edits(record: Record, row: Row) -> None:
    """Put into the record whatever differs between the row and what we wrote there."""
    if key_of(row.cells["points"]) == _DROP:
        record.is_dropped = True
        return
    points, notes = "" if row.points is None else as_number(row.points), row.cells["notes"]
    # A spreadsheet that was open during a grading saves an earlier row. Typing leaves the latest row's other cells.
    outline = _outline(points, notes, [number_in(cell) for cell in row.tests.values()])
    is_outdated = outline in record.past_rows and outline[1:] != record.past_rows[-1][1:]
    if points not in [ours for ours, _ in record.written] and not is_outdated:
        record.decide(replace(record.decision, typed_points=row.points))
        record.written = [[points, ours] for _, ours in record.written] or [[points, ""]]
    record.added_cells = row.added_cells
    # A typed note may not be meant for the student, so it gets a column of its own, which no page shows.
    if notes and _in_ascii(notes) not in [_in_ascii(ours[1]) for ours in record.written + record.past_rows]:
        typed = min((notes.replace(ours, "").strip() for _, ours in record.written), key=len, default=notes)
        earlier = [text for heading, text in row.added_cells if heading == _TYPED_NOTES and text]
        others = [cell for cell in row.added_cells if cell[0] != _TYPED_NOTES]
        record.added_cells = [*others, [_TYPED_NOTES, " ".join(dict.fromkeys([*earlier, typed]))]]


def points_and_notes(marks: Marks) -> list[str]:
    """The two cells. A note that has no full stop gets one before the next note, to keep the two apart."""
    ended = [note if note.endswith((".", "?", "!")) else f"{note}." for note in marks.notes[:-1]]
    notes = from_text(as_text(" ".join([*ended, *marks.notes[-1:]])))
    return [as_number(marks.points) if marks.status is Status.MARKED else "", notes]


def outline_of(marks: Marks) -> list[str]:
    """The points, notes and test points of a row, in a form that saving it in a spreadsheet does not change."""
    points, notes = points_and_notes(marks)
    return _outline(points, notes, [test.points for test in marks.tests if marks.status is Status.MARKED])


def _outline(points: str, notes: str, tests: list[float | None]) -> list[str]:
    return [points, _in_ascii(notes), *(as_number(each) for each in tests if each is not None)]


def sheet_text(records: list[Record], tests: list[str]) -> str:
    """Held rows come last. The column of a removed test is kept while some student has points in it."""
    marks = {record: with_advice(record.marks) for record in records}
    points = {
        record: {test.name: as_number(test.points) for test in each.tests if each.status is Status.MARKED}
        for record, each in marks.items()
    }
    removed = list(dict.fromkeys(name for each in points.values() for name in each if name not in tests))
    added = {record: _by_column(record.added_cells) for record in records}
    columns = list(dict.fromkeys(column for cells in added.values() for column in cells))
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(as_text, [*_FIRST, *tests, *removed, *_LAST, *(heading for heading, _ in columns)]))
    for record in sorted(records, key=lambda each: (marks[each].status is Status.HELD, natural_order(each.who[0]))):
        each = marks[record]
        total, notes = points_and_notes(each)
        numbers = [total, as_number(each.max_points), *(points[record].get(name, "") for name in tests + removed)]
        words = map(as_text, [each.error, notes, record.page, each.id, each.file, each.status])
        others = [added[record].get(column, "") for column in columns]
        others = [as_text(cell) if number_in(cell) is None else cell for cell in others]
        writer.writerow([as_text(each.name), *numbers, *words, *others])
    return text.getvalue()


def _by_column(cells: list[list[str]]) -> dict[tuple[str, int], str]:
    """A column is known by its heading, and by how many columns up to it have that heading."""
    seen, found = Counter[str](), {}
    for heading, text in cells:
        seen[heading] += 1
        found[heading, seen[heading]] = text
    return found


def _in_ascii(text: str) -> str:
    """Excel saves a letter outside its code page as `?`."""
    return text.strip().encode("ascii", "replace").decode()
