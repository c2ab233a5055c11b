"""Outlines of Prolog files, by SWI-Prolog's own reader. That needs a process, which runs this module."""

import json
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from wumpus.errors import WumpusError

Items = list[list[str]]  # as prolog/harness/outline.pl gives them

_MOST_SECONDS = 120


def read_items(texts: dict[Path, str]) -> dict[Path, Items]:
    """A file that brings the reader down is left out. Without SWI-Prolog all are, and loading will say so."""
    found: dict[Path, Items] = {}
    waiting = list(texts)
    while waiting:
        request = json.dumps([(path.absolute().as_posix(), texts[path]) for path in waiting]).encode()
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
    from wumpus.agents.prolog import bridge

    bridge.load_harness("outline.pl")
    print("ready", flush=True)
    for path, text in json.load(sys.stdin):
        print(json.dumps(bridge.call("wumpus_outline", "outline", path, text, answers=True) or []), flush=True)


if __name__ == "__main__":
    with suppress(WumpusError):
        _main()
