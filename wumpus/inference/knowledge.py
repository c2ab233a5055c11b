"""Plain deduction: what the percepts of a game prove without any counting. It is sound under all rules.

It serves to put clues into words, and to judge what an agent could be expected to see. `odds.py` knows the rest.

Each rule returns the clues that prove its claim, or an empty list if the claim is not proved. A clue is always
something that the agent noticed or was told, never a conclusion or a supposition.

Squares may be counted from anywhere: only their places as seen from home matter.
"""

from copy import copy
from enum import Enum, StrEnum
from typing import NamedTuple

from wumpus.game.game import State
from wumpus.game.parts import WUMPUS
from wumpus.game.rules import PublicRules
from wumpus.game.vocabulary import BREEZE, BUMP, GLITTER, SCREAM, STENCH, Action, Heading, Square, ahead, neighbours
from wumpus.inference.situation import OF_A_SQUARE, Shot, Situation


class Claim(StrEnum):
    SAFE = "safe"
    WUMPUS = "wumpus"
    PIT = "pit"
    DEADLY = "deadly"  # a pit or a wumpus


class Sign(Enum):
    """The kinds of clue. Each value is the phrase for that clue in a message."""

    BREEZE = "the breeze at {}"
    STENCH = "the stench at {}"
    CALM = "the lack of a breeze at {}"
    NO_STENCH = "the lack of a stench at {}"
    DISTANT_STENCH = "the stench at {} (the only wumpus must be beside it)"
    BUMP = "the bump into {}"
    EDGE = "the cave's edge"
    MISS = "the missed shot"
    SCREAM = "the scream"
    SCREAMS = "the screams of all the wumpuses"
    HIT = "the shot at {}, which left no wumpus alive there"
    PITS_ALONE = "the rule that a pit shares its square with nothing"
    VISIT = "the visit to {}"


class Clue(NamedTuple):
    sign: Sign
    square: Square | None = None


Clues = list[Clue]


