"""Writes output files so that a failure never destroys the file that was there before."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from wumpus.cli.command_files import command_files, partial_name
from wumpus.cli.terminal import say
from wumpus.errors import WumpusError


class OutFile:
    """A path that cannot be written, or that the command must not replace, is refused before the work is done."""

    def __init__(self, path: Path, encoding: str = "utf-8") -> None:
        self._path, self._encoding = path, encoding
        command_files().check(path)
        with self._explained():
            self._is_stream = path.exists() and not (path.is_file() or path.is_dir())  # /dev/stdout, a pipe
            if not self._is_stream:
                if path.exists():
                    path.open("a").close()  # a file that is read-only stays as it is
                (draft := _draft_for(path.resolve())).touch()
                draft.unlink()

    @contextmanager
    def writing(self, partial: bool = False) -> Iterator[TextIO]:
        """Write to a temporary file, which replaces the file at the path once it is complete.

        Partial results never replace an existing file. They go to a file beside it, with `.partial` in its name.
        """
        target = self._path if self._is_stream else self._path.resolve()
        if partial and target.is_file():
            beside = partial_name(self._path)
            command_files().check(beside)
            say(f"{self._path} is left as it was. The partial results are in {beside}.", err=True)
            target = beside.resolve()
        draft = target if self._is_stream else _draft_for(target)
        try:
            with self._explained():
                with draft.open("w", encoding=self._encoding, errors="replace", newline="") as file:
                    yield file
                if not self._is_stream:
                    if target.exists():
                        draft.chmod(target.stat().st_mode)
                    draft.replace(target)
        finally:
            if not self._is_stream:
                draft.unlink(missing_ok=True)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise WumpusError(f"{self._path}: cannot write this file: {error.strerror}.") from None


def _draft_for(path: Path) -> Path:
    return path.with_name(f".wumpus-{os.urandom(6).hex()}.tmp")
