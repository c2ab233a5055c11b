"""Write, understand and compare Wumpus World agents, in Prolog or Python.

The names in `__all__` are the whole public interface. The modules inside this package are private.
"""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING as _TYPE_CHECKING

from wumpus.agents import Agent
from wumpus.errors import Unavailable, WumpusError
from wumpus.game.rules import PublicRules, Rules
from wumpus.game.vocabulary import Action, Outcome, Percept
from wumpus.game.world import World

if _TYPE_CHECKING:
    from wumpus.api import Game, check, compare, deal, evaluate, play, save, verify, why
    from wumpus.formats.rules_file import load_rules
    from wumpus.formats.world_file import parse_world, read_world
    from wumpus.host.languages import PrologAgent
    from wumpus.playing.recording import GameResult, Step
    from wumpus.playing.results import Comparison, Evaluation, Pair
    from wumpus.tutor.claims import Verification
    from wumpus.tutor.findings import Finding
    from wumpus.tutor.why import Explanation

__all__ = [
    "Action",
    "Agent",
    "Comparison",
    "Evaluation",
    "Explanation",
    "Finding",
    "Game",
    "GameResult",
    "Outcome",
    "Pair",
    "Percept",
    "PrologAgent",
    "PublicRules",
    "Rules",
    "Step",
    "Unavailable",
    "Verification",
    "World",
    "WumpusError",
    "check",
    "compare",
    "deal",
    "evaluate",
    "load_rules",
    "parse_world",
    "play",
    "read_world",
    "save",
    "verify",
    "why",
]

# Every worker imports this package, but needs none of these modules. So each is imported only on first use.
_LAZY = {
    "host.languages": ["PrologAgent"],
    "api": ["Game", "check", "compare", "deal", "evaluate", "play", "save", "verify", "why"],
    "tutor.claims": ["Verification"],
    "playing.results": ["Comparison", "Evaluation", "Pair"],
    "formats.rules_file": ["load_rules"],
    "formats.world_file": ["parse_world", "read_world"],
    "tutor.findings": ["Finding"],
    "tutor.why": ["Explanation"],
    "playing.recording": ["GameResult", "Step"],
}


if not _TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        for module, names in _LAZY.items():
            if name in names:
                return getattr(_import_module(f"wumpus.{module}"), name)
        raise AttributeError(f"module 'wumpus' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
