"""Loading a Python agent, and loading it again for each fresh start."""

import gc
import io
import marshal
import os
import pickle
import sys
from pathlib import Path
from time import perf_counter, process_time
from types import CodeType, ModuleType
from typing import Any

import cloudpickle
import psutil

from wumpus.host.faults import LoadError
from wumpus.host.python.adapters import Adapter, agent_class, check_methods, course_adapter, supply_stand_ins
from wumpus.host.python.errors import fault_of
from wumpus.host.python.imports import OwnModules, compiled, supply_namesakes
from wumpus.host.source import PYTHON_PACKAGES, Source

_COLLECT_EVERY = 0.05  # seconds of CPU time
_TRIALS = 3  # A busy machine can make any one load look slow.
_QUICK_LOAD = 0.005  # seconds; if loading takes longer than this, forking is quicker
_MOST_GROWTH = 256 * 1024**2  # bytes that old copies of the agent may hold, before it needs a new process


class Loader:
    def __init__(self, source: Source) -> None:
        self._source, self._is_checked = source, False
        self.warnings: list[str] = []
        sys.dont_write_bytecode = True  # a cached file would hide an edit made within the same second
        if not source.library.is_allowed:
            sys.meta_path.insert(0, _ForbiddenLibrary())
        if source.path:
            supply_stand_ins(source)
            supply_namesakes(source, self.warnings)
            sys.path.insert(0, str(source.path.parent))
            stem = source.path.stem
            self._name = f"agent_{stem}" if stem in sys.modules or stem in sys.stdlib_module_names else stem
        self.modules = OwnModules()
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
        """Drop the agent's modules, and restore `sys.path`, the working folder and the standard streams.

        Scripts often change those three when they load. Return False if the agent cannot be unloaded.
        """
        if not self.modules.forget():
            return False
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
            exec(compiled(module.__file__), vars(module))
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
        if self._collected_at is not None and process_time() - self._collected_at < _COLLECT_EVERY:
            return True
        gc.collect()
        memory = psutil.Process().memory_info().rss
        if self._collected_at is None:
            gc.freeze()  # The remaining objects are not the agent's, so later collections can skip them.
            self._first_memory = memory
        self._collected_at = process_time()
        return memory - self._first_memory < _MOST_GROWTH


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
