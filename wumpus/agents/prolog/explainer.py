"""Proofs from prolog/harness/explaining.pl."""

from typing import Any

from wumpus.agents.player import Explainer
from wumpus.agents.prolog import bridge
from wumpus.agents.proofs import Answer, Failure, Proof, Reply
from wumpus.agents.source import Source
from wumpus.errors import WumpusError
from wumpus.wording import counted, shorten

_MODULE = "wumpus_explaining"
_LONGEST_GOAL = 300


class PrologExplainer(Explainer):
    def __init__(self, source: Source) -> None:
        self._source = source
        self._last_lines: dict[tuple[str, int], int | None] = {}

    def last_decision(self) -> Reply:
        proofs, failures = bridge.call(_MODULE, "last_proof", answers=True) or ([], [])
        origin = bridge.call(_MODULE, "last_decision", answers=True)
        answers = [Answer(proof.goal, proof) for proof in map(self._proof, proofs)]
        return Reply(answers, list(map(self._failure, failures)), None, None if origin < 0 else origin)

    def ask(self, goal: str) -> Reply:
        result = bridge.call(
            _MODULE, "ask", bridge.call("wumpus_harness", "agents_module", answers=True), goal, answers=True
        )
        ending, detail, found, failures = result or ("error", "It called abort.", [], [])
        note = {
            "done": None,
            "more": f"These are the first {counted(len(found), 'answer')}. There may be more.",
            "endless": "The search did not end, and was stopped. Is there an endless loop?",
            "malformed": f"This is not a goal. {detail}",
        }.get(ending, f"The goal raised an error. {detail}")
        if note and not found:
            raise WumpusError(f"`{shorten(goal)}`: {note}")
        answers = [Answer(text, self._joined(text, proofs)) for text, proofs in found]
        return Reply(answers, list(map(self._failure, failures)), note)

    def _joined(self, goal: str, proofs: list[Any]) -> Proof:
        """Return the proof of a query. If the query has several goals, their proofs are put under one parent node."""
        parts = list(map(self._proof, proofs))
        if len(parts) == 1:
            return parts[0]
        return Proof(shorten(goal, _LONGEST_GOAL), None, None, None, None, False, parts)

    def _proof(self, node: list[Any]) -> Proof:
        goal, file, line, step, folded, chose, children = node
        proofs = list(map(self._proof, children))
        return Proof(
            shorten(goal, _LONGEST_GOAL),
            *self._place(file, line),
            None if step < 0 else step,
            folded or None,
            bool(chose),
            proofs,
            self._last_line(file, line),
        )

    def _failure(self, node: list[Any]) -> Failure:
        goal, file, line, note, deeper = node
        return Failure(
            shorten(goal, _LONGEST_GOAL),
            *self._place(file, line),
            note or None,
            list(map(self._failure, deeper)),
            self._last_line(file, line),
        )

    def _last_line(self, file: str, line: int) -> int | None:
        if file and (file, line) not in self._last_lines:
            self._last_lines[file, line] = bridge.call("wumpus_sources", "clause_end", file, line, answers=True)
        return self._last_lines.get((file, line))

    def _place(self, file: str, line: int) -> tuple[str | None, int | None]:
        return (self._source.place(file).file, line) if file else (None, None)
