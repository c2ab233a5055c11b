"""What a graded agent's process can see. docs/isolation.md says what is promised, and what is not."""

import os
import shutil
import signal
import site
import subprocess
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from wumpus import paths
from wumpus.agents.player import LogFiles
from wumpus.agents.processes import AGENT_VARIABLES, MAX_MEMORY, agent_environment
from wumpus.agents.users import Users, other_users
from wumpus.solver.store import CACHE_VARIABLE
from wumpus.wording import shorten

_SYSTEM = ("/usr", "/bin", "/lib", "/lib32", "/lib64", "/etc/alternatives", "/etc/ld.so.cache")
_KEPT_VARIABLES = ("PATH", "LD_LIBRARY_PATH", "LIBSWIPL_PATH", "SWI_HOME_DIR", *AGENT_VARIABLES)
_CACHE = ".wumpus-cache"  # in the agent's folder

_APPARMOR_SIGNS = ("Failed RTM_NEWADDR", "setting up uid map: Permission denied")
_APPARMOR_REMEDY = "on Ubuntu 24.04, load AppArmor's profile bwrap-userns-restrict, as docs/isolation.md shows"


class Sandbox:
    """Starts untrusted agents in isolation.

    `secrets` are the grading's files and folders, which stay hidden even if they are inside an installed folder.
    `engines` are the files and folders that the agents' languages need. `solutions` are the solver's files that
    `optimal` needs. If bubblewrap cannot be used, `problem` says why.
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
        self._users: Users | None = None
        self._words = _bubblewrap_words(self._secrets, self._installed)
        self.problem = self._problem()

    @property
    def kind(self) -> str:
        return "other users" if self._users else "none" if self.problem else "bubblewrap"

    @contextmanager
    def as_other_users(self) -> Iterator[None]:
        """Within this context, each agent runs as a user without rights.

        This needs root on Linux, and may raise `NoUsers`.
        """
        with other_users(self._secrets, self._installed, _variables()) as self._users:
            try:
                yield
            finally:
                self._users = None

    def lend_solutions(self, folder: Path) -> None:
        """Copy the solver's files into the cache of the agent whose files are in this folder."""
        for file in self._solutions:
            (folder / _CACHE).mkdir(exist_ok=True)
            shutil.copyfile(file, folder / _CACHE / file.name)

    def start(self, words: list[str], folder: Path, logs: LogFiles, **pipes: Any) -> "subprocess.Popen[bytes]":
        """Start an isolated process from a worker.

        The process may write to the logs and to `folder`, which holds a copy of the agent's files.
        """
        variables = _variables() | {CACHE_VARIABLE: str(folder / _CACHE)}
        if self._users:
            return self._users.start(words, variables, folder, logs, **pipes)
        if self.problem:
            return subprocess.Popen(words, env=agent_environment(), **pipes)
        binds = [word for path in (folder, *logs) for word in ("--bind", str(path), str(path))]
        words = [*self._words, *binds, "--chdir", "/tmp", "--", *words]
        return subprocess.Popen(words, env=variables | {"HOME": "/tmp"}, **pipes)

    def end_processes_of(self, worker_pid: int) -> None:
        """End the agent's processes that left the worker's process group. Under bubblewrap they end with the worker."""
        if self._users:
            self._users.end_processes_of(worker_pid)

    def exit_status(self, status: int) -> int:
        """Convert the sandbox's exit status to the agent's. Bubblewrap reports a signal as 128 plus its number."""
        return 128 - status if not self.problem and status - 128 in signal.valid_signals() else status

    def _problem(self) -> str | None:
        if sys.platform != "linux":
            return "bubblewrap is for Linux only"
        if not shutil.which("bwrap"):
            return "bubblewrap is not installed"
        trial = subprocess.run([*self._words, "--", sys.executable, "-I", "-c", ""], capture_output=True, text=True)
        if not trial.returncode:
            return None
        remedy = f"; {_APPARMOR_REMEDY}" if any(sign in trial.stderr for sign in _APPARMOR_SIGNS) else ""
        return f"bubblewrap does not start ({shorten(trial.stderr.strip(), 120)}{remedy})"


def _variables() -> dict[str, str]:
    """The environment of an isolated agent. Such an agent has no account, so these variables supply a user name."""
    kept = {name: value for name, value in agent_environment().items() if name in _KEPT_VARIABLES}
    return kept | {"USER": "student", "LOGNAME": "student"}


def _bubblewrap_words(secrets: set[Path], installed: list[Path]) -> list[str]:
    words = ["bwrap", "--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"]
    words += ["--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp"]
    for folder in installed:
        words += ["--ro-bind-try", str(folder), str(folder)]
    for path in sorted(secrets):
        is_shown = any(path.is_relative_to(folder.resolve()) for folder in installed)
        if is_shown and path.exists() and not secrets & set(path.parents):
            words += ["--tmpfs", str(path)] if path.is_dir() else ["--ro-bind", os.devnull, str(path)]
    return words


def _installed(engines: Iterable[Path]) -> list[Path]:
    """The system's programs, Python with its packages, our own code, and the engines."""
    folders = [*_SYSTEM, sys.prefix, sys.base_prefix, site.getusersitepackages(), paths.PACKAGE, paths.PROLOG]
    folders += [each for each in sys.path if Path(each).name in ("site-packages", "dist-packages")]
    wanted = {Path(str(each)) for each in (*folders, *engines)}
    return sorted(each for each in wanted if not wanted & set(each.parents))
