"""Which games a batch plays."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from wumpus.errors import WumpusError
from wumpus.formats.world_file import WorldFile
from wumpus.game.dealing import Deal, Dealer, check_seed, given
from wumpus.game.rules import Rules
from wumpus.inference.solvable import is_solvable

MAX_GAMES = 10_000_000

_SEARCH_SQUARES = 3_000_000  # the search for a solvable world ends after this many squares have been dealt


class GameChoice(NamedTuple):
    """One game, as `wumpus run` would be told it. Each field is the option of that name."""

    world: str | None = None
    map: str | None = None
    after: str | None = None
    seed: int | None = None


@dataclass(frozen=True)
class GameList:
    """Game `i` has the seed `seed + i`. Its world is `worlds[i]`, or else dealt from that seed."""

    rules: Rules
    seed: int = 0
    games: int = 1
    worlds: tuple[WorldFile, ...] = ()

    def __post_init__(self) -> None:
        if not isinstance(self.games, int) or not 1 <= self.games <= MAX_GAMES:
            raise WumpusError(f"The number of games must be from 1 to {MAX_GAMES:,}, not {self.games!r}.")
        check_seed(check_seed(self.seed) + self.games - 1)

    def deal(self, index: int) -> Deal:
        seed = self.seed + index
        if self.worlds:
            name, world, *_ = self.worlds[index]
            if self.rules.solvable and not is_solvable(world):
                raise WumpusError(f"{name} cannot be won without risking death. To play it, turn `solvable` off.")
            return given(self.rules, world, seed)
        for tries, deal in enumerate(self._dealer.deals(seed), 1):
            if not self.rules.solvable or is_solvable(deal.world):
                return deal
            if tries == _SEARCH_SQUARES // (deal.world.width * deal.world.height + 100):
                break
        raise WumpusError(
            f"No solvable {deal.world.width}x{deal.world.height} world turned up in {tries:,} tries (seed {seed}). "
            "Ask for fewer pits or walls, or turn `solvable` off."
        )

    def choice(self, index: int) -> GameChoice:
        return GameChoice(self.worlds[index].name if self.worlds else None, seed=self.seed + index)

    def part(self, games: range) -> "GameList":
        return replace(
            self, seed=self.seed + games.start, games=len(games), worlds=self.worlds[games.start : games.stop]
        )

    @cached_property
    def _dealer(self) -> Dealer:
        return Dealer(self.rules)
