"""Chooses and records the example games that the report of a comparison shows or explains."""

from collections import defaultdict
from dataclasses import dataclass, field
from heapq import nlargest
from itertools import islice
from typing import NamedTuple

from wumpus.evaluation.results import Comparison, shares
from wumpus.evaluation.run import Run
from wumpus.evaluation.tally import OUTCOMES, Tally
from wumpus.game.named_game import NamedGame
from wumpus.game.vocabulary import Outcome
from wumpus.wording import counted
from wumpus.workers.recording import Recording
from wumpus.workers.replaying import play_with_few_before
from wumpus.workers.worker import Worker

_WORLDS = 6
_SIDE_BY_SIDE = 4
_SEARCHED = 50_000  # games


class ExampleGames(NamedTuple):
    """One world, played by several agents."""

    name: str
    games: list[Recording]
    notes: list[str]  # a note for each agent whose game cannot be shown


class StalledGame(NamedTuple):
    game: NamedGame
    recording: Recording | None  # None if the game could not be repeated


@dataclass(frozen=True)
class Examples:
    differing: list[ExampleGames] = field(default_factory=list)
    picked_from: str | None = None  # which games `differing` was picked from; None if from all the scored games
    stalled: dict[str, StalledGame] = field(default_factory=dict)  # each agent's first stalled game


def find_example_games(run: Run, result: Comparison, jobs: int) -> Examples:
    ranks = {each.agent: rank for rank, each in enumerate(result.agents) if each.games}
    if len(ranks) < 2 and not any(each.outcomes[Outcome.STALLED] for each in result.agents):
        return Examples()
    batch = run.sample(jobs)
    tallies = sorted((t for t in batch.tallies if t.source.name in ranks), key=lambda t: ranks[t.source.name])
    picked_from = None
    if batch is not run:
        picked_from = f"a sample of {counted(batch.game_list.games, 'game')} from {batch.game_list.origin}"
    elif batch.game_list.games > _SEARCHED:
        picked_from = f"the first {_SEARCHED:,} games"
    stalled = {tally.source.name: game for tally in tallies if (game := _first_stalled(batch, tally))}
    return Examples(_differing(batch, tallies, result), picked_from, stalled)


def _first_stalled(batch: Run, tally: Tally) -> StalledGame | None:
    if (game := tally.outcomes.find(OUTCOMES.index(Outcome.STALLED))) < 0:
        return None
    return StalledGame(*_recorded(batch, tally, [game]).get(game, (tally.named(game), None)))


def _differing(batch: Run, tallies: list[Tally], result: Comparison) -> list[ExampleGames]:
    broken = {each.agent for each in result.agents if shares(each)["faults"] > 0.5}
    if len(working := [tally for tally in tallies if tally.source.name not in broken]) > 1:
        tallies = working
    chosen = {game: _worth_showing(tallies, game) for game in _most_varied(tallies)}

    recordings: dict[tuple[int, Tally], Recording] = {}
    for tally in tallies:
        games = [game for game, agents in chosen.items() if tally in agents and game < tally.played]
        recordings |= {(game, tally): recording for game, (_, recording) in _recorded(batch, tally, games).items()}
    return [
        ExampleGames(
            batch.game_list.name(game),
            [recordings[game, tally] for tally in agents if (game, tally) in recordings],
            [_why_not_shown(tally, game) for tally in agents if (game, tally) not in recordings],
        )
        for game, agents in chosen.items()
    ]


def _recorded(batch: Run, tally: Tally, games: list[int]) -> dict[int, tuple[NamedGame, Recording]]:
    """Games that were not recorded are played again, and are left out if the replay differs from the score."""
    if batch.recorder:
        return {game: (tally.named(game), batch.recorder.recording(tally.source, game)) for game in games}
    with Worker(tally.source, tally.game_list.rules.time_limit) as worker:
        found = {game: play_with_few_before(worker, tally.named(game), tally.row(game)) for game in games}
    return {game: again for game, again in found.items() if again}


def _why_not_shown(tally: Tally, game: int) -> str:
    row = tally.row(game)
    why = "It was stopped before this game." if game >= tally.played else "The game could not be repeated."
    return f"{tally.source.name} scored {row.score} here ({row.outcome}). {why}"


def _most_varied(tallies: list[Tally]) -> list[int]:
    """The games whose scores lie furthest apart, with as many different sets of outcomes as possible."""
    spreads = {}
    for game, scores in enumerate(islice(zip(*(tally.scores for tally in tallies), strict=False), _SEARCHED)):
        if spread := len(scores) * sum(score * score for score in scores) - sum(scores) ** 2:
            spreads[game] = spread
    repeats: dict[bytes, int] = defaultdict(int)
    order = {}
    for game in nlargest(2000, spreads, key=spreads.__getitem__):
        outcomes = bytes(tally.outcomes[game] for tally in tallies)
        repeats[outcomes] += 1
        order[game] = spreads[game] / repeats[outcomes] ** 2
    return nlargest(_WORLDS, order, key=order.__getitem__)


def _worth_showing(tallies: list[Tally], game: int) -> list[Tally]:
    """All the agents, if there is room. Otherwise the overall leader, and the best and worst agents in this game."""
    if len(tallies) <= _SIDE_BY_SIDE:
        return tallies
    prompt = [tally for tally in tallies if tally.row(game).outcome is not Outcome.TIMEOUT] or tallies
    extremes = [pick(prompt, key=lambda tally: tally.scores[game]) for pick in (max, min)]
    return list(dict.fromkeys([tallies[0], *extremes]))
