"""`wumpus check` on agents with one planted bug each, and the judge's line in `wumpus run`."""

import json
from unittest.mock import patch

import pytest
from click.testing import CliRunner
from helpers import CASES, EXAMPLES, as_printed, cli, cli_json, posix_only, python_agent, safe_starter

from wumpus import Finding, load_rules
from wumpus import check as check_agent
from wumpus.cli import tutoring as check
from wumpus.cli.terminal import Output
from wumpus.host.languages import find_agent
from wumpus.host.worker import Worker
from wumpus.playing.game_list import GameList
from wumpus.playing.recording import record
from wumpus.tutor.judge import judge

CS664 = find_agent("cs664").text()


def cs664_with(old, new):
    assert old in CS664
    return CS664.replace(old, new, 1)


def checked(*words, status):
    """In this process, so that it can play a tenth of the usual games."""
    with patch.object(check, "GAMES", 100), patch("sys.argv", ["__main__.py"]), patch.object(Output, "has_json", False):
        done = CliRunner().invoke(check.check_command, [*map(str, words), "--json"], catch_exceptions=False)
    assert done.exit_code == status
    return json.loads(done.stdout)


def findings(agent, *options):
    return checked(agent, *options, status=1)["findings"]


def squares(finding):
    return sum(len(row.split()) for row in finding["map"])


@pytest.mark.parametrize("agent", ["careful", "hunter", "cs664"])
def test_the_judge_blames_no_bundled_agent(agent):
    with Worker(find_agent(agent), 30) as worker:
        for preset in ("projog", "aima"):
            for changes in ({}, {"blind": True, "size": "3..6"}):
                for deal in map(GameList(load_rules(preset, **changes)).deal, range(80)):
                    assert not [remark for remark in judge(record(worker, deal)) if remark.kind], deal.world


def test_bad_luck_is_counted_and_is_no_finding():
    report = checked("hunter", status=0)
    assert report["findings"] == []
    assert report["unlucky_games"] > 0


@pytest.mark.parametrize(
    ("text", "kind", "words", "most_squares"),
    [
        (cs664_with("yield Action.TAKE", "pass"), "missed_gold", "left the glitter", 1),
        (cs664_with("GLITTER not in self.percepts", "GLITTER not in self.percepts and len(self.visited) < 2")
         .replace("yield Action.TAKE", "yield from [Action.TAKE] * (Percept.GLITTER in self.percepts)"),
         "missed_gold", ") is proved safe by the lack of a breeze at", 4),
        (cs664_with("if Percept.BREEZE not in self.percepts:", "if True:"), "avoidable_death", "to be a pit", 4),
        (cs664_with("yield Action.CLIMB", "yield from [Action.LEFT] * 5000"), "loop", "repeats `left`", 1),
        (cs664_with("yield Action.TAKE", "yield 'grab'"), "fault", "Did you mean `take`?", 1),
    ],
    ids=["no take", "leaves early", "ignores the breeze", "spins", "unknown action"],
)  # fmt: skip
def test_a_planted_bug_is_found_once_and_shrunk(write, text, kind, words, most_squares):
    [finding] = findings(write("a.py", text), "--max-steps", 200)
    assert finding["kind"] == kind
    assert words in finding["message"]
    assert squares(finding) <= most_squares
    again = as_printed(finding["command"], status=int(kind == "fault"))
    assert (again["map"], again["remark"]) == (finding["map"], finding["message"])


@pytest.mark.parametrize(
    ("name", "text", "culprit"),
    [
        ("a.pl", safe_starter(".pl", ("    retractall(has_gold),\n", "")), "`has_gold`"),
        (
            "a.py",
            safe_starter(".py", ("self.tried = {home}", "self.tried = getattr(self, 'tried', {home})")),
            "self.tried",
        ),
    ],
    ids=["Prolog", "Python"],
)
def test_a_leak_is_named(write, name, text, culprit):
    finding = findings(write(name, text), "--size", 3)[0]
    assert finding["kind"] == "state_leak"
    assert culprit in finding["message"]
    assert finding["command"].count("--after") == 1
    alone = cli_json("run", name, "--map", "/".join(finding["map"]))
    assert as_printed(finding["command"])["steps"] != alone["steps"]


@posix_only("The agent is a shell script.")
def test_a_program_that_does_not_reset_has_a_leak(write):
    """A program is trusted to start afresh, so only a new process can show the difference."""
    write("a.sh", "a=left; while read -r line; do case $line in *percepts*) echo $a; a=climb;; esac; done\n")
    finding = findings("cmd:sh a.sh")[0]
    assert finding["kind"] == "state_leak"
    assert "chooses `left`, but after another game it chooses `climb`" in finding["message"]


