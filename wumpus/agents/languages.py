"""The languages in which an agent can be written, and functions that consult the language of an agent or a file."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from wumpus.agents.compiled.cpp import CPP
from wumpus.agents.compiled.java import JAVA
from wumpus.agents.language import Language
from wumpus.agents.outline import Dialect, Outline
from wumpus.agents.pipe.command import COMMAND
from wumpus.agents.prolog.language import PROLOG
from wumpus.agents.python.language import PYTHON
from wumpus.agents.source import Source

LANGUAGES = {language.name: language for language in (PROLOG, PYTHON, JAVA, CPP)}

_BY_SUFFIX = {language.suffix: language for language in LANGUAGES.values()}


def language_of(source: Source) -> Language:
    return COMMAND if source.command else LANGUAGES[source.language]


def language_of_file(path: Path) -> Language | None:
    return _BY_SUFFIX.get(path.suffix.lower())


def is_code(path: Path) -> bool:
    return language_of_file(path) is not None


def has_proofs(source: Source) -> bool:
    return not source.problem and language_of(source).has_proofs


def for_engine(source: Source) -> Source:
    """The same agent, at a path that its engine can open."""
    return replace(source, path=source.path and language_of(source).engine_path(source.path))


def engine_files() -> list[Path]:
    return [path for language in LANGUAGES.values() for path in language.engine_files()]


def outlines(paths: Iterable[Path]) -> dict[Path, Outline]:
    """Outline each code file. A file that cannot be read gets an empty outline, and loading it will report why."""
    languages = {path: language for path in paths if (language := language_of_file(path))}
    found = {path: Outline(path, language.name) for path, language in languages.items()}
    for language in dict.fromkeys(languages.values()):
        found |= language.outlines([path for path in languages if languages[path] is language])
    return found


def course_agents(sources: Iterable[Source]) -> list[Source]:
    """Select the agents that were written for UC Irvine's or Holder's simulator."""
    own = [each for each in sources if not (each.problem or each.is_bundled or each.command)]
    files = [(each, each.path) for each in own if each.path]
    found = outlines(path for _, path in files)
    return [source for source, path in files if language_of(source).dialect(source, found[path]) is Dialect.COURSE]
