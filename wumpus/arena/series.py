"""Which games a batch plays."""

from dataclasses import dataclass, replace
from functools import cached_property

from wumpus.cave.dealing import Deal, Dealer, check_seed, given
from wumpus.cave.rules import Rules
from wumpus.cave.world_file import WorldFile
from wumpus.errors import WumpusError

MAX_GAMES = 10_000_000


@dataclass(frozen=True)
class Series:
    """Game `i` has the seed `seed + i`. Its world is `worlds[i]`, or else dealt from that seed."""

    rules: Rules
    seed: int
    games: int
    worlds: tuple[WorldFile, ...] = ()

    def __post_init__(self) -> None:
        if not isinstance(self.games, int) or not 1 <= self.games <= MAX_GAMES:
            raise WumpusError(f"The number of games must be from 1 to {MAX_GAMES:,}, not {self.games!r}.")
        check_seed(check_seed(self.seed) + self.games - 1)

    def deal(self, index: int) -> Deal:
        if self.worlds:
            return given(self.rules, self.worlds[index].world, self.seed + index, self.worlds[index].name)
        return self._dealer.deal(self.seed + index)

    def part(self, games: range) -> "Series":
        return replace(
            self, seed=self.seed + games.start, games=len(games), worlds=self.worlds[games.start : games.stop]
        )

    @cached_property
    def _dealer(self) -> Dealer:
        return Dealer(self.rules)
