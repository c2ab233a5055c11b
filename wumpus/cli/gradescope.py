"""`wumpus grade --gradescope`: one submission, whose results.json is whole whenever Gradescope stops the grading."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from wumpus.cli.outfiles import OutFile
from wumpus.grading.gradescope import GRADING_SECONDS, NO_RESULTS_YET, results
from wumpus.grading.marking import Feedback
from wumpus.grading.marks import Marks

OnProgress = Callable[[Marks, list[Feedback]], None]


def grade_for_gradescope(path: Path, mark_with: Callable[[OnProgress, float], tuple[Marks, list[Feedback]]]) -> Marks:
    """`mark_with(on_progress, seconds)` marks the submission, and has ended its processes when it returns."""
    is_replaceable = not is_stream(path)
    target = OutFile(path.resolve() if is_replaceable else path)

    def write(content: dict[str, Any]) -> None:
        with target.writing() as file:
            json.dump(content, file, indent=1)

    def write_for_now(content: dict[str, Any]) -> None:
        if is_replaceable:
            write(content)

    write_for_now(NO_RESULTS_YET)
    marks, examples = mark_with(lambda *so_far: write_for_now(results(*so_far)), GRADING_SECONDS)
    write(results(marks, examples))
    return marks


def is_stream(path: Path) -> bool:
    """Such as /dev/stdout. It gets only the final results."""
    return path.exists() and not (path.is_file() or path.is_dir())
