"""Reading and writing rules: files, one-line rules, and rules in words."""

import json
import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from pathlib import Path
from typing import Any

from wumpus.errors import WumpusError
from wumpus.formats.text_file import read_text
from wumpus.game.parts import GOLD, WUMPUS
from wumpus.game.rules import PRESETS, Odds, Rules, SizeRange, contents
from wumpus.game.vocabulary import HEADINGS
from wumpus.game.world import MAX_SIDE
from wumpus.wording import counted, did_you_mean, listed, shorten

#: The keys that only say how worlds are dealt. A world file has its own values for them.
DEALING_KEYS = ("size", "pits", "walls", "wumpuses", "golds")


def base_and_changes(rules: Rules) -> tuple[str, dict[str, str]]:
    """The rules' preset, and the keys in which they differ from it, with their values in TOML."""
    return rules.base, changes_between(PRESETS[rules.base], rules)


def changes_between(old: Rules, new: Rules) -> dict[str, str]:
    """The keys in which the new rules differ, with their values in TOML. Values that TOML cannot hold are left out."""
    values = {key: value for key in KEYS if (value := getattr(new, key)) != getattr(old, key)}
    return {key: _toml(value) for key, value in values.items() if not isinstance(value, Fraction | None)}


def settings_of(rules: Rules) -> dict[str, object]:
    """Each key of a rules file, with its value. None stands for the preset's own, where no value can say that."""
    sizes, *others = rules.size
    held = contents(rules, sizes.widths[0], sizes.heights[0])
    values = {key: getattr(rules, key) for key in KEYS}
    for key in ("pits", "walls"):
        if isinstance(values[key], Fraction):
            values[key] = None if others or len(sizes.widths) * len(sizes.heights) > 1 else getattr(held, key)
    values["size"] = {str(each): each.weight for each in rules.size} if others else str(sizes)
    return {"base": rules.base, **values} | ({"pits": rules.pits.chance} if isinstance(rules.pits, Odds) else {})


def describe(rules: Rules, dealt: bool = True) -> str:
    """The rules in words. Unless worlds are `dealt`, the dealing keys are left out: each world has its own."""
    base, changes = base_and_changes(rules)
    parts = [f"rules {rules.name}" + (f" ({base})" if base != rules.name else ""), *(_cave(rules) if dealt else ())]
    words = {"max_steps": "at most {} steps", "time_limit": "{} s a decision", "game_time": "{} s a game"}
    for key, value in changes.items():
        if key == "arrows":
            parts.append(counted(rules.arrows, "arrow"))
        elif key not in DEALING_KEYS:
            parts.append(key if value == "true" else words.get(key, key + " = {}").format(value.removesuffix(".0")))
    return ", ".join(parts)


def described_rules(heading: str) -> str | None:
    """Read the rules and seed from a heading that contains `describe`'s text. Return them in a world file's form."""
    heading = re.sub(r" \((from |the default)[^;]*", "", heading.rstrip())
    found = re.search(rf"; rules [^,;]*?\b({'|'.join(PRESETS)})\)?(, [^;]*)?(?:; seed (\d+)|$)", heading)
    if not found:
        return None
    table = {"base": found[1], "pits": "0", "walls": "0"}  # without odds, agents are told the cave's own count
    for part in (found[2] or "").split(", "):
        key, is_set, value = _as_setting(part).partition(" = ")
        if key in KEYS:
            table[key] = value if is_set else "true"
    return ", ".join(f"{key} = {value}" for key, value in (table | {"seed": found[3]}).items() if value)


def _as_setting(words: str) -> str:
    """Turn one part of `describe`'s text into `key = value`. With an empty value, the key keeps the preset's own."""
    if count := re.fullmatch(r"([\d,]+) (pit|wall|gold|arrow|wumpuse)s?", words):
        return f"{count[2]}s = {count[1].replace(',', '')}"
    if weighted := re.findall(r"(\S+) \(weight (\S+)\)", words):
        return "size = { " + ", ".join(f"{sizes} = {weight}" for sizes, weight in weighted) + " }"
    for pattern, setting in (
        (r"(\d+x[\dx.]+)", r"size = \1"),
        (r"a (pit|wall) in \S+ squares", r"\1s = "),
        (r"pit odds (\S+)", r"pits = \1"),
        (r"at most (\d+) steps", r"max_steps = \1"),
    ):
        if found := re.fullmatch(pattern, words):
            return found.expand(setting)
    return words


