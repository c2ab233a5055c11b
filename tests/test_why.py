"""`wumpus why`, `wumpus debug`, and the messages that use a proof."""

import pytest
from course_agents import HOLDER_PROLOG, IRVINE
from helpers import CASES, EXAMPLES, cli, cli_json, python_agent, starter

from wumpus import load_rules, play
from wumpus.host.languages import find_agent
from wumpus.host.worker import Worker
from wumpus.playing.game_list import GameList, NamedGame
from wumpus.playing.recording import record
from wumpus.tutor.why import all_decisions

STUDENT = CASES / "student"
WRONG = STUDENT / "wrong_rule.pl"
TEXTBOOK = "--world", EXAMPLES / "textbook.txt", "--rules", "aima"


def nodes(proof):
    yield proof
    for child in proof["children"]:
        yield from nodes(child)


def lines(proof):
    return {(node["goal"], node["line"]) for node in nodes(proof)}


def test_a_decision_and_a_goal_lead_to_the_wrong_clause():
    decision = cli_json("why", WRONG, *TEXTBOOK)
    assert (decision["step"], decision["percepts"], decision["action"], decision["goal"]) == (
        7,
        ["stench"],
        "forward",
        None,
    )
    [answer] = cli_json("why", WRONG, "safe([1,3]).", *TEXTBOOK)["answers"]
    for proof in (decision["answers"][0]["proof"], answer["proof"]):
        assert ("no_wumpus([1, 3])", 42) in lines(proof)
    [fact] = [node for node in nodes(answer["proof"]) if node["goal"] == "visited([1, 2])"]
    assert (fact["file"], fact["line"], fact["step"]) == (None, None, 7)
    shown = cli("why", WRONG, *TEXTBOOK).stdout
    assert "wrong_rule.pl:42" in shown
    assert "wrong_rule.pl:42" not in cli("why", WRONG, *TEXTBOOK, "--depth", 2).stdout


@pytest.mark.parametrize("agent", [WRONG, "careful"])
def test_a_stored_plan_leads_to_the_step_that_made_it(agent):
    found = cli_json("why", agent, *TEXTBOOK, "--step", 5)
    assert found["plan_step"] == 2
    assert any("[left, left, forward, right, forward]" in node["goal"] for node in nodes(found["plan"]))


def test_why_not_names_where_each_clause_gave_up():
    [top] = cli_json("why", WRONG, "safe([3,1])", *TEXTBOOK)["failures"]
    assert (top["goal"], top["line"]) == ("no_pit([3, 1])", 45)
    assert [(each["goal"], each["line"]) for each in top["failures"]] == [
        ("visited([3, 1])", 38),
        ("\\+breeze([2, 1])", 39),
    ]


@pytest.mark.parametrize(
    ("goal", "status", "words"),
    [
        ("safe([1,", 2, "This is not a goal"),
        ("Safe", 2, "This is not a goal"),
        ("safe(1, 2)", 2, "safe/2 is not defined. Did you mean safe/1?"),
        ("repeat, fail", 2, "did not end"),
        ("sleep(100)", 2, "was stopped"),
        ("halt", 2, "It called halt."),
        ("between(1, inf, N)", 0, "first 20 answers"),
        ("visited(S), stench(S)", 0, "visited([1, 2]), stench([1, 2])"),
    ],
)
def test_odd_goals(goal, status, words):
    done = cli("why", WRONG, goal, *TEXTBOOK, "--time-limit", 0.1 if "sleep" in goal else 2, status=status)
    assert words in done.stdout + done.stderr


FEATURES = {
    "cuts.pl": starter(".pl"),
    "holder.pl": HOLDER_PROLOG,
    "module.pl": """
        :- module(mine, [process/2]).
        :- meta_predicate twice(0).
        reset_agent_state :- flag(n, _, 0).
        twice(G) :- G, G.
        word(N, A), N > 3 => A = climb.
        word(_, A) => random_member(A, [left, right]).
        process(_, A) :- twice(flag(n, N, N + 1) ; true), get_flag(n, M), catch(throw(x), x, true),
            ( bagof(X, Y^member(X-Y, [1-a]), [1]) *-> word(M, A) ; fail ).
    """,
    "tabled.pl": """
        :- use_module(library(clpfd)).
        :- table path/2.
        path(X, Y) :- path(X, Z), edge(Z, Y).
        path(X, Y) :- edge(X, Y).
        edge(1, 2). edge(2, 1). edge(2, 3).
        down(0) :- !.
        down(N) :- M is N - 1, down(M).
        reset_agent_state.
        process(_, climb) :- N #> 2, N #< 4, path(1, N), down(200000).
    """,
}


