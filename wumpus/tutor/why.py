"""`wumpus why`: the proof of a decision, or of any goal just after that decision.

A new process plays the game again through an interpreter, and each move is checked against the move of the real game.
That process is then thrown away, so asking changes nothing.
"""

import json
import threading
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from itertools import chain

from wumpus.errors import WumpusError
from wumpus.game.dealing import Deal
from wumpus.game.game import Simulation
from wumpus.game.named_game import NamedGame
from wumpus.game.vocabulary import PERCEPTS
from wumpus.host.faults import AgentError, FaultKind
from wumpus.host.game_loop import GameLoop
from wumpus.host.languages import has_proofs, refuse_program
from wumpus.host.player import Failure, Proof, Reply
from wumpus.host.source import Source
from wumpus.host.worker import Stopped, WorkerLost
from wumpus.playing.recording import Recording
from wumpus.playing.replaying import lead_up_to, observer
from wumpus.tutor.explanation import Explanation
from wumpus.wording import counted, shorten

MAX_GOAL = 10_000  # characters
MAX_REPLAY_BYTES = 2_000_000  # the most that the proofs in a replay file may take up
MAX_REPLAY_SECONDS = 3.0  # the time for making those proofs
MAX_FLAGGED_SECONDS = 10.0  # extra time for flagged steps that were not reached within MAX_REPLAY_SECONDS

Answers = Sequence[str | None]  # the agent's answers in the real game, from the first step on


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
            senses, reply = worker.run(_play_to, None, game.deal, answers, ())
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
    found = _decisions(source, game, answers, steps, MAX_REPLAY_SECONDS)
    first = [step for step in flagged if step in steps]
    found |= _decisions(source, game, answers, set(first) - found.keys(), MAX_FLAGGED_SECONDS)
    plans = {step: found[step].plan_step or step for step in first if step in found}
    found |= _decisions(source, game, answers, set(plans.values()) - found.keys(), MAX_FLAGGED_SECONDS)

    kept, room = dict[int, Reply](), MAX_REPLAY_BYTES
    for step in chain(*plans.items(), steps):
        if step in found and step not in kept and (size := _size(found[step])) <= room:
            kept[step], room = found[step], room - size
    return [kept.get(step) for step in steps]


def _size(reply: Reply) -> int:
    return len(json.dumps(asdict(reply)))


def _decisions(
    source: Source, game: NamedGame, answers: Answers, steps: Collection[int], seconds: float
) -> dict[int, Reply]:
    """Collect the proofs of `steps`, earliest first, until the time is up or the proofs would fill a replay file."""
    replies: dict[int, Reply] = {}
    stop, room = threading.Event(), MAX_REPLAY_BYTES
    timer = threading.Timer(seconds, stop.set)

    def keep(sent: tuple[int, Reply]) -> None:
        nonlocal room
        step, reply = sent
        replies[step] = reply
        if (room := room - _size(reply)) < 0:
            raise Stopped

    if has_proofs(source) and steps:
        with suppress(Stopped, WorkerLost, WumpusError), observer(source, game.deal.rules, stop) as worker:
            lead_up_to(worker, game)
            worker.start()
            timer.start()
            worker.run(_play_to, keep, game.deal, answers[: max(steps)], steps)
        timer.cancel()
    return replies


def places_in(nodes: Sequence[Proof | Failure]) -> Iterator[tuple[str, int, int]]:
    """Yield the file, the first line and the last line of each clause that these trees use."""
    for node in nodes:
        if node.file and node.line:
            yield node.file, node.line, node.last_line or node.line
        yield from places_in(node.children if isinstance(node, Proof) else node.failures)


def _play_to(loop: GameLoop, deal: Deal, answers: Answers, to_send: Collection[int]) -> tuple[int, Reply]:
    game = Simulation(deal.world, deal.rules)
    if fault := loop.reset(game, deal):
        raise WumpusError(f"There is no proof, because the reset went wrong when the game was played again: {fault}")
    for step, real in enumerate(answers, 1):
        senses, answer, note = game.senses, None, None
        try:
            if not game.outcome:
                game.step(action := loop.decide(game))
                answer = str(action)
        except AgentError as error:
            answer = error.fault.subject if error.fault.kind is FaultKind.UNKNOWN_ACTION else None
            note = error.fault.message
        if answer != real:
            raise WumpusError(
                f"There is no proof of the move that was made. Played again, the agent's answer at step {step} was "
                f"{f'`{answer}`' if answer else 'none'}, not {f'`{real}`' if real else 'none'}. "
                + (note or "Has the agent's file changed? Or does the agent read the clock or its own call stack?")
            )
        if step in to_send or step == len(answers):
            reply = replace(loop.player.last_decision(), note=note)
        if step in to_send:
            loop.send((step, reply))
    return senses, reply


def _ask(loop: GameLoop, goal: str) -> Reply:
    try:
        reply = loop.clock.judged(loop.player.proof_of, goal)
    except AgentError as error:
        raise WumpusError(f"`{shorten(goal)}` was stopped: {error.fault.message}") from None
    if reply.note and not reply.answers:
        raise WumpusError(reply.note)
    return reply
