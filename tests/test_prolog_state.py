"""A Prolog agent's state: a fresh game is that of a newly loaded agent, and every game has its own random numbers."""

from pathlib import Path

import pytest
from helpers import CASES, ROOT, cli, cli_json, rows_of, swipl

from wumpus import evaluate, load_rules, play

SEED = 7

# Each kind of state has what sets it up while loading, a goal that holds only until it is used, and what uses it.
PUT_BACK = {
    "fact": (":- dynamic new/0.\nnew.", "new", "retract(new)"),
    "order": (":- dynamic n/1.\nn(1).\nn(2).", "findall(N, n(N), [1, 2])", "retract(n(1)), assertz(n(1))"),
    "added": (":- dynamic m/1.\nm(1).", "findall(N, m(N), [1])", "asserta(m(0)), assertz(m(1))"),
    "rule": (":- dynamic r/1.\nr(X) :- X = 1.", "r(1)", "retractall(r(_))"),
    "multifile": (":- multifile done/1.\n:- dynamic done/1.", "\\+ done(_)", "assertz(done(1))"),
    "thread_local": (":- thread_local mine/1.\nmine(1).", "findall(N, mine(N), [1])", "assertz(mine(2))"),
    "hook": ("", "\\+ clause(portray(x), _)", "assertz(portray(x))"),
    "search_path": ("", "\\+ file_search_path(cave, _)", "asserta(file_search_path(cave, '.'))"),
    "undeclared": ("", "\\+ current_predicate(been/0)", "assertz(been)"),
    "made_dynamic": ("", "\\+ current_predicate(later/1)", "dynamic(later/1)"),
    "abolished": (":- dynamic gone/1.", "catch(\\+ gone(1), _, fail)", "assertz(gone(1)), abolish(gone/1)"),
    "new_module": ("", "\\+ current_predicate(other:been/0)", "atom_concat(ot, her, M), assertz(M:been)"),
    "in_a_library": ("", "\\+ current_predicate(lists:been/0)", "assertz(lists:been)"),
    "in_system": ("", "\\+ clause(system:term_expansion(x, y), true)", "assertz(system:term_expansion(x, y))"),
    "late_library": ("", "\\+ call(debugging, cave)", "call(debug, cave)"),
    "autoloaded_name": ("", "\\+ current_predicate(last/2)", "last([1], _)"),
    "game_rule": ("", "game_rule(width, 3)", "retractall(game_rule(width, _))"),
    "flag": (":- flag(f, _, 5).", "flag(f, 5, 5), flag(g(_), 0, 0)", "flag(f, _, 0), flag(g(1), _, 1)"),
    "gensym": ("", "gensym(a, a1)", "true"),
    "global": (":- nb_setval(g, s(0)).", "nb_getval(g, s(0))", "nb_getval(g, S), nb_setarg(1, S, 1)"),
    "new_global": ("", "\\+ nb_current('$h', _), \\+ nb_current(b, _)", "nb_setval('$h', 1), b_setval(b, 1)"),
    "cyclic_global": (":- C = f(C), nb_setval(c, C).", "nb_getval(c, f(_))", "nb_setval(c, 0)"),
    "record": (":- recordz(k, 1).", "findall(V, recorded(k, V), [1])", "recorda(k, 0)"),
    "table": (":- table t/1.\n:- dynamic u/1.\nt(X) :- u(X).", "assertz(u(1)), t(1)", "retract(u(1)), \\+ t(2)"),
    "answers": (":- table v/1.\nv(1).", "\\+ current_table(v(_), _)", "v(_)"),
    "operator": ("", "\\+ current_op(_, _, likes)", "atom_concat(o, p, Op), call(Op, 700, xfx, likes)"),
    "old_operator": ("", "current_op(400, yfx, mod)", "op(200, xfy, mod)"),
    "prolog_flag": ("", "current_prolog_flag(prefer_rationals, false)", "set_prolog_flag(prefer_rationals, true)"),
    "syntax_flag": ("", "term_to_atom(T, '\"a\"'), string(T)", "set_prolog_flag(double_quotes, codes)"),
    "alias": ("", "\\+ is_stream(log)", "open('log.txt', write, _, [alias(log)])"),
    "output": ("", "current_output(O), stream_property(O, alias(user_output))", "tell('told.txt')"),
    "input": ("", "read(end_of_file)", "see('a.pl')"),
    "directory": ("", "exists_file('a.pl')", "working_directory(_, '..')"),
}

