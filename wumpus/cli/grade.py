"""`wumpus grade`.

results.json is written again after each test, so that there is a valid file whenever Gradescope stops the grading.
"""

import json
import shutil
import threading
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from time import monotonic
from typing import Any

import click

from wumpus.cli.class_grading import ClassFiles, grade_class, say_marks
from wumpus.cli.options import PATH, jobs_option, json_option, no_sandbox_option
from wumpus.cli.outfiles import OutFile, command_files
from wumpus.cli.terminal import note, say, solved
from wumpus.errors import WumpusError
from wumpus.grading.assignment import Assignment, read_assignment
from wumpus.grading.class_folder import Finder, Hints, is_class
from wumpus.grading.gradescope import GRADING_SECONDS, NO_RESULTS_YET, agent_memory, results, write_autograder
from wumpus.grading.marking import mark
from wumpus.grading.marks import Feedback, Marks
from wumpus.grading.records import Marked, marked_or_held
from wumpus.grading.submission import Submission
from wumpus.host.languages import engine_files
from wumpus.host.processes import MAX_MEMORY
from wumpus.host.sandbox import NoIsolation, Sandbox
from wumpus.host.source import BUNDLED, Source
from wumpus.host.threads import job_count
from wumpus.host.users import is_for_everyone
from wumpus.solver.problem import Unsolvable, problem_of
from wumpus.solver.store import file_of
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
    inputs = [assignment, *task.files, *filter(None, [overrides, gradebook])]
    command_files()  # The outputs are checked before anything is made in the --out folder.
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
    isolated = partial(
        isolation,
        task,
        secrets=secrets,
        results=gradescope,
        is_class=bool(gradescope) or len(agents) > 1 or is_class(agents[0]),
        require_sandbox=require_sandbox,
        no_sandbox=no_sandbox,
    )
    if gradescope:
        submission = Finder(note, hints).one_submission(Path(agents[0]))
        with isolated([submission.source]) as sandbox:
            marks = grade_for_gradescope(gradescope, task, submission, sandbox)
        say_marks([marks], as_json, False)
    else:
        grade_class(task, agents, hints, ClassFiles(out, overrides, gradebook), isolated, job_count(jobs), as_json)


@contextmanager
def isolation(
    task: Assignment,
    sources: list[Source],
    secrets: Iterable[Path],
    results: Path | None,
    is_class: bool,
    require_sandbox: bool,
    no_sandbox: bool,
) -> Iterator[Sandbox]:
    """The sandbox for these submissions. Write the marks before you leave the `with` block.

    The agents are shut out of the assignment, its files, the submissions and any library that is forbidden. `secrets`
    are any other files and folders to hide, and must already exist. `results` is the file for Gradescope, if any.
    The user's own agent is isolated too where that is possible, so that it gets the mark that the teacher will give.
    """
    hidden = [task.path, *task.files, *task.library.forbidden(), *secrets]
    hidden += [path for each in sources for path in each.places]
    if results and not is_stream(results):
        folder = results.resolve().parent  # Each new version of the file is drafted there.
        hidden.append(results if is_for_everyone(folder) else folder)
    solutions = _solutions(task) if any(each.path == BUNDLED["optimal"] for each in sources) else []
    sandbox = Sandbox(hidden, engine_files(), solutions, agent_memory() if results else MAX_MEMORY)

    with ExitStack() as clean_up:
        try:
            if not no_sandbox and (note := clean_up.enter_context(sandbox.isolating(require_sandbox))):
                say(note, "yellow", err=True)
        except NoIsolation:
            if is_class or require_sandbox:
                raise
        yield sandbox


def _solutions(task: Assignment) -> list[Path]:
    """Solve the games that `optimal` will play, so that solving does not count against its time limit."""
    problems = set()
    for test in task.tests:
        for index in range(len(test.games.worlds) or test.games.games):
            with suppress(Unsolvable):  # The agent will say why it cannot play this game.
                problems.add(problem_of(test.games.deal(index).public))
    for problem in problems:
        solved(problem)
    return list(map(file_of, problems))


def grade_for_gradescope(path: Path, task: Assignment, submission: Submission, sandbox: Sandbox) -> Marks:
    """The submission's processes have ended by the time that the final results are written."""
    deadline = monotonic() + GRADING_SECONDS
    is_replaceable = not is_stream(path)
    target = OutFile(path.resolve() if is_replaceable else path)

    def write(content: dict[str, Any]) -> None:
        with target.writing() as file:
            json.dump(content, file, indent=1)

    def write_for_now(content: dict[str, Any]) -> None:
        if is_replaceable:
            write(content)

    def mark_one(source: Source) -> Marked:
        def on_progress(marks: Marks, feedback: list[Feedback]) -> None:
            write_for_now(results(marks, feedback))

        return mark(task, source, sandbox, threading.Event(), on_progress, deadline - monotonic())

    write_for_now(NO_RESULTS_YET)
    marks, examples = marked_or_held(task, submission, mark_one)
    write(results(marks, examples))
    return marks


def is_stream(path: Path) -> bool:
    """Whether the path is a stream, such as /dev/stdout. A stream gets only the final results."""
    return path.exists() and not (path.is_file() or path.is_dir())
