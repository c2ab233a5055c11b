"""The modules that belong to an agent: finding them, and running them again for a fresh start.

The agent's own files import such a file, as they would in plain Python. All other code in the process gets the standard
module.
"""

import builtins
import sys
from collections.abc import Mapping, Sequence
from functools import cache
from importlib import import_module
from importlib.machinery import BuiltinImporter, FrozenImporter, ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import module_from_spec, spec_from_file_location
from itertools import filterfalse
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from wumpus.host.python import python_outlines
from wumpus.host.python.errors import fault_of
from wumpus.host.source import Source, is_users_file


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


def supply_namesakes(source: Source, warnings: list[str]) -> None:
    """Install the import hooks, if the agent has such files. Call this before its folder is added to `sys.path`."""
    assert source.path
    files = {
        file.stem: file
        for file in source.path.parent.glob("*.py")
        if file.stem in sys.stdlib_module_names
        and not (BuiltinImporter.find_spec(file.stem) or FrozenImporter.find_spec(file.stem))
    }
    if files:
        importer = _Importer(source, files, warnings)
        sys.meta_path.insert(0, importer)
        builtins.__import__ = importer.import_


class _Importer:
    def __init__(self, source: Source, files: dict[str, Path], warnings: list[str]) -> None:
        self._source, self._warnings = source, warnings
        self._names, self._plain_path, self._plain_import = set(files), list(sys.path), builtins.__import__
        # An agent's file that is called random.py must not replace the standard module. Nor must a classmate's file.
        self._own = {
            file.stem: file
            for file, outline in python_outlines(files.values()).items()
            if file != source.path
            and not (outline.dialect and file.stem in sys.modules)
            and (not source.is_in_class or file in source.helpers)
        }

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        """An import hook, which keeps the name of a standard module from being looked up in the agent's folder."""
        return PathFinder.find_spec(name, self._plain_path) if name in self._names else None

    def import_(
        self,
        name: str,
        globals: Mapping[str, Any] | None = None,
        locals: Mapping[str, Any] | None = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> ModuleType:
        if not level and (file := self._own.get(name)):
            importer = (globals or {}).get("__file__") or ""
            if importer != str(file) and self._source.owns(importer):
                try:
                    return sys.modules.get(f"agent_{name}") or _load(file)
                except Exception as error:
                    # The file failed to load. If the standard module has all the requested names, treat the file as a
                    # stray.
                    if name not in sys.modules or not all(hasattr(sys.modules[name], each) for each in fromlist or ()):
                        raise
                    del self._own[name]
                    self._warnings.append(f"{fault_of(error, self._source)} Python's own `{name}` is used instead.")
        return self._plain_import(name, globals, locals, fromlist or (), level)


def _load(file: Path) -> ModuleType:
    def standard_attribute(name: str) -> object:
        if name.startswith("__"):
            raise AttributeError(name)
        return getattr(import_module(file.stem), name)

    name = f"agent_{file.stem}"
    spec = spec_from_file_location(name, file, loader=CompilingOnce(name, str(file)))
    assert spec
    assert spec.loader
    module = sys.modules[spec.name] = module_from_spec(spec)
    vars(module)["__getattr__"] = standard_attribute  # Names that the file lacks come from the standard module.
    try:
        spec.loader.exec_module(module)
    except BaseException:
        del sys.modules[spec.name]
        raise
    return module
