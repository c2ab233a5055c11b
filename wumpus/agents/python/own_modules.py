"""The modules that belong to an agent: all that it imports, except from Python, installed packages or the simulator."""

import sys
from functools import cache
from importlib.machinery import ModuleSpec, SourceFileLoader
from itertools import filterfalse
from pathlib import Path
from types import CodeType, ModuleType

from wumpus.agents.source import is_users_file


@cache
def compiled(file: str) -> CodeType:
    """Read and compile a file only once in a process. Running the code again takes a fraction of that time."""
    return compile(Path(file).read_bytes(), file, "exec", dont_inherit=True)


class CompilingOnce(SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType:
        return compiled(self.path)


class OwnModules:
    """Tracks the agent's modules. Create this object before the agent is loaded."""

    def __init__(self) -> None:
        self._others = set(sys.modules)
        self._forgotten: dict[str, ModuleSpec] = {}
        sys.meta_path.insert(0, self)

    def loaded(self) -> dict[str, ModuleType]:
        own = {}
        for name in list(filterfalse(self._others.__contains__, sys.modules)):
            if any(map(is_users_file, _files(sys.modules[name]))):
                own[name] = sys.modules[name]
            else:
                self._others.add(name)
        return own

    def forget(self) -> bool:
        """Make each of the agent's modules run again at its next import.

        Return False if one is not written in Python.
        """
        for name, module in self.loaded().items():
            del sys.modules[name]
            package, _, attribute = name.rpartition(".")
            if package in self._others:
                vars(sys.modules[package]).pop(attribute, None)
            spec = vars(module).get("__spec__")
            if spec and spec.origin:
                if not isinstance(spec.loader, SourceFileLoader):
                    return False
                self._forgotten.setdefault(name, spec)
        return True

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        """An import hook, which keeps a forgotten module from being searched for and compiled again."""
        if not (old := self._forgotten.get(name)):
            return None
        assert old.origin
        spec = ModuleSpec(name, CompilingOnce(name, old.origin), origin=old.origin)
        spec.has_location = True
        if old.submodule_search_locations is not None:
            spec.submodule_search_locations = [str(Path(old.origin).parent)]
        return spec


def _files(module: object) -> list[str]:
    """Return the module's file, or the folders of a package that has no __init__.py."""
    names = getattr(module, "__dict__", {})
    return [names["__file__"]] if isinstance(names.get("__file__"), str) else list(names.get("__path__", ()))
