"""Turns `Rules` back into text, for the rules line of a world file and for the heading of a command's output."""

import json
import re
from fractions import Fraction

from wumpus.formats.rules_file import KEYS
from wumpus.game.rules import PRESETS, Odds, Rules, contents
from wumpus.wording import counted

DEALING_KEYS = ("size", "pits", "walls")


def base_and_changes(rules: Rules) -> tuple[str, dict[str, str]]:
    """The closest preset, and the keys in which these rules differ from it, with their values in TOML."""

    def changed_keys(name: str) -> list[str]:
        return [key for key in KEYS if getattr(rules, key) != getattr(PRESETS[name], key)]

    if Fraction in (type(rules.pits), type(rules.walls)):
        base = "projog"  # Only this preset scales pits and walls with the cave's size. A rules file cannot say that.
    elif rules.name in PRESETS:
        base = rules.name
    else:
        base = min(PRESETS, key=lambda name: len(changed_keys(name)))
    return base, changes_between(PRESETS[base], rules)


def changes_between(old: Rules, new: Rules) -> dict[str, str]:
    """The keys in which the new rules differ, with their values in TOML. Values that TOML cannot hold are left out."""
    values = {key: value for key in KEYS if (value := getattr(new, key)) != getattr(old, key)}
    return {key: _toml(value) for key, value in values.items() if not isinstance(value, Fraction | None)}


def describe(rules: Rules, dealt: bool = True) -> str:
    """The rules in words. Unless worlds are `dealt`, size, pits and walls are left out: each world has its own."""
    base, changes = base_and_changes(rules)
    parts = [f"rules {rules.name}" + (f" ({base})" if base != rules.name else ""), *(_cave(rules) if dealt else ())]
    words = {"max_steps": "at most {} steps", "time_limit": "{} s a decision", "game_time": "{} s a game"}
    for key, value in changes.items():
        if key not in DEALING_KEYS:
            parts.append(key if value == "true" else words.get(key, key + " = {}").format(value.removesuffix(".0")))
    return ", ".join(parts)


def described_rules(heading: str) -> str | None:
    """Read the rules and seed from a heading that contains `describe`'s text. Return them in a world file's form."""
    found = re.search(rf"; rules [^,;]*?\b({'|'.join(PRESETS)})\)?(, [^;]*)?(?:; seed (\d+)|$)", heading.rstrip())
    if not found:
        return None
    table = {"base": found[1], "pits": "0"}  # without odds, agents are told the cave's own count
    for part in (found[2] or "").split(", "):
        part = re.sub("^pit odds ", "pits = ", re.sub(r"^at most (\d+) steps$", r"max_steps = \1", part))
        key, _, value = part.partition(" = ")
        if key in KEYS:
            table[key] = value or "true"
    return ", ".join(f"{key} = {value}" for key, value in (table | {"seed": found[3]}).items() if value)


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
    return [size, amount(rules.pits, held.pits, "pit"), *walls]


def _toml(value: object) -> str:
    if isinstance(value, tuple):
        weights = ", ".join(f'"{sizes}" = {sizes.weight}' for sizes in value)
        return f"{{ {weights} }}" if len(value) > 1 else f'"{value[0]}"'
    return json.dumps(value.chance if isinstance(value, Odds) else value)
