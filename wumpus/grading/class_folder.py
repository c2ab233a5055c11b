"""Finding the students in a class folder or zip. Each student has one file, one subfolder or one zip."""

import os
import shutil
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from wumpus.errors import WumpusError
from wumpus.formats.text_file import UnreadableFile, as_utf8, is_clutter, natural_order
from wumpus.grading.agent_choice import ARCHIVES, KIT_NAMES, Outlines, is_agent, looks_like_code, named_files, size_of
from wumpus.grading.download_names import Student, is_from_download, students_among
from wumpus.grading.submission import StudentFolder, Submission, running_in, shown_as, without_agent
from wumpus.host import languages
from wumpus.host.files import MAX_FILES, entries_of, every_file_of, is_zip, unpack
from wumpus.host.language import Outline
from wumpus.host.languages import (
    AgentLike,
    files_named,
    find_agent,
    from_file,
    is_code,
    split_class_name,
    with_distinct_names,
)
from wumpus.host.source import BUNDLED, Source
from wumpus.paths import scratch_folder
from wumpus.wording import listed

# The names of files that come with the course simulators, or that by convention hold no agent.
_HELPER_NAMES = {"utils", "util", "helpers", "helper", "common", "__init__", "conftest", "setup"}
_HELPER_NAMES |= {name.lower() for name in KIT_NAMES}
_FEW_FILES, _FEW_BYTES = 500, 10 * 1024 * 1024
_NEEDS_FOLDER = "the assignment's `command` is run in a student's folder, but this file is not in a student's folder."


@dataclass(frozen=True)
class Hints:
    """What the teacher has said about a class."""

    agent: str | None = None  # the file to play in each student's folder
    ignored: Collection[Path] = ()  # the teacher's own files, which no student may get
    known: Collection[str] = ()  # students' ids, and the names of entries that each belong to one student
    agent_of: Callable[[str, str | None], str | None] = lambda name, id: None  # the file to play for one student
    rows: Collection[str] = ()  # the names of the students who have marks already
    command: tuple[str, ...] = ()  # the words to run in each student's folder


