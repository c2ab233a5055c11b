"""The rules of play. Sampled, exact and browser games all go through `Simulation.step`."""

from typing import NamedTuple

from wumpus.errors import WumpusError
from wumpus.game.rules import Rules, step_limit
from wumpus.game.vocabulary import (
    BUMP,
    DEATHS,
    FAULTS,
    GLITTER,
    HEADINGS,
    SCREAM,
    Action,
    Heading,
    Outcome,
    Square,
    ahead,
    turned,
)
from wumpus.game.world import PIT, WUMPUS, World, arrow_path, look

FORWARD, LEFT, RIGHT, TAKE, FIRE, CLIMB = Action


def score(rules: Rules, actions: int, has_arrow: bool, outcome: Outcome | None) -> int:
    spent = actions * rules.score_action + (0 if has_arrow else rules.score_arrow)
    if outcome is Outcome.WON:
        return spent + rules.score_gold
    return spent + rules.score_death if outcome in DEATHS or outcome in FAULTS else spent


class State(NamedTuple):
    """The state of a game between two actions."""

    square: Square
    heading: Heading
    senses: int
    has_arrow: bool
    has_gold: bool
    wumpus_alive: bool
    actions: int
    outcome: Outcome | None
    score: int

    def forfeited(self, rules: Rules, outcome: Outcome) -> "State":
        """Return the final state of a game that ends here because the agent gave no answer."""
        return self._replace(outcome=outcome, score=score(rules, self.actions, self.has_arrow, outcome))


class Simulation:
    """One game in progress. `senses` holds the agent's next percepts, and `outcome` is None until the game ends."""

    def __init__(self, world: World, rules: Rules) -> None:
        self.world = world
        self.rules = rules
        self.square = world.home
        self.heading = HEADINGS[rules.facing]
        self.senses = look(world, world.home)
        self.has_arrow = True
        self.has_gold = False
        self.wumpus_alive = True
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
        return score(self.rules, self.actions, self.has_arrow, self.outcome)

    @property
    def state(self) -> State:
        held = self.has_arrow, self.has_gold, self.wumpus_alive
        return State(self.square, self.heading, self.senses, *held, self.actions, self.outcome, self.score)

    def move_to(self, world: World) -> None:
        """Continue this game in another world, which must have given the same percepts so far."""
        (x, y), (old_x, old_y), (new_x, new_y) = self.square, self.world.home, world.home
        self.world, self.square = world, (x - old_x + new_x, y - old_y + new_y)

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
        self.senses = found & ~(PIT | WUMPUS | (GLITTER if self.has_gold else 0))
        if found & PIT:
            self.outcome = Outcome.FELL
        elif found & WUMPUS and self.wumpus_alive:
            self.outcome = Outcome.EATEN

    def _take(self) -> None:
        if self.senses & GLITTER:
            self.has_gold = True
            self.senses &= ~GLITTER
        else:
            self._impossible("there is no gold on this square")

    def _fire(self) -> None:
        if self.has_arrow:
            self.has_arrow = False
            if self.world.wumpus in list(arrow_path(self.world, self.square, self.heading, self.rules.arrow_range)):
                self.wumpus_alive = False
                self.senses |= SCREAM
        else:
            self._impossible("the arrow is already spent")

    def _climb(self) -> None:
        if self.square != self.world.home:
            self._impossible(f"the only way out is at home, {self.world.home}")
        elif self.has_gold:
            self.outcome = Outcome.WON
        else:
            self.outcome = Outcome.LEFT

    def _impossible(self, reason: str) -> None:
        if self.rules.impossible_is_illegal:
            self.objection = reason
            self.outcome = Outcome.ILLEGAL
