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
from wumpus.host import languages
from wumpus.host.channels import ACTIONS, RESETS, SCORE, Messages, SharedFiles, Tag
from wumpus.host.clock import Clock
from wumpus.host.faults import AgentError, AgentLost, Fault, FaultKind, Place
from wumpus.host.player import FactChanges, Memory, Player
from wumpus.host.processes import die_with_parent, redirect_output, take_over_pipes
from wumpus.host.source import Source

T = TypeVar("T")
Decide = Callable[[Simulation], Action | None]


class NeedsNewProcess(WumpusError):
    """The agent cannot start afresh in the current process."""


class GameLoop:
    """Plays one agent's games."""

    def __init__(self, player: Player, place: Place, clock: Clock, shared: SharedFiles, parent: Messages) -> None:
        self.player, self.clock, self.shared = player, clock, shared
        self.send, self.keep = parent.send_news, parent.keep
        self.games_played = 0  # since the agent was loaded, including the game in progress
        self.decisions = 0
        self.thinking = 0.0  # the seconds that those decisions took
        self._place, self._status, self._decide = place, shared.status, player.decide
        self._follow_agent()

    def restart(self) -> None:
        """Make sure that a newly loaded agent plays the next game."""
        if self.games_played and not self.clock.watched(self.player.restart):
            raise NeedsNewProcess
        self.games_played = 0
        self._follow_agent()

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
                fault = Fault(FaultKind.IMPOSSIBLE_ACTION, self._place_of_choice(action), message, action)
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

    def fact_changes(self, from_nothing: bool) -> FactChanges | None:
        return self.player.fact_changes(from_nothing)

    def is_known_to_have_drawn(self) -> bool:
        """Whether the agent was seen to draw a random number that depends on this game's seed."""
        return self.clock.watched(self.player.drew_random)

    def uses_our_agents(self) -> bool:
        return self.clock.watched(self.player.uses_our_agents)

    def undefined_names(self) -> list[Fault]:
        return self.clock.watched(self.player.undefined_names)

    def _follow_agent(self) -> None:
        if self.player.pid:
            self.clock.follow(self.player.pid)

    def _place_of_choice(self, action: Action) -> Place:
        return self.clock.watched(self.player.place_of_choice, action) or self._place

    def _show_progress(self, actions: int, score: int) -> None:
        """Write the game's progress to the status. The parent scores the game from it if it has to kill the worker."""
        self._status[ACTIONS], self._status[SCORE] = actions, score


_exit = os._exit  # Keep the original, because `dump_stack_when_needed` wraps `os._exit` in a Python agent's process.


def main(folder: str) -> None:
    requests, replies = take_over_pipes()
    shared = SharedFiles(Path(folder))
    die_with_parent()
    jobs: SimpleQueue[bytes] = SimpleQueue()
    threading.Thread(target=_listen, args=(requests, jobs), daemon=True).start()

    parent, loop = Messages(replies, shared.status), None
    while True:
        try:
            if loop:
                job, arguments = pickle.loads(jobs.get())
                parent.send(Tag.RESULT, job(loop, *arguments))
            else:
                source, load_limit = pickle.loads(jobs.get())
                loop = _loaded(source, load_limit, shared, parent)
                parent.send(Tag.RESULT, list(loop.player.warnings))
        except WumpusError as error:
            parent.send(Tag.ERROR, error)
        except AgentLost as lost:
            parent.send(Tag.ERROR, lost)
            _exit(1)


def _loaded(source: Source, load_limit: float, shared: SharedFiles, parent: Messages) -> GameLoop:
    clock = Clock(shared.status, source, load_limit)
    engine = languages.start(source, shared.logs)
    if isinstance(engine, Player) and engine.pid:
        clock.follow(engine.pid)
    loop = GameLoop(clock.watched(engine.load), source.place(), clock, shared, parent)
    loop.listen(False)
    return loop


def _listen(requests: BinaryIO, jobs: SimpleQueue[bytes]) -> None:
    try:
        while True:
            jobs.put(pickle.load(requests))
    finally:  # the parent is gone
        if sys.platform != "win32":
            os.killpg(0, signal.SIGKILL)  # Kill this worker, and any processes that the agent started.
        _exit(1)
