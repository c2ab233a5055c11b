"""What a Python agent remembers, as text."""

import re
from collections.abc import Iterable, Iterator
from types import FunctionType, ModuleType

from wumpus.agents.player import Memory
from wumpus.game.rules import PublicRules
from wumpus.wording import shorten


def memory_of(agent: object, modules: Iterable[ModuleType]) -> Memory:
    """The agent's attributes, and the data of its own modules and classes."""
    return [(name, f"{name} = {shorten(_shown(value), 2000)}") for name, value in _variables(agent, modules)]


def _variables(agent: object, modules: Iterable[ModuleType]) -> Iterator[tuple[str, object]]:
    owners: list[tuple[str, object]] = [] if isinstance(agent, ModuleType) else [("self.", agent)]
    for module in modules:
        classes = [each for each in vars(module).values() if isinstance(each, type)]
        owners.append(("", module))
        owners += [(f"{each.__name__}.", each) for each in classes if each.__module__ == module.__name__]
    for prefix, owner in owners:
        for name, value in list(getattr(owner, "__dict__", {}).items()):
            if isinstance(value, FunctionType) and value.__defaults__:
                yield f"the default arguments of {name}()", value.__defaults__
            elif not (name.startswith("__") or callable(value) or isinstance(value, ModuleType | PublicRules)):
                yield prefix + name, value


def _shown(value: object, depth: int = 2) -> str:
    """Like `repr`, but with an object's attributes in place of its address."""
    try:
        if type(value).__repr__ is not object.__repr__:
            return re.sub(" at 0x[0-9a-fA-F]+", "", repr(value))
        attributes = getattr(value, "__dict__", {}).items() if depth else ()
        return f"{type(value).__name__}({', '.join(f'{k}={_shown(v, depth - 1)}' for k, v in attributes)})"
    except Exception:
        return type(value).__name__
