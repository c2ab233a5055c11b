"""Write, understand and compare Wumpus World agents, in Prolog or Python.

The names in `__all__` are the whole public interface. The modules inside this package are private.
"""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING as _TYPE_CHECKING

from wumpus.agents.agent import Agent
from wumpus.errors import WumpusError
from wumpus.game.rules import PublicRules, Rules
from wumpus.game.vocabulary import Action, Outcome, Percept
from wumpus.game.world import World

if _TYPE_CHECKING:
    from wumpus.api import compare, deal, evaluate, play
    from wumpus.evaluation.results import Comparison, Evaluation, Pair
    from wumpus.formats.rules_file import load_rules
    from wumpus.formats.world_file import parse_world, read_world
    from wumpus.workers.recording import GameResult, Step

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
_LAZY = ("formats.rules_file", "formats.world_file", "workers.recording", "evaluation.results", "api")

if not _TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module in _LAZY if name in __all__ else ():
            if found := getattr(_import_module(f"wumpus.{module}"), name, None):
                return found
        raise AttributeError(f"module 'wumpus' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
