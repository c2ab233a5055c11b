"""The pytest plugin of scripts/test-wine, which has no SWI-Prolog: a test that fails after asking for it is skipped.

The `swipl` that it puts on the PATH only leaves a note, and fails.
"""

import os
import tempfile
from pathlib import Path

import pytest
from hypothesis import Phase, settings

_FOLDER = tempfile.TemporaryDirectory()
_NOTE = Path(_FOLDER.name, "asked")

# Asked for another process's CPU time, Wine gives the caller's own. So a busy agent seems to sleep.
_NEED_CPU_TIME = (
    "test_a_hang_is_a_finding",
    "test_a_launchers_child_is_metered",
    "test_a_python_fault[while True: pass",
)


def pytest_sessionstart():
    _NOTE.with_name("swipl.cmd").write_text('@echo asked> "%~dp0asked"\n@exit /b 1\n')
    os.environ["PATH"] = f"{_FOLDER.name};{os.environ['PATH']}"
    settings.register_profile("unshrunk", settings(), phases=[Phase.explicit, Phase.generate])  # or each takes minutes
    settings.load_profile("unshrunk")


def pytest_runtest_setup(item):
    _NOTE.unlink(missing_ok=True)
    if "browser" in item.fixturenames:
        pytest.skip("needs a browser")
    if item.name.startswith("test_the_notebook_runs"):
        pytest.skip("needs Jupyter")
    if item.name.startswith(_NEED_CPU_TIME):
        pytest.skip("needs another process's CPU time")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.failed and _NOTE.exists():
        report.outcome, report.longrepr = "skipped", (str(item.path), 0, "needs SWI-Prolog")
    return report
