"""SWI-Prolog cannot open a file whose path is not UTF-8, which can happen with files from an old archive."""

from contextlib import suppress
from functools import cache
from pathlib import Path

from wumpus.formats.text_file import as_utf8
from wumpus.paths import scratch_folder


def path_for_prolog(path: Path) -> Path:
    """Return the path itself if it is UTF-8.

    Otherwise return a link to the file, in a new folder that also has links to the file's neighbours.
    """
    path = path.absolute()
    return path if as_utf8(str(path)) == str(path) else _linked(path)


@cache
def _linked(path: Path) -> Path:
    folder = scratch_folder()
    for entry in [path, *path.parent.iterdir()]:
        with suppress(FileExistsError):
            (folder / as_utf8(entry.name)).symlink_to(entry)
    return folder / as_utf8(path.name)
