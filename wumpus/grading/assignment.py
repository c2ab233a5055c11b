"""Reads an assignment file, which lists tests. docs/assignments.md describes the keys.

Each test has games to play, and standards that the agent must meet in those games, such as a share of wins.
"""

import hashlib
import posixpath
import re
from dataclasses import dataclass, field, replace
from functools import partial
from math import inf, isfinite
from pathlib import Path
from typing import Any, NamedTuple

from wumpus.errors import WumpusError
from wumpus.formats.rules_file import (
    ASSIGNMENT_GAME_TIME,
    ASSIGNMENT_KEYS,
    DEALING_KEYS,
    KEYS,
    MAX_FILE_BYTES,
    Table,
    is_text,
    rules_named_in,
)
from wumpus.formats.text_file import read_text
from wumpus.formats.world_file import parse_world_file, read_world_files
from wumpus.game.dealing import MAX_SEED, Deal
from wumpus.game.rules import PRESETS
from wumpus.host.languages import words_of
from wumpus.host.source import Library
from wumpus.playing.game_list import MAX_GAMES, GameList
from wumpus.playing.setup import set_up
from wumpus.solver.problem import Problem, problem_of_rules
from wumpus.tutor.claims import CHANCES, CLAIMS, TOLERANCE
from wumpus.tutor.judge import Kind
from wumpus.tutor.verify import GAMES, require_exact_odds
from wumpus.tutor.verify import MAX_GAMES as MAX_VERIFIED_GAMES
from wumpus.wording import did_you_mean, listed, shorten

MEASURES = ("won", "died", "mean_score", "loss")
_OF_CLAIMS = ("completeness", "situations")
_LESS_IS_BETTER = ("died", "loss")
_TOP_KEYS = (*ASSIGNMENT_KEYS, *KEYS)
_GAME_KEYS = ("worlds", "map", "without", *MEASURES)  # A test with `verify` may not have these keys.
_CLAIM_KEYS = ("verify", "tolerance", *_OF_CLAIMS)
_TEST_KEYS = ("name", "points", "hidden", "rules", "base", "games", *_CLAIM_KEYS, *_GAME_KEYS, *KEYS)
_KINDS = [kind for kind in Kind if kind is not Kind.SLOW]
_SOME_GOALS = '{ safe = "safe([X, Y])" }'


class Standard(NamedTuple):
    """A scale for one measure: the value `none` earns no points, and the value `full` earns full points.

    If the two values are equal, the standard is a pass mark, which gives either full points or no points.
    """

    measure: str
    none: float
    full: float

    def share(self, value: float) -> float:
        if self.none != self.full:
            return min(1.0, max(0.0, (value - self.none) / (self.full - self.none)))
        return float(value <= self.full + 1e-9 if self.measure in _LESS_IS_BETTER else value >= self.full - 1e-9)


@dataclass(frozen=True)
class Test:
    name: str
    points: float
    hidden: bool
    games: GameList
    standards: list[Standard]
    without: list[Kind]
    goals: dict[str, str] = field(default_factory=dict)  # the goal to ask for each claim, in a test with `verify`
    tolerance: float = TOLERANCE

    @property
    def problem(self) -> Problem | None:
        """The game that must be solved to mark this test, if there is one."""
        return problem_of_rules(self.games.rules) if any(each.measure == "loss" for each in self.standards) else None

    def deal(self, index: int) -> Deal:
        return with_hashed_seed(self.games.deal(index), str(index), self.name)


def with_hashed_seed(deal: Deal, *salt: str) -> Deal:
    """Give the agent a hash of the world's seed as its random seed, so that the agent cannot work out the world."""
    secret = hashlib.sha256(" ".join([str(deal.seed), *salt]).encode(errors="replace")).digest()
    return deal._replace(seed=int.from_bytes(secret[:3]))


@dataclass(frozen=True)
class Assignment:
    path: Path
    title: str
    seed: int
    agent: str | None
    library: Library
    tests: list[Test]
    files: list[Path]  # the rules files and world files that the assignment names
    digest: str
    command: tuple[str, ...] = ()  # the command to run in each student's folder, split into words

    @property
    def max_points(self) -> float:
        return round(sum(test.points for test in self.tests), 2)


