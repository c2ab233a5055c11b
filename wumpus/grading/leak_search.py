"""Looks for a state leak, in which an agent's reset leaves something behind that changes a later game.

A test's games are played again in one process, with no fresh start between them, and the moves are compared.
"""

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
    for index in (each for each in [*range(len(fresh_moves)), 0] if fresh_moves[each] is not None):
        dirty = record(worker, test.deal(index), fresh=not series, output=False)
        series.append(replace(dirty, steps=[]))
        if hash(tuple(dirty.answers)) != fresh_moves[index]:
            clean = record(worker, test.deal(index), fresh=True, memory=True)
            if hash(tuple(clean.answers)) != fresh_moves[index]:
                return None  # The agent's moves differ even between fresh starts, so this proves no leak.
            return Leak(name_of_last(series), clean, dirty)
    return None


def plainer(worker: Worker, leak: Leak) -> Leak:
    """The same leak, shown after as few earlier games as possible, and with a record of the agent's memory."""
    game = shortened(worker, leak.game, leak.dirty)
    shown = play_named(worker, game, memory=True)
    return Leak(game, leak.clean, shown if shown.answers == leak.dirty.answers else leak.dirty)