class Knowledge:
    """All that an agent has noticed so far. Feed it each step of a game with `observe`."""

    def __init__(self, rules: PublicRules, home: Square, senses: int) -> None:
        self.rules, self.home = rules, home
        self.visited: dict[Square, int] = {}  # each visited square, with the senses on first arrival
        self.blocked: set[Square] = set()
        self.breezes: list[Square] = []
        self.stenches: list[Square] = []
        self.golds: list[Square] = []  # where the agent has seen a glitter
        self.shots: list[Shot] = []
        self.kills = 0
        self.span = home[0], home[1], home[0], home[1]  # west, south, east and north of the visited squares
        self.open: set[Square] = set()  # the frontier, in no order
        self._untried: set[Square] = set()  # next to a visited square
        self._survived: set[Square] = set()  # visited squares that hold no wumpus, dead or alive
        self._calm_beside: dict[Square, Square] = {}  # a square, and a visited neighbour without a breeze
        self._fresh_beside: dict[Square, Square] = {}  # a square, and a visited neighbour without a stench
        self.note_visit(home, senses)

    @classmethod
    def of(cls, rules: PublicRules, situation: Situation) -> "Knowledge":
        known = cls(rules, *situation.visits[0])
        for visit in (*situation.visits[1:], None):
            for shot in situation.shots:
                if shot.visits_before == len(known.visited):
                    known.note_shot(*shot[:3])
            if visit:
                known.note_visit(*visit)
        for square in situation.bumps:
            known.note_visit(square, BUMP)
        return known

    def copy(self) -> "Knowledge":
        twin = copy(self)
        vars(twin).update({name: copy(value) for name, value in vars(self).items() if name != "rules"})
        return twin

    def observe(self, action: Action | None, state: State) -> bool:
        """Record what the agent notices after an action that it survived. Return whether the agent learnt anything."""
        if action is Action.FORWARD:
            square = ahead(state.square, state.heading) if state.senses & BUMP else state.square
            if square in self._untried:
                self.note_visit(square, state.senses)
                return True
        elif action is Action.FIRE and len(self.shots) < self.rules.arrows - state.arrows:
            self.note_shot(state.square, state.heading, bool(state.senses & SCREAM))
            return True
        return False

    @property
    def situation(self) -> Situation:
        return Situation(tuple(self.visited.items()), tuple(sorted(self.blocked)), tuple(self.shots))

    def note_shot(self, square: Square, heading: Heading, has_killed: bool) -> None:
        self.shots.append(Shot(square, heading, has_killed, len(self.visited)))
        self.kills += has_killed

    def note_visit(self, square: Square, senses: int) -> None:
        """Record the first step onto this square, or the first bump into it."""
        self._untried.discard(square)
        self.open.discard(square)
        if senses & BUMP:
            self.blocked.add(square)
            return
        self.visited[square] = senses & OF_A_SQUARE
        (x, y), (west, south, east, north) = square, self.span
        self.span = min(west, x), min(south, y), max(east, x), max(north, y)
        if self.span != (west, south, east, north):
            self.open = {each for each in self.open if not self._is_outside(each)}
        for neighbour in neighbours(square):
            if neighbour not in self.visited and neighbour not in self.blocked:
                self._untried.add(neighbour)
                if not self._is_outside(neighbour):
                    self.open.add(neighbour)
            if not senses & BREEZE:
                self._calm_beside.setdefault(neighbour, square)
            if not senses & STENCH:
                self._fresh_beside.setdefault(neighbour, square)
        if not (self.kills and senses & STENCH):
            self._survived.add(square)
        if senses & BREEZE:
            self.breezes.append(square)
        if senses & STENCH:
            self.stenches.append(square)
        if senses & GLITTER:
            self.golds.append(square)

    def frontier(self) -> list[Square]:
        """The untried squares that are next to a visited square and may be on the board."""
        return sorted(self.open)

    def wumpus_suspects(self) -> list[Square]:
        """The squares from which a stench may come: where a wumpus, dead or alive, may be."""
        return [square for square in self._near_stenches() if not self._not_its_square(square)]

    def claim(self, square: Square) -> tuple[Claim | None, Clues]:
        """What is proved of a frontier square, and the clues that prove it."""
        for claim, rule in zip(Claim, (self.safe, self.wumpus, self.pit, self.deadly), strict=True):
            if clues := rule(square):
                return claim, clues
        return None, []

    def no_pit(self, square: Square) -> Clues:
        if square in self.visited:
            return [Clue(Sign.VISIT, square)]
        if calm := self._calm_beside.get(square):
            return [Clue(Sign.CALM, calm)]
        return self._closed(square)

    def no_wumpus(self, square: Square) -> Clues:
        """The clues that no living wumpus is on this square."""
        if self.kills and self.kills == self.rules.wumpuses:
            return [Clue(Sign.SCREAM if self.kills == 1 else Sign.SCREAMS)]
        if clues := self._not_its_square(square):
            return clues
        shot = next((shot for shot in self.shots if self._arrow_reached(shot, square, surely=True)), None)
        return [] if not shot else [Clue(Sign.HIT, square) if shot.has_killed else Clue(Sign.MISS)]

    def safe(self, square: Square) -> Clues:
        """The clues that a frontier square has neither a pit nor a living wumpus."""
        no_pit = self.no_pit(square)
        if not no_pit and self.kills and not self.rules.pits_share and self._lairs() == [square]:
            no_pit = [Clue(Sign.SCREAM), *self._wumpus_clues(), Clue(Sign.PITS_ALONE)]
        no_wumpus = no_pit and self.no_wumpus(square)
        return no_wumpus and no_pit + no_wumpus

    def wumpus(self, square: Square) -> Clues:
        """The clues that a living wumpus is on this square."""
        if self.rules.wumpuses == 1:
            return self._wumpus_clues() if not self.kills and self._lairs() == [square] else []
        if any(shot.has_killed and self._arrow_reached(shot, square, surely=False) for shot in self.shots):
            return []
        for stench in (each for each in neighbours(square) if self.visited.get(each, 0) & STENCH):
            others = [self._not_its_square(each) for each in WUMPUS.sources(stench) if each != square]
            if all(others):
                return [Clue(Sign.STENCH, stench), *(clue for clues in others for clue in clues)]
        return []

    def pit(self, square: Square) -> Clues:
        return self._only_suspect(square) or self._pit_wherever(square, self._lairs_without_pit())

    def deadly(self, square: Square) -> Clues:
        """The clues that a frontier square has a pit unless it has the living wumpus, so that it kills either way."""
        return self._pit_wherever(square, [each for each in self._lairs_without_pit() if each != square or self.kills])

    def _lairs(self) -> list[Square]:
        """Where the only wumpus may be. Empty until it has been smelt, and if there are several."""
        return self.wumpus_suspects() if self.rules.wumpuses == 1 else []

    def _lairs_without_pit(self) -> list[Square]:
        return [] if self.rules.pits_share else self._lairs()

    def _pit_wherever(self, square: Square, lairs: list[Square]) -> Clues:
        """The clues that a breeze needs a pit on `square`, whichever of the `lairs` the wumpus is on."""
        cases = [self._only_suspect(square, lair) for lair in lairs]
        if not (cases and all(cases)):
            return []
        return [*self._wumpus_clues(), *(clue for case in cases for clue in case), Clue(Sign.PITS_ALONE)]

    def _only_suspect(self, square: Square, supposed_clear: Square | None = None) -> Clues:
        """A breeze comes from a pit. If no other neighbour of a breeze can have a pit, then `square` has one."""
        for breeze in neighbours(square) if square != supposed_clear else ():
            if self.visited.get(breeze, 0) & BREEZE:
                others = [self.no_pit(s) for s in neighbours(breeze) if s not in (square, supposed_clear)]
                if all(others):
                    return [Clue(Sign.BREEZE, breeze), *(clue for clues in others for clue in clues)]
        return []

    def _near_stenches(self) -> list[Square]:
        """A single wumpus must be near all the stenches. One of several may be near any."""
        near = [set(WUMPUS.sources(stench)) for stench in self.stenches]
        return sorted(set.intersection(*near) if near and self.rules.wumpuses == 1 else set().union(*near))

    def _wumpus_clues(self) -> Clues:
        """The clues that narrow the wumpus's square down to `wumpus_suspects`."""
        others = [clue for square in self._near_stenches() for clue in self._not_its_square(square)]
        return [*(Clue(Sign.STENCH, stench) for stench in self.stenches), *others]

    def _not_its_square(self, square: Square) -> Clues:
        """The clues that no wumpus, dead or alive, is on this square."""
        if square in self._survived:
            return [Clue(Sign.VISIT, square)]
        if fresh := self._fresh_beside.get(square):
            return [Clue(Sign.NO_STENCH, fresh)]
        if closed := self._closed(square):
            return closed
        for shot in self.shots:
            if shot.has_killed:
                if self.rules.wumpuses == 1 and not self._arrow_reached(shot, square, surely=False):
                    return [Clue(Sign.SCREAM)]
                break  # A later arrow may have flown over the dead wumpus.
            if self._arrow_reached(shot, square, surely=True):
                return [Clue(Sign.MISS)]
        for stench in self.stenches if self.rules.wumpuses == 1 else ():
            if square not in WUMPUS.sources(stench):
                return [Clue(Sign.DISTANT_STENCH, stench)]
        pit = [] if self.rules.pits_share else self._only_suspect(square)
        return pit and [*pit, Clue(Sign.PITS_ALONE)]

    def _arrow_reached(self, shot: Shot, square: Square, surely: bool) -> bool:
        """Whether the arrow reached this square: for certain if `surely`, or else as far as the known walls show."""
        at = shot.square
        for _ in range(min(self.rules.arrow_range, abs(square[0] - at[0]) + abs(square[1] - at[1]))):
            at = ahead(at, shot.heading)
            if at == square:
                return True
            may_be_wall = at not in self.visited and self.rules.walls != 0
            may_be_victim = shot.has_killed and at not in self._survived
            if at in self.blocked or (surely and (may_be_wall or may_be_victim)):
                break
        return False

    def _closed(self, square: Square) -> Clues:
        if square in self.blocked:
            return [Clue(Sign.BUMP, square)]
        return [Clue(Sign.EDGE)] if self._is_outside(square) else []

    def _is_outside(self, square: Square) -> bool:
        rules, (x, y), (west, south, east, north) = self.rules, square, self.span
        if rules.home_in_corner and (x < self.home[0] or y < self.home[1]):
            return True
        if rules.width is None or rules.height is None:
            return False
        return max(east, x) - min(west, x) >= rules.width or max(north, y) - min(south, y) >= rules.height
