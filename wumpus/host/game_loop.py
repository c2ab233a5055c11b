"""The program of a worker process: it loads one agent, and plays its games, calling it only through the clock.

A job is a function that takes the `GameLoop`.
"""

import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from queue import SimpleQueue
from time import perf_counter
from typing import BinaryIO, TypeVar

from wumpus.errors import WumpusError
from wumpus.game.dealing import Deal
from wumpus.game.game import Simulation, penalty
from wumpus.game.vocabulary import Action, Outcome
from wumpus.host.channels import ACTIONS, KEPT, RESETS, SCORE, SharedFiles, Tag, send_message
from wumpus.host.clock import Clock
from wumpus.host.faults import AgentError, AgentLost, Fault, FaultKind, Place
from wumpus.host.languages import language_of, load_here
from wumpus.host.pipe import PipePlayer
from wumpus.host.player import Memory, Player
from wumpus.host.processes import die_with_parent, plain_exit, redirect_output, take_over_pipes
from wumpus.host.source import Source

T = TypeVar("T")
Decide = Callable[[Simulation], Action | None]


class NeedsNewProcess(WumpusError):
    """The agent cannot start afresh in the current process."""


class GameLoop:
    """Plays one agent's games."""

    def __init__(self, player: Player, place: Place, clock: Clock, shared: SharedFiles, replies: BinaryIO) -> None:
        self.player, self.clock, self.shared = player, clock, shared
        self._replies = replies
        self.games_played = 0  # since the agent was loaded, including the game in progress
        self.decisions = 0
        self.thinking = 0.0  # the seconds that those decisions took
        self._place, self._status, self._decide = place, shared.status, player.decide
        clock.follow(player.pid)

    def send(self, news: object) -> None:
        """Send news that the parent receives at once, before the job's result."""
        send_message(self._replies, Tag.NEWS, news)

    def keep(self, part: object) -> None:
        """Send the parent a finished part of a job, such as a game or a step, so that it outlives the worker."""
        send_message(self._replies, Tag.KEPT, part)
        self._status[KEPT] += 1

    def restart(self) -> None:
        """Make sure that a newly loaded agent plays the next game."""
        if self.games_played and not self.clock.watched(self.player.restart):
            raise NeedsNewProcess
        self.games_played = 0
        self.clock.follow(self.player.pid)

    def afresh(self, play: Callable[[], T]) -> T:
        """Call `play` with a newly loaded agent, or raise `NeedsNewProcess`."""
        self.restart()
        return self.player.undoably(play)

    def reset(self, game: Simulation, deal: Deal) -> Fault | None:
        self._status[RESETS] += 1
        self.games_played += 1
        self.clock.set_limits(deal.rules)
        self._show_progress(0, 0)
        try:
            self.clock.judged(self.player.begin, deal.public, deal.seed)
        except AgentError as error:
            game.outcome = error.fault.outcome
            return error.fault
        return None

    def play(
        self, deal: Deal, decide: Decide | None = None, after_reset: Callable[[], None] | None = None
    ) -> tuple[Simulation, Fault | None]:
        game = Simulation(deal.world, deal.rules)
        if fault := self.reset(game, deal):
            return game, fault
        if after_reset:
            after_reset()
        return game, self.play_on(game, decide or self.decide)

    def play_on(self, game: Simulation, decide: Decide, action: Action | None = None) -> Fault | None:
        """Play until the game ends, and return the fault that ended it, if any.

        `action` is the latest action so far.
        """
        fault = None
        try:
            self.clock.start_budget()
            try:
                while game.outcome is None:
                    action = decide(game)
                    game.step(action)
            finally:
                self.clock.stop_budget()
            self._show_progress(game.actions, game.score - penalty(game.rules, game.outcome))
            if game.outcome is Outcome.ILLEGAL and action:
                message = f"{self.player.decider} chose `{action}`, but {game.objection}."
                place = self.clock.watched(self.player.place_of_choice, action) or self._place
                fault = Fault(FaultKind.IMPOSSIBLE_ACTION, place, message, action)
            else:
                self.clock.judged(self.player.end, game.outcome, game.score)
        except AgentError as error:
            fault, game.outcome = error.fault, error.fault.outcome
            if fault.kind is FaultKind.UNKNOWN_ACTION:
                game.actions += 1
        self._show_progress(0, 0)
        return fault

    def decide(self, game: Simulation) -> Action | None:
        self._status[ACTIONS], self._status[SCORE] = game.actions, game.score
        started = perf_counter()
        try:
            return self.clock.judged(self._decide, game.senses)
        except AgentError as error:
            if error.fault.kind is FaultKind.UNKNOWN_ACTION and not game.rules.unknown_is_illegal:
                return None
            raise
        finally:
            self.decisions += 1
            self.thinking += perf_counter() - started

    def listen(self, listening: bool) -> None:
        """Send what the agent prints to the shared output file if `listening`, and otherwise discard it."""
        self.clock.watched(self.player.listen, listening)
        redirect_output(self.shared.output if listening else None)

    def memory(self) -> Memory:
        return self.clock.watched(self.player.memory)

    def is_known_to_have_drawn(self) -> bool:
        """Whether the agent was seen to draw a random number that depends on this game's seed."""
        return self.clock.watched(self.player.drew_random)

    def uses_our_agents(self) -> bool:
        return self.clock.watched(self.player.uses_our_agents)

    def undefined_names(self) -> list[Fault]:
        return self.clock.watched(self.player.undefined_names)

    def _show_progress(self, actions: int, score: int) -> None:
        """Write the game's progress to the status. The parent scores the game from it if it has to kill the worker."""
        self._status[ACTIONS], self._status[SCORE] = actions, score


def main(folder: str) -> None:
    requests, replies = take_over_pipes()
    shared = SharedFiles(Path(folder))
    die_with_parent()
    jobs: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(requests, jobs), daemon=True).start()

    loop = None
    while True:
        try:
            if loop:
                job, arguments = pickle.loads(jobs.get())
                send_message(replies, Tag.RESULT, job(loop, *arguments))
            else:
                source, load_limit = pickle.loads(jobs.get())
                loop = _loaded(source, load_limit, shared, replies)
                send_message(replies, Tag.RESULT, list(loop.player.warnings))
        except WumpusError as error:
            send_message(replies, Tag.ERROR, error)
        except AgentLost as lost:
            send_message(replies, Tag.ERROR, lost)
            plain_exit(1)


def _loaded(source: Source, load_limit: float, shared: SharedFiles, replies: BinaryIO) -> GameLoop:
    clock = Clock(shared.status, source, load_limit)
    language = language_of(source)
    if (source.sandbox or source.forks) and not language.runs_program:
        server = PipePlayer.served(source, shared.logs)
        clock.follow(server.pid)
        player: Player = clock.watched(server.load)
    else:
        language.start_engine()
        player = clock.watched(load_here, source, shared.logs)
    loop = GameLoop(player, source.place(), clock, shared, replies)
    loop.listen(False)
    return loop


def _listen(requests: BinaryIO, jobs: SimpleQueue[bytes]) -> None:
    try:
        while True:
            jobs.put(pickle.load(requests))
    finally:  # the parent is gone
        if sys.platform != "win32":
            os.killpg(0, signal.SIGKILL)  # Kill this worker, and any processes that the agent started.
        plain_exit(1)
