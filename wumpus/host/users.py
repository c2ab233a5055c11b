"""Isolation for root without bubblewrap: each worker's agent runs as a separate user who has no rights.

Such a user is only a number, and no account is created. The number is derived from the worker's process id, so agents
that run at the same time never share a user. The users' group is derived from the grading's process id in the same way.
"""

import json
import os
import shutil
import stat
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import psutil

from wumpus.errors import WumpusError
from wumpus.host.player import LogFiles
from wumpus.host.processes import confine_descendants, python_words
from wumpus.wording import shorten

_FIRST_ID = 0x7000_0000  # far above the ids of accounts


class Mirror:
    """Lets any user reach Python, our code and the engines, even if they are installed in a private folder.

    Opening the folders above them would expose many other files. So each file is linked below `root`, under its full
    path. The secrets are left out.
    """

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


class NoUsers(WumpusError):
    """The message says why agents cannot run as other users here."""


def user_of_this_worker() -> int:
    return _FIRST_ID + os.getpid()


def hand_over(folder: Path, logs: LogFiles, group: int) -> None:
    """Make this worker's user the owner of the agent's files and logs."""
    for path in [folder, *folder.rglob("*"), *logs]:
        os.chown(path, user_of_this_worker(), group, follow_symlinks=False)


class Users(NamedTuple):
    group: int
    mirror: Mirror

    def start(
        self, words: list[str], variables: dict[str, str], folder: Path, logs: LogFiles, **pipes: Any
    ) -> "subprocess.Popen[bytes]":
        """Start a process as this worker's user, who cannot open the files that lie beside the logs."""
        for path in logs.output.parent.iterdir():
            path.chmod(0o600)
        logs.output.parent.chmod(0o711)
        hand_over(folder, logs, self.group)
        confine_descendants()
        return self._start(words, variables, folder, **pipes)

    def end_processes_of(self, worker_pid: int) -> None:
        _end_processes(lambda process: process.uids().real == _FIRST_ID + worker_pid)

    def _start(
        self, words: list[str], variables: dict[str, str], home: Path, **pipes: Any
    ) -> "subprocess.Popen[bytes]":
        variables = {name: ":".join(map(self.mirror.way_to, value.split(":"))) for name, value in variables.items()}
        libraries = str(Path(sys.base_prefix, "lib"))
        if (mirrored := self.mirror.way_to(libraries)) != libraries:  # Python's program may need its libpython.
            variables["LD_LIBRARY_PATH"] = ":".join(filter(None, [mirrored, variables.get("LD_LIBRARY_PATH")]))
        return subprocess.Popen(
            list(map(self.mirror.way_to, words)),
            env=variables | dict.fromkeys(["HOME", "TMPDIR", "TMP"], str(home)),
            cwd=home,
            user=user_of_this_worker(),
            group=self.group,
            extra_groups=[],
            umask=0o077,
            **pipes,
        )

    def try_out(self, variables: dict[str, str], secrets: Iterable[Path]) -> None:
        """Raise `NoUsers` unless a user without rights can run our code and cannot read the secrets."""
        with tempfile.TemporaryDirectory(prefix="wumpus-") as home:
            os.chown(home, user_of_this_worker(), self.group)
            words = python_words("wumpus.host.users", home, "wumpus.host.serving")
            trial = self._start(words, variables, Path(home), stdin=subprocess.PIPE, stderr=subprocess.PIPE)
            said = trial.communicate(b"\0".join(map(os.fsencode, secrets)))[1].decode(errors="replace")
        if trial.returncode:
            raise NoUsers(shorten(said.strip().rpartition("\n")[2], 200))


def main(home: str) -> None:
    """The program that tries out a sandbox from inside. Its standard input lists the secrets."""
    if not os.access(home, os.W_OK):
        sys.exit(f"that user cannot reach {Path(home).parent}, the folder for temporary files")
    for secret in sys.stdin.buffer.read().split(b"\0"):
        if secret and os.access(secret, os.R_OK):
            sys.exit(f"that user can still read {os.fsdecode(secret)}")


@contextmanager
def other_users(secrets: Collection[Path], installed: Iterable[Path], variables: dict[str, str]) -> Iterator[Users]:
    """Provide users without rights, who are shut out of the secrets within this context. May raise `NoUsers`."""
    closed = [path for path in secrets if path.is_file() or path.is_dir()]
    if shared := next(filter(is_for_everyone, closed), None):
        raise NoUsers(f"{shared} cannot be closed to that user, since all users need that folder")
    group = _FIRST_ID + os.getpid()
    with ExitStack() as clean_up:
        try:
            root = Path(clean_up.enter_context(tempfile.TemporaryDirectory(prefix="wumpus-")))
            clean_up.enter_context(_closed_to_others(closed, group))
            users = Users(group, Mirror(root, installed, secrets))
            users.try_out(variables, closed)
        except OSError as error:
            raise NoUsers(str(error)) from None
        yield users


def is_for_everyone(path: Path) -> bool:
    """Whether this is a shared folder such as /tmp, or a folder that contains the folder for temporary files."""
    is_sticky = path.is_dir() and bool(path.stat().st_mode & stat.S_ISVTX)
    return is_sticky or Path(tempfile.gettempdir()).resolve().is_relative_to(path.resolve())


@contextmanager
def _closed_to_others(secrets: Iterable[Path], group: int) -> Iterator[None]:
    """Close the secret files to other users. On exit, end all processes of `group`, and then reopen the files.

    A separate process, the keeper, does that, so that it is done even if grading is killed.
    """
    changes = _forbidden_rights(secrets)
    modes = {str(path): stat.S_IMODE(path.stat().st_mode) for path in changes}
    words = python_words("wumpus.host.users", str(group), function="keep")
    with subprocess.Popen(words, stdin=subprocess.PIPE, start_new_session=True, text=True) as keeper:
        print(json.dumps(modes), file=keeper.stdin, flush=True)
        for path, rights in changes.items():
            path.chmod(modes[str(path)] & ~rights)
        yield


def _forbidden_rights(secrets: Iterable[Path]) -> dict[Path, int]:
    """The permission bits to remove from each path.

    Other users must have no access to a secret, and must not be able to replace it by writing to a folder above it.
    """
    rights = dict.fromkeys(secrets, stat.S_IRWXO)
    above = {folder for path in rights for folder in path.parents if not folder.stat().st_mode & stat.S_ISVTX}
    rights = dict.fromkeys(above, stat.S_IWOTH) | rights
    return {path: bits for path, bits in rights.items() if path.stat().st_mode & bits}


def keep(group: str) -> None:
    """Run the keeper. It waits for its standard input to close, which happens when grading ends."""
    modes = json.loads(sys.stdin.read() or "{}")
    _end_processes(lambda process: process.gids().real == int(group))
    for path, mode in modes.items():
        with suppress(FileNotFoundError):
            Path(path).chmod(mode)


def _end_processes(is_meant: Callable[[psutil.Process], bool]) -> None:
    """Kill every process for which `is_meant` holds.

    A process may start another before it is killed, so this repeats until a listing of the processes shows no new ones.
    """
    settled = {os.getpid()}
    while pids := set(psutil.pids()) - settled:
        for pid in sorted(pids, reverse=True):
            with suppress(psutil.NoSuchProcess):
                if is_meant(process := psutil.Process(pid)):
                    process.kill()
                    if process.status() != psutil.STATUS_ZOMBIE:
                        continue
            settled.add(pid)
