"""No zero is our guess: whose work it is, and which file is meant."""

import os
import shutil
import sys
from pathlib import Path

import pytest
from course_agents import HOLDER_CLASS, IRVINE
from helpers import CASES, cli_json, python_agent, zipped

from wumpus.grading.class_folder import Finder, Hints
from wumpus.grading.download_names import students_among

HELD = CASES / "held"
TASK = HELD / "assignment.toml"  # Its one test has 10 points.
WINS = (HELD / "deep_helper" / "lib" / "x" / "kb.pl").read_text()
WINS_IN_PYTHON = (HELD / "test_beside_agent" / "agent.py").read_text()
LEAVES = "reset_agent_state.\nprocess(_, climb).\n"
UUID = "0b1e7c52-9d3a-4f60-8a11-5c2d9e7f4b36"


def graded(*words, task=TASK):
    """For each student, in order: the points or `held`, and the file that was played."""
    students = cli_json("grade", task, *words)["students"]
    assert all(each["points"] == 0 and each["error"] for each in students if each["status"] == "held")
    return {each["name"]: (each["points"] if each["status"] == "marked" else "held", each["file"]) for each in students}


def chosen(write, files, hints=None):
    """The file that is played for a student who hands in these files, or `held`."""
    for name, content in files.items():
        write(f"class/al/{name}", content)
    [found] = Finder(print, hints).find_submissions(["class"])
    assert bool(found.doubt) == bool(found.source.problem)
    return "held" if found.doubt else found.file


LOADS_KB = "reset_agent_state.\nprocess(_, A) :- word(A).\n:- [kb]."
INHERITS = "from base import A\nclass B(A): pass\n"
JAVA = "class MyAI extends Agent { Action getAction(boolean g) { return g ? Action.GRAB : Action.FORWARD; } }"
IRVINE_KIT = {
    "py/MyAI.py": "from Agent import Agent\nclass MyAI(Agent):\n def getAction(s, *p): return Agent.Action.CLIMB",
    "py/Agent.py": "class Agent:\n def getAction(s, *p): pass",
    "py/RandomAI.py": "from Agent import Agent\nclass RandomAI(Agent):\n def getAction(s, *p): return pick()",
    "py/World.py": "from MyAI import MyAI",
    "java/MyAI.java": "class MyAI extends Agent { Action getAction(boolean g) { return Action.CLIMB; } }",
    "java/RandomAI.java": JAVA.replace("MyAI", "RandomAI"),
    "cpp/MyAI.cpp": "Agent::Action MyAI::getAction(bool g) { return CLIMB; }",
}
HOLDER_KIT = {
    "Agent.py": "class Agent:\n def Process(s, p):\n  key = input('Action? ')\n  return 'flrgsc'.index(key)",
    "PyAgent.py": "import Agent\ndef PyAgent_Process(*p): return Agent.Agent().Process(p)",
    "Agent.cc": "Action Agent::Process(Percept& p) { char key; cin >> key; return named(key); }",
    "wumpsim.cc": "int main() { while (playing) { act(agent->Process(percept)); } }",
}
IN_CPP = '#include "MyAI.hpp"\nAgent::Action MyAI::getAction(bool g) { return g ? GRAB : FORWARD; }'
IN_CC = {"Agent.cc": "Action Agent::Process(Percept& p) { return p.Glitter ? GRAB : GOFORWARD; }"}
CHOICES = {
    "two agents": ({"agent.pl": LEAVES, "deep/er/and/deeper/still/final.pl": WINS}, "held"),
    "a sample": ({"my_agent.pl": "init_agent.", "sample.pl": "init_agent.\nrun_agent(_, climb)."}, "held"),
    "two zips": ({"final.zip": zipped({"a.pl": WINS}), "old.zip": zipped({"a.pl": LEAVES})}, "held"),
    "broken Python": ({"final.py": "class A(", "old.pl": WINS}, "held"),
    "broken Prolog": ({"final.pl": "process(", "old.py": WINS_IN_PYTHON}, "held"),
    "broken Java": ({"Final.java": "class Final {", "old.pl": WINS}, "held"),
    "broken zip": ({"final.zip": b"PK", "old.pl": WINS}, "held"),
    "no base class": ({"final.py": "class A:\n def process(s, p): pass", "old.pl": WINS}, "held"),
    "wrong arity": ({"final.pl": "process(_, _, climb).", "old.py": WINS_IN_PYTHON}, "held"),
    "another language": ({"final.js": "play()", "old.pl": WINS}, "held"),
    "a broken helper": ({"a.pl": LOADS_KB, "kb.pl": "word("}, "a.pl"),
    "no other code": ({"a.pl": WINS, "__init__.py": "", "a.pdf": "%PDF", "a.pl.bak": WINS}, "a.pl"),
    "unused functions": ({"old.pl": WINS, "final.py": "def choose_action(percepts): pass"}, "held"),
    "unused Java": ({"old.pl": WINS, "Final.java": "public class Final { void act() {} }"}, "held"),
    "a second suffix": ({"old.pl": WINS, "final.py.txt": WINS_IN_PYTHON}, "held"),
    "a kit's name without a kit": ({"old.pl": WINS, "Agent.py": "class Agent: pass"}, "held"),
    "a script": ({"a.py": WINS_IN_PYTHON, "plot.py": "import a"}, "a.py"),
    "a Java helper": ({"MyAI.java": JAVA.replace("g ?", "Map.ok() ?"), "Map.java": "class Map {}"}, "MyAI.java"),
    "a C++ helper": (
        {"MyAI.cpp": IN_CPP, "MyAI.hpp": '#include "Map.hpp"', "Map.cpp": "int n;"},
        "MyAI.cpp",
    ),
    "copies": ({"a.pl": WINS, "a (1).pl": WINS, "in.zip": zipped({"a.pl": WINS})}, "a (1).pl"),
    "other helpers": ({"a.pl": LOADS_KB, "kb.pl": "word(a).", "b/a.pl": LOADS_KB, "b/kb.pl": "word(b)."}, "held"),
    "a base class": ({"a.py": INHERITS, "base.py": WINS_IN_PYTHON}, "a.py"),
    "a test": ({"try.py": INHERITS + "def test_it(): pass", "base.py": WINS_IN_PYTHON}, "held"),
    "a namesake": ({"a.pl": ":- [kb].", "kb.pl": LEAVES, "final/kb.pl": WINS}, "held"),
    "a loader": ({"a.pl": ":- dynamic seen/1.\n:- [kb].", "kb.pl": WINS}, "a.pl"),
    "a driver": ({"a.pl": ":- [kb].\n:- process([], _), halt.", "kb.pl": WINS}, "kb.pl"),
    "two halves": ({"a.pl": "init_agent.", "b.pl": "run_agent(_, climb)."}, "b.pl"),
    "Irvine, Java": (IRVINE_KIT | {"java/MyAI.java": JAVA, "worlds/world_generator.py": "print(1)"}, "java/MyAI.java"),
    "Irvine, both": (IRVINE_KIT | {"java/MyAI.java": JAVA, "py/MyAI.py": IRVINE}, "held"),
    "Irvine, untouched": (IRVINE_KIT, "py/MyAI.py"),
    "Irvine, elsewhere": (IRVINE_KIT | {"py/solver.py": "def solve(): pass"}, "held"),
    "Holder, Python": (HOLDER_KIT | {"Agent.py": HOLDER_CLASS}, "PyAgent.py"),
    "Holder, elsewhere": (HOLDER_KIT | {"Search.cc": "int search() { return 1; }"}, "held"),
    "a pause": ({"MyAI.py": IRVINE.replace("input(", "key = input("), "old.pl": WINS}, "held"),
    "Holder, C++": (HOLDER_KIT | IN_CC, "held"),
}


