"""`wumpus verify`: whether each of an agent's claims is sound, and how complete it is."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import lru_cache
from random import Random
from typing import NamedTuple

from wumpus.errors import WumpusError
from wumpus.game.rules import PublicRules, Rules
from wumpus.game.vocabulary import BREEZE, STENCH, Square, neighbours
from wumpus.host.faults import Fault
from wumpus.host.languages import refuse_program
from wumpus.host.worker import Worker
from wumpus.inference.knowledge import Claim
from wumpus.inference.odds import CaveCount, prior_of
from wumpus.inference.situation import HOME, Situation
from wumpus.playing.game_list import GameList
from wumpus.playing.recording import record
from wumpus.tutor.asking import (
    Moment,
    answers,
    faulty_square,
    is_file_of_rules,
    moments_in,
    objection_to,
    usual_goals,
)
from wumpus.tutor.claims import Case, ClaimResult, Command, Examples, Score, Verification
from wumpus.wording import counted, shorten

CLAIMS = ("safe", "pit", "wumpus")
GAMES = 200
MAX_GAMES = 100_000

_MOST_HANGS = 3  # Each hang takes seconds, so no more games are played after this many.
# The most situations that are listed exhaustively. The limit is a count rather than a time, so that a verdict does not
# depend on the speed of the machine.
MOST_IN_FULL = 5000

_MOST_SAMPLED_SQUARES = 24
_SENSES = (0, BREEZE, STENCH, BREEZE | STENCH)


class _Plan(NamedTuple):
    moments: list[Moment]  # smallest first
    coverage: str
    in_full: int = 0  # `moments` includes every situation with at most this many visited squares


def exact_rules(rules: Rules) -> None:
    """Raise an error for rules under which claims cannot be verified."""
    sizes = {(width, height) for each in rules.size for width in each.widths for height in each.heights}
    if not rules.home_in_corner or rules.blind or rules.walls or rules.solvable or len(sizes) > 1:
        raise WumpusError("Claims cannot be verified under these rules, but only under rules like `aima`.")


def _frontier(situation: Situation, rules: PublicRules) -> list[Square]:
    return sorted(
        (x, y) for x, y in situation.untried() if 0 < x <= (rules.width or 0) and 0 < y <= (rules.height or 0)
    )


def verify(worker: Worker, games: GameList, goals: Mapping[str, str], command: Command) -> Verification:
    """Verify the goal of each claim. If `goals` is empty, use the goals that the agent defines by the usual names."""
    refuse_program(worker.source, "verify")
    exact_rules(games.rules)  # raises an error for rules under which claims cannot be verified
    if games.games > MAX_GAMES:
        raise WumpusError(f"Claims are verified in {MAX_GAMES:,} games at most.")
    if not (goals := goals or usual_goals(worker)):
        raise WumpusError(
            f"{worker.source.name} defines no `safe` that takes a square. Say what to verify with --safe, --pit or "
            "--wumpus: give a Prolog goal such as 'ok(X, Y)', or the name of a Python method that takes x and y."
        )
    plan = _set_situations(games) if is_file_of_rules(worker) else _own_games(worker, games)
    claims = [_result(worker, Claim(claim), goal, plan, command) for claim, goal in goals.items()]
    return Verification(worker.source.name, games.rules.name, claims)


def _set_situations(games: GameList) -> _Plan:
    deal = games.deal(0)
    found, is_all = in_full(deal.public)
    most = len(found[-1].visits)
    larger = [] if is_all else sampled(deal.public, games, most)
    coverage = f"The goal was asked in all {len(found):,} situations"
    if not is_all:
        coverage += f" with up to {counted(most, 'visited square')}, and in a sample of {len(larger):,} larger ones"
    coverage += ". In none of these situations has the arrow been shot."
    return _Plan([Moment(deal, each) for each in [*found, *larger]], coverage, most)


def _own_games(worker: Worker, games: GameList) -> _Plan:
    moments: dict[Situation, Moment] = {}
    faults: list[Fault] = []
    played = 0
    while played < games.games and sum(fault.needs_new_process for fault in faults) < _MOST_HANGS:
        game = record(worker, games.deal(played), fresh=True, output=False)
        played += 1
        faults += filter(None, [game.fault])
        for moment in moments_in(game):
            moments.setdefault(moment.situation, moment)
    coverage = f"The goal was asked only in situations from {played:,} of the agent's own games, with home at (1, 1)."
    if faults:
        coverage += f" A fault ended {len(faults):,} of those games early. The first fault: {faults[0]}"
    return _Plan(sorted(moments.values(), key=lambda each: each.situation.size), coverage)


def _result(worker: Worker, claim: Claim, goal: str, plan: _Plan, command: Command) -> ClaimResult:
    if error := objection_to(worker, goal):
        error = f"`{shorten(goal)}` cannot be asked. {error}"
        return ClaimResult(str(claim), goal, 0, None, None, None, None, error, "The goal was not asked at all.")
    score, examples, coverage, skipped = Score(claim), Examples(worker, claim, goal, command), plan.coverage, 0
    for moment, answer in zip(plan.moments, answers(worker, goal, plan.moments), strict=False):
        if isinstance(answer, Fault):
            fitting = CaveCount(prior_of(moment.deal), moment.situation).any_cave()
            assert fitting
            cave = moment.deal.world if moment.answers else fitting.world
            error = examples.of_fault(Case(moment, faulty_square(worker, goal, moment), cave), answer)
            coverage = f"That fault ended the questions, after {counted(score.situations, 'situation')}."
        elif answer is None:
            skipped += 1
        else:
            score.add(moment, answer)
    is_whole = not error
    if is_whole and not score.has_held:
        error = _never_held(goal, score.situations)
    if is_whole and skipped:
        coverage += f" {skipped:,} of the situations were left out, because games went differently when replayed."
    if score.excused and not score.wrong:
        coverage += (
            f" {counted(score.excused, 'claim')} would follow only if nothing were felt on the square that the agent"
            " was about to enter. An agent may note that square early, so such claims are not held against it."
        )
    wrong = score.wrong and examples.of_wrong(_shrunk(worker, claim, goal, score.wrong, plan.in_full))
    missed = examples.of_missed(score.missed) if score.missed and is_whole else None
    sound = False if wrong else None if error else True
    completeness = score.found / score.entailed if score.entailed and is_whole else None
    return ClaimResult(str(claim), goal, score.situations, sound, completeness, wrong, missed, error or None, coverage)


def _never_held(goal: str, asked: int) -> str:
    if not asked:
        return f"`{goal}` could not be asked in any situation."
    return (
        f"`{goal}` never held, not even for the home square, so it does not count as sound. "
        "Does the agent write a square in another way, or count from 0? `verify` takes home to be (1, 1)."
    )


def _shrunk(worker: Worker, claim: Claim, goal: str, case: Case, in_full: int) -> Case:
    """Shrink a wrong case from the sample, by dropping visited squares while the goal still answers wrongly."""
    if case.moment.answers or len(case.moment.situation.visits) <= in_full + 1:
        return case
    smaller = [case.moment._replace(situation=each) for each in one_square_less(case.moment.situation)]
    score = Score(claim)
    for moment, answer in zip(smaller, answers(worker, goal, smaller), strict=False):
        if isinstance(answer, list):
            score.add(moment, answer)
    return _shrunk(worker, claim, goal, score.wrong, in_full) if score.wrong else case


@lru_cache(maxsize=8)
def in_full(rules: PublicRules) -> tuple[list[Situation], bool]:
    """List every situation with up to as many visited squares as MOST_IN_FULL allows, smallest first.

    Also return whether the list is complete, which means that no larger situation exists.
    """
    found: list[Situation] = []
    level = [Situation(())]
    while level:
        smaller, level = level, []
        for situation in _one_square_more(rules, smaller):
            level.append(situation)
            if len(found) + len(level) > MOST_IN_FULL:
                return found, False
        found += sorted(level, key=lambda each: each.size)
    return found, True


def _one_square_more(rules: PublicRules, situations: list[Situation]) -> Iterator[Situation]:
    tried = set()
    for situation in situations:
        for square in _frontier(situation, rules) if situation.visits else [HOME]:
            for larger in (situation.after_visit(square, senses) for senses in _SENSES):
                if (visits := frozenset(larger.visits)) not in tried:
                    tried.add(visits)
                    if CaveCount(((Fraction(1), rules),), larger).any_cave():
                        yield larger


def sampled(rules: PublicRules, games: GameList, more_than: int) -> list[Situation]:
    """Sample the situations with more than `more_than` visited squares, and return them smallest first.

    The situations come from one random walk in the cave of each game. The walk avoids the pits and the wumpus.
    """
    found = {}
    for deal in map(games.deal, range(games.games)):
        world, draw = deal.world, Random(f"walk {deal.seed}").random
        situation = Situation.inside(world, [HOME])
        while len(situation.visits) < _MOST_SAMPLED_SQUARES:
            ways = [each for each in _frontier(situation, rules) if each not in (*world.pits, *world.wumpuses)]
            if not ways:
                break
            situation = Situation.inside(world, [*situation.visited, ways[int(draw() * len(ways))]])
            if len(situation.visits) > more_than:
                found[frozenset(situation.visits)] = situation
    return sorted(found.values(), key=lambda each: each.size)


def one_square_less(situation: Situation) -> Iterator[Situation]:
    """Yield each situation that has one visited square fewer, and whose squares are all still connected to home."""
    for dropped in reversed(situation.visited[1:]):
        senses = {square: each for square, each in situation.visits if square != dropped}
        reached = [HOME]
        for square in reached:
            reached += [each for each in neighbours(square) if each in senses and each not in reached]
        if len(reached) == len(senses):
            yield Situation(tuple((square, senses[square]) for square in reached))
