"""Whether an agent came through a crash unharmed.

A crash in the middle of an update can leave something that no reset expects. To load the agent again after every
crash would take far longer than its games, so that is done only if the next reset shows the damage.
"""

from functools import cache

from wumpus.agents.faults import Fault
from wumpus.agents.player import Memory
from wumpus.game.dealing import Deal
from wumpus.game.game import Game
from wumpus.game.vocabulary import Outcome
from wumpus.workers.game_loop import GameLoop


class Damaged(Exception):
    """The game was not played, and needs a newly loaded agent."""


class Recovery:
    def __init__(self, loop: GameLoop) -> None:
        self._loop = loop
        self._resets = 0  # that succeeded
        self._usual_state: Memory | None = None  # after a reset; None if it varies even without crashes
        self._crashed = False

    def play(self, deal: Deal, may_reload: bool) -> tuple[Game, Fault | None]:
        self._crashed &= may_reload
        resets = self._resets
        game, fault = self._loop.play(deal, None, self._after_reset)
        if self._loop.player.missed_its_seed():
            game, fault = self._loop.play(deal, None, self._after_reset)
        if self._resets == resets and self._crashed:
            raise Damaged
        self._crashed = game.outcome is Outcome.CRASHED and self._resets > resets
        return game, fault

    def _after_reset(self) -> None:
        self._resets += 1
        if self._resets == 1:
            self._usual_state = self._loop.player.memory()
        elif self._usual_state is not None and (self._crashed or self._resets == 2):
            is_usual = self._loop.player.memory() == self._usual_state
            if self._crashed and not is_usual:
                raise Damaged
            self._usual_state = self._usual_state if is_usual else None


@cache
def recovery_of(loop: GameLoop) -> Recovery:
    return Recovery(loop)
