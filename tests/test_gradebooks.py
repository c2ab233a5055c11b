"""Nothing is lost from a marks folder, and marks go back into the teacher's own export."""

from pathlib import Path

import pytest
from helpers import CASES, cli, rows_of

from wumpus import WumpusError
from wumpus.grading.gradebook import Gradebook
from wumpus.grading.marks import Marks

TASK = CASES / "held" / "assignment.toml"
WINS = (CASES / "held" / "deep_helper" / "lib" / "x" / "kb.pl").read_text()
LEAVES = "reset_agent_state.\nprocess(_, climb).\n"


def mark(name, id, points=7.5):
    return Marks(name, points, 10, None, [], id=id)


def points():
    return {row["name"]: row["points"] for row in rows_of("out/grades.csv")}


def test_grading_one_student_updates_that_row(write):
    for name in ("al.pl", "bo/agent.pl", "cy_3_901_agent.pl", "=di.pl"):
        write(f"class/{name}", LEAVES)
    cli("grade", TASK, "class", "--out", "out")
    expected = {"'=di.pl": "0", "al.pl": "0", "bo": "0", "cy": "0"}
    for file, argument, row in [
        ("al.pl", "al.pl", "al.pl"),
        ("bo/agent.pl", "bo/agent.pl", "bo"),
        ("cy_3_901_agent.pl", "cy_3_901_agent.pl", "cy"),
        ("ed/agent.pl", "ed", "ed"),
    ]:
        write(f"class/{file}", WINS)
        cli("grade", TASK, f"class/{argument}", "--out", "out")
        expected[row] = "10"
        assert points() == expected
    assert "5 unchanged" in cli("grade", TASK, "class", "--out", "out").stderr
    assert len(list(Path("out").glob("*.html"))) == 5


def test_what_the_teacher_added_in_a_spreadsheet_stays(write):
    write("class/al.pl", WINS)
    write(
        "out/grades.csv",
        "name;points;max_points;t;error;notes;page;Room\r\nal.pl;0;10;0;;;al.pl.html;A\r\nbo;7,5;10;7,5;;;;B\r\n",
    )
    assert "keeps 1 row from earlier runs: bo" in cli("grade", TASK, "class", "--out", "out").stderr
    assert [(row["name"], row["points"], row["t"], row["Room"]) for row in rows_of("out/grades.csv")] == [
        ("al.pl", "10", "10", "A"),
        ("bo", "7.5", "7.5", "B"),
    ]


def test_rows_from_before_a_change_of_the_assignment_are_named(write):
    for name in ("al.pl", "bo.pl"):
        write(f"class/{name}", WINS)
    cli("grade", TASK, "class", "--out", "out")
    write("new.toml", TASK.read_text().replace('name="t"', 'name="points"').replace("=10", "=20"))
    assert "grade them again: bo.pl" in cli("grade", "new.toml", "class/al.pl", "--out", "out").stderr
    assert [line.split(",")[:4] for line in Path("out/grades.csv").read_text().splitlines()[1:]] == [
        ["al.pl", "20", "20", "20"],
        ["bo.pl", "10", "10", ""],
    ]


CANVAS = (
    "Student,ID,SIS User ID,Section,Quiz (7),assignment (8),Current Score\n"
    ",,,,,Manual Posting,\n"
    "    Points Possible,,,,5.00,10.00,(read only)\n"
    '"Doe, Jo",12,0012,=A1,4.50,{},90.00\n'
    '"Li, Bo",13,0013,A,,3.00,\n'
    '"Wu, Cy",14,0014,A,,,\n'
)


def test_a_gradebook_is_filled_in_by_id(write):
    write("class/doejo_12_901_a.pl", WINS)
    write("class/libo_13_text.html", "Sorry.")
    write("class/ng_15_902_a.pl", WINS)
    said = cli("grade", TASK, "class", "--out", "out", "--gradebook", write("export.csv", CANVAS.format(""))).stderr
    assert Path("out/gradebook.csv").read_text() == CANVAS.format(10)
    assert all(words in said for words in ("no submission: Wu, Cy (14)", "not in the gradebook: ng", "held: libo"))
    assert "needs --out" in cli("grade", TASK, "class", "--gradebook", "export.csv", status=2).stderr


MOODLE = (
    "\ufeffIdentifier,Full name,Status,Grade,Maximum Grade,Last modified (grade)\r\n"
    "Participant 12,Zoë,Submitted for grading,{},10.00,-\r\n"
)
GERMAN = (
    "ID;Name;Status;Bewertung;Bestwertung;Zuletzt geändert (Abgabe);Zuletzt geändert (Bewertung)\r\n"
    "Teilnehmer/in12;Jürgen;;{};10,00;-;-\r\n"
)


