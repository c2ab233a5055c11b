"""The numbers in shared memory that tell a worker's parent what the worker is doing, even if it hangs or has died."""

from typing import NamedTuple


class Status(NamedTuple):
    """A worker writes `call` last, and its parent reads `call` first, so the other numbers belong to that call."""

    call: float  # the serial number of the call to the agent that is under way; 0 between calls
    time_limit: float  # that call's time limit; 0 until the agent begins to load
    game: float  # a serial number for the game whose decisions are being made; 0 at other times
    game_time: float  # that game's budget of seconds
    game_time_left: float  # the budget, less the CPU time of the decisions that have been made
    actions: float  # so far in this game
    has_fired: float
    games_before: float  # the number of games that the agent played between its loading and this game
    kept: float  # the number of results that the job has kept
    host_pid: float  # the id of the process that runs the game loop
    agent_pid: float  # the id of the agent's process, which is `host_pid` unless the agent is behind a pipe


# The index of each number in the shared memory.
(CALL, TIME_LIMIT, GAME, GAME_TIME, GAME_TIME_LEFT, ACTIONS, HAS_FIRED, GAMES_BEFORE, KEPT, HOST_PID, AGENT_PID) = (
    range(len(Status._fields))
)
