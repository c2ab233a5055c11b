"""Turns a marks folder of release 1 into records.

Release 1 stored each student's final marks in `.marks/NAME.json`. The teacher's decisions are only in their notes.
"""

import json
import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from wumpus.formats.sheet import number_in
from wumpus.grading.grade_sheet import GradeSheet, Row, points_and_notes
from wumpus.grading.marks import Marks, Status, TestResult
from wumpus.grading.records import Record, marks_from_json, records_of
from wumpus.grading.settling import Decision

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
    for row, record in zip(rows, records_of([row.who for row in rows], records), strict=True):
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