@pytest.mark.parametrize(
    ("text", "encoding", "cell"),
    [
        (CANVAS, "utf-8-sig", "7.5"),
        (CANVAS.replace(",", ";").replace(".", ",").replace("\n", "\r\n"), "utf-8", "7,5"),
        ("sep=,\n" + CANVAS + ",,,,,,\n\n", "utf-8", "7.5"),
        (MOODLE, "utf-8", "7.5"),
        (GERMAN, "cp1252", "7,5"),
        ('"Student","ID","Section","assignment (8)"\n"Doe","12","A","{}"\n', "utf-8", "7.5"),
        (MOODLE.replace(",", "\t"), "utf-16-le", "7.5"),
    ],
    ids=["Canvas", "decimal commas", "empty rows", "Moodle", "German Excel", "all quoted", "UTF-16"],
)
def test_every_other_byte_stays(write, text, encoding, cell):
    book = Gradebook(Path(write("export.csv", text.format("").encode(encoding))), "Assignment", 10)
    assert book.filled_in([mark(name, "12") for name in ("doejo", "Zoë", "Jürgen", "Doe")]) == text.format(cell).encode(
        encoding
    )


def test_a_new_column_and_another_maximum_are_announced(write):
    path = Path(write("export.csv", CANVAS.format("")))
    book = Gradebook(path, "=Wumpus", 20)
    lines = book.filled_in([mark("doejo", "12")]).decode().splitlines()
    assert [line.rpartition(",")[2] for line in lines] == ["'=Wumpus", "", "20", "7.5", "", ""]
    assert "Canvas will make a new assignment" in book.notes[0] and "Quiz or assignment" in book.notes[0]
    assert "out of 5, but the assignment has 20" in Gradebook(path, "Quiz", 20).notes[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CANVAS.replace(",12,", ",1.2E+14,").encode(), "export.csv:4: `1.2E\\+14` is not a student id"),
        (CANVAS.replace(",13,", ",12,").encode(), "the id 12 is also in an earlier row"),
        (b"PK\3\4\0\0", "is a workbook"),
        (b"Name,Mark\nJo,1\n", "Canvas's gradebook starts with"),
    ],
)
def test_a_gradebook_that_cannot_be_read_says_why(write, text, message):
    with pytest.raises(WumpusError, match=message):
        Gradebook(Path(write("export.csv", text)), "assignment", 10)


def filled(file, *marks):
    book = Gradebook(CASES / "gradebooks" / file, "Wumpus", 100)
    Path("filled.csv").write_bytes(book.filled_in(list(marks)))
    return rows_of("filled.csv"), " ".join(book.notes)


def test_a_groups_mark_goes_to_each_member_and_to_nobody_else():
    rows, _ = filled("moodle_groups.csv", mark("Team Red", "7", 100), mark("Team Blue", "8", 20))
    assert [row["Grade"] for row in rows] == ["20", "100", "100", "20"]
    rows, notes = filled("moodle_groups.csv", mark("Team Green", "7"))
    assert [row["Grade"] for row in rows] == [""] * 4 and "Team Green is not Bo Blue (7)" in notes


def test_moodles_default_group(write):
    write("class/Default group_assignsubmission_file/a.pl", WINS)
    write("class/Team Red_7_assignsubmission_file/a.pl", LEAVES)
    export = (CASES / "gradebooks" / "moodle_groups.csv").read_text("utf-8").replace("Team Blue", "Default group")
    command = "grade", TASK, "class", "--out", "out", "--gradebook", write("export.csv", export.encode())
    cli(*command)
    assert [row["Grade"] for row in rows_of("out/gradebook.csv")] == ["10", "0", "0", "10"]
    said = cli(*command, "--overrides", write("o.csv", "name,adjust\n7,1"), status=2).stderr
    assert "could be Team Red or Bo Blue" in said


def test_a_members_own_mark_lasts_and_the_gradebook_follows_later_runs(write):
    def grades(*words):
        cli("grade", TASK, "class", "--out", "out", *words)
        return [row["Grade"] for row in rows_of("out/gradebook.csv")]

    write("class/Team Red_7_assignsubmission_file/a.pl", LEAVES)
    export = write("export.csv", (CASES / "gradebooks" / "moodle_groups.csv").read_bytes())
    assert grades("--gradebook", export, "--overrides", write("o.csv", "name,adjust\nCy Red,2")) == ["", "0", "2", ""]
    Path(export).unlink()
    write("class/Team Red_7_assignsubmission_file/a.pl", WINS)
    write("class/Team Blue_9_assignsubmission_file/a.pl", LEAVES)  # Cy Red's id is 9 too.
    assert grades() == ["0", "10", "12", "0"]
    assert grades("--overrides", write("o.csv", "name,adjust\nCy Red,-2\nTeam Red,-1")) == ["0", "9", "7", "0"]
    assert points() == {"Cy Red": "7", "Team Blue": "0", "Team Red": "9"}


def test_other_ordinary_gradebooks():
    rows, _ = filled("canvas_two_name_columns.csv", mark("lopezana", "101"), mark("wucy", "102"))
    assert [row["Wumpus (555)"] for row in rows] == ["100.00", "7.5", ""]
    rows, _ = filled("moodle_chinese.csv", mark("王 小明", "41"), mark("张 三", "42"))
    assert [row["成绩"] for row in rows] == ["7.5", ""]
