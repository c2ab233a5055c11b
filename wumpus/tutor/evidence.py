"""Putting the clues that prove a claim about a square into words."""

from wumpus.inference.assessment import Assessment, Claim
from wumpus.inference.knowledge import Clue, Sign
from wumpus.wording import listed

_CLAIMS = {
    Claim.SAFE: "safe",
    Claim.PIT: "to be a pit",
    Claim.WUMPUS: "to hold the wumpus",
    Claim.DEADLY: "to hold a pit or the wumpus",
}


def proof_in_words(assessment: Assessment) -> str:
    """Return the words that follow a square in a sentence, such as "is proved safe by ..."."""
    assert assessment.claim
    if not assessment.clues:
        return f"could have been proved {_CLAIMS[assessment.claim]} by counting the pits"
    clues = list(dict.fromkeys(assessment.clues))
    words = [_words(clue, clues) for clue in clues if clue.sign is not Sign.VISIT]
    # A percept on a square implies that the square was visited, so that visit is not mentioned.
    noticed_at = {clue.square for clue in clues if clue.sign is not Sign.VISIT}
    if visits := [str(clue.square) for clue in clues if clue.sign is Sign.VISIT and clue.square not in noticed_at]:
        words.append(f"the {'visits' if len(visits) > 1 else 'visit'} to {listed(visits)}")
    return f"is proved {_CLAIMS[assessment.claim]} by {listed(words)}"


def _words(clue: Clue, clues: list[Clue]) -> str:
    if clue.sign is Sign.NO_STENCH and clues == [Clue(Sign.CALM, clue.square), clue]:
        return "the lack of a stench there"
    return clue.sign.value.format(clue.square)
