"""Users' files load and play unchanged, in both languages."""

import os
import subprocess
import sys

import pytest
from helpers import ROOT, cli, cli_json, python_agent, run

import wumpus
from wumpus import WumpusError, load_rules, parse_world, play
from wumpus.host.prolog.installing import find_swipl

CAVE = parse_world("P . ./HG W .")
LEAVE = "reset_agent_state.\nprocess(_, climb).\n"


def actions(game):
    return [step.action for step in game.steps]


@pytest.mark.parametrize("name", ["it's.pl", "a[1].pl", "$HOME.pl", "a b\\c.pl", "Zoë/é.pl", "MINE.PL"])
def test_a_file_name_stays_text(write, name):
    assert play(write(name, LEAVE), world=CAVE).outcome == "left"


@pytest.mark.parametrize(
    "text",
    [
        b"\xef\xbb\xbfreset_agent_state.\r\nprocess(_, climb).",
        b"% old Mac\rreset_agent_state.\rprocess(_, climb).\r",
        b"% Jos\xe9\nreset_agent_state.\nprocess(_, 'CLIMB').\n",
        b":- module(mine, [reset_agent_state/0, process/2]).\n" + LEAVE.encode(),
        b":- module(mine, []).\n" + LEAVE.encode(),
        b"member(_, _) :- fail.\nappend(a, b, c).\n" + LEAVE.encode(),
        LEAVE.encode() + b"process(_, forward).\n",
    ],
    ids=["BOM and CRLF", "CR", "Latin-1 and capitals", "module", "no exports", "own member", "second solution"],
)
def test_prolog_as_people_write_it(write, text):
    assert actions(play(write("a.pl", text), world=CAVE)) == ["climb"]


def test_siblings_load_from_the_agents_folder(write):
    write("mine/utils.pl", "choice(climb).")
    write("mine/helper.py", "CHOICE = 'climb'")
    prolog = write("mine/a.pl", ":- consult(utils).\nreset_agent_state.\nprocess(_, A) :- choice(A).")
    python = write("mine/a.py", python_agent("return CHOICE", top="from helper import CHOICE"))
    assert actions(play(prolog, world=CAVE)) == actions(play(python, world=CAVE)) == ["climb"]


def test_the_working_folder_is_the_agents(write):
    write("mine/word.txt", "climb.")
    assert actions(
        play(write("mine/a.pl", "reset_agent_state.\nprocess(_, A) :- see('word.txt'), read(A), seen."))
    ) == ["climb"]


def test_an_agent_written_for_projog(write):
    agent = """
        reset_agent_state :- retractall(seen(_)).
        process(_, Action) :- \\+ seen(_), N is double(2) + half(4), writeln(N), assert(seen(N)), Action = left.
        process(_, climb).
        ?- arithmetic_function(double/1).
        double(X, Y) :- Y is 2 * X.
        half(X, Y) :- Y is X // 2.
        ?- arithmetic_function(half/1).
    """
    game = play(write("a.pl", agent), world=CAVE)
    assert [(step.action, step.output) for step in game.steps] == [("left", "6\n"), ("climb", "")]


def test_percepts_come_in_order_and_rules_can_be_asked(write):
    prolog = "reset_agent_state.\nprocess(P, climb) :- game_rule(width, W), game_rule(solvable, S), print(P-W-S)."
    assert play(write("a.pl", prolog), world=CAVE).steps[0].output == "[stench,breeze,glitter]-3-false"
    python = python_agent("print(*percepts, self.game_rules.width)\nreturn wumpus.Action.CLIMB")
    assert play(write("a.py", python), world=CAVE).steps[0].output == "stench breeze glitter 3\n"
    assert play("a.py", world=CAVE, rules=load_rules(blind=True)).steps[0].output.endswith("None\n")


def test_all_output_is_captured_and_the_json_stays_clean(write):
    agent = """
        :- writeln(loading).
        reset_agent_state :- writeln(reset).
        process(_, climb) :- write('é '), format(user_error, "error ", []), told, write(after), shell('echo " sh"').
    """
    game = cli_json("run", write("a.pl", agent), "--seed", 1)
    assert game["opening_output"] == "loading\nreset\n"
    assert game["steps"][0]["output"] == "é error after sh\n"
    assert "loading" not in cli("eval", "a.pl", "--games", 3).stdout


def test_output_is_capped_and_cannot_steer_the_terminal(write):
    write("a.py", python_agent("print('\\x1b[2J[red]' + 'x' * 100_000)\nreturn 'climb'"))
    shown = cli("run", "a.py").stdout
    assert "\x1b" not in shown
    assert r"\x1b[2J[red]" in shown
    assert "[output cut]" in shown
    assert len(shown) < 6000


