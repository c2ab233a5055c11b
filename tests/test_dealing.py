"""Worlds come with the stated odds, and a seed gives the same world for ever."""

from collections import Counter
from dataclasses import asdict
from math import sqrt

import pytest
from helpers import EXAMPLES

from wumpus import WumpusError, deal, load_rules, parse_world
from wumpus.game.dealing import given
from wumpus.inference.solvable import is_solvable
from wumpus.playing.game_list import GameList

GAMES = 20_000


def dealt(rules, games=GAMES):
    dealer = GameList(load_rules(rules))
    return [dealer.deal(seed).world for seed in range(games)]


def assert_odds(things, expected):
    counts = Counter(things)
    assert counts.keys() == expected.keys()
    for thing, odds in expected.items():
        assert abs(counts[thing] - GAMES * odds) < 4.5 * sqrt(GAMES * odds * (1 - odds)), thing


SQUARES = [(x, y) for x in range(1, 5) for y in range(1, 5)]


def test_projog_odds():
    worlds = dealt("projog")
    for thing in ("home", "gold", "wumpus"):
        assert_odds([getattr(world, thing) for world in worlds], dict.fromkeys(SQUARES, 1 / 16))
    assert_odds([pit for world in worlds for pit in world.pits], dict.fromkeys(SQUARES, 2 / 16))
    assert_odds([wall for world in worlds for wall in world.walls], dict.fromkeys(SQUARES, 1 / 16))
    shares = [{world.home: "home", world.wumpus: "wumpus"}.get(world.gold) for world in worlds]
    assert_odds(shares, {"home": 1 / 16, "wumpus": 1 / 16, None: 14 / 16})
    for world in worlds:
        assert len(world.pits | world.walls | {world.home, world.wumpus}) == 5
        assert world.gold not in world.pits | world.walls


def test_aima_odds():
    worlds = dealt("aima")
    assert {(world.home, world.walls) for world in worlds} == {((1, 1), frozenset())}
    for thing in ("gold", "wumpus"):
        assert_odds([getattr(world, thing) for world in worlds], dict.fromkeys(SQUARES[1:], 1 / 15))
        assert_odds([getattr(world, thing) in world.pits for world in worlds], {True: 0.2, False: 0.8})
    assert_odds([pit for world in worlds for pit in world.pits], dict.fromkeys(SQUARES[1:], 0.2))


def test_the_tournament_has_its_mix_of_sizes():
    expected = {(width, height): 0.05 for width in range(4, 8) for height in range(4, 8)} | {(4, 4): 0.25}
    assert_odds([(world.width, world.height) for world in dealt(EXAMPLES / "tournament.toml")], expected)


@pytest.mark.parametrize(
    ("preset", "changes", "seed", "rows"),
    [
        ("projog", {}, 0, "W . P ./. G . #/P . H ./. . . ."),
        ("projog", {}, 41, "G . P ./P # . W/. H . ./. . . ."),
        ("projog", {}, 999999999999999, ". HG . ./P . . ./P W . ./# . . ."),
        ("aima", {}, 0, ". G . P/P . . ./. . W ./H . . ."),
        ("aima", {}, 7, ". . PW ./. G . P/. . . ./H . . ."),
        ("projog", {"solvable": True}, 3, "P . . ./. # P ./HG . . W/. . . ."),
        ("aima", {"size": "2x2..5x3", "pits": 1, "walls": 1}, 5, ". G . # ./W . P . ./H . . . ."),
    ],
)
def test_a_seed_keeps_its_world(preset, changes, seed, rows):
    assert deal(seed, rules=load_rules(preset, **changes)).map == rows.split("/")


@pytest.mark.parametrize(("size", "pits", "walls"), [(1, 0, 0), ("2x1", 0, 0), (8, 8, 4), (256, 8192, 4096)])
def test_counts_scale_with_the_area(size, pits, walls):
    world = deal(0, rules=load_rules(size=size))
    assert (len(world.pits), len(world.walls)) == (pits, walls)


@pytest.mark.parametrize(
    ("rows", "solvable"),
    [
        ("H.G", True),
        ("HG P", True),
        ("GP/HP", False),  # the breeze at home leaves no safe step
        ("H..", False),
        ("H#G", False),
        ("H.WG", False),  # the shot may go at a square beyond the edge
        (".G./.W./.../H..", True),
    ],
)
def test_which_worlds_are_solvable(rows, solvable):
    assert is_solvable(parse_world(rows), load_rules()) is solvable


def test_the_search_for_a_solvable_world_ends():
    with pytest.raises(WumpusError, match="No solvable"):
        deal(0, rules=load_rules("aima", pits=1.0, solvable=True))


def test_public_rules_are_true_of_a_world_from_a_file():
    told = asdict(given(load_rules("aima"), parse_world("P#./.HP"), 0).public)
    facts = {"width": 3, "height": 2, "pits": 2, "pit_odds": None, "walls": 1, "wumpuses": 0, "golds": 0}
    assert told.items() >= (facts | {"home_in_corner": False}).items()
    assert given(load_rules("projog"), parse_world("H PG"), 0).public.pits_share


def test_blind_withholds_size_and_counts():
    told = asdict(GameList(load_rules(blind=True, size=20)).deal(0).public)
    withheld = {"width", "height", "pits", "pit_odds", "walls", "max_steps"}
    assert {name for name, value in told.items() if value is None} == withheld