NEEDS_A_NEW_PROCESS = {
    "abolished": (":- dynamic gone/1.\ngone(1).", "catch(gone(1), _, fail)", "abolish(gone/1)"),
    "thread": (":- dynamic told_it/0.", "assertz(told_it), thread_create(told_it, T), thread_join(T, true)", "true"),
    "static_abolished": ("s(1).", "catch(s(1), _, fail)", "abolish(s/1)"),
    "static_made_dynamic": ("s(1).", "\\+ predicate_property(s(_), dynamic)", "dynamic(s/1)"),
    "library_name": ("", "\\+ current_predicate(last/2)", "assertz(last(a, b))"),
    "file": ("", "ensure_loaded(later), retract(from_later)", "true"),
    "new_prolog_flag": ("", "\\+ current_prolog_flag(cave, _)", "create_prolog_flag(cave, 1, [])"),
    "old_record": (":- recordz(k, 1, R), nb_setval(r, R).", "nb_getval(r, R), catch(erase(R), _, fail)", "true"),
    "old_table": (":- table t/1.\nt(_).\n:- t(1).", "current_table(t(1), _), \\+ current_table(t(2), _)", "t(2)"),
    "old_stream": (":- open('later.pl', read, _, [alias(data)]).", "get_char(data, :)", "true"),
    "environment": ("", "\\+ getenv('CAVE', _)", "setenv('CAVE', 1)"),
}


def keeper(kinds):
    """It turns once for each kind of state that is as it was loaded, uses them all, and climbs out."""
    lines = [":- open('loads.txt', append, Out), write(Out, x), close(Out).", ":- dynamic turn/1."]
    lines += [setup for setup, _, _ in kinds.values()]
    lines += [f"is_new({name}) :- {test}." for name, (_, test, _) in kinds.items()]
    lines += [f"use({name}) :- {use}." for name, (_, _, use) in kinds.items()]
    lines += [
        "reset_agent_state :- forall(is_new(Kind), assertz(turn(Kind))), forall(use(_), true).",
        "process(_, left) :- retract(turn(_)).",
        "process(_, climb).",
    ]
    return "\n".join(lines)


def loads_for_fresh_games(agent, score):
    """Checks that three fresh games are those of newly loaded agents, and counts the processes that they took."""
    rules = load_rules("aima", size=3)
    scores = evaluate(agent, games=3, seed=SEED, rules=rules, fresh=True, jobs=1).scores
    loads = len(Path("loads.txt").read_text("utf-8"))
    assert list(scores) == [score, score, score]
    assert scores[2] == play(agent, seed=SEED + 2, rules=rules).score
    return loads


def in_harness(agent, goal):
    """What the goal prints in the harness's module, once that has loaded the agent."""
    load = f"load_and_connect('{Path(agent).resolve().as_posix()}', [], _, [])"
    return swipl(f"wumpus_harness:({load}, {goal})", ROOT / "prolog" / "harness" / "harness.pl")


def test_state_is_put_back_in_one_process(write):
    assert loads_for_fresh_games(write("a.pl", keeper(PUT_BACK)), -1 - len(PUT_BACK)) == 1


@pytest.mark.parametrize("kind", NEEDS_A_NEW_PROCESS)
def test_what_cannot_be_put_back_costs_a_new_process(write, kind):
    write("later.pl", ":- dynamic from_later/0.\nfrom_later.")
    assert loads_for_fresh_games(write("a.pl", keeper({kind: NEEDS_A_NEW_PROCESS[kind]})), -2) >= 3


def test_a_library_that_is_loaded_in_a_game_keeps_working(write):
    constraints = ("", "use_module(library(clpfd), [(#=)/2]), '#='(3, X + 1), X == 2", "true")
    assert loads_for_fresh_games(write("a.pl", keeper({"constraints": constraints})), -2) == 1


def test_an_agent_may_hold_very_many_facts(write):
    facts = ":- dynamic f/1.\n:- forall(between(1, 130000, N), assertz(f(N)))."
    many = (facts, "f(7), \\+ f(0)", "retract(f(7)), assertz(f(0))")
    assert loads_for_fresh_games(write("a.pl", keeper({"many": many})), -2) == 1


@pytest.mark.parametrize("goal", ["abort", "halt", "throw(up)"])
def test_a_game_that_is_cut_short_is_undone(write, goal):
    write("a.pl", keeper({"fact": PUT_BACK["fact"]}).replace("process(_, climb).", f"process(_, _) :- {goal}."))
    scores = evaluate("a.pl", games=3, seed=SEED, fresh=True, jobs=1).scores
    assert list(scores) == [play("a.pl", seed=SEED).score] * 3


