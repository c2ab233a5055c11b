"""Fills the marks into a gradebook exported from Canvas or Moodle, by id and name. No other cell changes."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from wumpus.errors import WumpusError
from wumpus.formats.sheet import as_number, as_text, key_of, number_in, read_sheet
from wumpus.grading.marks import Marks, Status
from wumpus.grading.records import Who
from wumpus.wording import listed, shorten

PARTICIPANT = re.compile(r"[^\d]+?(\d+)\s*")  # Moodle translates the word "Participant".


@dataclass(frozen=True)
class Person:
    id: str
    name: str
    identifier: str = ""  # in Moodle, such as `Participant 12345`
    # Moodle's cells between the name and the grade. One may be the group, under a heading in any language.
    details: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"{self.name} ({self.id})"

    def is_called(self, text: str) -> bool:
        return key_of(text) in (self.id, key_of(self.identifier), *ways_to_write(self.name))

    def handed_in(self, who: Who) -> bool:
        """An id alone proves nothing, since the number in the name of a group's folder is the group's."""
        if who[1] != self.id:
            return False
        names = [self.name, self.identifier, *(f"{group} {self.name}" for group in self.details)]
        return any(_spellings(who[0]) & _spellings(name) for name in names)

    def is_in_group(self, who: Who) -> bool:
        name = _as_folder(who[0].removesuffix(f" {who[1]}"))
        return any(_as_folder(each) in (name, _as_folder(who[0])) for each in self.details if _as_folder(each))


@cache
def ways_to_write(name: str) -> tuple[str, ...]:
    """The keys of a name. `Doe, Jo` is also `Jo Doe`."""
    last, comma, first = name.partition(",")
    return (key_of(name), key_of(f"{first} {last}")) if comma else (key_of(name),)


@cache
def _as_folder(group: str) -> str:
    """A group's name without the characters that Moodle keeps out of a folder's name."""
    return key_of(re.sub(r"""[&<>"`|':\\/]""", "", group).replace("_", " "))


def _spellings(name: str) -> set[str]:
    """A name's letters, in any order: as they are, and with the accents or the accented letters left out.

    Canvas writes `López, Ana` as `lópezana`, `lopezana` or `lpezana` in a file's name.
    """
    letters = "".join(filter(str.isalpha, key_of(name)))
    plain = "".join(filter(str.isalpha, unicodedata.normalize("NFKD", letters)))
    return {"".join(sorted(each)) for each in (letters, plain, re.sub("[^a-z]", "", letters)) if each}


_EXPECTED = (
    "Canvas's gradebook starts with `Student` and `ID`, or with `LastName`, `FirstName` and `ID`. Moodle's grading "
    "worksheet starts with an identifier such as `Participant 12345`, and has the grade before the maximum grade."
)


