"""One student's work, and which neighbouring files belong to it if it has no folder of its own."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from wumpus.host.faults import Fault, FaultKind, Place
from wumpus.host.files import MAX_BYTES, MAX_FILES, entries_of, every_file_of, is_zip
from wumpus.host.language import Outline, readable_texts
from wumpus.host.source import Source

Outlines = Callable[[Iterable[Path]], dict[Path, Outline]]

_ALWAYS_NEEDED = ("utils.pl", "__init__.py")  # Holder's simulator loads a utils.pl for its agents.
_FEW_FILES, _FEW_BYTES = 500, 10 * 1024 * 1024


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


def files_beside(agent: Path, secrets: set[Path], outlines: Outlines) -> tuple[Path, ...]:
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
        or _size(others) > _FEW_BYTES
        or any(is_zip(file) or file.name == "grades.csv" for file in others)
        or any(each.dialect for each in outlines(others).values())
    )
    return tuple(sorted(named if is_shared else {*named, *others}))


def named_files(
    agent: Path, entries: list[Path], outlines: Outlines, files_of: Callable[[Path], Iterable[Path]] = every_file_of
) -> set[Path]:
    """Return the files of the entries that the agent's code names, directly or through other named files.

    An entry that contains an agent may be someone else's work, so it counts only if the code loads it. A mention of its
    name is not enough.
    """
    found, unread, waiting = {agent}, [agent], list(entries)
    while unread:
        text = "\n".join([*readable_texts(unread).values(), agent.stem])
        users, unread = list(outlines(unread).values()), []
        for entry in [each for each in waiting if each.name in _ALWAYS_NEEDED or _mentions(text, each)]:
            files = list(files_of(entry))
            if len(found) + len(files) >= MAX_FILES or _size([*found, *files]) > MAX_BYTES:
                continue
            agents = [each for each in outlines(files).values() if each.dialect]
            if not agents or any(_loads(user, entry, agents) for user in users):
                waiting.remove(entry)
                found.update(files)
                unread += files
    return found - {agent}


def _mentions(text: str, entry: Path) -> bool:
    stem = entry.name.partition(".")[0]
    return bool(stem in text and re.search(rf"(?<!\w){re.escape(stem)}(?!\w)", text))


def _loads(user: Outline, entry: Path, agents: list[Outline]) -> bool:
    files = {file.resolve() for file in user.loaded_files}
    return entry.stem in user.loads or any(user.uses(each) or each.path.resolve() in files for each in agents)


def _size(files: Iterable[Path]) -> int:
    return sum(file.stat().st_size for file in files)
