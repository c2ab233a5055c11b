"""The `Language` record for agents that are run by a command: `cmd:COMMAND`, or an assignment's `command`."""

import os
import shlex
import shutil
import sys
from pathlib import Path

from wumpus.errors import WumpusError
from wumpus.host.faults import load_error
from wumpus.host.language import Language
from wumpus.host.player import LogFiles, Player
from wumpus.host.source import Source
from wumpus.wording import shorten

PREFIX = "cmd:"


def words_of(command: str) -> tuple[str, ...]:
    """Split a command into words, without a shell. Quotes group words. On Windows a backslash is part of a path."""
    try:
        words = shlex.split(command.replace("\\", "\\\\") if sys.platform == "win32" else command)
    except ValueError as error:
        raise WumpusError(f"The command `{shorten(command)}` cannot be read: {str(error).lower()}.") from None
    if not (words and words[0]) or "\0" in command:
        raise WumpusError("A command starts with the name of a program, as in `node agent.js`.")
    return tuple(words)


def files_named(words: tuple[str, ...], folder: Path) -> list[Path]:
    """Return the files inside this folder that the command's words name."""
    inside = [Path(os.path.normpath(word)) for word in words if not (Path(word).anchor or ".." in Path(word).parts)]
    return [folder / path for path in inside if os.path.isfile(folder / path)]  # noqa: PTH113 - a word may be too long


def _load(source: Source, logs: LogFiles) -> Player:
    from wumpus.host.pipe import ProgramPlayer

    words = list(source.command)
    if source.folder:
        os.chdir(source.folder)
    if source.sandbox and source.folder:
        for program in files_named(source.command[:1], source.folder):
            program.chmod(0o755)  # Neither a copied file nor a file from a zip is executable.
    if not shutil.which(words[0]):
        is_file = bool(files_named(source.command[:1], Path()))
        why = "is a file, but cannot be run as a program by that name" if is_file else "was not found"
        raise load_error(source.place(), f"the program did not start: `{shorten(words[0])}` {why}.")
    return ProgramPlayer(words, source, logs)


COMMAND = Language(
    name="a command",
    suffix="",
    outlines=lambda paths: {},
    dialect=lambda source, outline: None,
    load=_load,
    runs_program=True,
)
