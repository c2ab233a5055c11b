"""`wumpus verify`, on files of rules and on whole agents."""

from pathlib import Path

import pytest
from helpers import CASES, cli, cli_json, run
from hypothesis import given, settings
from hypothesis import strategies as st

import wumpus

EXPLORER = ":- use_module(library(wumpus/explorer)).\n"
SOUND = EXPLORER + "safe(S) :- visited(S).\n" + "safe(S) :- adjacent(S, N), visited(N), \\+ breeze(N), \\+ stench(N).\n"
AIMA = ("--rules", "aima")
VERIFY = CASES / "verify"
SMALL = wumpus.load_rules("aima", size="3x2")

# It walks east while it feels nothing, and notes each square as it chooses to step there.
NOTES_AHEAD = """
    import wumpus

    class Mine(wumpus.Agent):
        def reset(self):
            self.x, self.calm = 1, {(1, 1)}

        def process(self, percepts):
            if percepts:
                self.calm.discard((self.x, 1))
                return "climb"
            self.x += 1
            self.calm.add((self.x, 1))
            return "forward"

        def safe(self, x, y):
            return any(abs(x - a) + abs(y - b) <= REACH for a, b in self.calm)
"""


def test_a_wrong_rule_gets_the_smallest_counterexample_and_a_command_that_opens_it():
    [claim] = cli_json("verify", CASES / "rules" / "blames_one_pit.pl", *AIMA, status=1)["claims"]
    wrong = claim["wrong"]
    assert (claim["sound"], wrong["square"], wrong["stench"]) == (False, [1, 3], [])
    assert (wrong["visited"], wrong["breeze"]) == ([[1, 1], [1, 2], [2, 1]], [[1, 2], [2, 1]])
    assert (1, 3) in wumpus.parse_world("\n".join(wrong["map"])).pits
    assert "blames_one_pit.pl:6" in wrong["proof"][1]
    assert "\n".join(wrong["proof"][:3]) in run(wrong["command"], shell=True).stdout
    assert "asserted" not in "".join(wrong["proof"])
    assert "all 3,590 situations with up to 5 visited squares" in claim["coverage"]


def test_a_whole_agent_is_led_to_its_wrong_line():
    [claim] = cli_json("verify", CASES / "student" / "wrong_rule.pl", *AIMA, "--games", 20, status=1)["claims"]
    assert any(line.endswith("wrong_rule.pl:42") for line in claim["wrong"]["proof"])
    assert "wrong_rule.pl:42" in run(claim["wrong"]["command"], shell=True).stdout


def test_a_sound_rule_gets_what_it_misses(write):
    [claim] = cli_json("verify", write("a.pl", SOUND), *AIMA, "--size", 3)["claims"]
    assert (claim["sound"], claim["situations"], claim["wrong"]) == (True, 2029, None)
    assert 0 < claim["completeness"] < 1
    assert "is proved safe by" in claim["missed"]["message"]
    assert "It gave up at:" in run(claim["missed"]["command"], shell=True).stdout


def test_a_mistake_that_needs_many_squares_is_found_in_the_sample_and_shrunk(write):
    agent = write("a.pl", SOUND + "safe(_) :- aggregate_all(count, visited(_), Count), Count >= 7.\n")
    [claim] = wumpus.verify(agent, games=20, rules="aima").claims
    assert len(claim.wrong.visited) == 7


@pytest.mark.parametrize(
    "rules", ["aima", "projog", "base=aima, wumpuses=2, arrows=2, walls=1", "base=aima, size=3..4"]
)
def test_the_bundled_knowledge_base_is_sound(rules):
    goals = {name: f"{name}([X, Y])" for name in ("safe", "pit", "wumpus")}
    found = wumpus.verify("careful", games=20, rules=rules, **goals)
    assert [(claim.claim, claim.sound) for claim in found.claims] == [(name, True) for name in goals]


@pytest.mark.parametrize(("reach", "sound"), [(1, True), (2, False)])
def test_to_note_the_next_square_early_is_no_false_claim(write, reach, sound):
    agent = write("a.py", NOTES_AHEAD.replace("REACH", str(reach)))
    [claim] = wumpus.verify(agent, games=10, rules=wumpus.load_rules("aima", max_steps=4)).claims
    assert claim.sound is sound
    assert ("not held against it" in claim.coverage) == sound


@pytest.mark.parametrize(
    ("agent", "sound"),
    [
        ("reckless.pl", False),
        ("shooter.py:ShotIsSafe", False),
        ("shooter.py:MissIsKill", False),
        ("shooter.py:Right", True),
        ("textbook_agent.pl", True),
        ("safe_as_it_fires.pl", True),
    ],
)
def test_a_whole_agent_is_judged_as_of_the_action_that_it_has_chosen(agent, sound):
    assert wumpus.verify(str(VERIFY / agent), games=60, rules="aima").claims[0].sound is sound


