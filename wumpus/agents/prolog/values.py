"""The rules and the seed, converted to the values that are passed to Prolog."""

from dataclasses import asdict
from typing import Any

from wumpus.game.rules import PublicRules


def rule_pairs(rules: PublicRules) -> list[Any]:
    told = [(name, value) for name, value in asdict(rules).items() if value is not None]
    return [[name, str(value).lower() if isinstance(value, bool) else value] for name, value in told]


def seed_number(seed: int) -> int:
    return seed % 2**31  # a C long may have only 32 bits
