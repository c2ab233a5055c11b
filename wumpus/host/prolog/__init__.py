"""Prolog, as a language for agents. Only a worker may import the bridge, since that starts SWI-Prolog."""

import re
from dataclasses import asdict
from typing import Any

from wumpus import paths
from wumpus.game.rules import PublicRules
from wumpus.host.faults import load_error
from wumpus.host.language import Language, dialect_of
from wumpus.host.player import LogFiles, Player
from wumpus.host.prolog.installing import installed_files, missing_prolog, path_for_prolog, swipl_word
from wumpus.host.prolog.outline import prolog_outlines
from wumpus.host.source import Source


def rule_pairs(rules: PublicRules) -> list[Any]:
    told = [(name, value) for name, value in asdict(rules).items() if value is not None]
    return [[name, str(value).lower() if isinstance(value, bool) else value] for name, value in told]


def seed_number(seed: int) -> int:
    return seed % 2**31  # a C long may have only 32 bits


def _start_engine() -> None:
    from wumpus.host.prolog import bridge

    bridge.load_harness("harness.pl")


def _load(source: Source, logs: LogFiles) -> Player:
    from wumpus.host.prolog.player import PrologPlayer

    if source.spec is None and re.fullmatch(r"[^\n%]+\.pl", name := source.text().strip()):
        raise load_error(
            source.place(),
            f"PrologAgent takes Prolog text, not a file's name. Give a file by its path: wumpus.play({name!r})",
        )
    return PrologPlayer(source, logs)


def _toplevel() -> list[str]:
    harness = str(paths.PROLOG / "harness" / "debugger.pl")
    return [swipl_word(), "-q", "-f", "none", "-g", "wumpus_debugger:start", harness, "--"]


PROLOG = Language(
    name="Prolog",
    suffix=".pl",
    outlines=prolog_outlines,
    dialect=lambda _, outline: dialect_of(outline.defines | outline.loaded_definitions),
    start_engine=_start_engine,
    engine_failure=missing_prolog,
    engine_files=installed_files,
    engine_path=path_for_prolog,
    load=_load,
    toplevel=_toplevel,
    has_proofs=True,
    shares_definitions=True,
)