class Finder:
    """`note` is called with messages about the entries that get no row, and about how each agent was found."""

    def __init__(self, note: Callable[[str], None], hints: Hints | None = None) -> None:
        self._note, self._hints = note, hints or Hints()
        self._ignored = {path.resolve() for path in self._hints.ignored}
        self._known_outlines: dict[Path, Outline] = {}

    def find_agents(self, agents: Iterable[AgentLike]) -> list[Source]:
        """Find the agents, and give them distinct names. A folder or a zip stands for all the agents in it."""
        sources = []
        for agent in agents:
            folder = _as_class(agent)
            for found in self._read(folder) if folder else [Submission(find_agent(agent))]:
                sources.append(found.source)
                for note in found.source.notes:
                    self._note(f"{found.name}: {note}")
        return with_distinct_names(sources)

    def find_submissions(self, agents: Iterable[AgentLike]) -> list[Submission]:
        """Like `find_agents`, but return submissions, which include the files that each agent needs.

        A path inside a class that has already been marked keeps the name of its student.
        """
        found = [submission for agent in agents for submission in self._submissions_of(agent)]
        distinct = with_distinct_names([each.source for each in found])
        return [replace(each, source=source) for each, source in zip(found, distinct, strict=True)]

    def one_submission(self, path: Path) -> Submission:
        """Treat this file, or this whole folder, as one student's submission."""
        if is_code(path):
            return self._named_by_file(str(path))
        if not path.is_dir():
            return without_agent(path.name, path, "nothing was handed in.")
        try:
            return self._in_folder(StudentFolder(Student(path.name, (path,)), path), None)
        except (UnreadableFile, OSError) as error:
            return _unreadable(path.name, path, error)

    def _submissions_of(self, agent: AgentLike) -> list[Submission]:
        if not isinstance(agent, str | os.PathLike):
            return [Submission(find_agent(agent))]
        spec, folder = os.fspath(agent), _as_class(agent)
        return self._of_marked_class(spec) or (self._read(folder) if folder else [self._named_by_file(spec)])

    def _named_by_file(self, agent: str) -> Submission:
        source = find_agent(agent)
        if source.command:
            return _with_named_files(source)
        assert source.path
        if not source.is_bundled:
            source = replace(source, helpers=_files_beside(source.path, self._ignored, self._outlines))
        return Submission(replace(source, name=readable_name(source.name)), readable_name(str(source.spec)))

    def _of_marked_class(self, agent: str) -> list[Submission]:
        """If the existing rows of marks show that this path is a student's work, return that student's submission.

        The path may be the student's file or folder, or lie inside the folder. The list is empty if no student is
        found.
        """
        rows, (file, class_name) = set(self._hints.rows), split_class_name(agent)
        if not rows or agent in BUNDLED or agent in rows or not os.path.lexists(file):
            return []
        path = Path(os.path.abspath(file))  # noqa: PTH100 - a link keeps its own name
        for entry in reversed([path, *path.parents[: max(1, len(Path(file).parts) - 1)]]):
            students = students_among(entries_of(entry.parent), self._hints.known) if entry != entry.parent else []
            names = {readable_name(each.name) for each in students}
            for student in students:
                is_of_class = readable_name(student.name) in rows or (
                    entry.parent != Path.cwd() and len(names & rows) > len(rows) / 2
                )
                if entry in student.entries and is_of_class and not _is_class_of(entry, rows):
                    inside = path.relative_to(entry).as_posix() if path != entry else None
                    wanted = f"{inside or path.name}:{class_name}" if class_name else inside
                    return self._read(Path(os.path.relpath(entry.parent)), entry.name, wanted)
        return []

    def _read(self, given: Path, only: str | None = None, wanted: str | None = None) -> list[Submission]:
        """Return the submissions in a class folder or zip.

        With `only`, return just the submission of the student who has an entry of that name. `wanted` then names that
        student's file to play.
        """
        skipped: dict[str, list[str]] = defaultdict(list)
        top, failures = self._opened(given)
        students = students_among(dict.fromkeys([*self._entries(top, skipped), *failures]), self._hints.known)
        # A student must not be marked on some of their files, even where a shortened name gives them a second row.
        lost = {each.id or each.name: failures[path] for each in students for path in each.entries if path in failures}
        asked = [each for each in students if only is None or only in [entry.name for entry in each.entries]]
        loose = [each.entries[0] for each in students if _is_loose_file(each) and each.entries[0] not in failures]
        beside = list(self._outlines(loose).values())
        agents = [each.path for each in beside if not _is_helper(each, beside)]
        loaded = {name for each in beside for name in each.loads}

        found, folders = dict[str, Submission](), []
        for student in asked:
            try:
                if why := lost.get(student.id or student.name):
                    found[student.name] = without_agent(student.name, given / student.name, why)
                elif not _is_loose_file(student):
                    folders.append(StudentFolder(student, given / student.name))
            except (UnreadableFile, OSError) as error:
                found[student.name] = _unreadable(student.name, given / student.name, error)
        # Outlining all the files in one call starts only one Prolog process.
        self._outlines(path for folder in folders for path in folder.names)
        shared = [path for path in loose if path not in agents]
        for folder in folders:
            has_agent = any(each.dialect for each in self._outlines(folder.names).values())
            if folder.student.name in loaded and not (has_agent or folder.student.files):
                shared.append(folder.student.entries[0])
            else:
                found[folder.student.name] = self._in_folder(folder, wanted)

        helpers = {path: named_files(path, shared, self._outlines) for path in agents}
        for student in [each for each in asked if each.entries[0] in loose and _is_loose_file(each)]:
            path = student.entries[0]
            if self._hints.command and not self._hints.agent_of(readable_name(path.name), None):
                found[student.name] = without_agent(path.name, given / path.name, _NEEDS_FOLDER)
            elif path in helpers:
                found[student.name] = self._of_file(path, given / path.name, beside, helpers[path], wanted)
            elif (why := _why_not_playable(path)) and path.stem not in loaded:
                found[student.name] = without_agent(path.name, given / path.name, why)
        for path in shared:
            is_helper = is_code(path) or path.is_dir() or any(path in files for files in helpers.values())
            if path.name not in found:
                skipped["helper code, not an agent" if is_helper else "not a code file"].append(path.name)
        for why, names in [] if only else skipped.items():
            self._note(f"{given}: no row for {listed(map(readable_name, names))}: {why}.")
        if not (found or only):
            raise WumpusError(f"{given}: this folder has no agents: no .pl, .py, .java or .cpp file, and no subfolder.")
        ordered = sorted((each for each in asked if each.name in found), key=lambda each: natural_order(each.name))
        return [_named_as(found[each.name], each) for each in ordered]

    def _opened(self, given: Path) -> tuple[Path, dict[Path, str]]:
        """Return the folder that holds the students' entries, unpacking `given` first if it is a zip.

        Also return the entries that could not be unpacked in full, each with the reason.
        """
        folder, failures = given, dict[Path, str]()
        if not given.is_dir():
            notes, failures = unpack(given, folder := scratch_folder())
            for note in notes:
                self._note(note)

        def failed_in(parent: Path) -> dict[Path, str]:
            below = (path for path in failures if parent in path.parents)
            return {parent / path.relative_to(parent).parts[0]: failures[path] for path in below}

        inside = list({*entries_of(folder), *failed_in(folder)})
        is_wrapper = len(inside) == 1 and inside[0].is_dir() and not is_from_download(inside[0])
        if is_wrapper and (folder != given or any(map(is_from_download, entries_of(inside[0])))):
            folder = inside[0]
        return folder, failed_in(folder)

    def _entries(self, folder: Path, skipped: dict[str, list[str]]) -> list[Path]:
        entries = []
        for path in entries_of(folder, clutter=True):
            if is_clutter(path.name) or path.resolve() in self._ignored:
                skipped["not a student's work"].append(path.name)
            elif path.is_symlink() and not path.exists():
                skipped["a broken link"].append(path.name)
            else:
                entries.append(path)
        return entries

    def _in_folder(self, folder: StudentFolder, wanted: str | None) -> Submission:
        chosen = wanted or self._hints.agent_of(readable_name(folder.student.name), folder.student.id)
        if self._hints.command and not chosen:
            return folder.run_by(self._hints.command)
        return folder.submission(self._outlines, chosen or self._hints.agent, bool(chosen))

    def _of_file(
        self, path: Path, shown: Path, beside: list[Outline], helpers: set[Path], wanted: str | None
    ) -> Submission:
        outline, chosen = self._outlines([path])[path], wanted or self._hints.agent_of(readable_name(path.name), None)
        file, class_name = split_class_name(chosen or path.name)
        if Path(file).name != path.name:
            return without_agent(path.name, shown, f"there is no {file} here, only {path.name}.")
        if not os.access(path, os.R_OK):
            return without_agent(path.name, shown, "there is no permission to read this file.")
        available = {each.resolve() for each in (path, *helpers)}
        has_all_parts = all(each.resolve() in available for each in outline.loaded_files)
        is_playable = is_agent(outline, beside) or (outline.loads_agent and has_all_parts)
        if not (chosen or is_playable or outline.is_broken or not path.stat().st_size):
            return without_agent(path.name, shown, "this file defines no agent, so it was not run.")
        files = tuple(sorted(path.parent.resolve() / each.relative_to(path.parent) for each in helpers))
        source = replace(shown_as(from_file(path), shown), class_name=class_name, helpers=files, is_in_class=True)
        return Submission(source, path.name)

    def _outlines(self, paths: Iterable[Path]) -> dict[Path, Outline]:
        code = list(filter(is_code, paths))
        self._known_outlines |= languages.outlines(path for path in code if path not in self._known_outlines)
        return {path: self._known_outlines[path] for path in code}


