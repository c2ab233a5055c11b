"""The class that Python agents derive from. The modules of this package are our own Python agents."""

from wumpus.game.rules import PublicRules
from wumpus.game.vocabulary import Percept


class Agent:
    """A Python agent. One object plays many games: `reset` before each, then `process` once a step.

    For random choices use the `random` module, which is seeded for each game.
    """

    #: The public rules of the current game. They are set before `reset` is called.
    game_rules: PublicRules

    def reset(self) -> None:
        """Forget the last game."""

    def process(self, percepts: tuple[Percept, ...]) -> str:
        """Choose an action: `"forward"`, `"left"`, `"right"`, `"take"`, `"fire"` or `"climb"`."""
        raise NotImplementedError
