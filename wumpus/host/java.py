"""Java, as a language for agents: UC Irvine's `MyAI`, and a `GameController` of the Java original."""

import re
from pathlib import Path
from typing import NamedTuple

from wumpus.errors import WumpusError
from wumpus.game.vocabulary import Action
from wumpus.host.building import Compiler, Part, bare_code, built, defines_decider, is_starter, may_use, own_part
from wumpus.host.faults import load_error
from wumpus.host.language import Language, Outline, readable_texts
from wumpus.host.pipe import DRIVER_EVENTS, PipePlayer
from wumpus.host.player import LogFiles, Player
from wumpus.host.source import Source

_JAVAC = Compiler(
    "javac",
    "Java",
    {
        "linux": "sudo apt-get install default-jdk-headless",
        "fedora": "sudo dnf install java-latest-openjdk-devel",
        "darwin": "brew install --cask temurin",
        "win32": "winget install Microsoft.OpenJDK.21",
    },
)
_QUICK_START = ("-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData", "-Xmx640m")
_IRVINE_STAND_INS = ("Agent",)
_CONTROLLER_STAND_INS = (
    "org.projog.wumpus.GameController",
    "org.projog.wumpus.model.Action",
    "org.projog.wumpus.model.Percept",
)


class _File(NamedTuple):
    path: Path
    text: str
    code: str
    package: str  # the package's name and a dot; empty for the default package
    types: list[str]  # the names of the top-level types, with the public type first
    words: frozenset[str]

    @property
    def full_names(self) -> set[str]:
        return {self.package + name for name in self.types}


def _parsed(path: Path, text: str) -> _File:
    code, depth, outside = bare_code(text), 0, []
    for piece in re.split(r"([{}])", code):
        depth += (piece == "{") - (piece == "}")
        if depth == 0:
            outside.append(piece)
    kinds = r"(\bpublic\s[\w\s]{0,40}?)?\b(?:class|interface|enum|record)\s+(\w+)"
    types = sorted(re.findall(kinds, " ".join(outside)), key=lambda found: not found[0])
    package = re.search(r"\bpackage\s+(\w+(?:\.\w+)*)\s*;", code)
    words = frozenset(re.findall(r"\w+", code))
    return _File(path, text, code, f"{package[1]}." if package else "", [name for _, name in types], words)


def _read(paths: list[Path]) -> list[_File]:
    return [_parsed(path, text) for path, text in readable_texts(paths).items()]


def _outline(file: _File) -> Outline:
    defines = set(file.types)
    if "MyAI" in defines and "getAction" not in file.words and "Percept" in file.words:
        defines.remove("MyAI")  # This class is a GameController that happens to be called MyAI.
    if re.search(r"\bimplements\s[^{]{0,200}\bGameController\b", file.code):
        defines.add("GameController.process")
    if defines_decider(file.code):
        defines.add("getAction")
    return Outline(
        file.path,
        "Java",
        frozenset(defines),
        file.words.difference(file.types),
        is_broken=file.code.count("{") != file.code.count("}") or (file.path.stem == "MyAI" and not file.types),
        bases=frozenset(re.findall(r"\bextends\s+(\w+)", file.code)),
        is_starter=is_starter(file.code),
    )


def _needed_files(source: Source, agent: _File) -> list[_File]:
    """Return the agent's file, and the files that define the types it uses, directly or indirectly.

    Each type is looked for in the package of the file that uses it, and in the packages which that file imports.
    """
    depth = agent.package.count(".")
    root = agent.path.parents[min(depth, len(agent.path.parents) - 1)]
    files, defined, folders = [agent], agent.full_names, dict[Path, list[_File]]()
    for file in files:
        imports = [name.split(".") for name in re.findall(r"\bimport\s+(?:static\s+)?([\w.]+)", file.code)]
        imported = [root.joinpath(*parts[:end]) for parts in imports for end in range(1, len(parts) + 1)]
        for folder in dict.fromkeys([file.path.parent, *imported]):
            if folder not in folders:
                found = _read([path for path in sorted(folder.glob("*.java")) if may_use(source, path)])
                folders[folder] = sorted(found, key=lambda each: each.path.stem not in each.types)
            for other in folders[folder]:
                if file.words.intersection(other.types) and not other.full_names & defined:
                    files.append(other)
                    defined |= other.full_names
    return files


def _load(source: Source, logs: LogFiles) -> Player:
    assert source.path
    agent = _parsed(source.path, source.text())
    files = _needed_files(source, agent)
    is_irvine = "MyAI" in _outline(agent).defines
    if not agent.types or not (is_irvine or any("GameController" in file.words for file in files)):
        raise load_error(source.place(), "this file has no class MyAI, and no class that implements GameController.")

    # A public class must be in a file of the same name, but a download may have renamed the file.
    parts = {f"{file.package}{file.types[0]}".replace(".", "/") + ".java": Part(file.text, file.path) for file in files}
    for name in _IRVINE_STAND_INS if is_irvine else _CONTROLLER_STAND_INS:
        if not any(name in file.full_names for file in files):
            parts[name.replace(".", "/") + ".java"] = own_part(f"java_files/{name.rpartition('.')[2]}.java")
    parts["wumpusdriver/WumpusDriver.java"] = own_part("java_files/WumpusDriver.java")
    javac = _JAVAC.path().resolve()

    def command(folder: Path, result: Path) -> list[str]:
        options = [f"-J{option}" for option in (*_QUICK_START, "-Duser.language=en")]
        options += ["-encoding", "UTF-8", "-proc:none", "-nowarn", "-cp", str(folder), "-d", str(result)]
        return [str(javac), *options, *(str(folder / name) for name in parts)]

    classes = str(built(source, logs, parts, command))
    name, decider = ("MyAI", "getAction") if is_irvine else (agent.types[0], "process")
    words = [str(javac.with_stem("java")), *_QUICK_START, "-Djava.awt.headless=true", "-cp", classes]
    words += ["wumpusdriver.WumpusDriver", classes, agent.package + name, decider]
    shown = {f"{file.types[0]}.java": source.place(str(file.path)).file for file in files}
    return PipePlayer(words, source, logs, DRIVER_EVENTS, [action.name for action in Action], shown).load()


def _installed_files() -> list[Path]:
    """The JDK, and the settings that Linux distributions keep apart from it."""
    try:
        home = _JAVAC.path().resolve().parents[1]
    except WumpusError:
        return []
    return [*([home] if (home / "release").is_file() else []), *Path("/etc").glob("java*")]


JAVA = Language(
    name="Java",
    suffix=".java",
    outlines=lambda paths: {file.path: _outline(file) for file in _read(paths)},
    start_engine=_JAVAC.path,
    engine_files=_installed_files,
    load=_load,
    runs_program=True,
)
