"""`wumpus review`: an agent's losses over many games, added up by kind."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from math import fsum, inf
from typing import NamedTuple

from wumpus.agents.source import Source
from wumpus.errors import WumpusError
from wumpus.evaluation.exact import ExactRun
from wumpus.evaluation.game_list import GameChoice, GameList
from wumpus.evaluation.playing import start_over
from wumpus.evaluation.statistics import interval
from wumpus.evaluation.tally import Row, Tally
from wumpus.formats.grid import inline
from wumpus.game.dealing import Deal, given
from wumpus.game.game import Simulation, State
from wumpus.game.vocabulary import FAULTS
from wumpus.solver.solution import Solution
from wumpus.tutor.review import LossKind, Steps, replayed, review_game
from wumpus.workers.recording import record
from wumpus.workers.worker import Worker

FEWEST_GAMES = 100  # for an interval


class Played(NamedTuple):
    weight: float
    choice: GameChoice
    deal: Deal
    start: State
    steps: Steps


class WorstMove(NamedTuple):
    loss: float
    message: str
    choice: GameChoice


@dataclass
class Losses:
    """It fills as the games are added, and is worth showing if that is interrupted."""

    solution: Solution
    totals: list[float] = field(default_factory=list)  # of each game
    examples: dict[LossKind, WorstMove] = field(default_factory=dict)  # the greatest loss of each kind
    _sums: dict[LossKind, float] = field(default_factory=lambda: dict.fromkeys(LossKind, 0.0))
    _weight: float = 0.0

    def add(self, game: Played) -> None:
        reviews = review_game(self.solution, game.deal, game.start, game.steps)
        for step, (loss, _, kind, advice) in enumerate(reviews, 1):
            self._sums[kind] += game.weight * loss
            if loss > self.examples.get(kind, (0,))[0] + 1e-6:
                when = "in the reset" if game.start.outcome else f"step {step}"
                self.examples[kind] = WorstMove(loss, f"{when}: {advice}", game.choice)
        self._weight += game.weight
        self.totals.append(fsum(review.loss for review in reviews))

    @property
    def kinds(self) -> dict[LossKind, float]:
        """The points a game, the largest first."""
        return {kind: self._sums[kind] / self._weight for kind in sorted(LossKind, key=lambda kind: -self._sums[kind])}

    def interval(self, games: GameList) -> tuple[float, float] | None:
        """A rare blunder may be most of the mean, so this is padded for one that was never seen, as a score's is."""
        return interval(self.totals, games.rules, (0, inf))[1] if len(self.totals) >= FEWEST_GAMES else None


def sampled_games(
    source: Source, games: GameList, fresh: bool, on_progress: Callable[[float], None]
) -> Iterator[Played]:
    tally = Tally(source, games)
    with Worker(source, games.rules.time_limit) as worker:
        for index in range(games.games):
            deal = games.deal(index)
            if tally.is_closed:  # it has been stopped, as in any batch
                start, steps = (
                    Simulation(deal.world, deal.rules).state.forfeited(deal.rules, tally.row(index).outcome),
                    [],
                )
            else:
                if fresh:
                    start_over(worker)
                game = record(worker, deal)
                assert game.end.outcome
                tally.add(index, [Row(game.end.outcome, game.end.score, game.end.actions, game.fault)])
                start, steps = game.opening.state, [(step.action, step.state) for step in game.steps]
            yield Played(1, games.choice(index), deal, start, steps)
            on_progress(index / games.games)


def all_games(
    source: Source, games: GameList, fresh: bool, jobs: int, on_progress: Callable[[float], None]
) -> Iterator[Played]:
    """Each different game once, with its odds. An exact run keeps only their actions."""
    run = ExactRun([source], games, [source.name] if fresh else [], keeps_games=True)
    run.play(jobs, lambda: on_progress(run.progress() / 2))
    if not (result := run.evaluations()[0]).games:
        raise WumpusError(result.error)
    for done, (weight, world, actions, end) in enumerate(run.games):
        deal = given(games.rules, world, 0, True)
        game, start, steps = replayed(deal, actions)
        if end.outcome in FAULTS and not game.outcome:
            steps.append((None, end))
        yield Played(weight, GameChoice(map=inline(world)), deal, start, steps)
        on_progress((1 + done / len(run.games)) / 2)
