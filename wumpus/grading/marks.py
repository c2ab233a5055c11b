"""One student's marks, the verdict of each test, and its feedback."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum, auto
from typing import NamedTuple

from wumpus.playing.game_list import NamedGame
from wumpus.playing.recording import Recording
from wumpus.tutor.claims import Example
from wumpus.tutor.judge import fault_key


class Status(StrEnum):
    MARKED = auto()
    HELD = auto()  # the teacher must look at the submission, and `error` says why


@dataclass
class TestResult:
    name: str
    points: float
    max_points: float
    message: str
    hidden: bool


@dataclass
class Marks:
    name: str
    points: float
    max_points: float
    error: str | None
    tests: list[TestResult]
    notes: list[str] = field(default_factory=list)
    id: str | None = None  # the student's id in Canvas or Moodle
    file: str | None = None  # the agent file that was played
    status: Status = Status.MARKED


# An example in a message runs to the end of its line, and over the indented lines that follow.
_EXAMPLE = re.compile(r"\s(?:For example|What happened): .*(?:\n .*)*")
_FIRST_FAULT = " The first fault was: "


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
    other_titles: tuple[str, ...] = ()  # the titles of the feedback that was merged into this


class Verdict(NamedTuple):
    share: float  # from 0 to 1
    message: str
    feedback: Sequence[Feedback] = ()


def note_on_lowest_share(verdicts: Sequence[Verdict]) -> list[str]:
    """A line for the student, if the requirements of one test would give different shares of its points."""
    if len({verdict.share for verdict in verdicts}) <= 1:
        return []
    return ["This test has several requirements. The one that was met least well decides the points."]


def example_line(example: str, of_many: bool) -> str:
    """The line that gives an example in a test's message, for those who read the message without the page."""
    return f"{'For example' if of_many else 'What happened'}: " + example.replace("\n", "\n  ")


def without_examples(message: str) -> str:
    """A test's message or a note, for a page that shows the examples in a place of their own."""
    return _EXAMPLE.sub("", message.partition(_FIRST_FAULT)[0])


def merged(feedback: Sequence[Feedback]) -> list[Feedback]:
    """The feedback with each game and each fault only once. Feedback that has a cave to show comes first."""
    kept: list[Feedback] = []
    for each in sorted(feedback, key=lambda each: not (each.recording or each.example)):
        first = next((other for other in kept if _subjects(other) & _subjects(each) or _repeats(each, other)), None)
        if not first:
            kept.append(replace(each))
            continue
        if each.title not in (first.title, *first.other_titles):
            first.other_titles += (each.title,)
        if each.recording and _game_of(each) == _game_of(first):
            sentences = re.split(r"(?<=[.?!]) ", each.message)
            first.message = " ".join([first.message, *(new for new in sentences if new not in first.message)])
    return kept


def _game_of(feedback: Feedback) -> Hashable:
    game, recording = feedback.game, feedback.recording
    return game and (game.deal.world, len(game.before), recording and tuple(recording.answers))


def _subjects(feedback: Feedback) -> set[Hashable]:
    """Keys for the game and for the fault that the feedback is about."""
    subjects = {_game_of(feedback)} if feedback.game else set()
    if (fault := feedback.recording and feedback.recording.fault) and str(fault) in feedback.message:
        subjects.add(fault_key(fault))
    return subjects


def _repeats(feedback: Feedback, other: Feedback) -> bool:
    return not feedback.game and feedback.message in other.message
