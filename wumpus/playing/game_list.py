"""Which games a batch plays, and everything that is needed to play one of them again."""

import os
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from wumpus.errors import WumpusError
from wumpus.formats.rules_file import describe
from wumpus.game.dealing import Deal, Dealer, check_seed, given
from wumpus.game.rules import Odds, Rules, score_range
from wumpus.game.world import World
from wumpus.inference.solvable import is_solvable
from wumpus.solver.solution import known_optimum
from wumpus.wording import listed


class NamedGame(NamedTuple):
    """A newly loaded agent plays the games `before`, in order, and then the game of `deal`."""

    deal: Deal
    before: tuple[Deal, ...] = ()
    file: str | None = None  # the file from which the game's world was read


MAX_GAMES = 10_000_000

_SEARCH_SQUARES = 30_000_000  # the search for a solvable world ends after this many squares have been dealt


class GivenWorld(NamedTuple):
    name: str
    world: World
    rules: Rules
    seed: int
    tells_odds: bool = False  # agents are told the pit odds of its rules, not its pit count


@dataclass(frozen=True)
class GameList:
    """Game `i` is played in `worlds[i]`. Without `worlds`, `rules` deal its world from the seed `seed + i`."""

    rules: Rules  # with `worlds`, the rules of the first world
    seed: int = 0
    games: int = 1
    worlds: tuple[GivenWorld, ...] = ()
    chosen_by: str = field(default="", compare=False, repr=False)  # where the rules come from, in words

    def __post_init__(self) -> None:
        if not isinstance(self.games, int) or not 1 <= self.games <= MAX_GAMES:
            raise WumpusError(f"The number of games must be from 1 to {MAX_GAMES:,}, not {self.games!r}.")
        check_seed(check_seed(self.seed) + self.games - 1)

    def deal(self, index: int) -> Deal:
        if self.worlds:
            _, world, rules, seed, tells_odds = self.worlds[index]
            return given(rules, world, seed, tells_odds)
        seed = self.seed + index
        for tries, deal in enumerate(self._dealer.deals(seed), 1):
            if not self.rules.solvable or is_solvable(deal.world, self.rules):
                return deal
            if tries == _SEARCH_SQUARES // (deal.world.width * deal.world.height + 1000):
                break
        raise WumpusError(
            f"No solvable {deal.world.width}x{deal.world.height} world turned up in {tries:,} tries (seed {seed}). "
            "Ask for fewer pits or walls, or turn `solvable` off."
        )

    def rules_of(self, index: int) -> Rules:
        return self.worlds[index].rules if self.worlds else self.rules

    def seed_of(self, index: int) -> int:
        return self.worlds[index].seed if self.worlds else self.seed + index

    def file_of(self, index: int) -> str | None:
        return self.worlds[index].name if self.worlds else None

    def named(self, index: int, fresh: bool = True) -> NamedGame:
        """The game at `index`. Without a fresh start, it depends on all the games before it."""
        return NamedGame(self.deal(index), () if fresh else tuple(map(self.deal, range(index))), self.file_of(index))

    def name(self, index: int) -> str:
        return Path(self.worlds[index].name).name if self.worlds else f"seed {self.seed + index}"

    @property
    def origin(self) -> str:
        if not self.worlds:
            return f"seeds {self.seed} to {self.seed + self.games - 1}" if self.games > 1 else f"seed {self.seed}"
        folders = {os.path.dirname(each.name) for each in self.worlds}  # noqa: PTH120 - there may be very many
        return self.worlds[0].name if self.games == 1 else f"the worlds in {listed(sorted(folders)[:3]) or '.'}"

    @cached_property
    def rules_in_words(self) -> str:
        """The rules of these games, in words, and where they come from."""
        origin = f" ({self.chosen_by})" if self.chosen_by else ""
        if not self.worlds:
            return describe(self.rules) + origin
        kinds = [_given_rules_in_words(*kind) for kind in dict.fromkeys((w.rules, w.tells_odds) for w in self.worlds)]
        if any(each.rules.home_in_corner and each.world.home != (1, 1) for each in self.worlds):
            origin = f", but a home outside the corner is called (0, 0){origin}"
        return (kinds[0] if len(kinds) == 1 else f"by file: {'; or '.join(dict.fromkeys(kinds))}") + origin

    @property
    def heading(self) -> str:
        """The heading for the first game: its world file if it has one, the rules, and the seed."""
        world, seed = self.file_of(0), self.seed_of(0)
        return f"{f'{world}; ' if world else ''}{self.rules_in_words}; seed {seed}"

    @cached_property
    def optimum(self) -> float | None:
        return None if self.worlds else known_optimum(self.rules)

    @cached_property
    def score_range(self) -> tuple[int, int]:
        sizes = {
            (rules, world.width * world.height, len(world.wumpuses), len(world.golds))
            for _, world, rules, _, _ in self.worlds
        }
        area = max(each.widths[-1] * each.heights[-1] for each in self.rules.size)
        worst, best = zip(
            *(score_range(*size) for size in sizes or [(self.rules, area, self.rules.wumpuses, self.rules.golds)]),
            strict=True,
        )
        return min(worst), max(best)

    def part(self, games: range) -> "GameList":
        return replace(
            self, seed=self.seed + games.start, games=len(games), worlds=self.worlds[games.start : games.stop]
        )

    @cached_property
    def _dealer(self) -> Dealer:
        return Dealer(self.rules)


def _given_rules_in_words(rules: Rules, tells_odds: bool) -> str:
    if tells_odds and isinstance(rules.pits, Odds):
        return f"{describe(rules, dealt=False)}, pit odds {rules.pits.chance}"
    return describe(rules, dealt=False) + ("" if rules.blind else ", the agent is told how many pits there are")
