"""`wumpus check`: play many games, have the judge look at each, and shrink one example of every mistake."""

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace
from time import perf_counter

from wumpus.agents.source import Source
from wumpus.arena.records import Recording, record
from wumpus.arena.seat import Seat
from wumpus.arena.series import Series
from wumpus.arena.worker import Worker, WorkerLost
from wumpus.cave.dealing import Deal
from wumpus.cave.words import DEATHS, Outcome
from wumpus.cave.world import World
from wumpus.errors import LoadError
from wumpus.tutor.judge import Kind, Remark, judge
from wumpus.tutor.lab import Finding, Lab
from wumpus.tutor.leaks import GAMES_WITH_STATE, leak_findings
from wumpus.tutor.shrinking import shrink

_PLAY_SECONDS = 3.0
_LEAK_SECONDS = 4.0
_SHRINK_SECONDS = 3.0  # for all mistakes together
_USUAL_LOAD_SECONDS = 0.4  # where loading is slower, the two times above stretch, by up to half
_QUICK_TIME_LIMIT = 0.2  # while a hang is shrunk; the result is confirmed with the real limit
_MOST_FAULTS = 3
_FEW_STEPS = 100

Sighting = tuple[Recording, Remark]


@dataclass
class Report:
    """Fills as the check goes on, and is worth showing if it is interrupted."""

    games: int = 0
    unlucky: int = 0  # fair gambles that lost
    warnings: list[str] = field(default_factory=list)
    found: dict[str, Finding] = field(default_factory=dict)

    @property
    def findings(self) -> list[Finding]:
        return sorted(self.found.values(), key=lambda finding: list(Kind).index(finding.kind))


def check(source: Source, series: Series, report: Report) -> None:
    lab = Lab(source, series.rules)
    try:
        with lab.worker() as worker:
            started = perf_counter()
            worker.start()
            report.warnings = worker.warnings
            patience = min(1.5, max(1, (perf_counter() - started) / _USUAL_LOAD_SECONDS))
            played, sightings, unfinished = _play(lab, worker, series, report)
        if unfinished and Kind.LOOP not in report.found:
            _look_for_slow_loop(lab, unfinished, report)
        with lab.for_at_most(patience * _LEAK_SECONDS):
            for finding in leak_findings(lab, played):
                report.found[Kind.STATE_LEAK] = finding
        for key, seen in sightings.items():
            _make_smaller(lab, report, key, seen, patience * _SHRINK_SECONDS / len(sightings))
    except LoadError as error:
        report.found |= {line: Finding(Kind.LOAD, line) for line in str(error).splitlines()}
    _merge_undefined(report)


def _play(
    lab: Lab, worker: Worker, series: Series, report: Report
) -> tuple[list[Recording], dict[str, Sighting], Deal | None]:
    """The first games; for each mistake the plainest game that shows it; and a game that outlasted the time."""
    played: list[Recording] = []
    best: dict[str, Sighting] = {}
    counts: dict[str, int] = defaultdict(int)
    unfinished = None
    deadline = perf_counter() + _PLAY_SECONDS
    with lab.for_at_most(_PLAY_SECONDS + 1 + series.rules.time_limit):
        for index in range(series.games):
            unfinished = series.deal(index)
            recording, unfinished = record(worker, unfinished, state=index < GAMES_WITH_STATE), None
            played += [recording] * (index < GAMES_WITH_STATE)
            report.games += 1
            for remark in judge(recording):
                report.unlucky += remark.kind is None and recording.result.outcome in DEATHS
                key = _key(remark)
                faults = sum(seen.kind is Kind.FAULT for _, seen in best.values())
                if not remark.kind or (key not in best and remark.kind is Kind.FAULT and faults == _MOST_FAULTS):
                    continue
                counts[key] += 1
                best[key] = min(best.get(key, (recording, remark)), (recording, remark), key=_plainness)
                example, said = best[key]
                report.found[key] = Finding(remark.kind, str(said), counts[key], example.deal, is_dealt=True)
            if perf_counter() > deadline or recording.result.outcome is Outcome.TIMEOUT:
                break
        try:
            report.found |= {line: Finding(Kind.LOAD, line) for line in worker.run(_undefined_names, None)}
        except WorkerLost:
            report.warnings = [*report.warnings, "The search for undefined predicates was cut short."]
    return played, best, unfinished


def _look_for_slow_loop(lab: Lab, deal: Deal, report: Report) -> None:
    """A slow agent does not reach the step limit in the time. Its loop may show under a lower one."""
    with lab.for_at_most(_PLAY_SECONDS):
        [short] = lab.fresh_games(deal._replace(rules=replace(deal.rules, max_steps=_FEW_STEPS)))
        for remark in judge(short):
            if remark.kind is Kind.LOOP and remark.variety == 0:
                report.games += 1
                report.found[Kind.LOOP] = Finding(Kind.LOOP, str(remark), 1, deal, is_dealt=True)


def _undefined_names(seat: Seat) -> list[str]:
    return seat.player.undefined_names()


def _key(remark: Remark) -> str:
    """Equal for the same mistake in another game."""
    if remark.kind is not Kind.FAULT:
        return remark.kind or ""
    if "no answer within" in remark.text:
        return Outcome.TIMEOUT
    place, _, what = remark.text.partition(": ")
    return place + re.sub(r"\[.*\]|\(.*\)|'.*'|-?\d+", "", what)


def _plainness(sighting: Sighting) -> tuple[int, int]:
    return sighting[1].variety, sighting[1].step


def _make_smaller(lab: Lab, report: Report, key: str, seen: Sighting, seconds: float) -> None:
    recording, remark = seen
    finding = report.found[key]

    def same_mistake(game: Recording) -> Sighting | None:
        return next(((game, r) for r in judge(game) if _key(r) == key and r.variety <= remark.variety), None)

    smallest = None
    hangs = recording.result.outcome is Outcome.TIMEOUT
    leaks = Kind.STATE_LEAK in report.found
    with lab.for_at_most(seconds), lab.worker(_QUICK_TIME_LIMIT if hangs else None) as worker:

        def shown_in(world: World) -> Sighting | None:
            if leaks:
                worker.close()
            deal = lab.deal_of(world, recording.deal.seed)
            return deal and same_mistake(record(worker, deal))

        walked = {game.square for game, _ in recording.replay()}
        for sighting in shrink(recording.deal.world, walked, shown_in):
            smallest = sighting[0].deal

    # The command that is printed starts from a newly loaded agent, so that is what must show the mistake.
    with lab.for_at_most(2 + 1.5 * lab.rules.time_limit):
        if smallest and (confirmed := same_mistake(lab.fresh_games(smallest)[0])):
            report.found[key] = replace(finding, message=str(confirmed[1]), deal=smallest, is_dealt=False)
        elif not hangs and not same_mistake(lab.fresh_games(recording.deal)[0]):
            if leaks:
                del report.found[key]  # only a symptom
            else:
                report.found[key] = replace(finding, message=f"{finding.message} (It does not happen every time.)")


def _merge_undefined(report: Report) -> None:
    """A fault that comes from an undefined predicate is that finding, with a game to show it."""
    for key, fault in list(report.found.items()):
        name = re.search(r": \S+ is not defined\.", fault.message) if fault.kind is Kind.FAULT else None
        twin = next((k for k, f in report.found.items() if name and f.kind is Kind.LOAD and name[0] in f.message), None)
        if twin:
            report.found[twin] = replace(report.found.pop(key), kind=Kind.LOAD)
