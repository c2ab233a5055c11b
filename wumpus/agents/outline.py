"""What a file defines and loads, found by parsing it.

The choice of rules and the search of a class folder come before any agent runs, so they cannot wait for a worker.
"""

import ast
import warnings
from collections.abc import Iterable
from contextlib import suppress
from enum import Enum
from pathlib import Path
from typing import NamedTuple

from wumpus.agents.source import BUNDLED, LANGUAGES, MAX_FILE_BYTES, PROLOG, Source
from wumpus.formats.text_file import UnreadableFile, read_text

_COURSE_DECIDERS = ("getAction", "Process", "PyAgent_Process")
_MOST_LINES = 5000  # of a file with syntax errors

Dialect = Enum("Dialect", ["OURS", "COURSE"])

# The first set that a file defines in full decides.
_ENTRY_POINTS = (
    (Dialect.OURS, {"reset_agent_state/0", "process/2"}),
    (Dialect.COURSE, {"run_agent/2"}),
    (Dialect.OURS, {"reset_agent_state/0"}),
    (Dialect.OURS, {"process/2"}),
    (Dialect.COURSE, {"init_agent/0"}),
    (Dialect.OURS, {"wumpus.Agent"}),
    (Dialect.COURSE, {"MyAI"}),
    (Dialect.COURSE, {"PyAgent_Process"}),
    (Dialect.COURSE, {"Agent.Process"}),
)


class Outline(NamedTuple):
    """Of a file with syntax errors, it has what could be parsed."""

    path: Path
    defines: frozenset[str] = frozenset()  # name/arity; or function, Class, Class.method, and wumpus.Agent
    loads: frozenset[str] = frozenset()  # the stems of files
    loaded_definitions: frozenset[str] = frozenset()  # what the Prolog files that it loads define
    loaded_files: frozenset[Path] = frozenset()  # those files
    is_broken: bool = False
    calls: frozenset[str] = frozenset()  # the predicates that it may call
    bases: frozenset[str] = frozenset()  # the classes that its classes derive from
    is_stub: bool = False  # a course agent that only ever gives one fixed answer

    @property
    def language(self) -> str:
        return LANGUAGES[self.path.suffix.lower()]

    @property
    def dialect(self) -> Dialect | None:
        """None for a file without an agent."""
        return _dialect(self.defines)

    def uses(self, other: "Outline") -> bool:
        return other.language == self.language and other.path != self.path and other.path.stem in self.loads


def outlines(paths: Iterable[Path]) -> dict[Path, Outline]:
    found, prolog = {path: Outline(path) for path in paths}, {}
    for path, blank in found.items():
        with suppress(UnreadableFile):  # loading will say what is wrong
            text = read_text(path, "agent file", MAX_FILE_BYTES)
            if blank.language == PROLOG:
                prolog[path] = text
            else:
                found[path] = _python_outline(path, text)
    if prolog:
        from wumpus.agents.prolog.reader import read_items

        found |= {path: _prolog_outline(path, items) for path, items in read_items(prolog).items()}
    return found


def course_agents(sources: Iterable[Source]) -> list[Source]:
    """Those that were written for UC Irvine's or Holder's simulator."""
    files = [(s, s.path) for s in sources if s.path and not s.problem and s.path not in BUNDLED.values()]
    found = outlines(path for _, path in files)
    return [source for source, path in files if _dialect_of(source, found[path]) is Dialect.COURSE]


def _dialect_of(source: Source, outline: Outline) -> Dialect | None:
    if outline.language == PROLOG:
        return _dialect(outline.defines | outline.loaded_definitions)
    if {f"{source.class_name}.getAction", f"{source.class_name}.Process"} & outline.defines:
        return Dialect.COURSE
    siblings = outlines(outline.path.with_stem(stem) for stem in outline.loads if not outline.dialect)
    return _dialect(outline.defines.union(*(sibling.defines for sibling in siblings.values())))


def _dialect(defined: frozenset[str]) -> Dialect | None:
    return next((dialect for dialect, names in _ENTRY_POINTS if names <= defined), None)


def _prolog_outline(path: Path, items: list[list[str]]) -> Outline:
    def names(kind: str, own: bool) -> frozenset[str]:
        return frozenset(n for file, k, n in items if k == kind and (file == path.absolute().as_posix()) == own)

    files = frozenset(Path(file) for file, _, _ in items)
    return Outline(
        path,
        names("defines", True),
        names("loads", True),
        names("defines", False),
        files,
        bool(names("unreadable", True)),
        names("calls", True),
    )


def _parsed(text: str) -> ast.Module | None:
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError), warnings.catch_warnings(action="ignore"):
        return ast.parse(text)
    return None


def _parsed_by_line(text: str) -> ast.Module:
    """The imports and headers that can be parsed on their own. An indented function joins the last class."""
    body: list[ast.stmt] = []
    for line in text.splitlines()[:_MOST_LINES]:
        if tree := _parsed(line.strip()) or _parsed(line.strip() + "\n pass"):
            classes = [node for node in body if isinstance(node, ast.ClassDef)] if line[:1].isspace() else []
            (classes[-1].body if classes else body).extend(tree.body)
    return ast.Module(body, [])


def _python_outline(path: Path, text: str) -> Outline:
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
            if "wumpus" in loads and own_bases and ("process" in methods or "Agent" in own_bases or "bundled" in loads):
                defines.add("wumpus.Agent")
    deciders = [node for node in nodes if isinstance(node, ast.FunctionDef) and node.name in _COURSE_DECIDERS]
    is_stub = bool(tree and deciders) and all(map(_gives_one_answer, deciders))
    return Outline(path, frozenset(defines), loads, is_broken=not tree, bases=frozenset(bases), is_stub=is_stub)


def _gives_one_answer(function: ast.FunctionDef) -> bool:
    first = next((each for each in function.body if not isinstance(each, ast.Expr | ast.Pass)), None)
    return first is None or (isinstance(first, ast.Return) and isinstance(first.value, ast.Attribute | ast.Constant))
