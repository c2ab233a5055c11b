"""Why the games of a test fell short. Each game is given one cause, and one example game is kept for each cause."""

from dataclasses import dataclass
from enum import Enum, auto

from wumpus.game.vocabulary import DEATHS, Outcome
from wumpus.inference.ways_to_gold import Way, way_to_gold
from wumpus.tutor.judge import Kind, Remark
from wumpus.workers.recording import Recording


class Cause(Enum):
    FAULT = auto()
    AVOIDABLE_DEATH = auto()
    GAMBLE = auto()  # any other death
    LOOP = auto()
    MISSED_GOLD = auto()  # the agent left the glitter behind, or did not try a square that was plainly safe
    MISSED_SAFE_WAY = auto()  # the agent climbed out, although there was a safe way to the gold
    UNPROVED_WAY = auto()  # the agent climbed out, and the only way that we found to the gold is not proved safe
    NO_WAY = auto()  # the agent climbed out of a cave that nobody can win
    COST_OF_WINNING = auto()  # the agent won, and lost only the cost of its actions


_DEADLY = (Cause.FAULT, Cause.AVOIDABLE_DEATH, Cause.GAMBLE)
_ONLY_COSTS = (Cause.UNPROVED_WAY, Cause.NO_WAY, Cause.COST_OF_WINNING)


@dataclass
class Shortfall:
    """The games that share one cause."""

    cause: Cause
    example: Recording
    way: Way | None  # the way to the gold in the example game
    games: int = 0
    safe_wins: int = 0  # the number of games that were not won, although there was a safe way to the gold
    points: int = 0  # the score lost, compared with the gold's value where a game was won or safe to win, else 0


class Shortfalls:
    def __init__(self) -> None:
        self._by_cause: dict[Cause, Shortfall] = {}

    def add(self, game: Recording, remarks: list[Remark]) -> None:
        has_won = game.end.outcome is Outcome.WON
        way = None if has_won else way_to_gold(game.deal)
        is_safe_win, cause = bool(way and way.is_safe), _cause(game, remarks, way)
        group = self._by_cause.setdefault(cause, Shortfall(cause, game, way))
        group.games += 1
        group.safe_wins += is_safe_win
        group.points += (game.deal.rules.score_gold if has_won or is_safe_win else 0) - game.end.score
        if _plainness(cause, game, way) < _plainness(cause, group.example, group.way):
            group.example, group.way = game, way

    def of(self, measure: str) -> list[Shortfall]:
        """The shortfalls that count against this measure, with the most costly first."""
        groups = [self._by_cause[cause] for cause in Cause if cause in self._by_cause]
        if measure == "died":
            return sorted((each for each in groups if each.cause in _DEADLY), key=lambda each: -each.games)
        if measure == "won":
            lost = (each for each in groups if each.cause is not Cause.COST_OF_WINNING)
            return sorted(lost, key=lambda each: (-each.safe_wins, each.cause is Cause.NO_WAY, -each.games))
        return sorted(groups, key=lambda each: -each.points)


def _cause(game: Recording, remarks: list[Remark], way: Way | None) -> Cause:
    outcome, kinds = game.end.outcome, {remark.kind for remark in remarks}
    if outcome is Outcome.WON:
        return Cause.COST_OF_WINNING
    if game.fault:
        return Cause.FAULT
    if outcome in DEATHS:
        return Cause.AVOIDABLE_DEATH if Kind.AVOIDABLE_DEATH in kinds else Cause.GAMBLE
    if outcome is Outcome.STALLED:
        return Cause.LOOP
    if Kind.MISSED_GOLD in kinds:
        return Cause.MISSED_GOLD
    if not way:
        return Cause.NO_WAY
    return Cause.MISSED_SAFE_WAY if way.is_safe else Cause.UNPROVED_WAY


def _plainness(cause: Cause, game: Recording, way: Way | None) -> tuple[bool, int]:
    """A sort key for example games, in which lower is better. Caves with a safe way to the gold come first.

    A mistake is easiest to see in a short game, and wasted actions are easiest to see in a game with a low score.
    """
    return not (way and way.is_safe), game.end.score if cause in _ONLY_COSTS else len(game.steps)