@pytest.mark.parametrize("name", [*FEATURES, "hunter", WRONG])
def test_the_interpreter_makes_the_same_moves(write, name):
    source = find_agent(write(name, FEATURES[name]) if name in FEATURES else name)
    with Worker(source, 30) as worker:
        for deal in map(GameList(load_rules("aima", max_steps=60)).deal, (3, 44)):
            answers = record(worker, deal).answers
            assert [len(reply.answers) for reply in all_decisions(source, NamedGame(deal), answers)] == [1] * len(
                answers
            )


def test_tables_constraints_and_long_recursions(write):
    proof = cli_json("why", write("a.pl", FEATURES["tabled.pl"]))["answers"][0]["proof"]
    assert {("path(1, 3)", 3), ("path(1, 2)", 4), ("edge(2, 3)", 5)} <= lines(proof)
    assert "#>" in proof["children"][0]["goal"]
    assert proof["children"][-1]["folded"].startswith("a recursion of")


def test_it_says_when_it_cannot_explain(write):
    write("a.pl", "reset_agent_state.\nprocess(_, A) :- exists_file(ran) -> A = left ; tell(ran), told, A = climb.")
    assert "at step 1 was `left`, not `climb`" in cli("why", "a.pl", status=2).stderr
    assert "wumpus debug" in cli("why", "cs664", status=2).stderr
    assert "no step 99" in cli("why", WRONG, *TEXTBOOK, "--step", 99, status=2).stderr


def test_messages_use_the_proof(write):
    assert (
        "fails_deep.pl:8: process/2 failed for the percepts [], because dir(D) has no"
        in play(STUDENT / "fails_deep.pl", seed=13).error
    )
    assert "does not have five slots" in play(STUDENT / "five_slots.pl").error
    assert (
        "calls_trace.pl:2: trace/0 does nothing here. To trace your agent, use `wumpus debug`"
        in cli("run", STUDENT / "calls_trace.pl").stderr
    )
    write("a.pl", WRONG.read_text().replace("take", "grab"))
    assert "a.pl:47: process/2 chose `grab`" in cli("run", "a.pl", "--map", "./HG", status=1).stdout
    assert cli_json("eval", "a.pl", "--rules", "aima", "--games", 30)["error"].startswith("a.pl:47:")
    write("a.py", python_agent("# never 'grab'\nreturn choose()", "def choose(): return 'gr' + 'ab'"))
    assert play("a.py").error.startswith("a.py:2: process() chose `grab`")


def test_a_table_that_outlives_the_reset_is_named(write):
    agent = """
        :- dynamic smelt/0.
        :- table move/1.
        move(A) :- smelt -> A = fire ; A = climb.
        reset_agent_state :- retractall(smelt), flag(n, _, 0).
        process(P, A) :- ( member(stench, P) -> assertz(smelt) ; true ), ( flag(n, 0, 1) -> move(A) ; A = climb ).
    """
    shown = cli("check", write("a.pl", agent), "--size", 3, status=1).stdout
    assert "`table move/1`. Call abolish_all_tables" in shown


def test_a_loop_is_shrunk_to_the_same_loop(write):
    mended = WRONG.read_text().replace("adjacent(S, N), \\+ stench", "adjacent(S, N), visited(N), \\+ stench")
    write("a.pl", mended.replace("ask_kb(P, take)", "ask_kb(P, climb)"))
    found = cli_json("check", "a.pl", "--rules", "aima", "--max-steps", 100, status=1)["findings"]
    assert "repeats `climb`" in next(each["message"] for each in found if each["kind"] == "loop")


def test_the_prolog_toplevel(write):
    write("a.pl", WRONG.read_text() + "\n:- begin_tests(kb).\ntest(home) :- safe([1,1]).\n:- end_tests(kb).\n")
    typed = "at(S).\nlisting(breeze/1).\ntests.\nspy(ask_kb/2).\nstep.\nn\nstep(5).\ncave.\n"
    done = cli("debug", "a.pl", *TEXTBOOK, "--step", 6, input=typed)
    shown = done.stdout + done.stderr
    for words in (
        "Before step 6: at (1, 1), facing north",
        "S = [1, 1]",
        "breeze([2, 1]).",
        "Call: (",
        "Step 6: forward",
    ):
        assert words in shown
    assert "The game is over: eaten" in shown
    assert "W^" in shown


