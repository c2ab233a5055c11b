"""C++, as a language for agents: UC Irvine's `MyAI`."""

import os
import re
import sys
from collections.abc import Iterable
from pathlib import Path

from wumpus.errors import WumpusError
from wumpus.host.building import (
    Compiler,
    Part,
    bare_code,
    built,
    defines_decider,
    defines_get_action,
    is_starter,
    may_use,
    own_part,
    without_comments,
)
from wumpus.host.language import Language, Outline, readable_texts
from wumpus.host.pipe import DRIVER_EVENTS, PipePlayer
from wumpus.host.player import LogFiles, Player
from wumpus.host.source import Source

_GXX = Compiler(
    "g++",
    "C++",
    {"linux": "sudo apt-get install g++", "fedora": "sudo dnf install gcc-c++", "darwin": "xcode-select --install"},
)
_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*"([^"\n]{1,200})"', re.MULTILINE)
_MAIN = re.compile(r"\bmain\s*\(")
_OF_THE_SHELL = ("World.cpp", "Main.cpp")
# From version 13, GCC makes a function that lacks its `return` crash. Earlier versions refuse the option against that
# on the command line, but ignore it in a pragma.
_NO_TRAPS = '#pragma GCC optimize("no-unreachable-traps")\n'


def _included(path: Path, text: str) -> list[Path]:
    return [Path(os.path.normpath(path.parent / name)) for name in _INCLUDE.findall(without_comments(text))]


def _outline(path: Path, text: str) -> Outline:
    code, included = bare_code(text), _included(path, text)
    is_named = path.stem == "MyAI"
    if is_named and not defines_get_action(code):  # All the work may be in the header.
        code += "".join(map(bare_code, readable_texts([path.with_suffix(".hpp")]).values()))
    is_agent = defines_get_action(code) and re.search(r"\bMyAI\s*::\s*getAction\b|\b(class|struct)\s+MyAI\b", code)
    return Outline(
        path,
        "C++",
        frozenset(["MyAI"] if is_agent else ["getAction"] if defines_decider(code) else []),
        frozenset(each.stem for each in included) - {path.stem},
        is_broken=code.count("{") != code.count("}") or (is_named and not is_agent),
        is_starter=is_starter(code),
    )


def _needed_files(source: Source, agent: Path) -> tuple[dict[Path, str], list[Path]]:
    """Return the texts of all the agent's files, and the list of helper files that must be compiled separately."""

    def read(paths: Iterable[Path]) -> dict[Path, str]:
        return readable_texts(path for path in paths if os.path.isfile(path) and may_use(source, path))  # noqa: PTH113

    def is_helper(path: Path, text: str) -> bool:
        """Whether the file includes one of the agent's headers, and is neither a program nor a rival agent."""
        headers = {each for each in included if each.stem != "Agent" or path.stem == "Agent"}
        code = bare_code(text)
        is_rival = _MAIN.search(code) or (defines_get_action(code) and has_decider) or path.name in _OF_THE_SHELL
        return bool(headers.intersection(_included(path, text))) and not is_rival

    texts, included = {agent: source.text()}, set[Path]()
    has_decider, new = defines_get_action(bare_code(texts[agent])), dict(texts)
    while new:
        included |= {each for path, text in new.items() for each in _included(path, text)}
        if not (new := read(sorted(included - texts.keys()))):
            beside = read(sorted({file for path in texts for file in path.parent.glob("*.cpp")} - texts.keys()))
            new = {path: text for path, text in beside.items() if is_helper(path, text)}
        texts |= new
    return texts, [path for path in texts if path != agent and path not in included]


def _require_compiler() -> None:
    if sys.platform == "win32":
        raise WumpusError("An agent in C++ cannot run directly on Windows. Use WSL, which `wsl --install` installs.")
    _GXX.path()


def _load(source: Source, logs: LogFiles) -> Player:
    assert source.path
    texts, helpers = _needed_files(source, source.path)
    root = os.path.commonpath([path.parent for path in texts])
    names = {path: f"agent/{path.relative_to(root)}" for path in texts}
    parts = {names[path]: Part(text, path) for path, text in texts.items()}
    parts |= {f"driver/{name}": own_part(f"cpp_files/{name}") for name in ("Agent.hpp", "calls.cpp", "driver.cpp")}
    parts["driver/whole.cpp"] = Part(f'#include "../{names[source.path]}"\n#include "calls.cpp"\n')
    parts["driver/no_traps.hpp"] = Part(_NO_TRAPS)
    units = ["driver/whole.cpp", "driver/driver.cpp", *(names[path] for path in helpers)]

    def command(folder: Path, result: Path) -> list[str]:
        """The build is not optimised, because optimising turns a slip such as a missing `return` into a crash."""
        options = ["-std=gnu++14", "-w", "-pipe", "-pthread", "-I", str(folder / "driver"), "-o", str(result / "agent")]
        options += ["-include", str(folder / "driver" / "no_traps.hpp")]
        return [str(_GXX.path()), *options, *(str(folder / unit) for unit in units)]

    return PipePlayer([str(built(source, logs, parts, command) / "agent")], source, logs, DRIVER_EVENTS).load()


CPP = Language(
    name="C++",
    suffix=".cpp",
    outlines=lambda paths: {path: _outline(path, text) for path, text in readable_texts(paths).items()},
    start_engine=_require_compiler,
    load=_load,
    runs_program=True,
)
