"""Python, as a language for agents, and outlines of its files, by Python's own parser."""

import ast
import warnings
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from wumpus.host.language import Dialect, Language, Outline, dialect_of, readable_texts
from wumpus.host.player import LogFiles, Player
from wumpus.host.source import Source

_COURSE_DECIDERS = ("getAction", "Process", "PyAgent_Process")
_MOST_LINES = 5000  # the number of lines that are parsed in a file with syntax errors


def python_outlines(paths: Iterable[Path]) -> dict[Path, Outline]:
    return {path: _outline(path, text) for path, text in readable_texts(paths).items()}


def python_dialect(source: Source, outline: Outline) -> Dialect | None:
    """Return the simulator that the agent was written for.

    A file without an entry point may import one from a neighbouring file.
    """
    if {f"{source.class_name}.getAction", f"{source.class_name}.Process"} & outline.defines:
        return Dialect.COURSE
    siblings = python_outlines(outline.path.with_stem(stem) for stem in outline.loads if not outline.dialect)
    return dialect_of(outline.defines.union(*(sibling.defines for sibling in siblings.values())))


def _parsed(text: str) -> ast.Module | None:
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError), warnings.catch_warnings(action="ignore"):
        return ast.parse(text)
    return None


def _parsed_by_line(text: str) -> ast.Module:
    """Parse each line separately, to recover the imports and the headers of definitions from a broken file.

    An indented function is added to the latest class.
    """
    body: list[ast.stmt] = []
    for line in text.splitlines()[:_MOST_LINES]:
        if tree := _parsed(line.strip()) or _parsed(line.strip() + "\n pass"):
            classes = [node for node in body if isinstance(node, ast.ClassDef)] if line[:1].isspace() else []
            (classes[-1].body if classes else body).extend(tree.body)
    return ast.Module(body, [])


def _outline(path: Path, text: str) -> Outline:
    tree = _parsed(text)
    nodes = list(ast.walk(tree or _parsed_by_line(text)))
    imported = [alias.name for node in nodes if isinstance(node, ast.Import | ast.ImportFrom) for alias in node.names]
    imported += [node.module for node in nodes if isinstance(node, ast.ImportFrom) and node.module]
    loads = frozenset(part for name in imported for part in name.split(".") if part.isidentifier())
    defines = {node.name for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef)}
    bases: set[str] = set()
    for node in nodes:
        if isinstance(node, ast.ClassDef):
            methods = {each.name for each in node.body if isinstance(each, ast.FunctionDef)}
            defines |= {f"{node.name}.{method}" for method in methods}
            own_bases = {getattr(base, "attr", None) or getattr(base, "id", "") for base in node.bases}
            bases |= own_bases
            if "wumpus" in loads and own_bases and ("process" in methods or "Agent" in own_bases or "agents" in loads):
                defines.add("wumpus.Agent")
    deciders = [node for node in nodes if isinstance(node, ast.FunctionDef) and node.name in _COURSE_DECIDERS]
    is_starter = bool(tree and deciders) and all(_only_climbs(each) or _obeys_keyboard(each) for each in deciders)
    return Outline(
        path, "Python", frozenset(defines), loads, is_broken=not tree, bases=frozenset(bases), is_starter=is_starter
    )


def _only_climbs(function: ast.FunctionDef) -> bool:
    first = next((each for each in function.body if not isinstance(each, ast.Expr | ast.Pass)), None)
    return isinstance(first, ast.Return) and isinstance(first.value, ast.Attribute) and first.value.attr == "CLIMB"


def _obeys_keyboard(function: ast.FunctionDef) -> bool:
    """Whether it uses what is typed, and never looks for the gold. Other agents call `input` only to pause."""
    nodes = list(ast.walk(function))
    pauses = [node.value for node in nodes if isinstance(node, ast.Expr)]
    calls = [ast.unparse(node.func) for node in nodes if isinstance(node, ast.Call) and node not in pauses]
    return "input" in calls and not any("glitter" in ast.unparse(each) for each in function.body)


def _load(source: Source, logs: LogFiles) -> Player:
    from wumpus.host.python.player import PythonPlayer  # Only a worker needs it.

    return PythonPlayer(source, logs)


PYTHON = Language(
    name="Python",
    suffix=".py",
    outlines=python_outlines,
    dialect=python_dialect,
    load=_load,
    can_fork=True,
    has_classes=True,
)
