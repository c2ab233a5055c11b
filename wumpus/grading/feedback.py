"""The result of a test of any kind: the share of the points that was earned, a message, and feedback."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from wumpus.game.named_game import NamedGame
from wumpus.verifying.results import Example
from wumpus.workers.recording import Recording


@dataclass
class Feedback:
    """Something that went wrong in a test that is not hidden, and a game or a situation that shows it.

    With an `example`, the message holds the whole example as plain text, for students who get no HTML page.
    """

    title: str
    message: str
    game: NamedGame | None = None
    recording: Recording | None = None
    example: Example | None = None


class Verdict(NamedTuple):
    share: float  # from 0 to 1
    message: str
    feedback: Sequence[Feedback] = ()


def note_on_lowest_share(verdicts: Sequence[Verdict]) -> list[str]:
    """A line for the student, if the requirements of one test would give different shares of its points."""
    if len({verdict.share for verdict in verdicts}) <= 1:
        return []
    return ["This test has several requirements. The one that was met least well decides the points."]