def read_assignment(path: Path) -> Assignment:
    top = _with_keys(Table.of(read_text(path, "assignment", MAX_FILE_BYTES), path), _TOP_KEYS)
    tables = top.get("test", "one or more tables, each under a line [[test]]", _is_tables, None)
    if not tables:
        raise WumpusError(f"{path}:1: this assignment has no tests. Start each test with the line [[test]].")
    headers = _first_lines(top, len(tables))
    seed = top.get("seed", f"a whole number from 0 to {MAX_SEED // 2:,}", partial(_is_whole, 0, MAX_SEED // 2), 0)
    files: list[Path] = []
    tests = [
        _test(_with_keys(Table(each, path, top.lines, n), _TEST_KEYS), top, seed, files)
        for each, n in zip(tables, headers, strict=True)
    ]
    for index, (test, header) in enumerate(zip(tests, headers, strict=True)):
        if test.name in [each.name for each in tests[:index]]:
            raise WumpusError(
                f"{path}:{header + 1}: there is already a test called `{shorten(test.name)}`. Rename one."
            )

    tests = _seeded(tests, seed)
    for test, header in zip(tests, headers, strict=True):
        try:
            for index in range(test.games.games if test.games.rules.solvable else 1):
                test.games.deal(index)
        except WumpusError as error:
            raise WumpusError(f"{path}:{header + 1}: {error}") from None
    title, agent = (top.get(key, "text in quotes", is_text, None) for key in ("title", "agent"))
    agent = agent and posixpath.normpath(agent.replace("\\", "/"))
    allowed, explorer = (
        top.get(key, "true or false, without quotes", _is_flag, True) for key in ("library", "explorer")
    )
    library = Library(allowed, includes_explorer=not explorer)
    line = top.get("command", "text in quotes", is_text, None)
    command = top.read("command", words_of, line) if line else ()
    if command and agent:
        raise top.error("command", "does not go with `agent`. Remove one of the two keys.")
    digest = hashlib.sha256(repr((title, command or agent, library, tests)).encode(errors="replace")).hexdigest()
    return Assignment(path, title or path.stem, seed, agent, library, tests, files, digest, command)


def _seeded(tests: list[Test], seed: int) -> list[Test]:
    """Give each test its first seed. A hidden test's seeds begin after the last seed of the visible tests.

    The feedback on a claim may show the test's seed. So a test with `verify` gets a hash of the assignment's seed,
    from which a student cannot work out the assignment's seed.
    """
    visible = [test.games.games for test in tests if not (test.hidden or test.goals or test.games.worlds)]

    def seed_of(test: Test) -> int:
        if test.goals:
            secret = hashlib.sha256(f"{seed} {test.hidden} {test.name}".encode(errors="replace")).digest()
            return int.from_bytes(secret) % (MAX_SEED // 2)
        return seed + max(visible, default=0) if test.hidden else test.games.seed

    return [replace(test, games=replace(test.games, seed=seed_of(test))) for test in tests]


def _with_keys(table: Table, keys: tuple[str, ...]) -> Table:
    """Refuse any other key."""
    for key in table.values.keys() - keys:
        hint = " It belongs at the top, before the first [[test]]." if key in _TOP_KEYS else did_you_mean(key, keys)
        raise table.error(key, f"is not a key here.{hint}")
    return table


def _first_lines(top: Table, tests: int) -> list[int]:
    """The line on which each test starts, for error messages.

    If the [[test]] headers that are found do not match the number of tests, every test gets the same line.
    """
    headers = [n for n, line in enumerate(top.lines) if re.match(r"""\s*\[\[\s*["']?test["']?\s*]]""", line)]
    return headers if len(headers) == tests else [top.line_of("test")] * tests


def _test(table: Table, top: Table, seed: int, files: list[Path]) -> Test:
    name = table.get("name", "text in quotes", is_text)
    points = table.get("points", "a number, 0 or more", lambda value: _is_number(value) and value >= 0)
    hidden = table.get("hidden", "true or false, without quotes", _is_flag, False)
    if "verify" in table.values:
        goals, games = _goals(table), _games(table, top, seed, files, GAMES, MAX_VERIFIED_GAMES)
        table.read("verify", require_exact_odds, games.rules)
        standards = [_standard(table, measure) for measure in _OF_CLAIMS if measure in table.values]
        tolerance = table.get("tolerance", "a number from 0 to 1", lambda v: _is_number(v) and 0 <= v <= 1, TOLERANCE)
        return Test(name, points, hidden, games, standards, [], goals, tolerance)
    for key in table.values.keys() & _CLAIM_KEYS:
        raise table.error(key, f"needs a claim to measure. Add one to this test: verify = {_SOME_GOALS}.")
    kinds = listed(_KINDS, "or")
    without = table.get(
        "without", f"a list of: {kinds}", lambda v: isinstance(v, list) and all(k in _KINDS for k in v), []
    )
    standards = [_standard(table, measure) for measure in table.values if measure in MEASURES]
    if not (standards or without):
        keys = listed([*MEASURES, "without", "verify"], "or")
        raise table.error("name", f"starts a test that has no standard to meet. Add one of the keys {keys}.")
    games = _games(table, top, seed, files)
    if "loss" in table.values:
        if games.worlds:
            raise table.error("loss", "is a mean over dealt worlds, so this test needs `games`.")
        table.read("loss", problem_of_rules, games.rules)
    return Test(name, points, hidden, games, standards, list(map(Kind, without)))


def _goals(table: Table) -> dict[str, str]:
    goals: dict[str, str] = table.get("verify", f"claims with their goals in quotes, as in {_SOME_GOALS}", _is_goals)
    for claim, goal in goals.items():
        if claim not in CLAIMS:
            raise table.error("verify", f"has no claim `{shorten(claim)}`. The claims are {listed(CLAIMS)}.")
        if not (goal.isidentifier() or {"X", "Y"} <= set(re.findall(r"\w+", goal))):
            advice = f"must name its square by X and Y, as in {_SOME_GOALS}, or be the name of a Python method"
            raise table.error("verify", f"has the goal `{shorten(goal)}`. A goal {advice}.")
        if claim in CHANCES and not (goal.isidentifier() or "P" in re.findall(r"\w+", goal)):
            raise table.error("verify", f"has the goal `{shorten(goal)}`. A goal for a chance must give it as P.")
    for key in _GAME_KEYS:
        if key in table.values:
            raise table.error(key, "is for a test of games, and this test has `verify`. Move the key to another test.")
    return goals


def _standard(table: Table, measure: str) -> Standard:
    scales = {"mean_score": ("a score", -inf, inf), "loss": ("a number of points, 0 or more", 0, inf)}
    scales["situations"] = "a number of situations", 0, inf
    one, least, most = scales.get(measure, ("a share from 0 to 1", 0, 1))

    def ends(value: Any) -> list[Any]:
        return value if isinstance(value, list) else [value, value]

    def is_right(value: Any) -> bool:
        pair = ends(value)
        if len(pair) != 2 or not all(_is_number(end) and least <= end <= most for end in pair):
            return False
        return not isinstance(value, list) or (pair[0] > pair[1] if measure in _LESS_IS_BETTER else pair[0] < pair[1])

    expected = f"{one}, or a pair (the value for no points, then a better value for full points)"
    return Standard(measure, *ends(table.get(measure, expected, is_right)))


def _games(table: Table, top: Table, seed: int, files: list[Path], usual: int = 1, most: int = MAX_GAMES) -> GameList:
    """The games of one test. `usual` is the default number of games, and `most` is the largest number allowed."""
    given = [key for key in ("games", "worlds", "map") if key in table.values]
    if len(given) != 1 and "verify" not in table.values:
        wrong, problem = (given[-1], f"does not go with `{given[0]}`") if given else ("games", "is missing")
        raise table.error(wrong, f"{problem}. A test needs exactly one of `games`, `worlds` and `map`.")
    worlds = []
    if "worlds" in given:
        files.append(table.path.parent / table.get("worlds", "a file or a folder, in quotes", is_text))
        worlds = table.read("worlds", read_world_files, files[-1])
    elif "map" in given:
        worlds = [table.read("map", partial(parse_world_file, name="the map"), table.get("map", "text", is_text))]
    for key in DEALING_KEYS if worlds else ():
        if key in table.values and not (key == "pits" and isinstance(table.values[key], float)):
            raise table.error(key, "is for dealt worlds only, and this test gives its own worlds. Remove the key.")

    owner = table if table.values.keys() & {"rules", "base"} else top
    if rules := rules_named_in(owner):
        name = owner.values.get("rules", rules.name)
        files += [] if name.lower() in PRESETS else [table.path.parent / name]
        rules = replace(rules, name=Path(name).name)
    shared = {key: value for key, value in top.values.items() if not (worlds and key in DEALING_KEYS)}
    changes = {key: value for key, value in (shared | table.values).items() if key in KEYS}
    if not (rules and rules.game_time):
        changes.setdefault("game_time", ASSIGNMENT_GAME_TIME)
    games = table.get("games", f"a whole number from 1 to {most:,}", partial(_is_whole, 1, most), usual)
    named = [world._replace(name=Path(world.name).name) for world in worlds]
    return set_up(
        [], rules, named, seed, games, changes, lambda key: (table if key in table.values else top).place(key)
    ).game_list


def _is_flag(value: object) -> bool:
    return isinstance(value, bool)


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and isfinite(value)


def _is_whole(least: int, most: int, value: Any) -> bool:
    return type(value) is int and least <= value <= most


def _is_goals(value: object) -> bool:
    return isinstance(value, dict) and bool(value) and all(map(is_text, value.values()))


def _is_tables(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(each, dict) for each in value)
