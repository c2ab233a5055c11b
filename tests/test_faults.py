"""No bug in an agent takes a run down. Each agent here goes wrong at a stench, and else climbs out."""

import pytest
from helpers import as_printed, cli, cli_json, posix_only, python_agent, rows_of

from wumpus import WumpusError, evaluate, load_rules, parse_world, play
from wumpus.host import clock

CALM, SMELLY = parse_world("H.W"), parse_world("HW.")
QUICK = load_rules(time_limit=0.5)
PATIENT = load_rules(time_limit=60)


def prolog_agent(goal):
    """`goal` is on line 3."""
    return f"""
        reset_agent_state.
        process([stench], Action) :- !,
            {goal}, Action = Action.
        process(_, climb).
        deeper(N) :- M is N + 1, deeper(M), M > 0.
    """


def assert_only_that_game_is_lost(agent, outcome, message, rules):
    result = evaluate(agent, worlds=[CALM, SMELLY, CALM], rules=rules, jobs=1)
    assert outcome == "any" or result.outcomes[outcome] == pytest.approx(1 / 3), result.error
    assert list(result.scores) == [-1, -1001 if outcome == "illegal" else -1000, -1]
    assert result.error.startswith(f"{agent}:")
    assert message in result.error


@pytest.mark.parametrize(
    ("goal", "outcome", "message"),
    [
        ("fail", "crashed", ":3: process/2 failed for the percepts [stench], because process/2 came to `fail`"),
        ("throw(oops)", "crashed", ":3: process/2 threw oops"),
        ("atom_length(_, _)", "crashed", ":3: process/2 threw an error: atom_length/2: Arguments"),
        ("visited(_)", "crashed", ":3: visited/1 is not defined. If it is a fact that starts out empty, add `:- dyn"),
        ("halt", "crashed", ":3: process/2 called halt"),
        ("repeat, halt, fail", "crashed", ":3: process/2 called halt"),
        ("catch(halt(1), _, true), Action = climb", "crashed", ":3: process/2 called halt"),
        ("abort", "crashed", "called abort"),
        ("deeper(0)", "crashed", ":5: deeper/1 used up the stack"),
        ("format(atom(A), '~*c', [5000, 0'x]), atom_codes(A, L), repeat, assertz(f(L)), fail", "crashed", "memory"),
        ("repeat, fail", "timeout", ":3: no answer within 0.5 s"),
        ("repeat, writeln(again), fail", "timeout", ":3: no answer"),
        ("repeat, catch(sleep(100), _, true), fail", "timeout", ":3: no answer after 2 s of sleep"),
        ("read(Action)", "illegal", "chose `end_of_file`, which is not an action. It asked the keyboard"),
        ("repeat, read(X), X == go", "timeout", "It asked the keyboard"),
        ("assertz(deeper(1))", "crashed", "add `:- dynamic deeper/1.` above it"),
        ("member(P, _), P == breeze", "any", ":3: "),
        ("trace, Action = jump", "illegal", "chose `jump`"),
        ("Action = grab", "illegal", ":2: process/2 chose `grab`, which is not an action. Did you mean `take`?"),
        ("true", "illegal", "an unbound variable"),
        ("Action = f(Action)", "illegal", "a cyclic term"),
        ('Action = "climb"', "illegal", "without double quotes"),
        ("Action = take", "illegal", ":2: process/2 chose `take`, but there is no gold"),
    ],
)
def test_a_prolog_fault(write, goal, outcome, message):
    rules = QUICK if outcome in ("timeout", "any") else PATIENT
    assert_only_that_game_is_lost(write("a.pl", prolog_agent(goal)), outcome, message, rules)


