"""Prolog, as a language for agents. Only a worker may import the bridge, since that starts SWI-Prolog."""

import re

from wumpus import paths
from wumpus.agents.faults import load_error
from wumpus.agents.language import Language
from wumpus.agents.outline import dialect_of
from wumpus.agents.player import LogFiles, Player
from wumpus.agents.prolog.file_names import path_for_prolog
from wumpus.agents.prolog.installing import installed_files, missing_prolog, swipl_word
from wumpus.agents.prolog.outline import prolog_outlines
from wumpus.agents.source import Source


def _start_engine() -> None:
    from wumpus.agents.prolog import bridge

    bridge.load_harness("harness.pl")


def _load(source: Source, logs: LogFiles) -> Player:
    from wumpus.agents.prolog.player import PrologPlayer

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