def test_a_crash_costs_no_new_process(write):
    write("a.pl", keeper({"fact": PUT_BACK["fact"]}).replace("process(_, climb).", "process(_, A) :- A is foo."))
    scores = evaluate("a.pl", games=20, seed=SEED, fresh=True, jobs=1).scores
    assert len(Path("loads.txt").read_text("utf-8")) <= 2  # the first crash is played again, to find its cause
    assert list(scores) == [play("a.pl", seed=SEED).score] * 20


def test_the_rules_go_back_to_those_of_the_game(write):
    agent = """
        reset_agent_state.
        process(_, left) :-
            retract(game_rule(width, Width)), Width > 0, Less is Width - 1, assertz(game_rule(width, Less)).
        process(_, climb).
    """
    worlds = [write(f"{name}.txt", row) for name, row in enumerate(["H .", "H .", "H . .", "H . .", "H ."])]
    assert list(evaluate(write("a.pl", agent), worlds=worlds, fresh=True, jobs=1).scores) == [-3, -3, -4, -4, -3]


@pytest.mark.parametrize("name", ["multifile.pl", "counts_games.pl"])
def test_a_fresh_game_is_the_game_of_its_seed(name):
    agent = CASES / "prolog" / name
    scores = evaluate(agent, games=33, seed=SEED, fresh=True, jobs=1).scores
    assert [scores[1], scores[32]] == [play(agent, seed=SEED + game).score for game in (1, 32)]


def test_multifile_facts_are_shown_and_saved(write):
    text = (CASES / "prolog" / "multifile.pl").read_text("utf-8")
    cli("run", write("leaks.pl", text), "--rules", "aima", "--world", write("cave.txt", "H G"), "--html", "game.html")
    assert "done(1)" in Path("game.html").read_text("utf-8")
    assert in_harness("leaks.pl", "begin(0), step(0, _), memory(Facts), print(Facts)") == '[[done,"done(1)"]]'
    resets = text.replace("reset_agent_state.", "reset_agent_state :- retractall(done(_)).")
    single_file = resets.replace(":- multifile done/1.", "")
    first, second = (
        cli_json("eval", write("a.pl", each), "--exact", "--size", 2, "--jobs", 1) for each in (resets, single_file)
    )
    assert first["mean_score"] == second["mean_score"]


@pytest.mark.filterwarnings("ignore:.*depend on earlier")
def test_a_late_draw_plays_no_game_twice():
    scores = evaluate(CASES / "prolog" / "counts_games.pl", games=40, fresh=False).scores
    assert list(scores) == [-1, -2] * 20


def test_only_the_seed_minus_one_leaves_the_generator_alone(write):
    write("a.pl", "reset_agent_state.\nprocess(_, climb) :- X is random(10**6), writeln(X).")
    game = "begin(Seed), step(0, _), ( drew_random -> writeln(drew) ; true )"
    draw = "X is random(10**6), writeln(X)"
    first, second = swipl(f"set_random(seed(5)), forall(between(1, 2, _), ({draw}))").split()
    printed = in_harness("a.pl", f"begin(4), forall(member(Seed, [5, -1]), ({game}))")
    assert printed.split() == [first, "drew", second]


@pytest.mark.parametrize(
    "options", ["--rules projog", "--rules aima", "--rules projog --blind", "--rules aima --blind"]
)
@pytest.mark.parametrize("name", ["careful", "hunter"])
def test_the_bundled_agents_draw_nothing(write, name, options):
    """That is why their games need no seed. This wrapper makes an illegal move once the generator has moved."""
    wrapper = f"""
        :- load_files(inner:'{(ROOT / "prolog" / name).as_posix()}', []).
        still(Goal) :- random_property(state(Before)), once(inner:Goal), random_property(state(After)), After == Before.
        reset_agent_state :- still(reset_agent_state).
        process(Percepts, Action) :- ( still(process(Percepts, Chosen)) -> Action = Chosen ; Action = drew ).
    """
    cli("eval", write("a.pl", wrapper), "--games", 200, "--jobs", 1, "--csv", "games.csv", *options.split())
    outcomes = {row["outcome"] for row in rows_of("games.csv")}
    assert "won" in outcomes
    assert not outcomes & {"illegal", "crashed"}