def _cave(rules: Rules) -> list[str]:
    sizes, *others = rules.size
    has_one_size = not others and len(sizes.widths) == len(sizes.heights) == 1
    held = contents(rules, sizes.widths[0], sizes.heights[0])

    def amount(rule: object, count: int | None, noun: str) -> str:
        if isinstance(rule, Fraction) and not has_one_size:
            return f"a {noun} in {1 / rule} squares"
        return f"pit odds {held.pit_odds}" if count is None else counted(count, noun)

    size = " or ".join(f"{each}{f' (weight {each.weight})' if others else ''}" for each in rules.size)
    walls = [amount(rules.walls, held.walls, "wall")] if rules.walls else []
    counts = [f"{count:,} {part.plural}" for part in (WUMPUS, GOLD) if (count := getattr(rules, part.plural)) != 1]
    return [size, amount(rules.pits, held.pits, "pit"), *walls, *counts]


def _toml(value: object) -> str:
    if isinstance(value, tuple):
        weights = ", ".join(f'"{sizes}" = {sizes.weight}' for sizes in value)
        return f"{{ {weights} }}" if len(value) > 1 else f'"{value[0]}"'
    return json.dumps(value.chance if isinstance(value, Odds) else value)


MAX_FILE_BYTES = 64 * 1024
MAX_STEPS = 10_000_000
MAX_POINTS = 1_000_000_000

# The keys that an assignment may have at its top, besides the keys of a rules file.
ASSIGNMENT_KEYS = ("title", "rules", "base", "seed", "agent", "command", "library", "explorer", "test")
ASSIGNMENT_GAME_TIME = 10.0  # seconds, unless the assignment's rules set `game_time`


class _Wrong(Exception):
    """A value is not what its key takes. The message completes "KEY must be ..."."""


def load_rules(rules: str | os.PathLike[str] | Rules = "projog", **changes: object) -> Rules:
    """A preset (`"projog"`, `"aima"`) or a rules file, with changes named like the keys of a rules file.

    If the file is an assignment, the rules at the top of the assignment are used.

    >>> rules = load_rules("aima", size="6x5", pits=0.1, blind=True)
    """
    if "base" in changes:
        rules = rules_of_table({"base": changes.pop("base")}, None, "`{}`".format)
    return changed(_base(rules), changes, "`{}`".format)


def changed(rules: Rules, changes: Mapping[str, object], place_of: Callable[[str], str]) -> Rules:
    """The rules with `changes` applied, skipping values of None. `place_of` says where a key was given, for errors."""
    values = {}
    for key, value in changes.items():
        if key not in KEYS:
            hint = did_you_mean(key, ["base", *KEYS]) or f" The rules are: base, {', '.join(KEYS)}."
            raise WumpusError(f"{place_of(key)} is not a rule.{hint}")
        try:
            if value is not None:
                values[key] = KEYS[key](value)
        except _Wrong as wrong:
            raise WumpusError(f"{place_of(key)} must be {wrong}, not {shorten(repr(value))}.") from None
    rules = replace(rules, **values)
    try:
        for sizes in rules.size:
            contents(rules, sizes.widths[0], sizes.heights[0])
    except WumpusError as error:
        culprit = next(key for key in ("pits", "walls", "wumpuses", "golds", "size", *values) if key in values)
        raise WumpusError(f"{place_of(culprit)}: {error}") from None
    return rules


def _base(rules: str | os.PathLike[str] | Rules) -> Rules:
    if isinstance(rules, Rules):
        return rules
    if isinstance(rules, str) and rules.lower() in PRESETS:
        return PRESETS[rules.lower()]
    path = Path(rules)
    if isinstance(rules, str) and re.match(r"\s*\w+\s*=", rules) and not os.path.lexists(path):
        return inline_rules(rules)
    table = Table.of(_text_of(path), path)
    if "test" not in table.values:
        return rules_of_table(table.values, str(path), table.place)
    base = rules_named_in(table) or PRESETS["projog"]
    base = replace(base, name=str(path), game_time=base.game_time or ASSIGNMENT_GAME_TIME)
    return changed(base, {key: each for key, each in table.values.items() if key not in ASSIGNMENT_KEYS}, table.place)


