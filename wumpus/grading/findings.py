"""Collects the kinds of mistake that an agent made in the visible tests, and finds a small cave that shows each.

A test's games are played again in one process, with no fresh start between them, and the moves are compared.
"""

from collections.abc import Hashable
from dataclasses import replace
from typing import NamedTuple

from wumpus.game.named_game import NamedGame
from wumpus.game.world import World
from wumpus.grading.assignment import Test
from wumpus.grading.candidate import Candidate
from wumpus.grading.marks import Feedback
from wumpus.grading.reasons import remark_in_words, title_of
from wumpus.host.worker import Worker
from wumpus.playing.recording import Recording, record
from wumpus.playing.replaying import play_named
from wumpus.tutor.judge import Kind, Remark, judge, mistake_of
from wumpus.tutor.leaks import leak_message, name_of_last
from wumpus.tutor.shrinking import shrink
from wumpus.tutor.trials import moved_to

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


class Leak(NamedTuple):
    game: NamedGame
    clean: Recording  # the game, played from a fresh start
    dirty: Recording  # the same game, played after the earlier games

    def feedback(self, title: str) -> Feedback:
        pairs = zip(self.clean.states, self.clean.answers, self.dirty.answers, strict=False)
        square = next((state.square for state, first, then in pairs if first != then), self.dirty.end.square)
        difference = leak_message(self.clean, self.dirty, "after other games")
        message = f"{difference} The two games first differ on {square}."
        return Feedback(title, message, self.game, self.dirty)


def moves_of(game: Recording) -> int | None:
    """A hash of the game's moves. None if the game's fault calls for a new process: such a game is not played again."""
    return None if game.fault and game.fault.needs_new_process else hash(tuple(game.answers))


def find_leak(worker: Worker, test: Test, fresh_moves: list[int | None]) -> Leak | None:
    """`fresh_moves` has the moves of the test's first games, each of which had a fresh start."""
    series: list[Recording] = []
    worker.close()
    for index in (each for each in [*range(len(fresh_moves)), 0] if fresh_moves[each] is not None):
        dirty = record(worker, test.deal(index), fresh=False, output=False)
        series.append(replace(dirty, steps=[]))
        if hash(tuple(dirty.answers)) != fresh_moves[index]:
            clean = record(worker, test.deal(index), fresh=True, memory=True)
            if hash(tuple(clean.answers)) != fresh_moves[index]:
                return None  # The agent's moves differ even between fresh starts, so this proves no leak.
            return Leak(name_of_last(series), clean, dirty)
    return None


def plainer(worker: Worker, leak: Leak) -> Leak:
    """The same leak, shown after as few earlier games as possible, and with a record of the agent's memory."""
    game = leak.game
    shown = play_named(worker, game, memory=True)
    return Leak(game, leak.clean, shown if shown.answers == leak.dirty.answers else leak.dirty)
