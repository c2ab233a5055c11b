"""The chance that a step onto a frontier square kills, from the percepts and the public rules.

Every way to place the board, the wumpus and the pits that explain the breezes is weighted by the number of worlds that
agree with it. The gold's square is left out, because under the presets it tells nothing about the rest of the cave. The
weights are only approximate if a cave has inner walls and its pits are dealt by odds or may share a square.
"""

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from itertools import product
from math import comb
from typing import NamedTuple

from wumpus.game.vocabulary import Square
from wumpus.inference.knowledge import Knowledge

_MOST_BOARDS = 150
_MOST_WORK = 20_000  # squares looked at, for one position
_UNTOLD_SQUARES = 100  # stands in for the unexplored rest of a cave whose size is withheld


class Risk(NamedTuple):
    pit: float
    death: float


class _Board(NamedTuple):
    frontier: frozenset[Square]
    far: int  # untried squares beyond the frontier
    hidden_walls: int


class _TooSlow(Exception):
    pass


class Risks:
    """Works out the risks in one game. It gives up once it has looked at `allowance` squares in all."""

    def __init__(self, knowledge: Knowledge, allowance: int = 600_000) -> None:
        self._knowledge, self._rules = knowledge, knowledge.rules
        self._allowance, self._stop_at = allowance, 0

    def now(self) -> dict[Square, Risk]:
        """The risks of the frontier squares that may be on the board. Empty if they cannot be worked out quickly."""
        if self._rules.pits is None and self._rules.pit_odds is None:
            return {}
        self._stop_at = max(0, self._allowance - _MOST_WORK)
        total = Fraction(0)
        on_board: set[Square] = set()
        pits: dict[Square, Fraction] = defaultdict(Fraction)
        deaths: dict[Square, Fraction] = defaultdict(Fraction)
        try:
            for board in self._boards():
                for weight, wumpus, pit_odds in self._models(board):
                    self._spend(len(board.frontier))
                    total += weight
                    on_board |= board.frontier
                    for square, odds in pit_odds.items():
                        share = weight * odds
                        pits[square] += share
                        deaths[square] += 0 if square == wumpus else share
                    if wumpus and wumpus in board.frontier:
                        deaths[wumpus] += weight
        except _TooSlow:
            return {}
        risks = {square: Risk(float(pits[square] / total), float(deaths[square] / total)) for square in deaths}
        return dict.fromkeys(on_board, Risk(0.0, 0.0)) | risks

    def _spend(self, work: int) -> None:
        self._allowance -= work
        if self._allowance < self._stop_at:
            raise _TooSlow

    def _boards(self) -> Iterator[_Board]:
        known, rules = self._knowledge, self._rules
        self._spend(1)
        frontier = known.open
        if rules.width is None or rules.height is None or rules.walls is None:
            yield _Board(frozenset(frontier), _UNTOLD_SQUARES, 0)
            return
        width, height, (west, south, east, north) = rules.width, rules.height, known.span
        lefts, bottoms = range(east - width + 1, west + 1), range(north - height + 1, south + 1)
        if rules.home_in_corner:
            lefts, bottoms = lefts[-1:], bottoms[-1:]
        if len(lefts) * len(bottoms) > _MOST_BOARDS:
            raise _TooSlow
        for left, bottom in product(lefts, bottoms):
            self._spend(len(frontier) + len(known.blocked))
            inside = {
                (x, y) for x, y in (*frontier, *known.blocked) if 0 <= x - left < width and 0 <= y - bottom < height
            }
            hidden_walls = rules.walls - len(inside & known.blocked)
            if hidden_walls >= 0:
                yield _Board(
                    frozenset(inside - known.blocked), width * height - len(known.visited) - len(inside), hidden_walls
                )

    def _models(self, board: _Board) -> Iterator[tuple[Fraction, Square | None, dict[Square, Fraction]]]:
        """Yield the models of one board.

        Each model is its weight, the living wumpus's square if that is on the frontier, and the odds of a pit on the
        frontier squares.
        """
        known, rules = self._knowledge, self._rules
        wumpuses: list[Square | None] = [
            s for s in known.wumpus_suspects() if s in board.frontier or s in known.visited
        ]
        is_far = not known.stenches and rules.wumpuses != 0
        for wumpus in wumpuses if known.stenches else [None]:
            untried = len(board.frontier) + board.far - (is_far or wumpus in board.frontier)
            untried += rules.pits_share  # a pit under the wumpus leaves one more square free for the walls
            closed = None if rules.pits_share else wumpus
            suspects = known.may_have_pits(board.frontier) - {closed}
            far = board.far - (is_far and not rules.pits_share)
            self._spend(len(known.breezes))
            causes = [frozenset(known.pit_suspects(breeze)) & suspects for breeze in known.breezes]
            certain = frozenset().union(*(cause for cause in causes if len(cause) == 1))
            for pits, undecided in self._explanations(causes, certain, suspects - certain):
                if rules.pits is not None:
                    left, places = rules.pits - len(pits), len(undecided) + far
                    weight = Fraction(_ways(places, left) * _ways(untried - rules.pits, board.hidden_walls))
                    odds = Fraction(left, max(1, places))
                else:
                    odds = Fraction(str(rules.pit_odds))
                    clear = len(board.frontier) - len(pits) - len(undecided) - (closed in board.frontier)
                    weight = odds ** len(pits) * (1 - odds) ** clear * _ways(untried - len(pits), board.hidden_walls)
                if weight := weight * (board.far if is_far else 1):
                    pit_odds = dict.fromkeys(undecided, odds) | dict.fromkeys(pits, Fraction(1))
                    yield weight, wumpus if known.wumpus_alive else None, pit_odds

    def _explanations(
        self, causes: list[frozenset[Square]], pits: frozenset[Square], undecided: frozenset[Square]
    ) -> Iterator[tuple[frozenset[Square], frozenset[Square]]]:
        """Yield mutually exclusive ways to give each breeze a pit, each as its pits and the suspects left undecided."""
        self._spend(1 + len(causes) + len(undecided))
        causes = [cause for cause in causes if cause.isdisjoint(pits)]
        if not causes:
            yield pits, undecided
            return
        for square in sorted(causes[0] & undecided):
            undecided -= {square}
            yield from self._explanations(causes, pits | {square}, undecided)


def _ways(places: int, things: int) -> int:
    return 1 if things == 0 else comb(places, things) if 0 < things <= places else 0
