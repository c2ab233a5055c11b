"""Copying an agent that is an object or a class to the process that plays it."""

import io
import marshal
import pickle
from types import CodeType
from typing import Any

import cloudpickle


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
