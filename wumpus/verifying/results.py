"""The results of `wumpus verify`. The field names are the keys of the command's JSON output."""

from dataclasses import dataclass

from wumpus.game.vocabulary import Square


@dataclass(frozen=True)
class Example:
    """A situation, a square, and a cave that fits the situation. `proof` has the lines that `why` would show."""

    square: Square
    visited: list[Square]
    breeze: list[Square]
    stench: list[Square]
    map: list[str]
    message: str
    command: str | None
    proof: list[str]


@dataclass(frozen=True)
class ClaimResult:
    """The result for one claim. `sound` is None if there is no verdict, and `error` then says why.

    `completeness` is None if the situations entailed nothing, or if a fault ended the questions. `coverage` says, in
    whole sentences, which situations the goal was asked in.
    """

    claim: str
    goal: str
    situations: int
    sound: bool | None
    completeness: float | None
    wrong: Example | None
    missed: Example | None
    error: str | None
    coverage: str


@dataclass(frozen=True)
class Verification:
    agent: str
    rules: str
    claims: list[ClaimResult]
