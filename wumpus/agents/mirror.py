"""A readable mirror of installed folders that other users cannot reach, such as a Python in root's home folder.

Opening the folders above them would expose many other files. So their files are linked into a folder that anyone may
read.
"""

import os
import shutil
import stat
import sys
import sysconfig
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path


class Mirror:
    """Each file is mirrored below `root` under its full path. The secrets are left out."""

    def __init__(self, root: Path, installed: Iterable[Path], secrets: Collection[Path]) -> None:
        self._root, self._left_out = root, {*secrets, *_unused_folders()}
        root.chmod(0o755)
        real = {path.resolve() for path in installed if path.exists() and not _is_public(path)}
        for path in real - {path for path in real if real & set(path.parents)}:
            for folder in reversed(path.parents):
                self._place_of(folder).mkdir(exist_ok=True)
                self._place_of(folder).chmod(0o755)
            self._add(path)

    def way_to(self, path: str) -> str:
        """Return a path by which any user can reach this file.

        Text that is not a path is returned unchanged.
        """
        if path.startswith("/") and Path(path).exists() and not _is_public(Path(path)):
            real = Path(path).resolve()
            return str(self._place_of(real) if self._place_of(real).exists() else real)
        return path

    def _place_of(self, path: Path) -> Path:
        return self._root / path.relative_to("/")

    def _add(self, path: Path) -> None:
        place = self._place_of(path)
        if path.is_symlink():
            place.symlink_to(path.readlink())
        elif path.is_dir():
            place.mkdir()
            place.chmod(0o755)
            for each in path.iterdir():
                if each not in self._left_out:
                    self._add(each)
        elif path.is_file():
            with suppress(OSError):  # A hard link cannot cross file systems. The file is then copied.
                if path.stat().st_mode & stat.S_IROTH:
                    os.link(path, place)
                    return
            shutil.copyfile(path, place)
            place.chmod(0o755)


def _unused_folders() -> set[Path]:
    """Folders that need no mirror: Python's own tests, and the packages that a virtual environment does not see.

    They hold most of the files of a Python installation.
    """
    library = Path(sysconfig.get_path("stdlib")).resolve()
    return {library / "test", library / "site-packages"} - {Path(each).resolve() for each in sys.path}


def _is_public(path: Path) -> bool:
    above = {*path.parents, *path.resolve().parents}
    return bool(path.stat().st_mode & stat.S_IROTH) and all(each.stat().st_mode & stat.S_IXOTH for each in above)
