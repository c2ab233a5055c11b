"""The rules of play. Sampled, exact and browser games all go through `Simulation.step`."""

from typing import NamedTuple

from wumpus.errors import WumpusError
from wumpus.game.parts import GOLD, PARTS, WUMPUS
from wumpus.game.rules import Rules, step_limit
from wumpus.game.vocabulary import (
    BUMP,
    DEATHS,
    FAULTS,
    HEADINGS,
    SCREAM,
    Action,
    Heading,
    Outcome,
    Square,
    ahead,
    turned,
)
from wumpus.game.world import World, agents_name, arrow_path, look

FORWARD, LEFT, RIGHT, TAKE, FIRE, CLIMB = Action
_PART_BITS = sum(part.bit for part in PARTS)


def penalty(rules: Rules, outcome: Outcome | None) -> int:
    """The points for ending a game in this way. A fault costs as much as a death."""
    return rules.score_death if outcome and (outcome in DEATHS or outcome in FAULTS) else 0


class State(NamedTuple):
    """The state of a game between two actions. Its squares have the agent's names, which are all that users see."""

    square: Square
    heading: Heading
    senses: int
    arrows: int  # that are left
    taken: frozenset[Square]  # the squares of the golds that the agent holds
    killed: frozenset[Square]  # the squares of the dead wumpuses
    actions: int
    outcome: Outcome | None
    score: int

    def forfeited(self, rules: Rules, outcome: Outcome) -> "State":
        """Return the final state of a game that ends here because the agent gave no answer."""
        return self._replace(outcome=outcome, score=self.score + penalty(rules, outcome))


class Simulation:
    """One game in progress. `senses` holds the agent's next percepts, and `outcome` is None until the game ends."""

    def __init__(self, world: World, rules: Rules) -> None:
        self.world = world
        self.rules = rules
        self.square = world.home
        self.heading = HEADINGS[rules.facing]
        self.senses = look(world, world.home) & ~_PART_BITS
        self.arrows = rules.arrows
        self.taken: frozenset[Square] = frozenset()
        self.killed: frozenset[Square] = frozenset()
        self.points = 0  # the score so far, apart from `score_action` and `score_death`
        self.actions = 0
        self.step_limit = step_limit(rules, world.width * world.height)
        self.outcome: Outcome | None = None
        self.objection = ""  # why the last action was illegal

    def step(self, action: Action | None) -> None:
        """Carry out an action. None is a pass, which costs as much as an action and does nothing."""
        if self.outcome:
            raise WumpusError(f"This game is over ({self.outcome}), and takes no further step.")
        self.actions += 1
        self.senses &= ~(BUMP | SCREAM)
        if action is FORWARD:
            self._walk()
        elif action is LEFT or action is RIGHT:
            self.heading = turned(self.heading, action)
        elif action is TAKE:
            self._take()
        elif action is FIRE:
            self._fire()
        elif action is CLIMB:
            self._climb()
        if self.actions >= self.step_limit and self.outcome is None:
            self.outcome = Outcome.STALLED

    @property
    def score(self) -> int:
        return self.actions * self.rules.score_action + self.points + penalty(self.rules, self.outcome)

    @property
    def state(self) -> State:
        square = self.name_of(self.square)
        held = self.arrows, frozenset(map(self.name_of, self.taken)), frozenset(map(self.name_of, self.killed))
        return State(square, self.heading, self.senses, *held, self.actions, self.outcome, self.score)

    def name_of(self, square: Square) -> Square:
        return agents_name(square, self.world, self.rules.home_in_corner)

    def move_to(self, world: World) -> None:
        """Continue this game in another world, which must have given the same percepts so far.

        Unless all wumpuses are dead, the dead ones must lie on the same squares, as seen from home.
        """
        shift = world.home[0] - self.world.home[0], world.home[1] - self.world.home[1]
        self.world, self.square = world, ahead(self.square, shift)
        self.taken = frozenset(ahead(square, shift) for square in self.taken)
        are_all_dead = len(self.killed) == len(world.wumpuses)
        self.killed = world.wumpuses if are_all_dead else frozenset(ahead(square, shift) for square in self.killed)

    def moved_to(self, world: World) -> "Simulation":
        """Return a copy of this game that continues in another world."""
        twin = object.__new__(Simulation)
        twin.__dict__.update(self.__dict__)
        twin.move_to(world)
        return twin

    def _walk(self) -> None:
        target = ahead(self.square, self.heading)
        found = look(self.world, target)
        if found == BUMP:
            self.senses |= BUMP
            return
        self.square = target
        self.points += self.rules.score_move
        self.senses = found & ~(_PART_BITS | (GOLD.sense if target in self.taken else 0))
        if found & _PART_BITS:
            for part in PARTS:
                if found & part.bit and part.kills and not (part is WUMPUS and target in self.killed):
                    self.outcome = part.kills

    def _take(self) -> None:
        if not self.senses & GOLD.sense:
            self._impossible("there is no gold on this square")
            return
        self.taken |= {self.square}
        self.points += self.rules.score_take
        self.senses &= ~GOLD.sense

    def _fire(self) -> None:
        if not self.arrows:
            self._impossible("the arrow is already spent" if self.rules.arrows == 1 else "there is no arrow left")
            return
        self.arrows -= 1
        self.points += self.rules.score_arrow
        for square in arrow_path(self.world, self.square, self.heading, self.rules.arrow_range):
            if square in self.world.wumpuses and square not in self.killed:
                self.killed |= {square}
                self.points += self.rules.score_kill
                self.senses |= SCREAM
                break

    def _climb(self) -> None:
        if self.square != self.world.home:
            self._impossible(f"the only way out is at home, {self.name_of(self.world.home)}")
            return
        self.points += self.rules.score_climb + len(self.taken) * self.rules.score_gold
        self.outcome = Outcome.WON if self.taken else Outcome.LEFT

    def _impossible(self, reason: str) -> None:
        if self.rules.impossible_is_illegal:
            self.objection = reason
            self.outcome = Outcome.ILLEGAL
