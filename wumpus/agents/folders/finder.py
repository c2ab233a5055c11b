"""Turning the files, folders and zips on a command line into the agents or submissions that they stand for."""

import os
import shutil
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from wumpus.agents.folders.class_folder import ClassReader, Hints, readable_name
from wumpus.agents.folders.download_names import Student, students_among
from wumpus.agents.folders.listing import entries_of, is_zip
from wumpus.agents.folders.student_folder import running_in
from wumpus.agents.folders.submission import Submission, files_beside, without_agent
from wumpus.agents.languages import is_code
from wumpus.agents.lookup import AgentLike, find_agent, split_class_name, with_distinct_names
from wumpus.agents.pipe.command import files_named
from wumpus.agents.source import BUNDLED, Source
from wumpus.paths import scratch_folder


class Finder:
    """`note` is called with messages about the entries that get no row, and about how each agent was found."""

    def __init__(self, note: Callable[[str], None], hints: Hints | None = None) -> None:
        self._note, self._hints = note, hints or Hints()
        self._reader = ClassReader(note, self._hints)

    def find_agents(self, agents: Iterable[AgentLike]) -> list[Source]:
        """Find the agents, and give them distinct names. A folder or a zip stands for all the agents in it."""
        sources = []
        for agent in agents:
            folder = _as_class(agent)
            for found in self._reader.read(folder) if folder else [Submission(find_agent(agent))]:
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
        return self._reader.of_student(Student(path.name, (path,)), path)

    def _submissions_of(self, agent: AgentLike) -> list[Submission]:
        if not isinstance(agent, str | os.PathLike):
            return [Submission(find_agent(agent))]
        spec, folder = os.fspath(agent), _as_class(agent)
        return self._of_marked_class(spec) or (self._reader.read(folder) if folder else [self._named_by_file(spec)])

    def _named_by_file(self, agent: str) -> Submission:
        source = find_agent(agent)
        if source.command:
            return _with_named_files(source)
        assert source.path
        if not source.is_bundled:
            source = replace(source, helpers=files_beside(source.path, self._reader.ignored, self._reader.outlines))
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
                    return self._reader.read(Path(os.path.relpath(entry.parent)), entry.name, wanted)
        return []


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
