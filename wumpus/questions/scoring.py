"""Reading questions and answers, asking a file of rules, and scoring the answers."""

import json
from collections.abc import Iterator, Mapping, Sequence
from math import sqrt
from pathlib import Path
from typing import Any

from wumpus.errors import WumpusError
from wumpus.formats.rules_file import load_rules
from wumpus.formats.text_file import read_text
from wumpus.formats.world_file import parse_world
from wumpus.game.dealing import Deal, given
from wumpus.game.vocabulary import BREEZE, STENCH, Square
from wumpus.host.faults import Fault
from wumpus.host.languages import has_proofs
from wumpus.host.source import Source
from wumpus.host.worker import Worker
from wumpus.inference.situation import Situation
from wumpus.questions.making import ANSWERS, DIFFICULTIES, Row
from wumpus.tutor.asking import answers, is_file_of_rules, usual_goals
from wumpus.tutor.situations import Moment
from wumpus.wording import shorten

_MAX_BYTES = 512 * 1024 * 1024
_Z = 1.959964  # for 95% intervals


def _lines(path: Path, what: str) -> Iterator[tuple[str, Row]]:
    """Yield each line's place and its object, which has an `id` that no other line has."""
    seen = set()
    for number, line in enumerate(read_text(path, f"file of {what}", _MAX_BYTES).split("\n"), 1):
        if not line.strip():
            continue
        try:
            row = json.loads(line)
        except (ValueError, RecursionError):
            row = None
        if not (isinstance(row, dict) and isinstance(row.get("id"), str) and "answer" in row):
            raise WumpusError(f'{path}:{number}: each line must be JSON such as {{"id": "q0a1b", "answer": "safe"}}.')
        if row["id"] in seen:
            raise WumpusError(f"{path}:{number}: an earlier line has the id `{shorten(row['id'])}` too. Keep one.")
        seen.add(row["id"])
        yield f"{path}:{number}", row
    if not seen:
        raise WumpusError(f"{path}: this file has no {what}.")


def read_questions(path: Path) -> list[Row]:
    rows = []
    for place, row in _lines(path, "questions"):
        try:
            is_whole = row["answer"] in ANSWERS and row["difficulty"] in DIFFICULTIES and position_of(row)
            is_whole = is_whole and row["reason"].strip() and row["prompt"].count("\n\n") == 2
        except (LookupError, TypeError, ValueError, AttributeError, WumpusError):
            is_whole = False
        if not is_whole:
            raise WumpusError(f"{place}: this is not a question as `wumpus questions --out` writes it.")
        rows.append(row)
    return rows


def read_answers(path: Path, questions: Sequence[Row]) -> dict[str, object]:
    known, found = {row["id"] for row in questions}, {}
    for place, row in _lines(path, "answers"):
        if row["id"] not in known:
            raise WumpusError(f"{place}: no question has the id `{shorten(row['id'])}`. Are these for another file?")
        found[row["id"]] = row["answer"]
    return found


def position_of(row: Row) -> tuple[Deal, Situation, Square]:
    """A cave that fits the question, what the agent has noticed, and the square that is asked about."""
    world = parse_world("\n".join(row["safe_cave"] or row["deadly_cave"]))
    deal = given(load_rules(**row["settings"]), world, 0, tells_odds=True)
    visited, breeze, stench, walls = ([(x, y) for x, y in row[key]] for key in ("visited", "breeze", "stench", "walls"))
    visited.sort(key=lambda square: square != deal.name_of(world.home))
    visits = tuple((square, BREEZE * (square in breeze) | STENCH * (square in stench)) for square in visited)
    x, y = row["square"]
    return deal, Situation(visits, tuple(walls)), (x, y)


def answers_of(source: Source, questions: Sequence[Row]) -> dict[str, object]:
    """A square is safe if the file's `safe` holds, deadly if its `pit` or `wumpus` does, and otherwise unknown."""
    positions = list(map(position_of, questions))
    moments = [Moment(deal, situation, only=square) for deal, situation, square in positions]
    found: dict[str, object] = {row["id"]: "unknown" for row in questions}
    with Worker(source, positions[0][0].rules.time_limit) as worker:
        if not (has_proofs(source) and is_file_of_rules(worker)):
            raise WumpusError(f"{source.name} cannot be given a position: it does not load library(wumpus/explorer).")
        for claim, goal in reversed(usual_goals(worker).items()):
            for row, answer in zip(questions, answers(worker, goal, False, moments), strict=False):
                if isinstance(answer, Fault):
                    raise WumpusError(f"`{goal}` went wrong in the question {row['id']}: {answer}")
                if answer:
                    found[row["id"]] = "safe" if claim == "safe" else "deadly"
    return found


def scored(questions: Sequence[Row], given_answers: Mapping[str, object]) -> dict[str, Any]:
    """Case, and spaces and punctuation around the word, do not matter. A missing answer is wrong."""
    words = {key: str(answer).strip(" \t\r\n.!*`\"'").lower() for key, answer in given_answers.items()}
    marked = [(row, words.get(row["id"])) for row in questions]

    def among(key: str, values: Sequence[object]) -> dict[str, object]:
        groups = {str(value): [word == row["answer"] for row, word in marked if row[key] == value] for value in values}
        return {value: _share(rights) for value, rights in groups.items() if rights}

    return _share([word == row["answer"] for row, word in marked]) | {
        "by_difficulty": among("difficulty", DIFFICULTIES),
        "by_answer": among("answer", ANSWERS),
        "fatal": sum(word == "safe" != row["answer"] for row, word in marked),
        "other_errors": sum(word in ANSWERS[1:] and word != row["answer"] for row, word in marked),
        "invalid": sum(word not in (*ANSWERS, None) for _, word in marked),
        "missing": sum(word is None for _, word in marked),
    }


def _share(rights: Sequence[bool]) -> dict[str, Any]:
    """The accuracy, with Wilson's interval."""
    count, right = len(rights), sum(rights)
    middle, half = right + _Z**2 / 2, _Z * sqrt(right * (count - right) / count + _Z**2 / 4)
    ci95 = [max(0.0, min(1.0, round((middle + side * half) / (count + _Z**2), 9))) for side in (-1, 1)]
    return {"questions": count, "accuracy": right / count, "ci95": ci95}
