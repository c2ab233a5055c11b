"""The main program of a worker process: load one agent, and then run the jobs that the parent sends.

A job is a function that takes the `GameLoop`.
"""

import os
import pickle
import signal
import sys
import threading
from pathlib import Path
from queue import SimpleQueue
from typing import BinaryIO

from wumpus.agents import loading
from wumpus.agents.faults import AgentLost
from wumpus.agents.player import InOtherProcess
from wumpus.agents.processes import die_with_parent, take_over_pipes
from wumpus.agents.source import Source
from wumpus.errors import WumpusError
from wumpus.workers.clock import Clock
from wumpus.workers.game_loop import GameLoop
from wumpus.workers.messages import Messages, Tag
from wumpus.workers.shared_files import SharedFiles

_exit = os._exit  # Keep the original, because `StackDump` wraps `os._exit` in a Python agent's process.


def main(folder: str) -> None:
    requests, replies = take_over_pipes()
    shared = SharedFiles(Path(folder))
    die_with_parent()
    jobs: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(requests, jobs), daemon=True).start()

    parent, loop = Messages(replies, shared.status), None
    while True:
        try:
            if loop:
                job, arguments = pickle.loads(jobs.get())
                parent.send(Tag.RESULT, job(loop, *arguments))
            else:
                source, load_limit = pickle.loads(jobs.get())
                loop = _loaded(source, load_limit, shared, parent)
                parent.send(Tag.RESULT, list(loop.player.warnings))
        except WumpusError as error:
            parent.send(Tag.ERROR, error)
        except AgentLost as lost:
            parent.send(Tag.ERROR, lost)
            _exit(1)


def _loaded(source: Source, load_limit: float, shared: SharedFiles, parent: Messages) -> GameLoop:
    clock = Clock(shared.status, source, load_limit)
    engine = loading.start(source, shared.logs)
    if isinstance(engine, InOtherProcess):
        clock.follow(engine.pid)
    loop = GameLoop(clock.watched(engine.load), source.place(), clock, shared, parent)
    loop.listen(False)
    return loop


def _listen(requests: BinaryIO, jobs: SimpleQueue[bytes]) -> None:
    try:
        while True:
            jobs.put(pickle.load(requests))
    finally:  # the parent is gone
        if sys.platform != "win32":
            os.killpg(0, signal.SIGKILL)  # Kill this worker, and any processes that the agent started.
        _exit(1)
