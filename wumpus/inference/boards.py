"""Counting the caves that fit a situation, for one size and one place of the cave's edges: a board.

The squares of a cave are of three kinds:

described  a visited square, a bump, or a square that a breeze, a stench, an arrow or the question says something about
clear      another frontier square. It has neither a pit nor a wumpus, but it may be a wall or hold a gold.
far        any other square. Nothing is known of it.

Percepts and shots become clauses about the described squares, whose models `counting.py` counts by how many things of
each kind they use. The remaining things are spread over the clear and far squares by formula.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from enum import StrEnum
from fractions import Fraction
from functools import lru_cache
from itertools import combinations, product
from math import comb
from typing import NamedTuple

from wumpus.game.parts import PIT, WUMPUS
from wumpus.game.rules import PublicRules
from wumpus.game.vocabulary import GLITTER, Square, ahead
from wumpus.game.world import World
from wumpus.inference.counting import Choice, Clause, ModelCount
from wumpus.inference.situation import Shot, Situation

_ALIVE = 10**9  # in place of the number of the shot that killed a wumpus


class Thing(StrEnum):
    PIT = "pit"
    WUMPUS = "wumpus"  # a living one
    LAIR = "lair"  # a wumpus, dead or alive
    GOLD = "gold"  # as it was dealt, even if it has been taken
    WALL = "wall"  # an inner one
    DEATH = "death"  # a pit or a living wumpus


class Cave(NamedTuple):
    """A cave that fits a situation. Its squares are counted from its corner, and its home is the situation's."""

    world: World
    dead: frozenset[Square]


class Question(NamedTuple):
    thing: Thing
    square: Square
    is_there: bool


class _Content(NamedTuple):
    """What one described square holds."""

    wall: bool = False
    pit: bool = False
    wumpus: bool = False
    killer: int = _ALIVE  # the number of the shot that killed its wumpus
    gold: bool | None = None  # None if that is left to the spreading

    def has(self, thing: Thing) -> bool:
        if thing is Thing.LAIR:
            return self.wumpus
        if thing is Thing.WUMPUS:
            return self.lives_at(_ALIVE)
        return self.pit or self.lives_at(_ALIVE) if thing is Thing.DEATH else bool(getattr(self, thing))

    def lives_at(self, shot: int) -> bool:
        return self.wumpus and self.killer >= shot


class _Tally(NamedTuple):
    """How many things the described squares hold."""

    wumpuses: int = 0
    walls: int = 0
    pits: int = 0
    golds: int = 0
    lone_golds: int = 0  # the golds that share their square neither with home nor with a wumpus
    open_wumpuses: int = 0  # the squares with a wumpus on which an unseen gold may lie
    open_others: int = 0  # the other squares on which an unseen gold may lie


class _Box(NamedTuple):
    """The squares within a cave's edges."""

    columns: range
    rows: range

    def has(self, square: Square) -> bool:
        return square[0] in self.columns and square[1] in self.rows


class Evidence:
    """What a situation says about single squares, whatever the rules."""

    def __init__(self, situation: Situation) -> None:
        self.situation, self.untried = situation, situation.untried()
        self.free = {
            part: {
                each for square, senses in situation.visits if not senses & part.sense for each in part.sources(square)
            }
            for part in (PIT, WUMPUS)
        }
        #: For each breeze and stench, its part and the squares from which it may come.
        self.sources = [
            (part, [each for each in part.sources(square) if each not in self.free[part]])
            for part in (PIT, WUMPUS)
            for square in situation.squares_with(part.sense)
        ]

    def boxes(self, rules: PublicRules, questions: Sequence[Question]) -> Iterator[tuple[Fraction, _Box]]:
        """Yield each place of the edges, with its chance. Places that no clue or question tells apart come as one."""
        assert rules.width
        assert rules.height
        reach = min(rules.arrow_range, max(rules.width, rules.height))
        ends = [(x + reach * dx, y + reach * dy) for (x, y), (dx, dy), _, _ in self.situation.shots]
        relevant = [*self.untried, *self.situation.bumps, *self.situation.visited, *ends]
        relevant += [question.square for question in questions]
        axes = []
        for axis, length in enumerate((rules.width, rules.height)):
            visited, seen = ([square[axis] for square in each] for each in (self.situation.visited, relevant))
            starts, low, high = range(max(visited) - length + 1, min(visited) + 1), min(seen), max(seen)
            alike: dict[tuple[int, int], list[range]] = {}
            for start in reversed(starts):
                if start == self.situation.home[axis] or not rules.home_in_corner:
                    key = max(start, low), min(start + length - 1, high)
                    alike.setdefault(key, []).append(range(start, start + length))
            axes.append(alike.values())
        homes = 1 if rules.home_in_corner else rules.width * rules.height
        for columns, rows in product(*axes):
            yield Fraction(len(columns) * len(rows), homes), _Box(columns[0], rows[0])


