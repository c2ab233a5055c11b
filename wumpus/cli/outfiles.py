"""A command's output files. They are checked before the work is done, and a failure never destroys an older file."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import TextIO

import click

from wumpus.cli.terminal import say
from wumpus.errors import WumpusError
from wumpus.formats.text_file import draft_beside, is_stream, replacing
from wumpus.game.rules import PRESETS
from wumpus.grading.outputs import check_outputs, files_of_agent, files_of_assignment
from wumpus.host.source import BUNDLED

# The options that name an output file. `out` names a folder of outputs, and every other path is an input.
_OUTPUTS = ("html", "csv", "summary", "record", "gradescope", "autograder", "data_set")


class OutFile:
    def __init__(self, path: Path, encoding: str = "utf-8") -> None:
        self._path, self._encoding = path, encoding
        check_command()
        with self._explained():
            if not is_stream(path):
                if path.exists():
                    path.open("a").close()  # a file that is read-only stays as it is
                (draft := draft_beside(path.resolve())).touch()
                draft.unlink()

    @contextmanager
    def writing(self, partial: bool = False) -> Iterator[TextIO]:
        """Partial results never replace an existing file. They go to a file beside it, with `.partial` in its name."""
        path = self._path
        if partial and path.is_file():
            path = partial_name(path)
            say(f"{self._path} is left as it was. The partial results are in {path}.", err=True)
        with (
            self._explained(),
            nullcontext(path) if is_stream(path) else replacing(path.resolve()) as draft,
            draft.open("w", encoding=self._encoding, errors="replace", newline="") as file,
        ):
            yield file

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise WumpusError(f"{self._path}: cannot write this file: {error.strerror}.") from None


def partial_name(path: Path) -> Path:
    return path.with_suffix(f".partial{path.suffix}")


def check_command() -> None:
    """Check all the outputs of the running command. This is done only once, before any of them is written."""
    context = click.get_current_context(silent=True)
    if context and __name__ not in context.meta:
        context.meta[__name__] = True
        outputs = [context.params[name] for name in _OUTPUTS if context.params.get(name)]
        outputs += [partial_name(path) for path in outputs if os.path.isfile(path)]  # noqa: PTH113 - it never raises
        check_outputs(outputs, _input_paths(context), context.params.get("out"), context.params.get("autograder"))


def _input_paths(context: click.Context) -> Iterator[Path]:
    for parameter in context.command.params:
        name = parameter.name or ""
        if name in (*_OUTPUTS, "out"):
            continue
        given = context.params.get(name)
        for value in filter(None, given if isinstance(given, tuple) else [given]):
            if name == "assignment" or (name == "rules" and value.lower() not in PRESETS):
                yield from files_of_assignment(Path(value))
            elif isinstance(value, Path):
                yield value
            elif (isinstance(parameter, click.Argument) or name == "agent") and value not in BUNDLED:
                yield from files_of_agent(value)
