"""What a graded agent's process can see. docs/teachers.md says what is promised, and what is not."""

import os
import shutil
import signal
import site
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

from wumpus import paths
from wumpus.agents.processes import AGENT_VARIABLES, agent_environment
from wumpus.wording import shorten

_SYSTEM = ("/usr", "/bin", "/lib", "/lib32", "/lib64", "/etc/alternatives", "/etc/ld.so.cache")
_KEPT_VARIABLES = ("PATH", "LD_LIBRARY_PATH", "LIBSWIPL_PATH", "SWI_HOME_DIR", *AGENT_VARIABLES)


class Sandbox:
    """`secrets` are the files and folders of the grading. They stay out of sight even inside an installed folder.

    `engines` are those that the agents' languages need.
    """

    def __init__(self, secrets: Iterable[Path], engines: Iterable[Path] = ()) -> None:
        self._words = ["bwrap", "--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"]
        self._words += ["--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp"]
        installed = _installed(engines)
        for folder in installed:
            self._words += ["--ro-bind-try", str(folder), str(folder)]
        hidden = {path.resolve() for path in secrets}
        for path in sorted(hidden):
            is_shown = any(path.is_relative_to(folder.resolve()) for folder in installed)
            if is_shown and path.exists() and not hidden & set(path.parents):
                self._words += ["--tmpfs", str(path)] if path.is_dir() else ["--ro-bind", os.devnull, str(path)]
        self.problem = self._problem()

    def command(self, words: list[str], writable: list[Path]) -> tuple[list[str], dict[str, str]]:
        """The command and its environment. Without bubblewrap, they are as for any worker."""
        if self.problem:
            return words, agent_environment()
        kept = {name: value for name, value in agent_environment().items() if name in _KEPT_VARIABLES}
        binds = [word for path in writable for word in ("--bind", str(path), str(path))]
        return [*self._words, *binds, "--chdir", "/tmp", "--", *words], kept | {"HOME": "/tmp"}

    def exit_status(self, status: int) -> int:
        """The agent's own, given the command's. Bubblewrap adds 128 to the number of a signal."""
        return 128 - status if not self.problem and status - 128 in signal.valid_signals() else status

    def _problem(self) -> str | None:
        if sys.platform != "linux":
            return "bubblewrap is for Linux only"
        if not shutil.which("bwrap"):
            return "bubblewrap is not installed"
        trial = subprocess.run([*self._words, "--", sys.executable, "-I", "-c", ""], capture_output=True, text=True)
        return f"bubblewrap does not start ({shorten(trial.stderr.strip(), 120)})" if trial.returncode else None


def _installed(engines: Iterable[Path]) -> list[Path]:
    """The system's programs, Python with its packages, our own code, and the engines."""
    folders = [*_SYSTEM, sys.prefix, sys.base_prefix, site.getusersitepackages(), paths.PACKAGE, paths.PROLOG]
    folders += [each for each in sys.path if Path(each).name in ("site-packages", "dist-packages")]
    wanted = {Path(str(each)) for each in (*folders, *engines)}
    return sorted(each for each in wanted if not wanted & set(each.parents))
