"""Where a Python agent is in its code when its process ends."""

import faulthandler
import os
import signal
import sys
import threading
import traceback
from pathlib import Path
from time import sleep
from typing import Any

_POLL_SECONDS = 0.05


class StackDump:
    """Writes the stack to a file if this process crashes, calls `os._exit`, or is about to be killed."""

    def __init__(self, path: Path) -> None:
        file = self._file = os.open(path, os.O_WRONLY | os.O_APPEND | os.O_CREAT)
        faulthandler.enable(file, all_threads=False)
        if sys.platform != "win32":
            faulthandler.register(signal.SIGUSR1, file, all_threads=False)
        plain_exit = os._exit

        def exit_with_stack_dump(status: int) -> Any:
            faulthandler.dump_traceback(file, all_threads=False)
            plain_exit(status)

        os._exit = exit_with_stack_dump
        self.start_watching()

    def start_watching(self) -> None:
        self._stop = threading.Event()
        self._watcher = threading.Thread(target=self._dump_when_asked, args=(threading.get_ident(),), daemon=True)
        self._watcher.start()

    def stop_watching(self) -> None:
        self._stop.set()
        self._watcher.join()
        # The operating system's thread ends a moment after `join` returns.
        while Path(f"/proc/self/task/{self._watcher.native_id}").exists():
            sleep(0.001)

    def _dump_when_asked(self, thread: int) -> None:
        """Wait for the parent's request, and then write the stack of the agent's thread.

        `faulthandler` cannot do this: it dumps either the calling thread or all threads.
        """
        while not os.fstat(self._file).st_size:
            if self._stop.wait(_POLL_SECONDS):
                return
        frames = traceback.walk_stack(sys._current_frames()[thread])
        lines = [f'  File "{Path(frame.f_code.co_filename).as_posix()}", line {line}\n' for frame, line in frames]
        os.write(self._file, "".join(lines).encode(errors="replace"))
