"""Writes output files so that a failure never destroys the file that was there before."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from wumpus.agents.languages import is_code, outlines
from wumpus.agents.source import Source
from wumpus.cli.terminal import say
from wumpus.errors import WumpusError


class OutFile:
    """A path that cannot be written is refused at once, before the work is done."""

    def __init__(self, path: Path, encoding: str = "utf-8") -> None:
        self._path, self._encoding = path, encoding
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
            beside = self._path.with_suffix(f".partial{self._path.suffix}")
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


def refuse_overlap(outputs: Iterable[Path | None], sources: list[Source], inputs: Iterable[str | Path | None]) -> None:
    """Refuse an output file that would overwrite another output, an input, or code that an agent may load."""
    paths = list(filter(None, outputs))
    existing = [path for path in paths if os.path.isfile(path)]  # noqa: PTH113 - Path.is_file raises on a long name
    code = list(filter(is_code, existing))
    if existing:
        found = outlines(source.path for source in sources if source.path).values()
        code += [file for outline in found for file in (outline.path, *outline.loaded_files)]
    taken = {os.path.realpath(path) for path in (*code, *inputs) if path} if paths else set()
    for path in paths:
        if os.path.realpath(path) in taken:
            raise WumpusError(
                f"{path}: this command already reads or writes this file, or an agent may load it. Choose another name."
            )
        taken.add(os.path.realpath(path))
