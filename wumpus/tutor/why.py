"""`wumpus why`: the proof of a decision, or of any goal just after that decision, and its layout as lines of text.

A new process plays the game again through an interpreter, and each move is checked against the move of the real game.
That process is then thrown away, so asking changes nothing.
"""

import json
import os
import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from html import escape
from itertools import chain, count
from time import monotonic

from wumpus.errors import WumpusError
from wumpus.game.dealing import Deal
from wumpus.game.vocabulary import PERCEPTS, Percept
from wumpus.host.faults import AgentError
from wumpus.host.game_loop import GameLoop
from wumpus.host.languages import has_proofs, refuse_program
from wumpus.host.player import Answer, Failure, Proof, Reply
from wumpus.host.source import Source
from wumpus.host.worker import Stopped, WorkerLost
from wumpus.paths import PROLOG
from wumpus.playing.game_list import NamedGame
from wumpus.playing.recording import Recording
from wumpus.playing.replaying import Answers, WentDifferently, lead_up_to, observer, play_steps
from wumpus.wording import counted, shorten

MAX_GOAL = 10_000  # characters
MAX_REPLAY_BYTES = 2_000_000  # the most that the proofs in a replay file may take up
MAX_REPLAY_SECONDS = 3.0  # the time for making those proofs
MAX_FLAGGED_SECONDS = 10.0  # extra time for flagged steps that were not reached within MAX_REPLAY_SECONDS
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
    output: str = ""  # what the goal printed

    def __str__(self) -> str:
        return "\n".join(explanation_lines(self)).rstrip()

    def _repr_html_(self) -> str:
        return f"<pre>{escape(str(self))}</pre>"


def step_number(recording: Recording, step: int | None) -> int:
    """Return `step` after checking that the game has such a step. If `step` is None, return the last step."""
    if not recording.steps:
        raise WumpusError(f"This game ended before its first step. {recording.fault}")
    if step is not None and not 1 <= step <= len(recording.steps):
        raise WumpusError(f"There is no step {step}: this game has {counted(len(recording.steps), 'step')}.")
    return step or len(recording.steps)


def explain(
    source: Source,
    game: NamedGame,
    answers: Answers,
    goal: str | None = None,
    stop: threading.Event | None = None,
) -> Explanation:
    """Explain the step at which the agent gave the last of the `answers`, or ask `goal` just after that step."""
    refuse_program(source, "why")
    if not has_proofs(source):
        raise WumpusError(
            f"{source.name} is a {source.language} agent, which has no proofs. `wumpus debug` stops in its code."
        )
    goal = goal and goal.strip().removeprefix("?-").strip()
    if goal is not None and not 0 < len(goal.strip()) <= MAX_GOAL:
        raise WumpusError(f"A goal must have from 1 to {MAX_GOAL:,} characters.")
    with observer(source, game.deal.rules, stop) as worker:
        lead_up_to(worker, game)
        try:
            senses, reply = worker.run(_last_proof, None, game.deal, answers)
        except WorkerLost as lost:
            raise WumpusError(
                f"There is no proof, because the agent was stopped when the game was played again: {lost.fault}"
            ) from None
        try:
            reply, output = (reply, "") if goal is None else worker.run(_ask, None, goal)
        except WorkerLost as lost:
            raise WumpusError(f"`{shorten(goal or '')}` was stopped: {lost.fault.message}") from None
    made = explain(source, game, answers[: reply.plan_step], None, stop).answers if reply.plan_step else []
    return Explanation(
        agent=source.name,
        step=len(answers),
        percepts=PERCEPTS[senses],
        action=answers[-1] if answers else None,
        goal=goal,
        answers=reply.answers,
        failures=reply.failures,
        note=reply.note,
        plan_step=reply.plan_step,
        plan=made[0].proof if made else None,
        output=output,
    )


