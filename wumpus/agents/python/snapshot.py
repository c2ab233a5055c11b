"""A Python agent as it was just after loading, so that each game can start from there.

Its state is every object that can be reached from the agent and from its own modules, short of other people's modules
and classes. Each is put back in place, so nothing is imported twice, and what shared an object still does.
"""

import gc
import hashlib
import io
import logging
import pickle
import random
import sys
from array import array
from collections import OrderedDict, deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from enum import Enum, EnumType
from functools import cache, partial
from operator import is_
from types import (
    BuiltinFunctionType,
    CellType,
    FunctionType,
    GeneratorType,
    GetSetDescriptorType,
    MemberDescriptorType,
    MethodDescriptorType,
    MethodType,
    ModuleType,
    SimpleNamespace,
    WrapperDescriptorType,
)
from typing import Any

from wumpus.agents.source import is_users_file

Undo = Callable[[], bool | None]  # False if it cannot be done

_MOST_PARTS = 2_000_000
_VALUES = (type(None), int, float, complex, str, bytes, range, Enum)
_HOLDERS = (tuple, frozenset, MethodType, staticmethod, classmethod, property, partial)  # they hold, and never change
_NO_STATE = (EnumType, BuiltinFunctionType, GetSetDescriptorType, MemberDescriptorType, io.IOBase, logging.Filterer)
_NATIVE_METHODS = {MethodDescriptorType, WrapperDescriptorType}
_IMPORT_NAMES = {"__builtins__", "__loader__", "__spec__", "__annotations__", "_abc_impl"}
_MISSING = object()


class Snapshot:
    def __init__(self, agent: object) -> None:
        self._modules = set(sys.modules)
        try:
            self._undos = [undo for thing, _ in _walk(agent) for undo in _undos(thing)]
        except Exception:  # too large, or too odd
            self._undos = [lambda: False]

    def restore(self) -> bool:
        """False if something has changed that cannot be put back."""
        if len(sys.modules) != len(self._modules):
            for name in sys.modules.keys() - self._modules:
                if _is_own(sys.modules[name]):
                    del sys.modules[name]
            self._modules = set(sys.modules)
        with suppress(Exception):
            return all(undo() is not False for undo in self._undos)
        return False


def fingerprint(agent: object) -> str | None:
    """Equal only for equal states, in any process. None for a state that is too large or too odd to compare."""
    digest, numbers = hashlib.sha256(), dict[int, int]()

    def name(part: object) -> object:
        return part if isinstance(part, _VALUES) else [numbers.setdefault(id(part), len(numbers))]

    try:
        for thing, parts in _walk(agent):
            digest.update(repr([type(thing).__name__, name(thing), *map(name, parts)]).encode(errors="replace"))
    except Exception:
        return None
    return digest.hexdigest()


def _walk(agent: object) -> Iterator[tuple[Any, list[Any]]]:
    """Each object of the state, once, with its parts."""
    waiting = [agent, *filter(_is_own, list(sys.modules.values()))]
    seen: dict[int, object] = {}  # the objects too, so that no id is used again
    size = 0
    while waiting:
        if id(thing := waiting.pop()) not in seen:
            seen[id(thing)] = thing
            parts = _parts(thing)
            if (size := size + len(parts)) > _MOST_PARTS:
                raise OverflowError
            waiting += [part for part in parts if not isinstance(part, _VALUES)]
            yield thing, parts


def _parts(thing: Any) -> list[Any]:
    if _is_stateless(thing):
        return [getattr(thing, "__name__", None)]
    if isinstance(thing, type):
        return [*thing.__bases__, *_items(vars(thing).items())]
    if isinstance(thing, FunctionType):
        shared = [thing.__globals__] if is_users_file(thing.__code__.co_filename) else []
        return [thing.__name__, thing.__defaults__, thing.__kwdefaults__, thing.__closure__, vars(thing), *shared]
    if isinstance(thing, GeneratorType):
        return [
            thing.gi_frame and thing.gi_frame.f_lasti,
            thing.gi_frame and thing.gi_frame.f_locals,
            thing.gi_yieldfrom,
        ]
    attributes = [type(thing), getattr(thing, "__dict__", None), *_slot_values(thing)]
    if isinstance(thing, dict):
        return attributes + _items(thing.items())
    if isinstance(thing, list | set | deque):
        return [*attributes, *thing]
    if isinstance(thing, (*_HOLDERS, CellType)):
        return attributes + gc.get_referents(thing)
    if hasattr(type(thing), "cache_clear"):
        return [*attributes, thing.cache_info().currsize]
    return [*attributes, _pickled(thing) if _has_inner_state(thing) else None]


