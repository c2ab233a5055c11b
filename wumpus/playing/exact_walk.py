"""Plays every different game that an agent can meet, once each. This code runs in a worker.

A game starts with the set of all worlds. When an action tells worlds apart, the game goes on in one part,
and the others wait as branches. A branch is taken up in one of two ways:

- by restoring the agent's saved state, if the whole state can be saved; or
- by playing from the start again, in a world of the branch, and checking that the actions are the same.

Some games are played once more from the start, as an audit. If the saved states turn out to be incomplete, the walk
starts again without them. If the agent itself does not repeat its moves, it is refused an exact score.
"""

import gc
import random
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from time import perf_counter
from typing import NamedTuple

from wumpus.errors import WumpusError
from wumpus.game.dealing import Deal
from wumpus.game.game import Simulation, State
from wumpus.game.rules import Rules, public_rules
from wumpus.game.vocabulary import Action, Outcome
from wumpus.game.world import World
from wumpus.host.faults import Fault
from wumpus.host.game_loop import Decide, GameLoop
from wumpus.host.player import Saver
from wumpus.playing.world_sets import WorldSet, WorldSpace

MAX_DECISIONS = 100_000_000
MAX_SECONDS = 2 * 3600  # on one core

_PROBES = 300  # random games, from which the size of the whole walk is estimated
_PROBE_SECONDS = 3.0
_AUDIT_ALL_UNTIL = 200  # games
_AUDIT_EVERY = {True: 101, False: 7}  # games; with saved states, and without
_SHARED_ABOVE = 150  # layouts; every worker walks the larger sets, and each smaller set goes to one worker
_PRIME = 8191
_AFTER_RESET = 0  # the slot that holds the agent's state at the start of a game


class Refusal(WumpusError):
    """No exact score can be given for this agent."""


class SavingFailed(WumpusError):
    """The saved states were not the whole of the agent's state."""


@dataclass
class Sums:
    """The totals for some of the worlds. The score, actions and outcomes are weighted by the worlds' odds."""

    worlds: int = 0
    weight: float = 0.0
    score: float = 0.0
    actions: float = 0.0
    outcomes: dict[Outcome, float] = field(default_factory=lambda: dict.fromkeys(Outcome, 0.0))
    fault: tuple[Fault, World] | None = None
    games: list[tuple[float, World, list[Action | None], State]] | None = None  # weight, example, actions, end
    decisions: int = 0
    thinking: float = 0.0
    shared_moves: int = 0  # a hash of the moves that every worker made, in whatever order


class _Branch(NamedTuple):
    world_set: WorldSet
    game: Simulation | None  # as it stands after `actions`; None before the reset
    actions: tuple[Action | None, ...]
    slot: int  # where the agent's state is saved
    path: int  # a hash of the parts that were taken at each split


@cache
def _all_worlds(rules: Rules) -> WorldSet:
    space = WorldSpace(rules)
    layouts = list(space.layouts())
    gc.freeze()  # so that the collector does not look through them again and again
    if not layouts:
        raise Refusal("these rules deal no solvable world.")
    return WorldSet(space, layouts)


def walk(
    loop: GameLoop, rules: Rules, shard: int, shards: int, may_save: bool, fresh: bool, keeps_games: bool = False
) -> tuple[Sums, int]:
    """Return the sums for this worker's shard, and the total number of worlds. Progress is sent along the way."""
    everything = _all_worlds(rules)
    walker = _Walker(loop, rules, everything, fresh)
    may_save = may_save and walker.can_save()
    walker.refuse_if_too_long(may_save)
    if may_save:
        walker.start_saving()
    return walker.walk(shard, shards, keeps_games), everything.size()[0]


