"""No zero is our guess: whose work it is, which file is meant, and how the teacher settles that."""

import os
import shutil
import sys
from pathlib import Path

import pytest
from helpers import CASES, cli, cli_json, python_agent, rows_of, zipped

from wumpus.agents.folders.download_names import students_among

HELD = CASES / "held"
TASK = HELD / "assignment.toml"  # Its one test has 10 points.
WINS = (HELD / "deep_helper" / "lib" / "x" / "kb.pl").read_text()
WINS_IN_PYTHON = (HELD / "test_beside_agent" / "agent.py").read_text()
LEAVES = "reset_agent_state.\nprocess(_, climb).\n"
UUID = "0b1e7c52-9d3a-4f60-8a11-5c2d9e7f4b36"


def graded(*words, task=TASK):
    """For each student, in order: the points or `held`, and the file that was played."""
    students = cli_json("grade", task, *words)["students"]
    assert all(each["points"] == 0 and "--overrides" in each["error"] for each in students if each["status"] == "held")
    return {each["name"]: (each["points"] if each["status"] == "marked" else "held", each["file"]) for each in students}


def test_what_is_unclear_is_held_and_the_teacher_settles_it(write):
    shutil.copytree(HELD / "test_beside_agent", "class/al")
    write("class/bo/final.zip", zipped({"agent.pl": WINS}))
    write("class/bo/old.zip", zipped({"agent.pl": LEAVES}))
    write("class/cy/agent.pl", LEAVES)
    write("class/cy/agent_final.pl", WINS)
    write("class/di/report.pdf", b"%PDF")
    write("class/ed/agent.pl", WINS)
    write("class/fay.pl", "process(")
    held = dict.fromkeys(["al", "bo", "cy", "di"], ("held", None))
    first = graded("class", "--out", "out")
    assert list(first.items()) == [("ed", (10, "agent.pl")), ("fay.pl", (0, "fay.pl")), *held.items()]
    rows = rows_of("out/grades.csv")
    assert [(row["name"], row["points"], row["status"]) for row in rows[1:3]] == [
        ("fay.pl", "0", "marked"),
        ("al", "", "held"),
    ]
    assert "test_agent.py gets 0 points, and agent.py gets 10" in rows[2]["error"]

    write("o.csv", "name,agent,adjust,note\nal,agent.py,,\nbo,final.zip,,\ncy,,-2,\ndi,,7.5,Seen on paper\ned,,-3,Late")
    assert graded("class", "--out", "out", "--overrides", "o.csv") == {
        "al": (10, "agent.py"),
        "bo": (10, "final.zip/agent.pl"),
        "di": (7.5, None),
        "ed": (7, "agent.pl"),
        "fay.pl": (0, "fay.pl"),
        "cy": ("held", None),  # A penalty gives it no points to be taken from.
    }
    assert "Seen on paper" in Path("out/di.html").read_text("utf-8")


def test_a_choice_that_costs_no_point_stands(write):
    write("class/al/base.py", python_agent("raise NotImplementedError"))
    write(
        "class/al/agent.py",
        WINS_IN_PYTHON.replace("wumpus.Agent", "Mine").replace("import wumpus", "from base import *"),
    )
    write("class/bo/agent.pl", WINS)
    write("class/bo/handed_in.zip", zipped({"agent.pl": WINS}))
    write("class/cy/my_agent.pl", LEAVES)
    write("class/cy/sample.pl", "% From the kit.\n" + LEAVES)
    assert graded("class") == {"al": (10, "agent.py"), "bo": (10, "agent.pl"), "cy": (0, "my_agent.pl")}


def test_no_student_vanishes_into_another(write):
    write("class/Wei Li/agent.pl", LEAVES)
    write("class/Wei Li_21_assignsubmission_file_agent.pl", WINS)
    for number in (1001, 1002, 1003):
        write(f"class/hw_3_{number}_agent.pl", WINS)
    points = {name: points for name, (points, _) in graded("class").items()}
    assert points == {"Wei Li": 0, "Wei Li 21": 10} | {f"hw_3_{number}_agent.pl": 10 for number in (1001, 1002, 1003)}


