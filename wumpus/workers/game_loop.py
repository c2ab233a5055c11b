"""The game loop. It runs inside a worker, next to the agent."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import inf
from time import perf_counter, process_time

from wumpus.agents.faults import AgentError, Fault, FaultKind, Place, over_budget, timeout
from wumpus.agents.player import Player
from wumpus.errors import WumpusError
from wumpus.game.dealing import Deal
from wumpus.game.game import Simulation
from wumpus.game.vocabulary import Action, Outcome
from wumpus.workers.status import ACTIONS, GAME, GAME_TIME, HAS_ARROW, STARTED, SharedFiles

Decide = Callable[[Simulation], Action | None]


class NeedsNewProcess(WumpusError):
    """The agent's state cannot be put back in this one."""


class GameLoop:
    """Plays one agent's games. Every call is judged by its CPU time, and shows in the status for the parent."""

    def __init__(
        self, player: Player, place: Place, time_limit: float, shared: SharedFiles, send: Callable[[object], None]
    ) -> None:
        self.player = player
        self.shared = shared
        self.send = send  # a message for the parent, ahead of the job's result
        self.decisions = 0
        self.thinking = 0.0  # seconds, in those decisions
        self._place, self._time_limit, self._status = place, time_limit, shared.status
        self._decide = player.decide
        self._has_snapshot = self.has_played = False
        self._seconds_left = inf  # of this game's budget

    def start_over(self) -> None:
        """Bring the agent back to just after loading. The first call must come before any game."""
        if not self.has_played and not self._has_snapshot:
            self.player.take_snapshot()
            self._has_snapshot = True
        elif self.has_played and not (self._has_snapshot and self.player.restore_snapshot()):
            raise NeedsNewProcess
        self.has_played = False

    def reset(self, game: Simulation, deal: Deal) -> Fault | None:
        self.has_played = True
        try:
            self._timed(game, self.player.begin, deal.public, deal.seed)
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
        """Play until the game ends; `action` was its last so far. The result is the fault that ended it, if any."""
        self._status[GAME], self._status[GAME_TIME] = perf_counter(), game.rules.game_time or 0
        self._seconds_left = game.rules.game_time or inf
        try:
            while game.outcome is None:
                action = decide(game)
                game.step(action)
            if game.outcome is Outcome.ILLEGAL and action:
                message = f"{self.player.decider} chose `{action}`, but {game.objection}."
                return Fault(FaultKind.IMPOSSIBLE_ACTION, self.player.place_of_choice(action), message, action)
            self._timed(game, self.player.end, game.score)
        except AgentError as error:
            game.actions += error.fault.kind is FaultKind.UNKNOWN_ACTION
            game.outcome = error.fault.outcome
            return error.fault
        finally:
            self._status[GAME] = 0
        return None

    def decide(self, game: Simulation) -> Action | None:
        status = self._status
        status[ACTIONS] = game.actions
        status[HAS_ARROW] = game.has_arrow
        status[STARTED] = started = perf_counter()
        cpu = process_time()
        try:
            return self._decide(game.senses)
        finally:
            status[STARTED] = 0
            cpu = process_time() - cpu
            self.decisions += 1
            self.thinking += perf_counter() - started
            self._seconds_left -= cpu
            if cpu > self._time_limit:  # late, but back before the parent came to kill it
                raise AgentError(timeout(self._place, self._time_limit))
            if self._seconds_left < 0:
                raise AgentError(over_budget(self._place, status[GAME_TIME]))

    @contextmanager
    def watched(self) -> Iterator[None]:
        """For work that is no decision, but has the same limits."""
        self._status[STARTED] = perf_counter()
        try:
            yield
        finally:
            self._status[STARTED] = 0

    def listen(self, listening: bool) -> None:
        """Send what the agent prints to the shared file, or nowhere."""
        self.player.listen(listening)
        self.player.redirect_output(self.shared.output if listening else None)

    def _timed(self, game: Simulation, call: Callable[..., None], *arguments: object) -> None:
        status = self._status
        status[ACTIONS] = game.actions
        status[HAS_ARROW] = game.has_arrow
        status[STARTED], cpu = perf_counter(), process_time()
        try:
            call(*arguments)
        finally:
            status[STARTED] = 0
        if process_time() - cpu > self._time_limit:
            raise AgentError(timeout(self._place, self._time_limit))
