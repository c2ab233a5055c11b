"""Marking a class, so that a run that is killed goes on from the students that are done."""

import hashlib
import json
import re
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from wumpus import paths
from wumpus.agents.faults import LoadError
from wumpus.agents.folders.submission import digest
from wumpus.agents.sandbox import Sandbox
from wumpus.agents.source import Source
from wumpus.grading.assignment import Assignment
from wumpus.grading.marking import Feedback, mark
from wumpus.grading.marks import Marks, TestResult
from wumpus.workers.threads import run_together

Page = Callable[[Assignment, Marks, list[Feedback]], str]


class ClassMarks:
    """With a folder `out`, each student's page is written there as soon as they are marked, and their marks kept."""

    def __init__(
        self, assignment: Assignment, sources: list[Source], sandbox: Sandbox, out: Path | None, page: Page
    ) -> None:
        self._assignment, self._sources, self._sandbox, self._out, self._page = assignment, sources, sandbox, out, page
        self._done: dict[str, Marks] = {}
        self.kept = 0  # students whose marks are from an earlier run
        self.page_names = _file_names([source.name for source in sources])
        code = sorted(path for folder in (paths.PACKAGE, paths.PROLOG) for path in folder.rglob("*.p[ly]"))
        self._grader = hashlib.sha256(b"".join(path.read_bytes() for path in code)).hexdigest()

    @property
    def marks(self) -> list[Marks]:
        return [self._done[source.name] for source in self._sources if source.name in self._done]

    def progress(self) -> float:
        return len(self._done) / len(self._sources)

    def mark_all(self, jobs: int, meanwhile: Callable[[], None]) -> None:
        waiting = deque(self._sources)

        def work(_: int, stop: threading.Event) -> None:
            while not stop.is_set():
                try:
                    source = waiting.popleft()
                except IndexError:
                    return
                self._done[source.name] = self._marks_of(source, stop)

        run_together(min(jobs, len(waiting)), work, meanwhile)

    def _marks_of(self, source: Source, stop: threading.Event) -> Marks:
        if not self._out:
            return mark(self._assignment, source, self._sandbox, stop)[0]
        page = self._out / self.page_names[source.name]
        kept, key = self._out / ".marks" / f"{page.stem}.json", None
        with suppress(LoadError, OSError, ValueError, TypeError, LookupError):
            key = [self._grader, self._assignment.digest, bool(self._sandbox.problem), digest(source)]
            old_key, old = json.loads(kept.read_text("utf-8"))
            if old_key == key and page.exists():
                marks = Marks(**old | {"tests": [TestResult(**each) for each in old["tests"]]})
                self.kept += 1
                return marks
        marks, examples = mark(self._assignment, source, self._sandbox, stop)
        kept.parent.mkdir(exist_ok=True)
        kept.unlink(missing_ok=True)
        page.write_text(self._page(self._assignment, marks, examples), "utf-8", "replace")
        kept.write_text(json.dumps([key, asdict(marks)]), "utf-8")
        return marks


def _file_names(names: list[str]) -> dict[str, str]:
    """They differ on any system, and none leads out of its folder."""
    files: dict[str, str] = {}
    for name in names:
        stem = re.sub(r'[\x00-\x1f\\/:*?"<>|\ud800-\udfff]', "_", name).lstrip("._")[-100:] or "student"
        while f"{stem}.html".casefold() in map(str.casefold, files.values()):
            stem += "_"
        files[name] = f"{stem}.html"
    return files
