"""A starter agent. It explores depth first, and backs off from every breeze.

It has a flaw for you to mend: it ignores the stench. `wumpus check` on this file shows what goes wrong.

The simulator calls `reset` before each game, and `process` once a step. The percepts are some of: stench, breeze,
glitter, bump, scream. The action is one of: forward, left, right, take, fire, climb.

It names squares as the boards do: x grows to the east, and y to the north.
"""

import wumpus

Square = tuple[int, int]

HEADINGS = {"north": (0, 1), "east": (1, 0), "south": (0, -1), "west": (-1, 0)}


class Starter(wumpus.Agent):
    def reset(self) -> None:
        home = (1, 1) if self.game_rules.home_in_corner else (0, 0)
        self.trail = [home]  # the way from home to the agent's square
        self.heading = HEADINGS[self.game_rules.facing]  # one step in the direction that the agent faces
        self.tried = {home}  # the squares that the agent has entered or bumped into
        self.has_gold = False

    def process(self, percepts: tuple[wumpus.Percept, ...]) -> str:
        if "bump" in percepts:
            self.trail.pop()  # a bump means that the last step did not happen

        # The first rule that applies decides.
        if "glitter" in percepts:
            self.has_gold = True
            print("Gold!")
            return "take"
        if not self.has_gold and not self.danger(percepts):
            for square in self.neighbours():
                if square not in self.tried:
                    print("Exploring.")
                    return self.move_towards(square)
        if len(self.trail) > 1:
            print("Going back.")
            return self.move_towards(self.trail[-2])
        print("Leaving.")
        return "climb"

    def danger(self, percepts: tuple[wumpus.Percept, ...]) -> bool:
        """Whether something next to this square may kill."""
        return "breeze" in percepts

    def neighbours(self) -> list[Square]:
        """The squares ahead, left, right and behind. The square ahead comes first, since a turn costs a point too."""
        (x, y), (dx, dy) = self.trail[-1], self.heading
        return [(x + dx, y + dy), (x - dy, y + dx), (x + dy, y - dx), (x - dx, y - dy)]

    def move_towards(self, square: Square) -> str:
        """Return the next action on the way to a neighbouring square, and update the attributes to match."""
        ahead, _, right, _ = self.neighbours()
        dx, dy = self.heading
        if square == ahead:
            self.step_onto(square)
            return "forward"
        if square == right:
            self.heading = (dy, -dx)
            return "right"
        self.heading = (-dy, dx)
        return "left"

    def step_onto(self, square: Square) -> None:
        if len(self.trail) > 1 and square == self.trail[-2]:
            self.trail.pop()
        else:
            self.trail.append(square)
            self.tried.add(square)
