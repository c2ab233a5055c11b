"""Choosing which of one student's files is the agent."""

from pathlib import Path
from typing import NamedTuple

from wumpus.agents.folders.listing import DEEPEST
from wumpus.agents.languages import LANGUAGES
from wumpus.agents.outline import Outline
from wumpus.wording import listed

OTHER_LANGUAGES = {".cc": "C++", ".c": "C", ".js": "JavaScript", ".ipynb": "a notebook"}

# A file with one of these names is the student's own work, even if it is unfinished. It is preferred to a sample.
OWN_NAMES = ("myai", "my_agent", "myagent")
_USUAL_NAMES = (*OWN_NAMES, "pyagent", "agent", "main")
# The names of the files in each of UC Irvine's shells (its starter kits, one for each language).
_KIT_NAMES = ("myai", "agent", "main", "world", "randomai", "manualai")
_RESETS, _DECIDERS = {"reset_agent_state/0", "init_agent/0"}, {"process/2", "run_agent/2"}
_SUPPLIED = {"display_world/0", "random2/2"}


class NoAgent(Exception):
    """No file could be chosen as the agent. The message says why."""


class Choice(NamedTuple):
    agent: Outline
    passed_over: list[Outline]
    doubt: str | None  # a warning, if only the file's name or depth set it apart from other candidates


def is_agent(outline: Outline, others: list[Outline]) -> bool:
    """Whether the file defines an entry point, or a class that inherits an entry point from another file."""
    parents = (other for other in others if outline.uses(other) and other.dialect)
    return bool(outline.dialect or any(outline.bases & parent.defines for parent in parents))


def choose_agent(outlines: list[Outline], names: dict[Path, str], wanted: str | None) -> Choice:
    """Choose the agent's file, or raise `NoAgent`.

    `names` maps each of the student's files to its name in messages. `wanted` names the agent's file, or a folder or
    zip that contains the agent.
    """

    def in_words(paths: list[Path]) -> str:
        return listed(names[path] for path in paths[:6])

    def is_within(name: str) -> bool:
        return f"/{wanted}/".lower() in f"/{name}".lower()

    if wanted and any(map(is_within, names.values())):
        inside = {path: name for path, name in names.items() if is_within(name)}
        return choose_agent([each for each in outlines if each.path in inside], inside, None)
    if wanted:
        matching = [each for each in outlines if f"/{names[each.path]}".lower().endswith(f"/{wanted}".lower())]
        agents = everyone = [each for each in matching if names[each.path] == wanted] or matching
        if not agents:
            raise NoAgent(f"there is no {wanted} here" + (f", only {in_words(list(names))}." if names else "."))
    else:
        outlines = _without_other_shells(outlines)
        everyone = [each for each in outlines if is_agent(each, outlines)]
        own = [each for each in outlines if each.path.stem.lower() in OWN_NAMES and _may_be_agent(each, everyone)]
        loaders = [each for each in outlines if each.loads_agent and each not in everyone]
        agents = own or everyone or loaders or [each for each in outlines if each.is_broken]
        everyone = [*everyone, *loaders]
    foreign = sorted((p for p in names if p.suffix.lower() in OTHER_LANGUAGES), key=lambda p: -p.stat().st_size)
    foreign = [path for path in foreign if path.stem.lower() in OWN_NAMES] or foreign
    if foreign and all(each.is_stub for each in agents):
        languages = listed(dict.fromkeys(OTHER_LANGUAGES[path.suffix.lower()] for path in foreign), "or")
        stub = f" {names[agents[0].path]} only climbs, as the kit's starter does." if agents else ""
        raise NoAgent(f"the work seems to be in {languages} ({in_words(foreign)}), which cannot be run here.{stub}")
    added = [path for path in names if path.suffix.lower() in (".java", ".cpp") and path.stem.lower() not in _KIT_NAMES]
    if added and agents and not wanted and all(each.is_stub for each in agents):
        stub = f"{names[agents[0].path]} only climbs, as the kit's starter does"
        raise NoAgent(f"{stub}, so the work may be in {in_words(added)}, which defines no agent.")
    if not outlines:
        only = f", only {in_words(list(names))}" if names else ""
        raise NoAgent(f"there is no .pl, .py, .java or .cpp file within {DEEPEST} levels of this folder{only}.")
    if not agents:
        raise NoAgent(f"no file here defines an agent, so none was run: {in_words([each.path for each in outlines])}.")

    agents = [each for each in agents if each.defines & _DECIDERS] or agents
    agents = [each for each in agents if not any(other.uses(each) for other in agents)] or agents
    unclear = f"it is not clear which file is the agent: {in_words([each.path for each in agents])}."
    doubt = unclear if len({each.path.read_bytes() for each in agents}) > 1 else None
    shallowest = min(names[each.path].count("/") for each in agents)
    agents = [each for each in agents if names[each.path].count("/") == shallowest]
    chosen = [each for each in agents if each.path.stem.lower() in _USUAL_NAMES] or agents
    if len(chosen) > 1:
        raise NoAgent(unclear)
    return Choice(chosen[0], [each for each in everyone if each is not chosen[0]], doubt)


def _without_other_shells(outlines: list[Outline]) -> list[Outline]:
    """Drop the stubs (unchanged starter agents) of the languages that the student did not work in.

    If there are only stubs, keep those of one language, since all stubs play alike.
    """
    stubs = [each for each in outlines if each.is_stub and each.dialect]
    works = [each for each in outlines if each.dialect or (each.is_broken and each.path.stem.lower() in OWN_NAMES)]
    used = {each.language for each in works if each not in stubs}
    if not used:
        stub_languages = [name for name in LANGUAGES if any(each.language == name for each in stubs)]
        used = set(stub_languages[:1])
    return [each for each in outlines if each not in stubs or each.language in used]


def _may_be_agent(outline: Outline, agents: list[Outline]) -> bool:
    """Whether a file with a name in `OWN_NAMES` may be the agent.

    It may hold only part of the agent, or fail to parse.
    """
    return (
        outline in agents
        or outline.is_broken
        or (bool(agents) and (LANGUAGES[outline.language].shares_definitions or any(map(outline.uses, agents))))
    )


def companions(agent: Outline, outlines: list[Outline]) -> list[Path]:
    """Find the Prolog files that must be loaded with the agent's file to complete it.

    A companion defines an entry point that the agent lacks. Or it defines a predicate that the agent calls, and some
    other file loads both the agent and the companion.
    """
    defined, called, found = agent.defines | agent.loaded_definitions, agent.calls, list[Path]()
    if not LANGUAGES[agent.language].shares_definitions:
        return []
    others = [each for each in outlines if each.language == agent.language and each is not agent]
    gathered = {file.resolve() for each in others if each.uses(agent) for file in each.loaded_files}
    for _ in others:
        for each in others:
            lacking = {name for entries in (_RESETS, _DECIDERS) if not defined & entries for name in entries}
            needed = lacking | (called - _SUPPLIED if each.path.resolve() in gathered else set())
            if each.defines & needed and not each.defines & defined:
                found.append(each.path)
                defined, called = defined | each.defines | each.loaded_definitions, called | each.calls
    return found
