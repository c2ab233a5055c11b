"""The parent's readings of the time and memory that a worker and its child processes use. `clock.py` judges by them.

A helper is a process that the agent has started.
"""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from time import perf_counter

import psutil

from wumpus.agents.processes import MAX_MEMORY
from wumpus.workers.status import Status

_LONGEST_GAP = 0.2  # A longer time between two readings, in seconds, means that the parent was suspended.
_READINGS_A_SEARCH = 12  # Searching for the agent's processes is slow, so it is done seldom unless a call is long.


class Meter:
    """Each reading adds the time that was used since the last reading to the current call and the current game."""

    def __init__(self, pid: int, look: Callable[[], Status], max_memory: int = MAX_MEMORY) -> None:
        self.processes, self._look = [psutil.Process(pid)], look
        self.call_cpu = self.call_sleep = 0.0
        self.memory, self.max_memory = 0, max_memory
        self._cpu = self._helpers_cpu = self._sleep = 0.0  # totals since the worker started
        self._last_read: dict[psutil.Process, tuple[float, bool]] = {}  # its CPU time, and whether it is a helper
        self._ended_cpu = self._ended_helpers_cpu = 0.0  # what the processes that have ended were last seen to use
        self._unseen_in_game = self._own_call_cpu = 0.0  # the worker's clock sees neither sleep nor the helpers
        self._call = self._game = 0.0  # at the last reading
        self._time, self._readings = perf_counter(), 0

    @property
    def used_seconds(self) -> float:
        return self._cpu + self._sleep

    @property
    def unbooked_game_time(self) -> float:
        """The agent's time in this game that the worker has not taken from the budget."""
        return self._unseen_in_game + self._own_call_cpu

    def read(self) -> Status:
        """Take a reading, and return the worker's status. Its `call` is 0 unless one call lasted the whole reading."""
        status = self._look()
        self._readings += 1
        is_long = status.call and status.call == self._call
        is_due = self._readings % (_READINGS_A_SEARCH // 4 if is_long else _READINGS_A_SEARCH) == 0
        if is_due or status.agent_pid not in [0, *(process.pid for process in self.processes)]:
            self.find_children()
        computed, helpers_computed = self._read_usage(status)
        is_asleep = bool(status.call) and self._all_asleep()
        if self._look().call != status.call:
            status, is_asleep = status._replace(call=0), False

        now = perf_counter()
        slept = max(0.0, min(now - self._time, _LONGEST_GAP) - computed) if is_asleep else 0
        self._sleep += slept
        if status.call and status.call == self._call:
            self.call_cpu += computed
            self.call_sleep += slept
            self._own_call_cpu += max(0.0, computed - helpers_computed)
        else:
            self.call_cpu = self.call_sleep = self._own_call_cpu = 0
        if status.game and status.game == self._game:
            self._unseen_in_game += slept + helpers_computed
        elif status.game:
            self._unseen_in_game, self._game = 0, status.game
        self._call, self._time = status.call, now
        return status

    def find_children(self) -> None:
        with suppress(psutil.Error):
            self.processes[1:] = self.processes[0].children(recursive=True)

    def set_paused(self, paused: bool) -> None:
        for process in self.processes:
            with suppress(psutil.Error):
                process.suspend() if paused else process.resume()
        self._time = perf_counter()

    def _read_usage(self, status: Status) -> tuple[float, float]:
        """The CPU time since the last reading: that of all the processes, and that of the helpers alone."""
        read: dict[psutil.Process, tuple[float, bool]] = {}
        sizes: dict[psutil.Process, int] = {}
        of_ended_children = 0.0
        for process in self.processes:
            with suppress(psutil.Error), process.oneshot():
                user, system, *others = process.cpu_times()
                of_ended_children += sum(others[:2])
                is_helper = process.pid not in (status.host_pid, status.agent_pid)
                read[process] = user + system, is_helper
                if process.pid == status.agent_pid or is_helper:
                    sizes[process] = process.memory_info().rss
        self._note_ended(read)
        # Linux reports the whole time of a child that has ended. macOS and Windows report none, and there the last
        # reading of the child stands. Neither figure can be too high, so the larger one is the better.
        cpu = sum(seconds for seconds, _ in read.values()) + max(of_ended_children, self._ended_cpu)
        helpers_cpu = sum(seconds for seconds, is_helper in read.values() if is_helper)
        helpers_cpu += max(of_ended_children, self._ended_helpers_cpu)
        self.memory = sum(sizes.values())
        if self.memory > self.max_memory and len(sizes) > 1 and sys.platform == "linux":
            self.memory = sum(map(_unshared_memory, sizes))
        new = max(0.0, cpu - self._cpu), max(0.0, helpers_cpu - self._helpers_cpu)
        self._cpu, self._helpers_cpu = max(cpu, self._cpu), max(helpers_cpu, self._helpers_cpu)
        return new

    def _note_ended(self, read: dict[psutil.Process, tuple[float, bool]]) -> None:
        """Keep the CPU time of each process that was in the last reading, and is not in this one."""
        for process, (seconds, is_helper) in self._last_read.items():
            if process not in read:
                self._ended_cpu += seconds
                self._ended_helpers_cpu += seconds if is_helper else 0
        self._last_read = read

    def _all_asleep(self) -> bool:
        """A thread that waits for a core is not asleep. Only Linux tells waiting and sleeping apart.

        The worker is checked both first and last. If it slept both times within one call, then no answer from the
        agent's process was waiting for it.
        """
        return sys.platform != "linux" or all(_is_asleep(each.pid) for each in [*self.processes, self.processes[0]])


def _is_asleep(pid: int) -> bool:
    try:
        threads = [Path(entry.path, "stat").read_bytes() for entry in os.scandir(f"/proc/{pid}/task")]
    except OSError:
        return not psutil.pid_exists(pid)
    return all(stat.rpartition(b") ")[2].startswith((b"S", b"Z")) for stat in threads)


def _unshared_memory(process: psutil.Process) -> int:
    """A forked child shares its parent's pages, which must count once. Only Linux tells each process's share."""
    try:
        return int(process.memory_full_info().pss)
    except psutil.Error:
        return 0
