"""Proofs in words. Each completes "(3, 1), which ..."."""

from wumpus.cave.proof import Knowledge
from wumpus.cave.words import Square, neighbours
from wumpus.text import listed


def why_deadly(known: Knowledge, square: Square) -> str:
    if known.is_pit(square):
        return _sentence(_with_visits(_for_pit(known, square)), "to be a pit")
    if known.is_wumpus(square):
        return _sentence(_with_visits(_for_wumpus(known)), "to hold the wumpus")
    return _sentence(_for_wumpus(known) + _for_pit(known, square), "to hold a pit or the wumpus")


def why_safe(known: Knowledge, square: Square) -> str:
    calm, fresh = known.calm_beside.get(square), known.fresh_beside.get(square)
    if calm is None:
        clues = ["the scream"]  # where pits lie alone, the wumpus's square has none
    elif not known.wumpus_alive:
        clues = [f"the calm at {calm}", "the scream"]
    elif fresh:
        clues = [f"the calm at {calm}", "the lack of stench " + ("there" if fresh == calm else f"at {fresh}")]
    elif known.arrow_passed(square, surely=True):
        clues = [f"the calm at {calm}", "the missed shot"]
    else:
        elsewhere = next(stench for stench in known.stenches if square not in neighbours(stench))
        clues = [f"the calm at {calm}", f"the one wumpus's stench at {elsewhere}"]
    return _sentence(clues, "safe")


def _sentence(clues: list[str], claim: str) -> str:
    clues = list(dict.fromkeys(clues))
    return f"{listed(clues)} {'proves' if len(clues) == 1 else 'prove'} {claim}"


def _with_visits(clues: list[str]) -> list[str]:
    """Visited squares go without saying, unless one percept would seem to be the whole proof."""
    return clues if len(clues) > 1 else [*clues, "the visits to its other neighbours"]


def _for_pit(known: Knowledge, square: Square) -> list[str]:
    wumpus = None
    if not known.breeze_that_needs(square, None):
        wumpus = next(each for each in known.wumpus_suspects() if known.breeze_that_needs(square, each))
    breeze = known.breeze_that_needs(square, wumpus)
    assert breeze
    clues = [f"the breeze at {breeze}"]
    for other in neighbours(breeze):
        if other == wumpus:
            clues.append(f"the wumpus at {other}")
        elif other != square and other not in known.visited:
            clues += _closed(known, other) or [f"the calm at {known.calm_beside[other]}"]
    return clues


def _for_wumpus(known: Knowledge) -> list[str]:
    clues = [f"the stench at {stench}" for stench in known.stenches]
    near = set.intersection(*(set(neighbours(stench)) for stench in known.stenches))
    for other in sorted(near - set(known.wumpus_suspects()) - set(known.visited)):
        if closed := _closed(known, other):
            clues += closed
        elif other in known.fresh_beside:
            clues.append(f"the lack of stench at {known.fresh_beside[other]}")
        else:
            clues.append("the missed shot" if known.arrow_passed(other, surely=True) else f"the pit at {other}")
    return clues


def _closed(known: Knowledge, square: Square) -> list[str]:
    if square in known.blocked:
        return [f"the bump into {square}"]
    return ["the cave's edge"] if known.is_outside(square) else []
