"""Marks one submission. The result has the points, the reason for each lost point, and games that show the reasons."""

import threading
from collections.abc import Callable
from dataclasses import replace
from math import inf
from time import monotonic

from wumpus.errors import WumpusError
from wumpus.grading.assignment import Assignment, Test
from wumpus.grading.marked_agent import Allowance, MarkedAgent, share_of_time
from wumpus.grading.marks import Feedback, Marks, Status, TestResult, Verdict
from wumpus.grading.reasons import title_of
from wumpus.grading.verdicts import feedback_on, play_test, verify_test
from wumpus.host.faults import LoadError, Place, is_missing_package, load_error
from wumpus.host.sandbox import Sandbox
from wumpus.host.source import Source
from wumpus.tutor.findings import Findings, LeakSearch
from wumpus.tutor.judge import Kind

OnProgress = Callable[[Marks, list[Feedback]], None]

_LEAK_GAMES = 30  # games that are searched for a state leak, if no visible test checks for `state_leak`
_USES_LIBRARY = "The agent uses the library of the bundled agents"
_UNFINISHED = Verdict(0, "The marking ended before this test was finished.")
_NOT_PLAYED = Verdict(0, "The agent was not run.")


def mark(
    assignment: Assignment,
    source: Source,
    sandbox: Sandbox,
    stop: threading.Event,
    on_progress: OnProgress = lambda *_: None,
    seconds: float = inf,
) -> tuple[Marks, list[Feedback]]:
    """`on_progress` gets the marks so far after each test. `seconds` is the wall-clock time for the whole marking.

    Only what the agent did can cost points. If anything else goes wrong, the mark is held.
    """
    source = replace(source, sandbox=sandbox, library=assignment.library)
    return _Marking(assignment, source, Allowance(seconds, stop), on_progress).run()


class _Marking:
    def __init__(self, assignment: Assignment, source: Source, allowance: Allowance, on_progress: OnProgress) -> None:
        self._assignment, self._allowance, self._on_progress = assignment, allowance, on_progress
        self._agent = MarkedAgent(source, max(test.games.rules.time_limit for test in assignment.tests), allowance)
        self._findings = Findings()  # in the visible tests
        self._leaks = {test.name: LeakSearch() for test in assignment.tests}
        self._verdicts: dict[str, Verdict] = {}
        self._feedback: list[Feedback] = []
        self._has_seen_hidden = False

    def run(self) -> tuple[Marks, list[Feedback]]:
        try:
            with self._agent.worker:
                self._mark_tests()
        except LoadError as refusal:
            if self._has_seen_hidden:
                return self._refused("The agent loaded at first, but failed to load again during a hidden test.")
            return self._held(refusal) if any(map(is_missing_package, refusal.faults)) else self._refused(refusal)
        except (WumpusError, OSError) as trouble:
            return self._held(trouble)
        if self._breaks_library_rule:
            place = Place(self._agent.source.name)
            return self._refused(load_error(place, f"{_USES_LIBRARY.lower()}, which this assignment does not allow."))
        return self._marks(), self._feedback

    def _mark_tests(self) -> None:
        """Hidden tests come last, so that the agent cannot reveal them in the output of a visible test."""
        visible = [test for test in self._assignment.tests if not test.hidden]
        hidden = [test for test in self._assignment.tests if test.hidden]
        self._agent.load()
        started = monotonic()
        self._mark_each(visible)
        if not self._breaks_library_rule:
            self._allowance.start_task(self._spare_seconds(visible, hidden, monotonic() - started))
            self._feedback += self._feedback_on_findings(visible)
        self._mark_each(hidden)

    def _mark_each(self, tests: list[Test]) -> None:
        for test in tests:
            if self._breaks_library_rule:
                return
            waiting = [each for each in self._assignment.tests if each.name not in self._verdicts]
            self._allowance.start_task(self._allowance.seconds_left * share_of_time(test, waiting))
            self._has_seen_hidden |= test.hidden
            if test.goals:
                verdict = verify_test(test, self._agent)
            else:
                verdict = play_test(test, self._agent, self._findings, self._leaks[test.name])
            self._agent.look_for_library()
            if not self._breaks_library_rule:
                self._verdicts[test.name] = verdict
                self._feedback += verdict.feedback
                self._on_progress(self._marks(), list(self._feedback))

    def _feedback_on_findings(self, visible: list[Test]) -> list[Feedback]:
        agent, findings = self._agent, self._findings
        findings.add_undefined(agent.undefined)
        series = next((test for test in visible if test.games.games > 1 and not test.goals), None)
        if series and not any(Kind.STATE_LEAK in test.without for test in visible):
            with agent.while_there_is_time():
                findings.add(self._leaks[series.name].run(agent.worker, _LEAK_GAMES))
        findings.simplify(agent.worker, agent.while_there_is_time)
        return [feedback_on(finding, title_of(finding.kind)) for finding in findings]

    def _spare_seconds(self, visible: list[Test], hidden: list[Test], seconds_used: float) -> float:
        """The time for shrinking the caves that show mistakes, which earns the student no points.

        Shrinking gets half of the time that would be left if the hidden tests ran at the pace of the visible tests.
        """
        pace = seconds_used / max(1, sum(test.games.games for test in visible))
        return (self._allowance.seconds_left - pace * sum(test.games.games for test in hidden)) / 2

    @property
    def _breaks_library_rule(self) -> bool:
        return self._agent.uses_library and not self._assignment.library.is_allowed

    def _refused(self, reason: LoadError | str) -> tuple[Marks, list[Feedback]]:
        self._verdicts = {test.name: _NOT_PLAYED for test in self._assignment.tests}
        return self._marks(str(reason)), []

    def _held(self, trouble: Exception) -> tuple[Marks, list[Feedback]]:
        why = f"The machine failed: {trouble.strerror}." if isinstance(trouble, OSError) else str(trouble)
        if self._has_seen_hidden and not isinstance(trouble, OSError):  # The message may quote the agent.
            why = "A hidden test could not be finished: the machine failed, or lacks a package that the agent imports."
        return replace(self._refused(why)[0], status=Status.HELD), []

    def _marks(self, error: str | None = None) -> Marks:
        results = []
        for test in self._assignment.tests:
            share, message, _ = self._verdicts.get(test.name, _UNFINISHED)
            results.append(TestResult(test.name, round(share * test.points, 2), test.points, message, test.hidden))
        points = round(sum(result.points for result in results), 2)
        most = round(sum(result.max_points for result in results), 2)
        library = [f"{_USES_LIBRARY}."] if self._agent.uses_library and self._assignment.library.is_allowed else []
        return Marks(self._agent.source.name, points, most, error, results, self._agent.notes + library)
