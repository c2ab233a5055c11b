"""What a test of any kind gives: a share of its points, a message, and feedback."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from wumpus.game.named_game import NamedGame
from wumpus.workers.recording import Recording


@dataclass
class Feedback:
    """Something that went wrong in a test that is not hidden, and a game that shows it."""

    title: str
    message: str
    game: NamedGame | None = None
    recording: Recording | None = None


class Verdict(NamedTuple):
    share: float  # from 0 to 1
    message: str
    feedback: Sequence[Feedback] = ()
