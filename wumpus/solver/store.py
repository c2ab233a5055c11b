"""The results of a search, stored in the user's cache folder. A damaged or outdated file is ignored."""

import hashlib
import os
import struct
from array import array
from bisect import bisect_left
from contextlib import suppress
from functools import cache
from pathlib import Path

from wumpus.paths import CACHE_VARIABLE, cache_folder, scratch_folder
from wumpus.solver.problem import Problem
from wumpus.solver.search import Belief, key_of

_HEADER = struct.Struct("<d32sQQ")  # the optimum, the hash of the rest, and the numbers of beliefs and of values


class Store:
    """The stored results for one problem, as arrays that are sorted by the beliefs' keys.

    The arrays are read in one go, and only the entries that the search asks for become Python objects.
    """

    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self.optimum: float | None = None
        self._keys, self._exact, self._starts = array("Q"), array("Q"), array("Q", [0])
        self._bounds, self._values = array("d"), array("d")
        with suppress(OSError, struct.error):
            data = file_of(problem).read_bytes()
            (optimum, digest, beliefs, values), body = _HEADER.unpack_from(data), memoryview(data)[_HEADER.size :]
            if digest == _digest(body, optimum, beliefs, values):
                self.optimum, self._starts = optimum, array("Q")
                for each, count in zip(self._arrays(), (beliefs, beliefs, beliefs + 1, beliefs, values), strict=True):
                    each.frombytes(body[: 8 * count])
                    body = body[8 * count :]

    def recall(self, belief: Belief) -> None:
        key = key_of(belief.pits.visited, belief.pits.breezy, belief.wumpus, belief.has_arrow)
        index = bisect_left(self._keys, key)
        if index < len(self._keys) and self._keys[index] == key:
            belief.bound, belief.is_exact = self._bounds[index], self._exact[index]
            belief.values = self._values[self._starts[index] : self._starts[index + 1]].tolist() or None

    def save(self, optimum: float, known: dict[int, Belief]) -> None:
        """Write the results. If the cache folder is not writable, use a scratch folder that lasts until the exit."""
        self.optimum = optimum
        for key in sorted(known):
            if (belief := known[key]).bound is not None:
                self._keys.append(key)
                self._bounds.append(belief.bound)
                self._exact.append(belief.is_exact & (2**64 - 1))
                self._values.extend(belief.values or ())
                self._starts.append(len(self._values))
        body, sizes = b"".join(each.tobytes() for each in self._arrays()), (len(self._keys), len(self._values))
        data = _HEADER.pack(optimum, _digest(body, optimum, *sizes), *sizes) + body
        try:
            _write(file_of(self._problem), data)
        except OSError:
            os.environ[CACHE_VARIABLE] = str(scratch_folder())
            _write(file_of(self._problem), data)

    def _arrays(self) -> "list[array[int] | array[float]]":
        return [self._keys, self._exact, self._starts, self._bounds, self._values]


def file_of(problem: Problem) -> Path:
    return cache_folder() / f"optimum_{'_'.join(map(str, problem))}.bin"


def _write(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(f".{os.getpid()}.tmp")
    try:
        draft.write_bytes(data)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _digest(body: bytes | memoryview, *numbers: float) -> bytes:
    digest = hashlib.sha256(_version() + repr(numbers).encode())
    digest.update(body)
    return digest.digest()


@cache
def _version() -> bytes:
    return b"".join(Path(__file__).with_name(f"{name}.py").read_bytes() for name in ("problem", "search", "store"))
