"""Collects the kinds of mistake that an agent made in the visible tests, and finds a small cave that shows each."""

from collections.abc import Hashable

from wumpus.game.named_game import NamedGame
from wumpus.game.world import World
from wumpus.grading.assignment import Test
from wumpus.grading.candidate import Candidate
from wumpus.grading.feedback import Feedback
from wumpus.grading.leak_search import find_leak, plainer
from wumpus.grading.reasons import remark_in_words, title_of
from wumpus.tutor.judge import Kind, Remark, judge, mistake_of
from wumpus.tutor.shrinking import shrink
from wumpus.tutor.trials import moved_to
from wumpus.workers.recording import Recording, record

_TRIED_FOR_LEAKS = 30  # games that are searched for a state leak, if no visible test checks for `state_leak`
_SHRINKING_STEPS = 3000  # for each finding
_MOST_FAULTS = 3


class Findings:
    def __init__(self, candidate: Candidate) -> None:
        self._candidate = candidate
        self._sightings: dict[Hashable, tuple[Recording, Remark]] = {}
        self._series: tuple[Test, list[int | None]] | None = None  # the games in which to look for a leak
        self._has_tried_leaks = False

    def sight(self, game: Recording, remark: Remark) -> None:
        key = mistake_of(remark)
        if key in self._sightings:
            self._sightings[key] = min(self._sightings[key], (game, remark), key=lambda s: s[1].plainness)
        elif not remark.fault or sum(bool(seen.fault) for _, seen in self._sightings.values()) < _MOST_FAULTS:
            self._sightings[key] = game, remark

    def note_moves(self, test: Test, fresh_moves: list[int | None]) -> None:
        self._has_tried_leaks |= Kind.STATE_LEAK in test.without
        if not self._series and len(fresh_moves) > 1:
            self._series = test, fresh_moves[:_TRIED_FOR_LEAKS]

    def feedback(self) -> list[Feedback]:
        """The worst kind of mistake comes first. When the time is up, the caves are not shrunk any further."""
        found = [(Kind.LOAD, Feedback(title_of(Kind.LOAD), message)) for message in self._candidate.undefined]
        if self._series and not self._has_tried_leaks:
            with self._candidate.while_there_is_time():
                if leak := find_leak(self._candidate.worker, *self._series):
                    leak = plainer(self._candidate.worker, leak)
                    found.append((Kind.STATE_LEAK, leak.feedback(title_of(Kind.STATE_LEAK))))
        for game, remark in self._sightings.values():
            assert remark.kind
            small = self._candidate.shown(self._smallest(game, remark))
            found.append((remark.kind, finding_in(small, remark.kind, title_of(remark.kind))))
        return [feedback for kind in Kind for its_kind, feedback in found if its_kind is kind]

    def _smallest(self, game: Recording, remark: Remark) -> Recording:
        steps_left = _SHRINKING_STEPS

        def shown_in(world: World) -> Recording | None:
            nonlocal steps_left
            if steps_left <= 0 or not (deal := moved_to(game.deal, world)):
                return None
            other = record(self._candidate.worker, deal, fresh=True, output=False)
            steps_left -= _SHRINKING_STEPS if other.fault and other.fault.needs_new_process else len(other.steps) + 5
            return other if any(remark.is_like(each) for each in judge(other, with_risks=False)) else None

        smallest = game
        if not (game.fault and game.fault.needs_new_process):
            with self._candidate.while_there_is_time():
                for smaller in shrink(game.deal.world, {state.square for state in game.states}, shown_in):
                    smallest = smaller
        return smallest


def finding_in(game: Recording, kind: Kind, title: str) -> Feedback:
    """The feedback on a mistake of this kind. The judge must find such a mistake in the game."""
    remark = next(each for each in judge(game, with_risks=False) if each.kind is kind)
    return Feedback(title, remark_in_words(game, remark), NamedGame(game.deal), game)
