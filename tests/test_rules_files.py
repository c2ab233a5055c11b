"""Rules files, and the options that change rules."""

from contextlib import suppress

import pytest
from helpers import EXAMPLES, cli
from hypothesis import given
from hypothesis import strategies as st

from wumpus import WumpusError, deal, load_rules, play
from wumpus.formats.rules_file import KEYS, parse_rules
from wumpus.game.rules import recorded_optimum as optimum


def test_a_file_is_a_preset_with_changes():
    rules = load_rules(EXAMPLES / "big_caves.toml")
    world = deal(0, rules=rules)
    assert (world.width, world.height, len(world.walls)) == (8, 6, 4)
    assert (rules.arrow_range, rules.score_arrow, rules.facing) == (3, -50, "north")


def test_under_holders_scoring_a_shot_costs_ten_in_all():
    game = play("cs664", world=EXAMPLES / "textbook.txt", rules=EXAMPLES / "holder.toml")
    assert game.score == 1000 - len(game.steps)
    rules = load_rules(EXAMPLES / "holder.toml")
    assert rules.score_action + rules.score_arrow == -10


def test_a_file_from_windows_reads_alike(write):
    rules = load_rules(write("r.toml", b'\xef\xbb\xbfbase = "AIMA"  \r\n\r\nsize = "5X3"\r\npits = 2'))
    assert deal(3, rules=rules) == deal(3, rules=load_rules("aima", size=(5, 3), pits="2"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('base = "aima"\npitts = 3', r"r.toml:2: `pitts` is not a rule. Did you mean `pits`"),
        ('\nwalls = "many"', r"r.toml:2: `walls` must be a whole number"),
        ('blind = "yes"', r"r.toml:1: `blind` must be true or false"),
        ("pits = 1.5", r"r.toml:1: `pits` must be a count"),
        ("pits = nan", r"r.toml:1: `pits` must be a count"),
        ("size = 3\npits = 9", r"r.toml:2: `pits`: Too many pits"),
        ("size = 257", r"r.toml:1: `size` must be a size with sides from 1 to 256"),
        ('base = "textbook"', r"r.toml:1: `base` must be projog or aima"),
        ("base = aima", r"r.toml:1: not valid TOML: .*line 1"),
        ("#" * 70_000, r"too large"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_file_is_told_where_and_why(write, text, message):
    with pytest.raises(WumpusError, match=message):
        load_rules(write("r.toml", text.encode()))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("run --pits 99", "--pits: Too many pits"),
        ("run --size 4by4", "--size must be a size"),
        ("run --rules aimo", "Did you mean `aima`?"),
        ("run --time-limit 0", "--time-limit must be"),
        ("run carefull", "Did you mean `careful`?"),
        ("eval --games 0", "--games"),
        ("eval --exact --games 5", "does not go with --games"),
        ("run --map H.G --size 4", "--size is for dealt worlds"),
        ("run --map H#G --solvable", "cannot be won"),
    ],
)
def test_a_bad_option_is_named(arguments, message):
    assert message in cli(*arguments.split(), status=2).stderr


VALUES = st.sampled_from(
    [
        "0",
        "3",
        "-1",
        "0.5",
        "inf",
        "1e99",
        "true",
        '"4x4"',
        '"2..5"',
        '"east"',
        "[2, 3]",
        "[]",
        "{}",
        "{ 3 = 1 }",
        "2001-01-01",
    ]
)


@given(st.dictionaries(st.sampled_from(["base", *KEYS]), VALUES, max_size=3), st.just("") | st.text(max_size=20))
def test_any_file_gives_rules_that_deal_or_our_error(table, rest):
    with suppress(WumpusError):
        rules = parse_rules("".join(f"{key} = {value}\n" for key, value in table.items()) + rest, "r.toml")
        world = deal(0, rules=rules)
        assert world.home not in world.pits


def test_the_optimum_is_claimed_only_for_unchanged_presets():
    assert optimum(load_rules("projog", size=4, pits=2, time_limit=5)) == 548.963
    assert optimum(load_rules("aima")) == 345.674
    for change in ({"size": 5}, {"pits": 3}, {"blind": True}, {"solvable": True}, {"max_steps": 9}, {"score_gold": 5}):
        assert optimum(load_rules(**change)) is None


def test_one_pit_is_not_a_pit_on_every_square():
    assert load_rules(pits=1) != load_rules(pits=1.0)
    assert load_rules(pits=0.125) != load_rules()
