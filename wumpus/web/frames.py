"""A game as the page shows it: a list of frames, where frame `n` is the state after `n` steps.

The page only draws these. It knows no rules.
"""

from collections.abc import Iterable
from typing import Any

from wumpus.game.vocabulary import DEATHS, FACINGS, PERCEPTS, Square
from wumpus.game.world import cells
from wumpus.inference.assessment import assess
from wumpus.inference.knowledge import Knowledge
from wumpus.inference.risks import Risk, Risks
from wumpus.tutor.judge import judge
from wumpus.wording import percent
from wumpus.workers.recording import RecordedStep, Recording

Json = dict[str, Any]

_MOST_MARKS = 3_000_000  # squares judged for one game; after that, only visits and bumps are marked


def replay(recording: Recording, marks: bool = True) -> Json:
    deal, frames = recording.deal, _frames(recording)
    if marks:
        marker = _Marker(_first_knowledge(recording))
        frames[0]["marks"] = marker.changes()
        for frame, step in zip(frames[1:], recording.steps, strict=True):
            frame["marks"] = marker.after(step)
    for remark in judge(recording):
        frames[remark.step]["remark"] = {"kind": remark.kind, "text": remark.text}
    return {
        "agent": recording.agent,
        "rules": deal.rules.name,
        "seed": deal.seed,
        "box": [1, 1, deal.world.width, deal.world.height],
        "home": deal.world.home,
        "cells": cells(deal.world),
        "frames": frames,
        "outcome": recording.end.outcome,
        "score": recording.end.score,
    }


def replay_in_the_dark(recording: Recording) -> Json:
    """A game under way, with nothing in it that an agent would not know. Only the last frame has marks."""
    known, frames = _first_knowledge(recording), _frames(recording)
    for step in recording.steps:
        known.observe(step.action, step.state)
    marks = _ground_marks(known, [*known.visited, *known.blocked]) | _frontier_marks(known, Risks(known).now())

    public, (west, south, east, north) = known.rules, known.span
    dx, dy = (0, 0) if public.home_in_corner else known.home
    box = [west - dx - 2, south - dy - 2, east - dx + 2, north - dy + 2]
    if public.home_in_corner:
        box = [1, 1, public.width or box[2], public.height or box[3]]
    for frame in frames:
        frame["at"] = frame["at"][0] - dx, frame["at"][1] - dy
    frames[-1]["marks"] = [(x - dx, y - dy, mark) for (x, y), mark in marks.items()]
    return {"agent": "you", "box": box, "home": frames[0]["at"], "cells": None, "frames": frames, "outcome": None}


def _first_knowledge(recording: Recording) -> Knowledge:
    return Knowledge(recording.deal.public, recording.opening.state.square, recording.opening.state.senses)


def _frames(recording: Recording) -> list[Json]:
    frames: list[Json] = []
    for state, answer, _, output, facts in (recording.opening, *recording.steps):
        frame: Json = {"at": state.square, "facing": FACINGS[state.heading], "percepts": PERCEPTS[state.senses]}
        frame |= {"score": state.score, "arrow": state.has_arrow, "gold": state.has_gold, "wumpus": state.wumpus_alive}
        frame |= {"got": frames[-1]["percepts"], "action": answer} if frames else {}
        frames.append(frame | {"output": output} | dict(zip(("added", "removed"), facts or (), strict=False)))
    return frames


class _Marker:
    """Says, step by step, which squares get another mark. None takes a mark away."""

    def __init__(self, known: Knowledge) -> None:
        self._known = known
        self._risks = Risks(self._known)
        self._frontier: dict[Square, str] = {}
        self._tried: set[Square] = set()
        self._allowance = _MOST_MARKS

    def after(self, step: RecordedStep) -> list[tuple[int, int, str | None]]:
        is_news = step.state.outcome not in DEATHS and self._known.observe(step.action, step.state)
        return self.changes() if is_news else []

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
    found = assess(known, risks).items()
    return {square: claim or ("?" if risk is None else percent(risk)) for square, (claim, _, risk) in found}
