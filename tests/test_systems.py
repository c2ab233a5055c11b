"""What differs on Windows and macOS, as far as it can be set up on any POSIX system."""

import os
import shutil
import subprocess
import sys
from contextlib import nullcontext
from pathlib import Path

import psutil
import pytest
from helpers import cli, posix_only, python_agent

from wumpus import load_rules, play
from wumpus.cli.options import program
from wumpus.host.channels import Status
from wumpus.host.clock import Meter
from wumpus.host.prolog import installing
from wumpus.wording import shell_line


@pytest.fixture(params=["SWI-Prolog.app", "swipl-win.app"])
def mac_app(request, tmp_path, monkeypatch):
    """The real `swipl`, off the PATH, where a Mac's user drags the app."""
    app = tmp_path / "Applications" / request.param / "Contents/MacOS/swipl"
    app.parent.mkdir(parents=True)
    app.symlink_to(shutil.which("swipl"))
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(sys, "platform", "darwin")
    return app


@posix_only("plays a Mac")
def test_swipl_is_found_off_the_path(mac_app):
    assert Path(installing.swipl_word()).parts[-4:] == mac_app.parts[-4:]
    variables = installing.pyswip_variables()
    assert Path(variables["LIBSWIPL_PATH"]).is_file()
    assert Path(variables["SWI_HOME_DIR"], "library").is_dir()
    assert "The one that was found is" in str(installing.missing_prolog("wrong architecture"))


@posix_only("links files")
def test_doctor_names_a_missing_library_and_its_package(tmp_path):
    variables, home = installing.pyswip_variables(), tmp_path / "home"
    without = shutil.ignore_patterns("memfile.*")
    shutil.copytree(variables["SWI_HOME_DIR"], home, ignore=without, copy_function=os.symlink)
    message = cli("doctor", status=2, env=os.environ | variables | {"SWI_HOME_DIR": str(home)}).stderr
    assert "`memfile`" in message
    assert "swi-prolog-nox" in message


def test_the_users_own_library_is_obeyed_and_named(tmp_path):
    chosen = os.environ | {"LIBSWIPL_PATH": str(tmp_path / "none.so"), "SWI_HOME_DIR": str(tmp_path)}
    assert "LIBSWIPL_PATH is set" in cli("run", status=2, env=chosen).stderr


@pytest.mark.parametrize(
    ("home", "library"),
    [
        ("swipl", "swipl/bin/libswipl.dll"),
        ("swipl.framework/Versions/A/Resources/swipl", "swipl.framework/swipl"),
        ("Contents/swipl", "Contents/Frameworks/libswipl.9.dylib"),
        ("Contents/Resources/swipl", "Contents/Frameworks/libswipl.10.dylib"),
    ],
)
def test_a_library_that_swipl_does_not_name_is_found_near_its_home(write, tmp_path, home, library):
    write(library, "")
    assert installing._library({"PLBASE": str(tmp_path / home)}) == tmp_path / library


def test_a_repeat_command_is_short_when_the_launcher_strips_exe(write, tmp_path, monkeypatch):
    write("Scripts/wumpus.exe", "")
    monkeypatch.delenv("WUMPUS_CALLED_AS", raising=False)
    monkeypatch.setattr(shutil, "which", lambda name: str(tmp_path / "Scripts" / f"{name}.exe"))
    monkeypatch.setattr(sys, "argv", [str(tmp_path / "Scripts" / "wumpus")])
    assert program() == ["wumpus"]


def test_a_name_stays_text_in_a_command_for_windows(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    words = "scripts\\wumpus.cmd", "a&b.py", "my caves\\", "--map", ".,W/H,#"
    assert shell_line(*words) == 'scripts\\wumpus.cmd "a&b.py" "my caves\\\\" --map ".,W/H,#"'


def test_a_launchers_child_is_metered():
    child = "import time\ninput('r')\nheld = b'x' * 2**27\nwhile time.process_time() < 0.4: pass\ninput('d')"
    launcher = [sys.executable, "-c", "import subprocess, sys; subprocess.run(sys.argv[1:])"]
    words = [*launcher, sys.executable, "-c", child]
    with subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:
        process.stdout.read(1)
        meter = Meter(process.pid, lambda: Status(*[1] * len(Status._fields)))
        meter.find_children()
        meter.read()
        process.stdin.write(b"\n")
        process.stdout.read(1)
        meter.read()
        process.stdin.write(b"\n")
    assert meter.memory > 2**27
    assert meter.call_cpu > 0.1


@pytest.mark.parametrize("is_reported", [True, False], ids=["Linux", "macOS and Windows"])
def test_the_time_of_children_that_have_ended_counts_once(monkeypatch, is_reported):
    if not is_reported:
        cpu_times = psutil.Process.cpu_times
        monkeypatch.setattr(psutil.Process, "oneshot", lambda process: nullcontext())
        monkeypatch.setattr(psutil.Process, "cpu_times", lambda process: (*cpu_times(process)[:2], 0.0, 0.0))
    child = "import time\nwhile time.process_time() < 0.4: pass\ninput('c')"
    parent = "import subprocess, sys\ninput('r')\nfor _ in 'abc': subprocess.run(sys.argv[1:])\ninput('d')"
    words = [sys.executable, "-c", parent, sys.executable, "-c", child]
    with subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:
        meter = Meter(process.pid, lambda: Status(*[1] * len(Status._fields)))
        for prompt in "rcccd":
            assert process.stdout.read(1).decode() == prompt
            meter.find_children()
            meter.read()
            process.stdin.write(b"\n")
    assert 1.1 < meter.call_cpu < 1.9  # Three children used 0.4 s of CPU time each.


@pytest.mark.parametrize("clause", ["deeper(N) :- M is N + 1, deeper(M), M > 0.", "deeper(N) :- deeper([N, N, N])."])
def test_endless_recursion_is_stopped_without_prologs_own_limit(write, clause):
    agent = (
        f":- set_prolog_flag(stack_limit, 8_000_000_000).\nreset_agent_state.\nprocess(_, _) :- deeper(0).\n{clause}"
    )
    error = play(write("a.pl", agent), rules=load_rules(time_limit=60)).error
    assert error.startswith("a.pl:4: deeper/1 used up the stack")


@pytest.mark.parametrize("statement", ["while True: pass", "time.sleep(100)"])
def test_a_python_time_out_has_its_line_without_a_signal(write, statement):
    deaf = "import signal; hasattr(signal, 'SIGUSR1') and signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGUSR1])"
    error = play(write("a.py", python_agent(statement, deaf)), rules=load_rules(time_limit=0.2)).error
    assert error.startswith("a.py:5: no answer")


def test_a_prolog_time_out_has_its_line_without_a_signal(write):
    agent = ":- catch(on_signal(usr1, _, atom), _, true).\nreset_agent_state.\nprocess(_, _) :-\nrepeat, fail."
    assert play(write("a.pl", agent), rules=load_rules(time_limit=0.2)).error.startswith("a.pl:4: no answer")


@pytest.mark.parametrize(
    "before",
    [
        "open('/dev/null', write, S), dup(S, 1), dup(S, 2)",  # as for a Prolog on another C runtime
        "told, seen",
        "tell('log.txt'), write(unseen), told",
        "close(user_output)",
    ],
)
def test_what_prolog_prints_is_kept(write, before):
    agent = f"""
        :- use_module(library(unix)).
        reset_agent_state.
        process(_, climb) :- {before}, write(one), format(user_error, ' two', []), read(Word), format(' ~w', [Word]).
    """
    assert play(write("a.pl", agent)).steps[0].output == "one two end_of_file"