@pytest.mark.parametrize(
    ("statement", "outcome", "message"),
    [
        ("1 / 0", "crashed", ":6: ZeroDivisionError"),
        ("sys.exit('done')", "crashed", ":6: the agent called exit('done')"),
        ("os._exit(0)", "crashed", ":6: the agent ended its process"),
        ("raise KeyboardInterrupt", "crashed", ":6: KeyboardInterrupt"),
        ("input()", "crashed", ":6: EOFError"),
        ("self.process(percepts)", "crashed", ":6: RecursionError"),
        ("[b'x' * (2**24 + n) for n in range(10**9)]", "crashed", "more than 1024 MiB of memory"),
        ("import faulthandler; faulthandler._read_null()", "crashed", ":6: the agent's process crashed"),
        ("while True: pass", "timeout", ":6: no answer within 0.5 s"),
        ("while True: print('again')", "timeout", ":6: no answer"),
        ("time.sleep(100)", "timeout", ":6: no answer"),
        pytest.param(
            "import re; re.match('(a*)*b', 'a' * 50)", "timeout", ":6: no answer", marks=posix_only("needs a signal")
        ),
        ("return 'shoot'", "illegal", ":6: process() chose `shoot`, which is not an action. Did you mean `fire`?"),
        ("return", "illegal", "Does every path end in a `return`?"),
        ("return ['climb']", "illegal", "chose `['climb']`"),
    ],
)
def test_a_python_fault(write, statement, outcome, message):
    agent = write("a.py", python_agent(f"if percepts:\n    {statement}\nreturn 'climb'"))
    assert_only_that_game_is_lost(agent, outcome, message, QUICK if outcome == "timeout" else PATIENT)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("start", [b"", b"\xef\xbb\xbf", b"/* Jos\xe9 */ ", "/* ééééééééé */ ".encode()])
def test_the_line_is_right_however_the_file_is_saved(write, start, newline):
    lines = ["reset_agent_state.", *["%"] * 20, "process(_, _) :-", "true,", "a."]
    assert play(write("a.pl", start + newline.join(lines).encode())).error.startswith("a.pl:24: a/0 is not")


def test_a_fault_in_the_reset(write):
    game = play(write("a.pl", "reset_agent_state :- retract(at(_)).\nprocess(_, climb)."))
    assert (game.outcome, game.score, game.steps) == ("crashed", -1000, [])
    assert game.error.startswith("a.pl:1: reset_agent_state/0 failed")


@pytest.mark.parametrize(("name", "text"), [("a.pl", "a.\n:- repeat, fail."), ("a.py", "a = 1\nwhile True: pass")])
def test_a_hang_while_loading_is_a_refusal(write, monkeypatch, name, text):
    monkeypatch.setattr(clock, "MIN_LOAD_SECONDS", 3)
    with pytest.raises(WumpusError, match=f"{name}:2: no answer.*loading"):
        play(write(name, text), rules=QUICK)


def test_a_long_loop_that_ends_is_no_fault(write):
    agent = "reset_agent_state.\nprocess(_, climb) :- down(5_000_000).\ndown(0) :- !.\ndown(N) :- M is N-1, down(M)."
    assert play(write("a.pl", agent), rules=PATIENT).outcome == "left"


def test_the_steps_before_a_hang_are_kept(write):
    write("a.py", python_agent("print('thinking')\nwhile percepts: pass\nreturn 'forward'"))
    game = play("a.py", world=parse_world("W/./H"), rules=QUICK)
    assert [(step.action, step.output) for step in game.steps] == [("forward", "thinking\n"), (None, "thinking\n")]
    assert (game.outcome, game.score) == ("timeout", -1001)


def test_an_agent_that_keeps_hanging_is_stopped(write):
    write("a.py", python_agent("time.sleep(100)"))
    shown = cli("eval", "a.py", "--games", 500, "--time-limit", 0.05, "--csv", "games.csv").stdout
    assert "Stopped after 5 time-outs; the remaining 495 of its games count as `timeout`" in shown
    assert [row["outcome"] for row in rows_of("games.csv")] == ["timeout"] * 500


def test_the_printed_command_repeats_the_fault(write):
    write("my agent.pl", prolog_agent("throw(oops)"))
    result = cli_json("eval", "my agent.pl", "--games", 30, "--rules", "aima", "--size", 3)
    assert as_printed(result["command"], status=1)["error"] == result["error"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "a.pl",
            ":- dynamic n/1.\nn(0).\nreset_agent_state :- retract(n(_)), assertz(n(0)).\n"
            "process(Percepts, climb) :- retract(n(N)), Percepts == [], assertz(n(N)).",
        ),
        (
            "a.py",
            python_agent("word = BOX.pop()\nassert not percepts\nBOX.append(word)\nreturn word", "BOX = ['climb']"),
        ),
    ],
    ids=["Prolog", "Python"],
)
def test_a_crash_in_the_middle_of_an_update_spoils_no_other_game(write, name, text):
    result = evaluate(write(name, text), worlds=[SMELLY, CALM, CALM, SMELLY, SMELLY, CALM], jobs=1)
    assert list(result.scores) == [-1000, -1, -1, -1000, -1000, -1]