SMALL = "--map", "G,./H,.", "--step", 1
GIVES_UP = """:- use_module(library(clpfd)).
:- dynamic visited/1, seen/1.
reset_agent_state.
process(_, A) :- assertz(visited(1)), catch(act(A), _, A = climb).
act(forward) :- _ is foo + 1.
safe(X) :- \\+ pit(X).
pit(X) :- visited(X).
small(X) :- X < 3.
all :- true,
    forall(member(X, [1, 2, 3]), small(X)).
each(L) :- maplist(small, L).
route(N) --> {N > 1}, [left].
:- table path/2.
path(X, Y) :- path(X, Z), path(Z, Y).
path(1, 2).
"""


def outline(failures):
    return [
        row for each in failures for row in [(each["goal"], each["line"], each["note"]), *outline(each["failures"])]
    ]


@pytest.mark.parametrize(
    ("goal", "rows"),
    [
        ("all", [("forall(member(X, [1, 2, 3]), small(X))", 10, None), ("small(3)", None, None), ("3<3", 8, None)]),
        ("each([3])", [("maplist(small, [3])", 11, None), ("small(3)", None, None), ("3<3", 8, None)]),
        ("setof(X, pit(2), L)", [("setof(X, pit(2), L)", None, None), ("pit(2)", None, None), ("visited(2)", 7, None)]),
        (
            "safe(1)",
            [("\\+pit(1)", 6, None), ("pit(1)", 7, "holds"), ("visited(1)", None, "holds, asserted at step 1")],
        ),
        ("\\+ small(1)", [("\\+small(1)", None, None), ("small(1)", 8, "holds"), ("1<3", None, "holds")]),
        (
            "phrase(route(1), [left])",
            [("phrase(route(1), [left])", None, None), ("route(1, [left], [])", None, None), ("1>1", 12, None)],
        ),
        ("3 < 2", [("3<2", None, None)]),
    ],
)
def test_why_not_through_library_calls(write, goal, rows):
    assert outline(cli_json("why", write("a.pl", GIVES_UP), goal, *SMALL)["failures"]) == rows


@pytest.mark.parametrize(("goal", "is_said"), [("seen(1)", True), ("path(1, 7)", False), ("member(a, [b])", False)])
def test_no_clause_fits_is_said_only_if_true(write, goal, is_said):
    assert ("No fact or clause fits" in cli("why", write("a.pl", GIVES_UP), goal, *SMALL).stdout) == is_said


def test_an_error_in_a_goal_has_its_line(write):
    goal = "catch(small(_), _, true), act(A)"
    assert "the call at a.pl:5." in cli("why", write("a.pl", GIVES_UP), goal, *SMALL, status=2).stderr


def test_a_caught_exception_stays_in_the_proof(write):
    assert "act(_)   % threw type_error(evaluable, foo/0), which" in cli("why", write("a.pl", GIVES_UP), *SMALL).stdout


def test_a_failed_forall_has_its_line_with_clpfd(write):
    write("a.pl", GIVES_UP.replace("assertz(visited(1))", "\n forall(member(X, [3]), small(X))"))
    assert (
        "a.pl:5: process/2 failed for the percepts [], because forall("
        in cli("run", "a.pl", *SMALL[:2], status=1).stdout
    )


def test_a_main_goal_does_not_replace_the_toplevel(write):
    agent = write("a.pl", ":- initialization(main, main).\nmain :- halt.\nreset_agent_state.\nprocess(_, climb).")
    done = cli("debug", agent, input="X is 6 * 7.\nhalt.\n")
    assert "X = 42" in done.stdout
    assert "called halt" not in done.stderr


def test_the_toplevel_says_that_the_agent_halted(write):
    agent = write("a.pl", "reset_agent_state.\nprocess(_, _) :- halt.")
    assert "The agent called halt" in cli("debug", agent, input="step.\n").stderr


def test_the_toplevel_without_tests_or_a_number(write):
    done = cli("debug", write("a.pl", GIVES_UP), *SMALL, input="tests.\nstep(foo).\n")
    assert "No tests were found" in done.stdout
    assert "takes a number of steps" in done.stdout
    assert "ERROR" not in done.stderr


def test_pdb():
    typed = "p self.trail\nc\ncave\np percepts\nq\n"
    shown = cli("debug", EXAMPLES / "starter.py", *TEXTBOOK, "--step", 2, input=typed).stdout
    for words in ("Before step 2", "process()", "[(1, 1), (2, 1)]", "Step 2: left", "Percept.BREEZE"):
        assert words in shown


def shown(agent, *goal):
    return cli("why", agent, *goal, *SMALL).stdout