class Gradebook:
    def __init__(self, path: Path, title: str, max_points: float) -> None:
        """`title` is the assignment's title. In a Canvas gradebook, the column with that name gets the marks."""
        self._sheet = read_sheet(path, "gradebook", _is_header, _EXPECTED)
        self._max_points = max_points
        self.notes: list[str] = []
        self._rows: dict[Person, list[str]] = {}
        self._maxima: list[str] = []
        cells = [cell.strip() for _, row in self._sheet.body() for cell in row]
        has_commas, has_points = (
            any(re.fullmatch(rf"\d+{mark}\d\d?", cell) for cell in cells) for mark in (",", r"\.")
        )
        self._decimal_mark = "," if has_commas or (self._sheet.delimiter == ";" and not has_points) else "."
        self._column = self._read_canvas(title) if _canvas_id_column(self._sheet.headings) else self._read_moodle()
        if others := {number for number in map(number_in, self._maxima) if number not in (None, max_points)}:
            self.notes.append(
                f"{path}: the gradebook's marks are out of {min(filter(None, others), default=0):g}, but the "
                f"assignment has {max_points:g} points. The points were not scaled, so make the two maximums agree "
                "before you import the gradebook."
            )

    @property
    def people(self) -> list[Person]:
        return list(self._rows)

    def filled_in(self, students: list[Marks]) -> bytes:
        """The gradebook's bytes, with the marks filled in. Students who get no mark in it are listed in `notes`."""
        missing, twice, held, placed = [], [], [], set[int]()
        for person, row in self._rows.items():
            own = [each for each in students if person.handed_in((each.name, each.id))]
            own = own or [each for each in students if person.is_in_group((each.name, each.id))]
            placed |= set(map(id, own))
            if not own:
                missing.append(str(person))
            elif len(own) > 1:
                twice.append(str(person))
            elif own[0].status is Status.HELD:
                held.append(own[0].name)
            else:
                row[self._column] = self._number(own[0].points)
        by_id = {person.id: person for person in self._rows}
        left_out = [each for each in students if id(each) not in placed]
        sentences = {
            "In the gradebook, but with no submission": missing,
            "Marked, but not in the gradebook": [each.name for each in left_out if each.id and each.id not in by_id],
            "Marked, but with no id by which to find them in the gradebook": [
                each.name for each in left_out if not each.id
            ],
            "Not filled in, since the gradebook has another name for the id": [
                f"{each.name} is not {by_id[each.id]}" for each in left_out if each.id in by_id
            ],
            "Not filled in, since several submissions fit": twice,
            "Not filled in, since the mark is held": list(dict.fromkeys(held)),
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
        id_column = _canvas_id_column(headings)
        for line, row in sheet.body():
            if key_of(row[0]) == "points possible":
                row[column] = row[column] if columns else self._number(self._max_points)
                self._maxima.append(row[column])
            elif id := re.sub(r"[.,]0+$", "", row[id_column].strip()):
                self._add(Person(id, ", ".join(map(str.strip, row[:id_column]))), line, row)
        return column

    def _read_moodle(self) -> int:
        column = _grade_column(self._sheet.rows, self._sheet.header)
        assert column is not None
        for line, row in self._sheet.body():
            found = PARTICIPANT.fullmatch(row[0])
            name = row[1] if column > 1 else row[0]
            self._add(Person(found[1] if found else row[0], name.strip(), row[0], tuple(row[2:column])), line, row)
            self._maxima += row[column + 1 : column + 2]
        return column

    def _add(self, person: Person, line: int, row: list[str]) -> None:
        place, id = f"{self._sheet.path}:{line}", person.id
        if not id.isdecimal():
            raise WumpusError(
                f"{place}: `{shorten(id)}` is not a student id. If a spreadsheet changed it, export the file again."
            )
        if any(each.id == id for each in self._rows):
            raise WumpusError(f"{place}: the id {id} is also in an earlier row. Keep one row for each student.")
        self._rows[person] = row

    def _number(self, points: float) -> str:
        return as_number(points).replace(".", self._decimal_mark)


def _is_header(rows: list[list[str]], index: int) -> bool:
    return bool(_canvas_id_column(rows[index]) or _grade_column(rows, index))


def _canvas_id_column(headings: list[str]) -> int:
    """The index of the column `ID`, which follows the names. It is 0 if these are not Canvas's headings."""
    keys = list(map(key_of, headings))
    return 1 if keys[:2] == ["student", "id"] else 2 if keys[:3] == ["lastname", "firstname", "id"] else 0


def _grade_column(rows: list[list[str]], header: int) -> int | None:
    """The index of Moodle's grade column, or None.

    In most languages, a later heading repeats that column's heading in brackets, as `Last modified (grade)` does.
    In all of them, the next column holds the maximum grade, which is the same number in every row.
    """
    keys = list(map(key_of, rows[header]))
    if keys[:1] == ["identifier"] and "grade" in keys:
        return keys.index("grade")
    found = [
        place for place, key in enumerate(keys) if place and any(each.endswith(f"({key})") for each in keys[place:])
    ]
    if len(found) == 1:
        return found[0]
    if not keys or not keys[0] or PARTICIPANT.fullmatch(keys[0]):
        return None
    body = [row for row in rows[header + 1 :] if any(map(str.strip, row))]
    if not body or not all(PARTICIPANT.fullmatch(row[0]) and len(row) >= len(keys) for row in body):
        return None
    # The maximum is followed by whether the grade can be changed, and by two dates.
    maxima = [place for place in range(3, len(keys) - 3) if _is_one_number([row[place] for row in body])]
    grades = [row[maxima[-1] - 1] for row in body] if maxima else []
    return maxima[-1] - 1 if grades and all(not cell or number_in(cell) is not None for cell in grades) else None


def _is_one_number(cells: list[str]) -> bool:
    return len(set(cells)) == 1 and number_in(cells[0]) is not None
