"""The wheel works away from the checkout, and the set-up script from any folder."""

import json
import os
import shlex
import sys
from pathlib import Path

import pytest
from helpers import ROOT, WUMPUS, as_printed, posix_only, run


def test_the_wheel_has_all_that_the_commands_need(tmp_path):
    run([sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path], cwd=ROOT)
    [wheel] = tmp_path.glob("*.whl")
    run([sys.executable, "-m", "pip", "install", "--no-deps", "--no-index", "--target", "site", wheel])
    installed = {"env": os.environ | {"PYTHONPATH": str(tmp_path / "site")}}

    where = run([sys.executable, "-c", "from wumpus import paths; print(paths.PROLOG)"], **installed).stdout
    assert Path(where.strip()).samefile("site/wumpus/prolog")
    for command in (
        "new mine.pl",
        "new mine.py",
        "new a.toml",
        "grade a.toml --autograder a.zip",
        "run hunter --html game.html",
    ):
        run([*WUMPUS, *command.split()], **installed)
    toplevel = shlex.split(run([*WUMPUS, "doctor"], **installed).stdout.splitlines()[-1])
    assert "site" in toplevel[-1]
    assert "[1, 1]" in run(toplevel, input="reset_agent_state, process([], _), once(safe(S)).\n").stdout
    compared = run([*WUMPUS, "compare", "careful", "mine.pl", "mine.py", "--games", "20", "--json"], **installed)
    assert [(each["games"], each["error"]) for each in json.loads(compared.stdout)["agents"]] == [(20, None)] * 3


@pytest.mark.skipif(not (ROOT / ".venv" / "has-package").exists(), reason="installed by hand")
@posix_only("runs a shell script")
def test_the_script_is_quiet_once_set_up_and_keeps_the_users_folder(write):
    done = run([ROOT / "scripts" / "wumpus", "run", "--world", write("my cave.txt", "H G"), "--json"])
    assert done.stderr == ""
    assert as_printed(json.loads(done.stdout)["command"])["outcome"] == "won"
