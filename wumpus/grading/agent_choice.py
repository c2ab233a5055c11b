"""Choosing which of one student's files is the agent, and which files it needs. docs/class-folders.md states the rule.

A *candidate* is a file that may be the agent. A *starter* is the agent that comes with a course's kit, untouched.
"""

import re
from collections.abc import Callable, Iterable
from pathlib import Path

from wumpus.host.building import bare_code, defines_decider, is_starter
from wumpus.host.files import MAX_BYTES, MAX_FILES, entries_of, every_file_of
from wumpus.host.language import Dialect, Outline, readable_texts
from wumpus.host.languages import LANGUAGES
from wumpus.wording import listed, shorten

Outlines = Callable[[Iterable[Path]], dict[Path, Outline]]

_C_FAMILY = {".cc", ".cxx", ".c"}
OTHER_CODE = {*_C_FAMILY, ".pro", ".prolog", ".ipynb", ".js", ".ts", ".cs", ".go", ".rs", ".kt", ".rb", ".hs", ".lisp"}
ARCHIVES = {".zip", ".rar", ".7z", ".tar", ".gz", ".tgz"}

# The files of UC Irvine's kit and of Holder's, other than the agent.
KIT_NAMES = {"Agent", "Main", "World", "RandomAI", "ManualAI", "world_generator", "PyAgent", "Action", "Orientation"}
KIT_NAMES |= {"Percept", "Search", "Location", "WumpusWorld", "Wumpsim", "wumpsim"}

_RESETS, _DECIDERS = {"reset_agent_state/0", "init_agent/0"}, {"process/2", "run_agent/2"}
_ALWAYS_NEEDED = ("utils.pl", "__init__.py")  # Holder's simulator loads a utils.pl for its agents.
_SUPPLIED = {"display_world/0", "random2/2"}


class NoAgent(Exception):
    """No file could be chosen as the agent. The message says why."""


def is_agent(outline: Outline, others: list[Outline]) -> bool:
    """Whether the file defines an entry point, or a class that inherits an entry point from another file."""
    parents = (other for other in others if outline.uses(other) and other.dialect)
    return bool(outline.dialect or any(outline.bases & parent.defines for parent in parents))


def looks_like_code(path: Path) -> bool:
    """Whether the name is that of a program in any language, even with a further suffix, as in `final.py.txt`."""
    suffixes = {suffix.lower() for suffix in path.suffixes}
    return not suffixes.isdisjoint({*OTHER_CODE, *(each.suffix for each in LANGUAGES.values())})


