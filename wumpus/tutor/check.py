"""`wumpus check`: play many games, have the judge look at each, and shrink one example of every mistake."""

from collections import defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from wumpus.game.dealing import Deal
from wumpus.game.named_game import NamedGame
from wumpus.game.vocabulary import DEATHS, Outcome
from wumpus.game.world import World
from wumpus.host.clock import SLEEP_FACTOR
from wumpus.host.faults import LoadError
from wumpus.host.game_loop import GameLoop
from wumpus.host.source import Source
from wumpus.host.worker import Worker, WorkerLost
from wumpus.playing.game_list import GameList
from wumpus.playing.recording import Recording, record
from wumpus.playing.replaying import NEED_WATCHING
from wumpus.tutor.judge import Kind, Remark, fault_key, judge, mistake_of
from wumpus.tutor.leaks import GAMES_WITH_STATE, leak_findings
from wumpus.tutor.shrinking import shrink
from wumpus.tutor.trials import Mistake, Trials, moved_to
from wumpus.wording import counted

GAMES = 1000  # the most games that a check plays

_PLAY_SECONDS = 3.0
_LEAK_SECONDS = 4.0
_SHRINK_SECONDS = 3.0  # for all mistakes together
_USUAL_LOAD_SECONDS = 0.4  # if the agent loads more slowly, the leak and shrink times grow, by up to half
_QUICK_TIME_LIMIT = 0.2  # the time limit while a hang is shrunk; the result is confirmed with the real limit
_MOST_FAULTS = 3
_FEW_STEPS = 100
_ENOUGH_GAMES = 30


class Sighting(NamedTuple):
    recording: Recording
    remark: Remark
    game: NamedGame


@dataclass
class Report:
    """What a check has found so far. The report is filled in as the check runs, so it is useful after an interrupt."""

    games: int = 0
    unlucky: int = 0  # fair gambles that lost
    rash: int = 0  # other gambles that lost, but that the judge does not count as mistakes
    warnings: list[str] = field(default_factory=list)
    found: dict[Hashable, Mistake] = field(default_factory=dict)

    @property
    def too_few_games(self) -> str | None:
        """A warning, if so few games were played that finding no mistake means little."""
        if self.games >= _ENOUGH_GAMES or any(each.kind is Kind.LOAD for each in self.findings):
            return None
        finished = counted(self.games, "game")
        return f"The agent finished {finished} before the check's time ran out. That is too few to rule out mistakes."

    @property
    def findings(self) -> list[Mistake]:
        return sorted(self.found.values(), key=lambda finding: list(Kind).index(finding.kind))


def check(source: Source, game_list: GameList, report: Report) -> None:
    trials = Trials(source, game_list.rules)
    try:
        with trials.worker() as worker:
            worker.start()
            report.warnings = worker.warnings
            patience = min(1.5, max(1, worker.used_seconds / _USUAL_LOAD_SECONDS))
            played, sightings, unfinished = _play(trials, worker, game_list, report)
        if unfinished and Kind.LOOP not in report.found:
            _look_for_slow_loop(trials, unfinished, report)
        if unfinished and not report.games:
            message = "the agent's first game outlasted the time for the check, so nothing else could be checked."
            report.found[Kind.SLOW] = Mistake(Kind.SLOW, message, 0, NamedGame(unfinished))
        with trials.for_at_most(patience * _LEAK_SECONDS):
            for finding in leak_findings(trials, played):
                report.found[Kind.STATE_LEAK] = finding
        for key, seen in sightings.items():
            _make_smaller(trials, report, key, seen, patience * _SHRINK_SECONDS / len(sightings))
    except LoadError as error:
        report.found |= {fault: Mistake(Kind.LOAD, str(fault)) for fault in error.faults}


