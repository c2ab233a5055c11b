"""What is known of each frontier square: what plain deduction proves and why, and what the exact odds add."""

from collections.abc import Mapping
from typing import NamedTuple

from wumpus.game.dealing import Deal
from wumpus.game.vocabulary import Square
from wumpus.inference.knowledge import Claim, Clues, Knowledge
from wumpus.inference.odds import CaveCount, NoOdds, SquareOdds, prior_of


class Assessment(NamedTuple):
    claim: Claim | None  # what is proved
    clues: Clues  # the clues that prove the claim; empty if the proof needs counting
    risk: float | None  # the chance of death; None if it could not be worked out


def odds_in(deal: Deal, known: Knowledge) -> dict[Square, SquareOdds] | None:
    """The odds of the frontier at one moment of a game, or None if they cannot be worked out exactly."""
    try:
        return CaveCount(prior_of(deal), known.situation).frontier
    except NoOdds:
        return None


def assess(known: Knowledge, odds: Mapping[Square, SquareOdds] | None) -> dict[Square, Assessment]:
    """Assess each frontier square. A square that `odds` leaves out is outside the cave, and is left out here too."""
    squares = known.frontier() if odds is None else odds
    return {square: assess_square(known, square, odds[square] if odds else None) for square in squares}


def assess_square(known: Knowledge, square: Square, odds: SquareOdds | None) -> Assessment:
    claim, clues = known.claim(square)
    if claim:
        return Assessment(claim, clues, float(claim is not Claim.SAFE))
    if odds is None:
        return Assessment(None, [], None)
    deadly = Claim.PIT if odds.pit == 1 else Claim.WUMPUS if odds.wumpus == 1 else Claim.DEADLY
    return Assessment({0.0: Claim.SAFE, 1.0: deadly}.get(odds.death), [], odds.death)
