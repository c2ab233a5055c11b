"""Writes output files so that a failure never destroys the file that was there before."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import TextIO

import click

from wumpus.cli.terminal import say
from wumpus.errors import WumpusError
from wumpus.game.rules import PRESETS
from wumpus.grading.kept_files import RECORDS, marks_folders_of, real, refusal, refuse_kept_file
from wumpus.host.languages import files_named, find_agent, is_code, outlines
from wumpus.host.source import BUNDLED


class OutFile:
    """A path that cannot be written, or that the command must not replace, is refused before the work is done."""

    def __init__(self, path: Path, encoding: str = "utf-8") -> None:
        self._path, self._encoding = path, encoding
        command_files().check(path)
        with self._explained():
            self._is_stream = is_stream(path)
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


def is_stream(path: Path) -> bool:
    """Whether the path is a stream, such as /dev/stdout or a pipe."""
    return path.exists() and not (path.is_file() or path.is_dir())


def _draft_for(path: Path) -> Path:
    return path.with_name(f".wumpus-{os.urandom(6).hex()}.tmp")


# The options that name an output file. `out` names a folder of outputs, and every other path is an input.
_OUTPUTS = ("html", "csv", "summary", "record", "gradescope", "autograder")
_IN_USE = "this command already reads or writes this file"


def command_files() -> "CommandFiles":
    """The files of the running command. The first call checks all of its outputs. Without a command there are none."""
    context = click.get_current_context(silent=True) or click.Context(click.Command(None))
    if __name__ not in context.meta:
        context.meta[__name__] = CommandFiles(context)
    files: CommandFiles = context.meta[__name__]
    return files


def partial_name(path: Path) -> Path:
    return path.with_suffix(f".partial{path.suffix}")


class CommandFiles:
    def __init__(self, context: click.Context) -> None:
        self._context = context
        self._out: Path | None = context.params.get("out")
        self._checked: set[Path] = set()
        outputs = [context.params[name] for name in _OUTPUTS if context.params.get(name)]
        outputs += [partial_name(path) for path in outputs if os.path.isfile(path)]  # noqa: PTH113 - it never raises
        for index, path in enumerate(outputs):
            if real(path) in map(real, outputs[:index]):
                raise refusal(path, _IN_USE)
        if out := self._out:
            outputs += [out / "grades.csv", *out.glob("*.html"), *out.glob(f"{RECORDS}/*")]
            outputs += [out / "gradebook.csv"] if context.params.get("gradebook") else []
        for path in outputs:
            self.check(path)

    def check(self, path: Path) -> None:
        """Refuse a file that this command must not replace. A path is judged once, before the command writes to it."""
        if path in self._checked:
            return
        try:
            if path.is_file() and self._is_input(path):
                raise refusal(path, _IN_USE)
            if path.is_file() and is_code(real(path)):
                raise refusal(path, "an agent may load this file")
            refuse_kept_file(path, self._out, as_autograder=path == self._context.params.get("autograder"))
        except OSError as error:
            raise WumpusError(f"{path}: cannot write this file: {error.strerror}.") from None
        self._checked.add(path)

    def _is_input(self, path: Path) -> bool:
        named, in_folders = self._inputs
        is_own_mark = self._out and real(self._out) in marks_folders_of(real(path))  # `--out` may lie in the class
        return _identity(path) in named or (_identity(path) in in_folders and not is_own_mark)

    @cached_property
    def _inputs(self) -> tuple[set[tuple[int, int] | None], set[tuple[int, int] | None]]:
        """The files that are inputs themselves, and the files in the folders that are inputs."""
        paths = list(_input_paths(self._context))
        return set(map(_identity, paths)), {_identity(file) for path in paths for file in _files_below(path)}


def _input_paths(context: click.Context) -> Iterator[Path]:
    for parameter in context.command.params:
        name = parameter.name or ""
        if name in (*_OUTPUTS, "out"):
            continue
        given = context.params.get(name)
        for value in filter(None, given if isinstance(given, tuple) else [given]):
            if name == "assignment" or (name == "rules" and value.lower() not in PRESETS):
                yield from _files_of_assignment(Path(value))
            elif isinstance(value, Path):
                yield value
            elif isinstance(parameter, click.Argument) and value not in BUNDLED:
                yield from _files_of_agent(value)


def _files_of_assignment(path: Path) -> Iterator[Path]:
    from wumpus.grading.assignment import read_assignment

    yield path
    with suppress(WumpusError):  # Plain rules name no other file.
        yield from read_assignment(path).files


def _files_of_agent(spec: str) -> Iterator[Path]:
    yield Path(spec)
    with suppress(WumpusError):  # A class is not one agent.
        source = find_agent(spec)
        yield from files_named(source.command, Path()) if source.command else ()
        for outline in outlines(filter(None, [source.path])).values():
            yield from (outline.path, *outline.loaded_files)


def _files_below(top: Path) -> Iterator[Path]:
    seen = set()
    for folder, subfolders, files in os.walk(top, followlinks=True):
        seen.add(real(folder))
        subfolders[:] = [name for name in subfolders if real(Path(folder, name)) not in seen]
        yield from (Path(folder, name) for name in files)


def _identity(path: Path) -> tuple[int, int] | None:
    """A key that is the same for every name of a file, through links and in any case of letters."""
    with suppress(OSError):
        status = path.stat()
        return status.st_dev, status.st_ino
    return None
