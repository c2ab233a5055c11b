"""SWI-Prolog cannot open a file whose path is not UTF-8, as one from an old archive may be."""

from contextlib import suppress
from functools import cache
from pathlib import Path

from wumpus.formats.text_file import as_utf8
from wumpus.paths import scratch_folder


def path_for_prolog(path: Path) -> Path:
    """The path itself, or else a link to it, in a folder of links to all that lies beside it."""
    path = path.absolute()
    return path if as_utf8(str(path)) == str(path) else _linked(path)


@cache
def _linked(path: Path) -> Path:
    folder = scratch_folder()
    for entry in [path, *path.parent.iterdir()]:
        with suppress(FileExistsError):
            (folder / as_utf8(entry.name)).symlink_to(entry)
    return folder / as_utf8(path.name)
