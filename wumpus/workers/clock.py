"""The clock that decides, in every command, whether an agent took too long.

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
from typing import TypeVar

import psutil

from wumpus.agents.faults import AgentError, Fault, FaultKind, Place, asleep, over_budget, timeout
from wumpus.agents.source import Source
from wumpus.game.rules import Rules
from wumpus.workers.meter import Meter
from wumpus.workers.status import AGENT_PID, CALL, GAME, GAME_TIME, GAME_TIME_LEFT, HOST_PID, TIME_LIMIT, Status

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
        self._calls = count(1)
        self._has_budget, self._cpu_after_call = False, 0.0
        status[HOST_PID] = status[AGENT_PID] = os.getpid()

    def follow(self, pid: int) -> None:
        """Measure the CPU time of this process from now on, because the agent runs in it."""
        if pid != self._status[AGENT_PID]:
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
