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
    """A new copy, of the classes in it too. cloudpickle would use again those that it made for an earlier copy."""
    cloudpickle.cloudpickle._DYNAMIC_CLASS_TRACKER_BY_ID.clear()
    return pickle.loads(data)


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Code keeps the name of its file, which cloudpickle would drop, and an error needs for its place."""

    def reducer_override(self, thing: object) -> Any:
        if isinstance(thing, CodeType):
            return marshal.loads, (marshal.dumps(thing),)
        return super().reducer_override(thing)
