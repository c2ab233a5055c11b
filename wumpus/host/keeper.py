"""Keeping other users out of the teacher's files during grading, and ending a submission's processes.

A separate process, the keeper, restores the files' permissions, so they are restored even if grading is killed.
"""

import json
import os
import stat
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from wumpus.host.processes import python_words


@contextmanager
def closed_to_others(secrets: Iterable[Path], group: int) -> Iterator[None]:
    """Close the secret files to other users. On exit, end all processes of `group`, and then reopen the files."""
    changes = _forbidden_rights(secrets)
    modes = {str(path): stat.S_IMODE(path.stat().st_mode) for path in changes}
    words = python_words("wumpus.host.keeper", str(group))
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


def main(group: str) -> None:
    """Run the keeper. It waits for its standard input to close, which happens when grading ends."""
    modes = json.loads(sys.stdin.read() or "{}")
    end_processes(lambda process: process.gids().real == int(group))
    for path, mode in modes.items():
        with suppress(FileNotFoundError):
            Path(path).chmod(mode)


def end_processes(is_meant: Callable[[psutil.Process], bool]) -> None:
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