def test_an_example_with_a_shot_says_so_and_draws_the_dead_wumpus(write):
    source = (VERIFY / "shooter.py").read_text()
    source += "class Mine(Right):\n    def safe(self, x, y): return self.dead or super().safe(x, y)\n"
    [claim] = wumpus.verify(write("a.py", source) + ":Mine", games=60, rules="aima").claims
    assert "killed a wumpus" in claim.wrong.message
    assert "w" in "".join(claim.wrong.map) and "W" not in "".join(claim.wrong.map)


MISTAKES = [
    "False",
    "(x, y) == self.target",
    "(x, y) == self.ahead()",
    "(x, y) == self.ahead() and self.last == 'fire'",
    "(x, y) == self.ahead() and self.no('breeze', (x, y))",
    "self.no('stench', (x, y)) and len(self.felt) > N",
    "self.dead and x == N",
    "(x, y) == (N, 2)",
]


@settings(max_examples=12)
@given(st.sampled_from(MISTAKES), st.integers(1, 3), st.integers(0, 1000))
def test_an_agent_that_dies_on_a_square_that_it_calls_safe_is_never_sound(mistake, number, seed):
    """This agent steps only on squares that it calls safe."""
    method = f"def safe(self, x, y): return {mistake.replace('N', str(number))} or super().safe(x, y)"
    Path("a.py").write_text(f"{(VERIFY / 'shooter.py').read_text()}class Mine(Right):\n    {method}\n")
    games = {"games": 12, "seed": seed, "rules": "aima"}
    outcomes = wumpus.evaluate("a.py:Mine", **games).outcomes
    [claim] = wumpus.verify("a.py:Mine", **games).claims
    assert claim.sound is False or outcomes["fell"] + outcomes["eaten"] == 0


@pytest.mark.parametrize(
    ("agent", "sound"), [("declares_percepts.pl", True), ("declares_visited.pl", False), ("two_arguments.pl", True)]
)
def test_a_file_of_rules_sees_its_percepts_in_play_and_in_verify(agent, sound):
    assert wumpus.verify(VERIFY / agent, rules=SMALL).claims[0].sound is sound
    outcomes = wumpus.evaluate(VERIFY / agent, games=100, rules="aima").outcomes
    assert outcomes["won"] > 0
    assert (outcomes["fell"] + outcomes["eaten"] == 0) is sound


@pytest.mark.parametrize("is_first", [True, False])
def test_the_advice_for_a_file_without_the_library_works(write, is_first):
    own = (VERIFY / "no_library.pl").read_text()
    result = cli("verify", write("a.pl", EXPLORER + own if is_first else own + EXPLORER), *AIMA, "--games", 5)
    assert "is sound" in result.stdout and not result.stderr


def test_percepts_may_have_two_arguments_and_be_declared(write):
    rule = "safe(X, Y) :- adjacent(X, Y, A, B), visited(A, B), \\+ breeze(A, B), \\+ stench(A, B).\n"
    agent = write("a.pl", f"{EXPLORER}:- dynamic visited/2, breeze/2.\n{rule}")
    [claim] = wumpus.verify(agent, rules=SMALL).claims
    assert claim.sound and claim.completeness > 0.5


@pytest.mark.parametrize("clause", ["breeze([2, 1]).", "visited(1, 1).", "stench(S) :- adjacent(S, [1, 3])."])
def test_a_clause_that_would_hide_a_percept_is_refused_with_its_line(write, clause):
    assert "a.pl:4: this clause" in cli("verify", write("a.pl", SOUND + clause), status=2).stderr


def test_facts_come_in_one_order_whatever_the_route(write):
    in_order = "forall(member(F, [visited, breeze, stench]), ( findall(S, call(F, S), All), msort(All, All) ))"
    agent = write("a.pl", f"{SOUND}safe(_) :- \\+ {in_order}, throw(out_of_order).\n")
    assert wumpus.evaluate(agent, games=200).outcomes["crashed"] == 0
    assert wumpus.verify(agent, rules=SMALL).claims[0].sound
    small = wumpus.load_rules("aima", size=3)
    assert wumpus.verify(VERIFY / "depends_on_order.pl", rules=small).claims[0].sound
    assert wumpus.evaluate(VERIFY / "depends_on_order.pl", games=300, rules=small).outcomes["eaten"] == 0


def test_the_first_line_names_the_rules_and_says_whether_every_situation_was_asked(write):
    assert "in every situation; rules aima, 3x2" in cli("verify", write("a.pl", SOUND), *AIMA, "--size", "3x2").stdout
    assert "in some situations, not all; rules projog" in cli("verify", "a.pl", "--games", 5).stdout


