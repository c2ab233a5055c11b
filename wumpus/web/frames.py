"""A game as the page shows it: a list of frames, where frame `n` is the state after `n` steps.

The page only draws the frames, and knows nothing of the game's rules.
"""

from collections.abc import Iterable
from dataclasses import asdict
from functools import cache
from typing import Any

from wumpus.formats.text_file import UnreadableFile, read_text
from wumpus.game.vocabulary import FACINGS, PERCEPTS, Square
from wumpus.game.world import cells
from wumpus.host.player import Failure, Proof, Reply
from wumpus.host.source import MAX_FILE_BYTES, Source
from wumpus.inference.assessment import Assessment, assess, assess_square
from wumpus.inference.knowledge import Claim, Knowledge
from wumpus.playing.game_odds import GameOdds
from wumpus.playing.recording import Recording
from wumpus.tutor.judge import judge
from wumpus.tutor.why import Explanation, places_in
from wumpus.wording import percent, shorten

Json = dict[str, Any]

_MOST_MARKS = 3_000_000  # the most squares that are assessed in one game; after that, only visits and bumps are marked
_MOST_WORK = 1_000_000  # the limit of work for the odds of one game; after that, only plain deduction marks squares


def replay(recording: Recording, marks: bool = True) -> Json:
    deal, frames = recording.deal, _frames(recording)
    if marks:
        odds = GameOdds(deal, recording.opening, _MOST_WORK)
        marker = _Marker(odds)
        for frame, step in zip(frames, (None, *recording.steps), strict=True):
            if step is None or odds.observe(step):
                frame |= {"marks": marker.changes(), "no_odds": odds.why_none}
            else:
                frame["marks"] = []
    for remark in judge(recording):
        frames[remark.step]["remark"] = {"kind": remark.kind, "text": remark.text}
    return {
        "agent": recording.agent,
        "rules": deal.rules.name,
        "seed": deal.seed,
        "box": [*deal.corner, *deal.name_of((deal.world.width, deal.world.height))],
        "home": frames[0]["at"],
        "cells": cells(deal.world),
        "frames": frames,
        "counts": _counts(recording),
        "taken": _in_order(state.taken for state in recording.states),
        "killed": _in_order(state.killed for state in recording.states),
        "outcome": recording.end.outcome,
        "score": recording.end.score,
    }


def replay_in_the_dark(recording: Recording) -> Json:
    """The replay of an unfinished game by hand, without anything that an agent would not know.

    Only the last frame has marks.
    """
    odds, frames = GameOdds(recording.deal, recording.opening), _frames(recording)
    for step in recording.steps:
        odds.observe(step)
    known = odds.known
    marks = _ground_marks(known, [*known.visited, *known.blocked])
    marks |= {square: _frontier_mark(found) for square, found in assess(known, odds.frontier()).items()}

    public, (west, south, east, north) = known.rules, known.span
    box = [west - 2, south - 2, east + 2, north + 2]
    if public.home_in_corner:
        box = [1, 1, public.width or box[2], public.height or box[3]]
    frames[-1]["marks"] = [(*square, mark) for square, mark in marks.items()]
    frames[-1]["no_odds"] = odds.why_none
    shown = {"box": box, "home": frames[0]["at"], "frames": frames, "counts": _counts(recording)}
    return shown | {"agent": "you", "cells": None, "outcome": None}


def _counts(recording: Recording) -> Json:
    public = recording.deal.public
    return {"arrows": public.arrows, "golds": public.golds, "wumpuses": public.wumpuses}


def _in_order(growing: Iterable[frozenset[Square]]) -> list[Square]:
    """The squares of a growing set, in the order in which they joined it."""
    return list(dict.fromkeys(square for squares in dict.fromkeys(growing) for square in squares))


def _frames(recording: Recording) -> list[Json]:
    """A frame says how many wumpuses are dead, but not which, since a player by hand must not learn that."""
    frames: list[Json] = []
    for state, answer, _, output, facts in (recording.opening, *recording.steps):
        frame: Json = {"at": state.square, "facing": FACINGS[state.heading], "percepts": PERCEPTS[state.senses]}
        frame |= {"score": state.score, "arrows": state.arrows, "golds": len(state.taken), "kills": len(state.killed)}
        frame |= {"got": frames[-1]["percepts"], "action": answer} if frames else {}
        frames.append(frame | {"output": output} | dict(zip(("added", "removed"), facts or (), strict=False)))
    return frames


class _Marker:
    """Works out, step by step, which squares change their mark. A mark of None removes the square's mark."""

    def __init__(self, odds: GameOdds) -> None:
        self._odds, self._known = odds, odds.known
        self._frontier: dict[Square, str] = {}
        self._settled: set[Square] = set()  # squares that clues have proved safe, which no later step can change
        self._tried: set[Square] = set()
        self._allowance = _MOST_MARKS

    def changes(self) -> list[tuple[int, int, str | None]]:
        known = self._known
        newest = {next(reversed(known.visited)), *known.blocked} - self._tried
        self._tried |= newest
        changes = self._frontier_changes() | _ground_marks(known, newest)
        return [(*square, mark) for square, mark in sorted(changes.items())]

    def _frontier_changes(self) -> dict[Square, str | None]:
        risks = self._odds.frontier()
        squares = set(self._known.open if risks is None else risks) if self._allowance > 0 else set()
        self._allowance -= len(squares)
        changes: dict[Square, str | None] = dict.fromkeys(self._frontier.keys() - squares)
        for square in changes:
            del self._frontier[square]
            self._settled.discard(square)
        for square in squares - self._settled:
            found = assess_square(self._known, square, risks[square] if risks else None)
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
