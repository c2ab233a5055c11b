"""`wumpus review`: an agent's losses over many games, added up by kind."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from math import fsum, inf
from typing import NamedTuple

from wumpus.agents.source import Source
from wumpus.errors import WumpusError
from wumpus.evaluation.exact import ExactRun
from wumpus.evaluation.game_list import GameList
from wumpus.evaluation.statistics import interval
from wumpus.evaluation.tally import Tally
from wumpus.game.dealing import Deal, given
from wumpus.game.game import Simulation, State
from wumpus.game.named_game import NamedGame
from wumpus.game.vocabulary import FAULTS
from wumpus.solver.solution import Solution
from wumpus.tutor.review import LossKind, Steps, replayed, review_game
from wumpus.workers.recording import Recording, record
from wumpus.workers.replaying import shortened
from wumpus.workers.worker import Worker

FEWEST_GAMES = 100  # for an interval


class Played(NamedTuple):
    weight: float
    deal: Deal
    start: State
    steps: Steps
    number: int | None = None  # the game's index in a sampled run
    recording: Recording | None = None

    def named(self, source: Source, games: GameList) -> NamedGame:
        """Name this game. It may be played again, to find out which of the earlier games are needed to reproduce it."""
        if self.number is None:
            return NamedGame(self.deal)
        if self.recording is None:
            return games.named(self.number)
        with Worker(source, games.rules.time_limit) as worker:
            return shortened(worker, games.named(self.number, self.recording.games_before), self.recording)


class WorstMove(NamedTuple):
    loss: float
    message: str
    game: Played


@dataclass
class Losses:
    """The losses of the games that have been added so far. The totals are useful even if the run is interrupted."""

    solution: Solution
    totals: list[float] = field(default_factory=list)  # the total loss of each game
    examples: dict[LossKind, WorstMove] = field(default_factory=dict)  # the greatest loss of each kind
    _sums: dict[LossKind, float] = field(default_factory=lambda: dict.fromkeys(LossKind, 0.0))
    _weight: float = 0.0

    def add(self, game: Played) -> None:
        reviews = review_game(self.solution, game.deal, game.start, game.steps)
        for step, (loss, _, kind, advice) in enumerate(reviews, 1):
            self._sums[kind] += game.weight * loss
            if loss > self.examples.get(kind, (0,))[0] + 1e-6:
                when = "in the reset" if game.start.outcome else f"step {step}"
                self.examples[kind] = WorstMove(loss, f"{when}: {advice}", game)
        self._weight += game.weight
        self.totals.append(fsum(review.loss for review in reviews))

    @property
    def kinds(self) -> dict[LossKind, float]:
        """The mean loss per game for each kind of loss, the largest first."""
        return {kind: self._sums[kind] / self._weight for kind in sorted(LossKind, key=lambda kind: -self._sums[kind])}

    def interval(self, games: GameList) -> tuple[float, float] | None:
        """The confidence interval of the mean loss, or None if there are too few games.

        A rare blunder may account for most of the mean. So, like the interval of a score, this interval is widened to
        allow for a blunder that the sample did not contain.
        """
        return interval(self.totals, games.rules, (0, inf))[1] if len(self.totals) >= FEWEST_GAMES else None


def sampled_games(
    source: Source, games: GameList, fresh: bool, on_progress: Callable[[float], None]
) -> Iterator[Played]:
    tally = Tally(source, games)
    with Worker(source, games.rules.time_limit) as worker:
        for index in range(games.games):
            deal = games.deal(index)
            if tally.is_closed:  # the agent has been stopped, and forfeits its remaining games as in any batch
                start = Simulation(deal.world, deal.rules).state.forfeited(deal.rules, tally.row(index).outcome)
                yield Played(1, deal, start, [], index)
            else:
                game = record(worker, deal, fresh=fresh, output=False)
                tally.add(index, [game.row])
                yield Played(
                    1, deal, game.opening.state, [(step.action, step.state) for step in game.steps], index, game
                )
            on_progress(index / games.games)


def all_games(
    source: Source, games: GameList, fresh: bool, jobs: int, on_progress: Callable[[float], None]
) -> Iterator[Played]:
    """Yield each distinct game once, weighted by its probability.

    An exact run keeps only the actions of its games, so each game is rebuilt from its actions.
    """
    run = ExactRun([source], games, [source.name] if fresh else [], keeps_games=True)
    run.play(jobs, lambda: on_progress(run.progress() / 2))
    if not (result := run.evaluations()[0]).games:
        raise WumpusError(result.error)
    for done, (weight, world, actions, end) in enumerate(run.games):
        deal = given(games.rules, world, 0, True)
        game, start, steps = replayed(deal, actions)
        if end.outcome in FAULTS and not game.outcome:
            steps.append((None, end))
        yield Played(weight, deal, start, steps)
        on_progress((1 + done / len(run.games)) / 2)
