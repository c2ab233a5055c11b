"""What a worker sends its parent: pickled pairs of a tag and a value."""

import pickle
import threading
from contextlib import suppress
from queue import SimpleQueue
from typing import IO, Any

from wumpus.workers.status import KEPT


class Tag:
    """The tags are plain numbers, which are quicker to pickle than an enum."""

    RESULT, ERROR, NEWS, KEPT = range(4)


class Messages:
    """The worker's end of the pipe."""

    def __init__(self, pipe: IO[bytes], status: "memoryview[float]") -> None:
        self._pipe, self._status = pipe, status

    def send(self, tag: int, value: object) -> None:
        self._pipe.write(pickle.dumps((tag, value)))
        self._pipe.flush()

    def send_news(self, news: object) -> None:
        """Send news that the parent receives at once, before the job's result."""
        self.send(Tag.NEWS, news)

    def keep(self, part: object) -> None:
        """Send the parent a finished part of a job, such as a game or a step, so that it outlives the worker."""
        self.send(Tag.KEPT, part)
        self._status[KEPT] += 1


class Inbox:
    """The parent's end of the pipe. None is put into `messages` when the pipe ends."""

    def __init__(self, pipe: IO[bytes]) -> None:
        self.messages: SimpleQueue[tuple[int, Any] | None] = SimpleQueue()
        self.kept: list[Any] = []
        self._reader = threading.Thread(target=self._read, args=(pipe,), daemon=True)
        self._reader.start()

    def wait_for_end(self) -> None:
        """Read what is left in the pipe, once the worker is dead."""
        self._reader.join(10)

    def _read(self, pipe: IO[bytes]) -> None:
        with pipe, suppress(Exception):  # Any error in reading the messages is treated as the end of the worker.
            while True:
                tag, value = pickle.load(pipe)
                if tag == Tag.KEPT:
                    self.kept.append(value)
                else:
                    self.messages.put((tag, value))
        self.messages.put(None)
