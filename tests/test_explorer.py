"""A file that has only rules plays through library(wumpus/explorer)."""

from collections.abc import Callable
from pathlib import Path

import pytest
from helpers import EXAMPLES, cli, cli_json, swipl

import wumpus

Write = Callable[[str, str], str]

LIBRARY = ":- use_module(library(wumpus/explorer)).\n"
RULE = "safe(S) :- adjacent(S, N), visited(N), \\+ breeze(N), \\+ stench(N).\n"
CAVE = "G . .\n. . .\nH . P"


@pytest.mark.parametrize("top", ["", ":- module(mine, []).\n", ":- table safe/1.\n"], ids=["plain", "module", "tabled"])
def test_a_file_of_rules_wins_and_can_be_asked(write: Write, top: str) -> None:
    agent = write("rules.pl", top + LIBRARY + RULE)
    assert wumpus.play(agent, world=wumpus.parse_world(CAVE)).outcome == "won"
    proof = cli("why", agent, "safe([1, 2])", "--map", ".,G/H,.", "--rules", "aima", "--step", 1).stdout
    assert "visited([1, 1])   % asserted at step 1" in proof
    assert "adjacent([1, 2], [1, 1])\n" in proof


@pytest.mark.parametrize("rules", ["aima", "projog"])
def test_sound_rules_never_die(write: Write, rules: str) -> None:
    outcomes = cli_json("eval", write("rules.pl", LIBRARY + RULE), "--rules", rules, "--games", 100)["outcomes"]
    assert outcomes["won"] > 0
    assert outcomes["won"] + outcomes["left"] == pytest.approx(1)


def test_it_goes_on_until_it_has_every_gold(write: Write) -> None:
    game = wumpus.play(write("rules.pl", LIBRARY + RULE), world=wumpus.parse_world("H G G . ."), rules="aima")
    assert [step.action for step in game.steps][:5] == ["forward", "take", "forward", "take", "left"]


def test_a_rule_that_accepts_everything_stays_in_the_cave_and_tries_a_wall_once(write: Write) -> None:
    agent = write("rules.pl", LIBRARY + "safe(_).\n")
    game = wumpus.play(agent, world=wumpus.parse_world(". #\nH ."), rules="aima")
    assert game.outcome == "left"
    assert sum("bump" in step.percepts for step in game.steps) == 1


def test_it_plays_in_plain_prolog_without_our_knowledge_base(write: Write) -> None:
    goal = "reset_agent_state, process([], A), process([glitter], B), writeln(A-B), \\+ current_module(wumpus_kb)"
    assert swipl(goal, write("rules.pl", LIBRARY + RULE)).splitlines()[-1] == "forward-take"


def test_the_exports() -> None:
    listing = "module_property(wumpus_explorer, exports(All)), forall(member(Each, All), writeln(Each))"
    exports = swipl(f"use_module(library(wumpus/explorer)), {listing}").split()
    assert " ".join(sorted(exports)) == (
        "adjacent/2 adjacent/4 breeze/1 breeze/2 process/2 reset_agent_state/0 stench/1 stench/2 visited/1 visited/2"
    )


def test_the_facts_can_still_be_reached_through_the_knowledge_base() -> None:
    goal = "use_module(library(wumpus/kb)), assertz(wumpus_kb:visited([1, 1])), wumpus_kb:limits(_), safe([1, 2])"
    assert swipl(f"{goal}, wumpus_noticed:visited(Square), print(Square)") == "[1,1]"


@pytest.mark.parametrize(
    ("rule", "hint"), [("", "needs a rule for safe(Square)"), ("safe(_, _, _).", "defines safe/3")]
)
def test_a_file_without_the_rule_is_told_so(write: Write, rule: str, hint: str) -> None:
    with pytest.raises(wumpus.WumpusError, match="safe/1 is not defined") as raised:
        wumpus.play(write("rules.pl", LIBRARY + rule))
    assert hint in str(raised.value)


def test_a_fault_has_the_line_of_the_rule(write: Write) -> None:
    game = wumpus.play(write("rules.pl", LIBRARY + "safe(S) :- calm(S), true.\n"), world=wumpus.parse_world(CAVE))
    assert "rules.pl:2" in str(game.error)


def test_a_folder_gives_its_file_of_rules(write: Write) -> None:
    write("class/ana/notes.txt", "fact.")
    write("class/ana/work.pl", LIBRARY + RULE)
    assert cli_json("compare", "class", "careful", "--games", 10)["agents"][1]["outcomes"]["won"] > 0


def test_new_writes_a_file_of_rules() -> None:
    assert "verify rules.pl" in cli("new", "rules.pl", "--rules-only").stdout
    assert (
        Path("rules.pl").read_text()
        == '% wumpus-world rules: base = "aima"\n' + (EXAMPLES / "rules_starter.pl").read_text()
    )
    assert "must end in .pl" in cli("new", "rules.py", "--rules-only", status=2).stderr
    assert not Path("rules.py").exists()


def test_new_writes_an_assignment_for_files_of_rules() -> None:
    cli("new", "marks.toml", "--rules-only")
    assert "verify" in Path("marks.toml").read_text()