@pytest.mark.parametrize("case", CHOICES)
def test_the_right_file_is_played_or_the_mark_is_held(write, case):
    files, expected = CHOICES[case]
    assert chosen(write, files) == expected


def test_the_assignment_or_the_teacher_names_the_file(write):
    files = HOLDER_KIT | IN_CC | {"final.zip": zipped({"a.pl": WINS}), "old/b.pl": LEAVES}
    assert chosen(write, files, Hints("b.pl")) == "old/b.pl"
    assert chosen(write, {}, Hints("b.pl", agent_of=lambda *_: "final.zip")) == "final.zip/a.pl"
    assert chosen(write, {}, Hints("c.pl")) == chosen(write, {}, Hints("Agent.py")) == "held"
    assert chosen(write, {}, Hints(agent_of=lambda *_: "Agent.py")) == "Agent.py"


def test_what_is_unclear_is_held_and_comes_last(write):
    shutil.copytree(HELD / "test_beside_agent", "class/al")
    write("class/di/report.pdf", b"%PDF")
    write("class/ed/agent.pl", WINS)
    write("class/fay.pl", "process(")
    held = dict.fromkeys(["al", "di"], ("held", None))
    assert list(graded("class").items()) == [("ed", (10, "agent.pl")), ("fay.pl", (0, "fay.pl")), *held.items()]


def test_a_file_that_cannot_be_unpacked_holds_only_its_student(write):
    long = "智" * 84
    files = {
        "al_1_901_a.pl": WINS,
        f"bo_2_902_{long}.pl": WINS,
        "bo_2_903_old.pl": LEAVES,
        f"Cy_3_assignsubmission_file_/{long}体.pl": WINS,
        f"Di_4_assignsubmission_file_/{long}.pl": WINS,
        "Ed_5_assignsubmission_file_/a.zip": zipped({f"{long}体.pl": WINS, "old.pl": LEAVES}),
        "Fay_6_assignsubmission_file_/a": "a file",
        "Fay_6_assignsubmission_file_/a/a.pl": WINS,
    }
    points = {name: points for name, (points, _) in graded(write("class.zip", zipped(files))).items()}
    assert points == {"al": 10, "Di": 10} | dict.fromkeys(["bo", "Cy", "Ed", "Fay"], "held")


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
        "al": (10, "agent.pl"),
        "bo": (10, "my_agent-3.pl"),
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


def test_a_package_that_this_machine_lacks_is_no_zero(write):
    write("class/al.py", "import a_package_for_graphs\n" + WINS_IN_PYTHON)
    assert graded("class") == {"al.py": ("held", None)}
