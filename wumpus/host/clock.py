"""The clock that decides, in every command, whether an agent took too long, and the meter that it reads.

A helper is a process that the agent has started.

An agent's time is the CPU time of its processes, plus the time during a call for which all of them sleep. Wall time
would include delays that the agent did not cause: a busy machine, a turn given to another agent, or Ctrl-Z.

`Clock` runs in the worker, and judges a call that has returned by its exact CPU time. `excess` runs in the parent, and
judges a call that has not returned yet. It also counts what can be seen only from outside the worker: sleep, memory,
and other processes.
"""

import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from math import inf
from pathlib import Path
from time import perf_counter
from typing import TypeVar

import psutil

from wumpus.errors import Unavailable
from wumpus.game.rules import Rules
from wumpus.host.channels import AGENT_PID, CALL, GAME, GAME_TIME, GAME_TIME_LEFT, HOST_PID, TIME_LIMIT, Status
from wumpus.host.faults import AgentError, Fault, FaultKind, Place, asleep, over_budget, timeout
from wumpus.host.processes import MAX_MEMORY
from wumpus.host.source import Source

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


SLEEP_FACTOR = 4  # a call may sleep this many times as long as it may compute
OBSERVED_FACTOR = 5  # An observed agent's time limit is multiplied by this, and its games have no time budget.
MIN_LOAD_SECONDS = 8.0  # Loading may take this long, or four times the time limit if that is more.

# The parent reads CPU time in coarse ticks, so it leaves a call that is within this many seconds of the limit for the
# worker to judge.
_GRACE = 0.05

T = TypeVar("T")
FaultAt = Callable[[Place], Fault]


def load_seconds(time_limit: float) -> float:
    return max(MIN_LOAD_SECONDS, 4 * time_limit)


class Clock:
    def __init__(self, status: "memoryview[float]", source: Source, load_limit: float) -> None:
        self._status, self._place, self._is_observed = status, source.place(), source.observed
        self._load_limit = self._limit = load_limit
        self._cpu, self._is_apart = time.process_time, False
        self._calls, self._is_isolated = count(1), bool(source.sandbox)
        self._has_budget, self._cpu_after_call = False, 0.0
        status[HOST_PID] = status[AGENT_PID] = os.getpid()

    def follow(self, pid: int | None) -> None:
        """If the agent runs in a process of its own, measure the CPU time of that process from now on."""
        if pid and pid != self._status[AGENT_PID]:
            self._status[AGENT_PID], self._cpu, self._is_apart = pid, _cpu_clock(pid), True

    def set_limits(self, rules: Rules) -> None:
        self._limit = OBSERVED_FACTOR * rules.time_limit if self._is_observed else rules.time_limit
        self._status[GAME_TIME] = inf if self._is_observed else rules.game_time or inf

    def start_budget(self) -> None:
        """Start a game's time budget. The calls from now on are that game's decisions."""
        self._status[GAME_TIME_LEFT], self._status[GAME] = self._status[GAME_TIME], next(self._calls)
        self._has_budget, self._cpu_after_call = self._status[GAME_TIME] < inf, self._cpu()

    def stop_budget(self) -> None:
        self._status[GAME], self._has_budget = 0, False

    def judged(self, function: Callable[..., T], *arguments: object) -> T:
        """Call the agent. If the call takes too long, raise `AgentError`, whatever the call returned or raised."""
        status, limit, before = self._status, self._limit, self._cpu()
        status[TIME_LIMIT] = limit
        status[CALL] = next(self._calls)
        try:
            return function(*arguments)
        except AgentError as error:
            if error.fault.kind is FaultKind.UNAVAILABLE and not self._is_isolated:
                limit = inf
                raise Unavailable(str(error.fault)) from None
            raise
        finally:
            status[CALL] = 0
            after = self._cpu()
            if after - before > limit:
                raise AgentError(timeout(self._place, limit))
            if self._has_budget:
                self._book(before, after)

    def watched(self, function: Callable[..., T], *arguments: object) -> T:
        """Do work that may run the agent's code but is not part of a game. The time limit for loading applies."""
        status = self._status
        game, status[GAME] = status[GAME], 0
        status[TIME_LIMIT], status[CALL] = self._load_limit, next(self._calls)
        try:
            return function(*arguments)
        finally:
            status[CALL], status[GAME] = 0, game
            if self._is_apart:
                self._cpu_after_call = self._cpu()

    def _book(self, before: float, after: float) -> None:
        """Subtract a call's CPU time from the game's budget.

        The CPU time of another process is reported a little late. All of that process's time is the agent's, so it is
        counted from the end of the previous call rather than from the start of this call.
        """
        self._status[GAME_TIME_LEFT] -= after - (self._cpu_after_call if self._is_apart else before)
        self._cpu_after_call = after
        if self._status[GAME_TIME_LEFT] < 0:
            raise AgentError(over_budget(self._place, self._status[GAME_TIME]))


def excess(status: Status, meter: Meter) -> FaultAt | None:
    """If the agent was over a limit when the meter read this status, return a function that makes the fault."""
    limit = status.time_limit
    if meter.call_cpu > limit + _GRACE:
        return lambda place: timeout(place, limit)
    if meter.call_sleep > SLEEP_FACTOR * limit:
        return lambda place: asleep(place, SLEEP_FACTOR * limit)
    if status.call and status.game and meter.unbooked_game_time > status.game_time_left + _GRACE:
        return lambda place: over_budget(place, status.game_time)
    if meter.memory > meter.max_memory:
        message = f"the agent took more than {meter.max_memory >> 20} MiB of memory."
        return lambda place: Fault(FaultKind.MEMORY, place, message)
    return None


def _cpu_clock(pid: int) -> Callable[[], float]:
    """Return a function that reads a process's CPU time. After the process ends, it repeats its last reading."""
    seconds = 0.0

    def read() -> float:
        nonlocal seconds
        with suppress(OSError, psutil.Error):
            if sys.platform == "linux":
                seconds = time.clock_gettime(~pid << 3 | 2)  # This is the id that C's clock_getcpuclockid gives.
            else:
                seconds = sum(psutil.Process(pid).cpu_times()[:2])
        return seconds

    return read
