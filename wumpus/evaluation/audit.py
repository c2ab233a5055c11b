"""Whether the games of a batch depend on earlier ones: some are played again, each by a newly loaded agent."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from random import Random

from wumpus.agents.faults import LoadError
from wumpus.evaluation.playing import play_games
from wumpus.evaluation.tally import Tally
from wumpus.workers.recording import Row
from wumpus.workers.worker import Worker

_LEAST_SECONDS = 2.0  # or a quarter of the batch's time, both by the worker's own clock
_PARTS = 20  # into which the games are divided, so that a sample has some from all over the batch


def audit(worker: Worker, tally: Tally, keeps_state: bool) -> None:
    """Add what is found to the tally. The worker has just played its games."""
    games = [game for game in range(tally.played) if _is_worth_playing_again(tally.row(game))]
    deadline = worker.used_seconds + max(_LEAST_SECONDS, worker.used_seconds / 4)
    worker.close()
    with suppress(LoadError):  # It loads only once, so nothing can be compared.
        for done, (game, alone) in enumerate(_fresh_rows(worker, tally, _shuffled_runs(games)), 1):
            if alone[:3] != tally.row(game)[:3]:
                _warn_of(worker, tally, game, alone)
                return
            if worker.used_seconds > deadline and done < len(games):
                if keeps_state:
                    tally.warnings.append(
                        "Its reset leaves something from earlier games. That made no difference in the "
                        f"{done / len(games):.0%} of its games that were played again, but may in others. "
                        "--fresh rules it out."
                    )
                return


def _is_worth_playing_again(row: Row) -> bool:
    """A first game depends on no other, and one that ran out of time or memory depends on the machine."""
    return row.games_before > 0 and not (row.fault and row.fault.needs_new_process)


def _shuffled_runs(games: list[int]) -> list[range]:
    """The games in runs of consecutive ones, which a worker plays without a pause."""
    longest, runs = max(1, len(games) // _PARTS), []
    for _, group in groupby(enumerate(games), lambda pair: (pair[1] - pair[0], pair[0] // longest)):
        run = [game for _, game in group]
        runs.append(range(run[0], run[-1] + 1))
    Random(0).shuffle(runs)
    return runs


def _fresh_rows(worker: Worker, tally: Tally, runs: list[range]) -> Iterator[tuple[int, Row]]:
    for games in runs:
        while games:
            rows = play_games(worker, tally.game_list.part(games), fresh=True).rows
            yield from zip(games, rows, strict=False)
            games = games[len(rows) :]


def _warn_of(worker: Worker, tally: Tally, game: int, alone: Row) -> None:
    worker.close()
    [(_, again)] = _fresh_rows(worker, tally, [range(game, game + 1)])
    scored = tally.row(game).score
    which = f"the game of {tally.game_list.name(game)} scored {scored} here, and {alone.score} as a first game"
    tally.repeatable, tally.is_erratic = False, again[:3] != alone[:3]
    tally.warnings.append(
        f"Its games do not repeat: {which}. Does it ask the clock or the system, or keep a file?"
        if tally.is_erratic
        else f"Its games depend on earlier ones: {which}. The figure is for all games in order, in one process. "
        "--fresh starts each game anew, and `wumpus check` can tell what the reset forgets."
    )
