"""A marks folder's grades.csv. A run replaces the rows of the students that it marks, and changes nothing else."""

import csv
from collections import Counter
from pathlib import Path
from typing import NamedTuple, TextIO

from wumpus.errors import WumpusError
from wumpus.formats.sheet import as_number, as_text, from_text, key_of, number_in, read_sheet
from wumpus.formats.text_file import natural_order
from wumpus.grading.marks import Marks, Status

# A heading, and the number of earlier columns with the same heading. Headings can repeat: a test may be named `points`.
Column = tuple[str, int]
Cells = dict[Column, str]

_FIRST, _LAST = ("name", "points", "max_points"), ("error", "notes", "page", "id", "file", "status")


class Grade(NamedTuple):
    name: str
    id: str | None
    points: float | None  # None if the mark is held
    page: str
    notes: str = ""


class GradeSheet:
    def __init__(self, path: Path, tests: list[str]) -> None:
        """This reads the file, if there is one."""
        self._own = _columns([*_FIRST, *map(as_text, tests), *_LAST])
        self._named = dict(zip([*_FIRST, *_LAST], [*self._own[: len(_FIRST)], *self._own[-len(_LAST) :]], strict=True))
        self._columns, self._rows = list(self._own), list[Cells]()
        self._old_tests: list[Column] = []
        self._replaced: set[int] = set()
        if path.is_file() and path.stat().st_size:
            self._read(path)

    @property
    def grades(self) -> list[Grade]:
        return list(map(self._grade, self._rows))

    @property
    def untouched(self) -> list[Grade]:
        """The grades from earlier runs that this run has not replaced."""
        return [grade for index, grade in enumerate(self.grades) if index not in self._replaced]

    def rows_of(self, students: list[tuple[str, str | None]]) -> list[int | None]:
        """The index of each student's row, or None. Ids are matched before names, since a name may have changed."""
        grades = self.grades
        by_id = {grade.id: index for index, grade in enumerate(grades) if grade.id}
        rows = [by_id.pop(id, None) if id else None for _, id in students]
        by_name = {grade.name: index for index, grade in enumerate(grades) if index not in rows}
        for place, (name, id) in enumerate(students):
            if rows[place] is None and name in by_name and not (id and grades[by_name[name]].id):
                rows[place] = by_name.pop(name)
        return rows

    def update(self, students: list[Marks], pages: dict[str, str]) -> None:
        for marks, index in zip(students, self.rows_of([(each.name, each.id) for each in students]), strict=True):
            if index is None:
                index = len(self._rows)
                self._rows.append({})
            numbers = [marks.points, marks.max_points, *(test.points for test in marks.tests)]
            cells = [as_number(number) if marks.status is Status.MARKED else "" for number in numbers]
            cells[1] = as_number(marks.max_points)
            words = marks.error, _joined(marks.notes), pages[marks.name], marks.id, marks.file, marks.status
            self._rows[index] |= dict(zip(self._own, [as_text(marks.name), *cells, *map(as_text, words)], strict=True))
            self._rows[index] |= dict.fromkeys(self._old_tests, "")
            self._replaced.add(index)

    def write(self, file: TextIO) -> None:
        """Held rows come last. The column of a removed test is kept only while some row has points in it."""
        columns = [c for c in self._columns if c not in self._old_tests or any(row.get(c) for row in self._rows)]
        writer = csv.writer(file)
        writer.writerow(heading for heading, _ in columns)
        rows = sorted(
            self._rows, key=lambda row: (self._grade(row).points is None, natural_order(self._grade(row).name))
        )
        writer.writerows([row.get(column, "") for column in columns] for row in rows)

    def _grade(self, row: Cells) -> Grade:
        keys = "name", "id", "points", "page", "notes"
        name, id, points, page, notes = (from_text(row.get(self._named[key], "")) for key in keys)
        return Grade(name, id or None, number_in(points), page, notes)

    def _read(self, path: Path) -> None:
        def is_header(rows: list[list[str]], index: int) -> bool:
            return {"name", "points"} <= set(map(key_of, rows[index]))

        advice = "It needs the columns `name` and `points`. To start a new sheet, move this file away."
        sheet = read_sheet(path, "sheet of grades", is_header, advice)
        headings = [key_of(each) if key_of(each) in (*_FIRST, *_LAST) else each for each in sheet.headings]
        columns = _columns(
            [each if (each, 0) in self._own else new for each, new in zip(sheet.headings, headings, strict=True)]
        )
        self._columns += [column for column in columns if column not in self._own]
        numeric = columns[1 : headings.index("error")] if "error" in headings else [self._named["points"]]
        self._old_tests = [column for column in numeric if column not in self._own]
        for line, cells in sheet.body():
            if any("\udc80" <= letter <= "\udcff" for letter in "".join(cells)):
                raise WumpusError(
                    f"{path}:{line}: this row has a character that is not UTF-8. Save the file as CSV, in UTF-8."
                )
            row = dict(zip(columns, cells, strict=False))
            for column in columns:
                number = number_in(row[column]) if column in numeric else None
                row[column] = as_text(row[column]) if number is None else as_number(number)
            if (points := row[self._named["points"]].strip()) and number_in(points) is None:
                raise WumpusError(f"{path}:{line}: `points` must be a number or be empty, not `{points}`.")
            status = Status.MARKED if points else Status.HELD
            self._rows.append(row | {self._named["status"]: status})


def _joined(notes: list[str]) -> str:
    """The notes as one cell. A note that has no full stop gets one before the next note, to keep the two apart."""
    ended = [note if note.endswith((".", "?", "!")) else f"{note}." for note in notes[:-1]]
    return " ".join([*ended, *notes[-1:]])


def _columns(headings: list[str]) -> list[Column]:
    seen, columns = Counter[str](), []
    for heading in headings:
        columns.append((heading, seen[heading]))
        seen[heading] += 1
    return columns
