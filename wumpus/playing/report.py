"""What a comparison shows beside its figures: its verdicts in words, and example games."""

from collections import defaultdict
from dataclasses import dataclass, field
from heapq import nlargest
from itertools import islice
from operator import sub
from typing import NamedTuple

from wumpus.game.vocabulary import Outcome
from wumpus.host.worker import Worker
from wumpus.playing.game_list import NamedGame
from wumpus.playing.recording import Recording
from wumpus.playing.replaying import play_again
from wumpus.playing.results import Comparison, Evaluation, Pair, shares
from wumpus.playing.run import Run
from wumpus.playing.tally import OUTCOMES, Tally
from wumpus.wording import counted, listed

_MOST_VERDICTS = 6
_SAME = 0.0005  # points; exact means that are closer than this print alike


def verdicts(result: Comparison, on_given_worlds: bool = False) -> list[str]:
    """Sentences that compare the agents. For given worlds, the scores there come before the general estimates."""
    if not (on_given_worlds and result.pairs):
        return _by_intervals(result)
    leader, *others = result.agents[: 1 + min(len(result.pairs), _MOST_VERDICTS)]
    return [
        *(_on_these_worlds(leader, other) for other in others),
        "On other worlds like these:",
        *_by_intervals(result),
    ]


def _on_these_worlds(leader: Evaluation, other: Evaluation) -> str:
    leads = list(map(sub, leader.scores, other.scores))
    more, less = sum(lead > 0 for lead in leads), sum(lead < 0 for lead in leads)
    if len(leads) == 1:
        return f"On this world, {leader.agent} scored {leader.scores[0]}, and {other.agent} {other.scores[0]}."
    return (
        f"On these {len(leads):,} worlds, {leader.agent} scored {sum(leads) / len(leads):z.1f} a game more than "
        f"{other.agent}: more in {more:,}, less in {less:,}, and the same in {len(leads) - more - less:,}."
    )


def mean_in_words(result: Evaluation) -> str:
    assert result.mean_score is not None and result.ci95
    return f"{result.mean_score:z.3f}" if result.exact else _with_margin(result.mean_score, *result.ci95)


def has_gap(result: Evaluation) -> bool:
    """Whether to show the gap to the optimum. A sampled gap is shown only if the interval lies below the optimum."""
    if result.optimum is None or not result.ci95:
        return False
    return result.exact or result.ci95[1] < result.optimum


def gap_in_words(result: Evaluation) -> str:
    """The distance to the optimum. A sampled gap is as uncertain as the mean."""
    assert result.mean_score is not None and result.ci95 and result.optimum is not None
    gap, low, high = (result.optimum - score for score in (result.mean_score, *result.ci95[::-1]))
    return f"{gap:z.2f}" if result.exact else _with_margin(gap, low, high)


def optimum_in_words(result: Comparison) -> str | None:
    if not any(map(has_gap, result.agents)):
        return None
    return f"The gap is to the optimum, {result.agents[0].optimum}: no agent's true mean is higher."


def _with_margin(value: float, low: float, high: float) -> str:
    below, above = f"{value - low:z.1f}", f"{high - value:z.1f}"
    return f"{value:z.1f} ± {above}" if below == above else f"{value:z.1f} +{above}/-{below}"


def _by_intervals(result: Comparison) -> list[str]:
    """The pairs as plain sentences. Many pairs are summed up."""
    sentences = [_verdict(pair, result.agents[0].exact) for pair in result.pairs]
    if len(sentences) <= _MOST_VERDICTS:
        return sentences
    is_exact = result.agents[0].exact
    leader, close = result.pairs[0].a, [pair.b for pair in result.pairs if pair.ci95[0] <= _SAME * is_exact]
    if not close:
        return [f"{leader} is clearly ahead of all {len(sentences)} others.", sentences[0]]
    rivals = listed(close) if len(close) <= _MOST_VERDICTS else f"{len(close)} of the {len(sentences)} others"
    rest = " It is clearly ahead of the rest." if len(close) < len(sentences) else ""
    if is_exact:
        return [f"{leader} has the same mean score as {rivals}, over every world.{rest}"]
    return [f"{leader} leads, but the games played can't tell it apart from {rivals}.{rest}", sentences[0]]


def _verdict(pair: Pair, exact: bool) -> str:
    low, high = pair.ci95
    if exact:
        if abs(pair.difference) < _SAME:
            return f"{pair.a} and {pair.b} have the same mean score, over every world."
        return f"{pair.a} beats {pair.b} by {pair.difference:z.3f} points a game, over every world."
    digits = 0 if min(abs(low), abs(pair.difference)) >= 3 else 1
    figures = f"{pair.difference:z.{digits}f} points a game (95%: {low:z.{digits}f} to {high:z.{digits}f})"
    if low > 0:
        return f"{pair.a} beats {pair.b} by {figures}."
    return f"The games played can't tell {pair.a} and {pair.b} apart: the difference is {figures}."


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
    return StalledGame(tally.named(game), _recorded(batch, tally, [game]).get(game))


def _differing(batch: Run, tallies: list[Tally], result: Comparison) -> list[ExampleGames]:
    broken = {each.agent for each in result.agents if shares(each)["faults"] > 0.5}
    if len(working := [tally for tally in tallies if tally.source.name not in broken]) > 1:
        tallies = working
    chosen = {game: _worth_showing(tallies, game) for game in _most_varied(tallies)}

    recordings: dict[tuple[int, Tally], Recording] = {}
    for tally in tallies:
        games = [game for game, agents in chosen.items() if tally in agents and game < tally.played]
        recordings |= {(game, tally): recording for game, recording in _recorded(batch, tally, games).items()}
    return [
        ExampleGames(
            batch.game_list.name(game),
            [recordings[game, tally] for tally in agents if (game, tally) in recordings],
            [_why_not_shown(tally, game) for tally in agents if (game, tally) not in recordings],
        )
        for game, agents in chosen.items()
    ]


def _recorded(batch: Run, tally: Tally, games: list[int]) -> dict[int, Recording]:
    """Games that were not recorded are played again, and are left out if the replay differs from the score."""
    if batch.recorder:
        return {game: batch.recorder.recording(tally.source, game) for game in games}
    with Worker(tally.source, tally.game_list.rules.time_limit) as worker:
        found = {game: play_again(worker, tally.named(game), tally.row(game)) for game in games}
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