@pytest.mark.parametrize(
    ("names", "known", "students"),
    [
        ("doejo_12_901_a.pl doejo_12_902_b_c.pl", "", [("doejo", "12", "a.pl b_c.pl")]),
        ("the_red_team_LATE_12_901_a.pl", "", [("the_red_team", "12", "a.pl")]),
        ("team_1_LATE_12_901_a.pl", "", [("team_1", "12", "a.pl")]),
        ("doejo_LATE_12_901_2_a.pl", "", [("doejo", "12", "2_a.pl")]),
        ("doejo_12_901_hw_3_1_a.pl", "", [("doejo", "12", "hw_3_1_a.pl")]),
        ("anon_aB3xZ_901_a.pl anon_aB3xZ_902_b.pl", "", [("anon_aB3xZ", "aB3xZ", "a.pl b.pl")]),
        ("LATE_anon_12345_902_a.pl", "", [("anon_12345", "12345", "a.pl")]),
        ("doejo_12_text.html lee_LATE_13_link.html", "", [("doejo", "12", "text.html"), ("lee", "13", "link.html")]),
        ("lee_12_901_a.pl lee_13_902_a.pl", "", [("lee 12", "12", "a.pl"), ("lee 13", "13", "a.pl")]),
        ("team_1_44_901_a.pl team_1_44_902_b.pl", "", [("team_1", "44", "a.pl b.pl")]),
        ("doejo_12_901_1_a.pl doejo_12_902_b.pl", "", [("doejo", "12", "1_a.pl b.pl")]),
        ("team_1_44_901_a.pl", "44", [("team_1", "44", "a.pl")]),
        ("team_1_44_901_a.pl", "", [("team_1_44_901_a.pl", None, "team_1_44_901_a.pl")]),
        ("ana_3_2024_a.pl bo_3_2024_a.pl", "", [("ana_3_2024_a.pl", None, ""), ("bo_3_2024_a.pl", None, "")]),
        ("hw_3_1_a.pl hw_3_2_b.pl", "hw_3_2_b.pl", [("hw_3_2_b.pl", None, ""), ("hw", "3", "a.pl")]),
    ],
)  # fmt: skip
def test_canvas_names(names, known, students):
    found = students_among(map(Path, names.split()), known.split())
    assert [(each.name, each.id, " ".join(each.files)) for each in found] == students
    assert [bool(each.doubt) for each in found] == [name == file for name, _, file in students]


def test_repeated_names_from_canvas(write):
    files = {
        "al_1_901_agent.pl": ":- ['part-2'].",
        "al_1_902_part-2.pl": WINS,
        "bo_2_903_my_agent-3.pl": ":- [kb].",
        f"bo_2_904_kb-{UUID}.pl": WINS,
        "cy_3_905_my_agent.pl": ":- [kb].",
        "cy_3_906_kb.pl": LEAVES,
        "cy_3_907_kb-1.pl": WINS,
        "di_4_text.html": "<p>See my repository.</p>",
    }  # fmt: skip
    write("class.zip", zipped(files))
    assert graded("class.zip") == {
        "al": (10, "part-2.pl"),
        "bo": (10, "my_agent.pl"),
        "cy": ("held", None),
        "di": ("held", None),
    }


def test_a_moodle_download_reads_the_same_zipped_or_not(write):
    files = {
        "Ana López_11_assignsubmission_file_/agent.pl": WINS,
        "Ana López_11_assignsubmission_onlinetext/onlinetext.html": "Done.",
        "Bo Li_12_assignsubmission_file/work.zip": zipped({"src/agent.pl": WINS}),
    }
    for name, content in files.items():
        write(f"class/{name}", content)
    unzipped = cli_json("grade", TASK, "class")
    assert [(each["name"], each["id"], each["points"]) for each in unzipped["students"]] == [
        ("Ana López", "11", 10),
        ("Bo Li", "12", 10),
    ]
    assert cli_json("grade", TASK, write("class.zip", zipped(files))) == unzipped


