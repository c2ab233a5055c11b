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


def dump_stack_at_death(stack_dump: Path) -> None:
    """Have the stack written down if this process crashes, exits outright, or is about to be killed."""
    file = os.open(stack_dump, os.O_WRONLY | os.O_APPEND | os.O_CREAT)
    faulthandler.enable(file, all_threads=False)
    threading.Thread(target=_dump_when_asked, args=(file, threading.get_ident()), daemon=True).start()
    if sys.platform != "win32":
        faulthandler.register(signal.SIGUSR1, file, all_threads=False)
    plain_exit = os._exit

    def exit_with_stack_dump(status: int) -> Any:
        faulthandler.dump_traceback(file, all_threads=False)
        plain_exit(status)

    os._exit = exit_with_stack_dump


def _dump_when_asked(file: int, thread: int) -> None:
    """`faulthandler` can dump only its own thread, or all of them."""
    while not os.fstat(file).st_size:
        sleep(_POLL_SECONDS)
    frames = traceback.walk_stack(sys._current_frames()[thread])
    lines = [f'  File "{Path(frame.f_code.co_filename).as_posix()}", line {line}\n' for frame, line in frames]
    os.write(file, "".join(lines).encode(errors="replace"))
