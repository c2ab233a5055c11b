"""Whether an agent came through a crash unharmed.

A crash in the middle of an update can leave something that no reset expects. To load the agent again after every
crash would take far longer than its games, so that is done only if the next reset shows the damage.
"""

from functools import cache

from wumpus.agents.player import Fault
from wumpus.arena.seat import Seat
from wumpus.cave.dealing import Deal
from wumpus.cave.game import Game
from wumpus.cave.words import Outcome


class Damaged(Exception):
    """The game was not played, and needs a newly loaded agent."""


class Recovery:
    def __init__(self, seat: Seat) -> None:
        self._seat = seat
        self._resets = 0  # that succeeded
        self._usual_state: list[str] | None = None  # after a reset; None if it varies even without crashes
        self._crashed = False

    def play(self, deal: Deal, may_reload: bool) -> tuple[Game, Fault | None]:
        self._crashed &= may_reload
        resets = self._resets
        game, fault = self._seat.play(deal, None, self._after_reset)
        if self._resets == resets and self._crashed:
            raise Damaged
        self._crashed = game.outcome is Outcome.CRASHED and self._resets > resets
        return game, fault

    def _after_reset(self) -> None:
        self._resets += 1
        if self._resets == 1:
            self._usual_state = self._seat.player.state()
        elif self._usual_state is not None and (self._crashed or self._resets == 2):
            is_usual = self._seat.player.state() == self._usual_state
            if self._crashed and not is_usual:
                raise Damaged
            self._usual_state = self._usual_state if is_usual else None


@cache
def recovery_of(seat: Seat) -> Recovery:
    return Recovery(seat)
