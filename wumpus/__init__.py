"""Write, understand and compare Wumpus World agents, in Prolog or Python.

The names in `__all__` are the whole public interface. The modules inside this package are private.
"""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING as _TYPE_CHECKING

from wumpus.agents.agent import Agent
from wumpus.cave.rules import PublicRules, Rules
from wumpus.cave.words import Action, Outcome, Percept
from wumpus.cave.world import World
from wumpus.errors import WumpusError

if _TYPE_CHECKING:
    from wumpus.api import compare, deal, evaluate, play
    from wumpus.arena.records import GameResult, Step
    from wumpus.arena.results import Comparison, Evaluation, Pair
    from wumpus.cave.settings import load_rules
    from wumpus.cave.world_file import parse_world, read_world

__all__ = [
    "Action",
    "Agent",
    "Comparison",
    "Evaluation",
    "GameResult",
    "Outcome",
    "Pair",
    "Percept",
    "PublicRules",
    "Rules",
    "Step",
    "World",
    "WumpusError",
    "compare",
    "deal",
    "evaluate",
    "load_rules",
    "parse_world",
    "play",
    "read_world",
]

# Every worker imports this package, and needs none of these modules. So they wait until they are asked for.
_LAZY = ("cave.settings", "cave.world_file", "arena.records", "arena.results", "api")

if not _TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module in _LAZY if name in __all__ else ():
            if found := getattr(_import_module(f"wumpus.{module}"), name, None):
                return found
        raise AttributeError(f"module 'wumpus' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
