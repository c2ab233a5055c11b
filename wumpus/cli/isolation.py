"""Sets up the sandbox for `wumpus grade`, and warns the teacher if the submissions are not fully isolated."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from wumpus.agents.languages import engine_files
from wumpus.agents.processes import MAX_MEMORY
from wumpus.agents.sandbox import Sandbox
from wumpus.agents.source import BUNDLED, Source
from wumpus.agents.users import NoUsers, is_for_everyone
from wumpus.cli.gradescope import is_stream
from wumpus.cli.solving import solved
from wumpus.cli.terminal import say
from wumpus.errors import WumpusError
from wumpus.grading.assignment import Assignment
from wumpus.grading.gradescope import agent_memory
from wumpus.solver.problem import Unsolvable, problem_of
from wumpus.solver.store import file_of


@contextmanager
def isolation(
    task: Assignment, sources: list[Source], secrets: Iterable[Path], results: Path | None, require_sandbox: bool
) -> Iterator[Sandbox]:
    """The sandbox for these submissions. Write the marks before you leave the `with` block.

    The agents are shut out of the assignment, its files and the submissions. `secrets` are any other files and folders
    to hide from the agents, and must already exist. `results` is the file for Gradescope, if there is one.
    """
    hidden = [task.path, *task.files, *secrets, *(path for each in sources for path in _places_of(each))]
    if results and not is_stream(results):
        folder = results.resolve().parent  # Each new version of the file is drafted there.
        hidden.append(results if is_for_everyone(folder) else folder)
    solutions = _solutions(task) if any(each.path == BUNDLED["optimal"] for each in sources) else []
    sandbox = Sandbox(hidden, engine_files(), solutions, agent_memory() if results else MAX_MEMORY)
    if sandbox.problem and require_sandbox:
        raise WumpusError(f"The submissions cannot be isolated: {sandbox.problem}.")
    with ExitStack() as clean_up:
        if sandbox.problem:
            say(_without_bubblewrap(sandbox, clean_up), "yellow", err=True)
        yield sandbox


def _places_of(source: Source) -> list[Path]:
    if source.is_bundled or not source.path:
        return []
    return [source.folder or source.path, *source.helpers]


def _without_bubblewrap(sandbox: Sandbox, clean_up: ExitStack) -> str:
    """Isolate the agents as well as possible without bubblewrap. Return a warning that says what is protected."""
    unprotected = f"Submissions run with your rights, since {sandbox.problem}"
    if sys.platform != "linux" or os.geteuid() != 0:
        return f"{unprotected}."
    try:
        clean_up.enter_context(sandbox.as_other_users())
    except NoUsers as reason:
        return f"{unprotected}, and a user without rights does not work here ({reason})."
    return (
        f"Submissions run as users without rights, since {sandbox.problem}. They are shut out of the assignment, "
        "the marks and each other's files, but not out of the network or files that anyone may read."
    )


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
