"""Finding the `wumpus.Agent` in a module, and saying what is wrong with it."""

import inspect
from types import ModuleType
from typing import Any

from wumpus.agents.agent import Agent
from wumpus.agents.faults import load_error
from wumpus.agents.source import Source
from wumpus.wording import did_you_mean, listed


def agent_class(source: Source, module: ModuleType) -> type:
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
    if not agents:
        if misnamed := [name for name, each in classes.items() if "getAction" in vars(each) and name != "Agent"]:
            raise load_error(source.place(), f"a UC Irvine agent's class must be called MyAI, not {misnamed[0]}.")
        near = [name for name, each in classes.items() if hasattr(each, "process")]
        hint = "Write a subclass with the methods reset() and process()."
        if near:
            hint = f"Did you mean `class {near[0]}(wumpus.Agent)`?"
        raise load_error(source.place(), f"no class in this file is a subclass of wumpus.Agent. {hint}")
    return agents[0]


def check_methods(source: Source, kind: Any) -> None:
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
