"""Writing to the terminal. Control characters in file names and in an agent's output are escaped here."""

import errno
import json
import os
import re
import sys
import threading
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from time import perf_counter

import click

from wumpus.formats.rules_file import settings_of
from wumpus.game.dealing import Deal
from wumpus.game.rules import Rules
from wumpus.game.vocabulary import Square
from wumpus.game.world import cells
from wumpus.solver.problem import Problem
from wumpus.solver.solution import Solution, solution_of
from wumpus.wording import shorten

FORMAT = 1  # the format version in every JSON object
BAD_INPUT, INTERRUPTED = 2, 130  # exit statuses

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_COLOURS = {"H": "green", "G": "yellow", "W": "red", "P": "blue"}
_MOST_WARNINGS = 10


def plain(text: str) -> str:
    """The text, with its control characters written as escapes, so that a terminal does not act on them."""
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text)


def one_line(text: str) -> str:
    return plain(" ".join(text.split()))


def briefly(message: str, most: int, indent: str = "") -> str:
    """The start of a message, which may hold an error on each line."""
    lines = filter(None, map(one_line, message.splitlines()))
    return shorten(f"\n{indent}".join(lines), most)


def columns(err: bool = False) -> int | None:
    """The terminal's width, or None if the output goes to a file or a pipe."""
    stream = sys.stderr if err else sys.stdout
    if not (stream and stream.isatty()):
        return None
    try:
        width = os.get_terminal_size(stream.fileno()).columns
    except OSError:
        width = 0
    told = os.environ.get("COLUMNS", "")
    return (int(told) if told.isdecimal() else 0) or width or 80


def wrapped(text: str, margin: int = 0, err: bool = False) -> str:
    """Wrap a text that starts at column `margin` to the terminal's width. Lines that fit keep their spacing."""
    lines = plain(text).split("\n")
    if width := columns(err):
        room = width - margin
        lines = [piece for line in lines for piece in (broken(line, room) if len(line.expandtabs()) > room else [line])]
    return ("\n" + " " * margin).join(lines)


def say(text: str = "", colour: str | None = None, bold: bool = False, err: bool = False) -> None:
    """On a terminal, long lines are broken between words."""
    say_whole(wrapped(text, err=err), colour, bold, err)


def say_whole(text: str, colour: str | None = None, bold: bool = False, err: bool = False) -> None:
    """Print without breaking lines. This is for commands, which users copy, and for the rows of a table."""
    echo(click.style(plain(text), fg=colour, bold=bold or None), err=err)


def echo(text: str, nl: bool = True, err: bool = False) -> None:
    """Print the text. The command goes on if the pipe is closed, as after `| head`, or if writing fails."""
    try:
        click.echo(text, nl=nl, err=err)
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2 if err else 1)
        if error.errno not in (errno.EPIPE, errno.EIO) and not err:
            Output.failure = error


def note(text: str) -> None:
    say(text, err=True)


def warn(warnings: Iterable[str]) -> None:
    warnings = list(dict.fromkeys(warnings))
    for warning in warnings[:_MOST_WARNINGS]:
        say(f"warning: {warning}", "yellow", err=True)
    if len(warnings) > _MOST_WARNINGS:
        say(f"warning: and {len(warnings) - _MOST_WARNINGS:,} more", "yellow", err=True)


class Output:
    has_json = False
    failure: OSError | None = None
    rules: Rules | None = None  # those of the command's games, if it has games and they all have the same


def say_json(fields: Mapping[str, object]) -> None:
    """Print the command's one JSON object. A later error is printed only to standard error."""
    if not Output.has_json:
        Output.has_json = True
        echo(
            json.dumps({"format": FORMAT, **fields, **({} if set(fields) == {"error"} else what_was_run(Output.rules))})
        )


def what_was_run(rules: Rules | None) -> dict[str, object]:
    return {"settings": rules and settings_of(rules), "version": release()}


@cache
def release() -> str:
    from importlib.metadata import version

    return version("wumpus-world")


def draw(deal: Deal, indent: str) -> None:
    draw_cells(cells(deal.world), indent, deal.corner)


def draw_cells(rows: list[list[str]], indent: str, corner: Square) -> None:
    """Draw a map, north first. `corner` is the name of its square at the bottom left."""
    xs = [str(corner[0] + across) for across in range(len(rows[0]))]
    ys = [str(corner[1] + up) for up in reversed(range(len(rows)))]
    width, margin = max(2, *map(len, xs), *(len(cell) for row in rows for cell in row)), max(map(len, ys))
    for y, row in zip(ys, rows, strict=True):
        styled = [
            click.style(cell, fg=_COLOURS.get(cell[0]), bold=cell != ".") + " " * (width - len(cell)) for cell in row
        ]
        echo(f"{indent}{y:>{margin}} | {' '.join(styled).rstrip()}")
    echo(f"{indent}{'':{margin}}   {' '.join(x.ljust(width) for x in xs).rstrip()}")


_UNBROKEN = (
    r"`[^`]*`",  # a command, or code
    r"[(\[]-?\d+, -?\d+[)\]]",  # a square
    r"(?<= )% ",  # the start of a proof's comment
)
_LEAD = re.compile("[ │]*([├└]─ )?")  # an indent, or the branches of a proof
_BELOW_BRANCH = {"├─ ": "│    ", "└─ ": "     "}


def broken(line: str, room: int) -> Iterator[str]:
    """Each piece keeps the line's indent. A word that is longer than `room` is not broken."""
    line = line.expandtabs()
    lead = _LEAD.match(line)
    assert lead
    indent = lead[0].replace(lead[1], _BELOW_BRANCH[lead[1]]) if lead[1] else lead[0]
    given = [re.escape(word) for word in sys.argv[1:] if " " in word.strip()]  # such as a path with a space
    word = "|".join([*given, *_UNBROKEN, "[^ ]"])
    piece = lead[0]
    for number, (gap, text) in enumerate(re.findall(f"( *)((?:{word})+)", line[lead.end() :].rstrip())):
        if number and len(piece + gap + text) > room:
            yield piece
            piece = indent + text
        else:
            piece += gap + text
    yield piece


def solved(problem: Problem) -> Solution:
    """The length of the search is not known beforehand, so progress is shown as the number of beliefs seen so far."""
    solution, is_done, started = solution_of(problem), threading.Event(), perf_counter()

    def show_progress() -> None:
        if is_done.wait(1):
            return
        note("Solving the game. That takes up to a minute or two, and is done once for these rules.")
        while not is_done.wait(0.5 if sys.stderr.isatty() else 10):
            seen = f"{solution.beliefs_seen:,} beliefs in {perf_counter() - started:.0f} s"
            echo(f"\r{seen}" if sys.stderr.isatty() else seen, nl=not sys.stderr.isatty(), err=True)
        echo("\r" + " " * 40 + "\r" if sys.stderr.isatty() else "", nl=False, err=True)

    reporter = threading.Thread(target=show_progress, daemon=True)
    reporter.start()
    try:
        solution.optimum()
    finally:
        is_done.set()
        reporter.join()
    return solution
