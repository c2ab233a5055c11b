"""Finding the agents in a class folder: one file a student, or one subfolder a student."""

import os
import unicodedata
from dataclasses import replace
from pathlib import Path

from wumpus.agents.faults import Fault, FaultKind, Place
from wumpus.agents.outline import Outline, outlines
from wumpus.agents.source import (
    BUNDLED,
    LANGUAGES,
    PROLOG,
    AgentLike,
    Source,
    find_agent,
    from_file,
    with_distinct_names,
)
from wumpus.errors import WumpusError
from wumpus.formats.text_file import UnreadableFile, is_clutter, natural_order
from wumpus.wording import listed

# Files that come with the course simulators, or that hold no agent by custom.
_HELPER_NAMES = {
    *("utils", "util", "helpers", "helper", "common", "__init__", "conftest", "setup"),
    *("action", "orientation", "percept", "search", "wumpsim", "world", "main", "randomai", "manualai"),
}
_OWN_NAMES = ("myai", "my_agent", "myagent")  # the student's file, in any state, and not a sample beside it
_AGENT_NAMES = (*_OWN_NAMES, "pyagent", "agent", "main")
_OTHER_CODE = {".pro", ".prolog", ".ipynb", ".pyc", ".java", ".cpp", ".cc", ".c", ".js"}
_ARCHIVES = {".zip", ".rar", ".7z", ".tar", ".gz", ".tgz"}
_DEEPEST = 4


def find_agents(agents: list[AgentLike]) -> list[Source]:
    """The agents that these stand for, where a folder stands for those in it. Their names all differ."""
    sources = []
    for agent in agents:
        if isinstance(agent, str | os.PathLike) and _is_folder(agent):
            sources += _submissions(Path(agent))
        else:
            sources.append(find_agent(agent))
    return with_distinct_names(sources)


def _is_folder(agent: str | os.PathLike[str]) -> bool:
    return agent not in BUNDLED and os.path.isdir(agent)  # noqa: PTH112


def _submissions(folder: Path) -> list[Source]:
    entries = _entries(folder)
    found = outlines(_code_in(folder, _DEEPEST + 1))
    beside = [found[path] for path in entries if path in found]
    loaded = {name for outline in beside for name in outline.loads}
    sources = []
    for path in entries:
        if path in found:
            source = None if _is_helper(found[path], beside) else from_file(path)
        elif path.is_dir():
            source = _in_subfolder(path, inside := [each for each in found.values() if each.path.is_relative_to(path)])
            if path.name in loaded and not any(each.dialect for each in inside):
                source = None  # a package of helpers
        elif path.suffix.lower() in _ARCHIVES:
            source = _nothing_to_load(path, "this is an archive. Unpack it into a subfolder.")
        elif {suffix.lower() for suffix in path.suffixes} & (LANGUAGES.keys() | _OTHER_CODE):
            source = _nothing_to_load(path, "an agent's file must be Prolog or Python, and end in .pl or .py.")
        else:
            source = None
        if source:
            sources.append(replace(source, name=unicodedata.normalize("NFC", path.name)))
    if not sources:
        raise WumpusError(f"{folder}: this folder has no agents: no .pl or .py file, and no subfolder.")
    return sources


def _entries(folder: Path) -> list[Path]:
    try:
        return sorted(
            (path for path in folder.iterdir() if not is_clutter(path.name)), key=lambda path: natural_order(path.name)
        )
    except OSError as error:
        raise UnreadableFile(folder, f"cannot read this folder: {error.strerror}.") from None


def _is_code(path: Path) -> bool:
    return path.suffix.lower() in LANGUAGES and not path.is_dir()


def _is_helper(outline: Outline, others: list[Outline]) -> bool:
    """A file without an agent is a broken submission, unless something shows that it was never meant as one."""
    stem = outline.path.stem.lower()
    by_name = stem in _HELPER_NAMES or stem.startswith("test_") or outline.path.name == "Agent.py"
    return not outline.dialect and (by_name or any(other.uses(outline) for other in others))


def _code_in(folder: Path, depth: int) -> list[Path]:
    entries = _entries(folder) if os.access(folder, os.R_OK | os.X_OK) else []
    deeper = [file for path in entries if depth and path.is_dir() for file in _code_in(path, depth - 1)]
    return [path for path in entries if _is_code(path)] + deeper


def _in_subfolder(folder: Path, outlines: list[Outline]) -> Source:
    if not outlines:
        try:
            is_packed = any(path.suffix.lower() in _ARCHIVES for path in _entries(folder))
        except UnreadableFile as error:
            return _nothing_to_load(folder, error.why)
        return _nothing_to_load(folder, "this folder has no .pl or .py file." + " Unpack its archive." * is_packed)
    agents = [outline for outline in outlines if outline.dialect or outline.path.stem.lower() in _OWN_NAMES]
    # A Prolog file that loads the agent may load the rest of it too. A Python file that does is a simulator.
    agents += [o for o in outlines if o.language == PROLOG and not o.dialect and _only_gathers(o, agents)]
    agents = agents or [o for o in outlines if o.is_broken]
    agents = agents or [o for o in outlines if not _is_helper(o, outlines)] or outlines
    agents = [agent for agent in agents if not any(other.uses(agent) for other in agents)] or agents
    shallowest = min(len(agent.path.parts) for agent in agents)
    paths = [agent.path for agent in agents if len(agent.path.parts) == shallowest]
    usual = [path for path in paths if path.stem.lower() in _AGENT_NAMES]
    if len(usual or paths) > 1:
        names = listed(str(path.relative_to(folder)) for path in paths[:6])
        return _nothing_to_load(folder, f"it is not clear which file is the agent: {names}. Keep only one.")
    return from_file((usual or paths)[0])


def _only_gathers(outline: Outline, agents: list[Outline]) -> bool:
    stem = outline.path.stem.lower()
    return any(map(outline.uses, agents)) and "test" not in stem and not stem.startswith(("wumpus", "sim", "run"))


def _nothing_to_load(path: Path, why: str) -> Source:
    return Source(path.name, "", problem=Fault(FaultKind.LOAD, Place(str(path)), why))
