"""A game as the page shows it: a list of frames, where frame `n` is the state after `n` steps.

The page only draws the frames, and knows nothing of the game's rules.
"""

from collections.abc import Iterable
from dataclasses import asdict
from functools import cache
from typing import Any

from wumpus.formats.text_file import UnreadableFile, read_text
from wumpus.game.dealing import Deal
from wumpus.game.vocabulary import DEATHS, FACINGS, PERCEPTS, Square
from wumpus.game.world import cells
from wumpus.host.player import Failure, Proof, Reply
from wumpus.host.source import MAX_FILE_BYTES, Source
from wumpus.inference.assessment import Assessment, assess, assess_square, odds_in
from wumpus.inference.knowledge import Claim, Knowledge
from wumpus.playing.recording import RecordedStep, Recording
from wumpus.tutor.judge import judge
from wumpus.tutor.why import Explanation, places_in
from wumpus.wording import percent, shorten

Json = dict[str, Any]

_MOST_MARKS = 3_000_000  # the most squares that are assessed in one game; after that, only visits and bumps are marked


def replay(recording: Recording, marks: bool = True) -> Json:
    deal, frames = recording.deal, _frames(recording)
    if marks:
        marker = _Marker(deal, _first_knowledge(recording))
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
    """The replay of an unfinished game by hand, without anything that an agent would not know.

    Only the last frame has marks.
    """
    known, frames = _first_knowledge(recording), _frames(recording)
    for step in recording.steps:
        known.observe(step.action, step.state)
    marks = _ground_marks(known, [*known.visited, *known.blocked])
    marks |= {square: _frontier_mark(found) for square, found in assess(known, odds_in(recording.deal, known)).items()}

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
        frame |= {
            "score": state.score,
            "arrow": bool(state.arrows),
            "gold": bool(state.taken),
            "wumpus": not state.killed,
        }
        frame |= {"got": frames[-1]["percepts"], "action": answer} if frames else {}
        frames.append(frame | {"output": output} | dict(zip(("added", "removed"), facts or (), strict=False)))
    return frames


class _Marker:
    """Works out, step by step, which squares change their mark. A mark of None removes the square's mark."""

    def __init__(self, deal: Deal, known: Knowledge) -> None:
        self._deal, self._known = deal, known
        self._frontier: dict[Square, str] = {}
        self._settled: set[Square] = set()  # squares that clues have proved safe, which no later step can change
        self._tried: set[Square] = set()
        self._allowance = _MOST_MARKS

    def after(self, step: RecordedStep) -> list[tuple[int, int, str | None]]:
        is_news = step.state.outcome not in DEATHS and self._known.observe(step.action, step.state)
        return self.changes() if is_news else []

    def changes(self) -> list[tuple[int, int, str | None]]:
        known = self._known
        newest = {next(reversed(known.visited)), *known.blocked} - self._tried
        self._tried |= newest
        changes = self._frontier_changes() | _ground_marks(known, newest)
        return [(*square, mark) for square, mark in sorted(changes.items())]

    def _frontier_changes(self) -> dict[Square, str | None]:
        risks = odds_in(self._deal, self._known) or {} if self._allowance > 0 else {}
        squares = set(risks or self._known.open) if self._allowance > 0 else set()
        self._allowance -= len(squares)
        changes: dict[Square, str | None] = dict.fromkeys(self._frontier.keys() - squares)
        for square in changes:
            del self._frontier[square]
            self._settled.discard(square)
        for square in squares - self._settled:
            found = assess_square(self._known, square, risks.get(square))
            if found.claim is Claim.SAFE and found.clues:
                self._settled.add(square)
            if (mark := _frontier_mark(found)) != self._frontier.get(square):
                changes[square] = self._frontier[square] = mark
        return changes


def _ground_marks(known: Knowledge, squares: Iterable[Square]) -> dict[Square, str]:
    def mark(senses: int | None) -> str:
        return "wall" if senses is None else " ".join(["visited", *PERCEPTS[senses]])

    return {square: mark(known.visited.get(square)) for square in squares}


def _frontier_mark(found: Assessment) -> str:
    return found.claim or ("?" if found.risk is None else percent(found.risk))


def with_sources(source: Source, replies: Iterable[Reply | Explanation | None]) -> dict[str, Any]:
    """The replies as JSON, with `sources`, which maps each `file:line` to the text from there to the clause's end."""

    @cache
    def lines_of(file: str) -> list[str]:
        try:
            return read_text(source.real_path(file), "agent file", MAX_FILE_BYTES).split("\n")
        except UnreadableFile:
            return []

    def clause_at(file: str, line: int, last: int) -> str:
        return "\n".join(shorten(text, 200) for text in lines_of(file)[line - 1 : last])

    replies = list(replies)
    made = [each for each in replies if each]
    trees: list[Proof | Failure] = [answer.proof for each in made for answer in each.answers]
    trees += [failure for each in made for failure in each.failures]
    trees += [each.plan for each in made if isinstance(each, Explanation) and each.plan]
    sources = {f"{file}:{line}": clause_at(file, line, last) for file, line, last in set(places_in(trees))}
    return {"replies": [asdict(each) if each else None for each in replies], "sources": sources}
