"""Marks a whole class. With a marks folder, each student's marks are saved at once, so a killed run can be resumed."""

import hashlib
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from wumpus import paths
from wumpus.grading.assignment import Assignment
from wumpus.grading.class_folder import Finder, Hints
from wumpus.grading.gradebook import Gradebook
from wumpus.grading.marking import mark
from wumpus.grading.marks import Marks, Status
from wumpus.grading.marks_folder import GRADES, MarksFolder
from wumpus.grading.overrides import Overrides, read_overrides
from wumpus.grading.records import (
    Decision,
    Record,
    held,
    machine_fault,
    marked_or_held,
    of_submissions,
    records_of,
    with_advice,
)
from wumpus.grading.submission import Submission
from wumpus.host.faults import LoadError
from wumpus.host.files import digest
from wumpus.host.languages import engine_files
from wumpus.host.sandbox import Sandbox
from wumpus.host.source import BUNDLED, Source
from wumpus.host.threads import run_together
from wumpus.host.worker import Stopped
from wumpus.solver.problem import Problem, Unsolvable, problem_of
from wumpus.solver.store import file_of
from wumpus.wording import counted, shorten


@contextmanager
def opened_class(
    assignment: Assignment,
    agents: Sequence[str],
    hints: Hints,
    folder: MarksFolder | None,
    overrides_file: Path | None,
    export: Path | None,
    note: Callable[[str], None],
) -> Iterator["ClassMarks"]:
    """Read and check all the teacher's files, find the submissions, and keep the marks folder locked."""
    gradebook = Gradebook(export, assignment.title, assignment.max_points) if export else None
    overrides = read_overrides(overrides_file) if overrides_file else Overrides()

    def find(records: list[Record]) -> list[Submission]:
        return _find_class(agents, hints, overrides, records, note)

    # A command with a mistake in it leaves no new folder behind.
    overrides = replace(overrides, people=gradebook.people if gradebook else [])
    submissions = [] if folder and folder.path.exists() else find([])
    with folder.opened() if folder else nullcontext():
        if folder and (folder.records or not submissions):
            gradebook = gradebook or folder.gradebook()
            overrides = replace(overrides, people=gradebook.people if gradebook else [])
            submissions = find(folder.records)
        grading = ClassMarks(assignment, submissions, overrides, folder, gradebook)
        if folder:
            folder.save_all(export)
        yield grading


def sandbox_for(
    task: Assignment, sources: list[Source], secrets: list[Path], solve: Callable[[Problem], object], memory: int
) -> Sandbox:
    """Shut the agents out of the `secrets`, which must exist, the submissions, and any library that is forbidden.

    Games that `loss` or `optimal` needs are solved first, so that solving counts against no time limit.
    """
    hidden = [*secrets, *task.library.forbidden(), *(path for each in sources for path in each.places)]
    problems = {test.problem for test in task.tests if test.problem}
    for test in task.tests if any(each.path == BUNDLED["optimal"] for each in sources) else ():
        for index in range(len(test.games.worlds) or test.games.games):
            with suppress(Unsolvable):  # The agent will say why it cannot play this game.
                problems.add(problem_of(test.games.deal(index).public))
    for problem in problems:
        solve(problem)
    return Sandbox(hidden, engine_files(), list(map(file_of, problems)), memory)


def _find_class(
    agents: Sequence[str], hints: Hints, overrides: Overrides, records: list[Record], note: Callable[[str], None]
) -> list[Submission]:
    """Find the submissions, with the agents that the teacher has chosen now or earlier."""

    def agent_of(name: str, id: str | None) -> str | None:
        [record] = records_of([(name, id)], (each for each in records if not each.group))
        return overrides.applied_to(record.decision if record else Decision(), (name, id)).agent

    # Earlier ids, and the file names that were marked as whole students, still tell how to read a download's names.
    earlier = [each.result.id or each.result.name for each in records if each.result.id or each.result.file]
    known = {*(each.id for each in overrides.people), *overrides.students, *earlier}
    rows = [each.result.name for each in records if not (each.is_dropped or each.group)]
    hints = replace(hints, known=known, agent_of=agent_of, rows=rows)
    submissions = Finder(note, hints).find_submissions(agents)
    overrides.check_against([(each.name, each.id) for each in submissions], records)

    # Release 1 did not store who chose a file. If it is not our own choice, it is taken as the teacher's.
    chosen = {}
    for each, record in zip(submissions, of_submissions(submissions, records), strict=True):
        if record and record.earlier_file and (each.doubt or each.file != record.earlier_file):
            chosen[each.name] = record
    if not chosen:
        return submissions
    files = {name: record.earlier_file for name, record in chosen.items()}
    hints = replace(hints, agent_of=lambda name, id: agent_of(name, id) or files.get(name))
    for place, each in enumerate(Finder(lambda _: None, hints).find_submissions(agents)):
        if not each.doubt and each.name in chosen and each.file == files[each.name]:
            submissions[place] = each
            chosen[each.name].decide(replace(chosen[each.name].decision, agent=each.file))
            note(f"{each.name}: {each.file} was marked before, so it stays the file to play.")
    return submissions


