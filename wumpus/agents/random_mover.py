"""An agent that makes random legal moves: the baseline that any agent should beat."""

import random

from wumpus import Action, Agent, Percept


class RandomMover(Agent):
    """Tracks its position only in order to know when it may climb."""

    def reset(self) -> None:
        self.square = self.previous = (0, 0)  # counted from home, with the first heading as (0, 1)
        self.heading = (0, 1)
        self.arrows = self.game_rules.arrows

    def process(self, percepts: tuple[Percept, ...]) -> Action:
        if Percept.BUMP in percepts:
            self.square = self.previous
        legal = [Action.FORWARD, Action.LEFT, Action.RIGHT]
        if Percept.GLITTER in percepts:
            legal.append(Action.TAKE)
        if self.arrows:
            legal.append(Action.FIRE)
        if self.square == (0, 0):
            legal.append(Action.CLIMB)
        action = random.choice(legal)

        (x, y), (dx, dy) = self.square, self.heading
        if action is Action.FORWARD:
            self.previous, self.square = self.square, (x + dx, y + dy)
        elif action is Action.LEFT:
            self.heading = -dy, dx
        elif action is Action.RIGHT:
            self.heading = dy, -dx
        elif action is Action.FIRE:
            self.arrows -= 1
        return action
