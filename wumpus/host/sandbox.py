"""Isolating a class's code. docs/isolation.md says what is promised, and what is not."""

import os
import shutil
import signal
import site
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from enum import StrEnum
from pathlib import Path
from typing import Any

from wumpus import paths
from wumpus.errors import WumpusError
from wumpus.host import confined
from wumpus.host.player import LogFiles
from wumpus.host.processes import AGENT_VARIABLES, MAX_MEMORY, agent_environment, python_words
from wumpus.host.users import NoUsers, Users, hand_over, other_users, user_of_this_worker
from wumpus.wording import shorten

_SYSTEM = ("/usr", "/bin", "/lib", "/lib32", "/lib64", "/etc/alternatives", "/etc/ld.so.cache")
_KEPT_VARIABLES = ("PATH", "LD_LIBRARY_PATH", "LIBSWIPL_PATH", "SWI_HOME_DIR", *AGENT_VARIABLES)
_CACHE = ".wumpus-cache"  # in the agent's folder
_APPARMOR_SIGNS = ("Failed RTM_NEWADDR", "setting up uid map: Permission denied")
_INSTALLERS = {"apt-get": "apt-get install", "dnf": "dnf install", "pacman": "pacman -S", "zypper": "zypper install"}


class Isolation(StrEnum):
    BUBBLEWRAP = "bubblewrap"
    OTHER_USERS = "other users"
    NONE = "none"  # The agent still runs from a copy of its files, in a process that holds no world.


class NoIsolation(WumpusError):
    """Agents cannot be isolated here. `why` gives the cause, and says how to change that."""

    def __init__(self, why: str) -> None:
        super().__init__(
            f"The submissions cannot be isolated, so none was run. {why}\n"
            "To run them with your own rights, add --no-sandbox. They can then read and change all your files."
        )
        self.why = why


class Sandbox:
    """Starts untrusted agents. They are isolated within the context `isolating()`, and only there.

    `secrets` are files and folders that stay hidden even if they are inside an installed folder. `engines` are the
    files and folders that the agents' languages need. `solutions` are the solver's files that `optimal` needs.
    """

    def __init__(
        self,
        secrets: Iterable[Path],
        engines: Iterable[Path] = (),
        solutions: Iterable[Path] = (),
        max_memory: int = MAX_MEMORY,
    ) -> None:
        self._secrets, self._installed = {path.resolve() for path in secrets}, _installed(engines)
        self._solutions, self.max_memory = list(solutions), max_memory
        self._bubblewrap: _Bubblewrap | None = None
        self._users: Users | None = None

    @property
    def kind(self) -> Isolation:
        return Isolation.BUBBLEWRAP if self._bubblewrap else Isolation.OTHER_USERS if self._users else Isolation.NONE

    @contextmanager
    def isolating(self, needs_bubblewrap: bool = False) -> Iterator[str | None]:
        """Isolate the agents, or raise `NoIsolation`. Yields a note for the teacher if bubblewrap is not used."""
        with ExitStack() as clean_up:
            note = None
            try:
                self._bubblewrap = _working_bubblewrap(self._secrets, self._installed)
            except NoIsolation as problem:
                if needs_bubblewrap or sys.platform != "linux" or os.geteuid() != 0:
                    raise
                try:
                    self._users = clean_up.enter_context(other_users(self._secrets, self._installed, _variables()))
                except NoUsers as reason:
                    raise NoIsolation(f"{problem.why} A user without rights does not work here: {reason}.") from None
                note = (
                    "Submissions run as users without rights, who are shut out of your files for this class and of "
                    f"each other's, but not out of the network or files that anyone may read. {problem.why}"
                )
            try:
                yield note
            finally:
                self._bubblewrap = self._users = None

    def lend_solutions(self, folder: Path) -> None:
        """Copy the solver's files into the cache of the agent whose files are in this folder."""
        for file in self._solutions:
            (folder / _CACHE).mkdir(exist_ok=True)
            shutil.copyfile(file, folder / _CACHE / file.name)

    def start(
        self, words: list[str], folder: Path, logs: LogFiles, keeps_files: bool = False, **pipes: Any
    ) -> "subprocess.Popen[bytes]":
        """Start a process from a worker. It runs in `folder`, which holds a copy of the agent's files.

        The process may write there and to the logs. Only with `keeps_files` can the worker count on finding in `folder`
        what was written.
        """
        variables = _variables() | {paths.CACHE_VARIABLE: str(folder / _CACHE)}
        if self._bubblewrap:
            words = self._bubblewrap.around(words, folder, logs, keeps_files)
            return subprocess.Popen(words, env=variables | {"HOME": "/tmp"}, **pipes)
        if self._users:
            return self._users.start(_confined(words, folder), variables, folder, logs, **pipes)
        return subprocess.Popen(words, env=agent_environment(), cwd=folder, **pipes)

    def end_processes_of(self, worker_pid: int) -> None:
        """End the agent's processes that left the worker's process group. Under bubblewrap they end with the worker."""
        if self._users:
            self._users.end_processes_of(worker_pid)

    def exit_status(self, status: int) -> int:
        """Convert the sandbox's exit status to the agent's. Bubblewrap reports a signal as 128 plus its number."""
        return 128 - status if self._bubblewrap and status - 128 in signal.valid_signals() else status


def size_of(folder: Path) -> int:
    """The room that a folder takes, counting at least a page for each entry. Entries that vanish are left out."""
    size = 0
    for parent, folders, files in os.walk(folder):
        for name in (*folders, *files):
            with suppress(OSError):
                size += 4096 + Path(parent, name).lstat().st_size
    return size


