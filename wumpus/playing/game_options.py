"""Reads the options that tell `wumpus run` which game to play, and writes those options for a `NamedGame`.

To write the options, we try the shortest form first and then more explicit forms, and read each attempt back until one
gives the same game. So a printed command cannot leave out something that its game needs.
"""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from wumpus.errors import WumpusError
from wumpus.formats.grid import inline
from wumpus.formats.rules_file import DEALING_KEYS, base_and_changes, changes_between
from wumpus.formats.world_file import WorldFile, parse_world_file, read_world_file
from wumpus.game.dealing import Deal, check_seed, given
from wumpus.game.rules import PRESETS
from wumpus.playing.game_list import GameList, NamedGame
from wumpus.playing.setup import set_up

MAX_GAMES_BEFORE = 1_000_000

#: The rules that have an option of their own.
RULE_OPTIONS = ("size", "pits", "walls", "solvable", "blind", "max_steps", "time_limit", "game_time")


def flag(key: str) -> str:
    return "--" + key.replace("_", "-")


def read_game(games: GameList, after: Sequence[str]) -> NamedGame:
    """The first game in `games`, to be played after the games that the values of `--after` name."""
    return NamedGame(games.deal(0), tuple(deal for text in after for deal in _games_in(text, games)), games.file_of(0))


def _games_in(text: str, games: GameList) -> list[Deal]:
    if seeds := re.fullmatch(r"\s*(\d{1,16})(?:\.\.(\d{1,16}))?\s*", text):
        first, last = int(seeds[1]), int(seeds[2] or seeds[1])
        if not 0 <= last - first < MAX_GAMES_BEFORE:
            raise WumpusError(f"--after takes up to {MAX_GAMES_BEFORE:,} seeds, with the smaller first, as in 0..40.")
        dealt = GameList(games.rules, first, last - first + 1)
        return list(map(dealt.deal, range(dealt.games)))
    seeded = re.fullmatch(r"(.*)@(\d{1,16})\s*", text)
    rows, seed = (seeded[1], check_seed(int(seeded[2]))) if seeded else (text, games.seed_of(0))
    tells_odds = bool(games.worlds) and games.worlds[0].tells_odds
    return [given(games.rules, parse_world_file(rows, "--after").world_under(games.rules), seed, tells_odds)]


def options_for(game: NamedGame, may_omit_rules: bool = False) -> list[str] | None:
    """The options that repeat this game. None if there are no such options, as when earlier games had other rules.

    `may_omit_rules` says that the agent plays by `projog` unless it is told otherwise.
    """
    for place, files in _places(game):
        for rules in _rules_values(game.deal, may_omit_rules or any(file.rules for file in files)):
            with suppress(WumpusError):
                if (options := _attempt(game, rules, files)) is not None:
                    return [*options.rules, *place, *options.after, "--seed", str(game.deal.seed)]
    return None


def _places(game: NamedGame) -> Iterator[tuple[list[str], list[WorldFile]]]:
    """The ways to name the game's world: by its file, by the seed alone, and by its rows."""
    if game.file and os.path.isfile(game.file):  # noqa: PTH113 - Path.is_file raises on a name that is too long
        with suppress(WumpusError):
            yield ["--world", game.file], [read_world_file(game.file)]
    if not game.file:
        yield [], []
    yield ["--map", inline(game.deal.world)], [WorldFile("--map", game.deal.world)]


def _rules_values(deal: Deal, may_omit: bool) -> Iterator[str | None]:
    """The ways to name the deal's rules: not at all, by their file, by a preset, and key by key."""
    name, (base, changes) = deal.rules.name, base_and_changes(deal.rules)
    if may_omit:
        yield None
    if name not in PRESETS and os.path.isfile(name):  # noqa: PTH113
        yield name
    yield base
    yield ", ".join(f"{key}={value}" for key, value in {"base": base, **changes}.items()).replace('"', "")


class _Options(NamedTuple):
    rules: list[str]
    after: list[str]


def _attempt(game: NamedGame, rules: str | None, files: list[WorldFile]) -> _Options | None:
    """Try `rules` as the value of --rules, with options for whatever differs. None if that gives another game."""
    deal = game.deal
    plain = set_up([], rules, files, deal.seed).game_list
    if rules is None and plain.rules.name != deal.rules.name:
        return None
    differences = changes_between(plain.rules, deal.rules)
    keys = [key for key in RULE_OPTIONS if key in differences and not (files and key in DEALING_KEYS)]
    values = {key: differences[key].strip('"') for key in keys}
    if files and deal.public.pit_odds not in (None, plain.deal(0).public.pit_odds):
        values["pits"] = str(deal.public.pit_odds)
    changes = {key: True if value == "true" else value for key, value in values.items()}
    games = set_up([], rules, files, deal.seed, 1, changes).game_list
    if _essence(games.deal(0)) != _essence(deal):
        return None
    after = list(_after_values(game.before, games))
    if list(map(_essence, read_game(games, after).before)) != list(map(_essence, game.before)):
        return None
    words = ["--rules", rules] if rules else []
    for key, value in values.items():
        words += [flag(key)] if value == "true" else [flag(key), _without_point(key, value)]
    return _Options(words, [word for value in after for word in ("--after", value)])


def _without_point(key: str, value: str) -> str:
    """Drop a final `.0`, except for pits, where the decimal point marks the value as odds and not a count."""
    return value if key == "pits" else value.removesuffix(".0")


def _after_values(before: Sequence[Deal], games: GameList) -> Iterator[str]:
    """The values of `--after` for these games. Dealt games with consecutive seeds are written as one range."""

    def run_of(place: int) -> int | None:
        deal = before[place]
        is_dealt = not games.worlds and _essence(GameList(games.rules, deal.seed).deal(0)) == _essence(deal)
        return deal.seed - place if is_dealt else None

    for run, places in groupby(range(len(before)), run_of):
        deals = [before[place] for place in places]
        if run is None:
            yield from (
                inline(each.world) + ("" if each.seed == games.seed_of(0) else f"@{each.seed}") for each in deals
            )
        else:
            yield str(deals[0].seed) if len(deals) == 1 else f"{deals[0].seed}..{deals[-1].seed}"


def _essence(deal: Deal) -> Deal:
    """The deal without the rules' name and dealing keys. These make no difference once the world is dealt."""
    return deal._replace(rules=replace(deal.rules, name="", size=(), pits=0, walls=0, wumpuses=0, golds=0))
