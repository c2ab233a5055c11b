"""Compiling an agent. The result is kept in the user's cache, under a hash of everything that went into the build.

A graded agent's compiler runs in the sandbox, in a folder that holds only the files that were hashed. Neither the
compiler nor the agent can reach the cache: the worker copies the result into the cache, and gives the agent a separate
copy.
"""

import hashlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from wumpus.errors import MachineFault, WumpusError
from wumpus.host.faults import Fault, FaultKind, LoadError, load_error
from wumpus.host.player import LogFiles
from wumpus.host.source import Source
from wumpus.paths import cache_folder, scratch_folder
from wumpus.wording import shorten

_ERROR = re.compile(r"^(.+?):(\d+):(?:(\d+):)? (?:fatal )?error: (.*)((?:\n.*\n.*\^\n +symbol:.*)?)", re.MULTILINE)
_MOST_ERRORS = 5
_MOST_OUTPUT = 1024 * 1024


class Part(NamedTuple):
    """A file that goes into a build."""

    text: str
    origin: Path | None = None  # the agent's file that the text came from; None for a file that we supply


class Compiler(NamedTuple):
    program: str
    language: str
    installers: dict[str, str]  # for each operating system, the command that installs the compiler

    def path(self) -> Path:
        """Find the compiler, or raise an error that says how to install it."""
        if found := shutil.which(self.program):
            return Path(found)
        has_dnf = sys.platform == "linux" and shutil.which("dnf")
        command = self.installers.get("fedora" if has_dnf else sys.platform)
        remedy = f" To install it: {command}" if command else ""
        raise WumpusError(f"An agent in {self.language} needs {self.program}, which is not on the PATH.{remedy}")


def own_part(name: str) -> Part:
    return Part((Path(__file__).parent / name).read_text("utf-8"))


def built(source: Source, logs: LogFiles, parts: dict[str, Part], command: Callable[[Path, Path], list[str]]) -> Path:
    """Build the parts, unless the build is in the cache, and return the folder with the result.

    `command` makes the compiler's command line from the folder of the parts and the folder for the result.
    """
    words = command(Path("parts"), Path("result"))
    compiler = Path(words[0]).stat()
    isolation = source.sandbox and source.sandbox.kind
    texts = sorted((name, part.text) for name, part in parts.items())
    digest = hashlib.sha256(ascii((words, compiler.st_size, compiler.st_mtime, isolation, texts)).encode())
    kept = cache_folder().absolute() / "builds" / digest.hexdigest()
    if not os.path.isdir(kept):  # noqa: PTH112 - Path.is_dir raises if the cache cannot be read
        with tempfile.TemporaryDirectory(prefix="wumpus-") as draft:
            kept = _keep(_compile(source, logs, parts, command, Path(draft).resolve()), kept)
    if not source.sandbox:
        return kept
    return shutil.copytree(kept, Path(tempfile.mkdtemp(dir=source.folder)), symlinks=True, dirs_exist_ok=True)


def _compile(
    source: Source, logs: LogFiles, parts: dict[str, Part], command: Callable[[Path, Path], list[str]], draft: Path
) -> Path:
    folder, result = draft / "parts", draft / "result"
    result.mkdir()
    for name, part in parts.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(part.text, "utf-8")
    words = command(folder, result)
    pipes: dict[str, Any] = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    if source.sandbox:
        process = source.sandbox.start(words, draft, logs, keeps_files=True, **pipes)
    else:
        process = subprocess.Popen(words, env=os.environ | {"LANGUAGE": "en"}, **pipes)
    with process:
        assert process.stdout
        said = process.stdout.read(_MOST_OUTPUT).decode(errors="replace")
        while process.stdout.read(_MOST_OUTPUT):
            pass
    if process.returncode:
        raise _failure(source, said, {folder / name: part.origin for name, part in parts.items()}, folder)
    return result


def _failure(source: Source, said: str, origins: dict[Path, Path | None], folder: Path) -> WumpusError:
    faults = []
    for file, line, column, message, symbol in _ERROR.findall(said)[:_MOST_ERRORS]:
        origin = origins.get(Path(os.path.normpath(file)))
        place = source.place(str(origin), int(line), int(column or 0)) if origin else source.place()
        if symbol:
            message += ": " + " ".join(symbol.rpartition("symbol:")[2].split())
        faults.append(Fault(FaultKind.LOAD, place, shorten(message.replace(f"{folder}{os.sep}", "").strip(), 300)))
    if faults:
        return LoadError(*faults)
    of_linker = re.search(r"(undefined reference to|multiple definition of) [^;\n]*", said)
    cause = of_linker[0] if of_linker else " ".join(said.replace(f"{folder}{os.sep}", "").split())
    if source.sandbox and not of_linker:  # The compiler blames nothing in the code.
        return MachineFault(f"The compiler failed: {shorten(cause, 300)}")
    return load_error(source.place(), f"the build failed: {shorten(cause, 300)}")


def _keep(result: Path, kept: Path) -> Path:
    """Copy a build into the cache, and return its new folder.

    The folder appears atomically, and only its owner can read it. If the cache cannot be written, the build goes to a
    scratch folder that lasts for this run.
    """
    try:
        kept.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=kept.parent) as draft:
            copy = shutil.copytree(result, Path(draft, "result"), symlinks=True)
            copy.chmod(0o700)
            with suppress(OSError):  # Another worker may have been quicker.
                copy.rename(kept)
        kept.stat()
    except OSError:
        return shutil.copytree(result, scratch_folder() / "result", symlinks=True)
    return kept


_NOT_CODE = re.compile(r"""//[^\n]*|/\*.*?(?:\*/|\Z)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n]){1,6}'""", re.DOTALL)
_GET_ACTION = re.compile(r"\bgetAction\s*\([^()]*\)[\w\s]*\{")
_DECIDER = re.compile(r"\b(?:getAction|[Pp]rocess)\s*\([^()]*\)[\w\s]*\{")
_CLIMBS = re.compile(r"\s*return\s[\w\s.:]*\bCLIMB\s*;\s*\}")


def without_comments(text: str) -> str:
    return _NOT_CODE.sub(lambda found: " " if found[0].startswith("/") else found[0], text)


def bare_code(text: str) -> str:
    """Return the code without its comments and strings."""
    return _NOT_CODE.sub(" ", text)


def defines_get_action(code: str) -> bool:
    return bool(_GET_ACTION.search(code))


def defines_decider(code: str) -> bool:
    """Whether the code defines a function with the name of one that chooses the action in some simulator."""
    return bool(_DECIDER.search(code))


def is_starter(code: str) -> bool:
    """Whether the agent only climbs, as in UC Irvine's kit, or obeys the keyboard and ignores gold, as in Holder's."""
    starts = [found.end() for found in _DECIDER.finditer(code)]
    obeys_keyboard = re.search(r"\bcin\s*>>", code) and "glitter" not in code.lower()
    return bool(starts) and bool(obeys_keyboard or all(_CLIMBS.match(code, start) for start in starts))


def may_use(source: Source, file: Path) -> bool:
    """Whether the agent may be built from this file.

    Source files are gathered outside the sandbox, so a student's code must not be able to pull in someone else's file.
    """
    if source.folder:
        return file.resolve().is_relative_to(source.folder)
    return not source.is_in_class or file in source.helpers