def test_chance_that_we_did_not_seed_is_no_leak(write):
    write("a.py", python_agent("return 'climb' if os.urandom(1)[0] < 32 else 'left'"))
    assert "state_leak" not in [finding["kind"] for finding in findings("a.py")]


def test_a_check_ends_early_once_it_finds_nothing_new(write):
    write("a.pl", "reset_agent_state.\nprocess(_, dance).")
    assert cli_json("check", "a.pl", status=1)["games"] <= 201
    [finding] = check_agent("a.pl")
    assert isinstance(finding, Finding)
    assert (finding.kind, finding.world.map, "dance" in finding.message) == ("fault", ["H"], True)


def test_an_undefined_predicate_is_found_even_if_no_game_calls_it(write):
    write("a.pl", safe_starter(".pl") + "unused :- catch(optional, _, true), neighbor(_, _).\n")
    finding = findings("a.pl")[0]
    assert finding["kind"] == "load"
    assert "neighbor/2 is not defined. Did you mean neighbour/2?" in finding["message"]


def test_a_file_that_does_not_load_is_a_finding(write):
    [finding] = findings(write("a.pl", "reset_agent_state.\nprocess(_, _, climb)."))
    assert (finding["kind"], finding["map"]) == ("load", None)
    assert "process/3" in finding["message"]


def test_a_hang_is_a_finding(write):
    write("a.py", python_agent("while 'stench' in percepts: pass\nreturn 'climb'"))
    finding = findings("a.py", "--time-limit", 0.3)[0]
    assert finding["kind"] == "fault"
    assert "a.py:5: no answer within 0.3 s" in finding["message"]


@pytest.mark.parametrize(
    ("moves", "rows", "why"),
    [
        ("forward left left forward right forward right right forward left forward forward", ". . ./. . ./H . P",
         "entered (3, 1), which is proved to be a pit by the breeze at (2, 1), the lack of a breeze at (1, 2), "
         "the cave's edge and the visit to (1, 1)"),
        ("forward forward", ". . ./G . ./H . P", "step 2: gambled on (3, 1) and met a pit, while (1, 2) was"),
        ("forward", "G ./H P", "bad luck"),
        ("climb", "P G/H .", "no mistake"),
    ],
    ids=["proved deadly", "needless gamble", "fair gamble", "nothing safe"],
)  # fmt: skip
def test_run_says_why_a_game_was_lost(write, moves, rows, why):
    write("a.py", python_agent("return next(MOVES)", top=f"MOVES = iter({moves.split()})"))
    [line] = [
        line for line in cli("run", "a.py", "--map", rows, "--rules", "aima").stdout.splitlines() if "Why" in line
    ]
    assert why in line


def test_a_slow_agents_loop_is_found(write):
    [finding] = findings(write("a.py", python_agent("time.sleep(0.006)\nreturn 'left'")), "--time-limit", 0.5)
    assert (finding["kind"], "repeats `left`" in finding["message"]) == ("loop", True)


def test_what_counting_would_have_proved_is_advice():
    remark = cli_json("run", EXAMPLES / "starter.pl", "--seed", 13)["remark"]
    assert "but counting the caves that fit would have proved (0, -2) and (1, -1) safe" in remark


def test_a_supposition_is_no_clue():
    remark = cli_json("run", "random", "--seed", 1657)["remark"]
    assert remark.endswith(
        "is proved to hold a pit or the wumpus by the stench at (1, 0), the breeze at (1, 0), "
        "the rule that a pit shares its square with nothing and the visits to (0, 0) and (1, 1)"
    )
    assert "wumpus at" not in remark


def test_a_needless_risk_is_not_bad_luck():
    reckless = CASES / "student" / "reckless.pl"
    remark = cli_json("run", reckless, "--rules", "aima", "--seed", 22)["remark"]
    assert remark.endswith("at a risk of 86%, when the risk was 31% at (1, 3) and 31% at (3, 1)")
    with Worker(find_agent(reckless), 30) as worker:
        [said] = judge(record(worker, GameList(load_rules("aima")).deal(22)))
    assert (said.kind, said.is_bad_luck) == (None, False)


def test_missed_gold_is_shown_in_a_cave_where_the_gold_could_be_had(write):
    agent = python_agent("return 'take' if 'glitter' in percepts else 'climb'")
    [finding] = findings(write("a.py", agent), "--rules", "aima")
    assert finding["kind"] == "missed_gold"
    assert cli_json("run", "careful", "--rules", "aima", "--map", "/".join(finding["map"]))["outcome"] == "won"


def test_leaving_after_the_first_of_several_golds_is_found_and_shrunk(write):
    agent = write("a.py", safe_starter(".py"))
    found = {each.kind: each for each in check_agent(agent, rules=load_rules("aima", golds=4, pits=0))}
    world = found["missed_gold"].world
    assert "golds while" in found["missed_gold"].message
    assert len(world.golds) == 2 and world.width * world.height <= 6
