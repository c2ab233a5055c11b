"""The languages in which an agent can be written: from a user's AGENT argument to a `Source`, and on to a `Player`."""

import os
import pickle
import shlex
import shutil
import sys
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from wumpus import paths
from wumpus.agents import Agent
from wumpus.errors import WumpusError
from wumpus.formats.text_file import UnreadableFile
from wumpus.host.cpp import CPP
from wumpus.host.faults import load_error
from wumpus.host.java import JAVA
from wumpus.host.language import Dialect, Language, Outline
from wumpus.host.pipe import PipePlayer
from wumpus.host.player import LogFiles, Player
from wumpus.host.prolog import PROLOG
from wumpus.host.python import PYTHON
from wumpus.host.source import BUNDLED, Source
from wumpus.wording import did_you_mean, listed, shorten

PREFIX = "cmd:"


def words_of(command: str) -> tuple[str, ...]:
    """Split a command into words, without a shell. Quotes group words. On Windows a backslash is part of a path."""
    try:
        words = shlex.split(command.replace("\\", "\\\\") if sys.platform == "win32" else command)
    except ValueError as error:
        raise WumpusError(f"The command `{shorten(command)}` cannot be read: {str(error).lower()}.") from None
    if not (words and words[0]) or "\0" in command:
        raise WumpusError("A command starts with the name of a program, as in `node agent.js`.")
    return tuple(words)


def files_named(words: tuple[str, ...], folder: Path) -> list[Path]:
    """Return the files inside this folder that the command's words name."""
    inside = [Path(os.path.normpath(word)) for word in words if not (Path(word).anchor or ".." in Path(word).parts)]
    return [folder / path for path in inside if os.path.isfile(folder / path)]  # noqa: PTH113 - a word may be too long


def _load_command(source: Source, logs: LogFiles) -> Player:
    words = list(source.command)
    if source.folder:
        os.chdir(source.folder)
    if source.sandbox and source.folder:
        for program in files_named(source.command[:1], source.folder):
            program.chmod(0o755)  # Neither a copied file nor a file from a zip is executable.
    if not shutil.which(words[0]):
        is_file = bool(files_named(source.command[:1], Path()))
        why = "is a file, but cannot be run as a program by that name" if is_file else "was not found"
        raise load_error(source.place(), f"the program did not start: `{shorten(words[0])}` {why}.")
    return PipePlayer(words, source, logs).load()


#: For agents that are run by `cmd:COMMAND`, or by an assignment's `command`.
COMMAND = Language(
    name="a command",
    suffix="",
    outlines=lambda paths: {},
    load=_load_command,
    runs_program=True,
)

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


@dataclass(frozen=True)
class PrologAgent:
    """A Prolog agent given as text, so that a script or a notebook's cell can hold one. Messages call it `name`."""

    text: str
    name: str = "agent.pl"


AgentLike = str | os.PathLike[str] | Agent | type[Agent] | PrologAgent


def find_agent(agent: AgentLike) -> Source:
    """A bundled name, `file.pl`, `file.py`, `file.py:ClassName`, `cmd:COMMAND`, or an `Agent` object or class."""
    if isinstance(agent, PrologAgent):
        (path := paths.scratch_folder() / "agent.pl").write_text(agent.text, "utf-8", "replace")
        return Source(agent.name, PROLOG.name, None, path, Path(agent.name))
    if not isinstance(agent, str | os.PathLike):
        return _from_object(agent)
    spec = os.fspath(agent)
    if spec.startswith(PREFIX):
        return Source(spec, COMMAND.name, spec, command=words_of(spec.removeprefix(PREFIX)))
    if "\n" in spec or ":-" in spec:
        raise WumpusError("This looks like Prolog, not a file's name. Give it as wumpus.PrologAgent(text).")
    if spec in BUNDLED:
        return replace(from_file(BUNDLED[spec]), name=spec, spec=spec)
    file, class_name = split_class_name(spec)
    path = Path(file)
    if os.path.isdir(path):  # noqa: PTH112 - Path.is_dir raises on a name that is too long
        raise WumpusError(f"{file}: this is a folder. Name an agent's file, or give the folder to `compare`.")
    if not os.path.lexists(path):
        if path.suffix:
            raise WumpusError(f"{file}: no such file.")
        files = [spec + each.suffix for each in LANGUAGES.values()]
        hint = did_you_mean(spec, [*BUNDLED, *filter(os.path.lexists, files)])
        raise WumpusError(f"`{spec}` is neither a file nor a bundled agent ({listed(BUNDLED, 'or')}).{hint}")
    return replace(from_file(path), name=spec, spec=spec, class_name=class_name)


def refuse_program(source: Source, command: str) -> None:
    """Raise an error if the agent is a separate program. Commands that must look inside an agent call this."""
    if not source.problem and language_of(source).runs_program:
        raise WumpusError(
            f"{source.name} is a program of its own, and `{command}` cannot look inside it. "
            "`wumpus run` shows what it writes to standard error at each step."
        )


def split_class_name(spec: str) -> tuple[str, str | None]:
    """Split `file.py:ClassName` into the file and the class name. Any other text is taken as only a file name."""
    file, _, class_name = spec.rpartition(":")
    language = language_of_file(Path(file))
    return (file, class_name) if language and language.has_classes and class_name.isidentifier() else (spec, None)


def from_file(path: Path) -> Source:
    if not (language := language_of_file(path)):
        suffixes = listed((f"{each.suffix} ({each.name})" for each in LANGUAGES.values()), "or")
        raise WumpusError(f"{path}: an agent's file must end in {suffixes}.")
    return Source(str(path), language.name, str(path), path.parent.resolve() / path.name, path)


def _from_object(agent: Agent | type[Agent]) -> Source:
    from wumpus.host.python.loading import pickled

    kind = agent if isinstance(agent, type) else type(agent)
    if not issubclass(kind, Agent):
        raise WumpusError(f"An agent is a name, a path or a wumpus.Agent, not a {kind.__name__}.")
    try:
        return Source(kind.__name__, PYTHON.name, pickled=pickled(agent))
    except (pickle.PicklingError, TypeError, AttributeError) as error:
        raise WumpusError(
            f"{kind.__name__} cannot be copied to the process that plays it: {error}. "
            "Create open files, locks and similar objects in reset(), not earlier."
        ) from None


def with_distinct_names(sources: list[Source]) -> list[Source]:
    """The same agents, with a number after any name that has been used before."""
    used: set[str] = set()
    distinct = []
    for source in sources:
        name, number = source.name, 1
        while name in used:
            number += 1
            name = f"{source.name} ({number})"
        used.add(name)
        distinct.append(replace(source, name=name))
    return distinct


def load_here(source: Source, logs: LogFiles) -> Player:
    """Load an agent, once its language's engine has started. This cannot be undone, so the parent never does it."""
    if source.path and not source.command:
        try:
            text = source.text()
        except UnreadableFile as error:
            raise load_error(source.place(), error.why) from None
        if not text.strip():
            raise load_error(source.place(), "the file is empty.")
        os.chdir(source.path.parent)
    return language_of(source).load(source, logs)
