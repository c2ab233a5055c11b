"""The names that the manual shows, and files of format 1. Both may grow, and nothing in them may change."""

import inspect
import json
import re
import shutil
from dataclasses import fields
from pathlib import Path

import pytest
from helpers import DATA, ROOT, cli, cli_json, rows_of, swipl

import wumpus
from wumpus.cli.main import wumpus as command_line
from wumpus.wording import shell_line

RULES = "--rules --size --pits --walls --solvable"
PLAY = f"{RULES} --blind --max-steps --time-limit --game-time"
BATCH = f"--games --seed --worlds --exact --jobs --fresh --csv --record --json {PLAY}"
COMMANDS = {
    "run": f"agent --seed --world --map --after --html --review --odds --json {PLAY}",
    "eval": f"agent {BATCH}",
    "compare": f"agents {BATCH} --summary --html --no-sandbox",
    "check": f"agent --seed --json {PLAY}",
    "verify": f"agent --safe --pit --wumpus --pit-chance --death-chance --tolerance --games --seed --json {PLAY}",
    "why": f"agent goal --step --depth --visited --seed --world --map --after --json {PLAY}",
    "debug": f"agent --step --seed --world --map --after {PLAY}",
    "solve": f"--json {PLAY}",
    "review": f"agent --games --seed --exact --jobs --json {PLAY}",
    "grade": "assignment agents --out --overrides --gradebook --gradescope --autograder "
    "--require-sandbox --no-sandbox --jobs --json",
    "ui": f"agents --port --no-browser {PLAY}",
    "generate": f"--seed --count --out {RULES}",
    "new": "file --rules-only --rules",
    "questions": "file --out --count --seed --split --html --answers --agent --json "
    "--rules --size --pits --walls --solvable",
    "doctor": "",
}

GAME_RULES = (
    "width height pits pit_odds walls wumpuses golds max_steps home_in_corner facing gold_at_home pits_share "
    "arrow_range impossible_is_illegal score_action score_arrow score_gold score_death solvable unknown_is_illegal"
)
NAMES = {
    "load_rules": "rules changes",
    "deal": "seed rules",
    "read_world": "path",
    "parse_world": "text",
    "play": "agent world seed rules",
    "evaluate": "agent games seed worlds exact rules jobs fresh",
    "compare": "agents games seed worlds exact rules jobs fresh no_sandbox",
    "check": "agent seed rules",
    "why": "agent goal step world seed rules",
    "verify": "agent safe pit wumpus pit_chance death_chance tolerance games seed rules",
    "save": "result path",
    "Game": "world seed rules",
    "PrologAgent": "text name",
}
ATTRIBUTES = {
    "Verification": "agent rules claims",
    "Finding": "kind message world",
    "Explanation": "agent step percepts action goal answers failures note plan_step plan",
    "World": "width height home wumpus gold wumpuses golds pits walls",
    "GameResult": "agent world seed steps outcome score error",
    "Step": "percepts action output",
    "Evaluation": "agent language games mean_score ci95 outcomes mean_actions seconds seconds_per_decision optimum "
    "exact error scores repeatable partial warnings",
    "Comparison": "agents pairs",
    "Pair": "a b difference ci95",
    "PublicRules": GAME_RULES,
}
WORDS = {
    "Action": "forward left right take fire climb",
    "Percept": "stench breeze glitter bump scream",
    "Outcome": "won left fell eaten stalled illegal timeout crashed",
}


def test_the_python_names():
    assert set(wumpus.__all__) == {*NAMES, *ATTRIBUTES, *WORDS, "Agent", "Rules", "Unavailable", "WumpusError"}
    for name, parameters in NAMES.items():
        assert " ".join(inspect.signature(getattr(wumpus, name)).parameters) == parameters
    for name, words in WORDS.items():
        assert " ".join(getattr(wumpus, name)) == words
    for name, attributes in ATTRIBUTES.items():
        kind = getattr(wumpus, name)
        assert set(attributes.split()) <= {*dir(kind), *inspect.signature(kind).parameters}


def test_only_names_that_the_manual_shows_are_pinned():
    manual = set(re.findall(r"\w+", " ".join(page.read_text("utf-8") for page in ROOT.glob("docs/*.md"))))
    pinned = re.findall(
        r"\w+", " ".join(" ".join(each) for table in (NAMES, ATTRIBUTES, WORDS) for each in table.items())
    )
    assert set(pinned) - manual == set()


def test_the_game_and_the_environment():
    import gymnasium

    from wumpus import gym

    assert (
        " ".join(name for name in dir(wumpus.Game) if name[0] != "_")
        == "game_rules odds outcome percepts result score step"
    )
    assert (gym.__all__, *inspect.signature(gym.PolicyAgent).parameters) == (["PolicyAgent"], "policy", "env")
    env = gymnasium.make("Wumpus-v0", rules="aima", observation="map", render_mode="ansi")
    assert (env.observation_space.shape, env.action_space.n) == ((13, 6, 6), 6)


def test_the_commands_and_their_options():
    options = {name: " ".join(p.opts[0] for p in each.params) for name, each in command_line.commands.items()}
    assert options == COMMANDS


@pytest.mark.parametrize("command", COMMANDS)
def test_each_help_has_an_example(command):
    assert f"Example: wumpus {command}" in cli(command, "--help").stdout


def test_what_a_prolog_agent_can_ask(write):
    agent = """
        reset_agent_state.
        process(_, climb) :-
            forall(game_rule(Name, _), format("~w ", [Name])), nl.
    """
    [rules] = wumpus.play(write("a.pl", agent)).steps[0].output.splitlines()
    assert rules.split() == [field.name for field in fields(wumpus.PublicRules) if field.name != "pit_odds"]


