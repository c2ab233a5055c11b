"""What the teacher decided stays until the teacher changes it, and no fault of the machine becomes a mark."""

import shutil
import subprocess
from pathlib import Path

import pytest
from filelock import FileLock
from helpers import CASES, WUMPUS, cli, cli_json, rows_of, zipped

from wumpus.grading.grade_sheet import points_and_notes
from wumpus.grading.marks import Marks

TASK = CASES / "held" / "assignment.toml"  # Its one test has 10 points.
WINS = (CASES / "held" / "deep_helper" / "lib" / "x" / "kb.pl").read_text()
LEAVES = "reset_agent_state.\nprocess(_, climb).\n"
SHEET = Path("marks/grades.csv")


def graded(*words, task=TASK):
    cli("grade", task, *words, "--out", "marks")
    return {row["name"]: row["points"] for row in rows_of(SHEET)}


def edit_sheet(old, new):
    text = SHEET.read_text("utf-8-sig")
    assert old in text
    SHEET.write_text(text.replace(old, new), "utf-8")


def page(name):
    return Path(f"marks/{name}.html").read_text("utf-8")


def test_overrides_stay_until_they_are_withdrawn(write):
    write("class/bo/final.zip", zipped({"agent.pl": WINS}))
    write("class/bo/old.zip", zipped({"agent.pl": LEAVES}))
    for name in ("cy", "di"):
        write(f"class/{name}/report.pdf", b"%PDF")
    write("class/ed/agent.pl", WINS)
    write("o.csv", "name,agent,adjust,note\nbo,final.zip,,\ncy,,-2,\ndi,,7.5,Seen on paper\ned,,-3,Late")
    expected = {"bo": "10", "di": "7.5", "ed": "7", "cy": ""}  # A penalty gives cy no points to be taken from.
    assert graded("class", "--overrides", "o.csv") == expected
    assert graded("class") == expected
    assert "Seen on paper" in page("di") and "<table" not in page("di")
    assert graded("class/bo", "--overrides", write("o.csv", "name,adjust\ned,\ndi,6")) == expected | {
        "ed": "10",
        "di": "6",
    }
    assert "10 of 10" in page("ed") and "Late" in page("ed")


def test_a_bonus_never_becomes_a_whole_mark_or_the_reverse(write):
    write("class/al/agent.pl", WINS)
    write("class/bo/report.pdf", b"%PDF")
    write("o.csv", "name,adjust\nal,5\nbo,4")
    assert "above the maximum: al" in cli("grade", TASK, "class", "--out", "marks", "--overrides", "o.csv").stdout
    Path("class/al/agent.pl").rename("class/bo/agent.pl")
    write("class/al/report.pdf", b"%PDF")
    assert graded("class", "--overrides", "o.csv") == {"bo": "4", "al": ""}


def test_what_is_typed_into_the_sheet_stays(write):
    for name in ("al.pl", "bo.pl"):
        write(f"class/{name}", LEAVES)
    graded("class")
    edit_sheet("al.pl,0,10,0,,", "al.pl,8,10,0,,Copied?")
    edit_sheet("status", "status,Room")
    edit_sheet("al.pl,marked", "al.pl,marked,Küche")
    SHEET.write_bytes(("sep=;\n" + SHEET.read_text("utf-8").replace(",", ";")).encode("cp1252"))
    assert graded("class/bo.pl") == {"al.pl": "8", "bo.pl": "0"}
    assert "8 of 10" in page("al.pl") and "<table" not in page("al.pl") and "Copied" not in page("al.pl")
    write("class/al.pl", WINS)
    SHEET.unlink()
    assert graded("class") == {"al.pl": "8", "bo.pl": "0"}
    assert [(row["Room"], row["typed notes"]) for row in rows_of(SHEET)] == [("Küche", "Copied?"), ("", "")]
    edit_sheet("al.pl,8,", "al.pl,,")
    edit_sheet("bo.pl,0,", "cy,3\nbo.pl,Drop,")
    assert graded("class/al.pl") == {"al.pl": "10", "cy": "3"}
    edit_sheet("al.pl,10", "cy,10")
    assert "not clear whose row `cy` is" in cli("grade", TASK, "class", "--out", "marks", status=2).stderr


def test_an_outdated_sheet_that_is_saved_again_types_no_points(write):
    write("class/al.pl", LEAVES)
    graded("class")
    outdated = SHEET.read_bytes()
    write("class/al.pl", WINS)
    graded("class")
    SHEET.write_bytes(outdated)
    assert graded("class") == {"al.pl": "10"}
    edit_sheet("al.pl,10,", "al.pl,0,")
    assert graded("class") == {"al.pl": "0"}


def test_a_missing_row_drops_no_mark(write):
    graded(write("al.pl", WINS))
    outdated = SHEET.read_bytes()
    graded(write("bo.pl", WINS))
    SHEET.write_bytes(outdated)
    assert graded("al.pl") == {"al.pl": "10", "bo.pl": "10"}


