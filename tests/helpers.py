"""Running the command as a user does, and making agents and worlds for tests."""

import csv
import io
import json
import re
import subprocess
import sys
import time
import zipfile
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path

import pytest
from hypothesis import strategies as st
from playwright.sync_api import expect

from wumpus import World
from wumpus.cli.main import exit_status
from wumpus.host.prolog.installing import find_swipl

ROOT = Path(__file__).resolve().parents[1]
EXAMPLES = ROOT / "examples"
DATA = ROOT / "tests" / "data"
CASES = DATA / "cases"
WUMPUS = [sys.executable, "-P", "-m", "wumpus"]


def posix_only(why):
    return pytest.mark.skipif(sys.platform == "win32", reason=why)


def cli(*arguments, status=0, **options):
    """Run a command. Unless `options` for `subprocess.run` call for a new process, it runs in this one."""
    words = list(map(str, arguments))
    if options:
        return run([*WUMPUS, *words], status, **options)
    out, err = (io.TextIOWrapper(io.BytesIO(), "utf-8", "replace", write_through=True) for _ in range(2))
    with pytest.MonkeyPatch.context() as patch, redirect_stdout(out), redirect_stderr(err):
        patch.setattr(sys, "argv", [str(ROOT / "wumpus" / "__main__.py"), *words])
        done = subprocess.CompletedProcess(words, exit_status())
    done.stdout, done.stderr = (each.buffer.getvalue().decode().replace("\r\n", "\n") for each in (out, err))
    assert done.returncode == status, done.stdout + done.stderr
    return done


def cli_json(*arguments, status=0, **options):
    return json.loads(cli(*arguments, "--json", status=status, **options).stdout)


def as_printed(command, status=0):
    """The JSON of a command that the product printed."""
    return json.loads(run(f"{command} --json", status, shell=True).stdout)


def run(words, status=0, **options):
    done = subprocess.run(words, capture_output=True, encoding="utf-8", timeout=120, **options)
    assert "Traceback (most recent call last)" not in done.stderr
    assert done.returncode == status, done.stdout + done.stderr
    return done


def swipl(goal, *files):
    """What SWI-Prolog alone prints for this goal, with our library in reach. A warning is a failure."""
    strictly = ["-q", "--on-warning=status", "--on-error=status", "-p", f"library={ROOT / 'prolog'}"]
    return run([find_swipl(), *strictly, "-g", goal, "-t", "halt", *files]).stdout


@contextmanager
def serving(*agents):
    """`wumpus ui`, as its process and its port."""
    words = [*WUMPUS, "ui", *agents, "--port", "0", "--no-browser"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as process:
        try:
            port, process.token = re.search(r":(\d+)/\?token=(\S+)", process.stdout.readline()).groups()
            yield process, int(port)
        finally:
            process.terminate()


def status(page, name):
    return expect(page.locator(f"#status-{name}"))


def rows_of(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def wait_until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return result


def starter(suffix, *changes):
    """The text of the starter agent, with pairs of old and new text."""
    text = (EXAMPLES / f"starter{suffix}").read_text("utf-8")
    for old, new in changes:
        assert old in text
        text = text.replace(old, new, 1)
    return text


def safe_starter(suffix, *changes):
    """The starter as the tutorial leaves it."""
    mend = {
        ".pl": ("member(breeze, Percepts).", "member(breeze, Percepts) ; member(stench, Percepts)."),
        ".py": ('"breeze" in percepts', '"breeze" in percepts or "stench" in percepts'),
    }
    return starter(suffix, mend[suffix], *changes)


def python_agent(body, top=""):
    """An agent whose `process` has this body, from line 5 on. `top` is line 2."""
    lines = "".join(f"        {line}\n" for line in body.splitlines())
    start = f"import os, random, sys, time, wumpus\n{top}\n"
    return f"{start}class Mine(wumpus.Agent):\n    def process(self, percepts):\n{lines}"


@st.composite
def worlds(draw, most=6):
    """Any valid world, with things sharing squares and missing."""
    width, height = draw(st.integers(1, most)), draw(st.integers(1, most))
    squares = [(x, y) for x in range(1, width + 1) for y in range(1, height + 1)]
    home = draw(st.sampled_from(squares))
    away = [square for square in squares if square != home]

    def some(among):
        return frozenset(draw(st.sets(st.sampled_from(among), max_size=len(squares) // 4 + 1)) if among else ())

    walls = some(away)
    floor = [square for square in away if square not in walls]
    return World(width, height, home, some(floor), some([*floor, home]), some(floor), walls)
