"""The modules that belong to an agent: all that it imports, but for Python's, installed packages' and ours."""

import sys
from functools import cache
from importlib.machinery import ModuleSpec, SourceFileLoader
from itertools import filterfalse
from pathlib import Path
from types import CodeType, ModuleType

from wumpus.agents.source import is_users_file


@cache
def compiled(file: str) -> CodeType:
    """A file is read once in a process. To run it again takes a fraction of that time."""
    return compile(Path(file).read_bytes(), file, "exec", dont_inherit=True)


class CompilingOnce(SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType:
        return compiled(self.path)


class OwnModules:
    """Make this before the agent is loaded."""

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
        """Have each of them run anew when it is next imported. The result is False if one is not written in Python."""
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
        """As an import hook: a module that was forgotten is neither searched for nor compiled again."""
        if not (old := self._forgotten.get(name)):
            return None
        assert old.origin
        spec = ModuleSpec(name, CompilingOnce(name, old.origin), origin=old.origin)
        spec.has_location = True
        if old.submodule_search_locations is not None:
            spec.submodule_search_locations = [str(Path(old.origin).parent)]
        return spec


def _files(module: object) -> list[str]:
    """A package without an __init__.py has only folders."""
    names = getattr(module, "__dict__", {})
    return [names["__file__"]] if isinstance(names.get("__file__"), str) else list(names.get("__path__", ()))