def rules_named_in(table: "Table") -> Rules | None:
    """What an assignment's key `rules` names: a preset, or a rules file whose path is relative to the assignment.

    As in a rules file, `base` may name the preset.
    """
    if "base" in table.values:
        if "rules" in table.values:
            raise table.error("base", "does not go with `rules`. Remove one of the two keys.")
        return rules_of_table({"base": table.values["base"]}, None, table.place)
    name = table.get("rules", "a preset or a rules file, in quotes", is_text, "")
    if not name or name.lower() in PRESETS:
        return PRESETS.get(name.lower())
    rules: Rules = table.read("rules", lambda path: parse_rules(_text_of(path), str(path)), table.path.parent / name)
    return rules


def is_text(value: object) -> bool:
    return isinstance(value, str) and bool(value.strip())


def _text_of(path: Path) -> str:
    if not path.suffix and not os.path.lexists(path):
        hint = did_you_mean(str(path), PRESETS) or f" The presets are {listed(PRESETS)}."
        raise WumpusError(f"`{path}` is neither a preset nor a rules file.{hint}")
    return read_text(path, "rules file", MAX_FILE_BYTES)


def parse_rules(text: str, name: str) -> Rules:
    table = Table.of(text, name)
    return rules_of_table(table.values, name, table.place)


@dataclass
class Table:
    """One TOML table: the top of a file, or one test of an assignment. Its errors name the line of the wrong key."""

    values: dict[str, Any]
    path: Path
    lines: list[str]
    start: int = 0

    @staticmethod
    def of(text: str, name: str | Path) -> "Table":
        import tomllib

        try:
            return Table(tomllib.loads(text), Path(name), text.split("\n"))
        except (ValueError, RecursionError) as error:
            line = f":{found[1]}" if (found := re.search(r"at line (\d+)", str(error))) else ""
            raise WumpusError(
                f"{name}{line}: not valid TOML: {error}. Write one key on each line, with text in straight quotes, "
                'as in: facing = "east"'
            ) from None

    def line_of(self, key: str) -> int:
        """The number of the key's line, counted from 0. If the key is not found, the table's first line is used."""
        for number in range(self.start, len(self.lines)):
            if re.match(rf"""[\s\["']*{re.escape(key)}["']?\s*[=.\]]""", self.lines[number]):
                return number
            if number > self.start and self.lines[number].lstrip().startswith("[["):
                break
        return self.start

    def place(self, key: str) -> str:
        return f"{self.path}:{self.line_of(key) + 1}: `{shorten(key)}`"

    def error(self, key: str, problem: str) -> WumpusError:
        return WumpusError(f"{self.place(key)} {problem}")

    def get(self, key: str, what: str, is_right: Callable[[Any], bool], default: Any = ...) -> Any:
        if key not in self.values and default is ...:
            raise self.error(key, f"is missing from this test. It must be {what}.")
        if key in self.values and not is_right(self.values[key]):
            raise self.error(key, f"must be {what}, not {shorten(repr(self.values[key]))}.")
        return self.values.get(key, default)

    def read(self, key: str, reader: Callable[[Any], Any], value: object) -> Any:
        try:
            return reader(value)
        except WumpusError as error:
            raise WumpusError(f"{self.place(key)}: {error}") from None


@lru_cache(maxsize=64)
def inline_rules(text: str) -> Rules:
    """The keys of a rules file on one line, with commas between them. Words need no quotes."""
    import tomllib

    quoted = re.sub(
        r"(\d+(?:x|\.\.)[\dx.]+|[a-z]+(?=\s*(?:,|$))(?<!true)(?<!false))",
        r'"\1"',
        re.sub("[\"'“”‘’]", "", text).rstrip(", "),  # noqa: RUF001
    )
    try:
        table = tomllib.loads(f"rules = {{ {quoted} }}")["rules"]
    except (ValueError, RecursionError):
        raise WumpusError('rules on one line should read like: base = "aima", pits = 0.1.') from None
    return rules_of_table(table, None, "`{}`".format)


def rules_of_table(table: dict[str, Any], name: str | None, place_of: Callable[[str], str]) -> Rules:
    """The rules that a TOML table describes. If `name` is None, the rules take the name of their base preset."""
    base = table.pop("base", "projog")
    if not isinstance(base, str) or base.lower() not in PRESETS:
        raise WumpusError(f"{place_of('base')} must be {listed(PRESETS, 'or')}, not {shorten(repr(base))}.")
    return changed(replace(PRESETS[base.lower()], name=name or base.lower()), table, place_of)


