"""What is known of each frontier square, why, and how likely death is there."""

from enum import StrEnum
from typing import NamedTuple

from wumpus.game.vocabulary import Square
from wumpus.inference.knowledge import Clues, Knowledge
from wumpus.inference.risks import Risk


class Claim(StrEnum):
    SAFE = "safe"
    WUMPUS = "wumpus"
    PIT = "pit"
    DEADLY = "deadly"  # a pit or the wumpus


class Assessment(NamedTuple):
    claim: Claim | None  # what is proved
    clues: Clues  # the clues that prove the claim; empty if the proof needs counting
    risk: float | None  # the chance of death; None if it could not be worked out


def assess(known: Knowledge, risks: dict[Square, Risk]) -> dict[Square, Assessment]:
    """Assess each frontier square. `risks` is the result of `Risks.now` for the same knowledge.

    A square that is missing from `risks` is off the board, and is left out. If `risks` is empty, no square is left out.
    """
    return {s: assess_square(known, s, risks.get(s)) for s in known.frontier() if s in risks or not risks}


def assess_square(known: Knowledge, square: Square, risk: Risk | None) -> Assessment:
    for claim, rule in zip(Claim, (known.safe, known.wumpus, known.pit, known.deadly), strict=True):
        if clues := rule(square):
            return Assessment(claim, clues, float(claim is not Claim.SAFE))
    if risk is None:
        return Assessment(None, [], None)
    deadly = Claim.PIT if risk.pit == 1 else Claim.DEADLY if risk.pit else Claim.WUMPUS
    return Assessment({0.0: Claim.SAFE, 1.0: deadly}.get(risk.death), [], risk.death)
