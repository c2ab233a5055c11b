"""What a worker has used, as its parent sees it: CPU time, time asleep and memory, with the agent's own processes.

Wall time would count what is not the agent's doing: a busy machine, a turn given to another agent, Ctrl-Z.
"""

import sys
from contextlib import suppress
from time import perf_counter

import psutil

MAX_MEMORY = 1024**3
SLEEP_FACTOR = 4  # a call may sleep this many times as long as it may compute

_LONGEST_GAP = 0.2  # between two readings; a longer one means that the parent was suspended
_READINGS_A_SEARCH = 12  # to find the agent's processes is slow, so it is done seldom unless a call is long


class Meter:
    """Each reading adds the time since the last to the call and the game that are under way."""

    def __init__(self, pid: int) -> None:
        self.processes = [psutil.Process(pid)]
        self.call_cpu = self.call_sleep = self.game_seconds = 0.0
        self.memory = 0
        self._call = self._game = self._cpu = 0.0
        self._time, self._readings = perf_counter(), 0

    def read(self, call: float, game: float) -> None:
        """`call` and `game` tell those under way from earlier ones. They are 0 if there is none."""
        is_same_call, is_same_game = call and call == self._call, game and game == self._game
        self._readings += 1
        if self._readings % (_READINGS_A_SEARCH // 4 if is_same_call else _READINGS_A_SEARCH) == 0:
            self.find_children()
        cpu, is_asleep, self.memory = 0.0, True, 0
        for process in self.processes:
            with suppress(psutil.Error), process.oneshot():
                cpu += sum(process.cpu_times()[:4])
                self.memory += process.memory_info().rss
                is_asleep &= sys.platform != "linux" or process.status() not in ("running", "stopped")
        if self.memory > MAX_MEMORY and len(self.processes) > 1 and sys.platform == "linux":
            self.memory = sum(map(_unshared_memory, self.processes))

        now = perf_counter()
        computed = max(0.0, cpu - self._cpu)
        slept = max(0.0, min(now - self._time, _LONGEST_GAP) - computed) * is_asleep
        self.call_cpu = self.call_cpu + computed if is_same_call else 0
        self.call_sleep = self.call_sleep + slept if is_same_call else 0
        self.game_seconds = self.game_seconds + (computed + slept) * bool(call) if is_same_game else 0
        self._call, self._game, self._cpu, self._time = call, game, cpu, now

    def find_children(self) -> None:
        with suppress(psutil.Error):
            self.processes[1:] = self.processes[0].children(recursive=True)

    def innermost(self) -> int:
        """The pid of the last process that the first one started, as a sandbox starts the agent's; or else its own."""
        self.processes[1:] = self.processes[0].children(recursive=True)
        return self.processes[-1].pid

    def set_paused(self, paused: bool) -> None:
        for process in self.processes:
            with suppress(psutil.Error):
                process.suspend() if paused else process.resume()
        self._time = perf_counter()


def _unshared_memory(process: psutil.Process) -> int:
    """A forked child shares its parent's pages, which must count once. Only Linux tells each one's share."""
    try:
        return int(process.memory_full_info().pss)
    except psutil.Error:
        return 0
