"""Which of one student's files is the agent."""

from pathlib import Path

from wumpus.agents.languages import LANGUAGES
from wumpus.agents.outline import Outline
from wumpus.wording import listed

OTHER_LANGUAGES = {".java": "Java", ".cpp": "C++", ".cc": "C++", ".c": "C", ".js": "JavaScript", ".ipynb": "a notebook"}

_OWN_NAMES = ("myai", "my_agent", "myagent")  # the student's file, in any state, and not a sample beside it
_USUAL_NAMES = (*_OWN_NAMES, "pyagent", "agent", "main")
_RESETS, _DECIDERS = {"reset_agent_state/0", "init_agent/0"}, {"process/2", "run_agent/2"}
_SUPPLIED = {"display_world/0", "random2/2"}


class NoAgent(Exception):
    """The message says why."""


def is_agent(outline: Outline, others: list[Outline]) -> bool:
    """It defines an entry point, or a class that inherits one."""
    parents = (other for other in others if outline.uses(other) and other.dialect)
    return bool(outline.dialect or any(outline.bases & parent.defines for parent in parents))


def choose_agent(folder: Path, outlines: list[Outline], files: list[Path], wanted: str | None) -> Outline:
    """`files` are all that the student has, and `wanted` is the name that the assignment asks for."""

    def names(paths: list[Path]) -> str:
        return listed(path.relative_to(folder).as_posix() for path in paths[:6])

    agents = [each for each in outlines if is_agent(each, outlines)]
    if wanted:
        agents = [each for each in outlines if f"/{each.path.as_posix().lower()}".endswith(f"/{wanted.lower()}")]
        if not agents:
            raise NoAgent(f"there is no {wanted} here" + (f", only {names(files)}." if files else "."))
    elif own := [each for each in outlines if each.path.stem.lower() in _OWN_NAMES and _may_be_agent(each, agents)]:
        agents = own
    agents = agents or [each for each in outlines if each.is_broken]
    foreign = sorted((p for p in files if p.suffix.lower() in OTHER_LANGUAGES), key=lambda p: -p.stat().st_size)
    foreign = [path for path in foreign if path.stem.lower() in _OWN_NAMES] or foreign
    if foreign and all(each.is_stub for each in agents):
        languages = listed(dict.fromkeys(OTHER_LANGUAGES[path.suffix.lower()] for path in foreign), "or")
        stub = f" {names([agents[0].path])} only gives one fixed answer, as the kit's starter does." if agents else ""
        raise NoAgent(f"the work seems to be in {languages} ({names(foreign)}), which cannot play here.{stub}")
    if not outlines:
        raise NoAgent(
            "this folder has no .pl or .py file within four levels" + (f", only {names(files)}." if files else ".")
        )
    if not agents:
        raise NoAgent(f"no file here defines an agent, so none was run: {names([each.path for each in outlines])}.")

    agents = [each for each in agents if each.defines & _DECIDERS] or agents
    agents = [each for each in agents if not any(other.uses(each) for other in agents)] or agents
    shallowest = min(len(each.path.parts) for each in agents)
    agents = [each for each in agents if len(each.path.parts) == shallowest]
    chosen = [each for each in agents if each.path.stem.lower() in _USUAL_NAMES] or agents
    if len(chosen) > 1:
        raise NoAgent(
            f"it is not clear which file is the agent: {names([each.path for each in agents])}. Keep only one."
        )
    return chosen[0]


def _may_be_agent(outline: Outline, agents: list[Outline]) -> bool:
    """Of a file with the student's usual name, which may be only a part of the agent, or not parse."""
    return (
        outline in agents
        or outline.is_broken
        or (bool(agents) and (LANGUAGES[outline.language].shares_definitions or any(map(outline.uses, agents))))
    )


def companions(agent: Outline, outlines: list[Outline]) -> list[Path]:
    """The Prolog files that complete the agent: with an entry point, or with what it calls if some file loads both."""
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
