"""How many points each plan of a game loses against the best play.

A plan is a walk over visited squares, followed by an action that changes what the agent knows or holds, or ends the
game. The loss of a plan is the value of the position minus the expected value of the plan. The loss depends on the
percepts alone, so a lucky win gets no credit and an unlucky death gets no blame. An agent's expected total loss is its
gap to the optimum.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum, auto
from functools import lru_cache
from math import fsum, inf
from typing import NamedTuple

from wumpus.errors import WumpusError
from wumpus.game.dealing import Deal, given
from wumpus.game.game import Simulation, State
from wumpus.game.rules import step_limit
from wumpus.game.vocabulary import FAULTS, Action, Outcome
from wumpus.host.source import Source
from wumpus.host.worker import Worker
from wumpus.playing.exact import ExactRun
from wumpus.playing.game_list import GameList
from wumpus.playing.recording import Recording, record
from wumpus.playing.results import interval
from wumpus.playing.tally import Tally
from wumpus.solver.solution import TOLERANCE, Plan, Position, Solution
from wumpus.wording import counted, listed, percent, points

Steps = list[tuple[Action | None, State]]  # each action, and the state that it led to


class LossKind(StrEnum):
    LEFT_TOO_EARLY = auto()
    BAD_GAMBLE = auto()
    WASTED_SHOT = auto()
    MISSED_SHOT = auto()
    DETOURS = auto()
    FAULTS = auto()


class MoveReview(NamedTuple):
    loss: float
    best: Action  # the best action; for a move that is not blamed, the action that was played
    kind: LossKind
    advice: str  # empty if the move lost nothing


class _Move(NamedTuple):
    at: Position
    action: Action | None
    loss: float


class _Prospect(NamedTuple):
    """What a plan is expected to bring, if its walk takes the shortest route."""

    actions: int
    risk: float
    value: float


def replayed(deal: Deal, actions: Iterable[Action | None]) -> tuple[Simulation, State, Steps]:
    """Rebuild a game from its actions. Return the simulation after the actions, the first state, and the steps."""
    game, steps = Simulation(deal.world, deal.rules), Steps()
    start = game.state
    for action in actions:
        game.step(action)
        steps.append((action, game.state))
    return game, start, steps


def review_game(solution: Solution, deal: Deal, start: State, steps: Steps) -> list[MoveReview]:
    """Return one review for each step. A fault in the reset counts as a step.

    The whole loss of a plan is charged to one of the plan's steps.
    """
    position, before = solution.start(start.senses), start
    if start.outcome:
        return [_of_fault(solution, position, start.score)]
    reviews: list[MoveReview] = []
    moves: list[_Move] = []
    for action, state in steps:
        after = position if state.outcome else solution.after(position, action, state.senses)
        if state.outcome in FAULTS:
            reviews += [*_of_walk(solution, moves), _of_fault(solution, position, state.score - before.score)]
            moves = []
        elif state.actions >= step_limit(deal.rules, solution.grid.area) and not _leaves(position, action):
            reviews += [*_of_walk(solution, moves), _of_last_step(solution, position, action)]
            moves = []
        else:
            moves.append(_Move(position, action, _loss(solution, position, action)))
            if action and (state.outcome or after._replace(pose=position.pose) != position):
                reviews += _of_plan(solution, tuple(moves), Plan(position.pose, action))
                moves = []
        position, before = after, state
    return reviews + _of_walk(solution, moves)


def _leaves(at: Position, action: Action | None) -> bool:
    return action is Action.CLIMB and at.pose < 4


@lru_cache(maxsize=100_000)
def _loss(solution: Solution, at: Position, action: Action | None, is_last: bool = False) -> float:
    loss = solution.value(at) - solution.action_value(at, action, is_last)
    return 0.0 if abs(loss) < TOLERANCE else loss


def _of_fault(solution: Solution, at: Position, points: int) -> MoveReview:
    what = "A fault costs as many points as a death. Watch the game to see what caused the fault."
    return _review(solution, at, solution.value(at) - points, LossKind.FAULTS, what)


def _of_last_step(solution: Solution, at: Position, action: Action | None) -> MoveReview:
    if loss := _loss(solution, at, action, True):
        return _review(solution, at, loss, LossKind.FAULTS, "The step limit ends the game.")
    return _blameless(solution, at, action)


def _of_walk(
    solution: Solution, moves: Sequence[_Move], what: str = "This walk leads to nothing new."
) -> list[MoveReview]:
    """Review a walk. The whole loss of a detour is charged to the step at which the walk leaves the best route."""
    reviews = [_blameless(solution, move.at, move.action) for move in moves]
    if (first := next((index for index, move in enumerate(moves) if move.loss), None)) is not None:
        reviews[first] = _review(solution, moves[first].at, fsum(move.loss for move in moves), LossKind.DETOURS, what)
    return reviews


@lru_cache(maxsize=20_000)
def _of_plan(solution: Solution, moves: tuple[_Move, ...], plan: Plan) -> tuple[MoveReview, ...]:
    """Review the moves of one plan.

    If the plan has a worse aim than the best plan, its loss is charged to its first step. But if a needless walk lost
    more than the choice of aim did, the plan is reviewed as a detour.
    """
    at, loss = moves[0].at, fsum(move.loss for move in moves)
    if not loss:
        return tuple(_of_walk(solution, moves))
    best = solution.best_plan(at)
    own, better = _prospect(solution, at, plan), _prospect(solution, at, best)
    is_same_aim = _aim(solution, plan) == _aim(solution, best)
    if is_same_aim and len(moves) > better.actions:
        what = f"This is a detour: it takes {len(moves)} actions, where {better.actions} would do."
        return tuple(_of_walk(solution, moves, what))
    if better.value - own.value < loss / 2:
        what = f"This is a detour: it takes {len(moves)} actions, where {own.actions} would do."
        return tuple(_of_walk(solution, moves, what))
    kind, what = _mistake(solution, at, plan, best)
    blame = _review(solution, at, loss, kind, what, _advantages(better, own, best, plan, loss))
    return (blame, *(_blameless(solution, move.at, move.action) for move in moves[1:]))


def _aim(solution: Solution, plan: Plan) -> tuple[Action, int]:
    """Plans that enter one square from different sides have the same aim."""
    if plan.last is Action.FORWARD:
        return plan.last, (solution.grid.ahead[plan.pose] or 0) >> 2
    return plan.last, plan.pose if plan.last is Action.FIRE else plan.pose >> 2


def _prospect(solution: Solution, at: Position, plan: Plan) -> _Prospect:
    walk, there = solution.grid.distances(at.visited, at.pose)[plan.pose], at._replace(pose=plan.pose)
    risk = solution.risk(at, plan.pose) if plan.last is Action.FORWARD else 0.0
    value = solution.action_value(there, plan.last) + walk * solution.action_value(at, None, is_last=True)
    return _Prospect(walk + 1, risk, value)


def _mistake(solution: Solution, at: Position, plan: Plan, best: Plan) -> tuple[LossKind, str]:
    if plan.last is Action.CLIMB:
        if at.gold is None:  # With the gold in hand, the only thing left to gain is a shorter walk.
            return LossKind.DETOURS, "There is a shorter way home."
        if best.last is Action.FIRE:
            return LossKind.MISSED_SHOT, "Leaving passes up a shot that pays."
        return LossKind.LEFT_TOO_EARLY, "It is too early to leave."
    if plan.last is Action.FIRE:
        return LossKind.WASTED_SHOT, f"The plan to {solution.in_words(at, plan)} does not pay."
    if plan.last is Action.FORWARD and (risk := solution.risk(at, plan.pose)):
        square = solution.grid.coordinates(_aim(solution, plan)[1])
        return LossKind.BAD_GAMBLE, f"The step to {square} kills in {percent(risk)} of caves."
    return LossKind.DETOURS, f"The plan is to {solution.in_words(at, plan)}."


def _advantages(better: _Prospect, own: _Prospect, best: Plan, plan: Plan, loss: float) -> str:
    """Why the best plan is better. The two figures count all costs, so they differ by just the loss as it is shown."""
    ways = []
    if Action.CLIMB not in (plan.last, best.last):
        ways += ["is less likely to kill"] if better.risk < own.risk - TOLERANCE else []
        ways += (
            [f"takes {counted(own.actions - better.actions, 'action')} fewer"] if better.actions < own.actions else []
        )
        ways += ["keeps the arrow"] if plan.last is Action.FIRE and best.last is not Action.FIRE else []
        ways = ways or ["leaves more to gain"]
    worth = points(better.value, loss)
    figures = f"{worth} points on average, against {points(float(worth) - float(points(loss)), loss)}"
    return f"{f'That {listed(ways)}. ' if ways else ''}With all costs, the rest of the game is then worth {figures}."


def _blameless(solution: Solution, at: Position, action: Action | None) -> MoveReview:
    return MoveReview(0.0, action or solution.first_action(at, solution.best_plan(at)), LossKind.DETOURS, "")


def _review(solution: Solution, at: Position, loss: float, kind: LossKind, what: str, why: str = "") -> MoveReview:
    plan = solution.best_plan(at)
    advice = f"{what} Best is to {solution.in_words(at, plan)}. {why}".rstrip()
    return MoveReview(loss, solution.first_action(at, plan), kind, advice)


def review_recording(solution: Solution, recording: Recording) -> list[MoveReview]:
    """Return one review for each step of the recording."""
    return review_game(solution, *Played.of(recording)[1:])[: len(recording.steps)]


FEWEST_GAMES = 100  # for an interval


class Played(NamedTuple):
    weight: float
    deal: Deal
    start: State
    steps: Steps

    @classmethod
    def of(cls, game: Recording) -> "Played":
        return cls(1, game.deal, game.opening.state, [(step.action, step.state) for step in game.steps])

    @classmethod
    def forfeited(cls, deal: Deal, outcome: Outcome) -> "Played":
        return cls(1, deal, Simulation(deal.world, deal.rules).state.forfeited(deal.rules, outcome), [])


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


def sampled_games(source: Source, games: GameList, on_progress: Callable[[float], None]) -> Iterator[Played]:
    tally = Tally(source, games)
    with Worker(source, games.rules.time_limit) as worker:
        for index in range(games.games):
            deal = games.deal(index)
            if tally.is_closed:  # the agent has been stopped, and forfeits its remaining games as in any batch
                yield Played.forfeited(deal, tally.row(index).outcome)
            else:
                game = record(worker, deal, output=False)
                tally.add(index, [game.row])
                yield Played.of(game)
            on_progress(index / games.games)


def all_games(source: Source, games: GameList, jobs: int, on_progress: Callable[[float], None]) -> Iterator[Played]:
    """Yield each distinct game once, weighted by its probability.

    An exact run keeps only the actions of its games, so each game is rebuilt from its actions.
    """
    run = ExactRun([source], games, fresh=True, keeps_games=True)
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
