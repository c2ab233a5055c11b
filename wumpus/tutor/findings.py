"""Finding an agent's mistakes, and a simple game that shows each of them, for `check` and for a student's feedback.

The judge makes *remarks* on one game. A *finding* is one mistake, however many games the judge remarked on it in. The
judge cannot see a state leak, which shows only when the games are played again with no fresh start between them.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from typing import Any, TypeVar, cast

from wumpus.game.dealing import Deal, given
from wumpus.game.parts import GOLD, PARTS, PIT, WALL, WUMPUS
from wumpus.game.vocabulary import Square
from wumpus.game.world import World
from wumpus.host.faults import Fault
from wumpus.host.languages import language_of
from wumpus.host.player import Memory
from wumpus.host.worker import Worker
from wumpus.inference.solvable import is_solvable
from wumpus.playing.game_list import NamedGame
from wumpus.playing.recording import Recording, record
from wumpus.playing.replaying import diagnosed, play_named
from wumpus.tutor.judge import Kind, Remark, fault_key, judge, mistake_of
from wumpus.wording import listed, shorten

_MOST_FAULTS = 3
_SHRINKING_STEPS = 10_000  # for each finding
_STEPS_OF_A_RESET = 5  # what the start of a game costs of those steps
_CLEAN_PLAYS = 6  # how often a game must go the same way from a fresh start, before a difference counts as a leak

TimeLimit = Callable[[], AbstractContextManager[None]]  # leaves its block, and closes the worker, when the time is up


@dataclass(frozen=True)
class Finding:
    """One mistake of an agent."""

    kind: Kind
    message: str
    games: int = field(default=0, repr=False, compare=False)  # how many of the games that were played showed it
    game: NamedGame | None = field(default=None, repr=False)  # a game that shows the mistake
    recording: Recording | None = field(default=None, repr=False, compare=False)  # of that game
    remark: Remark | None = field(default=None, repr=False, compare=False)  # on that game

    @property
    def world(self) -> World | None:
        """A world that shows the mistake, or None if there is no such world."""
        return self.game.deal.world if self.game else None

    def shown_by(self, recording: Recording, remark: Remark) -> "Finding":
        return replace(self, message=str(remark), game=NamedGame(recording.deal), recording=recording, remark=remark)


class Findings:
    """The mistakes in some games, each of which had a fresh start."""

    def __init__(self) -> None:
        self._by_mistake: dict[Hashable, Finding] = {}

    def __iter__(self) -> Iterator[Finding]:
        """The worst kind comes first."""
        return iter(sorted(self._by_mistake.values(), key=lambda finding: list(Kind).index(finding.kind)))

    def __len__(self) -> int:
        return len(self._by_mistake)

    def of_kind(self, kind: Kind) -> Finding | None:
        return next((finding for finding in self if finding.kind is kind), None)

    def add(self, finding: Finding | None) -> None:
        """Add a finding that does not come from the judge."""
        if finding:
            self._by_mistake[finding.kind, finding.message] = finding

    def add_game(self, game: Recording, remarks: Iterable[Remark]) -> None:
        """Count the mistakes in this game, and keep the game as the example of any that it shows best so far."""
        for remark in remarks:
            if not remark.kind:
                continue
            finding = self._by_mistake.get(mistake_of(remark))
            if not finding and remark.fault and sum(each.kind is Kind.FAULT for each in self) == _MOST_FAULTS:
                continue
            finding = finding or Finding(remark.kind, "")
            if not finding.remark or remark.plainness < finding.remark.plainness:
                finding = finding.shown_by(game, remark)
            self._by_mistake[mistake_of(remark)] = replace(finding, games=finding.games + 1)

    def add_undefined(self, faults: Iterable[Fault]) -> None:
        """If a game has already called one of these undefined names, that game stays as the example."""
        for fault in faults:
            finding = self._by_mistake.get(fault_key(fault), Finding(Kind.LOAD, str(fault)))
            self._by_mistake[fault_key(fault)] = replace(finding, kind=Kind.LOAD)

    def simplify(self, worker: Worker, time_limit: TimeLimit) -> None:
        """Give each finding the simplest example that there is time for, and check that the example repeats."""
        for key, finding in list(self._by_mistake.items()):
            simplest = finding
            with time_limit():
                for simpler in simpler_examples(worker, finding):
                    simplest = self._by_mistake[key] = simpler
            with time_limit():
                if repeats := repeated(worker, simplest) or repeated(worker, finding):
                    self._by_mistake[key] = repeats
                elif self.of_kind(Kind.STATE_LEAK):
                    del self._by_mistake[key]  # The mistake is only a symptom of the leak.
                else:
                    message = f"{finding.message} (This does not happen every time.)"
                    self._by_mistake[key] = replace(finding, message=message)


def repeated(worker: Worker, finding: Finding) -> Finding | None:
    """Play the example again, for the agent's output and the line of a fault. Return None if the mistake is gone."""
    if not (finding.remark and finding.recording and _can_be_played_again(finding.recording)):
        return finding
    game = _play_clean(worker, finding.recording.deal)
    remark = _same_mistake(finding.remark, game)
    if remark and remark.fault:
        game = diagnosed(worker.source, NamedGame(game.deal), game, worker.stop)
        remark = judge(game, with_risks=False)[-1]
    return finding.shown_by(game, remark) if remark else None


