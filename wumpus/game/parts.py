"""The parts of a cave. Each says here where it may be dealt, what it gives off, and what it does to the agent."""

from typing import Protocol

from wumpus.game.vocabulary import BREEZE, GLITTER, STENCH, Outcome, Square, neighbours


class Placing(Protocol):
    """The rules that say where a part may lie. Both `Rules` and `PublicRules` have them."""

    @property
    def gold_at_home(self) -> bool: ...

    @property
    def pits_share(self) -> bool: ...


class Part:
    name: str
    plural: str  # also the name of its squares in a `World`, and of its count in the rules
    letter: str  # in a world file
    bit: int  # stands for the part itself, beside the bits of the senses
    sense = 0  # what it gives off
    is_felt_on = is_felt_beside = False  # whether that is noticed on its own square, and on the four beside it
    kills: Outcome | None = None  # how a game ends for an agent that meets it

    def may_be_at_home(self, rules: Placing) -> bool:
        return False

    def avoids(self, rules: Placing) -> tuple["Part", ...]:
        """The parts, dealt before this one, with which it never shares a square."""
        return ()

    def sources(self, square: Square) -> tuple[Square, ...]:
        """The squares from which this part can be felt on `square`."""
        return (*((square,) if self.is_felt_on else ()), *(neighbours(square) if self.is_felt_beside else ()))


class _Wumpus(Part):
    """An arrow kills the first living wumpus in its path. A dead wumpus is harmless, but it still smells."""

    name, plural, letter, bit = "wumpus", "wumpuses", "W", 32
    sense, is_felt_on, is_felt_beside = STENCH, True, True
    kills = Outcome.EATEN


class _Gold(Part):
    """A gold glitters until it is taken."""

    name, plural, letter, bit = "gold", "golds", "G", 64
    sense, is_felt_on = GLITTER, True

    def may_be_at_home(self, rules: Placing) -> bool:
        return rules.gold_at_home


class _Wall(Part):
    """A wall stops the agent, who feels a bump, and it stops an arrow. So does the edge of the cave."""

    name, plural, letter, bit = "wall", "walls", "#", 128

    def avoids(self, rules: Placing) -> tuple[Part, ...]:
        return WUMPUS, GOLD


class _Pit(Part):
    name, plural, letter, bit = "pit", "pits", "P", 256
    sense, is_felt_beside = BREEZE, True
    kills = Outcome.FELL

    def avoids(self, rules: Placing) -> tuple[Part, ...]:
        return (WALL,) if rules.pits_share else (WUMPUS, GOLD, WALL)


#: The parts in the order in which they are dealt. Of two that kill on one square, the later one decides the outcome.
PARTS = WUMPUS, GOLD, WALL, PIT = _Wumpus(), _Gold(), _Wall(), _Pit()
