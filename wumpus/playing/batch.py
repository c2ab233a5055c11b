"""Plays one agent's games in a sampled run. The results are the same for any number of workers.

Games are shared among workers only if they cannot depend on each other. That holds when each game starts afresh, and
for a bundled agent, whose reset is tested. Any other agent plays all its games in order, in one worker.
With a recorder, no game is played a second time.
"""

import os
import pickle
import threading
from collections import Counter, deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import groupby
from random import Random
from time import perf_counter
from typing import Any, BinaryIO

from wumpus.errors import MachineFault, WumpusError
from wumpus.game.dealing import Deal
from wumpus.game.game import Simulation, score
from wumpus.game.rules import PublicRules
from wumpus.game.vocabulary import Outcome
from wumpus.host.faults import Fault, LoadError
from wumpus.host.game_loop import Decide, GameLoop, NeedsNewProcess
from wumpus.host.player import Memory
from wumpus.host.source import Source
from wumpus.host.worker import Stopped, Worker, WorkerLost
from wumpus.playing.game_list import GameList
from wumpus.playing.recording import Recording, Row, record
from wumpus.playing.replaying import diagnosis, shortened
from wumpus.playing.tally import Tally


class Recorder:
    """Passes each finished game to `on_game`. If `store`, an empty file, is given, games can be read back later."""

    def __init__(self, on_game: Callable[[Source, int, Recording], None], store: BinaryIO | None = None) -> None:
        self._on_game, self._store = on_game, store
        self._offsets: dict[tuple[str, int], int] = {}
        self._lock = threading.Lock()

    def add(self, source: Source, game: int, recording: Recording) -> None:
        with self._lock:
            self._on_game(source, game, recording)
            if self._store:
                try:
                    self._offsets[source.name, game] = self._store.seek(0, os.SEEK_END)
                    pickle.dump(recording, self._store)
                    self._store.flush()
                except OSError as error:
                    raise WumpusError(f"Cannot keep the games for the report: {error.strerror}.") from None

    def recording(self, source: Source, game: int) -> Recording:
        assert self._store
        self._store.seek(self._offsets[source.name, game])
        recording: Recording = pickle.load(self._store)
        return recording


CHUNK_SECONDS = 0.1  # how long a worker should play between reports

# The agent's memory is inspected after the first 5 games with each outcome, and then after every 97th such game.
_FIRST_GAMES, _THEN_EVERY = 5, 97


@dataclass
class Chunk:
    """The results of the games that a worker was asked to play. It may have played only the first few, or none."""

    rows: list[Row] = field(default_factory=list)
    decisions: int = 0
    thinking: float = 0.0
    keeps_state: bool = False  # two resets left different memories
    cannot_restart: bool = False
    error: WumpusError | None = None  # the next game could not be dealt


def play_games(worker: Worker, games: GameList, fresh: bool) -> Chunk:
    try:
        chunk = worker.run(_play, None, games, fresh, not (fresh or worker.source.is_bundled))
    except WorkerLost as lost:
        rows, outcome = _rows(lost.kept), lost.fault.outcome
        if len(rows) < games.games:
            points = score(games.rules_of(len(rows)), lost.actions, lost.has_arrow, outcome)
            rows.append(Row(outcome, points, lost.actions, lost.fault, lost.games_before))
        return Chunk(rows)
    chunk.rows = _rows(worker.kept())
    if chunk.cannot_restart:
        worker.renew()
    elif any(row.fault and row.fault.needs_new_process for row in chunk.rows[-1:]):
        worker.close()
    return chunk


def record_first_game(worker: Worker, games: GameList, fresh: bool, on_end: Callable[[Recording], None]) -> Chunk:
    """Play and record the first game in `games`, in the same way as `play_games` would play it."""
    try:
        deal = games.deal(0)
    except WumpusError as error:
        return Chunk(error=error)
    play = partial(_play_one, may_keep_state=not (fresh or worker.source.is_bundled))
    with suppress(WorkerLost):  # Then the game is played in a new process.
        fresh = fresh or worker.run(_calls_for_restart, None)
    on_end(recording := record(worker, deal, fresh=fresh, play=play))
    chunk = Chunk([recording.row])
    if not (recording.fault and recording.fault.needs_new_process):
        with suppress(WorkerLost, Stopped):  # The game counts even without these figures.
            chunk.decisions, chunk.thinking, chunk.keeps_state = worker.run(_take_figures, None)
    return chunk