def _whole(least: int, most: int) -> Callable[[object], int]:
    def parse(value: object) -> int:
        if isinstance(value, str) and re.fullmatch(r"\s*[-+]?\d{1,12}\s*", value):
            value = int(value)
        if type(value) is not int or not least <= value <= most:
            raise _Wrong(f"a whole number from {least:,} to {most:,}")
        return value

    return parse


def _number(value: object) -> int | float | None:
    if isinstance(value, str):
        try:
            return int(value) if value.strip().isdecimal() else float(value)
        except ValueError:
            return None
    return value if isinstance(value, int | float) and not isinstance(value, bool) else None


def _pits(value: object) -> int | Odds:
    number = _number(value)
    if number is None or not 0 <= number <= (1 if isinstance(number, float) else MAX_SIDE**2):
        raise _Wrong("a count such as 3, or a probability from 0.0 to 1.0 such as 0.2")
    return Odds(number) if isinstance(number, float) else number


def _seconds(value: object) -> float:
    number = _number(value)
    if number is None or not 0 < number <= 86_400:
        raise _Wrong("a number of seconds above 0, and at most 86,400")
    return float(number)


def _flag(value: object) -> bool:
    if not isinstance(value, bool):
        raise _Wrong("true or false, without quotes")
    return value


def _facing(value: object) -> str:
    if not isinstance(value, str) or value.lower() not in HEADINGS:
        raise _Wrong(listed(HEADINGS, "or"))
    return value.lower()


def _size(value: object) -> tuple[SizeRange, ...]:
    if isinstance(value, list | tuple) and [type(side) for side in value] == [int, int]:
        value = f"{value[0]}x{value[1]}"
    if not isinstance(value, dict):
        return (_size_range(value, 1),)
    if not value or not all(type(weight) in (int, float) and 0 < weight < 1e12 for weight in value.values()):
        raise _Wrong('sizes with weights above 0, as in { "4x4" = 1, "5x5..7x7" = 3 }')
    return tuple(_size_range(sizes, weight) for sizes, weight in value.items())


def _size_range(value: object, weight: float) -> SizeRange:
    one = r"\s*(\d{1,9})\s*(?:[x×]\s*(\d{1,9})\s*)?"
    found = re.fullmatch(rf"{one}(?:(?:\.\.|-){one})?", str(value).lower())
    if not found:
        raise _Wrong("a size such as 6 or 6x4, or a range such as 4x4..7x7")
    width, height = int(found[1]), int(found[2] or found[1])
    most_width, most_height = (int(found[3]), int(found[4] or found[3])) if found[3] else (width, height)
    if not (1 <= width <= most_width <= MAX_SIDE and 1 <= height <= most_height <= MAX_SIDE):
        raise _Wrong(f"a size with sides from 1 to {MAX_SIDE}" + (", the smaller one first" if found[3] else ""))
    return SizeRange(range(width, most_width + 1), range(height, most_height + 1), weight)


#: The keys of a rules file other than `base`, each with the function that reads its value.
KEYS: dict[str, Callable[[object], Any]] = {
    "size": _size,
    "pits": _pits,
    "walls": _whole(0, MAX_SIDE**2),
    "wumpuses": _whole(0, MAX_SIDE**2),
    "golds": _whole(0, MAX_SIDE**2),
    "arrows": _whole(0, MAX_STEPS),
    "home_in_corner": _flag,
    "facing": _facing,
    "gold_at_home": _flag,
    "pits_share": _flag,
    "arrow_range": _whole(1, MAX_SIDE),
    "impossible_is_illegal": _flag,
    "unknown_is_illegal": _flag,
    "score_action": _whole(-MAX_POINTS, 0),
    "score_arrow": _whole(-MAX_POINTS, 0),
    "score_gold": _whole(0, MAX_POINTS),
    "score_death": _whole(-MAX_POINTS, 0),
    **dict.fromkeys(["score_move", "score_take", "score_kill", "score_climb"], _whole(-MAX_POINTS, MAX_POINTS)),
    "max_steps": _whole(1, MAX_STEPS),
    "time_limit": _seconds,
    "game_time": _seconds,
    "solvable": _flag,
    "blind": _flag,
}
