"""`wumpus grade --gradescope`, which grades one submission.

results.json is written again after each test, so that there is a valid file whenever Gradescope stops the grading.
"""

import json
import threading
from pathlib import Path
from time import monotonic
from typing import Any

from wumpus.agents.folders.submission import Submission
from wumpus.agents.sandbox import Sandbox
from wumpus.agents.source import Source
from wumpus.cli.outfiles import OutFile
from wumpus.grading.assignment import Assignment
from wumpus.grading.feedback import Feedback
from wumpus.grading.gradescope import GRADING_SECONDS, NO_RESULTS_YET, results
from wumpus.grading.marking import mark
from wumpus.grading.marks import Marks
from wumpus.grading.settling import Marked, marked_or_held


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
