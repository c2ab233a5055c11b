"""What a graded agent's process can see. docs/teachers.md says what is promised, and what is not."""

import os
import shutil
import site
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

from wumpus import paths
from wumpus.agents.prolog.installing import find_swipl
from wumpus.wording import shorten
from wumpus.workers.process import worker_environment

_SYSTEM = ("/usr", "/bin", "/lib", "/lib32", "/lib64", "/etc/alternatives", "/etc/ld.so.cache")
_KEPT_VARIABLES = (
    "PATH",
    "LD_LIBRARY_PATH",
    "LIBSWIPL_PATH",
    "SWI_HOME_DIR",
    "PYTHONHASHSEED",
    "PYTHONUTF8",
    "PYTHONIOENCODING",
)


class Sandbox:
    """`secrets` are the files and folders of the grading. They stay out of sight even inside an installed folder."""

    def __init__(self, secrets: Iterable[Path]) -> None:
        self._words = ["bwrap", "--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"]
        self._words += ["--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp"]
        installed = _installed()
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
            return words, worker_environment()
        kept = {name: value for name, value in worker_environment().items() if name in _KEPT_VARIABLES}
        binds = [word for path in writable for word in ("--bind", str(path), str(path))]
        return [*self._words, *binds, "--chdir", "/tmp", "--", *words], kept | {"HOME": "/tmp"}

    def _problem(self) -> str | None:
        if sys.platform != "linux":
            return "bubblewrap is for Linux only"
        if not shutil.which("bwrap"):
            return "bubblewrap is not installed"
        trial = subprocess.run([*self._words, "--", sys.executable, "-I", "-c", ""], capture_output=True, text=True)
        return f"bubblewrap does not start ({shorten(trial.stderr.strip(), 120)})" if trial.returncode else None


def _installed() -> list[Path]:
    """The system's programs, Python with its packages, SWI-Prolog, and our own code."""
    folders = [*_SYSTEM, sys.prefix, sys.base_prefix, site.getusersitepackages(), paths.PACKAGE, paths.PROLOG]
    folders += [each for each in sys.path if Path(each).name in ("site-packages", "dist-packages")]
    if swipl := find_swipl():
        prefix = Path(swipl).parents[1]
        folders += [swipl, prefix / "lib", Path(swipl).resolve().parent]
    folders += filter(None, [os.environ.get("SWI_HOME_DIR"), os.environ.get("LIBSWIPL_PATH")])
    wanted = {Path(str(each)) for each in folders}
    return sorted(each for each in wanted if not wanted & set(each.parents))