def _rows(kept: list[Any]) -> list[Row]:
    """A worker sends plain values, which are several times as quick to pickle."""
    return [Row(Outcome(outcome), *others) for outcome, *others in kept]


class _Leftovers:
    """What a worker has seen of the state that its agent's reset leaves.

    A crash in the middle of an update can leave something that no reset expects. So the agent starts afresh after a
    crash, unless it has been seen to keep something from games that did not crash.
    """

    def __init__(self, loop: GameLoop) -> None:
        self.keeps_state = False
        self.last_outcome: Outcome | None = None
        self._loop, self._endings = loop, Counter[Outcome | None]()
        self._first_memories: dict[PublicRules, Memory] = {}

    @property
    def calls_for_restart(self) -> bool:
        return self.last_outcome is Outcome.CRASHED and not self.keeps_state

    def look(self, rules: PublicRules) -> None:
        """Call this just after a reset."""
        self._endings[self.last_outcome] += 1
        count = self._endings[self.last_outcome]
        if not self.keeps_state and (count <= _FIRST_GAMES or count % _THEN_EVERY == 0):
            memory = sorted(self._loop.memory())
            self.keeps_state = memory != self._first_memories.setdefault(rules, memory)


_leftovers_of = cache(_Leftovers)


def _calls_for_restart(loop: GameLoop) -> bool:
    return _leftovers_of(loop).calls_for_restart


def _take_figures(loop: GameLoop) -> tuple[int, float, bool]:
    """The decisions and their seconds since the last call, and whether the agent keeps state."""
    figures = loop.decisions, loop.thinking, _leftovers_of(loop).keeps_state
    loop.decisions, loop.thinking = 0, 0.0
    return figures


def _play_one(
    loop: GameLoop, deal: Deal, decide: Decide | None, may_keep_state: bool
) -> tuple[Simulation, Fault | None]:
    leftovers = _leftovers_of(loop)
    game, fault = loop.play(deal, decide, partial(leftovers.look, deal.public) if may_keep_state else None)
    leftovers.last_outcome = game.outcome
    return game, fault


def _play(loop: GameLoop, games: GameList, fresh: bool, may_keep_state: bool) -> Chunk:
    loop.decisions, loop.thinking = 0, 0.0
    chunk, leftovers, deadline = Chunk(), _leftovers_of(loop), perf_counter() + 3 * CHUNK_SECONDS
    try:
        for index in range(games.games):
            deal = games.deal(index)
            if fresh or leftovers.calls_for_restart:
                loop.restart()
            game, fault = _play_one(loop, deal, None, may_keep_state)
            assert game.outcome
            loop.keep((str(game.outcome), game.score, game.actions, fault, loop.games_played - 1))
            if (fault and fault.needs_new_process) or perf_counter() > deadline:
                break
    except NeedsNewProcess:
        chunk.cannot_restart = True
    except WumpusError as error:
        chunk.error = error
    chunk.decisions, chunk.thinking, chunk.keeps_state = _take_figures(loop)
    return chunk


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


