"""The game loop. It runs inside a worker, and calls the agent only through the clock."""

from collections.abc import Callable
from time import perf_counter

from wumpus.agents.faults import AgentError, Fault, FaultKind, Place
from wumpus.agents.player import (
    FactChanges,
    InOtherProcess,
    Inspectable,
    KnowledgeBase,
    Memory,
    Player,
    Printing,
    Restartable,
)
from wumpus.agents.processes import redirect_output
from wumpus.errors import WumpusError
from wumpus.game.dealing import Deal
from wumpus.game.game import Simulation
from wumpus.game.vocabulary import Action, Outcome
from wumpus.workers.clock import Clock
from wumpus.workers.messages import Messages
from wumpus.workers.shared_files import SharedFiles
from wumpus.workers.status import ACTIONS, GAMES_BEFORE, HAS_FIRED

Decide = Callable[[Simulation], Action | None]


class NeedsNewProcess(WumpusError):
    """The agent cannot start afresh in the current process."""


class GameLoop:
    """Plays one agent's games. If the player lacks a capability, the method for it returns an empty result."""

    def __init__(self, player: Player, place: Place, clock: Clock, shared: SharedFiles, parent: Messages) -> None:
        self.player, self.clock, self.shared = player, clock, shared
        self.send, self.keep = parent.send_news, parent.keep
        self.games_played = 0  # since the agent was loaded, including the game in progress
        self.decisions = 0
        self.thinking = 0.0  # the seconds that those decisions took
        self._place, self._status, self._decide = place, shared.status, player.decide
        self._inspected = player if isinstance(player, Inspectable) else None
        self._follow_agent()

    def restart(self) -> None:
        """Make sure that a newly loaded agent plays the next game."""
        self._status[GAMES_BEFORE] = 0
        if self.games_played and not (isinstance(self.player, Restartable) and self.clock.watched(self.player.restart)):
            raise NeedsNewProcess
        self.games_played = 0
        self._follow_agent()

    def reset(self, game: Simulation, deal: Deal) -> Fault | None:
        self._status[GAMES_BEFORE] = self.games_played
        self.games_played += 1
        self.clock.set_limits(deal.rules)
        self._show_progress(0, False)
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
            self._show_progress(game.actions, not game.has_arrow)
            if game.outcome is Outcome.ILLEGAL and action:
                message = f"{self.player.decider} chose `{action}`, but {game.objection}."
                fault = Fault(FaultKind.IMPOSSIBLE_ACTION, self._place_of_choice(action), message, action)
            else:
                self.clock.judged(self.player.end, game.outcome, game.score)
        except AgentError as error:
            fault, game.outcome = error.fault, error.fault.outcome
            if fault.kind is FaultKind.UNKNOWN_ACTION:
                game.actions += 1
        self._show_progress(0, False)
        return fault

    def decide(self, game: Simulation) -> Action | None:
        self._status[ACTIONS], self._status[HAS_FIRED] = game.actions, not game.has_arrow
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
        if isinstance(self.player, Printing):
            self.clock.watched(self.player.listen, listening)
        redirect_output(self.shared.output if listening else None)

    def memory(self) -> Memory:
        return self.clock.watched(self._inspected.memory) if self._inspected else []

    def fact_changes(self, from_nothing: bool) -> FactChanges | None:
        return self.player.fact_changes(from_nothing) if isinstance(self.player, KnowledgeBase) else None

    def is_known_to_have_drawn(self) -> bool:
        """Whether the agent was seen to draw a random number that depends on this game's seed."""
        return bool(self._inspected and self.clock.watched(self._inspected.drew_random))

    def uses_our_agents(self) -> bool:
        return bool(self._inspected and self.clock.watched(self._inspected.uses_our_agents))

    def undefined_names(self) -> list[Fault]:
        return self.clock.watched(self._inspected.undefined_names) if self._inspected else []

    def _follow_agent(self) -> None:
        if isinstance(self.player, InOtherProcess):
            self.clock.follow(self.player.pid)

    def _place_of_choice(self, action: Action) -> Place:
        return self.clock.watched(self._inspected.place_of_choice, action) if self._inspected else self._place

    def _show_progress(self, actions: int, has_fired: bool) -> None:
        """Write the game's progress to the status. The parent scores the game from it if it has to kill the worker."""
        self._status[ACTIONS], self._status[HAS_FIRED] = actions, has_fired
