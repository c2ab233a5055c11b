"""A game as the page shows it: a film of frames, where frame `n` is the state after `n` steps.

The page only draws these. It knows no rules.
"""

from collections.abc import Iterable
from typing import Any

from wumpus.arena.records import Recording
from wumpus.cave.dealing import Deal
from wumpus.cave.game import Game
from wumpus.cave.proof import Knowledge
from wumpus.cave.risks import Risk, Risks
from wumpus.cave.words import DEATHS, FACINGS, PERCEPTS, Action, Square
from wumpus.cave.world import cells
from wumpus.tutor.judge import judge

Json = dict[str, Any]

_MOST_MARKS = 3_000_000  # squares judged for one film; after that, only visits and bumps are marked


def film(recording: Recording, marks: bool = True) -> Json:
    deal, result = recording.deal, recording.result
    frames, marker = [], None
    for number, (game, action) in enumerate(recording.replay()):
        frame = _frame(game)
        if number:
            step = result.steps[number - 1]
            frame |= {"got": step.percepts, "action": step.action, "output": step.output}
        if marker:
            frame["marks"] = marker.after(game, action)
        elif marks:
            marker = _Marker(deal, game)
            frame["marks"] = marker.changes()
        if number < len(recording.facts):
            frame["added"], frame["removed"] = recording.facts[number]
        frames.append(frame)
    frames[0]["output"] = recording.opening_output
    for remark in judge(recording):
        frames[remark.step]["remark"] = {"kind": remark.kind, "text": remark.text}
    return {
        "agent": result.agent,
        "rules": deal.rules.name,
        "seed": result.seed,
        "box": [1, 1, deal.world.width, deal.world.height],
        "home": deal.world.home,
        "cells": cells(deal.world),
        "frames": frames,
        "outcome": result.outcome,
        "score": result.score,
    }


def film_in_the_dark(deal: Deal, actions: Iterable[Action]) -> Json:
    """A game under way, with nothing in it that an agent would not know. Only the last frame has marks."""
    game = Game(deal.world, deal.rules)
    known = Knowledge(deal.public, game.square, game.senses)
    frames = [_frame(game)]
    for action in actions:
        got = PERCEPTS[game.senses]
        game.step(action)
        known.observe(game, action)
        frames.append(_frame(game) | {"got": got, "action": action})
    marks = _ground_marks(known, [*known.visited, *known.blocked]) | _frontier_marks(known, Risks(known).now())

    public, (west, south, east, north) = deal.public, known.span
    dx, dy = (0, 0) if public.home_in_corner else known.home
    box = [west - dx - 2, south - dy - 2, east - dx + 2, north - dy + 2]
    if public.home_in_corner:
        box = [1, 1, public.width or box[2], public.height or box[3]]
    for frame in frames:
        frame["at"] = frame["at"][0] - dx, frame["at"][1] - dy
    frames[-1]["marks"] = [(x - dx, y - dy, mark) for (x, y), mark in marks.items()]
    return {"agent": "you", "box": box, "home": frames[0]["at"], "cells": None, "frames": frames, "outcome": None}


def _frame(game: Game) -> Json:
    return {
        "at": game.square,
        "facing": FACINGS[game.heading],
        "percepts": PERCEPTS[game.senses],
        "score": game.score,
        "arrow": game.has_arrow,
        "gold": game.has_gold,
        "wumpus": game.wumpus_alive,
    }


class _Marker:
    """Says, step by step, which squares get another mark. None takes a mark away."""

    def __init__(self, deal: Deal, game: Game) -> None:
        self._known = Knowledge(deal.public, game.square, game.senses)
        self._risks = Risks(self._known)
        self._frontier: dict[Square, str] = {}
        self._tried: set[Square] = set()
        self._allowance = _MOST_MARKS

    def after(self, game: Game, action: Action | None) -> list[tuple[int, int, str | None]]:
        return self.changes() if game.outcome not in DEATHS and self._known.observe(game, action) else []

    def changes(self) -> list[tuple[int, int, str | None]]:
        known, before = self._known, self._frontier
        now = self._frontier = _frontier_marks(known, self._risks.now()) if self._allowance > 0 else {}
        self._allowance -= len(now)
        newest = {next(reversed(known.visited)), *known.blocked} - self._tried
        self._tried |= newest
        changes: dict[Square, str | None] = dict.fromkeys(before.keys() - now.keys())
        changes |= {square: mark for square, mark in now.items() if before.get(square) != mark}
        return [(*square, mark) for square, mark in sorted((changes | _ground_marks(known, newest)).items())]


def _ground_marks(known: Knowledge, squares: Iterable[Square]) -> dict[Square, str]:
    def mark(senses: int | None) -> str:
        return "wall" if senses is None else " ".join(["visited", *PERCEPTS[senses]])

    return {square: mark(known.visited.get(square)) for square in squares}


def _frontier_marks(known: Knowledge, risks: dict[Square, Risk]) -> dict[Square, str]:
    suspects = known.wumpus_suspects()

    def mark(square: Square) -> str:
        risk = risks.get(square)
        if (square in known.calm_beside and square not in suspects) or known.is_safe(square) or risk == (0, 0):
            return "safe"
        if known.is_wumpus(square):
            return "wumpus"
        if known.is_pit(square) or (risk and risk.pit == 1):
            return "pit"
        if known.is_deadly(square) or (risk and risk.death == 1):
            return "wumpus" if risk and risk.pit == 0 else "deadly"
        return f"{min(99, max(1, round(100 * risk.death)))}%" if risk else "?"

    return {square: mark(square) for square in known.frontier() if square in risks or not risks}
