"""Finding the agents in a class folder or zip: one file a student, or one subfolder or zip a student."""

import os
import shutil
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from wumpus.agents.faults import Fault, FaultKind, Place
from wumpus.agents.folders import submission
from wumpus.agents.folders.agent_choice import OTHER_LANGUAGES, NoAgent, choose_agent, companions, is_agent
from wumpus.agents.folders.archives import handed_in, unpack
from wumpus.agents.languages import is_code, outlines
from wumpus.agents.lookup import AgentLike, find_agent, from_file, with_distinct_names
from wumpus.agents.outline import Outline
from wumpus.agents.source import BUNDLED, Source
from wumpus.errors import WumpusError
from wumpus.formats.text_file import UnreadableFile, is_clutter, natural_order
from wumpus.paths import scratch_folder
from wumpus.wording import listed, shorten

# Files that come with the course simulators, or that hold no agent by custom.
_HELPER_NAMES = {
    *("utils", "util", "helpers", "helper", "common", "__init__", "conftest", "setup"),
    *("agent", "action", "orientation", "percept", "search", "wumpsim", "world", "main", "randomai", "manualai"),
}
_OTHER_CODE = {".pro", ".prolog", ".pyc", *OTHER_LANGUAGES}
_OTHER_ARCHIVES = {".rar", ".7z", ".tar", ".gz", ".tgz"}
_DEEPEST = 4


class Finder:
    """`wanted` is the file to play in each student's folder. `note` is told of all that gets no row."""

    def __init__(self, note: Callable[[str], None], wanted: str | None = None, ignored: tuple[Path, ...] = ()) -> None:
        self._note, self._wanted, self._ignored = note, wanted, {path.resolve() for path in ignored}
        self._upload_notes: dict[str, tuple[str, ...]] = {}

    def find_agents(self, agents: list[AgentLike]) -> list[Source]:
        """The agents that these stand for, where a folder or a zip stands for those in it. Their names all differ."""
        sources = []
        for agent in agents:
            is_path = isinstance(agent, str | os.PathLike) and agent not in BUNDLED
            if is_path and (os.path.isdir(path := Path(str(agent))) or (_is_zip(path) and os.path.lexists(path))):  # noqa: PTH112
                sources += self._class(path)
            else:
                sources.append(find_agent(agent))
        return with_distinct_names(sources)

    def one_student(self, folder: Path) -> Source:
        """The agent of a folder that is one submission."""
        if not folder.is_dir():
            return _without_agent(folder.name, folder, "nothing was handed in.")
        try:
            own = self._unpacked(folder)
        except UnreadableFile as error:
            return _without_agent(folder.name, folder, error.why)
        return self._in_folder(folder.name, folder, own, outlines(filter(is_code, _files_in(own))))

    def _class(self, given: Path) -> list[Source]:
        folder = given
        if not given.is_dir():
            self._unpack(given, folder := scratch_folder())
            if len(inside := _entries(folder)) == 1 and inside[0].is_dir() and not handed_in(inside[0].name):
                folder = inside[0]
        students, loose, skipped = dict[str, tuple[Path, Path]](), [], defaultdict[str, list[str]](list)
        rows: dict[str, Source] = {}
        for name, path in self._by_student(folder, is_unpacked=folder != given, skipped=skipped):
            shown = given / name
            try:
                if path.is_dir() or _is_zip(path):
                    students[name] = shown, self._unpacked(path)
                elif is_code(path):
                    loose.append(path)
                elif path.suffix.lower() in _OTHER_ARCHIVES:
                    raise UnreadableFile(path, "this is an archive, and no zip. Unpack it into a subfolder.")
                elif any(is_code(Path(f"a{end}")) or end.lower() in _OTHER_CODE for end in path.suffixes):
                    raise UnreadableFile(path, "an agent's file must be Prolog or Python, and end in .pl or .py.")
                else:
                    skipped["no code"].append(name)
            except UnreadableFile as error:
                rows[name] = _without_agent(name, shown, error.why)

        code = {name: list(filter(is_code, _files_in(own))) for name, (_, own) in students.items()}
        found = outlines([*loose, *(path for files in code.values() for path in files)])
        beside = [found[path] for path in loose]
        helpers = [each for each in beside if _is_helper(each, beside)]
        loaded = {name for each in beside for name in each.loads}
        for name, (shown, own) in students.items():
            inside_it = {path: found[path] for path in code[name]}
            if name in loaded and not any(each.dialect for each in inside_it.values()):
                helpers += inside_it.values()
                skipped["a helper"].append(name)
            else:
                rows[name] = self._in_folder(name, shown, own, inside_it)
        for each in beside:
            if each in helpers:
                skipped["a helper"].append(each.path.name)
            else:
                rows[each.path.name] = _of_file(each, given / each.path.name, beside, helpers)
        for name, source in rows.items():
            rows[name] = replace(source, notes=(*self._upload_notes.pop(name, ()), *source.notes))
            for note in rows[name].notes:
                self._note(f"{name}: {note}")
        for why, names in skipped.items():
            self._note(f"{given}: no row for {listed(names)}: {why}.")
        if not rows:
            raise WumpusError(f"{given}: this folder has no agents: no .pl or .py file, and no subfolder.")
        return [
            replace(rows[name], name=unicodedata.normalize("NFC", name)) for name in sorted(rows, key=natural_order)
        ]

    def _by_student(self, folder: Path, is_unpacked: bool, skipped: dict[str, list[str]]) -> Iterator[tuple[str, Path]]:
        """The entries. Those that Moodle or Canvas has named are gathered, and get their own names back."""
        groups = defaultdict(list)
        for path in _entries(folder, clutter=True):
            named = handed_in(path.name)
            if is_clutter(path.name) or path.resolve() in self._ignored:
                skipped["not a student's work"].append(path.name)
            elif path.is_symlink() and not path.exists():
                skipped["a link to nothing"].append(path.name)
            elif named and (is_unpacked or not path.is_dir()):
                groups[named.student, named.number].append((named, path))
            else:
                yield path.name, path
        namesakes = Counter(student for student, _ in groups)
        for (student, number), group in groups.items():
            own, notes = scratch_folder(), list[str]()
            for named, path in sorted(group):
                if path.is_dir():
                    shutil.copytree(path, own, dirs_exist_ok=True)
                else:
                    target = own / (named.file.lstrip(".") or path.name)
                    if target.exists():
                        notes.append(f"A later upload replaced {target.name}.")
                    shutil.copyfile(path, target)
            name = student if namesakes[student] == 1 else f"{student} {number}"
            self._upload_notes[name] = (
                *(["Handed in late."] if any(named.is_late for named, _ in group) else []),
                *notes,
            )
            yield name, own

    def _unpacked(self, path: Path) -> Path:
        """One student's folder. If it has zips and no code of its own, they are unpacked."""
        files = [path] if not path.is_dir() else _files_in(path)
        if any(map(is_code, files)) or not any(map(_is_zip, files)):
            return path
        own = scratch_folder()
        for archive in filter(_is_zip, files):
            self._unpack(archive, own, submission.MAX_BYTES, submission.MAX_FILES)
        return own

    def _unpack(self, archive: Path, target: Path, *limits: int) -> None:
        if outside := unpack(archive, target, *limits):
            self._note(f"{archive.name}: left out, since the path leads outside: {shorten(listed(outside), 200)}")

    def _in_folder(self, name: str, shown: Path, folder: Path, found: dict[Path, Outline]) -> Source:
        try:
            agent = choose_agent(folder, list(found.values()), _files_in(folder), self._wanted)
        except NoAgent as why:
            return _without_agent(name, shown, str(why))
        with_it = tuple(os.path.relpath(path, agent.path.parent) for path in companions(agent, list(found.values())))
        source = _named(from_file(agent.path), shown / agent.path.relative_to(folder))
        others = [each.path for each in found.values() if each.dialect and each is not agent and not agent.uses(each)]
        unused = [os.path.relpath(path, agent.path.parent) for path in (*others, *filter(_is_zip, _files_in(folder)))]
        unused = [file for file in unused if file not in with_it]
        notes = [f"{agent.path.name} was played, and not {listed(unused[:6])}."] if unused else []
        return replace(source, name=name, folder=folder.resolve(), companions=with_it, notes=tuple(notes))