def simpler_examples(worker: Worker, finding: Finding) -> Iterator[Finding]:
    """Yield the finding with simpler and simpler examples, so the caller can stop at any time and keep the last."""
    if finding.game and finding.game.before:
        yield from _after_fewer_games(worker, finding.game)
    game, remark, steps_left = finding.recording, finding.remark, _SHRINKING_STEPS
    if not (game and remark and _can_be_played_again(game)):
        return

    def shown_in(world: World) -> Finding | None:
        nonlocal steps_left
        deal = game.deal
        if steps_left <= 0 or (deal.rules.solvable and not is_solvable(world, deal.rules)):
            return None
        moved = given(deal.rules, world, deal.seed, tells_odds=deal.public.pit_odds is not None)
        other = record(worker, moved, output=False)
        steps_left = steps_left - len(other.steps) - _STEPS_OF_A_RESET if _can_be_played_again(other) else 0
        same = _same_mistake(remark, other)
        return finding.shown_by(other, same) if same else None

    yield from shrink(game.deal.world, {game.deal.square_named(state.square) for state in game.states}, shown_in)


def _same_mistake(remark: Remark, game: Recording) -> Remark | None:
    return next((each for each in judge(game, with_risks=False) if remark.is_like(each)), None)


def _can_be_played_again(game: Recording) -> bool:
    """A hang, or another fault that ends the process, costs too much time to repeat."""
    return not (game.fault and game.fault.needs_new_process)


def _play_clean(worker: Worker, deal: Deal, memory: bool = False) -> Recording:
    """A program is only trusted to start afresh, so it gets a new process."""
    if language_of(worker.source).runs_program:
        worker.close()
    return record(worker, deal, memory=memory)


class LeakSearch:
    """Looks for state that the agent's reset fails to clear. A game must go the same way, whatever came before it."""

    def __init__(self) -> None:
        self._played: list[tuple[Deal, int]] = []  # each game, and a hash of its moves

    def add_game(self, game: Recording) -> None:
        if _can_be_played_again(game):
            self._played.append((game.deal, hash(_moves(game))))

    def run(self, worker: Worker, most_games: int | None = None) -> Finding | None:
        """Play the games again in one process, and then the first game once more, and compare the moves."""
        played = self._played[:most_games]
        # A program played them in one process the first time too, so only another order can make a difference.
        order = played[::-1] if language_of(worker.source).runs_program else played
        worker.close()
        for place, (deal, moves) in enumerate([*order, *order[:1]]):
            if hash(_moves(record(worker, deal, fresh=False, output=False))) != moves:
                worker.close()
                earlier = order[:place], played[: played.index((deal, moves))]
                return _proved_leak(worker, deal, [tuple(each for each, _ in games) for games in earlier if games])
        worker.close()
        return None


def _proved_leak(worker: Worker, deal: Deal, suspects: list[tuple[Deal, ...]]) -> Finding | None:
    """`suspects` has series of games that may change the game of `deal`.

    If the agent reads the clock, or draws numbers that we did not seed, then a difference proves no leak.
    """
    clean = _play_clean(worker, deal, memory=True)
    if any(_moves(_play_clean(worker, deal)) != _moves(clean) for _ in range(_CLEAN_PLAYS - 1)):
        return None
    return next(filter(None, (_leak_after(worker, before, clean) for before in suspects)), None)


def _after_fewer_games(worker: Worker, game: NamedGame) -> Iterator[Finding]:
    before = game.before
    clean = _play_clean(worker, game.deal, memory=True)
    while half := len(before) // 2:
        for fewer in dict.fromkeys([before[-1:], before[half:], before[:half]]):
            if finding := _leak_after(worker, fewer, clean):
                yield finding
                before = fewer
                break
        else:
            return


