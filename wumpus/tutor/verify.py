"""`wumpus verify`: whether each of an agent's claims is sound, and how complete it is."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from wumpus.errors import WumpusError
from wumpus.game.dealing import Dealer
from wumpus.game.rules import Rules
from wumpus.host.faults import Fault
from wumpus.host.languages import has_proofs, refuse_program
from wumpus.host.worker import Worker
from wumpus.inference.odds import prior_of
from wumpus.playing.game_list import GameList
from wumpus.playing.recording import record
from wumpus.tutor.asking import answers, faulty_square, is_file_of_rules, objection_to, usual_goals
from wumpus.tutor.claims import CHANCES, TOLERANCE, Case, ClaimResult, Command, Examples, Score, Verification, case_at
from wumpus.tutor.situations import Moment, listed_in_full, moments_in, one_square_less, sampled, tried_in
from wumpus.wording import counted, shorten

GAMES = 200
MAX_GAMES = 100_000
MAX_AREA = 256  # library(wumpus/explorer) keeps its facts in order up to this many squares.

_MOST_HANGS = 3  # Each hang takes seconds, so no more games are played after this many.


class _Plan(NamedTuple):
    moments: list[Moment]
    coverage: str
    in_full: int = 0  # `moments` includes every situation with at most this many tried squares
    is_all: bool = False


def require_exact_odds(rules: Rules) -> None:
    """Raise an error for rules under which claims cannot be verified."""
    if max(each.widths[-1] * each.heights[-1] for each in rules.size) > MAX_AREA:
        raise WumpusError(f"Claims cannot be verified in a cave of more than {MAX_AREA} squares.")
    try:
        prior_of(next(Dealer(rules).deals(0)))
    except WumpusError as error:
        raise WumpusError(f"Claims cannot be verified under these rules. {error}") from None


def verify(
    worker: Worker, games: GameList, goals: Mapping[str, str], command: Command, tolerance: float = TOLERANCE
) -> Verification:
    """Verify the goal of each claim. If `goals` is empty, use the goals that the agent defines by the usual names."""
    refuse_program(worker.source, "verify")
    require_exact_odds(games.rules)
    if games.games > MAX_GAMES:
        raise WumpusError(f"Claims are verified in {MAX_GAMES:,} games at most.")
    if not (isinstance(tolerance, int | float) and 0 <= tolerance <= 1):
        raise WumpusError(f"The tolerance must be a number from 0 to 1, not {tolerance!r}.")
    if not (goals := goals or usual_goals(worker)):
        raise WumpusError(
            f"{worker.source.name} defines no `safe` that takes a square. Say what to verify with --safe, --pit or "
            "--wumpus: give a Prolog goal such as 'ok(X, Y)', or the name of a Python method that takes x and y."
        )
    plan = _set_situations(games) if is_file_of_rules(worker) else _own_games(worker, games)
    plan.moments.sort(key=lambda moment: moment.situation.size)
    claims = [_result(worker, Score(claim, tolerance), goal, plan, command) for claim, goal in goals.items()]
    is_all = plan.is_all and all(claim.situations == len(plan.moments) for claim in claims)
    return Verification(worker.source.name, games.rules.name, claims, is_all)


def _set_situations(games: GameList) -> _Plan:
    found, is_all = listed_in_full(games.rules)
    most = max(map(tried_in, found), default=0)
    larger = [] if is_all else sampled(games, most)
    coverage = f"The goal was asked in all {len(found):,} situations"
    if not is_all:
        squares = counted(most, "tried square" if any(each.situation.bumps for each in found) else "visited square")
        coverage += f" with up to {squares}, and in a sample of {len(larger):,} larger ones"
    return _Plan([*found, *larger], f"{coverage}. A file of rules never shoots, so none has a shot.", most, is_all)


def _own_games(worker: Worker, games: GameList) -> _Plan:
    moments: dict[object, Moment] = {}
    faults: list[Fault] = []
    played = 0
    while played < games.games and sum(fault.needs_new_process for fault in faults) < _MOST_HANGS:
        game = record(worker, games.deal(played), output=False)
        played += 1
        faults += filter(None, [game.fault])
        for each in moments_in(game):
            moments.setdefault((game.deal.public, each.situation, each.entering, each.shot, each.is_fatal), each)
    coverage = f"The goal was asked only in situations from {played:,} of the agent's own games."
    if faults:
        coverage += f" A fault ended {len(faults):,} of those games early. The first fault: {faults[0]}"
    return _Plan(list(moments.values()), coverage)


def _result(worker: Worker, score: Score, goal: str, plan: _Plan, command: Command) -> ClaimResult:
    claim, is_chance = score.claim, score.claim in CHANCES
    error = objection_to(worker, goal)
    if not error and is_chance and has_proofs(worker.source) and "P" not in re.findall(r"\w+", goal):
        error = "It must give its number as P, such as chance([X, Y], P)."
    if error:
        error = f"`{shorten(goal)}` cannot be asked. {error}"
        return ClaimResult(claim, goal, 0, None, None, None, None, error, "The goal was not asked at all.")

    # Whether an agent's chances already allow for a shot that it has just chosen cannot be told, so they are not asked.
    moments = [each for each in plan.moments if not (is_chance and each.shot)]
    examples, coverage, skipped = Examples(worker, claim, goal, command), plan.coverage, 0
    for moment, answer in zip(moments, answers(worker, goal, is_chance, moments), strict=False):
        if isinstance(answer, Fault):
            error = examples.of_fault(case_at(moment, faulty_square(worker, goal, is_chance, moment)), answer)
            coverage = f"That fault ended the questions, after {counted(len(score.situations), 'situation')}."
        elif answer is None:
            skipped += 1
        else:
            score.add(moment, answer)
    is_whole, asked = not error, len(score.situations)
    if is_whole and not (score.has_held and asked):
        error = _never_held(goal, is_chance, moments[0]) if asked else f"`{goal}` could not be judged in any situation."
    if is_whole and skipped:
        coverage += f" {skipped:,} of the situations were left out, because games went differently when replayed."
    if score.uncounted:
        coverage += f" {score.uncounted:,} were left out, because their caves are too many to count."
    if score.early and not score.wrong:
        coverage += (
            " The agent seems to note a square as visited as soon as it chooses to step there. What it claimed of other"
            " squares at such a step was not held against it, and was judged once it had arrived."
        )
    wrong = score.wrong and examples.of_wrong(_shrunk(worker, score, goal, score.wrong, plan.in_full))
    missed = examples.of_missed(score.missed) if score.missed and is_whole else None
    sound = False if wrong else None if error else True
    completeness = score.found / score.entailed if score.entailed and is_whole else None
    return ClaimResult(claim, goal, asked, sound, completeness, wrong, missed, error or None, coverage)


def _never_held(goal: str, is_chance: bool, moment: Moment) -> str:
    never = "gave no number for any frontier square" if is_chance else "never held, not even for the home square"
    return (
        f"`{goal}` {never}, so it does not count as sound. "
        f"Does the agent write a square in another way? Under these rules, home is {moment.situation.home}."
    )


def _shrunk(worker: Worker, like: Score, goal: str, case: Case, in_full: int) -> Case:
    """Shrink a wrong case from the sample, by dropping tried squares while the goal still answers wrongly."""
    if case.moment.answers or tried_in(case.moment) <= in_full + 1:
        return case
    smaller, score = list(one_square_less(case.moment)), Score(like.claim, like.tolerance)
    for moment, answer in zip(smaller, answers(worker, goal, like.claim in CHANCES, smaller), strict=False):
        if isinstance(answer, dict):
            score.add(moment, answer)
    return _shrunk(worker, like, goal, score.wrong, in_full) if score.wrong else case
