"""The games of a comparison in which the agents differ most, recorded."""

from collections import defaultdict
from contextlib import suppress
from heapq import nlargest
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from wumpus.arena.batch import Batch
from wumpus.arena.contest import Contest
from wumpus.arena.crew import job_count
from wumpus.arena.records import Recording, record
from wumpus.arena.results import Comparison, shares
from wumpus.arena.series import Series
from wumpus.arena.tally import Tally
from wumpus.arena.worker import Worker
from wumpus.cave.words import Outcome
from wumpus.errors import LoadError

_WORLDS = 6
_SIDE_BY_SIDE = 4
_SEARCHED = 50_000  # games
_SAMPLE_FOR_EXACT = 500  # an exact run keeps no single games


class Contrast(NamedTuple):
    """One world, played by several agents."""

    name: str
    games: list[Recording]


def find_contrasts(contest: Contest, result: Comparison, jobs: int | None) -> list[Contrast]:
    ranks = {each.agent: rank for rank, each in enumerate(result.agents) if each.games}
    batch = contest.run
    if len(ranks) < 2:
        return []
    if not isinstance(batch, Batch):
        sources = [source for source in contest.sources if source.name in ranks]
        batch = Batch(sources, Series(contest.series.rules, 0, _SAMPLE_FOR_EXACT))
        batch.play(job_count(jobs))
    tallies = sorted((t for t in batch.tallies if t.source.name in ranks), key=lambda t: ranks[t.source.name])
    broken = {each.agent for each in result.agents if shares(each)["faults"] > 0.5}
    if len(working := [tally for tally in tallies if tally.source.name not in broken]) > 1:
        tallies = working
    casts = {game: _cast(tallies, game) for game in _most_varied(tallies)}

    recordings = {}
    for tally in tallies:  # one that does not load a second time is left out
        with suppress(LoadError), Worker(tally.source, batch.series.rules.time_limit) as worker:
            for game in (game for game, cast in casts.items() if tally in cast):
                recordings[game, tally] = record(worker, batch.series.deal(game))
    shown = {game: [recordings[game, t] for t in cast if (game, t) in recordings] for game, cast in casts.items()}
    return [Contrast(_name(batch.series, game), games) for game, games in shown.items() if games]


def _name(series: Series, game: int) -> str:
    return Path(series.worlds[game].name).name if series.worlds else f"Seed {series.seed + game}"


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


def _cast(tallies: list[Tally], game: int) -> list[Tally]:
    """Everybody if there is room; else the leader, and the best and the worst in this game."""
    if len(tallies) <= _SIDE_BY_SIDE:
        return tallies
    prompt = [tally for tally in tallies if tally.row(game).outcome is not Outcome.TIMEOUT] or tallies
    extremes = [pick(prompt, key=lambda tally: tally.scores[game]) for pick in (max, min)]
    return list(dict.fromkeys([tallies[0], *extremes]))
