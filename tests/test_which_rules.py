"""One rule chooses the rules for every command, and a square has one name."""

import re
from pathlib import Path

import pytest
from helpers import EXAMPLES, cli, cli_json, python_agent

import wumpus

CLIMBS = "reset_agent_state.\nprocess(_, climb).\n"
NAMES_TWO = '% wumpus-world rules: base = "aima", wumpuses = 2\n'


def heading(*words):
    return cli(*words).stdout.splitlines()[0]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.pl", NAMES_TWO + CLIMBS),
        ("a.pl", "\ufeff% Mine\r\n\r\n/* Wumpus-World rules: base = “aima”, wumpuses = 2 */\r\n" + CLIMBS),
        ("a.py", python_agent("return 'climb'", "#wumpus world rules: base=aima,wumpuses=2")),
    ],
)
def test_an_agent_names_its_game_for_the_commands_and_the_library(write, name, text):
    write(name, text)
    assert f"rules aima, 4x4, pit odds 0.2, 2 wumpuses (from {name})" in heading("eval", name, "--games", 2)
    assert cli_json("run", name, "--size", 5)["settings"].items() >= {"size": "5x5", "wumpuses": 2}.items()
    assert len(wumpus.play(name).world.wumpuses) == 2


def test_the_order_of_the_choices(write):
    agent, world = write("a.pl", NAMES_TWO + CLIMBS), write("w.txt", '% wumpus-world rules: base = "projog"\nG H\n')
    assert re.search(r"rules aima.*\(from --rules\)", heading("run", agent, "--world", world, "--rules", "aima"))
    assert re.search(r"rules projog.*\(from the world file\)", heading("run", agent, "--world", world))
    assert "rules aima" in heading("run", "--world", EXAMPLES / "textbook.txt")
    assert "wumpuses` is 2" in cli("review", agent, status=2).stderr
    assert "(the default for this command)" in heading("review", "--size", "2x2", "--games", 2)
    assert re.search(r"rules projog.*\(the default\)", heading("run", write("b.pl", CLIMBS)))


def test_agents_that_disagree_need_the_option(write):
    write("a.pl", NAMES_TWO + CLIMBS)
    write("b.pl", NAMES_TWO.replace("2", "3") + CLIMBS)
    refusal = cli("compare", "a.pl", "b.pl", status=2).stderr
    assert all(each in refusal for each in ("a.pl", "b.pl", "--rules"))
    assert "2 wumpuses" in heading("compare", "a.pl", "random", "--games", 2)
    assert "projog" in heading("compare", "a.pl", "b.pl", "--rules", "projog", "--games", 2)


def test_a_wrong_line_is_refused_with_its_place(write):
    assert "a.pl:2: `wumpi`" in cli("run", write("a.pl", "\n%\n% wumpus-world rules: wumpi = 2\n"), status=2).stderr


@pytest.mark.parametrize("name", ["a.pl", "a.py", "a.toml"])
def test_new_writes_the_teachers_variant(write, name):
    cli("new", name, "--rules", write("ours.toml", 'base = "aima"\ngolds = 2\n'))
    words = ["--rules", name] if name == "a.toml" else [name]
    assert cli_json("eval", *words, "--games", 1)["settings"].items() >= {"base": "aima", "golds": 2}.items()


def test_a_heading_names_the_base_that_the_file_names(write):
    like_projog = 'home_in_corner = false\nfacing = "north"\npits_share = false\narrow_range = 1\ngold_at_home = true\n'
    write("a.toml", f'base = "aima"\n{like_projog}[[test]]\nname = "Won"\npoints = 1\ngames = 1\nwon = 0\n')
    assert "rules a.toml (aima)" in heading("run", "--rules", "a.toml")
    assert cli_json("grade", "a.toml", "random")["settings"]["base"] == "aima"


def test_the_board_the_table_the_agent_and_the_judge_use_one_name(write):
    printed = cli("run", "careful", "--map", "G,.,./.,.,H/.,.,.").stdout
    assert "  1 | G  .  .\n   0 | .  .  H\n  -1 | .  .  .\n       -2 -1 0" in printed
    assert re.search(r"1  \(0, 0\) +north +- +forward +Going to \(0, 1\)", printed)
    assert wumpus.parse_world(printed) == wumpus.parse_world("G,.,./.,.,H/.,.,.")
    walks = write("a.pl", "reset_agent_state.\nprocess(_, forward).\n")
    assert "on (0, 1)" in cli_json("run", walks, "--map", ".,P/.,H/G,.")["remark"]


@pytest.mark.parametrize("rules", ["aima", "projog"])
@pytest.mark.parametrize("suffix", [".pl", ".py"])
def test_a_starter_with_a_right_rule_is_sound(rules, suffix):
    cli("new", file := f"a{suffix}", "--rules", rules)
    rule = {
        ".pl": "safe(X, Y) :- trail([_|Before]), memberchk((X, Y), Before).\n",
        ".py": "\n    def safe(self, x, y):\n        return (x, y) in self.trail[:-1]\n",
    }
    Path(file).write_text(Path(file).read_text() + rule[suffix])
    assert wumpus.verify(file, games=8).claims[0].sound
