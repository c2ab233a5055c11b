"""`wumpus check`: play many games, have the judge look at each, and shrink one example of every mistake."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from math import inf
from time import thread_time

from wumpus.game.dealing import Deal
from wumpus.game.vocabulary import DEATHS, Outcome
from wumpus.host.clock import SLEEP_FACTOR
from wumpus.host.faults import LoadError
from wumpus.host.game_loop import GameLoop
from wumpus.host.source import Source
from wumpus.host.worker import Stopped, Worker, WorkerLost
from wumpus.playing.game_list import GameList, NamedGame
from wumpus.playing.recording import record
from wumpus.tutor.findings import Finding, Findings, LeakSearch
from wumpus.tutor.judge import Kind, judge
from wumpus.wording import counted

GAMES = 1000  # the most games that a check plays

_PLAY_SECONDS = 3.0
_LEAK_SECONDS = 8.0
_SHRINK_SECONDS = 2.0  # for each finding
_LEAK_GAMES = 100
_QUIET_GAMES = 200  # once there is a finding, play ends after this many games in a row without a new one
_FEW_STEPS = 100
_ENOUGH_GAMES = 30


@dataclass
class Report:
    """What a check has found so far. The report is filled in as the check runs, so it is useful after an interrupt."""

    games: int = 0
    unlucky: int = 0  # fair gambles that lost
    rash: int = 0  # other gambles that lost, but that the judge does not count as mistakes
    warnings: list[str] = field(default_factory=list)
    findings: Findings = field(default_factory=Findings)

    @property
    def too_few_games(self) -> str | None:
        """A warning, if so few games were played that finding no mistake means little."""
        if self.games >= _ENOUGH_GAMES or self.findings.of_kind(Kind.LOAD):
            return None
        finished = counted(self.games, "game")
        return f"The agent finished {finished} before the check's time ran out. That is too few to rule out mistakes."


def check(source: Source, game_list: GameList, report: Report) -> None:
    try:
        _Check(source, game_list, report).run()
    except LoadError as error:
        for fault in error.faults:
            report.findings.add(Finding(Kind.LOAD, str(fault)))


class _Check:
    """Its limits count the time that the worker and this thread use, so a busy machine does not cut it short."""

    def __init__(self, source: Source, game_list: GameList, report: Report) -> None:
        self._game_list, self._report, self._findings = game_list, report, report.findings
        self._worker = Worker(source, game_list.rules.time_limit, None, self._stop_if_late)
        self._leaks = LeakSearch()
        self._deadline = inf

    def run(self) -> None:
        with self._worker as worker:
            worker.start()
            self._report.warnings = worker.warnings
            load_seconds = worker.used_seconds
            if unfinished := self._play():
                self._look_for_slow_loop(unfinished)
            try:
                self._findings.add_undefined(worker.run(GameLoop.undefined_names, None))
            except WorkerLost:
                self._report.warnings = [*self._report.warnings, "The search for undefined predicates was cut short."]
            with self._for_at_most(_LEAK_SECONDS + 3 * load_seconds):
                self._findings.add(self._leaks.run(worker, _LEAK_GAMES))
            self._findings.simplify(worker, lambda: self._for_at_most(_SHRINK_SECONDS + 3 * load_seconds))

    def _play(self) -> Deal | None:
        """Play and judge games. Return the deal of the game that was cut off when the time ran out, if one was."""
        report, game_list = self._report, self._game_list
        deadline, quiet_games = self._seconds + _PLAY_SECONDS, 0
        with self._for_at_most(_PLAY_SECONDS + 1 + SLEEP_FACTOR * game_list.rules.time_limit):
            for deal in map(game_list.deal, range(game_list.games)):
                game = record(self._worker, deal, output=False)
                remarks, known = judge(game), len(self._findings)
                self._findings.add_game(game, remarks)
                self._leaks.add_game(game)
                report.games += 1
                for remark in remarks:
                    report.unlucky += remark.is_bad_luck
                    report.rash += game.end.outcome in DEATHS and not (remark.kind or remark.is_bad_luck)
                quiet_games = quiet_games + 1 if 0 < known == len(self._findings) else 0
                if self._seconds > deadline or quiet_games == _QUIET_GAMES or game.end.outcome is Outcome.TIMEOUT:
                    break
            return None
        return game_list.deal(report.games)

    def _look_for_slow_loop(self, deal: Deal) -> None:
        """A slow agent may not reach the step limit before the check ends, so look for a loop under a lower limit."""
        if self._findings.of_kind(Kind.LOOP):
            return
        with self._for_at_most(_PLAY_SECONDS):
            for remark in judge(record(self._worker, deal._replace(rules=replace(deal.rules, max_steps=_FEW_STEPS)))):
                if remark.kind is Kind.LOOP and remark.variety == 0:
                    self._report.games += 1
                    self._findings.add(Finding(Kind.LOOP, str(remark), 1, NamedGame(deal)))
        if not self._report.games:
            message = "the agent's first game outlasted the time for the check, so nothing else could be checked."
            self._findings.add(Finding(Kind.SLOW, message, 0, NamedGame(deal)))

    @property
    def _seconds(self) -> float:
        return thread_time() + self._worker.used_seconds

    @contextmanager
    def _for_at_most(self, seconds: float) -> Iterator[None]:
        """Leave the block when the time is up, in the middle of a game if need be."""
        self._deadline = self._seconds + seconds
        try:
            yield
        except Stopped:
            self._worker.close()
        finally:
            self._deadline = inf

    def _stop_if_late(self, _: Worker) -> None:
        if self._seconds > self._deadline:
            raise Stopped
