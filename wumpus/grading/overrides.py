"""Reads the --overrides file. For any student, the teacher can choose the agent, adjust the points, or add a note."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from wumpus.errors import WumpusError
from wumpus.formats.sheet import from_text, key_of, number_in, read_sheet
from wumpus.grading.gradebook import PARTICIPANT, Person, ways_to_write
from wumpus.grading.records import Decision, Record, Who, records_of
from wumpus.wording import did_you_mean, listed, shorten

_WHO, _WHAT = ("name", "id"), ("agent", "adjust", "note")


class Override(NamedTuple):
    student: str  # a name or an id
    changes: dict[str, Any]  # by heading; an empty cell gives None, which withdraws an earlier decision
    place: str
    name_beside_id: str = ""


@dataclass
class Overrides:
    rows: Sequence[Override] = ()
    people: Sequence[Person] = ()  # from the gradebook, if there is one

    @property
    def students(self) -> list[str]:
        return [each.student for each in self.rows]

    def applied_to(self, decision: Decision, who: Who) -> Decision:
        found = [each for each in self.rows if self._means(each.student, who)]
        if len(found) > 1:
            raise WumpusError(f"{found[1].place}: this is a second row for {who[0]}. Merge the two rows into one.")
        new = replace(decision, **found[0].changes) if found else decision
        return new if (new.agent, new.adjust) == (decision.agent, decision.adjust) else replace(new, is_whole_mark=None)

    def members_among(self, students: list[Who]) -> dict[Who, Who]:
        """The members of groups that the rows name, each with their group among these students."""
        members: dict[Who, Who] = {}
        for text, changes, place, _ in self.rows:
            for person in self._people_called[text]:
                groups = [who for who in students if person.is_in_group(who)]
                if len(groups) == 1 and not any(map(person.handed_in, students)):
                    if changes.get("agent"):
                        raise WumpusError(f"{place}: {groups[0][0]} has one agent. Name that group, and not `{text}`.")
                    members[person.name, person.id] = groups[0]
        return members

    def check_against(self, graded: list[Who], records: list[Record]) -> None:
        """Check that each row means exactly one student, of this run or of an earlier one."""
        found = records_of(graded, (each for each in records if not each.group))
        students = graded + [each.who for each in records if each not in found and not each.is_dropped]
        students += self.members_among(students)
        for who in students:
            self.applied_to(Decision(), who)
        for text, _, place, name in self.rows:
            meant = [who for who in students if self._means(text, who)]
            people = self._people_called[text]
            if len(names := [each[0] for each in meant]) > 1 or len(names := list(map(str, people))) > 1:
                raise WumpusError(f"{place}: `{text}` could be {listed(names, 'or')}. Name exactly one student.")
            if not meant and not any(self._means(text, each.who) for each in records):
                hint = did_you_mean(text, (name for name, _ in students))
                raise WumpusError(f"{place}: no student has the name or id `{shorten(text)}`.{hint}")
            named = [who for who in students if name and self._means(name, who)]
            if named and meant and meant[0] not in named:
                raise WumpusError(f"{place}: the id {text} is that of {meant[0][0]}, not of {name}. Correct the row.")

    @cached_property
    def _people_called(self) -> dict[str, list[Person]]:
        texts = [text for row in self.rows for text in (row.student, row.name_beside_id)]
        return {text: [each for each in self.people if text and each.is_called(text)] for text in texts}

    def _means(self, text: str, who: Who) -> bool:
        name, id = who
        if key_of(text) == key_of(name) or text == id:
            return True
        if people := self._people_called[text]:
            return any(each.handed_in(who) for each in people)
        if (found := PARTICIPANT.fullmatch(text)) and key_of(text).startswith("participant"):
            return found[1] == id
        as_in_canvas = "".join(filter(str.isalnum, key_of(text))) if id and "," in text else None
        return key_of(name) in (*ways_to_write(text), as_in_canvas)


def read_overrides(path: Path) -> Overrides:
    expected = f"It needs a column `name`, and any of {listed(f'`{each}`' for each in _WHAT)}."
    sheet = read_sheet(path, "file of overrides", lambda rows, at: any(key_of(c) in _WHO for c in rows[at]), expected)
    headings = list(map(key_of, sheet.headings))
    for heading in filter(None, headings):
        if heading not in (*_WHO, *_WHAT) or headings.count(heading) > 1:
            problem = "appears twice" if heading in (*_WHO, *_WHAT) else "is not known"
            raise WumpusError(f"{path}:{sheet.header + 1}: the column `{shorten(heading)}` {problem}. {expected}")
    rows = []
    for line, row in sheet.body():
        place = f"{path}:{line}"
        if any(cell.strip() for column, cell in enumerate(row) if column >= len(headings) or not headings[column]):
            raise WumpusError(f"{place}: this row has a cell without a heading. If a cell contains a comma, quote it.")
        rows.append(_override(dict(zip(headings, map(str.strip, row), strict=False)), place))
    return Overrides(rows)


def _override(cells: dict[str, str], place: str) -> Override:
    id, name, adjust = cells.get("id"), from_text(cells.get("name", "")), cells.get("adjust", "")
    if not (id or name):
        raise WumpusError(f"{place}: this row names no student. Fill in the student's name or id.")
    if adjust and number_in(adjust) is None:
        raise WumpusError(f"{place}: `adjust` must be a number of points, such as -5 or 2.5, not `{shorten(adjust)}`.")
    agent = from_text(cells.get("agent", "")).replace("\\", "/").removeprefix("./").removesuffix("/")
    values = {"agent": agent or None, "adjust": number_in(adjust), "note": from_text(cells.get("note", "")) or None}
    return Override(id or name, {key: values[key] for key in _WHAT if key in cells}, place, name if id else "")
