"""Outlines of Prolog files, made by SWI-Prolog's own reader in a separate process that runs this module."""

import json
import os
import subprocess
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from wumpus.errors import WumpusError
from wumpus.host.language import Outline, readable_texts
from wumpus.host.prolog.installing import path_for_prolog

Items = list[list[str]]  # as prolog/harness/outline.pl gives them

_MOST_SECONDS = 120


def prolog_outlines(paths: Iterable[Path]) -> dict[Path, Outline]:
    return {path: _outline(path, items) for path, items in _read_items(list(readable_texts(paths))).items()}


def _outline(path: Path, items: Items) -> Outline:
    def names(kind: str, own: bool) -> frozenset[str]:
        return frozenset(n for file, k, n in items if k == kind and (file == path_for_prolog(path).as_posix()) == own)

    files = frozenset(Path(file) for file, _, _ in items)
    return Outline(
        path,
        "Prolog",
        names("defines", True),
        names("loads", True),
        names("defines", False),
        files,
        bool(names("unreadable", True)),
        names("calls", True),
    )


def _read_items(waiting: list[Path]) -> dict[Path, Items]:
    """Run the reader on the files.

    A file that crashes the reader is left out. Without SWI-Prolog, all the files are left out, and loading an agent
    will report that SWI-Prolog is missing.
    """
    found: dict[Path, Items] = {}
    while waiting:
        request = json.dumps([path_for_prolog(path).as_posix() for path in waiting]).encode()
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
        words = [sys.executable, "-P", "-m", __name__]
        try:
            printed = subprocess.run(words, input=request, capture_output=True, env=environment, timeout=_MOST_SECONDS)
        except subprocess.TimeoutExpired:
            break
        if not (lines := printed.stdout.splitlines()):
            break
        found |= zip(waiting, map(json.loads, lines[1:]), strict=False)
        waiting = waiting[len(lines) :]
    return found


def _main() -> None:
    from wumpus.host.prolog import bridge

    bridge.load_harness("outline.pl")
    print("ready", flush=True)
    for path in json.load(sys.stdin):
        print(json.dumps(bridge.call("wumpus_outline", "outline", path, answers=True) or []), flush=True)


if __name__ == "__main__":
    with suppress(WumpusError):
        _main()
