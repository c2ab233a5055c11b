"""One student's files, gathered from a folder, from zips or from a download, and the agent among them."""

import os
import shutil
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from wumpus.agents.folders import own_files
from wumpus.agents.folders.agent_choice import OWN_NAMES, NoAgent, choose_agent, companions
from wumpus.agents.folders.archives import is_zip, note_on_skipped, unpack
from wumpus.agents.folders.download_names import Student, name_before_repeats
from wumpus.agents.folders.listing import files_in
from wumpus.agents.folders.submission import Submission, shown_as, without_agent
from wumpus.agents.lookup import from_file, split_class_name
from wumpus.agents.outline import Outline
from wumpus.formats.text_file import UnreadableFile
from wumpus.paths import scratch_folder
from wumpus.wording import listed


class StudentFolder:
    """One student's files.

    Each zip is unpacked into a separate folder, so that no file overwrites another. A file from a zip has a name such
    as `final.zip/a.pl`.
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
        if not (student.files or first.is_dir()):
            self._add_zip(first, "")
            return
        folder = self._gathered() if student.files else first
        self._add_folder(folder, "")
        for archive in list(filter(is_zip, self.names)):
            self._add_zip(archive, f"{self.names.pop(archive)}/")

    def submission(self, outlines: dict[Path, Outline], wanted: str | None, is_teachers_choice: bool) -> Submission:
        """`wanted` may end in a colon and the name of a class."""
        file, class_name = split_class_name(wanted) if wanted else (None, None)
        names, doubt = self._names_as_used([outlines[path] for path in self.names if path in outlines], file)
        candidates = [outlines[path] for path in names if path in outlines]
        try:
            agent, passed_over, unclear = choose_agent(candidates, names, file)
        except NoAgent as why:
            failed = without_agent(self.student.name, self._shown, " ".join(self._unreadable or [str(why)]))
            return replace(failed, source=replace(failed.source, notes=tuple(self._notes)))
        chosen = self._submission_of(agent, candidates)
        parts = {os.path.normpath(agent.path.parent / part) for part in chosen.source.companions}
        rivals = [each for each in passed_over if str(each.path) not in parts]
        unused = [names[each.path] for each in rivals if each.dialect and not agent.uses(each)]
        return replace(
            chosen,
            source=replace(chosen.source, notes=(*self._notes, *self._unreadable), class_name=class_name),
            note_on_rivals=f"{names[agent.path]} was played, and not {listed(unused[:6])}." if unused else None,
            doubt=unclear or (None if is_teachers_choice else doubt),
            rivals=tuple(self._submission_of(each, candidates) for each in rivals),
        )

    def _submission_of(self, agent: Outline, candidates: list[Outline]) -> Submission:
        root, name = self._roots[agent.path], self.names[agent.path]
        beside = [each for each in candidates if self._roots[each.path] == root]
        parts = tuple(os.path.relpath(path, agent.path.parent) for path in companions(agent, beside))
        source = shown_as(from_file(agent.path), self._shown / name)
        return Submission(replace(source, name=self.student.name, folder=root.resolve(), companions=parts), name)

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
        for file in files_in(folder, 0) if self.student.is_from_canvas else []:
            if not is_zip(file):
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
            is_used = first.stem in used or first.stem.lower() in OWN_NAMES
            unused = [file for file in files if file != first and file.stem not in used]
            if len(files) == 1 and files != [first]:
                names.pop(files[0] if is_used and unused else first, None)
            elif is_used and unused:
                doubt = (
                    f"{name} may be any of {listed(file.name for file in files)}, since Canvas numbers repeated names."
                )
        return names, doubt

    def _add_folder(self, folder: Path, prefix: str) -> None:
        for file in files_in(folder):
            self.names[file], self._roots[file] = prefix + file.relative_to(folder).as_posix(), folder

    def _add_zip(self, archive: Path, prefix: str) -> None:
        try:
            outside = unpack(archive, folder := scratch_folder(), own_files.MAX_BYTES, own_files.MAX_FILES)
        except UnreadableFile as error:
            self._unreadable.append(f"{prefix[:-1]}: {error.why}" if prefix else error.why)
            return
        if outside:
            self._notes.append(note_on_skipped(archive, outside))
        self._add_folder(folder, prefix)
