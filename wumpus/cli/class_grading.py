"""`wumpus grade` for a class: reads the teacher's files, shows progress, and prints and saves the marks."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import asdict, replace
from pathlib import Path
from typing import NamedTuple

import click

from wumpus.cli.outfiles import OutFile
from wumpus.cli.terminal import INTERRUPTED, briefly, note, one_line, say, say_json, say_whole, wrapped
from wumpus.grading.assignment import Assignment
from wumpus.grading.class_folder import Hints
from wumpus.grading.class_marks import ClassMarks, find_class
from wumpus.grading.gradebook import Gradebook
from wumpus.grading.marks import Marks, Status
from wumpus.grading.marks_folder import GRADES as GRADES
from wumpus.grading.marks_folder import MarksFolder
from wumpus.grading.overrides import Overrides, read_overrides
from wumpus.grading.records import Record
from wumpus.host.sandbox import Sandbox
from wumpus.host.source import Source
from wumpus.wording import counted, shorten

GRADEBOOK = "gradebook.csv"

Isolation = Callable[[list[Source]], AbstractContextManager[Sandbox]]


class ClassFiles(NamedTuple):
    out: Path | None
    overrides: Path | None
    gradebook: Path | None


def grade_class(
    task: Assignment,
    agents: Sequence[str],
    hints: Hints,
    files: ClassFiles,
    isolated: Isolation,
    jobs: int,
    as_json: bool,
) -> None:
    """All the teacher's files are read and checked before any game is played."""
    from wumpus.web.pages import feedback_page, feedback_section

    out, most = files.out, round(sum(test.points for test in task.tests), 2)
    gradebook = Gradebook(files.gradebook, task.title, most) if files.gradebook else None
    people = gradebook.people if gradebook else []
    overrides = read_overrides(files.overrides, people) if files.overrides else Overrides()
    hints = replace(hints, known=[each.id for each in people])
    # A command with a mistake in it leaves no new folder behind.
    submissions = [] if out and out.exists() else find_class(agents, hints, overrides, [], note)
    folder = MarksFolder(out, task, feedback_page, note) if out else None
    with folder.opened() if folder else nullcontext():
        if folder and (folder.records or not submissions):
            submissions = find_class(agents, hints, overrides, folder.records, note)
        with isolated([each.source for each in submissions]) as sandbox:
            grading = ClassMarks(task, submissions, overrides, folder, feedback_section)
            is_partial = not _mark(grading, sandbox, jobs)
        if is_partial:
            advice = " Run the same command again to continue." if folder else ""
            note(f"Partial: {len(grading.marks)} of {len(submissions)} submissions are marked.{advice}")
            say_marks(grading.marks, as_json, True)
            raise click.exceptions.Exit(INTERRUPTED)
        if folder:
            folder.publish()
        say_marks(grading.marks, as_json, False)
        if out and folder:
            records = [each for each in folder.records if not each.is_dropped]
            _say_what_is_left(task, out, records, grading.others)
            if gradebook:
                with OutFile(out / GRADEBOOK).writing() as file:
                    file.buffer.write(gradebook.filled_in([each.marks for each in records]))
                note(f"Wrote {out / GRADEBOOK}.")
                for each in gradebook.notes:
                    say(each, "yellow", err=True)


def _mark(grading: ClassMarks, sandbox: Sandbox, jobs: int) -> bool:
    """Return False if the teacher interrupts the grading."""
    from wumpus.cli.standings import progress_bar

    try:
        with progress_bar("Grading") as show_progress:
            grading.mark_all(sandbox, jobs, lambda: show_progress(grading.progress()))
    except KeyboardInterrupt:
        return False
    if grading.kept:
        note(f"Kept the marks of {counted(grading.kept, 'unchanged submission')} from an earlier run.")
    return True


def _say_what_is_left(task: Assignment, out: Path, records: list[Record], others: list[Record]) -> None:
    """`others` are the students who were not in this run."""
    if others:
        note(f"{out / GRADES} also keeps {counted(len(others), 'row')} from earlier runs: {_names(others)}")
    warnings = {
        "These students were marked before the assignment changed, so grade them again": [
            each for each in others if each.assignment not in (None, task.digest)
        ],
        "The agent that you chose is played when you grade these students again": [
            each for each in others if each.decision.agent and each.decision.agent not in (each.result.file or "")
        ],
        "The points that you typed replace your `adjust` for these students": [
            each for each in records if None not in (each.decision.typed_points, each.decision.adjust)
        ],
        "The pages of these students could not be written": [each for each in records if each.fault],
    }
    for sentence, students in warnings.items():
        if students:
            say(f"{sentence}: {_names(students)}", "yellow", err=True)


def _names(records: list[Record]) -> str:
    return shorten(", ".join(each.result.name for each in records), 200)


def say_marks(students: list[Marks], as_json: bool, is_partial: bool) -> None:
    if as_json:
        say_json({"students": list(map(asdict, students)), "partial": is_partial})
        return
    width, is_alone = max((len(one_line(each.name)) for each in students), default=0), len(students) == 1
    for each in students:
        is_held = each.status is Status.HELD
        points = f"{'held':>6}" if is_held else f"{each.points:6g} / {each.max_points:g}"
        file = f"  {one_line(each.file)}" if each.file and each.file != each.name else ""
        say_whole(f"{one_line(each.name):{width}}  {points}{file}", bold=is_alone)
        for line in filter(None, [each.error, *each.notes[: 10 if is_alone else 2]]):
            say(f"  {line if is_alone or is_held else briefly(line, 200, '  ')}", "red" if each.error else "yellow")
        for test in each.tests if is_alone and not each.error else ():
            start = f"  {test.points:6g} / {test.max_points:<4g} "
            say_whole(start + wrapped(test.name, len(start)), "green" if test.points == test.max_points else "red")
            if test.points < test.max_points:
                say_whole(" " * 16 + wrapped(test.message, 16))
    if above := [one_line(each.name) for each in students if each.points > each.max_points]:
        say(f"\nYou have put these marks above the maximum: {shorten(', '.join(above), 200)}", "yellow")
    if held := sum(each.status is Status.HELD for each in students):
        say(f"\nMarks that are held until you settle them: {held:,} of {len(students):,}.", bold=True)
