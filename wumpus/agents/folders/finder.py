"""From what a command names, whether files, folders or zips, to the agents or submissions that they stand for."""

import os
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from wumpus.agents.folders.archives import is_zip
from wumpus.agents.folders.class_folder import ClassReader, Hints, readable_name
from wumpus.agents.folders.commands import with_named_files
from wumpus.agents.folders.download_names import Student, students_among
from wumpus.agents.folders.helpers import files_beside
from wumpus.agents.folders.listing import entries_of
from wumpus.agents.folders.student_folder import StudentFolder
from wumpus.agents.folders.submission import Submission, without_agent
from wumpus.agents.languages import is_code
from wumpus.agents.lookup import AgentLike, find_agent, split_class_name, with_distinct_names
from wumpus.agents.source import BUNDLED, Source


class Finder:
    """`note` is told of all that gets no row, and of how each agent was found."""

    def __init__(self, note: Callable[[str], None], hints: Hints | None = None) -> None:
        self._note, self._hints = note, hints or Hints()
        self._reader = ClassReader(note, self._hints)

    def find_agents(self, agents: list[AgentLike]) -> list[Source]:
        """The agents that these stand for, where a folder or a zip stands for those in it. Their names all differ."""
        sources = []
        for agent in agents:
            folder = _as_class(agent)
            for found in self._reader.read(folder) if folder else [Submission(find_agent(agent))]:
                sources.append(found.source)
                for note in filter(None, [*found.source.notes, found.note_on_rivals]):
                    self._note(f"{found.name}: {note}")
        return with_distinct_names(sources)

    def find_submissions(self, agents: Iterable[str]) -> list[Submission]:
        """The same, with the files that each needs. What lies in a marked class keeps its student's name."""
        found = []
        for agent in agents:
            folder = _as_class(agent)
            found += self._of_marked_class(agent) or (
                self._reader.read(folder) if folder else [self._named_by_file(agent)]
            )
        distinct = with_distinct_names([each.source for each in found])
        return [replace(each, source=source) for each, source in zip(found, distinct, strict=True)]

    def one_submission(self, path: Path) -> Submission:
        """This file, or this whole folder, is one student's."""
        if is_code(path):
            return self._named_by_file(str(path))
        if not path.is_dir():
            return without_agent(path.name, path, "nothing was handed in.")
        return self._reader.in_folder(StudentFolder(Student(path.name, (path,)), path))

    def _named_by_file(self, agent: str) -> Submission:
        source = find_agent(agent)
        if source.command:
            return with_named_files(source)
        assert source.path
        if not source.is_bundled:
            source = replace(source, helpers=files_beside(source.path, self._reader.ignored, self._reader.outlines))
        return Submission(replace(source, name=readable_name(source.name)), readable_name(str(source.spec)))

    def _of_marked_class(self, agent: str) -> list[Submission]:
        """The student whose folder or file this is, or lies in, if that is known from the rows that are there."""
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


def _as_class(agent: AgentLike) -> Path | None:
    if not isinstance(agent, str | os.PathLike) or agent in BUNDLED:
        return None
    path = Path(agent)
    return path if os.path.isdir(path) or (is_zip(path) and os.path.lexists(path)) else None  # noqa: PTH112


def _is_class_of(entry: Path, rows: set[str]) -> bool:
    """Whether this folder has the work of several students who have marks."""
    return entry.is_dir() and len(rows & {readable_name(each.name) for each in students_among(entries_of(entry))}) > 1
