"""Fills the marks into a gradebook exported from Canvas or Moodle, by student id. No other cell changes."""

import re
from collections import Counter
from pathlib import Path

from wumpus.errors import WumpusError
from wumpus.formats.sheet import as_number, as_text, key_of, number_in, read_sheet
from wumpus.grading.grade_sheet import Grade
from wumpus.wording import listed, shorten

_PARTICIPANT = re.compile(r"[^\d]+?(\d+)\s*")  # Moodle translates the word "Participant".
_EXPECTED = (
    "Canvas's gradebook starts with `Student` and `ID`. Moodle's grading worksheet starts with an identifier such as "
    "`Participant 12345`, and has the columns `Grade` and `Last modified (grade)`, in any language."
)


class Gradebook:
    def __init__(self, path: Path, title: str, max_points: float) -> None:
        """`title` is the assignment's title. In a Canvas gradebook, the column with that name gets the marks."""
        self._sheet = read_sheet(path, "gradebook", _is_header, _EXPECTED)
        self._max_points = max_points
        self.notes: list[str] = []
        self._students: dict[str, tuple[str, list[str]]] = {}  # by id: the name, and the row
        self._maxima: list[str] = []
        cells = [cell.strip() for _, row in self._sheet.body() for cell in row]
        has_commas, has_points = (
            any(re.fullmatch(rf"\d+{mark}\d\d?", cell) for cell in cells) for mark in (",", r"\.")
        )
        self._decimal_mark = "," if has_commas or (self._sheet.delimiter == ";" and not has_points) else "."
        self._column = self._read_canvas(title) if _is_canvas(self._sheet.headings) else self._read_moodle()
        if others := {number for number in map(number_in, self._maxima) if number not in (None, max_points)}:
            self.notes.append(
                f"{path}: the gradebook's marks are out of {min(filter(None, others), default=0):g}, but the "
                f"assignment has {max_points:g} points. The points were not scaled, so make the two maximums agree "
                "before you import the gradebook."
            )

    @property
    def ids(self) -> list[str]:
        return list(self._students)

    def filled_in(self, grades: list[Grade]) -> bytes:
        """The gradebook's bytes, with the marks filled in. Students who get no mark in it are listed in `notes`."""
        uses = Counter(grade.id for grade in grades)
        left_out: dict[str, list[str]] = {"unknown": [], "no id": [], "twice": [], "held": []}
        for grade in grades:
            if grade.id is None or grade.id not in self._students:
                left_out["unknown" if grade.id else "no id"].append(grade.name)
            elif uses[grade.id] > 1 or grade.points is None:
                left_out["twice" if uses[grade.id] > 1 else "held"].append(grade.name)
            else:
                self._students[grade.id][1][self._column] = self._number(grade.points)
        sentences = {
            "In the gradebook, but with no submission": [
                name for id, (name, _) in self._students.items() if not uses[id]
            ],
            "Marked, but not in the gradebook": left_out["unknown"],
            "Marked, but with no id by which to find them in the gradebook": left_out["no id"],
            "Not filled in, since several submissions have the same id": left_out["twice"],
            "Not filled in, since the mark is held": left_out["held"],
        }
        self.notes += [f"{sentence}: {'; '.join(names)}." for sentence, names in sentences.items() if names]
        return self._sheet.as_bytes()

    def _read_canvas(self, title: str) -> int:
        sheet, headings = self._sheet, self._sheet.headings
        titles = {
            place: found[1] for place, each in enumerate(headings) if (found := re.fullmatch(r"(.*) \(\d+\)", each))
        }
        columns = [
            place for place, each in enumerate(headings) if key_of(title) in map(key_of, [each, titles.get(place, "")])
        ]
        if len(columns) > 1:
            names = listed(f"`{headings[place]}`" for place in columns)
            raise WumpusError(
                f"{sheet.path}: the assignment's title fits the columns {names}. "
                "Set `title` in the assignment to the whole heading of the column that you mean."
            )
        column = columns[0] if columns else len(headings)
        if not columns:
            sheet.rows[sheet.header].append(as_text(title))
            others = (
                f" To fill in an existing column, set the assignment's `title` to {listed(titles.values(), 'or')}."
                if titles
                else ""
            )
            self.notes.append(
                f"{sheet.path}: no column is called `{title}`, so Canvas will make a new assignment.{others}"
            )
        for line, row in sheet.body():
            if key_of(row[0]) == "points possible":
                row[column] = row[column] if columns else self._number(self._max_points)
                self._maxima.append(row[column])
            elif row[1].strip():
                self._add_student(re.sub(r"[.,]0+$", "", row[1].strip()), row[0], line, row)
        return column

    def _read_moodle(self) -> int:
        column = _grade_column(self._sheet.headings)
        assert column is not None
        for line, row in self._sheet.body():
            found = _PARTICIPANT.fullmatch(row[0])
            self._add_student(found[1] if found else row[0], row[1] if column > 1 else row[0], line, row)
            self._maxima += row[column + 1 : column + 2]
        return column

    def _add_student(self, id: str, name: str, line: int, row: list[str]) -> None:
        place = f"{self._sheet.path}:{line}"
        if not id.isdecimal():
            raise WumpusError(
                f"{place}: `{shorten(id)}` is not a student id. If a spreadsheet changed it, export the file again."
            )
        if id in self._students:
            raise WumpusError(f"{place}: the id {id} is also in an earlier row. Keep one row for each student.")
        self._students[id] = f"{name.strip().encode(errors='surrogateescape').decode(errors='replace')} ({id})", row

    def _number(self, points: float) -> str:
        return as_number(points).replace(".", self._decimal_mark)


def _is_header(rows: list[list[str]], index: int) -> bool:
    return _is_canvas(rows[index]) or _grade_column(rows[index]) is not None


def _is_canvas(headings: list[str]) -> bool:
    return list(map(key_of, headings[:2])) == ["student", "id"]


def _grade_column(headings: list[str]) -> int | None:
    """The index of Moodle's grade column, or None.

    In any language, a later heading repeats that column's heading in brackets, as `Last modified (grade)` does.
    """
    keys = list(map(key_of, headings))
    found = [
        place for place, key in enumerate(keys) if place and any(each.endswith(f"({key})") for each in keys[place:])
    ]
    if keys[:1] == ["identifier"] and "grade" in keys:
        return keys.index("grade")
    return found[0] if len(found) == 1 else None