def test_singletons_and_failing_directives_are_warnings(write):
    write("a.pl", ":- fail.\n:- no_such_thing.\nreset_agent_state.\nprocess(Percepts, climb).\n")
    warnings = cli("run", "a.pl").stderr
    assert all(f"warning: a.pl:{line}:" in warnings for line in (1, 2, 4))


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.pl", LEAVE + "safe(X) :- a b.\n", r"a.pl:3:1\d: Syntax error"),
        ("a.pl", "reset_agent_state.\nprocess(_, _, climb).\n", r"a.pl:2: process/2 is not defined.*process/3"),
        ("a.pl", "reset_agent.\nprocess(_, climb).\n", r"did you mean reset_agent_state/0"),
        ("a.pl", LEAVE + ":- halt.\n", r"a.pl:3: the file calls halt"),
        ("a.pl", LEAVE + ":- initialization(main).\nmain :- halt(3).\n", r"a.pl:4: the file calls halt"),
        ("a.pl", " \n", r"a.pl: the file is empty"),
        ("a.pl", b"\x7fELF\0\0", r"a.pl: this agent file is binary"),
        ("a.py", "import wumpus\nclass A(wumpus.Agent)\n", r"a.py:2:\d+: SyntaxError"),
        ("a.py", "print 'hello'\n", r"a.py:1.*Python 2"),
        ("a.py", "x = 1\nimport sys; sys.exit(3)\n", r"a.py:2: the agent called exit\(3\)"),
        ("a.py", "x = 1\nimport os; os._exit(0)\n", r"a.py:2: the agent ended its process.*loading"),
        ("a.py", "import faulthandler\nfaulthandler._read_null()\n", r"a.py:2: the agent's process crashed"),
        ("a.py", "input()\n", r"a.py:1: EOFError"),
        ("a.py", "class A:\n def process(self, p): pass\n", r"Did you mean `class A\(wumpus.Agent\)`"),
        ("a.py", "import wumpus\nclass A(wumpus.Agent):\n def process(self): pass\n", r"a.py:3: process\(\) must"),
    ],
)
def test_a_file_that_cannot_load_is_refused_with_its_place(write, name, text, message):
    with pytest.raises(WumpusError, match=message):
        play(write(name, text))


def test_a_syntax_error_in_a_sibling_names_the_sibling(write):
    write("mine/utils.pl", "ok.\nbroken(.\n")
    assert "mine/utils.pl:2:" in cli("run", write("mine/a.pl", ":- [utils].\n" + LEAVE), status=2).stderr


def test_one_of_several_classes_is_picked_by_name(write):
    write("a.py", python_agent("return 'climb'") + python_agent("return 'take'").replace("Mine", "Other"))
    with pytest.raises(WumpusError, match=r"a.py:Mine"):
        play("a.py")
    assert actions(play("a.py:Other", world=CAVE))[0] == "take"


def test_a_copy_of_a_bundled_agent_plays_from_anywhere(write):
    write("elsewhere/mine.pl", (ROOT / "prolog" / "careful.pl").read_bytes())
    result = wumpus.compare(["careful", "elsewhere/mine.pl"], games=30)
    assert result.agents[0].scores == result.agents[1].scores


def test_the_users_init_file_does_not_run(write, tmp_path):
    write("config/swi-prolog/init.pl", ":- writeln(from_init).")
    game = cli_json("run", env=os.environ | {"XDG_CONFIG_HOME": str(tmp_path / "config")})
    assert game["opening_output"] == ""


def test_a_wrong_swi_home_dir_gets_one_message(tmp_path):
    broken = os.environ | {"SWI_HOME_DIR": str(tmp_path)}
    alone = subprocess.run([find_swipl(), "-g", "halt"], env=broken, capture_output=True)
    if alone.returncode == 0:  # as 10.0 does
        assert "agents work, in SWI-Prolog" in cli("doctor", env=broken).stdout
        return
    for command in ("run", "eval", "doctor"):
        assert cli(command, status=2, env=broken).stderr.count("SWI_HOME_DIR is set") == 1


def test_python_agents_play_without_prolog(write, tmp_path):
    write("hidden/pyswip.py", "")  # a pyswip that leads to no Prolog
    without = os.environ | {"PYTHONPATH": str(tmp_path / "hidden")}
    assert cli_json("eval", "cs664", "--games", 5, env=without)["games"] == 5
    for command in ("run", "eval", "doctor"):
        assert cli(command, status=2, env=without).stderr.count("Install it") == 1


def test_the_library_works_from_a_script_without_a_main_guard(write):
    script = """
        import sys, wumpus
        assert "pyswip" not in sys.modules
        class Spinner(wumpus.Agent):
            def __init__(self, word): self.word = word
            def process(self, percepts): return self.word
        result = wumpus.compare([Spinner("climb"), "careful", "hunter"], games=40)
        print(result.agents[-1].agent, result.agents[-1].mean_score, "pyswip" in sys.modules)
    """
    write("script.py", script)
    assert run([sys.executable, "script.py"]).stdout == "Spinner -1.0 False\n"
    with open("script.py") as typed:  # noqa: PTH123
        assert run([sys.executable, "-"], stdin=typed).stdout == "Spinner -1.0 False\n"


def test_a_sibling_named_like_a_module_of_pythons_does_no_harm(write):
    write("select.py", "")
    assert play(write("a.py", python_agent("return 'climb'"))).outcome == "left"


def test_numbers_drawn_while_loading_repeat(write):
    write("a.pl", ":- N is random(10**9), assertz(n(N)).\nreset_agent_state.\nprocess(_, climb) :- n(N), write(N).")
    assert play("a.pl").steps == play("a.pl").steps


def test_a_fault_of_an_object_names_its_file():
    class Divider(wumpus.Agent):
        def process(self, percepts):
            return 1 / 0

    assert play(Divider()).error.startswith(f"{__file__}:")
