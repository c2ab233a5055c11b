"""The game's vocabulary.

square   (x, y), counted from 1 at the bottom left
heading  (dx, dy), one step in the direction that the agent faces
senses   the percepts of one step as the bits of an integer, the form in which they are passed to a player
"""

from enum import StrEnum

Square = tuple[int, int]
Heading = tuple[int, int]


class Action(StrEnum):
    """What an agent can do. Each member equals its name in lower case."""

    FORWARD = "forward"
    LEFT = "left"
    RIGHT = "right"
    TAKE = "take"
    FIRE = "fire"
    CLIMB = "climb"


class Percept(StrEnum):
    """What an agent can notice. Each member equals its name in lower case."""

    STENCH = "stench"
    BREEZE = "breeze"
    GLITTER = "glitter"
    BUMP = "bump"
    SCREAM = "scream"


class Outcome(StrEnum):
    """How a game can end. Each member equals its name in lower case."""

    WON = "won"
    LEFT = "left"
    FELL = "fell"
    EATEN = "eaten"
    STALLED = "stalled"
    ILLEGAL = "illegal"
    TIMEOUT = "timeout"
    CRASHED = "crashed"


ACTIONS = tuple(Action)  # An action's number is its index in this tuple.

DEATHS = (Outcome.FELL, Outcome.EATEN)
FAULTS = (Outcome.ILLEGAL, Outcome.TIMEOUT, Outcome.CRASHED)

STENCH, BREEZE, GLITTER, BUMP, SCREAM = 1, 2, 4, 8, 16

#: For each value of the senses, its percepts in the order of `Percept`.
PERCEPTS = tuple(tuple(p for bit, p in enumerate(Percept) if senses >> bit & 1) for senses in range(32))

HEADINGS: dict[str, Heading] = {"north": (0, 1), "east": (1, 0), "south": (0, -1), "west": (-1, 0)}
FACINGS = {heading: facing for facing, heading in HEADINGS.items()}


def neighbours(square: Square) -> tuple[Square, Square, Square, Square]:
    """The squares to the north, east, south and west, on the board or not."""
    x, y = square
    return (x, y + 1), (x + 1, y), (x, y - 1), (x - 1, y)


def turned(heading: Heading, action: Action | None) -> Heading:
    """The heading after an action."""
    dx, dy = heading
    if action is Action.LEFT:
        return -dy, dx
    if action is Action.RIGHT:
        return dy, -dx
    return heading


def ahead(square: Square, heading: Heading) -> Square:
    return square[0] + heading[0], square[1] + heading[1]
