"""Was a lost game a mistake, or bad luck?

The judge knows what the agent could know: the percepts and the public rules. It looks at the world for one thing
only, and only to excuse: a safe square that turns out to be a wall or off the board is held against nobody.
"""

from dataclasses import dataclass
from enum import StrEnum

from wumpus.arena.records import PASS, Recording
from wumpus.cave.game import Game
from wumpus.cave.proof import Knowledge
from wumpus.cave.words import DEATHS, FAULTS, GLITTER, Outcome, Square
from wumpus.cave.world import World, is_floor
from wumpus.text import counted
from wumpus.tutor.evidence import why_deadly, why_safe


class Kind(StrEnum):
    """The kinds of finding, worst first."""

    LOAD = "load"
    FAULT = "fault"
    STATE_LEAK = "state_leak"
    LOOP = "loop"
    AVOIDABLE_DEATH = "avoidable_death"
    MISSED_GOLD = "missed_gold"


@dataclass(frozen=True)
class Remark:
    """What the judge says of one step, counted from 1. A remark without a kind blames nobody."""

    kind: Kind | None
    step: int
    text: str
    variety: int = 0  # tells the mistakes of one kind apart, the plainest first

    def __str__(self) -> str:
        return f"step {self.step}: {self.text}" if self.step else self.text


def judge(recording: Recording) -> list[Remark]:
    """The remarks on a game, in the order of its steps. A game that was not won has at least one."""
    result, deal = recording.result, recording.deal
    if result.outcome is Outcome.WON:
        return []
    replay = recording.replay()
    game, _ = next(replay)
    known = Knowledge(deal.public, game.square, game.senses)
    states = [_state(game)]
    walked_off = None
    for step, (game, action) in enumerate(replay, 1):
        if game.outcome not in DEATHS:
            known.observe(game, action)
        was_on_gold = states[-1][2] & GLITTER
        if was_on_gold and not walked_off and (game.square != states[-1][0] or game.outcome is Outcome.LEFT):
            walked_off = Remark(Kind.MISSED_GOLD, step, f"left the glitter at {known.gold} without taking the gold")
        states.append(_state(game))

    remarks = [walked_off] if walked_off and not game.has_gold else []
    last = len(result.steps)
    if result.outcome in FAULTS:
        remarks.append(Remark(Kind.FAULT, last, result.error or ""))
    elif result.outcome is Outcome.STALLED:
        remarks.append(_on_stalling(states[:-1], [step.action or "" for step in result.steps]))
    elif result.outcome in DEATHS:
        remarks.append(_on_death(known, deal.world, game, last))
    elif not remarks:
        remarks.append(_on_leaving(known, deal.world, last))
    return remarks


def main_remark(remarks: list[Remark]) -> Remark | None:
    """The remark that says best why the game was lost."""
    return next((remark for remark in reversed(remarks) if remark.kind), remarks[-1] if remarks else None)


_State = tuple[Square, Square, int]


def _state(game: Game) -> _State:
    return game.square, game.heading, game.senses


def _safe_square_left(known: Knowledge, world: World, near: Square) -> Square | None:
    """The closest unexplored square that is proved safe, and may hold the gold."""
    if known.gold or known.rules.golds == 0:
        return None
    safe = [square for square in known.frontier() if known.is_safe(square) and is_floor(world, square)]
    return min(safe, key=lambda square: abs(square[0] - near[0]) + abs(square[1] - near[1]), default=None)


def _on_death(known: Knowledge, world: World, game: Game, step: int) -> Remark:
    square = game.square
    fate = "a pit" if game.outcome is Outcome.FELL else "the wumpus"
    if known.is_deadly(square):
        return Remark(Kind.AVOIDABLE_DEATH, step, f"entered {square}, which {why_deadly(known, square)}")
    if safe := _safe_square_left(known, world, square):
        text = f"gambled on {square} and met {fate}, while {safe} was unexplored, which {why_safe(known, safe)}"
        return Remark(Kind.AVOIDABLE_DEATH, step, text, variety=1)
    if game.has_gold:
        text = f"gambled on {square} and met {fate}, with the gold in hand and a safe way home"
        return Remark(Kind.AVOIDABLE_DEATH, step, text, variety=2)
    return Remark(None, step, f"bad luck: with no safe square left to try, it gambled on {square} and met {fate}")


def _on_leaving(known: Knowledge, world: World, step: int) -> Remark:
    if safe := _safe_square_left(known, world, world.home):
        text = f"climbed out while {safe} was unexplored, which {why_safe(known, safe)}"
        return Remark(Kind.MISSED_GOLD, step, text, variety=1)
    return Remark(None, step, "no mistake: it left when no unexplored square was plainly safe")


def _on_stalling(states: list[_State], actions: list[str]) -> Remark:
    moves = list(zip(states, actions, strict=True))
    for period in range(1, min(200, len(moves) // 3) + 1):
        start = len(moves) - period
        while start and moves[start - 1] == moves[start - 1 + period]:
            start -= 1
        if len(moves) - start >= max(3 * period, len(moves) // 4):
            lap = actions[start : start + period]
            lap = next(lap[:n] for n in range(1, period + 1) if lap == lap[n:] + lap[:n])  # `left`, not four
            cycle = ", ".join(lap[:8]) + (", ..." if len(lap) > 8 else "")
            cycle += "`" + " (an answer that is no action)" * (PASS in lap)
            text = f"from {states[start][0]} it repeats `{cycle} until the limit of {counted(len(moves), 'step')}"
            return Remark(Kind.LOOP, start + 1, text)
    return Remark(
        Kind.LOOP, len(moves), f"it was still wandering at the limit of {counted(len(moves), 'step')}", variety=1
    )