def all_decisions(source: Source, game: NamedGame, answers: Answers, flagged: Sequence[int] = ()) -> list[Reply | None]:
    """Return the proof of each step's decision, with None for a step that a replay file has no time or room for.

    Room goes first to the `flagged` steps in the order given, each together with the step that made its plan. The
    remaining room goes to the earliest steps.
    """
    steps = range(1, len(answers) + 1)
    last_flagged = max((step for step in flagged if step in steps), default=0)
    found = dict(enumerate(_decisions(source, game, answers, last_flagged), 1)) if has_proofs(source) and steps else {}
    plans = {step: found[step].plan_step or step for step in flagged if step in found}
    kept, room = dict[int, Reply](), MAX_REPLAY_BYTES
    for step in chain(*plans.items(), steps):
        if step in found and step not in kept and (size := _size(found[step])) <= room:
            kept[step], room = found[step], room - size
    return [kept.get(step) for step in steps]


def _size(reply: Reply) -> int:
    return len(json.dumps(asdict(reply)))


def _decisions(source: Source, game: NamedGame, answers: Answers, last_flagged: int) -> list[Reply]:
    """Collect the proofs up to the last flagged step, and beyond it while a replay file has time and room for them."""
    replies: list[Reply] = []
    stop, room = threading.Event(), MAX_REPLAY_BYTES
    timer = threading.Timer(MAX_REPLAY_SECONDS + (MAX_FLAGGED_SECONDS if last_flagged else 0), stop.set)

    def keep(reply: Reply) -> None:
        nonlocal room
        replies.append(reply)
        room -= _size(reply)
        if len(replies) >= last_flagged and (room < 0 or monotonic() > deadline):
            raise Stopped

    with suppress(Stopped, WorkerLost, WumpusError), observer(source, game.deal.rules, stop) as worker:
        lead_up_to(worker, game)
        worker.start()
        timer.start()
        deadline = monotonic() + MAX_REPLAY_SECONDS
        worker.run(_send_proofs, keep, game.deal, answers)
    timer.cancel()
    return replies


def places_in(nodes: Sequence[Proof | Failure]) -> Iterator[tuple[str, int, int]]:
    """Yield the file, the first line and the last line of each clause that these trees use."""
    for node in nodes:
        if node.file and node.line:
            yield node.file, node.line, node.last_line or node.line
        yield from places_in(node.children if isinstance(node, Proof) else node.failures)


def _last_proof(loop: GameLoop, deal: Deal, answers: Answers) -> tuple[int, Reply]:
    try:
        steps = list(play_steps(loop, deal, answers))
    except WentDifferently as difference:
        raise WumpusError(f"There is no proof of the move that was made. {difference}") from None
    if not steps:  # A goal may be asked just after the reset.
        return 0, Reply()
    senses, fault = steps[-1]
    return senses, replace(loop.player.last_decision(), note=fault and fault.message)


def _send_proofs(loop: GameLoop, deal: Deal, answers: Answers) -> None:
    with suppress(WentDifferently):
        for _, fault in play_steps(loop, deal, answers):
            loop.send(replace(loop.player.last_decision(), note=fault and fault.message))


def _ask(loop: GameLoop, goal: str) -> tuple[Reply, str]:
    loop.listen(True)
    loop.shared.take_output()
    try:
        reply = loop.clock.judged(loop.player.proof_of, goal)
    except AgentError as error:
        raise WumpusError(f"`{shorten(goal)}` was stopped: {error.fault.message}") from None
    if reply.note and not reply.answers:
        raise WumpusError(reply.note)
    loop.listen(False)
    return reply, loop.shared.take_output()


def explanation_lines(found: Explanation, depth: int = DEPTH) -> list[str]:
    percepts = ", ".join(found.percepts) or "no percepts"
    lines = [f"Step {found.step}: {percepts} -> {found.action or 'no answer'}", ""] if found.step else []
    if found.goal is not None:
        how_many = counted(len(found.answers), "answer") if found.answers else "No answer"
        lines += [f"?- {found.goal.strip()}", *found.output.splitlines(), f"{how_many}.", ""]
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
