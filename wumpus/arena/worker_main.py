"""The life of a worker process: load one agent, then run the jobs that the parent sends.

A job is a function that takes the `Seat`. Messages are pickled pairs of a tag and a value.
"""

import os
import pickle
import signal
import sys
import threading
from pathlib import Path
from queue import SimpleQueue
from typing import Any, BinaryIO

from wumpus.agents.loading import load
from wumpus.arena.pulse import SharedFiles
from wumpus.arena.seat import Seat
from wumpus.errors import WumpusError

NEWS, RESULT, ERROR = range(3)

_exit = os._exit  # a Python agent's process has it wrapped


def main(folder: str) -> None:
    requests, replies = _take_over_pipes()
    shared = SharedFiles(Path(folder))
    _die_with_parent()
    jobs: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(requests, jobs), daemon=True).start()

    def send(tag: int, value: object) -> None:
        replies.write(pickle.dumps((tag, value)))
        replies.flush()

    seat: Any = None
    while True:
        job, arguments = pickle.loads(jobs.get())
        try:
            if seat:
                send(RESULT, job(seat, *arguments))
                continue
            source, time_limit = arguments
            player = load(source, shared.last_words_path)
            seat = Seat(player, source.place(), time_limit, shared, lambda news: send(NEWS, news))
            seat.listen(False)
            send(RESULT, list(player.warnings))
        except WumpusError as error:
            send(ERROR, error)


def _take_over_pipes() -> tuple[BinaryIO, BinaryIO]:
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


def _die_with_parent() -> None:
    """`_listen` cannot run while an agent holds the interpreter's lock. Where the system can help, ask it to."""
    if sys.platform == "linux":
        import ctypes

        set_parent_death_signal = 1
        ctypes.CDLL(None).prctl(set_parent_death_signal, signal.SIGKILL)
