"""The moments at which `verify` asks an agent: in situations that we set up, or in the agent's own games.

All squares here have the agent's names.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import product
from random import Random

from wumpus.errors import WumpusError
from wumpus.game.dealing import Deal, Dealer
from wumpus.game.rules import Rules
from wumpus.game.vocabulary import BREEZE, BUMP, DEATHS, STENCH, Action, Square, ahead, neighbours
from wumpus.game.world import look
from wumpus.inference.knowledge import Knowledge
from wumpus.inference.odds import CaveCount, NoOdds, prior_of
from wumpus.inference.situation import Shot, Situation
from wumpus.playing.game_list import GameList
from wumpus.playing.recording import Recording

# Situations are listed by their number of tried squares, for as long as there are at most this many candidates for the
# next number. The limit is a count rather than a time, so that a verdict does not depend on the machine.
_MOST_CANDIDATES = 10_000
_LONGEST_WALK = 24  # tried squares


@dataclass(frozen=True, eq=False)
class Moment:
    """A situation in which an agent is asked a goal.

    If the situation comes from a game, the agent has just given the last of `answers`, and has not yet been told
    what came of it.
    """

    deal: Deal
    situation: Situation
    answers: tuple[str | None, ...] = ()  # empty if we set up the situation ourselves
    entering: Square | None = None  # the untried square that the last answer steps towards
    shot: Shot | None = None  # the shot that the last answer fires, as a miss
    is_fatal: bool = False  # whether that step killed the agent
    only: Square | None = None  # the only square to ask about

    @cached_property
    def caves(self) -> CaveCount:
        return self.caves_in(self.situation)

    def caves_in(self, situation: Situation) -> CaveCount:
        return CaveCount(prior_of(self.deal), situation)

    @cached_property
    def squares(self) -> list[Square]:
        """The squares to ask about: home, which shows whether a goal can hold at all, and all that may be untried."""
        if self.only:
            return [self.only]
        situation, sizes = self.situation, [rules for _, rules in prior_of(self.deal)]
        width, height = max(each.width or 0 for each in sizes), max(each.height or 0 for each in sizes)
        xs, ys = zip(*situation.visited, strict=True)
        if self.deal.public.home_in_corner:
            box = product(range(1, width + 1), range(1, height + 1))
        else:
            box = product(range(max(xs) - width + 1, min(xs) + width), range(max(ys) - height + 1, min(ys) + height))
        return [situation.home, *sorted(set(box).difference(situation.visited, situation.bumps))]

    def fits(self) -> bool:
        """Whether the rules can bring this situation about. One that cannot be counted is given the benefit."""
        try:
            return self.caves.has_any
        except NoOdds:
            return True


def moments_in(game: Recording) -> Iterator[Moment]:
    """Yield the first decision in each situation of a game, and each decision to try a new square or to shoot."""
    deal, given = game.deal, tuple(game.answers)
    states = game.states
    known, is_news = Knowledge(deal.public, states[0].square, states[0].senses), True
    for index, step in enumerate(game.steps[:-1] if game.fault else game.steps):
        state, situation = states[index], known.situation
        target = ahead(state.square, state.heading)
        is_untried = target not in known.visited and target not in known.blocked
        entering = target if step.action is Action.FORWARD and is_untried else None
        is_shot = step.action is Action.FIRE and state.arrows
        shot = Shot(state.square, state.heading, False, len(known.visited)) if is_shot else None
        if is_news or entering or shot:
            yield Moment(deal, situation, given[: index + 1], entering, shot, step.state.outcome in DEATHS)
        is_news = known.observe(step.action, states[index + 1])


@lru_cache(maxsize=2)  # Each student of a class is asked about the same situations.
def listed_in_full(rules: Rules) -> tuple[list[Moment], bool]:
    """List all the situations without a shot, from the smallest on, as far as the limit allows.

    Also return whether the list is complete, which means that no larger situation exists.
    """
    dealer = Dealer(rules)
    sizes = {size for each in rules.size for size in product(each.widths, each.heights)}
    deals = {(deal := dealer.drawn(Random(0).random, 0, size)).public: deal for size in sorted(sizes)}.values()
    found: list[Moment] = []
    candidates = [
        Moment(deal, Situation(((deal.name_of(deal.world.home), senses),)))
        for deal in deals
        for senses in (0, BREEZE, STENCH, BREEZE | STENCH)
    ]
    while candidates:
        found += (level := [moment for moment in candidates if moment.fits()])
        larger: dict[object, Moment] = {}
        for moment in _one_square_more(level):
            larger.setdefault(_key(moment), moment)
            if len(larger) > _MOST_CANDIDATES:
                return found, False
        candidates = list(larger.values())
    return found, True


def _one_square_more(moments: Iterable[Moment]) -> Iterator[Moment]:
    """Under rules with home in the corner and a known size, an agent does not walk into the edge."""
    for moment in moments:
        deal, situation = moment.deal, moment.situation
        may_bump = deal.public.walls != 0 or not deal.public.home_in_corner
        for square in sorted(situation.untried().intersection(moment.squares)):
            for senses in (0, BREEZE, STENCH, BREEZE | STENCH):
                yield Moment(deal, situation.after_visit(square, senses))
            if may_bump:
                yield Moment(deal, situation._replace(bumps=(*situation.bumps, square)))


def _key(moment: Moment) -> object:
    return moment.deal.public, frozenset(moment.situation.visits), frozenset(moment.situation.bumps)


def tried_in(moment: Moment) -> int:
    return len(moment.situation.visits) + len(moment.situation.bumps)


def sampled(games: GameList, more_than: int) -> list[Moment]:
    """The situations with more than `more_than` tried squares on one lucky random walk in the cave of each game."""
    found = {}
    for deal in map(games.deal, range(games.games)):
        world, draw = deal.world, Random(f"walk {deal.seed}").random
        deadly = set(map(deal.name_of, world.pits | world.wumpuses))
        moment = Moment(deal, _after_trying(deal, Situation(()), deal.name_of(world.home)))
        while tried_in(moment) < _LONGEST_WALK:
            if not (ways := sorted(moment.situation.untried().intersection(moment.squares) - deadly)):
                break
            moment = Moment(deal, _after_trying(deal, moment.situation, ways[int(draw() * len(ways))]))
            if tried_in(moment) > more_than:
                found[_key(moment)] = moment
    return list(found.values())


def _after_trying(deal: Deal, situation: Situation, square: Square) -> Situation:
    senses = look(deal.world, deal.square_named(square))
    if senses == BUMP:
        return situation._replace(bumps=(*situation.bumps, square))
    return situation.after_visit(square, senses)


def situation_in(deal: Deal, squares: Iterable[Square]) -> Situation:
    """The situation after trying these squares of the deal's cave, from home on."""
    situation, deadly = Situation(()), deal.world.pits | deal.world.wumpuses
    named = dict.fromkeys([home := deal.name_of(deal.world.home), *squares])
    for square in named:
        if square != home and named.keys().isdisjoint(neighbours(square)):
            raise WumpusError(f"--visited names {square}, which is beside none of the other squares. Home is {home}.")
        if deal.square_named(square) in deadly:
            raise WumpusError(f"--visited names {square}, but no agent can stand on that square of this cave alive.")
        situation = _after_trying(deal, situation, square)
    return situation


def one_square_less(moment: Moment) -> Iterator[Moment]:
    """Yield each situation that has one tried square fewer, and whose squares can all still be reached from home."""
    situation = moment.situation
    for dropped in [*situation.bumps, *reversed(situation.visited[1:])]:
        senses = {square: each for square, each in situation.visits if square != dropped}
        reached = [situation.home]
        for square in reached:
            reached += [each for each in neighbours(square) if each in senses and each not in reached]
        bumps = tuple(each for each in situation.bumps if each != dropped and set(neighbours(each)) & set(reached))
        if len(reached) == len(senses):
            yield Moment(moment.deal, Situation(tuple((square, senses[square]) for square in reached), bumps))
