"""One student's submission: their files, from a folder, zips or a download, and the agent among them."""

import os
import shutil
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

from wumpus.formats.text_file import UnreadableFile, is_clutter
from wumpus.grading.agent_choice import AgentChoice, NoAgent, Outlines
from wumpus.grading.download_names import Student, name_before_repeats
from wumpus.host import files as own_files
from wumpus.host.faults import Fault, FaultKind, Place
from wumpus.host.files import entries_of, is_zip, unpack
from wumpus.host.language import Outline
from wumpus.host.languages import COMMAND, files_named, from_file, split_class_name
from wumpus.host.source import Source
from wumpus.paths import scratch_folder
from wumpus.wording import listed, shorten


@dataclass(frozen=True)
class Submission:
    source: Source  # `source.problem` is set if no agent was found.
    file: str | None = None  # the agent's file, as the student would name it
    id: str | None = None  # the student's id in the course system
    doubt: str | None = None  # why it is not known whose work this is, or which file is meant

    @property
    def name(self) -> str:
        return self.source.name


def without_agent(name: str, shown: Path, why: str) -> Submission:
    return Submission(Source(name, "", problem=Fault(FaultKind.LOAD, Place(str(shown)), why)), doubt=why)


def shown_as(source: Source, shown: Path) -> Source:
    """Set the path that messages show. If the path changes, as for an unpacked file, no command can name the agent."""
    return source if source.shown == shown else replace(source, shown=shown, spec=None)


