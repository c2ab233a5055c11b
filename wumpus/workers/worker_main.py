"""The life of a worker process: start the language's engine, load one agent, then run the jobs that the parent sends.

A job is a function that takes the `GameLoop`. Messages are pickled pairs of a tag and a value.
"""

import os
import pickle
import signal
import sys
import threading
from pathlib import Path
from queue import SimpleQueue
from typing import BinaryIO

from wumpus.agents.loading import load, start_engine
from wumpus.errors import WumpusError
from wumpus.workers.game_loop import GameLoop
from wumpus.workers.status import SharedFiles

NEWS, RESULT, ERROR = range(3)

_exit = os._exit  # a Python agent's process has it wrapped


def main(folder: str) -> None:
    requests, replies = take_over_pipes()
    shared = SharedFiles(Path(folder))
    die_with_parent()
    jobs: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(requests, jobs), daemon=True).start()

    def send(tag: int, value: object) -> None:
        replies.write(pickle.dumps((tag, value)))
        replies.flush()

    try:
        start_engine(pickle.loads(jobs.get()))
        send(RESULT, None)
        source, time_limit = pickle.loads(jobs.get())
        player = load(source, shared.logs)
        loop = GameLoop(player, source.place(), time_limit, shared, lambda news: send(NEWS, news))
        loop.listen(False)
        send(RESULT, list(player.warnings))
    except WumpusError as error:
        send(ERROR, error)
    while True:
        job, arguments = pickle.loads(jobs.get())
        try:
            send(RESULT, job(loop, *arguments))
        except WumpusError as error:
            send(ERROR, error)


def take_over_pipes() -> tuple[BinaryIO, BinaryIO]:
    """Move the pipes out of the agent's reach. It reads nothing, and prints to the shared file, which is fd 2."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    return requests, replies


def _listen(requests: BinaryIO, jobs: SimpleQueue[bytes]) -> None:
    try:
        while True:
            jobs.put(pickle.load(requests))
    finally:  # the parent is gone
        if sys.platform != "win32":
            os.killpg(0, signal.SIGKILL)  # with any processes that the agent started
        _exit(1)


def die_with_parent() -> None:
    """`_listen` cannot run while an agent holds the interpreter's lock. Where the system can help, ask it to."""
    if sys.platform == "linux":
        import ctypes

        set_parent_death_signal = 1
        ctypes.CDLL(None).prctl(set_parent_death_signal, signal.SIGKILL)