def test_an_agent_named_by_its_file_has_what_it_has_in_a_run(write):
    moves = "forward take left left forward climb"
    shutil.copytree(HELD / "deep_helper", "deep")
    write("pro/a.pl", ":- consult('kb.pro').")
    write("pro/kb.pro", WINS)
    write("package/a.py", "from brain.inner.agent import A")
    write("package/brain/inner/agent.py", WINS_IN_PYTHON)
    for folder, file in (("data", "'moves.txt'"), ("glob", "__import__('glob').glob('*.txt')[0]")):
        write(f"{folder}/a.py", WINS_IN_PYTHON.replace(f'"{moves}"', f"open({file}).read()"))
        write(f"{folder}/moves.txt", moves)
    write("data/other.pl", LEAVES)
    agents = ["deep/agent.pl", "pro/a.pl", "package/a.py", "data/a.py", "glob/a.py"]
    assert [points for points, _ in graded(*agents).values()] == [10] * 5


def test_an_agent_named_by_its_file_gets_neither_the_assignment_nor_a_classmate(write):
    write("a.py", python_agent("raise ValueError(sorted(os.listdir()), 'a.toml', 'class')"))
    write("class/bo.pl", WINS)
    write("list.csv", "name")
    [student] = cli_json("grade", shutil.copy(TASK, "a.toml"), "a.py")["students"]
    assert "(['a.py'], " in student["notes"][0]


def test_a_flat_class_shares_what_its_agents_name(write):
    write("class/al.pl", ":- consult('kb.pro').")
    write("class/kb.pro", WINS)
    write("class/bo.py", WINS_IN_PYTHON.replace('"forward take left left forward climb"', "open('moves.txt').read()"))
    write("class/moves.txt", "forward take left left forward climb")
    assert graded("class") == {"al.pl": (10, "al.pl"), "bo.py": (10, "bo.py")}


@pytest.mark.skipif(sys.platform != "linux", reason="needs a file system that takes any bytes")
def test_names_in_latin_1(write):
    name = os.fsdecode("José".encode("latin-1"))
    write(f"class/{name}.pl", WINS)
    write(f"class/{name}/{name}.pl", ":- [kb].\nother.")
    write(f"class/{name}/kb.pl", WINS)
    assert [points for points, _ in graded("class", "--out", "out").values()] == [10, 10]
    assert cli_json("run", f"class/{name}/{name}.pl", "--map", "H,G", "--rules", "aima")["outcome"] == "won"


def test_a_teacher_is_told_of_an_adjustment_that_is_too_large_or_lost(write):
    write("class/al.pl", WINS)
    write("o.csv", "name,adjust\nal.pl,5")
    assert "above the maximum: al.pl" in cli("grade", TASK, "class", "--out", "out", "--overrides", "o.csv").stdout
    assert "lost your adjustment" in cli("grade", TASK, "class", "--out", "out").stderr


def test_a_package_that_this_machine_lacks_is_no_zero(write):
    write("class/al.py", "import a_package_for_graphs\n" + WINS_IN_PYTHON)
    assert graded("class") == {"al.py": ("held", None)}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("name,adjust\nall.pl,-1", "o.csv:2: no student has the name or id `all.pl`. Did you mean `al.pl`?"),
        ("name,ajdust\nal.pl,-1", "the column `ajdust` is not known"),
        ("name,adjust\nal.pl,-10%", "o.csv:2: `adjust` must be a number"),
        ("name,adjust\nal.pl,-2,5", "o.csv:2: this row has a cell without a heading"),
        ("name,adjust\nal.pl,-1\nAL.PL,-2", "o.csv:3: this is a second row"),
        ("student,adjust\nal.pl,-1", "It needs a column `name`"),
        ("name,note\nal.pl,Très bien".encode("cp1252"), "not UTF-8"),
        ("name\tadjust\nal.pl\t-1".encode("utf-16"), "UTF-16"),
    ],
)
def test_a_mistake_in_the_overrides_is_named_before_any_game(write, text, message):
    write("class/al.pl", WINS)
    assert message in cli("grade", TASK, "class", "--overrides", write("o.csv", text), "--out", "out", status=2).stderr
    assert not Path("out").exists()


def test_overrides_as_a_spreadsheet_saves_them(write):
    write("class/Zoe\u0308_7_assignsubmission_file_a.pl", WINS)
    write("class/Al_8_assignsubmission_file_a.pl", WINS)
    write("o.csv", "\ufeffsep=;\r\nLate work;;\r\nName;Adjust;\r\nZOË ;−2,5;\r\n;;\r\n8;'+1\r\n".encode())
    assert graded("class", "--overrides", "o.csv") == {"Al": (11, "a.pl"), "Zoë": (7.5, "a.pl")}