class _Walker:
    def __init__(self, loop: GameLoop, rules: Rules, everything: WorldSet, fresh: bool) -> None:
        self._fresh = fresh
        space = WorldSpace(rules)
        self._loop, self._rules, self._everything = loop, rules, everything
        self._public = public_rules(rules, space.width, space.height, space.held)
        self._saver: Saver | None = None
        self._seed = 0
        self._sums = Sums()
        self._waiting: list[_Branch] = []
        self._shard, self._shards = 0, 1
        self._games = 0
        self._first_games: list[tuple[Simulation, list[Action | None]]] = []
        # The game under way:
        self._world_set = everything
        self._actions: list[Action | None] = []
        self._known: tuple[Action | None, ...] = ()
        self._slot = self._path = 0

    def can_save(self) -> bool:
        savers: list[Saver | None] = []
        self._play(self._everything.example(), self._loop.decide, lambda: savers.append(self._loop.player.saver()))
        return any(savers)

    def start_saving(self) -> None:
        """From now on, every game starts from the state that the agent's reset leaves this once."""
        if self._fresh:
            self._loop.restart()
        deal = self._deal(self._everything.example())
        if self._loop.reset(Simulation(deal.world, deal.rules), deal) or not (saver := self._loop.player.saver()):
            raise SavingFailed
        saver.save(_AFTER_RESET)
        self._saver = saver

    def refuse_if_too_long(self, saves: bool) -> None:
        """Knuth's estimate: follow random games, and weight each decision by 1 / (the chance of reaching it)."""
        chance, loop = random.Random(0), self._loop
        decisions, probes, thinking, started, unlikely = 0.0, 0, loop.thinking, loop.decisions, 1.0

        def follow(parts: list[WorldSet]) -> WorldSet:
            nonlocal unlikely
            sizes = [len(part.layouts) * (4 if part.hides_gold else 1) for part in parts]
            [index] = chance.choices(range(len(parts)), sizes)
            unlikely *= sum(sizes) / sizes[index]
            return parts[index]

        def decide(game: Simulation) -> Action | None:
            nonlocal decisions
            decisions += unlikely
            self._actions.append(action := loop.decide(game))
            if parts := self._world_set.split(game, action):
                self._go_on_in(follow(parts), game)
            return action

        while probes < _PROBES and (probes < 20 or loop.thinking - thinking < _PROBE_SECONDS):
            probes, unlikely, before, self._actions = probes + 1, 1.0, decisions, []
            self._world_set = follow(self._everything.split_at_home())
            game, _ = self._play(self._world_set.example(), decide)
            self._first_games.append((game, self._actions))
            if not saves:
                decisions = before + unlikely * game.actions
        decisions /= probes
        seconds = decisions * (loop.thinking - thinking) / max(1, loop.decisions - started)
        if decisions > MAX_DECISIONS or seconds > MAX_SECONDS:
            raise Refusal(
                f"it needs more than a workable number of decisions: about {decisions:.1e}, which would take "
                f"{seconds / 60:,.0f} minutes on one core. "
                f"The limits are {MAX_DECISIONS:.0e} decisions and {MAX_SECONDS // 60} minutes."
            )

    def walk(self, shard: int, shards: int, keeps_games: bool) -> Sums:
        loop, sums = self._loop, self._sums
        self._shard, self._shards, sums.games = shard, shards, [] if keeps_games else None
        for game, actions in self._first_games:
            self._audit(game, actions)
        loop.decisions, loop.thinking = 0, 0.0
        self._waiting = [
            _Branch(part, None, (), _AFTER_RESET, path)
            for part, path in self._mine(self._everything, self._everything.split_at_home())
        ]
        next_report = 0.0
        while self._waiting:
            self._take_up(self._waiting.pop())
            if perf_counter() > next_report:
                next_report = perf_counter() + 0.1
                loop.send(sums.worlds / self._everything.size()[0])
                if loop.decisions * shards > 3 * MAX_DECISIONS:
                    raise Refusal(
                        f"it needs more than a workable number of decisions. The limit is {MAX_DECISIONS:.0e}."
                    )
        sums.decisions, sums.thinking = loop.decisions, loop.thinking
        self._check_saving()
        return sums

    def _take_up(self, branch: _Branch) -> None:
        self._world_set, game, _, self._slot, self._path = branch
        try:
            if game and self._saver:
                self._actions, self._known = list(branch.actions), ()
                self._saver.restore(branch.slot)
                game.step(branch.actions[-1])
                fault = self._loop.play_on(game, self._decide, branch.actions[-1])
            else:
                self._actions, self._known = [], branch.actions
                game, fault = self._play(branch.world_set.example(), self._decide)
                if len(self._actions) < len(self._known):
                    raise self._doubt()
        except _NotMine:
            return
        if fault and fault.needs_new_process:
            self._check_game(fault)
        self._games += 1
        if self._games <= _AUDIT_ALL_UNTIL or self._games % _AUDIT_EVERY[bool(self._saver)] == 0:
            self._check_saving()
            self._audit(game, self._actions)
        if self._shard == 0 or len(self._world_set.layouts) <= _SHARED_ABOVE:
            self._count(game, fault)

    def _decide(self, game: Simulation) -> Action | None:
        action, made = self._loop.decide(game), len(self._actions)
        self._actions.append(action)
        if made < len(self._known):
            if action is not self._known[made]:
                raise self._doubt()
        elif parts := self._world_set.split(game, action):
            if len(self._world_set.layouts) > _SHARED_ABOVE:
                self._sums.shared_moves ^= hash((self._path, *map(str, self._actions)))
            if not (mine := self._mine(self._world_set, parts)):
                raise _NotMine
            if len(mine) > 1:
                self._branch_off(mine[1:], game)
            part, self._path = mine[0]
            self._go_on_in(part, game)
        return action

    def _branch_off(self, parts: list[tuple[WorldSet, int]], game: Simulation) -> None:
        self._slot += 1
        if self._saver:
            self._saver.save(self._slot)
        actions = tuple(self._actions)
        self._waiting += [
            _Branch(part, game.moved_to(part.example()), actions, self._slot, path) for part, path in parts
        ]

    def _go_on_in(self, world_set: WorldSet, game: Simulation) -> None:
        self._world_set = world_set
        game.move_to(world_set.example())

    def _mine(self, whole: WorldSet, parts: list[WorldSet]) -> list[tuple[WorldSet, int]]:
        """The parts that this worker walks, with their paths.

        When a large set splits, each small part goes to one worker, which is chosen from the part's path alone.
        """
        paths = [(part, hash((self._path, index))) for index, part in enumerate(parts)]
        if len(whole.layouts) <= _SHARED_ABOVE and whole is not self._everything:
            return paths
        return [(part, path) for part, path in paths if len(part.layouts) > _SHARED_ABOVE or self._is_my_path(path)]

    def _is_my_path(self, path: int) -> bool:
        """The low bits of a tuple's hash follow a pattern. Its remainder by a prime shares the paths out evenly."""
        mixed = path % _PRIME
        return mixed % self._shards == self._shard

    def _count(self, game: Simulation, fault: Fault | None) -> None:
        sums, (worlds, weight) = self._sums, self._world_set.size()
        assert game.outcome
        sums.worlds += worlds
        sums.weight += weight
        sums.score += weight * game.score
        sums.actions += weight * game.actions
        sums.outcomes[game.outcome] += weight
        if sums.games is not None:
            sums.games.append((weight, self._world_set.whole_example(), self._actions, game.state))
        if fault and not sums.fault:
            sums.fault = fault, self._world_set.whole_example()

    def _audit(self, played: Simulation, actions: list[Action | None]) -> None:
        again: list[Action | None] = []

        def decide(game: Simulation) -> Action | None:
            again.append(self._loop.decide(game))
            return again[-1]

        game, _ = self._play(played.world, decide)
        if again != actions or game.outcome is not played.outcome:
            raise self._doubt()

    def _play(
        self, world: World, decide: Decide, after_reset: Callable[[], None] | None = None
    ) -> tuple[Simulation, Fault | None]:
        """Play a game from its start."""

        def play() -> tuple[Simulation, Fault | None]:
            if self._saver:
                self._saver.restore(_AFTER_RESET)
                game = Simulation(world, self._rules)
                fault = self._loop.play_on(game, decide)
            else:
                game, fault = self._loop.play(self._deal(world), decide, after_reset)
            self._check_game(fault)
            return game, fault

        return self._loop.afresh(play) if self._fresh and not self._saver else play()

    def _check_saving(self) -> None:
        if self._saver and (self._loop.is_known_to_have_drawn() or not self._saver.is_complete()):
            raise SavingFailed

    def _check_game(self, fault: Fault | None) -> None:
        if self._loop.is_known_to_have_drawn():
            raise Refusal("it makes random choices, so its score in a given world is not fixed.")
        if fault and fault.needs_new_process:
            raise Refusal(f"it runs out of time or memory, which depends on the machine. {fault}")

    def _doubt(self) -> WumpusError:
        if self._saver:
            return SavingFailed()
        cause = "It is random, or it keeps something in a file." if self._fresh else "It is random, or it learns."
        return Refusal(f"it answers the same percepts differently from game to game. {cause}")

    def _deal(self, world: World) -> Deal:
        self._seed += 1
        return Deal(self._rules, world, self._public, self._seed)


class _NotMine(Exception):
    """Every branch from this point belongs to another worker."""
