"""Writing to the terminal. File names and agents' words pass through here, and stay text."""

import json
import re
from collections.abc import Iterable, Mapping

import click

from wumpus.game.world import World, cells

FORMAT = 1  # of every JSON object
BAD_INPUT, INTERRUPTED = 2, 130  # exit statuses

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_COLOURS = {"H": "green", "G": "yellow", "W": "red", "P": "blue"}
_MOST_WARNINGS = 10


def plain(text: str) -> str:
    """The text, with anything that a terminal would obey written out as an escape."""
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text)


def one_line(text: str) -> str:
    return plain(" ".join(text.split()))


def say(text: str = "", colour: str | None = None, bold: bool = False, err: bool = False) -> None:
    click.secho(plain(text), fg=colour, bold=bold or None, err=err)


def warn(warnings: Iterable[str]) -> None:
    warnings = list(dict.fromkeys(warnings))
    for warning in warnings[:_MOST_WARNINGS]:
        say(f"warning: {warning}", "yellow", err=True)
    if len(warnings) > _MOST_WARNINGS:
        say(f"warning: and {len(warnings) - _MOST_WARNINGS:,} more", "yellow", err=True)


class _Output:
    has_json = False


def say_json(fields: Mapping[str, object]) -> None:
    """Print the command's one JSON object. An error that comes after it goes to standard error alone."""
    if not _Output.has_json:
        _Output.has_json = True
        click.echo(json.dumps({"format": FORMAT, **fields}))


def draw(world: World, indent: str = "") -> None:
    rows = cells(world)
    width = max(len(str(world.width)), 2, *(len(cell) for row in rows for cell in row))
    margin = len(str(world.height))
    for y, row in zip(range(world.height, 0, -1), rows, strict=True):
        styled = [
            click.style(cell, fg=_COLOURS.get(cell[0]), bold=cell != ".") + " " * (width - len(cell)) for cell in row
        ]
        click.echo(f"{indent}{y:>{margin}} | {' '.join(styled).rstrip()}")
    click.echo(f"{indent}{'':{margin}}   {' '.join(f'{x:<{width}}' for x in range(1, world.width + 1)).rstrip()}")
