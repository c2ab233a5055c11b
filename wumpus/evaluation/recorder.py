"""Records games as they are played, for `--record`, where the agent may not be asked for a decision twice."""

import os
import pickle
import threading
from collections.abc import Callable
from typing import BinaryIO

from wumpus.agents.source import Source
from wumpus.errors import WumpusError
from wumpus.workers.recording import Recording


class Recorder:
    """Passes each finished game to `on_game`. If `store`, an empty file, is given, games can be read back later."""

    def __init__(self, on_game: Callable[[Source, int, Recording], None], store: BinaryIO | None = None) -> None:
        self._on_game, self._store = on_game, store
        self._offsets: dict[tuple[str, int], int] = {}
        self._lock = threading.Lock()

    def add(self, source: Source, game: int, recording: Recording) -> None:
        with self._lock:
            self._on_game(source, game, recording)
            if self._store:
                try:
                    self._offsets[source.name, game] = self._store.seek(0, os.SEEK_END)
                    pickle.dump(recording, self._store)
                    self._store.flush()
                except OSError as error:
                    raise WumpusError(f"Cannot keep the games for the report: {error.strerror}.") from None

    def recording(self, source: Source, game: int) -> Recording:
        assert self._store
        self._store.seek(self._offsets[source.name, game])
        recording: Recording = pickle.load(self._store)
        return recording
