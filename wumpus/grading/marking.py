"""One submission against an assignment: its points, the reason for each loss, and games that show them."""

import threading
from collections import Counter
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, replace
from math import inf

from wumpus.agents.faults import LoadError, Place, load_error
from wumpus.agents.sandbox import Sandbox
from wumpus.agents.source import Source
from wumpus.evaluation.results import shares
from wumpus.evaluation.tally import Tally
from wumpus.game.named_game import NamedGame
from wumpus.game.vocabulary import Outcome
from wumpus.game.world import World
from wumpus.grading.assignment import Assignment, Standard, Test
from wumpus.grading.marks import Marks, TestResult
from wumpus.tutor.judge import Kind, Remark, judge, main_remark, mistake_of
from wumpus.tutor.leaks import leak_message, name_of_last
from wumpus.tutor.shrinking import shrink
from wumpus.tutor.trials import moved_to
from wumpus.wording import counted, listed, percent
from wumpus.workers.game_loop import GameLoop
from wumpus.workers.recording import Recording, record
from wumpus.workers.replaying import diagnosed, play_again, play_named, shortened
from wumpus.workers.worker import Worker, WorkerLost

_JUDGED = 100  # games of a test whose standard does not ask for the judge
_TRIED_FOR_LEAKS = 30  # of the same
_SHRINKING_STEPS = 3000  # for each finding
_MOST_FAULTS = 3


@dataclass
class Feedback:
    """Something that went wrong in a test that is not hidden, and a game that shows it."""

    title: str
    message: str
    game: NamedGame | None = None
    recording: Recording | None = None


def mark(
    assignment: Assignment,
    source: Source,
    sandbox: Sandbox,
    stop: threading.Event,
    on_progress: Callable[[Marks, list[Feedback]], None] = lambda *_: None,
    seconds: float = inf,
) -> tuple[Marks, list[Feedback]]:
    """Hidden tests come last, so that nothing that the agent shows can depend on them."""
    marking, error, may_tell = _Marking(replace(source, sandbox=sandbox), assignment, stop), None, True
    results: dict[str, TestResult] = {}
    try:
        with marking.worker:
            marking.load(assignment)
            results |= {test.name: marking.play(test) for test in assignment.tests if not test.hidden}
            marking.make_findings_small()
            marking.check_library(assignment)
            may_tell = False
            results |= {test.name: marking.play(test) for test in assignment.tests if test.hidden}
            may_tell = True
            marking.check_library(assignment)
    except LoadError as refusal:
        error, marking.examples = str(refusal) if may_tell else "It failed to load again, in a hidden test.", []
        results = {
            t.name: TestResult(t.name, 0, t.points, "The agent was not played.", t.hidden) for t in assignment.tests
        }
    tests = [results[test.name] for test in assignment.tests]
    points, most = (round(sum(each), 2) for each in zip(*((t.points, t.max_points) for t in tests), strict=True))
    return Marks(source.name, points, most, error, tests, marking.all_notes), marking.examples


