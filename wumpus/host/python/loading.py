"""Loading a Python agent and its own modules, and loading them again for each fresh start."""

import builtins
import gc
import io
import marshal
import os
import pickle
import sys
from collections.abc import Mapping, Sequence
from functools import cache
from importlib import import_module
from importlib.machinery import BuiltinImporter, FrozenImporter, ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import module_from_spec, spec_from_file_location
from itertools import filterfalse
from pathlib import Path
from time import perf_counter
from types import CodeType, ModuleType
from typing import Any

import cloudpickle
import psutil

from wumpus.agents import Agent
from wumpus.host.faults import LoadError
from wumpus.host.python import python_outlines
from wumpus.host.python.adapters import (
    Adapter,
    HolderPercept,
    IrvineAgent,
    agent_class,
    check_methods,
    course_adapter,
    supply_stand_ins,
)
from wumpus.host.python.errors import fault_of
from wumpus.host.source import PYTHON_PACKAGES, Source, is_users_file

_COLLECT_EVERY = 0.05  # seconds
_TRIALS = 3  # A busy machine can make any one load look slow.
_QUICK_LOAD = 0.005  # seconds; if loading takes longer than this, forking is quicker
_MOST_GROWTH = 256 * 1024**2  # bytes that old copies of the agent may hold, before it needs a new process

# Our classes that an agent builds on, each with the names of its attributes. They are not loaded again.
_BASES = {kind: set(vars(kind)) for kind in (Agent, IrvineAgent, HolderPercept)}


class Loader:
    def __init__(self, source: Source) -> None:
        self._source, self._is_checked = source, False
        self.warnings: list[str] = []
        sys.dont_write_bytecode = True  # a cached file would hide an edit made within the same second
        if not source.library.is_allowed:
            sys.meta_path.insert(0, _ForbiddenLibrary())
        if source.path:
            supply_stand_ins(source)
            _supply_namesakes(source, self.warnings)
            sys.path.insert(0, str(source.path.parent))
            stem = source.path.stem
            self._name = f"agent_{stem}" if stem in sys.modules or stem in sys.stdlib_module_names else stem
        self.modules = _OwnModules()
        self._search_path, self._folder = list(sys.path), str(Path.cwd())
        self._collected_at: float | None = None

    def load(self) -> Adapter:
        try:
            return self._adapter()
        except LoadError:
            raise
        except BaseException as error:
            raise LoadError(fault_of(error, self._source)) from None

    def unload(self) -> bool:
        """Drop the agent's modules, and undo what scripts often change outside them. Return False if that fails."""
        if not self.modules.forget():
            return False
        for kind, names in _BASES.items():
            for name in vars(kind).keys() - names:
                delattr(kind, name)
        sys.path[:] = self._search_path
        os.chdir(self._folder)
        _renew_streams()
        return self._collect_garbage()

    def loads_quickly_and_cleanly(self) -> bool:
        """Load and unload the agent as a trial. Return whether loading is quick and leaves no objects behind.

        Anything that the agent adds to another module, such as a logging handler, would pile up from game to game.
        """
        self.load()  # The first load is not measured, since it compiles modules and fills caches.
        if not self.unload():
            return False
        for _ in range(_TRIALS):
            before, started = _count_objects(), perf_counter()
            self.load()
            is_quick = perf_counter() - started < _QUICK_LOAD
            if not self.unload() or _count_objects() > before:
                return False
            if is_quick:
                return True
        return False

    def _adapter(self) -> Adapter:
        source = self._source
        if source.path is None:
            agent = unpickled(source.pickled)
        else:
            module = sys.modules[self._name] = ModuleType(self._name)
            module.__file__ = str(source.path)
            exec(_compiled(module.__file__), vars(module))
            if adapter := course_adapter(module, source.class_name):
                return adapter
            agent = agent_class(source, module)
        if not self._is_checked:
            check_methods(source, agent if isinstance(agent, type) else type(agent))
            self._is_checked = True
        return Adapter(agent() if isinstance(agent, type) else agent)

    def _collect_garbage(self) -> bool:
        """Free old copies of the agent. Return False if other objects still keep too much of that memory alive.

        Python starts a collection by the number of objects, not by their size. So without this, old copies of a large
        table could reach the memory limit.
        """
        if self._collected_at is not None and perf_counter() - self._collected_at < _COLLECT_EVERY:
            return True
        gc.collect()
        memory = psutil.Process().memory_info().rss
        if self._collected_at is None:
            gc.freeze()  # The remaining objects are not the agent's, so later collections can skip them.
            self._first_memory = memory
        self._collected_at = perf_counter()
        return memory - self._first_memory < _MOST_GROWTH


