"""Reads the --overrides file. For any student, the teacher can choose the agent, adjust the points, or add a note."""

import re
from pathlib import Path
from typing import NamedTuple

from wumpus.errors import WumpusError
from wumpus.formats.sheet import from_text, key_of, number_in, read_sheet
from wumpus.wording import did_you_mean, listed, shorten

_WHO, _WHAT = ("name", "id"), ("agent", "adjust", "note")


class Override(NamedTuple):
    student: str  # a name or an id
    agent: str | None
    adjust: float | None
    note: str | None
    place: str

    def is_for(self, name: str, id: str | None) -> bool:
        return key_of(self.student) == key_of(name) or self.student == id


class Overrides(list[Override]):
    def of(self, name: str, id: str | None) -> Override | None:
        found = [each for each in self if each.is_for(name, id)]
        if len(found) > 1:
            raise WumpusError(f"{found[1].place}: this is a second row for {name}. Merge the two rows into one.")
        return found[0] if found else None

    def agent_of(self, name: str, id: str | None) -> str | None:
        override = self.of(name, id)
        return override.agent if override else None

    def check_against(self, students: list[tuple[str, str | None]], earlier: list[tuple[str, str | None]]) -> None:
        """Check that each row matches exactly one of `students`, or else a student from an earlier run."""
        for name, id in students:
            self.of(name, id)
        for override in self:
            meant = list(dict.fromkeys(name for name, id in students if override.is_for(name, id)))
            if len(meant) > 1:
                raise WumpusError(f"{override.place}: `{override.student}` could be {listed(meant, 'or')}.")
            if not meant and not any(override.is_for(*each) for each in earlier):
                hint = did_you_mean(override.student, (name for name, _ in students))
                raise WumpusError(
                    f"{override.place}: no student has the name or id `{shorten(override.student)}`.{hint}"
                )


def read_overrides(path: Path) -> Overrides:
    expected = f"It needs a column `name`, and any of {listed(f'`{each}`' for each in _WHAT)}."
    sheet = read_sheet(path, "file of overrides", lambda rows, at: any(key_of(c) in _WHO for c in rows[at]), expected)
    headings = list(map(key_of, sheet.headings))
    for heading in filter(None, headings):
        if heading not in (*_WHO, *_WHAT) or headings.count(heading) > 1:
            problem = "appears twice" if heading in (*_WHO, *_WHAT) else "is not known"
            raise WumpusError(f"{path}:{sheet.header + 1}: the column `{shorten(heading)}` {problem}. {expected}")
    overrides = Overrides()
    for line, row in sheet.body():
        place = f"{path}:{line}"
        if re.search("[\udc80-\udcff]", "".join(row)):
            raise WumpusError(f"{place}: this row has a character that is not UTF-8. Save the file as CSV, in UTF-8.")
        if any(cell.strip() for column, cell in enumerate(row) if column >= len(headings) or not headings[column]):
            raise WumpusError(f"{place}: this row has a cell without a heading. If a cell contains a comma, quote it.")
        overrides.append(_override(dict(zip(headings, map(str.strip, row), strict=False)), place))
    return overrides


def _override(cells: dict[str, str], place: str) -> Override:
    student, adjust = cells.get("id") or from_text(cells.get("name", "")), cells.get("adjust")
    if not student:
        raise WumpusError(f"{place}: this row names no student. Fill in the student's name or id.")
    if adjust and number_in(adjust) is None:
        raise WumpusError(f"{place}: `adjust` must be a number of points, such as -5 or 2.5, not `{shorten(adjust)}`.")
    agent = from_text(cells.get("agent", "")).replace("\\", "/").removeprefix("./").removesuffix("/")
    return Override(student, agent or None, number_in(adjust or ""), from_text(cells.get("note", "")) or None, place)