class _Marking:
    def __init__(self, source: Source, assignment: Assignment, stop: threading.Event) -> None:
        self._source = source
        self.worker = Worker(source, max(test.games.rules.time_limit for test in assignment.tests), stop)
        self.notes = list(source.notes)
        self.examples: list[Feedback] = []
        self._uses_library = False
        self._sightings: dict[Hashable, tuple[Recording, Remark]] = {}
        self._undefined: list[str] = []
        self._leak: Feedback | None = None
        self._has_tried_leaks = False
        self._first_fault: str | None = None  # in a test that is not hidden
        self._has_fault = False

    @property
    def all_notes(self) -> list[str]:
        """A fault comes first: it tells a broken agent from one that merely plays badly."""
        first = f" The first: {self._first_fault}" if self._first_fault else ""
        return ([f"Some games ended in a fault.{first}"] if self._has_fault else []) + self.notes

    def load(self, assignment: Assignment) -> None:
        if problem := self._source.problem:
            raise LoadError(problem._replace(place=Place(self._source.name)))
        self.worker.start()
        self.notes += self.worker.warnings
        self.check_library(assignment)
        with suppress(WorkerLost):
            self._undefined = list(map(str, self.worker.run(GameLoop.undefined_names, None)))

    def check_library(self, assignment: Assignment) -> None:
        note = "It uses the library of the bundled agents"
        self._look_for_library()
        if self._uses_library and not assignment.allows_library:
            raise load_error(Place(self._source.name), f"{note.lower()}, which this assignment does not allow.")
        if self._uses_library and f"{note}." not in self.notes:
            self.notes.append(f"{note}.")

    def _look_for_library(self) -> None:
        with suppress(WorkerLost):
            self._uses_library |= self.worker.run(GameLoop.uses_our_agents, None)

    def play(self, test: Test) -> TestResult:
        tally, kinds = Tally(self._source, test.games), Counter[Kind]()
        worst: Recording | None = None
        fresh_moves: list[int] = []
        while not tally.is_closed:
            index = len(tally)
            game = record(self.worker, test.deal(index), fresh=True, output=False)
            tally.add(index, [game.row])
            if index == 0:  # It may load the library only once it plays.
                self._look_for_library()
            fresh_moves.append(0 if game.fault and game.fault.needs_new_process else hash(tuple(game.answers)))
            worst = game if worst is None or _badness(game) > _badness(worst) else worst
            if test.without or (index < _JUDGED and not test.hidden):
                remarks = [remark for remark in judge(game, with_risks=False) if remark.kind]
                kinds.update({remark.kind for remark in remarks if remark.kind})
                for remark in [] if test.hidden else remarks:
                    self._sight(game, remark)
        if Kind.STATE_LEAK in test.without:
            kinds[Kind.STATE_LEAK] += self._find_leak(test, fresh_moves)
        elif not (test.hidden or self._has_tried_leaks) and len(fresh_moves) > 1:
            self._find_leak(test, fresh_moves[:_TRIED_FOR_LEAKS])
        kinds[Kind.LOAD] += len(self._undefined)

        if tally.first_fault is not None:
            self._has_fault = True
            self._first_fault = self._first_fault or (None if test.hidden else str(tally.row(tally.first_fault).fault))

        share, message = _assess(test, tally, kinds)
        if share < 1 and worst and not test.hidden and (test.games.worlds or not kinds.total()):
            game = self._shown(worst)
            said = main_remark(judge(game))
            words = str(said or f"It scored {game.end.score}.")
            self.examples.append(Feedback(test.name, words, NamedGame(game.deal), game))
            message += f" {'Its worst game' if len(tally) > 1 else 'Why'}: {said}" if said else ""
        return TestResult(test.name, round(share * test.points, 2), test.points, message, test.hidden)

    def _sight(self, game: Recording, remark: Remark) -> None:
        key = mistake_of(remark)
        if key in self._sightings:
            self._sightings[key] = min(self._sightings[key], (game, remark), key=lambda s: s[1].plainness)
        elif not remark.fault or sum(bool(seen.fault) for _, seen in self._sightings.values()) < _MOST_FAULTS:
            self._sightings[key] = game, remark

    def _find_leak(self, test: Test, fresh_moves: list[int]) -> bool:
        """Play the same games again, each with what the last one left."""
        self._has_tried_leaks = True
        series: list[Recording] = []
        for index in (each for each in [*range(len(fresh_moves)), 0] if fresh_moves[each]):
            dirty = record(self.worker, test.deal(index), fresh=not series, output=False)
            series.append(replace(dirty, steps=[]))
            if hash(tuple(dirty.answers)) != fresh_moves[index]:
                clean = record(self.worker, test.deal(index), fresh=True, memory=True)
                if hash(tuple(clean.answers)) != fresh_moves[index]:
                    return False  # it does not repeat even afresh, so nothing can be concluded
                if not (test.hidden or self._leak):
                    game = shortened(self.worker, name_of_last(series), dirty)
                    shown = play_named(self.worker, game, memory=True)
                    dirty = shown if shown.answers == dirty.answers else dirty
                    self._leak = Feedback(Kind.STATE_LEAK, leak_message(clean, dirty, "after other games"), game, dirty)
                return True
        return False

    def make_findings_small(self) -> None:
        found = [Feedback(Kind.LOAD, message) for message in self._undefined] + [*filter(None, [self._leak])]
        for game, remark in self._sightings.values():
            small = self._shown(self._smallest(game, remark))
            said = next((each for each in judge(small) if each.kind is remark.kind), remark)
            found.append(Feedback(str(remark.kind), str(said), NamedGame(small.deal), small))
        self.examples += sorted(found, key=lambda each: list(Kind).index(Kind(each.title)))

    def _smallest(self, game: Recording, remark: Remark) -> Recording:
        steps_left = _SHRINKING_STEPS

        def shown_in(world: World) -> Recording | None:
            nonlocal steps_left
            if steps_left <= 0 or not (deal := moved_to(game.deal, world)):
                return None
            other = record(self.worker, deal, fresh=True, output=False)
            steps_left -= _SHRINKING_STEPS if other.fault and other.fault.needs_new_process else len(other.steps) + 5
            return other if any(remark.is_like(each) for each in judge(other, with_risks=False)) else None

        if not (game.fault and game.fault.needs_new_process):
            *_, game = game, *shrink(game.deal.world, {state.square for state in game.states}, shown_in)
        return game

    def _shown(self, game: Recording) -> Recording:
        """The same game with what the agent printed, and with the line of its fault."""
        if game.fault and game.fault.needs_new_process:
            return game
        named = NamedGame(game.deal)
        again = play_again(self.worker, named, game) or game
        return diagnosed(self._source, named, again, self.worker.stop)