@cache
def _compiled(file: str) -> CodeType:
    """Read and compile a file only once in a process. Running the code again takes a fraction of that time."""
    return compile(Path(file).read_bytes(), file, "exec", dont_inherit=True)


class _CompilingOnce(SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType:
        return _compiled(self.path)


class _OwnModules:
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
        spec = ModuleSpec(name, _CompilingOnce(name, old.origin), origin=old.origin)
        spec.has_location = True
        if old.submodule_search_locations is not None:
            spec.submodule_search_locations = [str(Path(old.origin).parent)]
        return spec


def _files(module: object) -> list[str]:
    """Return the module's file, or the folders of a package that has no __init__.py."""
    names = getattr(module, "__dict__", {})
    return [names["__file__"]] if isinstance(names.get("__file__"), str) else list(names.get("__path__", ()))


def _supply_namesakes(source: Source, warnings: list[str]) -> None:
    """Install the import hooks, if any are needed. Call this before the agent's folder is added to `sys.path`."""
    assert source.path
    files = {
        file.stem: file
        for file in source.path.parent.glob("*.py")
        if file.stem in sys.stdlib_module_names
        and not (BuiltinImporter.find_spec(file.stem) or FrozenImporter.find_spec(file.stem))
    }
    if files:
        importer = _Namesakes(source, files, warnings)
        sys.meta_path.insert(0, importer)
        builtins.__import__ = importer.import_


class _Namesakes:
    """Import hooks for an agent's files that have the name of a standard module.

    The agent's own code imports such a file, as it would in plain Python. All other code gets the standard module.
    """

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
                    return sys.modules.get(f"agent_{name}") or _load_namesake(file)
                except Exception as error:
                    # The file failed to load. If the standard module has all the requested names, treat the file as a
                    # stray.
                    if name not in sys.modules or not all(hasattr(sys.modules[name], each) for each in fromlist or ()):
                        raise
                    del self._own[name]
                    self._warnings.append(f"{fault_of(error, self._source)} Python's own `{name}` is used instead.")
        return self._plain_import(name, globals, locals, fromlist or (), level)


def _load_namesake(file: Path) -> ModuleType:
    def standard_attribute(name: str) -> object:
        if name.startswith("__"):
            raise AttributeError(name)
        return getattr(import_module(file.stem), name)

    name = f"agent_{file.stem}"
    spec = spec_from_file_location(name, file, loader=_CompilingOnce(name, str(file)))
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


class _ForbiddenLibrary:
    """An import hook. The sandbox hides the library, and this tells the student why it is not there."""

    def find_spec(self, name: str, path: object = None, target: object = None) -> None:
        if name in PYTHON_PACKAGES:
            raise ImportError(f"`{name}` is part of the bundled agents' library, which this assignment does not allow")


def _count_objects() -> int:
    gc.collect()
    return len(gc.get_objects())


def _renew_streams() -> None:
    """Reopen the standard streams if needed.

    If a script wraps `sys.stdout`, dropping the wrapper closes the original stream.
    """
    for descriptor, name in ((1, "stdout"), (2, "stderr")):
        stream = getattr(sys, name)
        if stream is not getattr(sys, f"__{name}__") or stream.closed:
            stream = os.fdopen(descriptor, "w", encoding="utf-8", errors="replace", closefd=False)
            setattr(sys, name, stream)
            setattr(sys, f"__{name}__", stream)


def pickled(agent: object) -> bytes:
    _Pickler(file := io.BytesIO()).dump(agent)
    return file.getvalue()


def unpickled(data: bytes) -> Any:
    """Make a new copy of the agent and its classes. By default, cloudpickle would reuse an earlier copy's classes."""
    cloudpickle.cloudpickle._DYNAMIC_CLASS_TRACKER_BY_ID.clear()
    return pickle.loads(data)


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Keeps the file name in each code object. cloudpickle would drop the name, but an error needs it for its place."""

    def reducer_override(self, thing: object) -> Any:
        if isinstance(thing, CodeType):
            return marshal.loads, (marshal.dumps(thing),)
        return super().reducer_override(thing)
