"""The game loop. It runs inside a worker, next to the agent."""

import os
from collections.abc import Callable
from time import perf_counter

from wumpus.agents.player import Fault, Player
from wumpus.arena.pulse import ACTIONS, HAS_ARROW, STARTED, SharedFiles
from wumpus.cave.dealing import Deal
from wumpus.cave.game import Game
from wumpus.cave.words import Action, Outcome

Decide = Callable[[Game], Action | None]


def late_message(place: str, time_limit: float) -> str:
    return f"{place}: no answer within {time_limit:g} s. Is there an endless loop?"


class Seat:
    """Where an agent sits to play. Every call to it is timed, and shows in the pulse that the parent watches."""

    def __init__(
        self, player: Player, place: str, time_limit: float, shared: SharedFiles, send: Callable[[object], None]
    ) -> None:
        self.player = player
        self.shared = shared
        self.send = send  # a message for the parent, ahead of the job's result
        self.decisions = 0
        self.thinking = 0.0  # seconds, in those decisions
        self._place, self._time_limit, self._pulse = place, time_limit, shared.pulse
        self._decide = player.decide
        self._nowhere = os.open(os.devnull, os.O_WRONLY)

    def play(
        self, deal: Deal, decide: Decide | None = None, after_reset: Callable[[], None] | None = None
    ) -> tuple[Game, Fault | None]:
        game = Game(deal.world, deal.rules)
        try:
            self._timed(game, self.player.begin, deal.public, deal.seed)
        except Fault as fault:
            game.outcome = fault.outcome
            return game, fault
        if after_reset:
            after_reset()
        return game, self.play_on(game, decide or self.decide)

    def play_on(self, game: Game, decide: Decide, action: Action | None = None) -> Fault | None:
        """Play until the game ends; `action` was its last so far. The result is the fault that ended it, if any."""
        try:
            while game.outcome is None:
                action = decide(game)
                game.step(action)
            if game.outcome is Outcome.ILLEGAL and action:
                return Fault(game.outcome, f"{self.player.chooser(action)} chose `{action}`, but {game.objection}.")
            self._timed(game, self.player.end, game.score)
        except Fault as fault:
            game.actions += fault.answer is not None
            game.outcome = fault.outcome
            return fault
        return None

    def decide(self, game: Game) -> Action | None:
        pulse = self._pulse
        pulse[ACTIONS] = game.actions
        pulse[HAS_ARROW] = game.has_arrow
        pulse[STARTED] = started = perf_counter()
        try:
            return self._decide(game.senses)
        finally:
            pulse[STARTED] = 0
            took = perf_counter() - started
            self.decisions += 1
            self.thinking += took
            if took > self._time_limit:  # late, but back before the parent came to kill it
                raise self._late()

    def listen(self, listening: bool) -> None:
        """Send what the agent prints to the shared file, or nowhere."""
        self.player.listen(listening)
        for descriptor in (1, 2):
            os.dup2(self.shared.output if listening else self._nowhere, descriptor)

    def _timed(self, game: Game, call: Callable[..., None], *arguments: object) -> None:
        pulse = self._pulse
        pulse[ACTIONS] = game.actions
        pulse[HAS_ARROW] = game.has_arrow
        pulse[STARTED] = started = perf_counter()
        try:
            call(*arguments)
        finally:
            pulse[STARTED] = 0
        if perf_counter() - started > self._time_limit:
            raise self._late()

    def _late(self) -> Fault:
        return Fault(Outcome.TIMEOUT, late_message(self._place, self._time_limit))
