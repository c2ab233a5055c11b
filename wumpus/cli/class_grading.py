"""`wumpus grade` for a class: reads the teacher's files, shows progress, and prints and saves the marks."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import asdict, replace
from pathlib import Path
from typing import NamedTuple

import click

from wumpus.agents.folders.class_folder import Hints
from wumpus.agents.folders.finder import Finder
from wumpus.agents.sandbox import Sandbox
from wumpus.agents.source import Source
from wumpus.cli.outfiles import OutFile
from wumpus.cli.terminal import INTERRUPTED, briefly, note, one_line, say, say_json, say_whole, wrapped
from wumpus.formats.sheet import ENCODING
from wumpus.grading.assignment import Assignment
from wumpus.grading.class_marks import ClassMarks
from wumpus.grading.grade_sheet import GradeSheet
from wumpus.grading.gradebook import Gradebook
from wumpus.grading.marks import Marks, Status
from wumpus.grading.marks_folder import MarksFolder
from wumpus.grading.overrides import Overrides, read_overrides
from wumpus.grading.settling import BY_THE_TEACHER
from wumpus.wording import counted, shorten

GRADES, GRADEBOOK = "grades.csv", "gradebook.csv"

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
    overrides = read_overrides(files.overrides) if files.overrides else Overrides()
    gradebook = Gradebook(files.gradebook, task.title, most) if files.gradebook else None
    sheet = GradeSheet(out / GRADES, [test.name for test in task.tests]) if out else None
    earlier = [(grade.name, grade.id) for grade in sheet.grades] if sheet else []
    known = {*(each.student for each in overrides), *(gradebook.ids if gradebook else ())}
    hints = replace(hints, known=known, agent_of=overrides.agent_of, rows=[name for name, _ in earlier])
    submissions = Finder(note, hints).find_submissions(agents)
    overrides.check_against([(each.name, each.id) for each in submissions], earlier)

    def mark_into(folder: MarksFolder | None) -> list[Marks]:
        with isolated([each.source for each in submissions]) as sandbox:
            grading = ClassMarks(task, submissions, overrides, sandbox, folder)
            return _mark(grading, len(submissions), jobs, as_json, can_go_on=bool(folder))

    if not (out and sheet):
        mark_into(None)
        return
    out.mkdir(parents=True, exist_ok=True)
    sheet_file, folder = (
        OutFile(out / GRADES, ENCODING),
        MarksFolder(
            out,
            task,
            sheet,
            submissions,
            lambda task, marks, examples: feedback_page(task.title, marks, feedback_section(examples)),
        ),
    )
    adjusted = {grade.name for grade in sheet.grades if any(words in grade.notes for words in BY_THE_TEACHER)}
    marks = mark_into(folder)
    if dropped := [each.name for each in marks if each.name in adjusted and not overrides.of(each.name, each.id)]:
        names = shorten(", ".join(dropped), 200)
        say(
            f"These marks lost your adjustment, since --overrides has no row for them now: {names}",
            "yellow",
            err=True,
        )
    sheet.update(marks, folder.pages)
    with sheet_file.writing() as file:
        sheet.write(file)
    if others := sheet.untouched:
        names = shorten(", ".join(grade.name for grade in others), 200)
        note(f"{out / GRADES} also keeps {counted(len(others), 'row')} from earlier runs: {names}")
    if outdated := [grade.name for grade in others if folder.is_of_other_assignment(grade)]:
        names = shorten(", ".join(outdated), 200)
        say(
            f"These students were marked before the assignment changed, so grade them again: {names}",
            "yellow",
            err=True,
        )
    if gradebook:
        with OutFile(out / GRADEBOOK).writing() as file:
            file.buffer.write(gradebook.filled_in(sheet.grades))
        note(f"Wrote {out / GRADEBOOK}.")
        for each in gradebook.notes:
            say(each, "yellow", err=True)


def _mark(grading: ClassMarks, students: int, jobs: int, as_json: bool, can_go_on: bool) -> list[Marks]:
    from wumpus.cli.tables import progress_bar

    is_partial = False
    try:
        with progress_bar("Grading") as show_progress:
            grading.mark_all(jobs, lambda: show_progress(grading.progress()))
    except KeyboardInterrupt:
        is_partial = True
        advice = " Run the same command again to continue." if can_go_on else ""
        note(f"Partial: {len(grading.marks)} of {students} submissions are marked.{advice}")
    if grading.kept:
        note(f"Kept the marks of {counted(grading.kept, 'unchanged submission')} from an earlier run.")
    say_marks(grading.marks, as_json, is_partial)
    if is_partial:
        raise click.exceptions.Exit(INTERRUPTED)
    return grading.marks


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
        say(f"\nYour adjustment puts these marks above the maximum: {shorten(', '.join(above), 200)}", "yellow")
    if held := sum(each.status is Status.HELD for each in students):
        say(f"\nMarks that are held until you settle them: {held:,} of {len(students):,}.", bold=True)
