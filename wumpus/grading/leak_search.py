"""Whether a test's games go differently when they are played in one process, with no fresh start between them."""

from dataclasses import replace
from typing import NamedTuple

from wumpus.game.named_game import NamedGame
from wumpus.grading.assignment import Test
from wumpus.grading.feedback import Feedback
from wumpus.tutor.leaks import leak_message, name_of_last
from wumpus.workers.recording import Recording, record
from wumpus.workers.replaying import play_named, shortened
from wumpus.workers.worker import Worker


class Leak(NamedTuple):
    game: NamedGame
    clean: Recording  # as a first game
    dirty: Recording  # after the games before it

    def feedback(self, title: str) -> Feedback:
        pairs = zip(self.clean.states, self.clean.answers, self.dirty.answers, strict=False)
        square = next((state.square for state, first, then in pairs if first != then), self.dirty.end.square)
        message = f"{leak_message(self.clean, self.dirty, 'after other games')} The two games part on {square}."
        return Feedback(title, message, self.game, self.dirty)


def moves_of(game: Recording) -> int | None:
    """Equal for games with the same moves. None for a game that took down its process, and is not played again."""
    return None if game.fault and game.fault.needs_new_process else hash(tuple(game.answers))


def find_leak(worker: Worker, test: Test, fresh_moves: list[int | None]) -> Leak | None:
    """`fresh_moves` has the moves of the test's first games, each of which had a fresh start."""
    series: list[Recording] = []
    for index in (each for each in [*range(len(fresh_moves)), 0] if fresh_moves[each] is not None):
        dirty = record(worker, test.deal(index), fresh=not series, output=False)
        series.append(replace(dirty, steps=[]))
        if hash(tuple(dirty.answers)) != fresh_moves[index]:
            clean = record(worker, test.deal(index), fresh=True, memory=True)
            if hash(tuple(clean.answers)) != fresh_moves[index]:
                return None  # It does not repeat even afresh, so nothing can be concluded.
            return Leak(name_of_last(series), clean, dirty)
    return None


def plainer(worker: Worker, leak: Leak) -> Leak:
    """The same leak after as few games as it needs, and with what the agent remembered."""
    game = shortened(worker, leak.game, leak.dirty)
    shown = play_named(worker, game, memory=True)
    return Leak(game, leak.clean, shown if shown.answers == leak.dirty.answers else leak.dirty)
