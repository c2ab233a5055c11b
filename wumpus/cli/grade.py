"""`wumpus grade`."""

import shutil
from functools import partial
from pathlib import Path

import click

from wumpus.agents.folders.class_folder import Hints
from wumpus.agents.folders.finder import Finder, is_class
from wumpus.agents.source import BUNDLED
from wumpus.cli.class_grading import ClassFiles, grade_class, say_marks
from wumpus.cli.command_files import command_files
from wumpus.cli.gradescope import grade_for_gradescope
from wumpus.cli.isolation import isolation
from wumpus.cli.options import PATH, jobs_option, json_option, no_sandbox_option
from wumpus.cli.outfiles import OutFile
from wumpus.cli.terminal import note, say
from wumpus.errors import WumpusError
from wumpus.grading.assignment import read_assignment
from wumpus.grading.gradescope import write_autograder
from wumpus.wording import shorten
from wumpus.workers.threads import job_count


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