def _unreadable(name: str, shown: Path, error: UnreadableFile | OSError) -> Submission:
    why = error.why if isinstance(error, UnreadableFile) else f"the files cannot be read or copied ({error.strerror})."
    return without_agent(name, shown, why)


def _is_loose_file(student: Student) -> bool:
    return not (student.files or student.entries[0].is_dir() or is_zip(student.entries[0]))


def _why_not_playable(path: Path) -> str | None:
    """Say why a file that looks like a student's work cannot be played. Return None for a file such as a document."""
    if path.suffix.lower() in ARCHIVES:
        return "this archive is not a zip, so it cannot be read. Unpack it into a subfolder."
    if not is_code(path) and (looks_like_code(path) or path.suffix.lower() == ".pyc"):
        return "an agent's file must end in .pl, .py, .java or .cpp."
    return None


def _is_helper(outline: Outline, others: list[Outline]) -> bool:
    """Whether a file is a helper rather than a submission.

    A file without an agent counts as a broken submission, unless it has a typical helper's name or another file loads
    it.
    """
    stem = outline.path.stem.lower()
    by_name = (stem in _HELPER_NAMES or stem.startswith("test_")) and outline.path.name != "agent.pl"
    return not is_agent(outline, others) and (by_name or any(other.uses(outline) for other in others))


