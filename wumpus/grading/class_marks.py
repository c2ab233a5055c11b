"""Marks a whole class. With a marks folder, each student's marks are saved at once, so a killed run can be resumed."""

import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from wumpus.agents.faults import LoadError
from wumpus.agents.folders.own_files import digest
from wumpus.agents.folders.submission import Submission
from wumpus.agents.sandbox import Sandbox
from wumpus.grading.assignment import Assignment
from wumpus.grading.marking import mark
from wumpus.grading.marks import Marks, Status
from wumpus.grading.marks_folder import MarksFolder
from wumpus.grading.overrides import Overrides
from wumpus.grading.settling import marked_or_held, overridden, with_advice
from wumpus.workers.threads import run_together


class ClassMarks:
    def __init__(
        self,
        assignment: Assignment,
        submissions: list[Submission],
        overrides: Overrides,
        sandbox: Sandbox,
        folder: MarksFolder | None,
    ) -> None:
        self._assignment, self._submissions, self._overrides = assignment, submissions, overrides
        self._sandbox, self._folder = sandbox, folder
        self._done: dict[str, Marks] = {}
        self.kept = 0  # the number of students whose marks are from an earlier run

    @property
    def marks(self) -> list[Marks]:
        """The marks of the students who are done. Held marks come last."""
        done = [with_advice(self._done[each.name]) for each in self._submissions if each.name in self._done]
        return sorted(done, key=lambda marks: marks.status is Status.HELD)

    def progress(self) -> float:
        return len(self._done) / len(self._submissions)

    def mark_all(self, jobs: int, meanwhile: Callable[[], None]) -> None:
        waiting = deque(self._submissions)

        def work(_: int, stop: threading.Event) -> None:
            while not stop.is_set():
                try:
                    submission = waiting.popleft()
                except IndexError:
                    return
                self._done[submission.name] = self._marks_of(submission, stop)

        run_together(min(jobs, len(waiting)), work, meanwhile)

    def _marks_of(self, submission: Submission, stop: threading.Event) -> Marks:
        override, key = self._overrides.of(submission.name, submission.id), None
        if self._folder:
            with suppress(LoadError, OSError):  # Marking will report a submission that is too large or unreadable.
                files = [digest(each.source) for each in (submission, *submission.rivals)]
                key = repr((self._sandbox.problem, files, submission.id, submission.doubt, override and override[1:-1]))
            if key and (marks := self._folder.kept_marks(submission.name, key)):
                self.kept += 1
                return marks
        mark_one = partial(mark, self._assignment, sandbox=self._sandbox, stop=stop)
        marks, feedback = marked_or_held(self._assignment, submission, mark_one)
        marks = overridden(marks, override)
        if self._folder:
            self._folder.keep((marks, feedback), key)
        return marks