def _items(items: Iterable[tuple[Any, Any]]) -> list[Any]:
    return [part for item in items if not (isinstance(item[0], str) and item[0] in _IMPORT_NAMES) for part in item]


def _undos(thing: Any) -> Iterator[Undo]:
    if _is_stateless(thing) or isinstance(thing, (*_HOLDERS, FunctionType)):
        return
    if isinstance(thing, type):
        yield partial(_restore_class, thing, dict(vars(thing)))
        return
    for slot, value in zip(_slots(thing.__class__), _slot_values(thing), strict=True):
        yield partial(_restore_slot, slot, thing, value)
    if isinstance(thing, dict):
        yield partial(_restore_dict, thing, list(thing), list(thing.values()))
    elif isinstance(thing, list | set | deque | bytearray | array):
        yield partial(_restore_items, thing, list(thing))
    elif isinstance(thing, CellType):
        yield partial(_restore_slot, CellType.cell_contents, thing, next(iter(gc.get_referents(thing)), _MISSING))
    elif isinstance(thing, random.Random) and not isinstance(thing, random.SystemRandom):
        yield partial(random.Random.setstate, thing, thing.getstate())
    elif hasattr(type(thing), "cache_clear"):
        yield thing.cache_clear
    elif type(thing).__name__ == "ndarray" and thing.flags.writeable:
        yield partial(thing.__setitem__, ..., thing.copy())
    elif _has_inner_state(thing):
        before = _pickled(thing)
        yield (lambda: _pickled(thing) == before) if before else lambda: not isinstance(thing, Iterator)


def _restore_dict(thing: dict[Any, Any], keys: list[Any], values: list[Any]) -> None:
    if not (_same(thing, keys) and _same(thing.values(), values)):
        thing.clear()
        (OrderedDict if isinstance(thing, OrderedDict) else dict).update(thing, zip(keys, values, strict=True))


def _restore_items(thing: Any, items: list[Any]) -> None:
    if not items or not _same(thing, items):  # an emptied set still orders its members by the size that it had
        thing.clear() if isinstance(thing, set | deque) else thing.__delitem__(slice(None))
        thing.update(items) if isinstance(thing, set) else thing.extend(items)


def _restore_class(kind: type, attributes: dict[str, Any]) -> None:
    if not _same(vars(kind).values(), attributes.values()):
        for name in vars(kind).keys() - attributes.keys():
            delattr(kind, name)
        for name, value in attributes.items():
            if vars(kind).get(name, _MISSING) is not value:
                setattr(kind, name, value)


def _restore_slot(slot: Any, thing: object, value: object) -> None:
    with suppress(AttributeError):
        slot.__delete__(thing) if value is _MISSING else slot.__set__(thing, value)


def _same(now: Any, then: Any) -> bool:
    return len(now) == len(then) and all(map(is_, now, then))


@cache
def _slots(kind: type) -> list[Any]:
    declared = [vars(base) for base in kind.__mro__ if "__slots__" in vars(base)]
    return [each for names in declared for each in names.values() if isinstance(each, MemberDescriptorType)]


def _slot_values(thing: Any) -> list[object]:
    return [getattr(thing, slot.__name__, _MISSING) for slot in _slots(thing.__class__)]


def _has_inner_state(thing: Any) -> bool:
    """Whether it is built on a type that is written in C, and so keeps more than its attributes show."""
    return _is_native(thing.__class__) and not isinstance(thing, ModuleType | SimpleNamespace)


@cache
def _is_native(kind: type) -> bool:
    return any(_NATIVE_METHODS & {type(each) for each in vars(base).values()} for base in kind.__mro__[:-1])


def _pickled(thing: object) -> bytes | None:
    try:
        return pickle.dumps(thing)
    except Exception:  # a lock, a socket, a generator
        return None


def _is_stateless(thing: object) -> bool:
    if isinstance(thing, _NO_STATE) or type(thing).__module__ in ("typing", "__future__"):
        return True
    if isinstance(thing, type):
        module = sys.modules.get(thing.__module__)
        return not (module is None or thing.__module__ == "__main__" or _is_own(module))
    return isinstance(thing, ModuleType) and not _is_own(thing)


def _is_own(module: object) -> bool:
    file = getattr(module, "__dict__", {}).get("__file__")
    return isinstance(file, str) and is_users_file(file)