def test_a_wrong_chance_gets_both_numbers_its_proof_and_the_models(write):
    agent = write(
        "a.pl", SOUND + "chance(S, P) :- ( adjacent(S, N), visited(N), \\+ breeze(N) -> P = 0 ; P is 1/2 ).\n"
    )
    options = (*AIMA, "--size", "3x2", "--pit-chance", "chance([X, Y], P)")
    wrong = cli_json("verify", agent, *options, status=1)["claims"][0]["wrong"]
    assert (wrong["visited"], wrong["got"], wrong["expected"]) == ([[1, 1]], 0.5, pytest.approx(0.2 / 0.36))
    assert "a.pl:4" in wrong["proof"][0]
    assert sorted(line[:6] for line in wrong["models"]) == ["0.1111", "0.4444", "0.4444"]
    assert cli_json("verify", agent, *options, "--tolerance", 0.5)["claims"][0]["completeness"] == 1


def test_a_chance_that_is_no_number_is_told_so(write):
    [claim] = wumpus.verify(write("a.pl", SOUND), pit_chance="(safe([X, Y]), P = 5/9)", rules=SMALL).claims
    assert "the goal threw an error" in claim.error and "P is 5/9, which is not a number" in claim.error


def test_the_librarys_own_chances_are_sound():
    [claim] = wumpus.verify("hunter", pit_chance="pit_chance([X, Y], P)", games=20, rules="aima").claims
    assert (claim.sound, claim.completeness) == (True, 1)


def test_a_python_method_may_give_a_chance_or_none(write):
    source = (VERIFY / "shooter.py").read_text() + "class Mine(Right):\n"
    source += "    def risk(self, x, y): return 0 if self.safe(x, y) else None\n"
    [claim] = wumpus.verify(write("a.py", source) + ":Mine", death_chance="risk", games=20, rules="aima").claims
    assert claim.sound and 0 < claim.completeness < 1


def test_a_file_of_rules_is_asked_each_claim_that_it_defines(write):
    found = wumpus.verify(write("a.pl", SOUND + "pit(X, Y) :- adjacent([X, Y], N), breeze(N).\n"), rules=SMALL)
    assert [(claim.goal, claim.sound) for claim in found.claims] == [("safe([X, Y])", True), ("pit(X, Y)", False)]


def test_rules_without_their_library_are_told_its_line(write):
    assert "library(wumpus/explorer)" in cli("verify", write("a.pl", "safe(S) :- visited(S)."), status=2).stderr


def test_what_a_goal_asserts_does_not_reach_the_next_question(write):
    agent = write("a.pl", SOUND + ":- dynamic asked/0.\nsafe(_) :- ( asked -> true ; assertz(asked), fail ).\n")
    assert wumpus.verify(agent, rules=SMALL).claims[0].sound


@pytest.mark.parametrize(
    ("clauses", "goal", "words"),
    [
        ("safe(X-Y) :- visited([X, Y]).", None, ["never held"]),
        ("safe(S) :- visited(S).\nsafe([X, _]) :- breeze(_), X > _.", None, ["a.pl:3", "a breeze at (1, 1)", "[1, 2]"]),
        ("safe(S) :- visited(S).\nsafe(_) :- stench(_), repeat, fail.", None, ["a.pl:3", "a stench at (1, 1)"]),
        ("safe(S) :- adjacent(S, N), safe(N).", None, ["a.pl:2"]),
        ("safe(S) :- visited(S).", "saef([X, Y])", ["saef/1"]),
        ("safe(S) :- visited(S).", "safe(S)", ["by X and Y"]),
        ("safe(S) :- visited(S).", "safe([X, Y]", ["yntax"]),
    ],
)
def test_a_goal_that_cannot_be_judged_is_not_called_sound(write, clauses, goal, words):
    rules = wumpus.load_rules(SMALL, time_limit=0.3)
    [claim] = wumpus.verify(write("a.pl", EXPLORER + clauses), safe=goal, rules=rules).claims
    assert claim.sound is None
    assert all(each in claim.error for each in words), claim.error


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        (["--solvable"], "solvable"),
        (["--size", 200], "more than 256 squares"),
    ],
)
def test_rules_without_an_exact_truth_are_refused(options, reason):
    assert reason in cli("verify", "careful", *options, status=2).stderr


def test_an_agent_without_a_usual_goal_is_told_how_to_name_its_own():
    assert "--safe" in cli("verify", "random", status=2).stderr


@pytest.mark.parametrize(
    ("squares", "words"), [("1,1/2", "takes squares"), ("2,1", "no agent can stand on that"), ("3,3", "beside none")]
)
def test_why_refuses_a_situation_that_cannot_be(write, squares, words):
    refusal = cli("why", write("a.pl", SOUND), "safe(S)", *AIMA, "--map", "G,W/H,P", "--visited", squares, status=2)
    assert words in refusal.stderr