def _play(
    trials: Trials, worker: Worker, game_list: GameList, report: Report
) -> tuple[list[Recording], dict[Hashable, Sighting], Deal | None]:
    """Play and judge games until the time is up, and add their mistakes to the report.

    Return the recordings of the first games, the clearest sighting of each mistake, and the deal of the game that was
    still running when the time ran out, if there was one.
    """
    played: list[Recording] = []
    best: dict[Hashable, Sighting] = {}
    counts: dict[Hashable, int] = defaultdict(int)
    unfinished = None
    deals: list[Deal] = []
    deadline = trials.seconds + _PLAY_SECONDS
    with trials.for_at_most(_PLAY_SECONDS + 1 + SLEEP_FACTOR * game_list.rules.time_limit):
        for index in range(game_list.games):
            unfinished = game_list.deal(index)
            recording, unfinished = record(worker, unfinished, fresh=False, memory=index < GAMES_WITH_STATE), None
            if index < GAMES_WITH_STATE:
                played.append(recording)
            report.games += 1
            for remark in judge(recording):
                report.unlucky += remark.is_bad_luck
                report.rash += recording.end.outcome in DEATHS and not (remark.kind or remark.is_bad_luck)
                key = mistake_of(remark)
                faults = sum(seen.remark.kind is Kind.FAULT for seen in best.values())
                if not remark.kind or (key not in best and remark.kind is Kind.FAULT and faults == _MOST_FAULTS):
                    continue
                counts[key] += 1
                if key not in best or remark.plainness < best[key].remark.plainness:
                    before = tuple(deals)
                    best[key] = Sighting(recording, remark, NamedGame(recording.deal, before))
                report.found[key] = Mistake(remark.kind, str(best[key].remark), counts[key], best[key].game)
            deals.append(recording.deal)
            if trials.seconds > deadline or recording.end.outcome is Outcome.TIMEOUT:
                break
        try:
            for fault in worker.run(GameLoop.undefined_names, None):
                # If a game has already called this undefined predicate, that game stays as the example.
                seen = report.found.get(fault_key(fault), Mistake(Kind.LOAD, str(fault)))
                report.found[fault_key(fault)] = replace(seen, kind=Kind.LOAD)
        except WorkerLost:
            report.warnings = [*report.warnings, "The search for undefined predicates was cut short."]
    return played, best, unfinished


def _look_for_slow_loop(trials: Trials, deal: Deal, report: Report) -> None:
    """A slow agent may not reach the step limit before the check ends, so look for a loop under a lower step limit."""
    with trials.for_at_most(_PLAY_SECONDS):
        short = NamedGame(deal._replace(rules=replace(deal.rules, max_steps=_FEW_STEPS)))
        for remark in judge(trials.play(short)):
            if remark.kind is Kind.LOOP and remark.variety == 0:
                report.games += 1
                report.found[Kind.LOOP] = Mistake(Kind.LOOP, str(remark), 1, NamedGame(deal))


def _make_smaller(trials: Trials, report: Report, key: Hashable, seen: Sighting, seconds: float) -> None:
    recording, remark, named = seen
    deal, finding = named.deal, report.found[key]
    # Only an observed worker knows the line of these faults, and a smaller world must show the fault on the same line.
    observed = bool(remark.fault and remark.fault.kind in NEED_WATCHING)
    if observed:
        with trials.for_at_most(2 + SLEEP_FACTOR * trials.rules.time_limit):
            remark = next((each for each in judge(trials.play(NamedGame(deal), observed)) if each.fault), remark)
            report.found[key] = finding = replace(finding, message=str(remark))

    def same_mistake(game: Recording) -> Remark | None:
        return next((each for each in judge(game) if remark.is_like(each)), None)

    smallest = None
    hangs = recording.end.outcome is Outcome.TIMEOUT
    leaks = Kind.STATE_LEAK in report.found
    hurried = replace(deal.rules, time_limit=min(_QUICK_TIME_LIMIT, deal.rules.time_limit)) if hangs else deal.rules
    with trials.for_at_most(seconds), trials.worker(observed) as worker:

        def shown_in(world: World) -> Deal | None:
            moved = moved_to(deal, world)
            return moved if moved and same_mistake(record(worker, moved._replace(rules=hurried), fresh=True)) else None

        for smaller in shrink(deal.world, {state.square for state in recording.states}, shown_in):
            smallest = smaller

    # The command that repeats the mistake should not need to play other games first. So confirm that the mistake shows
    # in the first game of a new worker.
    with trials.for_at_most(2 + 1.5 * trials.rules.time_limit):
        for game in map(NamedGame, filter(None, [smallest, deal])):
            if confirmed := same_mistake(trials.play(game, observed)):
                report.found[key] = replace(finding, message=str(confirmed), game=game)
                return
        if leaks:
            del report.found[key]  # the mistake is only a symptom of the state leak
        else:
            report.found[key] = replace(finding, message=f"{finding.message} (This does not happen every time.)")