def test_a_test_is_shown_as_it_was_called():
    assert "─ _\\==[1, 1]" in shown(STUDENT / "compares_too_early.pl", "other([1,1],S)")


TRUTHS = """:- dynamic noted/1.
:- multifile noted/1.
:- table ticket/1.
ticket(N) :- flag(n, N, N + 1).
p(a, 1). p(b, 2).
reset_agent_state :- retractall(noted(_)), assertz(noted(reset)).
process(_, climb).
"""


@pytest.mark.parametrize(
    ("goal", "line"),
    [
        ("var(X), X = 1", "─ var(_)"),
        ("T = c(0), arg(1, T, 0), setarg(1, T, 1)", "─ arg(1, c(0), 0)"),
        ("ticket(T), flag(n, N, N)", "─ flag(n, 1, 1)"),
        ("setof(V, user:(K^p(K,V)), L), L = [1, 2]", "1 answer"),
        ("noted(X)", "asserted before step 1"),
    ],
)
def test_no_line_is_false(write, goal, line):
    assert line in shown(write("a.pl", TRUTHS), goal)


def test_what_we_supply_was_not_asserted(write):
    assert "─ display_world\n" in shown(write("a.pl", "init_agent.\nrun_agent(_, climb) :- display_world, 1 < 2."))


def test_the_goal_that_chose_is_always_shown(write):
    agent = f"""reset_agent_state.
        process(_, A) :- write(a), nl, banner, {"1 < 2, " * 45} down(9, A).
        banner :- writeln(b).
        down(0, A) :- !, pick(A).
        down(N, A) :- M is N - 1, down(M, A).
        pick(climb)."""
    text = cli("why", write("a.pl", agent), *SMALL, "--depth", 2).stdout
    assert "pick(climb)   % a.pl:6" in text
    assert "write(a)   % the first of 3 goals that only print" in text


def test_a_copied_action_is_followed():
    proof = cli_json("why", STUDENT / "copies_its_action.pl", *SMALL)["answers"][0]["proof"]
    assert [(each["goal"], each["chose"]) for each in proof["children"]] == [
        ("decide([], climb)", True),
        ("climb=climb", True),
    ]


def test_a_negation_that_held_is_unfolded(write):
    write("a.pl", "reset_agent_state.\nprocess(P, climb) :- \\+ danger(P).\ndanger(P) :- member(breeze, P).")
    assert "member(breeze, [])   % a.pl:3, fails" in shown("a.pl")


def test_a_decision_that_threw_shows_its_calls():
    failures = cli_json("why", STUDENT / "unbound.pl", *SMALL)["failures"]
    assert [row[:2] for row in outline(failures)] == [("safe(X)", 2), ("inside(X)", 3), ("X>=1", 4)]


def test_a_clause_ends_where_the_reader_ends_it():
    proof = cli_json("why", STUDENT / "odd_layout.pl", *SMALL)["answers"][0]["proof"]
    assert {(5, 11), (14, 14), (18, 31), (33, 39)} <= {(node["line"], node["last_line"]) for node in nodes(proof)}


LENIENT = "--map", "H.G", "--rules", "base=aima, unknown_is_illegal=false"
PASSES_FIRST = """
    :- dynamic waited/0.
    reset_agent_state :- retractall(waited).
    process(_, climb) :- waited, !.
    process(_, wait) :- assertz(waited).
"""


def test_why_explains_a_pass_and_the_step_after_it(write):
    write("a.pl", PASSES_FIRST)
    assert [cli_json("why", "a.pl", *LENIENT, "--step", step)["action"] for step in (1, 2)] == ["pass", "climb"]
    assert cli_json("why", "a.pl", "waited", *LENIENT, "--step", 1)["answers"]


@pytest.mark.parametrize(
    ("name", "text", "typed"),
    [
        ("a.pl", PASSES_FIRST, "step(2).\n"),
        ("a.py", python_agent("return next(MOVES)", top="MOVES = iter(['wait', 'climb'])"), "c\nc\n"),
        ("MyAI.py", IRVINE.replace("= 0, []", "= 0, [None, Agent.Action.CLIMB]"), "c\nc\n"),
    ],
    ids=["Prolog", "Python", "UC Irvine"],
)
@pytest.mark.parametrize("step", [1, 2])
def test_debug_plays_on_after_a_pass(write, name, text, typed, step):
    shown = cli("debug", write(name, text), *LENIENT, "--step", step, input=typed).stdout
    assert "Step 2: climb" in shown
    assert "The game is over: left, with a score of -2." in shown