def _badness(game: Recording) -> tuple[bool, int]:
    return game.end.outcome is not Outcome.WON, -game.end.score


def _assess(test: Test, tally: Tally, kinds: Counter[Kind]) -> tuple[float, str]:
    """The share of the test's points, which is the least that any of its standards gives, and why."""
    result = tally.evaluation(len(tally), False)
    groups = shares(result)
    values = {"won": groups["won"], "died": groups["died"] + groups["faults"], "mean_score": result.mean_score or 0}
    earned = [standard.share(values[standard.measure]) for standard in test.standards]
    sentences = [_in_words(standard, values[standard.measure], result.games) for standard in test.standards]
    if test.without:
        found = [f"{kind}" for kind in test.without if kinds[kind]]
        earned.append(float(not found))
        sentences.append(f"Found: {listed(found)}." if found else f"No {listed(test.without, 'or')} was found.")
    if faults := round(groups["faults"] * result.games) - (result.games - tally.played):
        sentences.append(f"{counted(faults, 'game')} ended in a fault of the agent's.")
    if tally.played < result.games:
        sentences.append(f"It was stopped after {counted(tally.played, 'game')}, and the rest count as lost.")
    return min(earned), " ".join(sentences)


def _in_words(standard: Standard, value: float, games: int) -> str:
    if standard.measure == "mean_score":
        what, none, full = (
            f"Its mean score over {counted(games, 'game')} was {value:.1f}",
            f"{standard.none:g}",
            f"{standard.full:g}",
        )
    else:
        verb = "won" if standard.measure == "won" else "died or had a fault in"
        what = f"It {verb} {round(value * games):,} of {counted(games, 'game')} ({percent(value)})"
        none, full = (f"{100 * end:g}%" for end in standard[1:])
    if standard.none == standard.full:
        return f"{what}; the pass mark is {'at most' if standard.measure == 'died' else 'at least'} {full}."
    return f"{what}; {none} gives no points, and {full} all."