class ClassMarks:
    def __init__(
        self,
        assignment: Assignment,
        submissions: list[Submission],
        overrides: Overrides,
        folder: MarksFolder | None,
        gradebook: Gradebook | None,
    ) -> None:
        """Give each submission a record, and put the overrides into the records of all students."""
        self._assignment, self._folder, self._gradebook = assignment, folder, gradebook
        self.sources = [each.source for each in submissions]
        records = folder.records if folder else []
        self._students: list[tuple[Submission, Record]] = []
        for each, record in zip(submissions, of_submissions(submissions, records), strict=True):
            if not record:
                records.append(record := Record(held(assignment, each, "the grading was stopped before its turn.")))
            record.result = replace(record.result, name=each.name, id=each.id or record.result.id)
            if record.is_dropped:
                record.is_dropped, record.written = False, []
            self._students.append((each, record))
        if folder:
            folder.add_members(overrides.members_among([each.who for each in folder.shown]))
        own = {record for _, record in self._students}
        self._others = [each for each in records if each not in own and not (each.is_dropped or each.group)]
        for record in [each for each in records if not each.is_dropped]:
            record.decide(overrides.applied_to(record.decision, record.who))
        for record in self._others:
            record.decide(record.decision.made_for(record.result.status is Status.HELD))
        self._done: set[Record] = set()
        self._kept = 0  # the number of students whose results are from an earlier run

    def notes(self) -> list[str]:
        kept = f"Kept the marks of {counted(self._kept, 'unchanged submission')} from an earlier run."
        others = f"{GRADES} also keeps {counted(len(self._others), 'row')} from earlier runs: {_names(self._others)}"
        return [note for note, count in ((kept, self._kept), (others, len(self._others))) if count]

    def publish(self) -> list[str]:
        """Write the files of the marks folder, and return the warnings about them."""
        if not self._folder:
            return []
        self._folder.publish(self._gradebook)
        records = self._folder.shown
        students = {
            "These students were marked before the assignment changed, so grade them again": [
                each for each in self._others if each.assignment not in (None, self._assignment.digest)
            ],
            "The agent that you chose is played when you grade these students again": [
                each for each in self._others if (each.decision.agent or "") not in (each.result.file or "")
            ],
            "The points that you typed replace your `adjust` for these students": [
                each for each in records if None not in (each.decision.typed_points, each.decision.adjust)
            ],
            "The pages of these students could not be written": [each for each in records if each.fault],
        }
        warnings = [f"{sentence}: {_names(found)}" for sentence, found in students.items() if found]
        return warnings + (self._gradebook.notes if self._gradebook else [])

    @property
    def marks(self) -> list[Marks]:
        """The marks of the students who are done. Held marks come last."""
        done = [with_advice(record.marks) for _, record in self._students if record in self._done]
        return sorted(done, key=lambda marks: marks.status is Status.HELD)

    def progress(self) -> float:
        return len(self._done) / len(self._students)

    def mark_all(self, sandbox: Sandbox, jobs: int, meanwhile: Callable[[], None]) -> None:
        waiting = deque(self._students)

        def work(_: int, stop: threading.Event) -> None:
            while not stop.is_set():
                try:
                    submission, record = waiting.popleft()
                except IndexError:
                    return
                try:
                    self._mark(submission, record, sandbox, stop)
                except Stopped:
                    raise
                except Exception as error:
                    if stop.is_set():
                        raise
                    record.result, record.section = held(self._assignment, submission, machine_fault(error)), ""
                if self._folder:
                    self._folder.store(record)
                self._done.add(record)

        run_together(min(jobs, len(waiting)), work, meanwhile)

    def _mark(self, submission: Submission, record: Record, sandbox: Sandbox, stop: threading.Event) -> None:
        """A held result is never reused, since its cause may be outside the submission."""
        key = self._key(submission, sandbox) if self._folder else None
        was_held = record.result.status is Status.HELD
        if key and key == record.key and not was_held:
            self._kept += 1
        else:
            mark_one = partial(mark, self._assignment, sandbox=sandbox, stop=stop)
            result, feedback = marked_or_held(self._assignment, submission, mark_one)
            record.section = self._folder.section_of(feedback) if self._folder else ""
            record.result = replace(result, id=result.id or record.result.id)
            record.key, record.assignment, record.earlier_file = key, self._assignment.digest, None
        record.decide(record.decision.made_for(was_held and record.result.status is Status.HELD))

    def _key(self, submission: Submission, sandbox: Sandbox) -> str | None:
        with suppress(LoadError, OSError):  # Marking will report a submission that is too large or unreadable.
            files = digest(submission.source), submission.file, submission.doubt
            causes = _graders_digest(), self._assignment.digest, sandbox.kind, files
            return hashlib.sha256(ascii(causes).encode()).hexdigest()
        return None


def _names(records: list[Record]) -> str:
    return shorten(", ".join(each.result.name for each in records), 200)


@cache
def _graders_digest() -> str:
    code = sorted(path for folder in (paths.PACKAGE, paths.PROLOG) for path in folder.rglob("*.p[ly]"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in code)).hexdigest()
