"""Sets up the sandbox for `wumpus grade`. A class's code is isolated, or it is not run."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from wumpus.agents.languages import engine_files
from wumpus.agents.processes import MAX_MEMORY
from wumpus.agents.sandbox import NoIsolation, Sandbox
from wumpus.agents.source import BUNDLED, Source
from wumpus.agents.users import is_for_everyone
from wumpus.cli.gradescope import is_stream
from wumpus.cli.solving import solved
from wumpus.cli.terminal import say
from wumpus.grading.assignment import Assignment
from wumpus.grading.gradescope import agent_memory
from wumpus.solver.problem import Unsolvable, problem_of
from wumpus.solver.store import file_of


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
