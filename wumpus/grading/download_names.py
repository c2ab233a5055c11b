"""The names that Moodle and Canvas give to what students hand in. docs/class-folders.md lists their forms."""

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable
from pathlib import Path
from typing import NamedTuple

from wumpus.wording import listed

_MOODLE = re.compile(r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+_?(?P<file>.*)")
_ANONYMOUS = re.compile(r"(?P<late>LATE_)?anon_(?P<id>[^\W_]{5})_(?:(?P<upload>\d+)_)?(?P<file>.+)")
_ENTRIES = ("text.html", "link.html")  # Canvas's names for submissions that were typed in rather than uploaded
_REPEATED = re.compile(r"-(\d{1,2}|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})(?=\.\w+$)")


class _Reading(NamedTuple):
    student: str
    id: str  # empty for Moodle's default group
    file: str  # the file's name as the student wrote it; empty for a folder
    is_late: bool = False
    upload: str | None = None  # Canvas's number for the file


class Student(NamedTuple):
    """The entries of a class folder that belong to one student."""

    name: str
    entries: tuple[Path, ...]
    id: str | None = None
    files: tuple[str, ...] = ()  # for a download, the name that the student gave to each entry
    is_from_canvas: bool = False
    is_late: bool = False
    doubt: str | None = None  # why the owner of the entries is uncertain


def is_from_download(entry: Path) -> bool:
    return bool(_readings(entry))


def name_before_repeats(file: str) -> str:
    """Remove the -1, -2 or UUID that Canvas adds to a file name which the student has used before.

    A name that the student chose, such as part-2.pl, looks the same and is shortened too.
    """
    return _REPEATED.sub("", file)


def students_among(entries: Iterable[Path], known: Container[str] = ()) -> list[Student]:
    """Group the entries of a class folder by student.

    An entry counts as a separate student if its name does not come from a course system, or if its name is in `known`.
    `known` also holds the ids that are known to belong to students.
    """
    readings = {entry: [] if entry.name in known else _readings(entry) for entry in entries}
    students = [Student(entry.name, (entry,)) for entry, found in readings.items() if not found]
    groups: dict[str, dict[Path, _Reading]] = defaultdict(dict)
    for entry, found in _narrowed({entry: found for entry, found in readings.items() if found}, known).items():
        if len(found) == 1:
            groups[found[0].id][entry] = found[0]
        else:
            ids = listed((each.id for each in found), "or")
            doubt = (
                f"the student's id in this Canvas file name may be {ids}. "
                "Give --gradebook, or give the id in --overrides."
            )
            students.append(Student(entry.name, (entry,), files=(entry.name,), doubt=doubt))
    for number, group in groups.items():
        students += _students_with_id(number, group)
    namesakes = Counter(each.name for each in students)
    return [
        each._replace(name=f"{each.name} {each.id}") if each.id and namesakes[each.name] > 1 else each
        for each in students
    ]


def _students_with_id(number: str, group: dict[Path, _Reading]) -> list[Student]:
    students = []
    is_from_canvas = any(each.upload for each in group.values())
    if is_from_canvas and not _canvas_could_write(list(group.values())):
        return [Student(entry.name, (entry,)) for entry in group]
    for name in dict.fromkeys(each.student for each in group.values()):
        own = {entry: each for entry, each in group.items() if each.student == name}
        files, is_late = tuple(each.file for each in own.values()), any(each.is_late for each in own.values())
        students.append(Student(name, tuple(own), number or None, files, is_from_canvas, is_late))
    return students


def _canvas_could_write(readings: list[_Reading]) -> bool:
    """Whether Canvas could have made these names, which all have the same id.

    In Canvas, an id has one student name, and no two of its files have the same name or upload number.
    """
    students, _, files, _, uploads = map(set, zip(*readings, strict=True))
    return len(students) == 1 and len(files) == len(uploads) == len(readings)


def _narrowed(readings: dict[Path, list[_Reading]], known: Container[str]) -> dict[Path, list[_Reading]]:
    """Narrow down the readings of ambiguous names, using the known ids and the other entries' names.

    For example, in team_1_44_901_a.pl the 1 may end a group's name, or the 901 may begin the file's name.
    """
    certain = {found[0][:2] for found in readings.values() if len(found) == 1}
    uses = Counter((each.student, each.id, each.upload) for found in readings.values() for each in found)

    def narrowed(found: list[_Reading]) -> list[_Reading]:
        found = [each for each in found if each.id in known] or found
        found = [each for each in found if each[:2] in certain] or found
        return [each for each in found if uses[each.student, each.id, each.upload] == 1] or found

    return {entry: narrowed(found) for entry, found in readings.items()}


def _readings(entry: Path) -> list[_Reading]:
    if found := _MOODLE.fullmatch(entry.name):
        return [_Reading(found["name"], found["id"] or "", "" if entry.is_dir() else found["file"] or entry.name)]
    if entry.is_dir():  # Canvas gives only files.
        return []
    if (found := _ANONYMOUS.fullmatch(entry.name)) and (found["upload"] or found["file"] in _ENTRIES):
        return [_Reading(f"anon_{found['id']}", found["id"], found["file"], bool(found["late"]), found["upload"])]
    return _canvas_readings(entry.name.split("_"))


def _canvas_readings(parts: list[str]) -> list[_Reading]:
    """List the ways to read NAME_[LATE_]USERID_FILEID_original. NAME and the original may both hold `_` and numbers."""
    readings: list[_Reading] = []
    for place, number in enumerate(parts):
        name, rest = parts[:place], parts[place + 1 :]
        is_upload = len(rest) > 1 and rest[0].isdecimal()
        if not (name and number.isdecimal() and (is_upload or "_".join(rest) in _ENTRIES)):
            if readings:
                break
            continue
        is_late = len(name) > 1 and (name[-1] == "LATE" or name[1:] == ["late"])
        student, file = "_".join(name[:-1] if is_late else name), "_".join(rest[1:] if is_upload else rest)
        readings.append(_Reading(student, number, file, is_late, rest[0] if is_upload else None))
        if is_late:
            break
    return readings
