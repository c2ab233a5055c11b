"""What each move of a game loses against the best play.

A move's loss is the value of the position, less the expected value of the move. That depends on the percepts alone:
a lucky win gets no credit, and an unlucky death no blame. An agent's expected total loss is its gap to the optimum.
"""

from collections.abc import Iterable
from dataclasses import replace
from enum import StrEnum, auto
from functools import lru_cache
from typing import NamedTuple

from wumpus.game.dealing import Deal
from wumpus.game.game import Simulation, State
from wumpus.game.rules import Odds, step_limit
from wumpus.game.vocabulary import FAULTS, HEADINGS, Action
from wumpus.solver.problem import Problem, problem_of
from wumpus.solver.solution import TOLERANCE, Position, Solution
from wumpus.wording import percent
from wumpus.workers.recording import Recording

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
    best: Action  # the move's own action, if it lost nothing
    kind: LossKind
    advice: str  # empty, if it lost nothing


def problem_of_deal(deal: Deal) -> Problem:
    """A world whose pit count was told is judged as if only the rules' odds had been."""
    odds = deal.rules.pits.chance if isinstance(deal.rules.pits, Odds) else None
    return problem_of(replace(deal.public, pit_odds=odds))


def replayed(deal: Deal, actions: Iterable[Action | None]) -> tuple[Simulation, State, Steps]:
    """For a game of which only the actions were kept: the game after them, its start, and its steps."""
    game, steps = Simulation(deal.world, deal.rules), Steps()
    start = game.state
    for action in actions:
        game.step(action)
        steps.append((action, game.state))
    return game, start, steps


def review_game(solution: Solution, deal: Deal, start: State, steps: Steps) -> list[MoveReview]:
    """One for each step. A fault in the reset counts as a step."""
    position, before, reviews = solution.start(start.senses), start, []
    if start.outcome:
        return [_of_fault(solution, position, start.score)]
    for action, state in steps:
        if state.outcome in FAULTS:
            reviews.append(_of_fault(solution, position, state.score - before.score))
        else:
            is_last = state.actions >= step_limit(deal.rules, solution.grid.area)
            reviews.append(_of_action(solution, position, action, is_last))
        position, before = position if state.outcome else solution.after(position, action, state.senses), state
    return reviews


def _of_fault(solution: Solution, at: Position, points: int) -> MoveReview:
    return _review(
        solution, at, solution.value(at) - points, LossKind.FAULTS, "A fault costs a death; the game shows its cause."
    )


@lru_cache(maxsize=100_000)
def _of_action(solution: Solution, at: Position, action: Action | None, is_last: bool) -> MoveReview:
    loss = solution.value(at) - solution.action_value(at, action, is_last)
    if action and abs(loss) < TOLERANCE:
        return MoveReview(0.0, action, LossKind.DETOURS, "")
    if action is Action.CLIMB and at.pose < 4:
        if solution.best_plan(at).last is Action.FIRE:
            kind, what = LossKind.MISSED_SHOT, "It left without a shot that pays."
        else:
            kind, what = LossKind.LEFT_TOO_EARLY, "It left too early."
    elif is_last:
        kind, what = LossKind.FAULTS, "The step limit ends the game."
    elif action is Action.FIRE and at.has_arrow:
        kind, what = LossKind.WASTED_SHOT, f"A shot to the {list(HEADINGS)[at.pose % 4]} does not pay here."
    elif action is Action.FORWARD and (risk := solution.risk(at, at.pose)):
        kind, what = LossKind.BAD_GAMBLE, f"This step kills in {percent(risk)} of caves."
    else:
        kind, what = LossKind.DETOURS, "This is a detour."
    return _review(solution, at, loss, kind, what)


def _review(solution: Solution, at: Position, loss: float, kind: LossKind, what: str) -> MoveReview:
    plan = solution.best_plan(at)
    return MoveReview(loss, solution.first_action(at, plan), kind, f"{what} Best is to {solution.in_words(at, plan)}.")


def review_recording(solution: Solution, recording: Recording) -> list[MoveReview]:
    """One for each of its steps."""
    steps = [(step.action, step.state) for step in recording.steps]
    return review_game(solution, recording.deal, recording.opening.state, steps)[: len(steps)]