def test_a_name_that_a_spreadsheet_takes_for_a_number(write):
    for name in ("007", "7", "0123"):
        write(f"class/{name}/a.pl", WINS)
    graded("class")
    edit_sheet("007,10,", "7,4,")
    edit_sheet("0123,10,", "123,10,")
    assert graded("class") == {"007": "4", "7": "10", "0123": "10"}


def test_the_decisions_of_release_1_2_survive():
    shutil.copytree(CASES.parent / "version_1.2", ".", dirs_exist_ok=True)
    then = {row["name"]: row["points"] for row in rows_of(SHEET)}
    assert graded("class/cy.pl", task="assignment.toml") == then
    assert "72 of 100" in page("fay.pl") and "<table" not in page("ed")
    first = cli("grade", "assignment.toml", "class", "--out", "marks")
    assert "1 unchanged" in first.stderr  # No result of release 1.2 is reused.
    assert graded("class", task="assignment.toml") == then
    rows = {row["name"]: row for row in rows_of(SHEET)}
    assert list(rows["di"])[-1] == "status" and rows["di"]["file"] == "second.pl"
    assert "Two days late" in rows["al.pl"]["notes"] and "Marked on paper" in page("ed")
    assert graded("class", "--overrides", "overrides.csv", task="assignment.toml") == then


def test_points_typed_into_a_sheet_of_release_1_0_survive():
    shutil.copytree(CASES.parent / "version_1" / "grading", ".", dirs_exist_ok=True)
    edit_sheet("cy.pl,0,", "cy.pl,12,")
    assert graded("class/cy.pl", task="assignment.toml") == {"al.pl": "37.68", "bo": "27.73", "cy.pl": "12"}


def test_a_page_that_cannot_be_written_holds_one_mark_until_the_next_run(write):
    long_names = ["王" * 83 + ending + ".pl" for ending in "明红"]
    for name in ("al.pl", *long_names):
        write(f"class/{name}", WINS)
    Path("marks/al.pl.html").mkdir(parents=True)
    assert graded("class") == dict.fromkeys(long_names, "10") | {"al.pl": ""}
    assert "through no fault of the student" in rows_of(SHEET)[-1]["error"]
    Path("marks/al.pl.html").rmdir()
    assert set(graded("class").values()) == {"10"} and len(list(Path("marks").glob("*.html"))) == 3


def test_a_second_grading_waits_and_loses_nothing(write):
    Path("marks/.marks").mkdir(parents=True)
    with FileLock("marks/.marks/lock"):
        commands = [[*WUMPUS, "grade", TASK, write(name, WINS), "--out", "marks"] for name in ("a/al.pl", "b/bo.pl")]
        runs = [subprocess.Popen(each, stderr=subprocess.PIPE, text=True) for each in commands]
        assert all(any("Another grading" in line for line in run.stderr) for run in runs)
    for run in runs:
        run.communicate(timeout=60)
    assert [row["points"] for row in rows_of(SHEET)] == ["10", "10"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,adjust\nall.pl,-1", "o.csv:2: no student has the name or id `all.pl`. Did you mean `al.pl`?"),
        ("name,ajdust\nal.pl,-1", "the column `ajdust` is not known"),
        ("name,adjust\nal.pl,-10%", "o.csv:2: `adjust` must be a number"),
        ("name,adjust\nal.pl,-2,5", "o.csv:2: this row has a cell without a heading"),
        ("name,adjust\nal.pl,-1\nAL.PL,-2", "o.csv:3: this is a second row"),
        ("student,adjust\nal.pl,-1", "It needs a column `name`"),
    ],
)
def test_a_mistake_in_the_overrides_is_named_before_any_game(write, text, message):
    write("class/al.pl", WINS)
    assert message in cli("grade", TASK, "class", "--overrides", write("o.csv", text), "--out", "out", status=2).stderr
    assert not Path("out").exists()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_overrides_as_a_spreadsheet_saves_them(write, encoding):
    write("class/Zoe\u0308_7_assignsubmission_file_a.pl", WINS)
    write("class/Al_8_assignsubmission_file_a.pl", WINS)
    write("class/doejo_9_901_a.pl", WINS)
    text = "sep=;\r\nLate work;;\r\nName;Adjust;\r\nZOË ;–2,5;\r\n;;\r\n8;'+1\r\nDoe, Jo;-1\r\n"
    students = cli_json("grade", TASK, "class", "--overrides", write("o.csv", text.encode(encoding)))["students"]
    assert {each["name"]: each["points"] for each in students} == {"Al": 11, "doejo": 9, "Zoë": 7.5}


def test_notes_do_not_run_together_in_the_sheet():
    marks = Marks("Al", 0, 0, None, [], ["Two days late", "Is this yours?", "See me"])
    assert points_and_notes(marks) == ["0", "Two days late. Is this yours? See me"]
