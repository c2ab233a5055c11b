"""The result of `wumpus why`, and its layout as lines of text."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape
from itertools import count

from wumpus.game.vocabulary import Percept
from wumpus.host.player import Answer, Failure, Proof, Reply
from wumpus.paths import PROLOG
from wumpus.wording import counted, shorten

DEPTH = 6

_FEWER_LEVELS = 4  # a top-level goal that did not lead to the action is shown with this many levels fewer


@dataclass(frozen=True)
class Explanation:
    """The proof of a step's decision, or the answers to a goal.

    `goal` is None if the step's own decision is explained. If that decision only followed a stored plan, `plan` is the
    proof of the earlier decision that made the plan. `step` is 0 in a situation that was set up rather than played.
    """

    agent: str
    step: int
    percepts: tuple[Percept, ...]
    action: str | None
    goal: str | None
    answers: list[Answer]
    failures: list[Failure]
    note: str | None = None
    plan_step: int | None = None
    plan: Proof | None = None

    def __str__(self) -> str:
        return "\n".join(explanation_lines(self)).rstrip()

    def _repr_html_(self) -> str:
        return f"<pre>{escape(str(self))}</pre>"


def explanation_lines(found: Explanation, depth: int = DEPTH) -> list[str]:
    percepts = ", ".join(found.percepts) or "no percepts"
    lines = [f"Step {found.step}: {percepts} -> {found.action or 'no answer'}", ""] if found.step else []
    if found.goal is not None:
        how_many = counted(len(found.answers), "answer") if found.answers else "No answer"
        lines += [f"?- {found.goal.strip()}", f"{how_many}.", ""]
    trees: list[Proof | Failure | str] = [answer.proof for answer in found.answers]
    if found.failures:
        trees += ["It gave up at:", *found.failures]
    elif not found.answers and not found.note:
        trees.append("No fact or clause fits it.")
    if found.plan_step is not None:
        if not found.plan_step:
            trees.append("This move only follows a plan that was stored by the reset.")
        elif found.plan:
            trees += [f"This move only follows a plan that was stored at step {found.plan_step}:", found.plan]
        else:
            trees.append(f"This move only follows a plan that was stored at step {found.plan_step}.")
    hidden = count()
    for tree in trees:
        lines += [tree] if isinstance(tree, str) else _tree(tree, "", "", depth, hidden)
        if isinstance(tree, Proof):
            lines.append("")
    if found.note:
        lines.append(found.note)
    if next(hidden):
        lines.append(f"Goals marked + have more below them: add --depth {depth + 4}.")
    return lines


def reply_lines(reply: Reply) -> list[str]:
    """The lines that show the proof of the first answer or, if there is no answer, where the goal failed."""
    found = Explanation("", 0, (), None, None, reply.answers[:1], reply.failures, reply.note)
    return "\n".join(explanation_lines(found, 2 * DEPTH)).rstrip().split("\n")


def _tree(node: Proof | Failure, lead: str, indent: str, depth: int, hidden: Iterator[int]) -> Iterator[str]:
    children = node.children if isinstance(node, Proof) else node.failures
    notes = [f"{node.file.removeprefix(f'{PROLOG.parent}{os.sep}')}:{node.line}"] if node.file else []
    if isinstance(node, Proof) and node.step is not None:
        notes.append(f"asserted at step {node.step}" if node.step else "asserted before step 1")
    notes += filter(None, [node.folded if isinstance(node, Proof) else node.note])
    shown: Sequence[Proof | Failure] = children
    if depth == 1:  # The path to the goal that chose the action is shown even below the depth limit.
        shown = [child for child in children if isinstance(child, Proof) and child.chose]
    is_cut = len(shown) < len(children)
    if is_cut:
        next(hidden)
    yield f"{lead}{shorten(node.goal, 100)}{' +' if is_cut else ''}{'   % ' if notes else ''}{', '.join(notes)}"
    has_main_part = not lead and any(isinstance(child, Proof) and child.chose for child in children)
    for number, child in enumerate(shown, 1):
        is_aside = has_main_part and isinstance(child, Proof) and not child.chose
        branch, below = ("└─ ", "   ") if number == len(shown) else ("├─ ", "│  ")
        levels = depth - 1 - _FEWER_LEVELS if is_aside else depth - 1
        yield from _tree(child, indent + branch, indent + below, max(1, levels), hidden)
