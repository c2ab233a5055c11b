"""What the percepts of a game prove, without counting pits.

Squares have their true coordinates here, but only as names: nothing is concluded from them unless the public
rules say that home is the corner.
"""

from wumpus.cave.game import Game
from wumpus.cave.rules import PublicRules
from wumpus.cave.words import BREEZE, BUMP, GLITTER, SCREAM, STENCH, Action, Heading, Square, ahead, neighbours


class Knowledge:
    """All that an agent has noticed so far. Feed it each step of a game with `observe`."""

    def __init__(self, rules: PublicRules, home: Square, senses: int) -> None:
        self.rules, self.home = rules, home
        self.visited: dict[Square, int] = {}  # with the senses on first arrival
        self.blocked: set[Square] = set()
        self.calm_beside: dict[Square, Square] = {}  # a square, and a visited neighbour without a breeze
        self.fresh_beside: dict[Square, Square] = {}  # a square, and a visited neighbour without a stench
        self.breezes: list[Square] = []
        self.stenches: list[Square] = []
        self.gold: Square | None = None
        self.shot: tuple[Square, Heading] | None = None
        self.wumpus_alive = True
        self.span = home[0], home[1], home[0], home[1]  # west, south, east and north of the visited squares
        self._edge: set[Square] = set()
        self._survived: set[Square] = set()  # visited while the wumpus lived
        self._stand_on(home, senses)

    def observe(self, game: Game, action: Action | None) -> bool:
        """Take in what the agent notices after an action that it survived. The result is whether that is news."""
        if action is Action.FORWARD and game.senses & BUMP:
            wall = ahead(game.square, game.heading)
            is_news = wall not in self.blocked
            self.blocked.add(wall)
            self._edge.discard(wall)
            return is_news
        if action is Action.FORWARD and game.square not in self.visited:
            self._stand_on(game.square, game.senses)
            return True
        if action is Action.FIRE and self.shot is None:
            self.shot = game.square, game.heading
            self.wumpus_alive = not game.senses & SCREAM
            return True
        return False

    def frontier(self) -> list[Square]:
        """The untried squares next to a visited one that may be on the board."""
        return sorted(square for square in self._edge if not self.is_outside(square))

    def is_outside(self, square: Square) -> bool:
        rules, (x, y), (west, south, east, north) = self.rules, square, self.span
        if rules.home_in_corner and (x < self.home[0] or y < self.home[1]):
            return True
        if rules.width is None or rules.height is None:
            return False
        return max(east, x) - min(west, x) >= rules.width or max(north, y) - min(south, y) >= rules.height

    def pit_suspects(self, breeze: Square) -> list[Square]:
        """The neighbours that this breeze may come from."""
        return [
            s for s in neighbours(breeze) if s in self._edge and s not in self.calm_beside and not self.is_outside(s)
        ]

    def wumpus_suspects(self) -> list[Square]:
        """Where the wumpus may be, dead or alive. Empty until it has been smelt."""
        if not self.stenches:
            return []
        near = set.intersection(*({stench, *neighbours(stench)} for stench in self.stenches))
        return [square for square in sorted(near) if self._may_hold_wumpus(square)]

    def is_safe(self, square: Square) -> bool:
        """Of a frontier square: it has neither a pit nor the living wumpus."""
        suspects = self.wumpus_suspects()
        if self.wumpus_alive:
            return square in self.calm_beside and square not in suspects
        return square in self.calm_beside or (suspects == [square] and not self.rules.pits_share)

    def is_pit(self, square: Square) -> bool:
        return all(self.breeze_that_needs(square, wumpus) for wumpus in self._wumpus_cases())

    def is_wumpus(self, square: Square) -> bool:
        return self.wumpus_alive and self.wumpus_suspects() == [square]

    def is_deadly(self, square: Square) -> bool:
        """Of a frontier square: wherever the wumpus is, this square holds it or a pit."""
        return all(
            (self.wumpus_alive and wumpus == square) or self.breeze_that_needs(square, wumpus)
            for wumpus in self._wumpus_cases()
        )

    def breeze_that_needs(self, pit: Square, wumpus: Square | None) -> Square | None:
        """A breeze that only a pit on this square can explain, given the wumpus's square."""
        closed = None if self.rules.pits_share else wumpus
        for breeze in neighbours(pit):
            if self.visited.get(breeze, 0) & BREEZE and [s for s in self.pit_suspects(breeze) if s != closed] == [pit]:
                return breeze
        return None

    def arrow_passed(self, square: Square, surely: bool) -> bool:
        """Whether the arrow got as far as this square: surely, or for all that is known of the walls."""
        if self.shot is None:
            return False
        at, heading = self.shot
        for _ in range(self.rules.arrow_range):
            at = ahead(at, heading)
            if at == square:
                return True
            if at in self.blocked or (surely and at not in self.visited and self.rules.walls != 0):
                break
        return False

    def _wumpus_cases(self) -> list[Square | None]:
        return [*self.wumpus_suspects()] or [None]

    def _may_hold_wumpus(self, square: Square) -> bool:
        if square in self.fresh_beside or square in self._survived or square in self.blocked or self.is_outside(square):
            return False
        if self.arrow_passed(square, surely=self.wumpus_alive) == self.wumpus_alive:
            return False
        return self.rules.pits_share or not self.breeze_that_needs(square, None)

    def _stand_on(self, square: Square, senses: int) -> None:
        self.visited[square] = senses
        self._edge.discard(square)
        (x, y), (west, south, east, north) = square, self.span
        self.span = min(west, x), min(south, y), max(east, x), max(north, y)
        for neighbour in neighbours(square):
            if neighbour not in self.visited and neighbour not in self.blocked:
                self._edge.add(neighbour)
            if not senses & BREEZE:
                self.calm_beside.setdefault(neighbour, square)
            if not senses & STENCH:
                self.fresh_beside.setdefault(neighbour, square)
        if self.wumpus_alive or not senses & STENCH:
            self._survived.add(square)
        if senses & BREEZE:
            self.breezes.append(square)
        if senses & STENCH:
            self.stenches.append(square)
        if senses & GLITTER:
            self.gold = square
