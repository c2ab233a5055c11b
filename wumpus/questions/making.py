"""Finding positions to ask about, and choosing a balanced set of them. All squares have the agent's names."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from itertools import product
from random import Random
from typing import Any, NamedTuple

from wumpus.errors import WumpusError
from wumpus.formats.rules_file import settings_of
from wumpus.game.dealing import Deal, Dealer, Draw
from wumpus.game.rules import Rules
from wumpus.game.vocabulary import BREEZE, BUMP, GLITTER, STENCH, Square, neighbours
from wumpus.game.world import look
from wumpus.inference.assessment import Assessment, assess_square
from wumpus.inference.boards import Thing
from wumpus.inference.knowledge import Claim, Clue, Knowledge, Sign
from wumpus.inference.odds import CaveCount, NoOdds, prior_of
from wumpus.inference.situation import Situation
from wumpus.questions.prompts import prompt_for
from wumpus.tutor.judge import proof_in_words
from wumpus.wording import percent

ANSWERS = ("safe", "deadly", "unknown")
DIFFICULTIES = (1, 2, 3)
MAX_QUESTIONS = 100_000

Row = dict[str, Any]  # a question, as a line of the file has it

_LONGEST_WALK = 12  # tried squares
_SQUARES_A_STEP = 4  # of the frontier, drawn at random, that are considered for a question
_PATIENCE = 400  # The search ends after this many caves in a row have brought no question that is still needed.
# A safe square seldom has difficulty 3. So the other answers make up for that, and need fewer easy questions.
_NEEDED = dict.fromkeys(product(("deadly", "unknown"), (1, 2)), 0.55)
_PERCEPTS = (Sign.BREEZE, Sign.STENCH, Sign.CALM, Sign.NO_STENCH, Sign.DISTANT_STENCH)


class _Question(NamedTuple):
    deal: Deal
    situation: Situation
    square: Square
    found: Assessment


_Pools = dict[tuple[str, int], list[_Question]]  # by answer and difficulty


def make_questions(rules: Rules, count: int, seed: int, split: str) -> list[Row]:
    """The search first seeks just enough of each kind for an even set. If some are rare, it takes more of others."""
    prior_of(next(Dealer(rules).deals(0)))
    search = _Search(rules, Random(f"questions {seed} {split}"), split)
    for share in (6, 3, 0.5):
        search.gather(most=count / share, caves=round((2000 + 6 * count) * 6 / share))
        chosen = _balanced(search.pools, count, search.draw)
        answers = Counter(answer for answer, _, _ in chosen)
        if len(chosen) == count and max(answers.values()) <= -(-count // len(answers)):
            break
    if len(chosen) < count:
        raise WumpusError(
            f"These rules have too few positions: only {len(chosen):,} questions turned up for the split `{split}`. "
            "Ask for fewer, or for a larger cave."
        )
    chosen.sort(key=lambda _: search.draw())
    settings = settings_of(rules)
    return [_row(question, answer, difficulty, settings) for answer, difficulty, question in chosen]


class _Search:
    """Walks at random through dealt caves, on no square that kills or glitters, and asks one question at each step."""

    def __init__(self, rules: Rules, generator: Random, split: str) -> None:
        self.pools: _Pools = {kind: [] for kind in product(ANSWERS, DIFFICULTIES)}
        self.draw, self._dealer, self._split = generator.random, Dealer(rules), split
        self._seen: set[object] = set()

    def gather(self, most: float, caves: int) -> None:
        """Fill each pool with its share of `most` questions, from up to this many `caves`."""
        in_vain = 0
        for _ in range(caves):
            deal = self._dealer.drawn(self.draw, 0)
            in_vain = 0 if sum(self._ask(deal, known, most) for known in self._walk(deal)) else in_vain + 1
            if in_vain == _PATIENCE:
                return

    def _walk(self, deal: Deal) -> Iterator[Knowledge]:
        world = deal.world
        if (senses := look(world, world.home)) & GLITTER:
            return
        known = Knowledge(deal.public, deal.name_of(world.home), senses)
        avoided = set(map(deal.name_of, world.pits | world.wumpuses | world.golds))
        for _ in range(_LONGEST_WALK):
            yield known
            if not (ways := sorted(known.open - avoided)):
                return
            square = ways[int(self.draw() * len(ways))]
            known.note_visit(square, look(world, deal.square_named(square)))

    def _ask(self, deal: Deal, known: Knowledge, most: float) -> bool:
        """Add the question about this position whose kind is the rarest so far. Return whether there was one."""
        situation, clues = known.situation, sum(bool(senses & (BREEZE | STENCH)) for senses in known.visited.values())
        if _split_of(situation) != self._split:
            return False
        position, offers = (deal.public, frozenset(situation.visits), situation.bumps), []
        for square in sorted(known.frontier(), key=lambda _: self.draw())[:_SQUARES_A_STEP]:
            found = _plainly(known, square)
            have = len(self.pools[kind := _kind(found, clues)])
            if have < most * _NEEDED.get(kind, 1) and (position, square) not in self._seen:
                offers.append((have, self.draw(), square, found))
        if not offers:
            return False
        *_, square, found = min(offers)
        self._seen.add((position, square))
        try:
            if not (found.claim and deal.public.home_in_corner):
                if not (odds := CaveCount(prior_of(deal), situation).frontier.get(square)):
                    return False  # The square is known to lie outside the cave.
                found = found if found.claim else assess_square(known, square, odds)
        except NoOdds:
            return False
        self.pools[_kind(found, clues)].append(_Question(deal, situation, square, found))
        return True


def _plainly(known: Knowledge, square: Square) -> Assessment:
    """What plain deduction proves. A neighbour without any percept gives the shortest proof that a square is safe."""
    if quiet := next((each for each in neighbours(square) if known.visited.get(each) == 0), None):
        return Assessment(Claim.SAFE, [Clue(Sign.CALM, quiet), Clue(Sign.NO_STENCH, quiet)], 0.0)
    return assess_square(known, square, None)


def _kind(found: Assessment, clues: int) -> tuple[str, int]:
    """The difficulty is the number of squares whose percepts the proof uses. `clues` squares have a percept."""
    answer = "unknown" if not found.claim else "safe" if found.claim is Claim.SAFE else "deadly"
    used = len({clue.square for clue in found.clues if clue.sign in _PERCEPTS}) if found.claim else clues
    return answer, 3 if found.claim and not found.clues else max(1, min(3, used))


def _split_of(situation: Situation) -> str:
    """A position belongs to the same split however it is mirrored, turned or moved, and whatever the rules."""
    marks = [*situation.visits, *((square, BUMP) for square in situation.bumps)]
    images = []
    for across, up, swap in product((1, -1), (1, -1), (1, -1)):
        image = sorted(((across * x, up * y)[::swap], senses) for (x, y), senses in marks)
        (left, bottom), _ = image[0]
        images.append([(x - left, y - bottom, senses) for (x, y), senses in image])
    return ("test", "train")[hashlib.sha256(repr(min(images)).encode()).digest()[0] % 2]


def _balanced(pools: _Pools, count: int, draw: Draw) -> list[tuple[str, int, _Question]]:
    """Take each question from the answer, and then from the difficulty, that has been used least so far."""
    used: Counter[object] = Counter()
    chosen: list[tuple[str, int, _Question]] = []
    while len(chosen) < count and (kinds := [kind for kind, pool in pools.items() if used[kind] < len(pool)]):
        answer, _ = min(kinds, key=lambda kind: (used[kind[0]], draw()))
        kind = min(kinds, key=lambda kind: (kind[0] != answer, used[kind[1]], used[kind]))
        chosen.append((*kind, pools[kind][used[kind]]))
        used.update([*kind, kind])
    return chosen


def _row(question: _Question, answer: str, difficulty: int, settings: dict[str, object]) -> Row:
    deal, situation, square, found = question
    caves = CaveCount(prior_of(deal), situation)
    safe = caves.cave(Thing.DEATH, square, is_there=False) if answer != "deadly" else None
    deadly = caves.cave(Thing.DEATH, square) if answer != "safe" else None
    facts = {
        "visited": sorted(situation.visited),
        "breeze": sorted(situation.squares_with(BREEZE)),
        "stench": sorted(situation.squares_with(STENCH)),
        "walls": sorted(situation.bumps),
    }
    prompt = prompt_for(deal.public, square, **facts)
    undecided = f"kills in some caves that fit, and not in others. The chance of death is {percent(found.risk or 0)}"
    return {
        "id": "q" + hashlib.sha256(prompt.encode()).hexdigest()[:16],
        "settings": settings,
        **facts,
        "square": square,
        "prompt": prompt,
        "answer": answer,
        "death": found.risk,
        "reason": f"{square} {proof_in_words(found) if found.claim else undecided}.",
        "safe_cave": safe and safe.world.map,
        "deadly_cave": deadly and deadly.world.map,
        "difficulty": difficulty,
    }
