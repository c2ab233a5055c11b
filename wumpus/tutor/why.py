"""`wumpus why`: the proof of a decision, or of any goal just after that decision.

A new process plays the game again through an interpreter, and each move is checked against the move of the real game.
That process is then thrown away, so asking changes nothing.
"""

import json
import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from itertools import chain
from time import monotonic

from wumpus.errors import WumpusError
from wumpus.game.dealing import Deal
from wumpus.game.named_game import NamedGame
from wumpus.game.vocabulary import PERCEPTS
from wumpus.host.faults import AgentError
from wumpus.host.game_loop import GameLoop
from wumpus.host.languages import has_proofs, refuse_program
from wumpus.host.player import Failure, Proof, Reply
from wumpus.host.source import Source
from wumpus.host.worker import Stopped, WorkerLost
from wumpus.playing.recording import Recording
from wumpus.playing.replaying import Answers, WentDifferently, lead_up_to, observer, play_steps
from wumpus.tutor.explanation import Explanation
from wumpus.wording import counted, shorten

MAX_GOAL = 10_000  # characters
MAX_REPLAY_BYTES = 2_000_000  # the most that the proofs in a replay file may take up
MAX_REPLAY_SECONDS = 3.0  # the time for making those proofs
MAX_FLAGGED_SECONDS = 10.0  # extra time for flagged steps that were not reached within MAX_REPLAY_SECONDS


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
            reply = reply if goal is None else worker.run(_ask, None, goal)
        except WorkerLost as lost:
            raise WumpusError(f"`{shorten(goal or '')}` was stopped: {lost.fault.message}") from None
    made = explain(source, game, answers[: reply.plan_step], None, stop).answers if reply.plan_step else []
    return Explanation(
        agent=source.name,
        step=len(answers),
        percepts=PERCEPTS[senses],
        action=answers[-1],
        goal=goal,
        answers=reply.answers,
        failures=reply.failures,
        note=reply.note,
        plan_step=reply.plan_step,
        plan=made[0].proof if made else None,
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
        *_, (senses, fault) = play_steps(loop, deal, answers)
    except WentDifferently as difference:
        raise WumpusError(f"There is no proof of the move that was made. {difference}") from None
    return senses, replace(loop.player.last_decision(), note=fault and fault.message)


def _send_proofs(loop: GameLoop, deal: Deal, answers: Answers) -> None:
    with suppress(WentDifferently):
        for _, fault in play_steps(loop, deal, answers):
            loop.send(replace(loop.player.last_decision(), note=fault and fault.message))


def _ask(loop: GameLoop, goal: str) -> Reply:
    try:
        reply = loop.clock.judged(loop.player.proof_of, goal)
    except AgentError as error:
        raise WumpusError(f"`{shorten(goal)}` was stopped: {error.fault.message}") from None
    if reply.note and not reply.answers:
        raise WumpusError(reply.note)
    return reply
