"""No output replaces an input of its command, a marks folder's file, or a zip."""

import shutil
import zipfile
from pathlib import Path

import pytest
from helpers import cli

import wumpus

DATA = Path(__file__).parent / "data"
CLIMBER = "reset_agent_state.\nprocess(_, climb)."


@pytest.fixture
def course(write):
    write("a.toml", 'rules = "r.toml"\n[[test]]\nname = "A"\npoints = 1\nworlds = "caves"\nwon = 1')
    write("r.toml", 'base = "aima"')
    write("caves/one.txt", "H G")
    write("class/al/agent.pl", CLIMBER)
    write("class/bo/agent.pl", CLIMBER)
    write("agent.sh", "echo climb")
    for name in ("class/al/notes.html", "class/al/old.partial.csv", "caves/.notes", "notes.txt", "old.csv", "far.txt"):
        write(name, "Keep this.")
    write("pages/al.html", "name,adjust\n")
    with zipfile.ZipFile("class.zip", "w") as archive:
        archive.writestr("al.pl", CLIMBER)
    shutil.copytree(DATA / "version_1/grading/marks", "marks_1")
    shutil.copytree(DATA / "version_1.2/marks", "marks")


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def assert_refused(command):
    before = contents()
    assert "Choose another name" in " ".join(cli(*command, status=2).stderr.split())
    assert contents() == before


@pytest.mark.parametrize(
    "command",
    [
        "grade a.toml --autograder class.zip",
        "grade a.toml --autograder notes.txt",
        "grade a.toml class/al --gradescope caves/one.txt",
        "grade a.toml class/al --gradescope class/al/notes.html",
        "grade a.toml class --out class/al",
        "grade a.toml class --out pages --overrides pages/al.html",
        "grade a.toml class --out marks --overrides marks/grades.csv",
        "run --html class.zip",
        "run --html marks_1/bo.html",
        "run --rules a.toml --html r.toml",
        "run --world caves/one.txt --html caves/../caves/one.txt",
        "eval --worlds caves --csv caves/.notes",
        "eval --record marks/.marks/new.json",
        "eval --csv old.partial.csv --record old.csv",
        "compare class --no-sandbox --summary marks/grades.csv",
        "compare class --no-sandbox --html class/al/notes.html",
    ],
)
def test_an_output_is_refused_and_nothing_changes(course, command):
    assert_refused(command.split())


def test_a_program_is_an_input(course):
    assert_refused(["eval", "cmd:sh agent.sh", "--csv", "agent.sh"])


@pytest.mark.parametrize(
    ("link", "target", "command"),
    [
        ("out.csv", "marks/grades.csv", "eval --csv out.csv"),
        ("old.partial.csv", "r.toml", "eval --rules r.toml --record old.csv"),
        ("class/al/data.txt", "far.txt", "compare class --no-sandbox --csv far.txt"),
        ("marks/al.html", "a.toml", "grade a.toml class --out marks"),
    ],
)
def test_a_link_hides_nothing(course, link, target, command):
    try:
        Path(link).symlink_to(Path(target).resolve())
    except OSError:
        pytest.skip("this user may not make links")
    assert_refused(command.split())


@pytest.mark.parametrize(
    "command",
    [
        "grade a.toml --autograder autograder.zip",
        "grade a.toml class --no-sandbox --out class/marks",
        "eval careful --games 1 --rules aima --csv aima/games.csv",
    ],
)
def test_a_command_replaces_its_own_earlier_output(course, command):
    Path("aima").mkdir()
    cli(*command.split())
    cli(*command.split())


@pytest.mark.parametrize("name", ["marks/bo.html", "marks_1/grades.csv", "class.zip"])
def test_save_keeps_marks_and_zips(course, name):
    before = contents()
    with pytest.raises(wumpus.WumpusError, match="Choose another name"):
        wumpus.save(wumpus.play("random", seed=1), name)
    assert contents() == before
