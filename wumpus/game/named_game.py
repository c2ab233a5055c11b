"""Everything that is needed to play one game again."""

from typing import NamedTuple

from wumpus.game.dealing import Deal


class NamedGame(NamedTuple):
    """A newly loaded agent plays the games `before`, in order, and then the game of `deal`."""

    deal: Deal
    before: tuple[Deal, ...] = ()
    file: str | None = None  # the file from which the game's world was read