def readable_name(name: str) -> str:
    """Make a file name printable. The name may not be UTF-8, and macOS stores an accent apart from its letter."""
    return unicodedata.normalize("NFC", as_utf8(name))


def is_class(agent: AgentLike) -> bool:
    """Whether this argument is a folder or a zip, which stands for all the submissions in it."""
    return _as_class(agent) is not None


def _as_class(agent: AgentLike) -> Path | None:
    if not isinstance(agent, str | os.PathLike) or agent in BUNDLED:
        return None
    path = Path(agent)
    return path if os.path.isdir(path) or (is_zip(path) and os.path.lexists(path)) else None  # noqa: PTH112


def _with_named_files(source: Source) -> Submission:
    """An isolated `cmd:` agent gets only the files below the current folder that its command names."""
    folder = scratch_folder().resolve()
    for file in files_named(source.command, Path()):
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, folder / file)
    return Submission(running_in(source, folder))


def _is_class_of(entry: Path, rows: set[str]) -> bool:
    """Whether this folder has the work of several students who have marks."""
    return entry.is_dir() and len(rows & {readable_name(each.name) for each in students_among(entries_of(entry))}) > 1


def _files_beside(agent: Path, secrets: set[Path], outlines: Outlines) -> tuple[Path, ...]:
    """Return the files for an agent that was named by its file: everything in its folder, except the secrets.

    However, that folder may hold a whole class, or be a home folder. If it is large, or holds other agents, zips or
    marks, the agent gets only the files that its code names.
    """

    def files_of(entry: Path) -> list[Path]:
        files = (file for file in every_file_of(entry) if secrets.isdisjoint([file.resolve(), *file.resolve().parents]))
        return list(islice(files, MAX_FILES))

    entries = [entry for entry in entries_of(agent.parent) if entry != agent]
    named = named_files(agent, entries, outlines, files_of)
    others = list(islice((file for entry in entries for file in files_of(entry) if file not in named), _FEW_FILES))
    is_shared = (
        len(others) == _FEW_FILES
        or size_of(others) > _FEW_BYTES
        or any(is_zip(file) or file.name == "grades.csv" for file in others)
        or any(each.dialect for each in outlines(others).values())
    )
    return tuple(sorted(named if is_shared else {*named, *others}))


def _named_as(found: Submission, student: Student) -> Submission:
    source, file = replace(found.source, name=readable_name(student.name)), found.file and readable_name(found.file)
    return Submission(source, file, student.id, student.doubt or found.doubt)
