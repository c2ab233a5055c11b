"""A game that the caller plays one step at a time, in the caller's own process."""

import random

from wumpus.game.dealing import plain_seed
from wumpus.game.named_game import NamedGame
from wumpus.game.rules import PublicRules
from wumpus.game.vocabulary import PERCEPTS, Outcome, Percept
from wumpus.playing.game_list import GameList
from wumpus.playing.recording import GameByHand, GameResult
from wumpus.playing.setup import RulesLike, WorldLike, set_up, world_files


class Game:
    """A game in `world`, or else in the world that `seed` deals. If neither is given, the seed is random.

    >>> game = Game(seed=7, rules="aima")
    >>> while game.outcome is None:
    ...     reward = game.step("climb")
    """

    def __init__(
        self, *, world: WorldLike | None = None, seed: int | None = None, rules: RulesLike | None = None
    ) -> None:
        seed = random.SystemRandom().randrange(1_000_000) if seed is None and world is None else seed
        self._games: GameList = set_up([], rules, world_files(world), plain_seed(seed)).one_game()
        self._played = GameByHand(self._games.deal(0))

    @property
    def percepts(self) -> tuple[Percept, ...]:
        return PERCEPTS[self._played.game.senses]

    @property
    def game_rules(self) -> PublicRules:
        return self._played.deal.public

    @property
    def score(self) -> int:
        return self._played.game.score

    @property
    def outcome(self) -> Outcome | None:
        return self._played.game.outcome

    @property
    def result(self) -> GameResult | None:
        """The result of the game. It is None until the game has ended, because a result reveals the world."""
        if not self.outcome:
            return None
        recording, heading = self._played.recording, self._games.heading

        def page() -> str:
            from wumpus.web.pages import replay_page

            return replay_page(None, NamedGame(recording.deal), recording, heading)

        return recording.result._with_page(page)

    def step(self, action: str) -> int:
        """Carry out an action, and return its reward. The rewards of a game add up to the score."""
        before = self.score
        self._played.step(action)
        return self.score - before

    def _repr_html_(self) -> str | None:
        result = self.result
        return result._repr_html_() if result else None