class Batch:
    def __init__(self, tally: Tally, fresh: bool, recorder: Recorder | None = None) -> None:
        self.tally, self._fresh, self._recorder = tally, fresh, recorder
        self.workers = 0  # the number of workers that are now assigned to this batch
        self.started = 0.0
        self.setup_error: WumpusError | None = None  # SWI-Prolog is missing
        self.dealing_error: WumpusError | None = None
        self._games = tally.game_list
        self._waiting = deque([range(self._games.games)])
        self._end = self._games.games  # lowered to the index of the first game that cannot be dealt
        self._played, self._busy = 0, 0.0  # games and seconds, over all its workers
        self._playing = 0  # the number of workers that have loaded the agent and are playing
        self._may_share = self._is_independent = fresh or tally.source.is_bundled
        self._keeps_state = False
        self._lock = threading.Lock()

    def seconds_a_worker(self) -> float:
        """The estimated time that each of this batch's workers still needs, or 0 if another worker could not help."""
        with self._lock:
            if not (self._played and self._may_share and self._playing) or self.tally.is_closed:
                return 0
            return sum(map(len, self._waiting)) * self._busy / self._played / self.workers

    def play(self, worker: Worker) -> None:
        try:
            worker.start()
        except WumpusError as error:
            self._may_share = False  # Add no more workers. Any worker that has loaded the agent goes on.
            if not self._played:
                self.tally.load_error = str(error)
                self.setup_error = None if isinstance(error, LoadError) else error
            return
        with self._lock:
            self.tally.warnings = self.tally.warnings or list(worker.warnings)
            self._playing += 1
        self._play_share(worker)
        with self._lock:
            self._playing -= 1
            is_last = not self._playing and self.tally.is_closed
        if not is_last:
            return
        if not self._recorder:
            if not self._is_independent:
                audit(worker, self.tally, self._keeps_state)
            self._explain_first_fault(worker)
        elif self._keeps_state:
            self.tally.warnings.append(
                "The agent's reset leaves something from earlier games. With --record no game is played again, so it "
                "is not known whether that made a difference. Use --fresh to start each game anew."
            )

    def _play_share(self, worker: Worker) -> None:
        while games := self._take():
            started, paused = perf_counter(), worker.paused_seconds
            try:
                chunk = self._play_some(worker, games)
            except LoadError as error:
                with self._lock:
                    self.tally.forfeit(error.faults[0], f"it failed to load a second time ({error.faults[0]})")
                return
            except MachineFault as trouble:
                self.tally.load_error = str(trouble)
                worker.close()
                return
            paused = worker.paused_seconds - paused
            with self._lock:
                self._note(chunk, games, max(1e-6, perf_counter() - started - paused), paused)

    def _play_some(self, worker: Worker, games: range) -> Chunk:
        if self._recorder:
            on_end = partial(self._recorder.add, self.tally.source, games.start)
            return record_first_game(worker, self._games.part(games[:1]), self._fresh, on_end)
        return play_games(worker, self._games.part(games), self._fresh)

    def _take(self) -> range | None:
        with self._lock:
            if self.tally.is_closed or not self._waiting:
                return None
            games = self._waiting.popleft()
            size = max(1, min(4 * self._played, int(CHUNK_SECONDS * self._played / self._busy))) if self._played else 1
            self._put_back(games[size:])
            return games[:size]

    def _put_back(self, games: range) -> None:
        self._waiting = deque(sorted([*filter(None, [games]), *self._waiting], key=lambda part: part.start))

    def _note(self, chunk: Chunk, games: range, seconds: float, paused: float) -> None:
        self._played += len(chunk.rows)
        self._busy += seconds
        self._keeps_state |= chunk.keeps_state
        self.tally.decisions += chunk.decisions
        self.tally.thinking += min(chunk.thinking, seconds) if paused else chunk.thinking
        self.tally.add(games.start, chunk.rows)
        self._put_back(rest := games[len(chunk.rows) :])
        if chunk.error and rest.start <= self._end:
            self.dealing_error, self._end = chunk.error, rest.start
        self._waiting = deque(part for part in self._waiting if part.start < self._end)

    def _explain_first_fault(self, worker: Worker) -> None:
        """Find which earlier games are needed to reproduce the first fault, and the line at which the fault occurs."""
        tally, index = self.tally, self.tally.first_fault
        if index is not None:
            game = tally.first_faults_game = shortened(worker, tally.named(index), tally.row(index))
            worker.close()
            if fault := diagnosis(tally.source, game, tally.row(index), worker.stop):
                tally.set_fault(index, fault)
