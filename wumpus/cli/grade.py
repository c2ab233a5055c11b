"""`wumpus grade`."""

import csv
import json
import threading
from dataclasses import asdict
from pathlib import Path

import click

from wumpus.agents.folders.class_folder import Finder, with_helpers
from wumpus.agents.languages import engine_files, is_code
from wumpus.agents.sandbox import Sandbox
from wumpus.cli.options import PATH, jobs_option, json_option
from wumpus.cli.outfiles import OutFile, refuse_overlap
from wumpus.cli.spreadsheets import ENCODING, as_text
from wumpus.cli.terminal import INTERRUPTED, briefly, note, one_line, say, say_json, say_whole, wrapped
from wumpus.errors import WumpusError
from wumpus.grading.assignment import Assignment, read_assignment
from wumpus.grading.class_marks import ClassMarks
from wumpus.grading.gradescope import results, write_autograder
from wumpus.grading.marking import mark
from wumpus.grading.marks import Marks
from wumpus.wording import counted, shorten
from wumpus.workers.threads import job_count


@click.command("grade", epilog="Example: wumpus grade assignment.toml submissions.zip --out marks")
@click.argument("assignment", type=PATH)
@click.argument("agents", metavar="AGENT_OR_FOLDER...", nargs=-1)
@click.option("--out", type=PATH, metavar="FOLDER", help="Write grades.csv, and a page for each student.")
@click.option("--gradescope", type=PATH, metavar="FILE", help="The folder is one submission. Write its results.json.")
@click.option("--autograder", type=PATH, metavar="FILE", help="Grade nothing, and write the zip for Gradescope.")
@click.option("--require-sandbox", is_flag=True, help="Stop if bubblewrap cannot isolate the submissions.")
@jobs_option
@json_option
def grade_command(
    assignment: Path,
    agents: tuple[str, ...],
    out: Path | None,
    gradescope: Path | None,
    autograder: Path | None,
    require_sandbox: bool,
    jobs: int | None,
    as_json: bool,
) -> None:
    """Mark agents against an assignment.

    A folder or a zip stands for the submissions in it. `wumpus new assignment.toml` writes an assignment.
    """
    task = read_assignment(assignment)
    inputs = [assignment, *task.files]
    refuse_overlap([gradescope, autograder], [], inputs)
    if autograder and not agents:
        with OutFile(autograder).writing() as file:
            write_autograder(task, file.buffer)
        say(f"Wrote {autograder}. Upload it as the autograder of a Gradescope assignment.")
        return
    if autograder or not agents or (gradescope and (len(agents) > 1 or out)):
        raise click.UsageError("Give agents or folders; or one folder and --gradescope; or only --autograder.")

    if any(test.hidden and not test.games.worlds for test in task.tests) and task.seed == 0:
        note(f"{assignment}: the seed is 0, so anyone can deal the hidden worlds. Set `seed` at the top.")
    sandbox = Sandbox([*inputs, *map(Path, agents), *filter(None, [out, gradescope])], engine_files())
    if sandbox.problem and require_sandbox:
        raise WumpusError(f"The submissions cannot be isolated: {sandbox.problem}.")
    if sandbox.problem:
        say(f"Submissions run with your rights, since {sandbox.problem}.", "yellow", err=True)
    finder = Finder(note, task.agent, (*inputs, *filter(None, [out])))
    if gradescope:
        target, given = OutFile(gradescope), Path(agents[0])
        source = with_helpers(*finder.find_agents([given])) if is_code(given) else finder.one_student(given)
        marks, examples = mark(task, source, sandbox, threading.Event())
        with target.writing() as file:
            json.dump(results(marks, examples), file, indent=1)
        _say_marks([marks], as_json, False)
    else:
        _grade_class(task, finder, agents, sandbox, out, job_count(jobs), as_json)


def _grade_class(
    task: Assignment,
    finder: Finder,
    agents: tuple[str, ...],
    sandbox: Sandbox,
    out: Path | None,
    jobs: int,
    as_json: bool,
) -> None:
    from wumpus.cli.tables import progress_bar
    from wumpus.web.pages import feedback_page

    sources = list(map(with_helpers, finder.find_agents(list(agents))))
    if out:
        out.mkdir(parents=True, exist_ok=True)
    sheet = out and OutFile(out / "grades.csv", ENCODING)
    grading, is_partial = ClassMarks(task, sources, sandbox, out, feedback_page), False
    try:
        with progress_bar("Grading") as show_progress:
            grading.mark_all(jobs, lambda: show_progress(grading.progress()))
    except KeyboardInterrupt:
        is_partial = True
        say(
            f"Partial: {len(grading.marks)} of {len(sources)} are marked.{' Run it again to go on.' if out else ''}",
            err=True,
        )
    if out and (stale := sorted({page.name for page in out.glob("*.html")} - {*grading.page_names.values()})):
        note(f"{out}: these pages are of no student in this run: {shorten(', '.join(stale), 200)}")
    if grading.kept:
        say(f"Kept the marks of {counted(grading.kept, 'unchanged submission')} from an earlier run.", err=True)
    _say_marks(grading.marks, as_json, is_partial)
    if is_partial:
        raise click.exceptions.Exit(INTERRUPTED)
    if sheet:
        with sheet.writing() as file:
            writer = csv.writer(file)
            writer.writerow(
                ["name", "points", "max_points", *(as_text(t.name) for t in task.tests), "error", "notes", "page"]
            )
            for each in grading.marks:
                words = each.error, " ".join(each.notes), grading.page_names[each.name]
                points = each.points, each.max_points, *(test.points for test in each.tests)
                writer.writerow([as_text(each.name), *(f"{number:g}" for number in points), *map(as_text, words)])


def _say_marks(students: list[Marks], as_json: bool, is_partial: bool) -> None:
    if as_json:
        say_json({"students": list(map(asdict, students)), "partial": is_partial})
        return
    width = max((len(one_line(each.name)) for each in students), default=0)
    for each in students:
        say_whole(f"{one_line(each.name):{width}}  {each.points:6g} / {each.max_points:g}", bold=len(students) == 1)
        for line in filter(None, [each.error, *each.notes[: 10 if len(students) == 1 else 1]]):
            say(f"  {line if len(students) == 1 else briefly(line, 200, '  ')}", "red" if each.error else "yellow")
        for test in each.tests if len(students) == 1 and not each.error else ():
            points = f"  {test.points:6g} / {test.max_points:<4g} "
            say_whole(points + wrapped(test.name, len(points)), "green" if test.points == test.max_points else "red")
            if test.points < test.max_points:
                say(f"{'':16}{test.message}")
