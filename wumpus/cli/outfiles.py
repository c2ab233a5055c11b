"""Writing a file so that a failure loses nothing."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Self

from wumpus.errors import WumpusError


class OutFile:
    """Text goes to a new file beside `path`, which takes its place only when it is whole.

    A path that cannot be written is refused at once. A later failure waits for `finish`, so that the work
    goes on, and its results can still be printed.
    """

    def __init__(self, path: Path, encoding: str = "utf-8") -> None:
        self._path = path
        self._failure: OSError | None = None
        try:
            is_stream = path.exists() and not path.is_file()  # /dev/stdout, a pipe; a folder fails below
            self._target = path if is_stream else path.resolve()
            self._draft = path if is_stream else self._target.with_name(f".wumpus-{os.urandom(6).hex()}.tmp")
            if self._target.is_file():
                self._target.open("a").close()  # a file that is read-only stays as it is
            self._file = self._draft.open("w", encoding=encoding, errors="replace", newline="")
        except OSError as error:
            raise self._error(error) from None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(OSError):
            self._file.close()
        if self._draft != self._target:
            self._draft.unlink(missing_ok=True)

    def write(self, text: str) -> None:
        try:
            if not self._failure:
                self._file.write(text)
        except OSError as error:
            self._failure = error

    def finish(self) -> None:
        try:
            if self._failure:
                raise self._failure
            self._file.close()
            if self._draft != self._target:
                if self._target.exists():
                    self._draft.chmod(self._target.stat().st_mode)
                self._draft.replace(self._target)
        except OSError as error:
            raise self._error(error) from None

    def _error(self, error: OSError) -> WumpusError:
        return WumpusError(f"{self._path}: cannot write this file: {error.strerror}.")


def finish_all(files: Iterable[OutFile | None]) -> None:
    """One file's failure does not cost the others."""
    failures = []
    for file in filter(None, files):
        try:
            file.finish()
        except WumpusError as error:
            failures.append(str(error))
    if failures:
        raise WumpusError("\n".join(failures))


def refuse_overlap(outputs: Iterable[Path | None], inputs: Iterable[str | Path | None]) -> None:
    taken = {os.path.realpath(path) for path in inputs if path}
    for path in filter(None, outputs):
        if os.path.realpath(path) in taken:
            raise WumpusError(f"{path}: this command already reads or writes that file. Choose another name.")
        taken.add(os.path.realpath(path))