def with_helpers(source: Source) -> Source:
    """An agent that was named by its file, with the files beside it that it loads."""
    if source.path is None or source.folder or source.is_in_class or source.is_bundled:
        return source
    found = _outlines_in(source.path.parent) | outlines([source.path])
    return replace(source, helpers=_helpers_of(found[source.path], list(found.values())))


@lru_cache(maxsize=1)
def _outlines_in(folder: Path) -> dict[Path, Outline]:
    return outlines(filter(is_code, _files_in(folder, 1)))


def _of_file(outline: Outline, shown: Path, beside: list[Outline], helpers: list[Outline]) -> Source:
    if not (is_agent(outline, beside) or outline.is_broken or not outline.path.stat().st_size):
        return _without_agent(shown.name, shown, "this file defines no agent, so it was not run.")
    return replace(_named(from_file(outline.path), shown), helpers=_helpers_of(outline, helpers), is_in_class=True)


def _helpers_of(agent: Outline, others: list[Outline]) -> tuple[Path, ...]:
    """Holder's simulator loads a utils.pl for its agents."""
    found = [agent]
    for user in found:
        found += [
            each
            for each in others
            if each not in found and (user.uses(each) or each.path.name in ("utils.pl", "__init__.py"))
        ]
    return tuple(each.path.parent.resolve() / each.path.name for each in found[1:])


def _named(source: Source, shown: Path) -> Source:
    """No command can name a file that was unpacked."""
    return source if source.shown == shown else replace(source, shown=shown, spec=None)


def _without_agent(name: str, shown: Path, why: str) -> Source:
    return Source(name, "", problem=Fault(FaultKind.LOAD, Place(str(shown)), why))


def _is_helper(outline: Outline, others: list[Outline]) -> bool:
    """A file without an agent is a broken submission, unless something shows that it was never meant as one."""
    stem = outline.path.stem.lower()
    by_name = (stem in _HELPER_NAMES or stem.startswith("test_")) and outline.path.name != "agent.pl"
    return not is_agent(outline, others) and (by_name or any(other.uses(outline) for other in others))


def _entries(folder: Path, clutter: bool = False) -> list[Path]:
    try:
        entries = [path for path in folder.iterdir() if clutter or not is_clutter(path.name)]
    except OSError as error:
        raise UnreadableFile(folder, f"cannot read this folder: {error.strerror}.") from None
    return sorted(entries, key=lambda path: natural_order(path.name))


def _files_in(folder: Path, depth: int = _DEEPEST) -> list[Path]:
    entries = _entries(folder) if os.access(folder, os.R_OK | os.X_OK) else []
    deeper = [file for path in entries if depth and path.is_dir() for file in _files_in(path, depth - 1)]
    return [path for path in entries if path.is_file()] + deeper


def _is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip"
