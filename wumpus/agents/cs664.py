"""The algorithm of a team project in the course CS664.

1. Remember the percepts of each visited square. An edge square is an unvisited one next to a visited one.
2. An edge square is safe if it can hold neither a pit nor a living wumpus.
3. Walk, over visited squares only, to the closest safe edge square. Repeat.
4. On glitter take the gold, walk home and climb.
5. When no safe edge square is left, shoot at a square that may hide a wumpus, and go on.
   (Our changes: the square shot at is not entered while it may hold a pit. If the cave has several wumpuses, the
   square shot at is the closest one without a pit.)
6. When no shot is left, go home. If the world was promised to be solvable, being stuck is a bug, so raise an error.

Squares are counted from home, with the first heading as (0, 1).
"""

import random
from collections import deque
from collections.abc import Container, Generator

from wumpus import Action, Agent, Percept

Square = tuple[int, int]
Percepts = tuple[Percept, ...]
Play = Generator[Action, None, None]  # After each action, `self.percepts` holds the new percepts.

HOME = (0, 0)


def neighbours(square: Square) -> list[Square]:
    x, y = square
    return [(x, y + 1), (x + 1, y), (x, y - 1), (x - 1, y)]


class CS664(Agent):
    def reset(self) -> None:
        self.square, self.heading = HOME, (0, 1)
        self.visited: set[Square] = set()
        self.edge: set[Square] = set()
        self.walls: set[Square] = set()
        self.stenches: list[Square] = []
        self.pit_free: set[Square] = set()
        self.wumpus_free: set[Square] = set()
        self.arrows, self.wumpuses_alive = self.game_rules.arrows, self.game_rules.wumpuses
        self.is_one_wumpus = self.game_rules.wumpuses == 1
        self.percepts: Percepts = ()
        self.actions = self.play()

    def process(self, percepts: Percepts) -> Action:
        self.percepts = percepts
        return next(self.actions)

    def play(self) -> Play:
        self.remember()
        while Percept.GLITTER not in self.percepts:
            if safe := {square for square in self.edge & self.pit_free if not self.may_hide_wumpus(square)}:
                yield from self.explore(safe)
            elif self.arrows and (target := self.target()):
                yield from self.shoot(target)
            elif self.game_rules.solvable:
                raise RuntimeError(
                    "stuck in a world that was promised to be solvable: the map or the algorithm is wrong"
                )
            else:
                break
        else:
            yield Action.TAKE
        yield from self.walk(self.route({HOME}))
        yield Action.CLIMB

    def remember(self) -> None:
        around = neighbours(self.square)
        self.visited.add(self.square)
        self.edge.discard(self.square)
        self.edge.update(square for square in around if square not in self.visited and square not in self.walls)
        if Percept.BREEZE not in self.percepts:
            self.pit_free.update(around)
        if Percept.STENCH in self.percepts:
            self.stenches.append(self.square)
        else:
            self.wumpus_free.update(around)

    def may_hide_wumpus(self, square: Square) -> bool:
        if not self.wumpuses_alive or square in self.wumpus_free:
            return False
        return not self.is_one_wumpus or all(square in neighbours(stench) for stench in self.stenches)

    def explore(self, safe: set[Square]) -> Play:
        *way, target = self.route(safe)
        yield from self.walk(way)
        yield from self.face(target)
        yield Action.FORWARD
        if Percept.BUMP in self.percepts:
            self.edge.remove(target)
            self.walls.add(target)
        else:
            self.square = target
            self.remember()

    def target(self) -> Square | None:
        suspects = sorted(filter(self.may_hide_wumpus, self.edge))
        if not self.is_one_wumpus:
            openings = self.pit_free.intersection(suspects)
            return self.route(openings)[-1] if openings else None
        return random.choice(suspects) if len(suspects) > 1 else next(iter(suspects), None)

    def shoot(self, target: Square) -> Play:
        yield from self.walk(self.route(self.visited.intersection(neighbours(target))))
        yield from self.face(target)
        yield Action.FIRE
        self.arrows -= 1
        self.wumpus_free.add(target)
        if Percept.SCREAM in self.percepts:
            self.wumpuses_alive -= 1
            if self.is_one_wumpus and not self.game_rules.pits_share:
                self.pit_free.add(target)

    def route(self, goals: Container[Square]) -> list[Square]:
        """The squares to step on, to reach the closest goal over visited squares."""
        came_from = {self.square: self.square}
        queue = deque([self.square])
        while (square := queue.popleft()) not in goals:
            for neighbour in neighbours(square):
                if neighbour not in came_from and (neighbour in self.visited or neighbour in goals):
                    came_from[neighbour] = square
                    queue.append(neighbour)
        way = []
        while square != self.square:
            way.append(square)
            square = came_from[square]
        return way[::-1]

    def walk(self, way: list[Square]) -> Play:
        for square in way:
            yield from self.face(square)
            yield Action.FORWARD
            self.square = square

    def face(self, square: Square) -> Play:
        wanted = square[0] - self.square[0], square[1] - self.square[1]
        while self.heading != wanted:
            dx, dy = self.heading
            turn_left = wanted == (-dy, dx)
            self.heading = (-dy, dx) if turn_left else (dy, -dx)
            yield Action.LEFT if turn_left else Action.RIGHT