def _leak_after(worker: Worker, before: tuple[Deal, ...], clean: Recording) -> Finding | None:
    game = NamedGame(clean.deal, before)
    dirty = play_named(worker, game, memory=True)
    worker.close()
    if _moves(dirty) == _moves(clean):
        return None
    when = "after other games" if len(before) > 1 else "after another game"
    return Finding(Kind.STATE_LEAK, _leak_message(clean, dirty, when), game=game, recording=dirty)


def _moves(game: Recording) -> tuple[str | None, ...]:
    return *game.answers, None, game.end.outcome


def _leak_message(clean: Recording, dirty: Recording, when: str) -> str:
    pairs = enumerate(zip_longest(_moves(clean), _moves(dirty)), 1)
    step, (first, then) = next((step, pair) for step, pair in pairs if pair[0] != pair[1])
    then_does = f"chooses `{then}`" if then else f"ends as `{dirty.end.outcome}`"
    first_does = f"chooses `{first}`" if first else f"ends as `{clean.end.outcome}`"
    square = clean.states[min(step - 1, len(clean.steps))].square
    message = f"step {step}: on {square}, in a first game the agent {first_does}, but {when} it {then_does}."
    kept = list(Counter(dirty.memory) - Counter(clean.memory))
    lost = list(Counter(clean.memory) - Counter(dirty.memory))
    if tables := [(name, text) for name, text in kept if name == "table"]:
        return f"{message} The reset leaves the answers of {_examples(tables)}. Call abolish_all_tables in the reset."
    if kept:
        return f"{message} The reset leaves {_examples(kept)} from an earlier game."
    if lost:
        return f"{message} The reset does not bring back {_examples(lost)}."
    return f"{message} The reset forgets to clear something."


def _examples(memory: Memory) -> str:
    """Up to five examples from the memory, with at most one for each predicate or attribute."""
    return listed(f"`{shorten(line)}`" for line in sorted(dict(reversed(memory)).values())[:5])


T = TypeVar("T")


def shrink(world: World, walked: Iterable[Square], shown_in: Callable[[World], T | None]) -> Iterator[T]:
    """Try smaller and smaller worlds, and yield the result of `shown_in` for each world that still shows the mistake.

    The last result is from the smallest world. `walked` holds the squares that the agent stood on in the game with the
    mistake.
    """
    tried = {world}
    candidates = _large_cuts(world, set(walked))
    while True:
        for candidate in candidates:
            if candidate not in tried:
                tried.add(candidate)
                if found := shown_in(candidate):
                    yield found
                    world = candidate
                    break
        else:
            return
        candidates = _small_cuts(world)


def _large_cuts(world: World, walked: set[Square]) -> Iterator[World]:
    for squares, margin in (({world.home}, 0), (walked, 0), (walked, 1)):
        xs, ys = zip(*squares, strict=True)
        columns = range(max(1, min(xs) - margin), min(world.width, max(xs) + margin) + 1)
        rows = range(max(1, min(ys) - margin), min(world.height, max(ys) + margin) + 1)
        yield _keeping(world, list(columns), list(rows))
    yield from _small_cuts(world)


def _small_cuts(world: World) -> Iterator[World]:
    columns, rows = list(range(1, world.width + 1)), list(range(1, world.height + 1))
    cuts = [_keeping(world, [x for x in columns if x != cut], rows) for cut in columns[::-1] if cut != world.home[0]]
    cuts += [_keeping(world, columns, [y for y in rows if y != cut]) for cut in rows[::-1] if cut != world.home[1]]
    yield from cuts
    for part in (PIT, WALL, WUMPUS, GOLD):
        squares = world.squares_of(part)
        for kept in (frozenset(), *(squares - {square} for square in sorted(squares))):
            yield replace(world, **cast(dict[str, Any], {part.plural: kept}))
    for cut in cuts:  # a cut may have hidden the mistake only because it removed the gold, so move the gold
        if world.golds and not cut.golds:
            taken = cut.pits | cut.walls | {cut.home}
            free = [(x, y) for y in range(1, cut.height + 1) for x in range(1, cut.width + 1) if (x, y) not in taken]
            yield from (replace(cut, golds=frozenset([square])) for square in free[:8])


def _keeping(world: World, columns: list[int], rows: list[int]) -> World:
    """The world with only these columns and rows. They must include the column and the row of home."""
    moved = {(x, y): (i, j) for i, x in enumerate(columns, 1) for j, y in enumerate(rows, 1)}
    kept = {part.plural: frozenset(moved[each] for each in world.squares_of(part) if each in moved) for part in PARTS}
    return World(len(columns), len(rows), moved[world.home], **kept)