class AgentChoice:
    """The choice among one student's files. `names` maps each file to its name in messages."""

    def __init__(self, names: dict[Path, str], outlines: Outlines) -> None:
        self._names, self._outlines = names, outlines
        self._code = outlines(names)
        self._all = list(self._code.values())

    def agent(self, wanted: str | None = None, is_teachers_choice: bool = False) -> Path:
        """Return the agent's file, or raise `NoAgent`. `wanted` names that file, or a folder or zip that holds it.

        An assignment names one file for the whole class. Unlike the teacher's choice for this student, that does not
        justify playing a starter when the work is elsewhere.
        """
        if not wanted:
            return self._one_of(list(self._names))
        ending, names = f"/{wanted}".lower(), {path: f"/{name}".lower() for path, name in self._names.items()}
        inside = [path for path in names if f"{ending}/" in names[path]]
        named = [path for path in self._code if self._names[path] == wanted]
        named = named or [path for path in self._code if names[path].endswith(ending)]
        if not (inside or named):
            raise NoAgent(f"there is no {wanted} here{self._only(list(names))}.")
        agent = named[0] if len(named) == 1 and not inside else self._one_of(inside or named)
        if not is_teachers_choice and self._is_starter(agent) and not self._is_starter(work := self.agent()):
            raise NoAgent(f"{self._names[agent]} is the kit's starter, and the work is in {self._names[work]}.")
        return agent

    def _one_of(self, files: list[Path]) -> Path:
        candidates = list(filter(self._is_candidate, files))
        parts = {part for each in candidates for part in self._parts(each)}
        whole = [each for each in candidates if each not in parts] or candidates
        work = self._without_copies([each for each in whole if not self._is_starter(each)])
        unrelated = self._unrelated(whole, files)
        if work and len(work + unrelated) > 1:
            raise NoAgent(f"it is not clear which file is the agent: {self._in_words(work + unrelated)}.")
        if work and work[0] not in self._code:
            raise NoAgent(f"the work seems to be in {self._in_words(work)}, which cannot be run here.")
        if work:
            return work[0]
        if whole:
            return self._starter(whole, unrelated + [path for path in files if path.suffix.lower() in OTHER_CODE])
        if code := [path for path in files if path in self._code]:
            raise NoAgent(f"no file here defines an agent, so none was run: {self._in_words(code)}.")
        raise NoAgent(f"there is no .pl, .py, .java or .cpp file here{self._only(files)}.")

    def _unrelated(self, agents: list[Path], files: list[Path]) -> list[Path]:
        """Return the code that these agents do not use, and that does not use them. It may be the real work."""
        own = [self._code[path] for path in agents if path in self._code]
        related = {*agents, *(part for path in agents for part in self._parts(path))}
        own += [self._code[path] for path in related if path in self._code and self._code[path].dialect]
        related |= {each.path for agent in own for each in self._loaded(agent)}
        related |= {path for agent in own if agent.dialect for path in self.companions(agent.path)}
        for agent in own:
            if agent.language == "C++":  # It reaches its helpers through headers, which have no outline.
                related |= named_files(agent.path, entries_of(agent.path.parent), self._outlines)
        for each in self._all:
            if any(agent in self._loaded(each) or each.calls & agent.defines & _DECIDERS for agent in own):
                related.add(each.path)
        # Holder's Prolog kit has a utils.pl. The names in the other kits count only beside an agent for such a kit.
        kits = {each.language for each in self._all if each.dialect is Dialect.COURSE}
        related |= {path for path in files if path.name == "utils.pl" and "Prolog" in kits}
        related |= {path for path in files if path.stem in KIT_NAMES and kits - {"Prolog"}}
        others = [path for path in files if path not in related and looks_like_code(path)]
        known = {b"", *(path.read_bytes().strip() for path in related if others)}
        return [path for path in others if path.read_bytes().strip() not in known]

    def _starter(self, starters: list[Path], added: list[Path]) -> Path:
        """Starters all play alike, so any will do, provided that the student has added no code to the kit."""
        if added or not (playable := [self._code[path] for path in starters if path in self._code]):
            elsewhere = f", so the work may be in {self._in_words(list(dict.fromkeys(added)))}" if added else ""
            raise NoAgent(
                f"the only agent that can be run is the kit's starter ({self._in_words(starters)}){elsewhere}."
            )
        return min(playable, key=lambda each: list(LANGUAGES).index(each.language)).path

    def _is_candidate(self, path: Path) -> bool:
        if outline := self._code.get(path):
            # A file with a syntax error is played too, since its student is owed the error message.
            return is_agent(outline, self._all) or outline.is_broken or self._only_loads_agent(outline)
        if path.suffix.lower() in _C_FAMILY:
            return defines_decider(_bare_code_of(path))
        return path.suffix.lower() in OTHER_CODE | ARCHIVES

    def _only_loads_agent(self, outline: Outline) -> bool:
        """Whether this Prolog file puts an agent together. One that also calls it is a simulator or a test."""
        if not outline.loads_agent or outline.calls & outline.loaded_definitions:
            return False
        return not any(each.calls & _DECIDERS for each in self._loaded(outline) if not each.dialect)

    def _is_starter(self, path: Path) -> bool:
        if not (outline := self._code.get(path)):
            return path.suffix.lower() in _C_FAMILY and is_starter(_bare_code_of(path))
        forwards = path.stem in KIT_NAMES and any(each.dialect and each.is_starter for each in self._loaded(outline))
        return outline.is_starter or forwards

    def _parts(self, path: Path) -> set[Path]:
        """Return the files that this agent is built from.

        Loading does not make a part of an agent that has the same entry point, since either may be the one that is
        meant. Inheriting does, unless the file is a test.
        """
        agent = self._code.get(path)
        if not agent or not (is_agent(agent, self._all) or self._only_loads_agent(agent)):
            return set()
        is_test = any(name.startswith("test_") for name in agent.defines)
        parts = {
            each.path
            for each in self._loaded(agent)
            if not (each.dialect and is_test)
            and (agent.bases & each.defines or not agent.entry_points & each.entry_points)
        }
        loaded = {file.resolve() for file in agent.loaded_files}
        parts |= {file for file in self._names if loaded and file not in self._code and file.resolve() in loaded}
        return parts.union(self.companions(path) if agent.defines & _DECIDERS else ())

    def _loaded(self, outline: Outline) -> list[Outline]:
        """Return the files that this one loads, directly or through others."""
        found = [outline]
        for user in found:
            found += [each for each in self._all if user.uses(each) and each not in found]
        return found[1:]

    def _without_copies(self, candidates: list[Path]) -> list[Path]:
        """Two files are copies only if the files that they name are the same too."""

        def contents(path: Path) -> tuple[bytes, frozenset[bytes]]:
            named = named_files(path, [each for each in path.parent.iterdir() if each != path], self._outlines)
            files = {path, *named.intersection(self._names), *self._parts(path)}
            return path.read_bytes(), frozenset(file.read_bytes() for file in files)

        if len(candidates) < 2:
            return candidates
        distinct: dict[object, Path] = {}
        for path in candidates:
            distinct.setdefault(contents(path), path)
        return list(distinct.values())

    def companions(self, path: Path) -> list[Path]:
        """Find the Prolog files that must be loaded with the agent's file to complete it.

        A companion is in the agent's folder or below it, and defines an entry point that the agent lacks. Or it defines
        a predicate that the agent calls, and some other file loads both the agent and the companion.
        """
        agent = self._code[path]
        defined, called, found = agent.defines | agent.loaded_definitions, agent.calls, list[Path]()
        if not LANGUAGES[agent.language].shares_definitions:
            return []
        others = [each for each in self._all if each.language == agent.language and each is not agent]
        gathered = {file.resolve() for each in others if each.uses(agent) for file in each.loaded_files}
        others = [each for each in others if each.path.is_relative_to(path.parent) or each.path.resolve() in gathered]
        for _ in others:
            for each in others:
                lacking = {name for entries in (_RESETS, _DECIDERS) if not defined & entries for name in entries}
                needed = lacking | (called - _SUPPLIED if each.path.resolve() in gathered else set())
                if each.defines & needed and not each.defines & defined:
                    found.append(each.path)
                    defined, called = defined | each.defines | each.loaded_definitions, called | each.calls
        return found

    def _in_words(self, paths: list[Path]) -> str:
        return shorten(listed(self._names[path] for path in paths), 400)

    def _only(self, paths: list[Path]) -> str:
        return f", only {self._in_words(paths)}" if paths else ""


def _bare_code_of(path: Path) -> str:
    return bare_code(path.read_text("latin-1"))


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
            if len(found) + len(files) >= MAX_FILES or size_of([*found, *files]) > MAX_BYTES:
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


def size_of(files: Iterable[Path]) -> int:
    return sum(file.stat().st_size for file in files)
