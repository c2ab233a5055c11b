"""Submissions that are run by a command: an assignment's `command` in a student's folder, or a `cmd:` agent."""

import os
import shutil
from dataclasses import replace
from pathlib import Path

from wumpus.agents.folders.student_folder import StudentFolder
from wumpus.agents.folders.submission import Submission, without_agent
from wumpus.agents.pipe.command import COMMAND, files_named
from wumpus.agents.source import Source
from wumpus.paths import scratch_folder
from wumpus.wording import listed, shorten

NEEDS_FOLDER = "the assignment's `command` is run in a student's folder, but this file is not in a student's folder."


def run_in_folder(words: tuple[str, ...], folder: StudentFolder) -> Submission:
    """Make the submission that runs the assignment's command on a student's files.

    The command runs in the outermost folder that has a file which the command names. If there is no such folder, it
    runs in the folder that contains all the student's files.
    """
    student, names = folder.student.name, folder.names
    notes = ("Handed in late.",) if folder.student.is_late else ()
    if not names:
        return without_agent(student, Path(student), "there is no file here that can be read.")
    places = sorted({parent for file in names for parent in file.parents[: names[file].count("/") + 1]})
    found = {place: file for place in places for file in files_named(words, place)[:1] if file in names}
    depth = min((names[file].count("/") for file in found.values()), default=0)
    outermost = {place: file for place, file in found.items() if names[file].count("/") == depth}
    if len(outermost) > 1:
        files = shorten(listed(names[file] for file in outermost.values()), 200)
        return without_agent(student, Path(student), f"it is not clear which file the command is to run: {files}.")
    root = next(iter(outermost), Path(os.path.commonpath([file.parent for file in names])))
    if root not in places:
        return without_agent(student, Path(student), "it is not clear in which zip or folder to run the command.")
    source = Source(student, COMMAND.name, command=words, notes=notes)
    return Submission(_in_folder(source, root.resolve()), names[outermost[root]] if outermost else None)


def with_named_files(source: Source) -> Submission:
    """An isolated `cmd:` agent gets only the files below the current folder that its command names."""
    folder = scratch_folder().resolve()
    for file in files_named(source.command, Path()):
        (folder / file).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, folder / file)
    return Submission(_in_folder(source, folder))


def _in_folder(source: Source, folder: Path) -> Source:
    """Set the folder in which the command runs. Messages name the command's first file, or else its program."""
    path = next(iter(files_named(source.command, folder)), folder / Path(source.command[0]).name)
    return replace(source, path=path, shown=path.relative_to(folder), folder=folder)
