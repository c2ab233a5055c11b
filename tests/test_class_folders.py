"""Grading a folder of submissions."""

import json
import shutil
from pathlib import Path

from course_agents import HOLDER_CLASS, IRVINE, IRVINE_BASE
from helpers import CASES, cli, python_agent, rows_of, zipped

from wumpus import compare


def turns_and_climbs(write, folder, turns):
    write(f"{folder}/utils.pl", f"turns({turns}).")
    agent = """
        :- [utils].
        reset_agent_state :- flag(n, _, 0).
        process(_, Action) :- flag(n, N, N + 1), ( turns(N) -> Action = climb ; Action = left ).
    """
    write(f"{folder}/agent.pl", agent)


def test_every_student_gets_one_row(write):
    turns_and_climbs(write, "class/Zoe\u0308 Müller", 1)
    turns_and_climbs(write, "class/bo/handin/src", 2)
    write("class/cy/MyAI.py", IRVINE)
    write("class/cy/Agent.py", IRVINE_BASE)
    write("class/cy/Main.py", "from MyAI import MyAI\nraise SystemExit")
    write("class/cy/__pycache__/MyAI.cpython-311.pyc", b"\0")
    write(
        "class/di/MyAI.py",
        "from Agent import Agent\nclass MyAI(Agent):\n def getAction(self, *p): return Agent.Action.CLIMB",
    )
    write("class/ed/Agent.py", HOLDER_CLASS)
    write("class/=cmd.pl", "reset_agent_state.\nprocess(_, climb).")
    write("class/hangs.py", python_agent("time.sleep(99)"))
    write("class/crashes.py", python_agent("os._exit(1)"))
    write("class/syntax.pl", "process(")
    write("class/empty.pl", "")
    write("class/late.zip", b"PK")
    write("class/no code/report.pdf", b"%PDF")
    for clutter in ("__MACOSX/cy/._MyAI.py", "._syntax.pl", ".DS_Store", "utils.pl", "README.md"):
        write(f"class/{clutter}", "helper.")

    arguments = "--games", 6, "--time-limit", 0.2, "--summary", "grades.csv", "--csv", "games.csv"
    shown = cli("compare", "class/", *arguments).stdout
    rows = {row["agent"]: row for row in rows_of("grades.csv")}
    reasons = {
        "hangs.py": "no answer",
        "crashes.py": "ended its process",
        "syntax.pl": "Syntax error",
        "empty.pl": "empty",
        "late.zip": "archive",
        "no code": "no .pl, .py, .java or .cpp file",
    }
    assert rows.keys() == {"Zoë Müller", "bo", "cy", "di", "ed", "'=cmd.pl", *reasons}
    assert [float(rows[name]["mean_score"]) for name in ("di", "Zoë Müller", "bo")] == [-1, -2, -3]
    assert rows["cy"]["mean_score"] == rows["ed"]["mean_score"]
    for name, reason in reasons.items():
        assert reason in rows[name]["error"]
        assert reason in shown
    assert Path("grades.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    assert len(rows_of("games.csv")) == 8 * 6


def test_workers_stay_within_the_jobs(write):
    counts_its_kind = "open('../seen', 'a').write(f'{len(psutil.Process().parent().children())} ')\nreturn 'climb'"
    for student in range(8):
        write(f"class/{student}/agent.py", python_agent(counts_its_kind, "import psutil"))
    cli("compare", "class", "--games", 3, "--jobs", 2, "--no-sandbox")
    assert max(map(int, Path("class/seen").read_text().split())) <= 2


def test_a_folder_with_two_agents_is_not_guessed_at(write):
    write("class/al/first.py", python_agent("return 'climb'"))
    write("class/al/second.py", python_agent("return 'left'"))
    [row] = compare("class", games=1).agents
    assert "not clear which file is the agent: first.py and second.py" in row.error


def test_an_unfinished_agent_is_not_passed_over_for_a_sample(write):
    write("class/al/my_agent.pl", "init_agent.")
    write("class/al/sample_agent.pl", "init_agent.\nrun_agent(_, climb).")
    write("class/bo.java", "class MyAI {}")
    cli("compare", "class", "cs664", "--games", 1, "--summary", "grades.csv")
    rows = rows_of("grades.csv")
    assert [(row["agent"], row["games"]) for row in rows] == [("cs664", "1"), ("al", "0"), ("bo.java", "0")]
    assert "not clear which file is the agent: my_agent.pl and sample_agent.pl" in rows[1]["error"]


def test_each_trouble_of_a_real_class():
    shutil.copytree(CASES / "class", "class", ignore=shutil.ignore_patterns("endless_log.py", "*.csv"))
    rows = {each.agent: each.error or each.mean_score for each in compare("class", games=2).agents}
    errors = {"no_agent_at_all": "none was run", "stand_alone_game": "none was run"}
    assert rows.keys() == {path.name for path in Path("class").iterdir()}
    # The Java agent walks for ever. The stub beside it would have climbed out.
    assert rows.pop("work_is_in_java") < -100
    assert all(errors[name] in row if name in errors else row == -1 for name, row in rows.items())
    assert not Path("class/stand_alone_game/it_ran.txt").exists()


def test_what_gets_no_row_gets_a_line(write):
    write("class/ana.pl", ":- [kb].\nreset_agent_state.\nprocess(_, climb).")
    for name in ("kb.pl", "notes.pdf", ".DS_Store"):
        write(f"class/{name}", "fact.")
    said = cli("compare", "class", "--games", 1).stderr
    assert all(f"no row for {name}" in said for name in ("kb.pl", "notes.pdf", ".DS_Store"))


def test_holders_stock_forwarder(write):
    forwarder = """
        import Agent, Percept
        def PyAgent_Constructor():
            global agent
            agent = Agent.Agent()
        def PyAgent_Process(*senses):
            percept = Percept.Percept()
            percept.set_percept(*senses)
            print(percept)
            return agent.Process(percept)
    """
    write("class/al/PyAgent.py", forwarder)
    write("class/al/Agent.py", HOLDER_CLASS)
    one, other = compare(["class", "class/al/Agent.py"], games=20).agents
    assert (one.error, one.scores) == (None, other.scores)


def test_zips_from_moodle_and_canvas(write):
    agent = ":- [kb].\nreset_agent_state.\nprocess(_, A) :- word(A)."
    files = {
        "Ana López_11_assignsubmission_file_/agent.pl": agent,
        "Ana López_11_assignsubmission_file_/kb.pl": "word(climb).",
        "Bo Li_12_assignsubmission_file/work.zip": zipped({"src/agent.pl": agent, "src/kb.pl": "word(climb)."}),
        "Cy Wu_13_assignsubmission_file_agent.pl": agent,
        "Cy Wu_13_assignsubmission_file_kb.pl": "word(climb).",
        "doedi_LATE_21_901_agent.pl": agent,
        "doedi_LATE_21_903_kb-1.pl": "word(climb).",
        "../escaped.pl": agent,
    }
    done = cli("compare", write("class.zip", zipped(files)), "--games", 2, "--json")
    rows = {each["agent"]: each["mean_score"] for each in json.loads(done.stdout)["agents"]}
    assert rows == dict.fromkeys(["Ana López", "Bo Li", "Cy Wu", "doedi"], -1)
    assert "doedi: Handed in late." in done.stderr
    assert "lead outside the archive: ../escaped.pl" in done.stderr
    write("class/big.zip", zipped({"a.pl": bytes(101 * 2**20)}))
    assert "too large" in compare("class").agents[0].error