@pytest.mark.parametrize(
    ("library", "exports"),
    [
        (
            "explorer",
            "adjacent/2 adjacent/4 breeze/1 breeze/2 process/2 reset_agent_state/0 "
            "stench/1 stench/2 visited/1 visited/2",
        ),
        (
            "kb",
            "adjacent/2 at/1 breeze/1 facing/1 frontier/1 game_rule/2 glitter/1 has_all_golds/0 has_gold/0 no_pit/1 "
            "no_wumpus/1 pit/1 pit_chance/2 safe/1 safe/2 scream/0 shot/2 stench/1 visited/1 wall/1 "
            "wumpus/1",
        ),
        (
            "planning",
            "best_gamble/4 best_shot/3 follow_plan/3 models/1 new_game/0 opening_shot/1 risks/2 "
            "safe_in_every_model/1 way_out/1 way_to_closest/3 way_to_enter/3 way_to_shoot/2 weigh_gambles/2",
        ),
    ],
)
def test_the_knowledge_base_and_its_planning(library, exports):
    listing = f"module_property(wumpus_{library}, exports(All)), forall(member(Each, All), writeln(Each))"
    assert sorted(swipl(f"use_module(library(wumpus/{library})), {listing}").split()) == exports.split()


def test_the_csv_columns():
    cli("compare", "cs664", "--games", 1, "--csv", "games.csv", "--summary", "agents.csv")
    assert " ".join(rows_of("games.csv")[0]) == "game agent seed world outcome score actions error"
    assert " ".join(rows_of("agents.csv")[0]) == (
        f"rank agent language games mean_score ci95_low ci95_high {WORDS['Outcome']} mean_actions seconds file error "
        "repeatable partial warnings"
    )


def test_a_world_file_of_format_1():
    pits, walls = frozenset({(2, 3), (3, 1)}), frozenset({(3, 3)})
    assert wumpus.read_world(DATA / "version_1" / "world.txt") == wumpus.World(
        3, 3, (1, 1), {(2, 3)}, {(2, 1)}, pits, walls
    )


def test_a_rules_file_of_format_1():
    rules = wumpus.load_rules(DATA / "version_1" / "rules.toml")
    assert wumpus.deal(1, rules=rules).map == [". . . .", ". . . .", ". # W .", "G . . .", ". . . .", ". . H ."]
    scores = rules.score_action, rules.score_arrow, rules.score_gold, rules.score_death
    assert (scores, rules.max_steps, rules.time_limit) == ((-2, -30, 400, -500), 60, 7.5)
    assert (rules.facing, rules.arrow_range, rules.impossible_is_illegal, rules.blind) == ("south", 2, True, True)


def test_rules_on_one_line_and_the_games_before():
    words = (
        "--rules",
        "base=aima, score_action=-3",
        "--after",
        "2..4",
        "--after",
        "H,G@7",
        "--after",
        "H",
        "--seed",
        "5",
    )
    game = cli_json("run", "cs664", *words)
    assert game["command"].endswith(shell_line(*words))
    assert game["score"] == wumpus.play("cs664", seed=5, rules=wumpus.load_rules("aima", score_action=-3)).score


def assert_still_says(now, then, key=None):
    """Keys may be added. Times and the wording of messages may change."""
    if isinstance(then, dict):
        for key in then:
            assert_still_says(now[key], then[key], key)
    elif isinstance(then, list):
        for new, old in zip(now, then, strict=True):
            assert_still_says(new, old, key)
    elif key in ("seconds", "seconds_per_decision", "command", "error", "message", "remark", "unlucky_games"):
        assert type(now) is type(then)
    else:
        assert now == pytest.approx(then), key


@pytest.mark.parametrize(
    ("command", "status"),
    [
        ("run agent.pl --world world.txt --rules aima", 1),
        ("eval agent.pl --games 20", 0),
        ("compare agent.pl cs664 --games 20", 0),
        ("check agent.pl --rules aima --size 2x1 --pits 0 --max-steps 9", 1),
    ],
)
def test_the_json_of_format_1(command, status):
    shutil.copytree(DATA / "version_1", ".", dirs_exist_ok=True)
    then = json.loads((DATA / "version_1" / f"{command.split()[0]}.json").read_text())
    now = cli_json(*command.split(), status=status)
    if "findings" in then:  # how many games fit into a check depends on the machine
        then["games"] = now["games"] or None
    assert_still_says(now, then)


def test_an_assignment_of_format_1():
    shutil.copytree(DATA / "version_1" / "grading", ".", dirs_exist_ok=True)
    then = json.loads(Path("grade.json").read_text())
    assert_still_says(cli_json("grade", "assignment.toml", "class", "--out", "marks"), then)


def test_a_marks_folder_of_format_1():
    shutil.copytree(DATA / "version_1" / "grading", ".", dirs_exist_ok=True)
    then, page = rows_of("marks/grades.csv"), Path("marks/al.pl.html").read_bytes()
    shutil.copy("class/al.pl", "class/bo/agent.pl")
    cli("grade", "assignment.toml", "class/bo", "--out", "marks")
    al, bo, cy = rows_of("marks/grades.csv")
    assert list(al) == [*then[0], "id", "file", "status"]
    assert [{key: row[key] for key in then[0]} for row in (al, cy)] == [then[0], then[2]]
    assert (bo["name"], bo["points"], bo["file"], bo["status"]) == ("bo", al["points"], "agent.pl", "marked")
    assert Path("marks/al.pl.html").read_bytes() == page
