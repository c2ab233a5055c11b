"""Checks whether an agent's games depend on its earlier games, by playing some again, each from a fresh start."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from random import Random

from wumpus.agents.faults import LoadError
from wumpus.evaluation.playing import play_games
from wumpus.evaluation.tally import Tally
from wumpus.workers.recording import Row
from wumpus.workers.worker import Worker

_LEAST_SECONDS = 2.0  # The audit gets this long, or a quarter of the batch's time if more, by the worker's clock.
_PARTS = 20  # The games are cut into about this many parts and shuffled, so that the sample is spread over the batch.


def audit(worker: Worker, tally: Tally, keeps_state: bool) -> None:
    """Audit the games that the worker has just played, and add any warning to the tally."""
    games = [game for game in range(tally.played) if _is_worth_playing_again(tally.row(game))]
    deadline = worker.used_seconds + max(_LEAST_SECONDS, worker.used_seconds / 4)
    worker.close()
    with suppress(LoadError):  # If the agent does not load a second time, there is nothing to compare.
        for done, (game, alone) in enumerate(_fresh_rows(worker, tally, _shuffled_runs(games)), 1):
            if alone[:3] != tally.row(game)[:3]:
                _warn_of(worker, tally, game, alone)
                return
            if worker.used_seconds > deadline and done < len(games):
                if keeps_state:
                    tally.warnings.append(
                        "The agent's reset leaves something from earlier games. That made no difference in the "
                        f"{done / len(games):.0%} of its games that were played again, but it may in the other games. "
                        "Use --fresh to start each game anew."
                    )
                return


def _is_worth_playing_again(row: Row) -> bool:
    """A first game cannot depend on earlier games, and a game that ran out of time or memory depends on the machine."""
    return row.games_before > 0 and not (row.fault and row.fault.needs_new_process)


def _shuffled_runs(games: list[int]) -> list[range]:
    """The games, as ranges of consecutive games in shuffled order. A worker can play a range without a pause."""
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
    which = f"the game of {tally.game_list.name(game)} scored {scored} here, but {alone.score} from a fresh start"
    tally.repeatable, tally.is_erratic = False, again[:3] != alone[:3]
    tally.warnings.append(
        f"The agent's games do not repeat: {which}. Does the agent read the clock, query the system, keep a file, "
        "or draw from a random generator that is not seeded for it, such as PyTorch's?"
        if tally.is_erratic
        else f"The agent's games depend on earlier ones: {which}. The mean is for all games played in order, in one "
        "process. Use --fresh to start each game anew, or `wumpus check` to find what the reset forgets to clear."
    )
