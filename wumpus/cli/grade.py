"""`wumpus grade`: checks the options, isolates the submissions, shows progress, and prints the marks."""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import asdict
from pathlib import Path

import click

from wumpus.cli.options import PATH, jobs_option, json_option, no_sandbox_option
from wumpus.cli.outfiles import OutFile, check_command
from wumpus.cli.terminal import INTERRUPTED, Output, briefly, note, one_line, say, say_json, say_whole, solved, wrapped
from wumpus.errors import WumpusError
from wumpus.grading.assignment import read_assignment
from wumpus.grading.class_folder import Finder, Hints, is_class
from wumpus.grading.class_marks import ClassMarks, opened_class, sandbox_for
from wumpus.grading.gradescope import (
    agent_memory,
    grade_for_gradescope,
    place_of_results,
    write_autograder,
)
from wumpus.grading.marks import Marks, Status
from wumpus.grading.marks_folder import MarksFolder
from wumpus.host.processes import MAX_MEMORY
from wumpus.host.sandbox import NoIsolation, Sandbox
from wumpus.host.source import BUNDLED, Source
from wumpus.host.threads import job_count
from wumpus.wording import shorten


@click.command("grade", epilog="Example: wumpus grade assignment.toml submissions.zip --out marks")
@click.argument("assignment", type=PATH)
@click.argument("agents", metavar="AGENT_OR_FOLDER...", nargs=-1)
@click.option("--out", type=PATH, metavar="FOLDER", help="Write grades.csv and a feedback page for each student here.")
@click.option(
    "--overrides",
    type=PATH,
    metavar="FILE",
    help="A CSV of your changes to marks, with the column `name` and any of `agent`, `adjust` and `note`.",
)
@click.option(
    "--gradebook",
    type=PATH,
    metavar="FILE",
    help="Fill the marks into a copy of this Canvas or Moodle export. Needs --out.",
)
@click.option(
    "--gradescope",
    type=PATH,
    metavar="FILE",
    help="Grade the folder as one submission, and write Gradescope's results.json to FILE.",
)
@click.option(
    "--autograder",
    type=PATH,
    metavar="FILE",
    help="Write the autograder zip for Gradescope to FILE, and grade nothing.",
)
@click.option("--require-sandbox", is_flag=True, help="Stop if bubblewrap cannot isolate the submissions.")
@no_sandbox_option
@jobs_option
@json_option
def grade_command(
    assignment: Path,
    agents: tuple[str, ...],
    out: Path | None,
    overrides: Path | None,
    gradebook: Path | None,
    gradescope: Path | None,
    autograder: Path | None,
    require_sandbox: bool,
    no_sandbox: bool,
    jobs: int | None,
    as_json: bool,
) -> None:
    """Mark agents against an assignment.

    Give a folder or a zip to mark all the submissions in it. `wumpus new assignment.toml` writes a starter assignment.
    """
    task = read_assignment(assignment)
    Output.rules = task.tests[0].games.rules if len({test.games.rules for test in task.tests}) == 1 else None
    inputs = [assignment, *task.files, *filter(None, [overrides, gradebook])]
    check_command()  # The outputs are checked before anything is made in the --out folder.
    if autograder and not agents:
        with OutFile(autograder).writing() as file:
            write_autograder(task, file.buffer)
        say(f"Wrote {autograder}. Upload it as the autograder of a Gradescope assignment.")
        return
    if autograder or not agents or (gradescope and (len(agents) > 1 or out)):
        raise click.UsageError(
            "Name the agents or folders to grade. With --gradescope, name exactly one folder, and leave out --out. "
            "With --autograder, name no agent."
        )
    if gradebook and not out:
        raise click.UsageError("--gradebook needs --out, the folder in which to write the filled-in gradebook.")
    if require_sandbox and no_sandbox:
        raise click.UsageError("--require-sandbox does not go with --no-sandbox. Leave one of them out.")
    if overrides and gradescope:
        raise click.UsageError("--overrides does not go with --gradescope. Leave one of them out.")

    if any(test.hidden and not test.games.worlds for test in task.tests) and task.seed == 0:
        note(f"{assignment}: the seed is 0, so anyone can deal the hidden worlds. Set a secret `seed` at the top.")
    for program in task.command[:1]:
        if (Path(program).name == program or Path(program).is_absolute()) and not shutil.which(program):
            raise WumpusError(
                f"{assignment}: `command` runs `{shorten(program)}`, which is not installed. "
                "A student's own program needs ./ before its name."
            )
    hints = Hints(task.agent, [*inputs, *filter(None, [out, gradescope])], command=task.command)
    secrets = [*inputs, *(Path(agent) for agent in agents if agent not in BUNDLED), *filter(None, [out])]
    secrets += place_of_results(gradescope) if gradescope else []
    must_isolate = require_sandbox or bool(gradescope) or len(agents) > 1 or is_class(agents[0])

    @contextmanager
    def isolated(sources: list[Source]) -> Iterator[Sandbox]:
        """The user's own agent is isolated too where possible, so that it gets the mark that the teacher will give."""
        sandbox = sandbox_for(task, sources, secrets, solved, agent_memory() if gradescope else MAX_MEMORY)
        with ExitStack() as clean_up:
            try:
                if not no_sandbox and (remark := clean_up.enter_context(sandbox.isolating(require_sandbox))):
                    say(remark, "yellow", err=True)
            except NoIsolation:
                if must_isolate:
                    raise
            yield sandbox

    if gradescope:
        OutFile(gradescope)  # A file that cannot be written is refused at once.
        submission = Finder(note, hints).one_submission(Path(agents[0]))
        with isolated([submission.source]) as sandbox:
            marks = grade_for_gradescope(gradescope, task, submission, sandbox)
        _say_marks([marks], as_json, False)
        return

    from wumpus.web.pages import feedback_page, feedback_section

    folder = MarksFolder(out, task, feedback_page, feedback_section, note) if out else None
    with opened_class(task, agents, hints, folder, overrides, gradebook, note) as grading:
        with isolated(grading.sources) as sandbox:
            is_complete = _mark(grading, sandbox, job_count(jobs))
        if not is_complete:
            advice = " Run the same command again to continue." if folder else ""
            note(f"Partial: {len(grading.marks)} of {len(grading.sources)} submissions are marked.{advice}")
            _say_marks(grading.marks, as_json, True)
            raise click.exceptions.Exit(INTERRUPTED)
        warnings = grading.publish()
    _say_marks(grading.marks, as_json, False)
    for each in grading.notes():
        note(each)
    for each in warnings:
        say(each, "yellow", err=True)


def _mark(grading: ClassMarks, sandbox: Sandbox, jobs: int) -> bool:
    """Return False if the teacher interrupts the grading."""
    from wumpus.cli.standings import progress_bar

    try:
        with progress_bar("Grading") as show_progress:
            grading.mark_all(sandbox, jobs, lambda: show_progress(grading.progress()))
    except KeyboardInterrupt:
        return False
    return True


def _say_marks(students: list[Marks], as_json: bool, is_partial: bool) -> None:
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
