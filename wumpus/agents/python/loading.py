"""Importing a Python agent's file, and finding the agent in it."""

import inspect
import pickle
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

from wumpus.agents.agent import Agent
from wumpus.agents.courses.adapters import course_player
from wumpus.agents.courses.stand_ins import supply_stand_ins
from wumpus.agents.faults import LoadError, load_error
from wumpus.agents.player import Player
from wumpus.agents.python.errors import fault_of
from wumpus.agents.python.namesakes import supply_namesakes
from wumpus.agents.python.player import PythonPlayer
from wumpus.agents.python.seeding import Seeding
from wumpus.agents.python.stack_dump import dump_stack_at_death
from wumpus.agents.source import Source
from wumpus.wording import did_you_mean, listed


def load_python(source: Source, stack_dump: Path) -> Player:
    dump_stack_at_death(stack_dump)
    warnings: list[str] = []
    player = _player(source, warnings)
    player.warnings = warnings
    return player


def _player(source: Source, warnings: list[str]) -> Player:
    seeding = Seeding()
    try:
        if source.path is None:
            agent = pickle.loads(source.pickled)
        else:
            supply_stand_ins(source)
            supply_namesakes(source, warnings)
            module = _import(source.path)
            if player := course_player(source, seeding, module):
                return player
            agent = _agent_class(source, module)
        _check_methods(source, agent if isinstance(agent, type) else type(agent))
        return PythonPlayer(source, seeding, agent() if isinstance(agent, type) else agent)
    except LoadError:
        raise
    except BaseException as error:
        raise LoadError(fault_of(error, source)) from None


def _import(path: Path) -> ModuleType:
    sys.dont_write_bytecode = True  # a cached file would hide an edit made within the same second
    sys.path.insert(0, str(path.parent))
    taken = path.stem in sys.modules or path.stem in sys.stdlib_module_names
    module = ModuleType(f"agent_{path.stem}" if taken else path.stem)
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), vars(module))
    return module


def _agent_class(source: Source, module: ModuleType) -> type:
    classes = {name: each for name, each in vars(module).items() if isinstance(each, type) and each is not Agent}
    if source.class_name:
        if source.class_name not in classes:
            hint = did_you_mean(source.class_name, classes)
            raise load_error(source.place(), f"there is no class `{source.class_name}` in this file.{hint}")
        return classes[source.class_name]
    agents = list(dict.fromkeys(each for each in classes.values() if issubclass(each, Agent)))
    agents = [each for each in agents if each.__module__ == module.__name__] or agents
    agents = [each for each in agents if not any(other is not each and issubclass(other, each) for other in agents)]
    if len(agents) > 1:
        names = [each.__name__ for each in agents]
        raise load_error(
            source.place(), f"this file has several agents: {listed(names)}. Name one, as in {source.shown}:{names[0]}"
        )
    if misnamed := [
        name for name, each in classes.items() if not agents and "getAction" in vars(each) and name != "Agent"
    ]:
        raise load_error(source.place(), f"a UC Irvine agent's class must be called MyAI, not {misnamed[0]}.")
    if not agents:
        near = [name for name, each in classes.items() if hasattr(each, "process")]
        hint = f"Did you mean `class {near[0]}(wumpus.Agent)`?" if near else "It needs reset() and process()."
        raise load_error(source.place(), f"no class in this file is a subclass of wumpus.Agent. {hint}")
    return agents[0]


def _check_methods(source: Source, kind: Any) -> None:
    own = [name for name in dir(kind) if not name.startswith("_") and not hasattr(Agent, name)]
    if getattr(kind, "process", Agent.process) is Agent.process:
        hint = did_you_mean("process", own).replace("Did you mean", "Is it the method that you called")
        raise load_error(source.place(), f"{kind.__name__} has no method process(self, percepts).{hint}")
    for name, arguments in (("reset", ["self"]), ("process", ["self", "percepts"])):
        method = inspect.getattr_static(kind, name, None)
        try:
            if inspect.isfunction(method):
                inspect.signature(method).bind(*arguments)
        except TypeError:
            place = source.place(method.__code__.co_filename, method.__code__.co_firstlineno)
            raise load_error(place, f"{name}() must take the arguments ({', '.join(arguments)}).") from None