class StudentFolder:
    """One student's files.

    Each zip is unpacked into a separate folder, so that no file overwrites another. A file from a zip has a name such
    as `final.zip/a.pl`. If the files cannot be gathered, `UnreadableFile` or `OSError` is raised.
    """

    def __init__(self, student: Student, shown: Path) -> None:
        self.student, self._shown = student, shown
        self.names: dict[Path, str] = {}  # each file's name in messages
        self._roots: dict[Path, Path] = {}  # for each file, the folder that is copied if it is the agent
        self._notes = ["Handed in late."] if student.is_late else []
        self._unreadable: list[str] = []
        # For each original name, the files whose names Canvas may have made by numbering that name.
        self._repeats: dict[str, list[Path]] = defaultdict(list)
        first = student.entries[0]
        if student.files or first.is_dir():
            self._add_folder(self._gathered() if student.files else first, "")
        else:
            self._add_zip(first, "")
        for archive in list(filter(is_zip, self.names)):
            self._add_zip(archive, f"{self.names.pop(archive)}/")

    def submission(self, outlines: Outlines, wanted: str | None, is_teachers_choice: bool) -> Submission:
        """`wanted` may end in a colon and the name of a class."""
        file, class_name = split_class_name(wanted) if wanted else (None, None)
        names, doubt = self._names_as_used(list(outlines(self.names).values()), file)
        if (self._unreadable or doubt) and not is_teachers_choice:
            return self._held(" ".join(self._unreadable) or str(doubt))
        choice = AgentChoice(names, outlines)
        try:
            agent = choice.agent(file, is_teachers_choice)
        except NoAgent as why:
            return self._held(" ".join([*self._unreadable, str(why)]))
        source = replace(
            shown_as(from_file(agent), self._shown / names[agent]),
            name=self.student.name,
            folder=self._roots[agent].resolve(),
            companions=tuple(os.path.relpath(path, agent.parent) for path in choice.companions(agent)),
            notes=(*self._notes, *self._unreadable),
            class_name=class_name,
        )
        return Submission(source, names[agent])

    def run_by(self, words: tuple[str, ...]) -> Submission:
        """Make the submission that runs the assignment's command on the student's files.

        The command runs in the outermost folder that has a file which the command names. If there is no such folder, it
        runs in the folder that contains all the student's files.
        """
        names = self.names
        if self._unreadable or not names:
            return self._held(" ".join(self._unreadable) or "there is no file here that can be read.")
        places = sorted({parent for file in names for parent in file.parents[: names[file].count("/") + 1]})
        found = {place: file for place in places for file in files_named(words, place)[:1] if file in names}
        depth = min((names[file].count("/") for file in found.values()), default=0)
        outermost = {place: file for place, file in found.items() if names[file].count("/") == depth}
        if len(outermost) > 1:
            files = shorten(listed(names[file] for file in outermost.values()), 200)
            return self._held(f"it is not clear which file the command is to run: {files}.")
        root = next(iter(outermost), Path(os.path.commonpath([file.parent for file in names])))
        if root not in places:
            return self._held("it is not clear in which zip or folder to run the command.")
        source = Source(self.student.name, COMMAND.name, command=words, notes=tuple(self._notes))
        return Submission(running_in(source, root.resolve()), names[outermost[root]] if outermost else None)

    def _held(self, why: str) -> Submission:
        held = without_agent(self.student.name, self._shown, why)
        return replace(held, source=replace(held.source, notes=tuple(self._notes)))

    def _gathered(self) -> Path:
        """Copy the entries of a download into a new folder, under the names that the student gave them."""
        folder = scratch_folder()
        for entry, name in zip(self.student.entries, self.student.files, strict=True):
            if name:
                files = {Path(name.lstrip(".") or entry.name): entry}
            else:
                files = {path.relative_to(entry): path for path in own_files.files_within_limits(entry)}
            for inside, file in files.items():
                target = folder / entry.name / inside if (folder / inside).exists() else folder / inside
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, target)
        for file in entries_of(folder) if self.student.is_from_canvas else []:
            if file.is_file() and not is_zip(file):
                self._repeats[name_before_repeats(file.name)].append(file)
        for name, (file, *others) in self._repeats.items():
            # Keep the file under both names, since either may be the name that the student gave it.
            if not others and file.name != name:
                shutil.copyfile(file, folder / name)
        return folder

    def _names_as_used(self, outlines: list[Outline], wanted: str | None) -> tuple[dict[Path, str], str | None]:
        """Choose one name for each file that `_gathered` kept under two names, and return the files with their names.

        Also return a doubt if a name that the code loads could mean several files.
        """
        names, doubt = dict(self.names), None
        used = {stem for each in outlines for stem in each.loads} | {Path(wanted or "").stem}
        for name, files in self._repeats.items():
            first = files[0].with_name(name)
            is_used = first.stem in used
            unused = [file for file in files if file != first and file.stem not in used]
            if len(files) == 1 and files != [first]:
                names.pop(files[0] if is_used and unused else first, None)
            elif is_used and unused:
                doubt = (
                    f"{name} may be any of {listed(file.name for file in files)}, since Canvas numbers repeated names."
                )
        return names, doubt

    def _add_folder(self, folder: Path, prefix: str) -> None:
        for parent, folders, _ in os.walk(folder):
            folders[:] = [name for name in folders if not is_clutter(name)]
            if locked := [path for path in entries_of(Path(parent)) if path.exists() and not os.access(path, os.R_OK)]:
                raise UnreadableFile(folder, f"there is no permission to read {locked[0].name}.")
        for file in sorted(own_files.files_within_limits(folder), key=lambda path: len(path.parts)):
            if not is_clutter(file.name):
                self.names[file], self._roots[file] = prefix + file.relative_to(folder).as_posix(), folder

    def _add_zip(self, archive: Path, prefix: str) -> None:
        try:
            notes, failures = unpack(archive, folder := scratch_folder(), own_files.MAX_BYTES, own_files.MAX_FILES)
        except UnreadableFile as error:
            self._unreadable.append(f"{prefix[:-1]}: {error.why}" if prefix else error.why)
            return
        self._notes += notes
        self._unreadable += list(failures.values())[:1]
        self._add_folder(folder, prefix)


def running_in(source: Source, folder: Path) -> Source:
    """Set the folder in which the command runs. Messages name the command's first file, or else its program."""
    path = next(iter(files_named(source.command, folder)), folder / Path(source.command[0]).name)
    return replace(source, path=path, shown=path.relative_to(folder), folder=folder)
