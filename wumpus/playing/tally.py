"""One agent's games in a batch, as raw rows. The statistics are computed from these rows."""

from array import array
from dataclasses import replace

from wumpus.game.game import penalty
from wumpus.game.vocabulary import Outcome
from wumpus.host.faults import Fault
from wumpus.host.source import Source
from wumpus.playing.game_list import GameList, NamedGame
from wumpus.playing.recording import Row
from wumpus.playing.results import Evaluation, interval

MAX_TIMEOUTS = 5  # The agent is stopped after this many time-outs.
MAX_OPENING_CRASHES = 20  # It is also stopped if this many first games all crash its process or use up its memory.

OUTCOMES = tuple(Outcome)
_MAX_FAULTS = 1000  # distinct faults that are stored; an agent can put anything in an exception


class Tally:
    """Rows come in any order and are counted in the order of the games, so that `--jobs` changes nothing."""

    def __init__(self, source: Source, game_list: GameList, fresh: bool = True) -> None:
        self.source, self.game_list, self.fresh = source, game_list, fresh
        self.seconds = 0.0
        self.load_error: str | None = None
        self.warnings: list[str] = []
        self.repeatable: bool | None = None
        self._fault_numbers = array("H")
        self.scores, self.actions, self.outcomes = array("q"), array("L"), bytearray()
        self.played = 0  # the number of games that were really played; any later rows were forfeited
        self.decisions, self.thinking = 0, 0.0
        self.first_fault: int | None = None  # the index of a game
        self._stop_note: str | None = None
        self._faults: list[Fault | None] = [None]
        self._numbers: dict[Fault | None, int] = {None: 0}
        self._early: dict[int, list[Row]] = {}
        self._timeouts = self._costly = 0

    def __len__(self) -> int:
        return len(self._fault_numbers)

    @property
    def is_closed(self) -> bool:
        return self.load_error is not None or len(self) == self.game_list.games

    def row(self, index: int) -> Row:
        fault = self._faults[self._fault_numbers[index]]
        return Row(OUTCOMES[self.outcomes[index]], self.scores[index], self.actions[index], fault)

    def named(self, index: int) -> NamedGame:
        return self.game_list.named(index, self.fresh)

    def evaluation(self, games: int, partial: bool) -> Evaluation:
        """The evaluation of the first `games` games. If the agent has played none, it has an error and no figures."""
        game_list = self.game_list
        blank = Evaluation(self.source.name, self.source.language, seconds=self.seconds, error=self.load_error)
        blank = replace(blank, repeatable=self.repeatable, partial=partial, warnings=self.warnings)
        if self.load_error or not len(self):
            return replace(blank, error=self.load_error or "it had finished no game when the batch was stopped.")
        mean, ci95 = interval(scores := self.scores[:games], game_list.rules, game_list.score_range)
        fault = None if self.first_fault is None else str(self.row(self.first_fault).fault)
        return replace(
            blank,
            games=games,
            mean_score=mean,
            ci95=ci95,
            outcomes={outcome: self.outcomes.count(code, 0, games) / games for code, outcome in enumerate(OUTCOMES)},
            mean_actions=sum(self.actions[:games]) / games,
            seconds_per_decision=self.thinking / self.decisions if self.decisions else None,
            optimum=game_list.optimum,
            error=" ".join(filter(None, [fault, self._stop_note])) or None,
            scores=scores,
        )

    def add(self, first: int, rows: list[Row]) -> None:
        """Take the rows of the games from `first` on."""
        if rows:
            self._early[first] = rows
        while not self.is_closed and len(self) in self._early:
            for row in self._early.pop(len(self)):
                self._append(row)
                self.played += 1
                if row.fault and (why := self._reason_to_stop(row.fault)):
                    self.forfeit(row.fault, why)
                    return

    def forfeit(self, fault: Fault, why: str) -> None:
        """The remaining games count as lost by this fault."""
        if left := self.game_list.games - len(self):
            self._stop_note = f"Stopped after {why}; the remaining {left:,} of its games count as `{fault.outcome}`."
            unplayed = Fault(fault.kind, self.source.place(), f"not played: stopped after {why}.")
            self._append(Row(fault.outcome, penalty(self.game_list.rules, fault.outcome), 0, unplayed), left)

    def set_fault(self, index: int, fault: Fault) -> None:
        self._fault_numbers[index] = len(self._faults)
        self._faults.append(fault)

    def _append(self, row: Row, times: int = 1) -> None:
        fault = row.fault
        if fault and fault not in self._numbers and len(self._faults) > _MAX_FAULTS:
            fault = Fault(fault.kind, self.source.place(), "run this game to see its error.")
        if fault not in self._numbers:
            self._numbers[fault] = len(self._faults)
            self._faults.append(fault)
        self.scores.extend([row.score] * times)
        self.actions.extend([row.actions] * times)
        self.outcomes.extend([OUTCOMES.index(row.outcome)] * times)
        self._fault_numbers.extend([self._numbers[fault]] * times)

    def _reason_to_stop(self, fault: Fault) -> str | None:
        if self.first_fault is None:
            self.first_fault = len(self) - 1
        self._timeouts += fault.outcome is Outcome.TIMEOUT
        self._costly += fault.needs_new_process
        if self._timeouts == MAX_TIMEOUTS:
            return f"{MAX_TIMEOUTS} time-outs"
        if self._costly == len(self) == MAX_OPENING_CRASHES:
            return f"its first {MAX_OPENING_CRASHES} games all crashed its process or used up its memory"
        return None
