"""The odds of one game, as they change from step to step."""

from collections.abc import Iterator
from math import inf
from typing import Any

from wumpus.game.dealing import Deal
from wumpus.game.vocabulary import DEATHS, Square
from wumpus.inference.knowledge import Knowledge
from wumpus.inference.odds import MAX_WORK, CaveCount, NoOdds, SquareOdds, prior_of
from wumpus.playing.recording import RecordedStep, Recording

MAX_GAME_WORK = 5_000_000  # the limit of work for all the odds of a game that `run` shows
_LISTING_WORK = 10  # the work that is charged for listing one square's odds at one step


class GameOdds:
    """Follows a game. The caves are counted only when the odds are asked for, and only if there has been news."""

    def __init__(self, deal: Deal, opening: RecordedStep, most_work: float = inf) -> None:
        self._deal, self._most_work, self._work = deal, most_work, 0
        self.known = Knowledge(deal.public, opening.state.square, opening.state.senses)
        self.why_none = ""  # why `frontier` last returned None; empty if it returned odds
        self._frontier: dict[Square, SquareOdds] | None = None
        self._has_news = True

    def observe(self, step: RecordedStep) -> bool:
        """Return whether the step taught the agent anything. A fatal step teaches nothing."""
        is_news = step.state.outcome not in DEATHS and self.known.observe(step.action, step.state)
        self._has_news |= is_news
        return is_news

    def frontier(self) -> dict[Square, SquareOdds] | None:
        """The odds of the frontier. None if they cannot be worked out exactly."""
        if self._work > self._most_work:
            self.why_none = (
                f"There are no more odds, because the game has used up its {self._most_work:,} steps of work."
            )
            return None
        if self._has_news:
            self._has_news, self._frontier, self.why_none = False, None, ""
            try:
                self._frontier = self._counted()
            except NoOdds as refusal:
                self.why_none = str(refusal)
        return self._frontier

    def entries(self) -> list[dict[str, Any]] | None:
        """The odds of the frontier as users get them."""
        if (frontier := self.frontier()) is None:
            return None
        self._work += _LISTING_WORK * len(frontier)
        return [{"square": list(square), **odds._asdict()} for square, odds in frontier.items()]

    def _counted(self) -> dict[Square, SquareOdds]:
        count = CaveCount(prior_of(self._deal), self.known.situation)
        try:
            return count.frontier
        finally:
            self._work += min(count.work, MAX_WORK)  # Work past the limit was refused, and not done.


def before_each_step(recording: Recording) -> Iterator[GameOdds]:
    """Yield the same object once for each step, as it stands just before that step's action."""
    odds = GameOdds(recording.deal, recording.opening, MAX_GAME_WORK)
    for step in recording.steps:
        yield odds
        odds.observe(step)
