"""Agents in Java and C++: UC Irvine's, and the controllers of the Java original."""

import os
import shutil
import sys
from pathlib import Path

import pytest
from course_agents import IRVINE
from helpers import CASES, cli, cli_json, rows_of

from wumpus import WumpusError, compare, evaluate

pytestmark = pytest.mark.skipif(
    sys.platform == "win32" or not (os.environ.get("CI") or (shutil.which("javac") and shutil.which("g++"))),
    reason="these need a JDK and g++",
)

# Both play as `IRVINE` does, but only if their static fields are new in each game.
JAVA = """
import java.util.*;

public class MyAI extends Agent {
    static Deque<Action> plan = new ArrayDeque<>();

    public Action getAction(boolean stench, boolean breeze, boolean glitter, boolean bump, boolean scream) {
        System.out.println("CLIMB");
        new java.io.PrintStream(new java.io.FileOutputStream(java.io.FileDescriptor.out)).print("CLIMB\\nCLIMB");
        new Scanner(System.in).nextLine();
        if (plan.isEmpty() && (glitter || breeze || bump)) {
            Collections.addAll(plan, Action.GRAB, Action.SHOOT, Action.TURN_LEFT, Action.TURN_LEFT);
            plan.addAll(Collections.nCopies(Walk.end.x, Action.FORWARD));
            plan.add(Action.CLIMB);
        }
        Walk.end.x++;
        return plan.isEmpty() ? Action.FORWARD : plan.remove();
    }
}
"""
HEADER = """
#include "Agent.hpp"
class MyAI : public Agent {
public:
    Action getAction(bool stench, bool breeze, bool glitter, bool bump, bool scream);
};
"""
CPP = """
#include <deque>
#include <stdio.h>
#include "MyAI.hpp"
#include "Walk.hpp"
std::deque<Agent::Action> plan;
int greeting = printf("CLIMB\\n");

Agent::Action MyAI::getAction(bool stench, bool breeze, bool glitter, bool bump, bool scream) {
    puts("CLIMB");
    getchar();
    if (plan.empty() && (glitter || breeze || bump)) {
        plan = {GRAB, SHOOT, TURN_LEFT, TURN_LEFT};
        plan.insert(plan.end(), steps, FORWARD);
        plan.push_back(CLIMB);
    }
    steps++;
    if (plan.empty()) return FORWARD;
    Action next = plan.front();
    plan.pop_front();
    return next;
}
"""
PYTHON_STUB = "from Agent import Agent\nclass MyAI(Agent):\n def getAction(self, *p): return Agent.Action.CLIMB"


def java(body):
    """Return a Java agent whose `getAction` has this body, on line 3."""
    method = "public Action getAction(boolean s, boolean b, boolean g, boolean u, boolean c)"
    return f"public class MyAI extends Agent {{\n{method} {{\n{body}\n}} }}"


def cpp(body):
    """Return a C++ agent whose `getAction` has this body, on line 3."""
    start = "struct MyAI : Agent { Action getAction(bool, bool, bool glitter, bool, bool) {"
    return f'#include "Agent.hpp"\n{start}\n{body}\n}} }};'


def kit(write, student, python=PYTHON_STUB, in_java=None, in_cpp=None):
    write(f"{student}/Python_Shell/src/MyAI.py", python)
    write(f"{student}/Java_Shell/src/MyAI.java", in_java or java("return Action.CLIMB; // Your work goes here."))
    write(f"{student}/Cpp_Shell/src/MyAI.cpp", in_cpp or cpp("return CLIMB;"))
    write(f"{student}/Cpp_Shell/src/Main.cpp", '#include "MyAI.hpp"\nint main() {}')


def builds():
    return {path: path.stat().st_mtime_ns for path in Path(os.environ["WUMPUS_CACHE"]).glob("builds/*")}


def test_the_three_shells_score_alike_in_whole_repositories(write):
    kit(write, "class/py", python=IRVINE)
    kit(write, "class/java", in_java=JAVA)
    write("class/java/Java_Shell/src/Walk.java", "class Walk { static java.awt.Point end = new java.awt.Point(); }")
    kit(write, "class/unclear", in_java=JAVA)
    write("class/unclear/Java_Shell/src/Notes.java", "This is no Java.")
    kit(write, "class/cpp", in_cpp=CPP)
    for name, text in {"MyAI.hpp": HEADER, "Walk.hpp": "extern int steps;"}.items():
        write(f"class/cpp/Cpp_Shell/src/{name}", text)
    write("class/cpp/Cpp_Shell/src/Walk.cpp", '#include "Walk.hpp"\nint steps;')
    kit(write, "class/idle")
    before = set(Path("class").rglob("*"))
    rows = {each.agent: each.error or each.mean_score for each in compare("class", games=40, jobs=1).agents}
    assert rows["java"] == rows["cpp"] == rows["py"] != rows["idle"] == -1
    assert "it is not clear which file is the agent" in rows["unclear"]
    assert {path for path in Path("class").rglob("*") if "__pycache__" not in path.parts} == before