class Board:
    """The caves with one place of the edges. A model's weight times the factor of its tally is its chance."""

    def __init__(
        self,
        rules: PublicRules,
        chance: Fraction,
        box: _Box,
        evidence: Evidence,
        questions: Sequence[Question],
        spend: Callable[[int], None],
    ) -> None:
        self._rules, self.box, self._evidence = rules, box, evidence
        situation, area = evidence.situation, len(box.columns) * len(box.rows)
        spend(20 + len(situation.visits) + len(evidence.untried))
        self.frontier = [square for square in evidence.untried if box.has(square)]
        self._paths = [list(self._path_of(shot)) for shot in situation.shots]
        options = self._options(questions)
        self._fixed = {square: each[0] for square, each in options.items() if len(each) == 1 and not each[0].pit}
        self._clear = [square for square in self.frontier if square not in options]
        self._far = area - len(options) - len(self._clear)

        choices = {
            square: [_choice(rules.pits_share, rules.pit_odds, content) for content in each]
            for square, each in options.items()
            if square not in self._fixed
        }
        start = _Tally(lone_golds=-bool(situation.visits[0][1] & GLITTER))  # A gold at home is not a lone one.
        for content, count in Counter(self._fixed.values()).items():
            tally = _choice(rules.pits_share, rules.pit_odds, content).tally
            start = _Tally(*(so_far + count * more for so_far, more in zip(start, tally, strict=True)))
        most = (
            rules.wumpuses,
            rules.walls or 0,
            area if rules.pits is None else rules.pits,
            rules.golds,
            area,
            area,
            area,
        )
        self.models = ModelCount(choices, self._open_clauses(options), start, most, spend)

        # Each choice's weight is a whole number, so it is too large by the weight of a square without a pit.
        chance /= _choice(rules.pits_share, rules.pit_odds, _Content()).weight ** len(choices)
        spreads = (1 + min(len(self._clear), rules.walls or 0)) * (1 + min(rules.golds, rules.wumpuses))
        spend(len(self.models.totals) * spreads * (1 if rules.pits_share else 1 + rules.golds) * (10 + area // 20))
        rests = {tally: _rest(rules, len(self._clear), self._far, tally) for tally in self.models.totals}
        self.factors = {tally: chance * rest for tally, rest in rests.items() if rest}

    @property
    def weight(self) -> Fraction:
        return sum((self.models.totals[tally] * factor for tally, factor in self.factors.items()), Fraction(0))

    def cave(self) -> Cave:
        """One of these caves. Things that no clue places go to the far squares with the highest numbers."""
        rules, box, tally = self._rules, self.box, _Tally(*min(self.factors))
        spread = next(_spreads(rules, len(self._clear), self._far, tally))
        described = self._fixed | self.models.model(tally)
        far = sorted(set(product(*box)).difference(described, self._clear))

        def holding(test: Callable[[_Content], object]) -> list[Square]:
            return [square for square, content in described.items() if test(content)]

        def take(squares: list[Square], count: int) -> list[Square]:
            return [squares.pop() for _ in range(count)]

        clear, far_wumpuses = sorted(self._clear), take(far, rules.wumpuses - tally.wumpuses)
        walls = take(clear, spread.clear_walls) + take(far, (rules.walls or 0) - tally.walls - spread.clear_walls)
        golds = take(holding(lambda each: each.wumpus and each.gold is None) + far_wumpuses, spread.golds_with_wumpus)
        others = holding(lambda each: _Tally(*_choice(rules.pits_share, rules.pit_odds, each).tally).open_others)
        lone_golds = rules.golds - tally.golds - spread.golds_with_wumpus
        if rules.pits_share:
            golds += take(
                sorted(others + clear, key=lambda each: each not in holding(lambda it: it.pit)) + far, lone_golds
            )
            far += far_wumpuses
        else:
            golds += take(far, spread.far_golds) + take(others + clear, lone_golds - spread.far_golds)
        far_pits = len(far) if rules.pit_odds == 1 else 0 if rules.pits is None else rules.pits - tally.pits

        def on_board(squares: list[Square]) -> frozenset[Square]:
            return frozenset((x - box.columns[0] + 1, y - box.rows[0] + 1) for x, y in squares)

        world = World(
            width=len(box.columns),
            height=len(box.rows),
            home=min(on_board([self._evidence.situation.home])),
            wumpuses=on_board(holding(lambda each: each.wumpus) + far_wumpuses),
            golds=on_board(holding(lambda each: each.gold) + golds),
            pits=on_board(holding(lambda each: each.pit) + far[:far_pits]),
            walls=on_board(holding(lambda each: each.wall) + walls),
        )
        return Cave(world, on_board(holding(lambda each: each.killer != _ALIVE)))

    def _path_of(self, shot: Shot) -> Iterator[Square]:
        """The squares that the arrow passes if it meets neither a wumpus nor an unknown wall."""
        square = shot.square
        for _ in range(self._rules.arrow_range):
            square = ahead(square, shot.heading)
            if not self.box.has(square) or square in self._evidence.situation.bumps:
                return
            yield square

    def _options(self, questions: Sequence[Question]) -> dict[Square, list[_Content]]:
        """What each described square may hold, the plainest content first."""
        rules, evidence, situation = self._rules, self._evidence, self._evidence.situation
        killers: dict[Square, list[int]] = {}
        for number, (shot, path) in enumerate(zip(situation.shots, self._paths, strict=True)):
            for square in path if shot.has_killed else ():
                killers.setdefault(square, []).append(number)

        options = {square: [_Content(wall=True, gold=False)] for square in situation.bumps if self.box.has(square)}
        may_be_wall = len(options) < (rules.walls or 0)
        for place, (square, senses) in enumerate(situation.visits):
            options[square] = [_WITH_GOLD if senses & GLITTER else _WITHOUT_GOLD]
            if square in killers and square not in evidence.free[WUMPUS]:
                in_time = [number for number in killers[square] if situation.shots[number].visits_before <= place]
                options[square] += [options[square][0]._replace(wumpus=True, killer=number) for number in in_time]

        described = [
            square for squares in (*(each for _, each in evidence.sources), *self._paths) for square in squares
        ]
        for square in described + [question.square for question in questions]:
            if square not in options and self.box.has(square):
                deaths = [] if square in evidence.free[WUMPUS] else [_ALIVE, *killers.get(square, ())]
                floors = [_Content(), *(_Content(wumpus=True, killer=number) for number in deaths)]
                if square not in evidence.free[PIT] and rules.pit_odds != 0:
                    floors += [each._replace(pit=True) for each in (floors if rules.pits_share else floors[:1])]
                options[square] = floors + ([_Content(wall=True, gold=False)] if may_be_wall else [])

        for question in (each for each in questions if each.square in options):
            asked = options[question.square]
            if question.thing is Thing.GOLD:
                undecided = [each for each in asked if each.gold is None]
                asked = [each for each in asked if each.gold is not None]
                asked += [each._replace(gold=False) for each in undecided]
                asked += [each._replace(gold=True) for each in undecided if rules.pits_share or not each.pit]
            options[question.square] = [each for each in asked if each.has(question.thing) == question.is_there]
        return options

    def _open_clauses(self, options: dict[Square, list[_Content]]) -> list[Clause[Square, _Content]]:
        """The clauses that the fixed squares do not satisfy, without those squares."""
        return [
            [(square, test) for square, test in clause if square in options and square not in self._fixed]
            for clause in self._clauses()
            if not any(square in self._fixed and test(self._fixed[square]) for square, test in clause)
        ]

    def _clauses(self) -> Iterator[Clause[Square, _Content]]:
        for part, squares in self._evidence.sources:
            yield [(square, _has_pit if part is PIT else _has_wumpus) for square in squares]
        for number, (shot, path) in enumerate(zip(self._evidence.situation.shots, self._paths, strict=True)):
            yield from _clauses_of_hit(number, path) if shot.has_killed else _clauses_of_miss(number, path)


_WITH_GOLD, _WITHOUT_GOLD = _Content(gold=True), _Content(gold=False)


def _has_pit(content: _Content) -> bool:
    return content.pit


def _has_wumpus(content: _Content) -> bool:
    return content.wumpus


def _clauses_of_hit(shot: int, path: list[Square]) -> Iterator[Clause[Square, _Content]]:
    """The arrow killed a wumpus on its path, and neither a wall nor a living wumpus came before that one."""
    yield [(square, lambda content: content.killer == shot) for square in path]
    for nearer, further in combinations(path, 2):
        yield [
            (further, lambda content: content.killer != shot),
            (nearer, lambda content: not (content.wall or content.lives_at(shot))),
        ]


def _clauses_of_miss(shot: int, path: list[Square]) -> Iterator[Clause[Square, _Content]]:
    """Any living wumpus on the arrow's path stood behind a wall."""
    for place, square in enumerate(path):
        walls: Clause[Square, _Content] = [(nearer, lambda content: content.wall) for nearer in path[:place]]
        yield [(square, lambda content: not content.lives_at(shot)), *walls]


@lru_cache(maxsize=4096)
def _choice(pits_share: bool, pit_odds: float | None, content: _Content) -> Choice[_Content]:
    """Pits that are dealt by odds and may share a square depend on nothing else, so they are weighed, not tallied."""
    is_open = content.gold is None
    tally = _Tally(
        wumpuses=content.wumpus,
        walls=content.wall,
        pits=content.pit,
        golds=bool(content.gold),
        lone_golds=bool(content.gold) and not content.wumpus,
        open_wumpuses=is_open and content.wumpus,
        open_others=is_open and not content.wumpus and (pits_share or not content.pit),
    )
    if not pits_share or pit_odds in (None, 1):
        return Choice(content, tuple(map(int, tally)), 1)
    odds = Fraction(str(pit_odds))
    weight = odds.numerator if content.pit else odds.denominator - odds.numerator
    return Choice(content, tuple(map(int, tally._replace(pits=0))), weight)


class _Spread(NamedTuple):
    """One way to share out the walls and the golds that the described squares leave over."""

    chance: Fraction
    clear_walls: int
    golds_with_wumpus: int
    far_golds: int  # of the other golds. It is 0 where pits may share a square, since it then makes no difference.


@lru_cache(maxsize=50_000)
def _rest(rules: PublicRules, clear: int, far: int, tally: tuple[int, ...]) -> Fraction:
    """The chance that the described squares are dealt one given model with this tally, and the clear ones no danger."""
    return sum((spread.chance for spread in _spreads(rules, clear, far, _Tally(*tally))), Fraction(0))


def _spreads(rules: PublicRules, clear: int, far: int, used: _Tally) -> Iterator[_Spread]:
    """Each spread counts its caves, and divides by the number of ways to deal the wumpuses, golds, walls and pits."""
    assert rules.width
    assert rules.height
    away, all_walls = rules.width * rules.height - 1, rules.walls or 0
    wumpuses, walls, golds = rules.wumpuses - used.wumpuses, all_walls - used.walls, rules.golds - used.golds
    deals = comb(away, rules.wumpuses) * comb(away + rules.gold_at_home, rules.golds)
    wumpus_squares = used.open_wumpuses + wumpuses

    for clear_walls in range(max(0, walls + wumpuses - far), min(clear, walls) + 1):
        far_walls = walls - clear_walls
        far_bare, near_bare = far - wumpuses - far_walls, used.open_others + clear - clear_walls
        ways = comb(far, wumpuses) * comb(far - wumpuses, far_walls) * comb(clear, clear_walls)
        for with_wumpus in range(min(golds, wumpus_squares) + 1):
            lone = golds - with_wumpus
            bare = away - rules.wumpuses - used.lone_golds - lone  # the squares to which walls are dealt
            for far_golds in [0] if rules.pits_share else range(min(lone, far_bare), -1, -1):
                if rules.pits_share:
                    gold_ways = comb(near_bare + far_bare, lone)
                    pit_places, far_places = away - all_walls, far - far_walls
                else:
                    gold_ways = comb(far_bare, far_golds) * comb(near_bare, lone - far_golds)
                    pit_places, far_places = bare - all_walls, far_bare - far_golds
                if gold_ways and (pits := _chance_of_pits(rules, used.pits, pit_places, far_places)):
                    caves = ways * comb(wumpus_squares, with_wumpus) * gold_ways
                    yield _Spread(
                        pits * Fraction(caves, deals * comb(bare, all_walls)), clear_walls, with_wumpus, far_golds
                    )


def _chance_of_pits(rules: PublicRules, pits: int, places: int, far_places: int) -> Fraction:
    """The chance that the places for pits that are not far have them on just `pits` given squares."""
    if rules.pits is None:
        odds = Fraction(str(rules.pit_odds))
        return odds**pits * (1 - odds) ** (places - far_places - pits)
    ways = comb(far_places, rules.pits - pits)
    return Fraction(ways, comb(places, rules.pits) if ways else 1)
