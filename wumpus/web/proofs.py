"""Proofs as the page shows them, each beside the clauses that it used."""

from collections.abc import Iterable
from dataclasses import asdict
from functools import cache
from typing import Any

from wumpus.agents.proofs import Failure, Proof, Reply
from wumpus.agents.source import MAX_FILE_BYTES, Source
from wumpus.formats.text_file import UnreadableFile, read_text
from wumpus.tutor.explanation import Explanation
from wumpus.tutor.why import places_in
from wumpus.wording import shorten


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