class _Bubblewrap:
    """Writes bubblewrap's command line.

    Linux does not limit the number of root's processes, so with `changes_user` the agent runs as another user.
    """

    def __init__(self, secrets: set[Path], installed: list[Path], changes_user: bool) -> None:
        self._changes_user = changes_user
        usage = subprocess.run(["bwrap", "--help"], capture_output=True, text=True).stdout
        self._has_sizes = "--size" in usage  # Ubuntu 22.04's bubblewrap lacks this option.

        words = ["bwrap", "--die-with-parent", "--new-session", "--cap-drop", "ALL"]
        if changes_user:
            words += [f"--unshare-{part}" for part in ("ipc", "pid", "net", "uts", "cgroup-try")]
            words += ["--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID", "--cap-add", "CAP_DAC_READ_SEARCH"]
        else:
            words += ["--unshare-all"]
        words += ["--proc", "/proc", "--dev", "/dev", *self._scratch("/dev/shm"), *self._scratch("/tmp")]
        for folder in installed:
            words += [*_way_to(folder), "--ro-bind-try", str(folder), str(folder)]
        for path in sorted(secrets):
            for folder in installed:
                if path.is_relative_to(folder.resolve()) and path.exists() and not secrets & set(path.parents):
                    shown = str(folder / path.relative_to(folder.resolve()))
                    is_folder = path.is_dir()
                    words += (
                        ["--tmpfs", shown, "--remount-ro", shown] if is_folder else ["--ro-bind", os.devnull, shown]
                    )
        self._words = words

    def around(self, words: list[str], folder: Path, logs: LogFiles, keeps_files: bool) -> list[str]:
        """Unless the files are to be kept, the agent gets them on a small disk of its own, which only it can fill."""
        if self._changes_user:
            hand_over(folder, logs, user_of_this_worker())
        files = "/.files" if self._has_sizes and not keeps_files else ""
        mounts = [word for path in logs for word in (*_way_to(path), "--bind", str(path), str(path))]
        mounts += _way_to(folder)
        if files:
            mounts += ["--ro-bind", str(folder), files, *self._scratch(str(folder), size_of(folder))]
        else:
            mounts += ["--bind", str(folder), str(folder)]
        mounts += ["--remount-ro", "/dev", "--remount-ro", "/", "--chdir", "/"]
        user = str(user_of_this_worker()) if self._changes_user else ""
        return [*self._words, *mounts, "--", *_confined(words, folder, user, files)]

    def failure(self) -> str | None:
        """Start our own code as an agent's would be started. Return what went wrong, if anything."""
        with tempfile.TemporaryDirectory(prefix="wumpus-") as scratch:
            (folder := Path(scratch, "files")).mkdir()
            for log in (logs := LogFiles.inside(Path(scratch))):
                log.touch()
            words = self.around(python_words("wumpus.host.users", str(folder)), folder, logs, keeps_files=False)
            trial = subprocess.run(words, stdin=subprocess.DEVNULL, capture_output=True, text=True, env=_variables())
        return trial.stderr.strip().rpartition("\n")[2] if trial.returncode else None

    def _scratch(self, place: str, used: int = 0) -> list[str]:
        size = ["--size", str(used + confined.MAX_WRITTEN)] if self._has_sizes else []
        return ["--perms", "1777", *size, "--tmpfs", place]


def _working_bubblewrap(secrets: set[Path], installed: list[Path]) -> _Bubblewrap:
    if sys.platform != "linux":
        where = "in WSL, which `wsl --install` installs" if sys.platform == "win32" else "in a Linux virtual machine"
        raise NoIsolation(f"Isolation needs Linux. Run wumpus {where}, or as root in a Docker container.")
    if not shutil.which("bwrap"):
        installer = next((words for program, words in _INSTALLERS.items() if shutil.which(program)), None)
        remedy = f" Install it with `sudo {installer} bubblewrap`." if installer else ""
        raise NoIsolation(f"The program bubblewrap is not installed.{remedy}")

    for changes_user in (True, False) if os.geteuid() == 0 else (False,):
        bubblewrap = _Bubblewrap(secrets, installed, changes_user)
        if (failure := bubblewrap.failure()) is None:
            return bubblewrap
    if any(sign in (failure or "") for sign in _APPARMOR_SIGNS):
        remedy = "On Ubuntu 24.04, load AppArmor's profile bwrap-userns-restrict, as docs/isolation.md shows."
    else:
        remedy = (
            "It needs the right to make user namespaces, which a container seldom gives. There, run wumpus as root."
        )
    raise NoIsolation(f"Bubblewrap does not start ({shorten(failure or '', 120)}). {remedy}")


def _way_to(path: Path) -> list[str]:
    """Make the folders above a mount, so that any user may pass through them."""
    return ["--dir", str(path.parent)] if not any(path.parent.is_relative_to(each) for each in _SYSTEM) else []


def _confined(words: list[str], folder: Path, user: str = "", files: str = "") -> list[str]:
    return [sys.executable, "-I", "-S", confined.__file__, user, files, str(folder), *words]


def _variables() -> dict[str, str]:
    """The environment of an isolated agent. Such an agent has no account, so these variables supply a user name."""
    kept = {name: value for name, value in agent_environment().items() if name in _KEPT_VARIABLES}
    return kept | {"USER": "student", "LOGNAME": "student"}


def _installed(engines: Iterable[Path]) -> list[Path]:
    """The system's programs, Python with its packages, our own code, and the engines."""
    folders = [*_SYSTEM, sys.prefix, sys.base_prefix, site.getusersitepackages(), paths.PACKAGE, paths.PROLOG]
    folders += [each for each in sys.path if Path(each).name in ("site-packages", "dist-packages")]
    wanted = {Path(str(each)) for each in (*folders, *engines)}
    return sorted(each for each in wanted if not wanted & set(each.parents))
