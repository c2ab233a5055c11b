"""`wumpus verify`, on files of rules and on whole agents."""

import pytest
from helpers import CASES, cli, cli_json, run

import wumpus

EXPLORER = ":- use_module(library(wumpus/explorer)).\n"
SOUND = EXPLORER + "safe(S) :- visited(S).\n" + "safe(S) :- adjacent(S, N), visited(N), \\+ breeze(N), \\+ stench(N).\n"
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
    [claim] = cli_json("verify", CASES / "rules" / "blames_one_pit.pl", status=1)["claims"]
    wrong = claim["wrong"]
    assert (claim["sound"], wrong["square"], wrong["stench"]) == (False, [1, 3], [])
    assert (wrong["visited"], wrong["breeze"]) == ([[1, 1], [1, 2], [2, 1]], [[1, 2], [2, 1]])
    assert (1, 3) in wumpus.parse_world("\n".join(wrong["map"])).pits
    assert "blames_one_pit.pl:6" in wrong["proof"][1]
    assert "\n".join(wrong["proof"][:3]) in run(wrong["command"], shell=True).stdout
    assert "asserted" not in "".join(wrong["proof"])
    assert "all 3,590 situations with up to 5 visited squares" in claim["coverage"]


def test_a_whole_agent_is_led_to_its_wrong_line():
    [claim] = cli_json("verify", CASES / "student" / "wrong_rule.pl", "--games", 20, status=1)["claims"]
    assert any(line.endswith("wrong_rule.pl:42") for line in claim["wrong"]["proof"])
    assert "wrong_rule.pl:42" in run(claim["wrong"]["command"], shell=True).stdout


def test_a_sound_rule_gets_what_it_misses(write):
    [claim] = cli_json("verify", write("a.pl", SOUND), "--size", 3)["claims"]
    assert (claim["sound"], claim["situations"], claim["wrong"]) == (True, 2029, None)
    assert 0 < claim["completeness"] < 1
    assert "is proved safe by" in claim["missed"]["message"]
    assert "It gave up at:" in run(claim["missed"]["command"], shell=True).stdout


def test_a_mistake_that_needs_many_squares_is_found_in_the_sample_and_shrunk(write):
    agent = write("a.pl", SOUND + "safe(_) :- aggregate_all(count, visited(_), Count), Count >= 7.\n")
    [claim] = wumpus.verify(agent, games=20).claims
    assert len(claim.wrong.visited) == 7


def test_the_bundled_knowledge_base_is_sound():
    goals = {name: f"{name}([X, Y])" for name in ("safe", "pit", "wumpus")}
    found = wumpus.verify("careful", games=30, **goals)
    assert [(claim.claim, claim.sound) for claim in found.claims] == [(name, True) for name in goals]


@pytest.mark.parametrize(("reach", "sound"), [(1, True), (2, False)])
def test_to_note_the_next_square_early_is_no_false_claim(write, reach, sound):
    agent = write("a.py", NOTES_AHEAD.replace("REACH", str(reach)))
    [claim] = wumpus.verify(agent, games=10, rules=wumpus.load_rules("aima", max_steps=4)).claims
    assert claim.sound is sound
    assert ("not held against it" in claim.coverage) == sound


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
        (["--rules", "projog"], "home may be anywhere"),
        (["--blind"], "withheld"),
        (["--walls", 1], "walls"),
        (["--solvable"], "solvable"),
        (["--size", "4x4..5x5"], "size varies"),
        (["--size", 200], "more than 144 squares"),
    ],
)
def test_rules_without_an_exact_truth_are_refused(options, reason):
    assert reason in cli("verify", "careful", *options, status=2).stderr


def test_an_agent_without_a_usual_goal_is_told_how_to_name_its_own():
    assert "--safe" in cli("verify", "random", status=2).stderr


@pytest.mark.parametrize(("squares", "words"), [("1,1/2", "takes squares"), ("2,1", "no agent can stand on that")])
def test_why_refuses_a_situation_that_cannot_be(write, squares, words):
    refusal = cli("why", write("a.pl", SOUND), "safe(S)", "--map", "G,W/H,P", "--visited", squares, status=2)
    assert words in refusal.stderr
