"""Gradescope's results.json, Gradescope's limits on time and memory, and the autograder zip for a teacher to upload."""

import json
import os
import zipfile
from contextlib import suppress
from pathlib import Path
from threading import Event
from time import monotonic
from typing import Any, BinaryIO

from wumpus import paths
from wumpus.errors import WumpusError
from wumpus.formats.text_file import is_stream, replacing
from wumpus.grading.assignment import Assignment
from wumpus.grading.marking import mark
from wumpus.grading.marks import Feedback, Marks, Status
from wumpus.grading.records import Marked, marked_or_held
from wumpus.grading.submission import Submission
from wumpus.host.processes import MAX_MEMORY
from wumpus.host.sandbox import Sandbox
from wumpus.host.source import Source
from wumpus.host.users import is_for_everyone

GRADING_SECONDS = 8 * 60.0  # Gradescope stops after ten minutes by default. The rest is for starting and finishing.

NO_RESULTS_YET = {
    "score": 0,
    "output": "The grading was stopped before its first test had ended. Submit again, or tell your teacher.",
    "output_format": "text",
}

_SCRIPTS = Path(__file__).with_name("autograder")
_DEFAULT_MEMORY = 768 * 1024**2
_MEMORY_LIMIT_FILES = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")
_NO_LIMIT = 2**60  # When there is no limit, memory.limit_in_bytes holds a number larger than this.
_HELD = "This submission has no mark yet. Your teacher will look at it."


def agent_memory() -> int:
    """An agent may use at most a third of the container's memory.

    A second copy of the agent may run to find the line of a fault, and the grader needs memory too.
    """
    return min(MAX_MEMORY, _container_memory() // 3)


def _container_memory() -> int:
    for file in _MEMORY_LIMIT_FILES:
        with suppress(OSError, ValueError):
            if (limit := int(Path(file).read_text("ascii"))) < _NO_LIMIT:
                return limit
    return _DEFAULT_MEMORY


def place_of_results(path: Path) -> list[Path]:
    """What to hide from the agent. Each new version of the results is drafted in their folder."""
    folder = path.resolve().parent
    return [] if is_stream(path) else [path if is_for_everyone(folder) else folder]


def grade_for_gradescope(path: Path, task: Assignment, submission: Submission, sandbox: Sandbox) -> Marks:
    """Write the results at the start and after each test, so that they are valid whenever the grading is stopped."""
    deadline = monotonic() + GRADING_SECONDS

    def write(content: dict[str, Any], is_final: bool = False) -> None:
        try:
            if not is_stream(path):
                with replacing(path.resolve()) as draft:
                    draft.write_text(json.dumps(content, indent=1), "ascii")
            elif is_final:
                path.write_text(json.dumps(content, indent=1), "ascii")
        except OSError as error:
            raise WumpusError(f"{path}: cannot write this file: {error.strerror}.") from None

    def mark_one(source: Source) -> Marked:
        return mark(task, source, sandbox, Event(), lambda *so_far: write(results(*so_far)), deadline - monotonic())

    write(NO_RESULTS_YET)
    marks, examples = marked_or_held(task, submission, mark_one)
    write(results(marks, examples), is_final=True)
    return marks


def results(marks: Marks, examples: list[Feedback]) -> dict[str, Any]:
    lines = [*filter(None, [marks.error, _HELD if marks.status == Status.HELD else None]), *marks.notes]
    lines += [f"{each.title}: {each.message}\n{each.game.deal.world if each.game else ''}" for each in examples]
    tests = [
        {
            "name": test.name,
            "score": test.points,
            "max_score": test.max_points,
            "output": test.message,
            "output_format": "text",
            "visibility": "after_published" if test.hidden else "visible",
        }
        for test in marks.tests
    ]
    return {"output": "\n".join(lines), "output_format": "text", "tests": tests}


def write_autograder(assignment: Assignment, file: BinaryIO) -> None:
    """Write the zip. The assignment and the files that it names go under `assignment/`, at the same relative paths."""
    from importlib.metadata import requires  # slow to import, and every command loads this module

    named = [assignment.path, *assignment.files]
    root = Path(os.path.commonpath([os.path.abspath(path.parent) for path in named]))  # noqa: PTH100
    if not assignment.path.is_absolute() and any(path.is_absolute() for path in assignment.files):
        raise WumpusError(f"{assignment.path}: for Gradescope, write each path relative to the assignment file.")
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        contents = {Path("assignment", os.path.relpath(path, root)): path for path in named}
        contents |= {Path("wumpus"): paths.PACKAGE, Path("wumpus", "prolog"): paths.PROLOG}
        members = {
            (inside / each.relative_to(path)).as_posix(): each
            for inside, path in contents.items()
            for each in [path, *sorted(path.rglob("*"))]
            if each.is_file() and "__pycache__" not in each.parts
        }
        for name, path in members.items():
            archive.write(path, name)
        archive.writestr("assignment.path", Path("assignment", os.path.relpath(assignment.path, root)).as_posix())
        archive.writestr(
            "requirements.txt", "".join(f"{r}\n" for r in requires("wumpus-world") or () if "extra ==" not in r)
        )
        for script in sorted(_SCRIPTS.iterdir()):
            member = zipfile.ZipInfo(script.name)
            member.create_system, member.external_attr = 3, 0o100755 << 16  # Unix, executable
            archive.writestr(member, script.read_text("utf-8"))