def test_a_build_is_kept_until_a_source_changes(write):
    write("MyAI.cpp", '#include "Turns.hpp"\n' + cpp("return turns-- ? TURN_LEFT : CLIMB;"))
    seen = []
    for turns in (1, 1, 2):
        write("Turns.hpp", f"int turns = {turns};")
        assert evaluate("MyAI.cpp", games=3, jobs=1).mean_score == -1 - turns
        seen.append(builds())
    assert seen[0] == seen[1] and len(seen[2]) == len(seen[1]) + 1


@pytest.mark.parametrize(("name", "make"), [("MyAI.java", java), ("MyAI.cpp", cpp)])
def test_a_compile_error_has_its_file_and_line(write, name, make):
    with pytest.raises(WumpusError, match=rf"src/{name}:3\b.*nowhere"):
        evaluate(write(f"src/{name}", make("return nowhere;")), games=1)


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("MyAI.java", java('throw new IllegalStateException("lost");'), "MyAI.java:3: IllegalStateException: lost"),
        ("MyAI.java", java(r'throw new Error("a \"b\"\n\\c");'), r'MyAI.java:3: Error: a "b" \c'),
        ("MyAI.cpp", cpp(r'throw "lost \"b\"\n\\c";'), r'lost "b" \c'),
        ("MyAI.cpp", cpp("return *(Action*) 0;"), "Segmentation fault"),
    ],
)
def test_an_exception_or_a_crash_loses_its_game(write, name, text, said):
    done = cli("eval", write(name, text), "--games", 3, "--jobs", 1, "--csv", "games.csv")
    assert [row["outcome"] for row in rows_of("games.csv")] == ["crashed"] * 3
    assert said in " ".join(done.stdout.split())


def test_a_function_that_lacks_its_return_plays_with_any_gcc():
    assert evaluate(CASES / "host/no_return/MyAI.cpp", games=2, jobs=1).mean_score == -1


def test_a_controller_plays_by_the_rules_of_the_original(write):
    controller = """
        package my.agents;
        import org.projog.wumpus.GameController;
        import org.projog.wumpus.model.*;

        public class Fetcher implements GameController {
            java.io.PrintStream out;
            java.util.Iterator<Action> plan;
            public void setOut(java.io.PrintStream out) { this.out = out; }
            public void reset() {
                plan = java.util.Arrays.asList(Action.RIGHT, Action.LEFT, Action.CLIMB).iterator();
            }
            public Action process(java.util.Set<Percept> percepts) {
                out.println("I notice " + percepts);
                return plan.next();
            }
        }
    """
    game = cli_json("run", write("my/agents/Fetcher.java", controller))
    twin = "reset_agent_state.\nprocess(_, A) :- flag(n, N, N + 1), nth0(N, [right, left, climb], A)."
    expected = cli_json("run", write("twin.pl", twin), "--seed", game["seed"])
    assert (game["rules"], game["score"], game["outcome"]) == (expected["rules"], -3, "left")
    assert f"I notice {str(game['steps'][0]['percepts']).upper()}".replace("'", "") in str(game["steps"][0])


@pytest.mark.parametrize(("name", "compiler"), [("MyAI.java", "javac"), ("MyAI.cpp", "g++")])
def test_a_missing_compiler_gets_its_command(write, name, compiler):
    said = " ".join(cli("run", write(name, "class MyAI {}"), status=2, env=os.environ | {"PATH": ""}).stderr.split())
    assert f"needs {compiler}" in said and "To install it: " in said


def test_new_writes_no_java():
    assert "must end in .pl" in cli("new", "MyAI.java", status=2).stderr


@pytest.mark.skipif(not shutil.which("bwrap"), reason="bubblewrap is not installed")
def test_grading_isolates_the_build_and_holds_what_is_unclear(write):
    fetches = "turn++; return turn == 2 ? {0}GRAB : turn == 3 || turn == 4 ? {0}TURN_LEFT : turn == 6 ? {0}CLIMB"
    fetches += " : {0}FORWARD;"
    in_java = java(fetches.format("Action.")).replace("{", "{ static int turn;", 1)
    in_cpp = "int turn;\n" + cpp(fetches.format(""))
    kit(write, "class/java", in_java=in_java)
    kit(write, "class/cpp", in_cpp=in_cpp)
    kit(write, "class/both", in_java=in_java, in_cpp=in_cpp)
    kit(write, "class/elsewhere")
    write("class/elsewhere/Java_Shell/src/Solver.java", "class Solver {}")
    kit(write, "class/borrows", in_cpp=f'#include "{Path("class/cpp/Cpp_Shell/src/MyAI.cpp").resolve()}"')
    cli("grade", CASES / "held" / "assignment.toml", "class", "--out", "out")
    rows = {row["name"]: row for row in rows_of("out/grades.csv")}
    points = {"java": "10", "cpp": "10", "borrows": "0", "both": "", "elsewhere": ""}
    assert {name: row["points"] for name, row in rows.items()} == points
    assert "No such file" in str(rows["borrows"])
