"""What a situation entails, exactly: a claim follows if no cave fits the situation and makes the claim false."""

from collections.abc import Iterator
from typing import NamedTuple

from wumpus.errors import WumpusError
from wumpus.game.dealing import board
from wumpus.game.rules import PublicRules, Rules, contents, public_rules
from wumpus.game.vocabulary import BREEZE, GLITTER, STENCH, Square, neighbours
from wumpus.game.world import World, arrow_path
from wumpus.inference.assessment import Claim
from wumpus.inference.situation import HOME, Situation

MAX_AREA = 144
MAX_AREA_WITH_COUNT = 36  # Placing a fixed number of pits needs a search, whose time grows exponentially.


def exact_rules(rules: Rules) -> PublicRules:
    """Return the public rules that all games under `rules` share. Raise an error if `Caves` would not be exact."""
    sizes = {(width, height) for each in rules.size for width in each.widths for height in each.heights}
    width, height = max(sizes)
    told = public_rules(rules, width, height, contents(rules, width, height))
    most = MAX_AREA if told.pits is None else MAX_AREA_WITH_COUNT
    reasons = {
        "home may be anywhere, so a square has no fixed name": not rules.home_in_corner,
        "the cave's size and its counts are withheld": rules.blind,
        "the cave has inner walls": bool(told.walls),
        "only solvable caves are dealt, which is a clue about every square": rules.solvable,
        "the cave's size varies": len(sizes) > 1,
        "every square has a pit": told.pit_odds == 1,
        "the cave has only one square": width * height == 1,
        f"the cave has more than {most} squares": width * height > most,
    }
    if reason := next((reason for reason, applies in reasons.items() if applies), None):
        raise WumpusError(
            f"Claims cannot be verified under these rules: {reason}. "
            "What the percepts entail is worked out exactly only for rules like `aima`."
        )
    return told


class _Places(NamedTuple):
    wumpus: Square
    gold: Square


class Caves:
    """The caves that fit a situation, under rules that `exact_rules` accepts."""

    def __init__(self, rules: PublicRules, situation: Situation) -> None:
        assert rules.width
        assert rules.height
        self._rules, self._situation = rules, situation
        self._empty = World(rules.width, rules.height, HOME, None, None, frozenset(), frozenset())
        self._pit_count = 0 if rules.pit_odds == 0 else rules.pits
        self._unvisited = set(board(rules.width, rules.height)).difference(situation.visited)
        self._may_have_pit = set(self._unvisited)
        lairs = set(board(rules.width, rules.height))
        for square, senses in situation.visits:
            around = neighbours(square)
            if not senses & BREEZE:
                self._may_have_pit.difference_update(around)
            lairs = lairs & {square, *around} if senses & STENCH else lairs - {square, *around}
        self._suspects = [set(neighbours(square)) for square in situation.squares_with(BREEZE)]
        self._lairs = sorted(self._left_by_arrow(lairs), reverse=True)

    def any_cave(self) -> World | None:
        return self._cave(self._lairs)

    def refuting(self, claim: Claim, square: Square) -> World | None:
        """A cave in which this claim about an unvisited square is false, or None. A dead wumpus stays on its square."""
        if claim is Claim.PIT:
            return self._cave(self._lairs, no_pit=square)
        if claim is Claim.WUMPUS:
            return self._cave([lair for lair in self._lairs if lair != square])
        if square in self._may_have_pit and (cave := self._cave(self._lairs, pit=square)):
            return cave
        return self._cave([square]) if square in self._lairs and not self._situation.has_screamed else None

    def _left_by_arrow(self, lairs: set[Square]) -> set[Square]:
        if not (shot := self._situation.shot):
            return lairs & self._unvisited
        path = set(arrow_path(self._empty, shot.square, shot.heading, self._rules.arrow_range))
        if shot.has_killed:
            return (lairs & path).difference(self._situation.visited[: shot.visits_before])
        return (lairs & self._unvisited) - path

    def _cave(self, lairs: list[Square], pit: Square | None = None, no_pit: Square | None = None) -> World | None:
        for places in self._places(lairs):
            allowed = self._may_have_pit - {no_pit, *(() if self._rules.pits_share else places)}
            if (pits := self._pits(allowed, pit)) is not None:
                # If possible, put the gold on an empty square, where a reader can see it more easily.
                bare = () if self._situation.squares_with(GLITTER) else self._unvisited - pits - {places.wumpus, no_pit}
                gold = max(bare, default=places.gold)
                return World(self._empty.width, self._empty.height, HOME, places.wumpus, gold, pits, frozenset())
        return None

    def _places(self, lairs: list[Square]) -> Iterator[_Places]:
        """Yield the squares to try for the wumpus and the gold.

        Gold that has not been seen goes on the wumpus's square if it can, which leaves the most squares free for pits.
        """
        seen = self._situation.squares_with(GLITTER)
        for lair in lairs:
            for gold in seen or ([lair] if lair in self._unvisited else sorted(self._unvisited)):
                yield _Places(lair, gold)

    def _pits(self, allowed: set[Square], wanted: Square | None) -> frozenset[Square] | None:
        """Place pits on allowed squares so that they explain every breeze and match the rules' pit count, if any."""
        count, start = self._pit_count, frozenset([wanted] if wanted else [])
        suspects = sorted((each & allowed for each in self._suspects), key=len)
        if not (start <= allowed and all(suspects)) or len(allowed) < (count or 0):
            return None
        pits = _explaining(suspects, start, len(allowed) if count is None else count)
        if pits is None or count is None:
            return pits
        return pits.union(sorted(allowed - pits, reverse=True)[: count - len(pits)])


def _explaining(suspects: list[set[Square]], pits: frozenset[Square], most: int) -> frozenset[Square] | None:
    """Add pits until each set of suspect squares contains a pit. Return None if that takes more than `most` pits."""
    if len(pits) > most:
        return None
    unexplained = [each for each in suspects if pits.isdisjoint(each)]
    for square in sorted(unexplained[0]) if unexplained else ():
        if (found := _explaining(unexplained, pits | {square}, most)) is not None:
            return found
    return None if unexplained else pits
