"""One agent's games in a batch, as raw rows. Statistics come from these."""

from array import array
from typing import NamedTuple

from wumpus.agents.source import Source
from wumpus.arena.series import Series
from wumpus.cave.game import score
from wumpus.cave.words import Outcome

MAX_TIMEOUTS = 5  # then the agent is stopped
MAX_OPENING_CRASHES = 20  # if its first games all take down its process or use up its memory, it is stopped too

OUTCOMES = tuple(Outcome)
_MAX_MESSAGES = 1000  # different ones; an agent can put anything in an exception


class Row(NamedTuple):
    outcome: Outcome
    score: int
    actions: int
    error: str | None = None
    costly: bool = False


class Tally:
    """Rows come in any order and are counted in the order of the games, so that `--jobs` changes nothing."""

    def __init__(self, source: Source, series: Series) -> None:
        self.source, self.series = source, series
        self.scores, self.actions, self.outcomes = array("q"), array("L"), bytearray()
        self.decisions, self.thinking, self.seconds = 0, 0.0, 0.0
        self.warnings: list[str] = []
        self.load_error: str | None = None
        self.first_fault: int | None = None  # the index of a game
        self.stop_note: str | None = None
        self._errors = array("H")
        self._messages: dict[str | None, int] = {None: 0}
        self._message_list: list[str | None] = [None]
        self._early: dict[int, list[Row]] = {}
        self._timeouts = self._costly = 0

    def __len__(self) -> int:
        return len(self._errors)

    @property
    def is_closed(self) -> bool:
        return self.load_error is not None or len(self) == self.series.games

    def row(self, index: int) -> Row:
        error = self._message_list[self._errors[index]]
        return Row(OUTCOMES[self.outcomes[index]], self.scores[index], self.actions[index], error)

    def add(self, first: int, rows: list[Row]) -> None:
        """Take the rows of the games from `first` on."""
        self._early[first] = rows
        while not self.is_closed and len(self) in self._early:
            for row in self._early.pop(len(self)):
                self._append(row)
                if row.error and self._gives_up_after(row):
                    return

    def _append(self, row: Row, times: int = 1) -> None:
        if row.error not in self._messages and len(self._messages) <= _MAX_MESSAGES:
            full = len(self._messages) == _MAX_MESSAGES
            self._messages[row.error] = len(self._message_list)
            self._message_list.append("Run this game to see its error." if full else row.error)
        self.scores.extend([row.score] * times)
        self.actions.extend([row.actions] * times)
        self.outcomes.extend([OUTCOMES.index(row.outcome)] * times)
        self._errors.extend([self._messages.get(row.error, _MAX_MESSAGES)] * times)

    def _gives_up_after(self, row: Row) -> bool:
        if self.first_fault is None:
            self.first_fault = len(self) - 1
        self._timeouts += row.outcome is Outcome.TIMEOUT
        self._costly += row.costly
        if self._timeouts == MAX_TIMEOUTS:
            why = f"{MAX_TIMEOUTS} time-outs"
        elif self._costly == len(self) == MAX_OPENING_CRASHES:
            why = f"its first {MAX_OPENING_CRASHES} games all took down its process or used up its memory"
        else:
            return False
        if left := self.series.games - len(self):
            self.stop_note = f"Stopped after {why}; the remaining {left:,} of its games count as `{row.outcome}`."
            forfeit = score(self.series.rules, 0, True, row.outcome)
            self._append(Row(row.outcome, forfeit, 0, f"Not played: stopped after {why}."), left)
        return True
