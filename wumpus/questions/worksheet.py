"""The boards of a worksheet: each position as the agent knows it, and the two caves of an unknown answer."""

from collections.abc import Mapping, Sequence
from typing import Any

from wumpus.formats.world_file import parse_world
from wumpus.game.vocabulary import BREEZE, STENCH, Square
from wumpus.game.world import agents_name, cells
from wumpus.questions.making import Row
from wumpus.questions.scoring import position_of

Cell = tuple[str, object]  # its style, and its text


def grouped(rows: Sequence[Row]) -> dict[str, list[dict[str, Any]]]:
    """The questions, numbered in order, under each paragraph of rules. A range of sizes has several such paragraphs."""
    groups: dict[str, list[dict[str, Any]]] = {}
    for row in rows:
        groups.setdefault(row["prompt"].partition("\n\n")[0], []).append(_boards(row))
    for number, each in enumerate((each for group in groups.values() for each in group), 1):
        each["number"] = number
    return groups


def _boards(row: Row) -> dict[str, Any]:
    deal, situation, asked = position_of(row)
    marks: dict[Square, Cell] = dict.fromkeys(situation.untried(), ("", "")) | dict.fromkeys(situation.bumps, ("", "#"))
    for square, senses in situation.visits:
        letters = {"H": square == situation.home, "B": senses & BREEZE, "S": senses & STENCH}
        marks[square] = "seen", "".join(filter(letters.get, letters))
    marks[asked] = "asked", "?"
    edges = [(1, 1), (deal.world.width, deal.world.height)] if deal.public.home_in_corner else list(marks)
    caves = []
    for lines in (row["safe_cave"], row["deadly_cave"]) if row["answer"] == "unknown" else ():
        world = parse_world("\n".join(lines))
        left, bottom = agents_name((1, 1), world, deal.rules.home_in_corner)
        things = {
            (x, y): cell for y, line in enumerate(cells(world)[::-1], bottom) for x, cell in enumerate(line, left)
        }
        styled = {square: (marks.get(square, ("", ""))[0], cell.strip(".")) for square, cell in things.items()}
        caves.append(_with_axes(styled, list(things)))
    return {"row": row, "square": asked, "known": _with_axes(marks, edges), "caves": caves}


def _with_axes(marks: Mapping[Square, Cell], covered: Sequence[Square]) -> list[list[Cell]]:
    xs, ys = (range(min(values), max(values) + 1) for values in zip(*covered, strict=True))
    rows: list[list[Cell]] = [[("axis", y), *(marks.get((x, y), ("", "")) for x in xs)] for y in reversed(ys)]
    return [*rows, [("axis", x) for x in ("", *xs)]]
