"""A question in plain words, with all the rules that its answer and its chance of death depend on."""

from collections.abc import Sequence

from wumpus.game.rules import PublicRules
from wumpus.game.vocabulary import Square
from wumpus.wording import counted, listed

ANSWERS_IN_WORDS = (
    "Answer with one word: safe if the step kills in no cave that fits these rules and facts, deadly if it kills in "
    "every such cave, and unknown otherwise."
)


def prompt_for(
    rules: PublicRules,
    square: Square,
    visited: Sequence[Square],
    breeze: Sequence[Square],
    stench: Sequence[Square],
    walls: Sequence[Square],
) -> str:
    """Three paragraphs: the rules, the facts, and the question."""
    facts = [
        f"You have stood on {_squares(visited)}, and are alive.",
        f"You felt a breeze on {_squares(breeze)}, and nowhere else." if breeze else "You felt no breeze.",
        f"You smelt a stench on {_squares(stench)}, and nowhere else." if stench else "You smelt no stench.",
        *([f"You bumped when you stepped towards {_squares(walls)}."] if walls else []),
        "You saw no glitter, and shot no arrow.",
    ]
    return f"{_rules(rules)}\n\n{' '.join(facts)}\n\nWould a step towards {square} kill you? {ANSWERS_IN_WORDS}"


def _squares(squares: Sequence[Square]) -> str:
    return listed(map(str, squares))


def _rules(rules: PublicRules) -> str:
    wumpuses = "1 wumpus" if rules.wumpuses == 1 else f"{rules.wumpuses} wumpuses"
    free = "other than home and the walls" if rules.pits_share else "without home, a wumpus, a gold or a wall"
    free = "other than home" if rules.pits_share and not rules.walls else free
    home = "Home is (1, 1), the south-west corner."
    if not rules.home_in_corner:
        home = "Home is called (0, 0). It is equally likely to be any square, so you do not know where the edges are."
    pits = f"each square {free} got a pit with probability {rules.pit_odds}, independently"
    if rules.pits is not None:
        pits = f"exactly {counted(rules.pits, 'pit')} went on squares {free}"
    for_gold = "any squares" if rules.gold_at_home else "squares other than home"
    stages = [
        f"exactly {wumpuses} went on squares other than home",
        f"exactly {counted(rules.golds, 'gold')} went on {for_gold}",
        *(
            [f"exactly {counted(rules.walls, 'wall')} went on squares with no home, wumpus or gold"]
            if rules.walls
            else []
        ),
        pits,
    ]
    return (
        f"A cave is a grid, {rules.width} squares wide and {rules.height} high. A square is (x, y), where x grows "
        f"to the east and y to the north. {home} "
        f"The cave was filled at random, in this order: {'; then '.join(stages)}. "
        "At each stage, all allowed choices of squares were equally likely, and no square got two things of one kind. "
        f"A pit {'may' if rules.pits_share else 'may not'} share a square with a wumpus or a gold. "
        "A square has a breeze just if a pit is beside it: north, south, east or west, but not diagonally. It has a "
        "stench just if a wumpus is beside it, and a glitter just if a gold is on it. Entering a square with a pit "
        f"or a wumpus kills you. A step towards {'a wall or ' if rules.walls else ''}the outside is a harmless bump."
    )
