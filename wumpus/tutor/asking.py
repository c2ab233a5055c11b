"""Asking an agent a goal, either in a situation that we set up or at a moment of one of the agent's own games.

For each question about a game, a newly loaded agent plays that game again. So asking a question cannot change a game.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from wumpus.errors import WumpusError
from wumpus.game.dealing import Deal
from wumpus.game.vocabulary import BUMP, Square
from wumpus.host.faults import AgentError, Fault
from wumpus.host.game_loop import GameLoop, NeedsNewProcess
from wumpus.host.player import Reply
from wumpus.host.source import Source
from wumpus.host.worker import Worker, WorkerLost
from wumpus.inference.situation import Situation
from wumpus.playing.replaying import WentDifferently, observer, play_to
from wumpus.tutor.situations import Moment, situation_in
from wumpus.tutor.why import Explanation
from wumpus.wording import shorten

# An answer has the squares for which the goal holds, each with the number that it gives, or 1 if it is no chance. Or it
# is the fault that the goal ran into, or None if the game went differently when it was played again.
Answer = dict[Square, float] | Fault | None


class _Question(NamedTuple):
    """What a worker needs to know of a moment."""

    deal: Deal
    situation: Situation
    answers: tuple[str | None, ...]
    squares: list[Square]


def answers(worker: Worker, goal: str, is_chance: bool, moments: Sequence[Moment]) -> Iterator[Answer]:
    """Yield the agent's answer at each moment, and stop after the first fault."""
    questions = [_Question(each.deal, each.situation, each.answers, _squares(each, is_chance)) for each in moments]
    for batch in [[each] for each in questions] if moments and moments[0].answers else [questions]:
        for answer in _ask_afresh(worker, goal, is_chance, batch):
            yield answer
            if isinstance(answer, Fault):
                return


def _squares(moment: Moment, is_chance: bool) -> list[Square]:
    return sorted(moment.situation.untried().intersection(moment.squares)) if is_chance else moment.squares


def faulty_square(worker: Worker, goal: str, is_chance: bool, moment: Moment) -> Square:
    """The first square for which the goal runs into a fault when that square is asked alone, or home if none does."""
    for square in _squares(moment, is_chance):
        question = _Question(moment.deal, moment.situation, moment.answers, [square])
        if isinstance(_ask_afresh(worker, goal, is_chance, [question])[0], Fault):
            return square
    return moment.situation.home


def is_file_of_rules(worker: Worker) -> bool:
    return worker.run(_call, None, "is_file_of_rules") is True


def usual_goals(worker: Worker) -> dict[str, str]:
    return dict(worker.run(_call, None, "usual_goals"))


def objection_to(worker: Worker, goal: str) -> str:
    return str(worker.run(_call, None, "objection_to", goal))


def goal_about(worker: Worker, goal: str, square: Square) -> str:
    return str(worker.run(_call, None, "goal_about", goal, square))


def proof_at(worker: Worker, goal: str, moment: Moment) -> Reply:
    """The agent's own proof of the goal, or where the goal failed. This starts a new, observed worker."""
    with observer(worker.source, moment.deal.rules, worker.stop) as observed, suppress(WorkerLost):
        return observed.run(_prove, None, goal, _Question(moment.deal, moment.situation, moment.answers, []))
    return Reply(note="There is no proof, because the agent crashed or ran out of time when it was asked for one.")


def _ask_afresh(worker: Worker, goal: str, is_chance: bool, questions: Sequence[_Question]) -> list[Answer]:
    try:
        worker.run(_ask, None, goal, is_chance, questions)
    except NeedsNewProcess:
        worker.renew()
        return _ask_afresh(worker, goal, is_chance, questions)
    except WorkerLost as lost:
        return [*lost.kept, lost.fault]
    found: list[Answer] = worker.kept()
    if any(isinstance(each, Fault) and each.needs_new_process for each in found):
        worker.close()
    return found


def _call(loop: GameLoop, method: str, *arguments: object) -> Any:
    return loop.clock.watched(getattr(loop.player, method), *arguments)


def _ask(loop: GameLoop, goal: str, is_chance: bool, questions: Sequence[_Question]) -> None:
    def ask_each() -> None:
        for question, last in zip(questions, [None, *questions], strict=False):
            try:
                _go_to(loop, question, last)
                values = loop.clock.judged(loop.player.values_of, goal, is_chance, question.squares)
            except (AgentError, WentDifferently) as error:
                loop.keep(error.fault)
                return
            loop.keep(
                {square: each for square, each in zip(question.squares, values, strict=False) if each is not None}
            )

    loop.afresh(ask_each)


def _prove(loop: GameLoop, goal: str, question: _Question) -> Reply:
    try:
        _go_to(loop, question, None)
        return loop.clock.judged(loop.player.proof_of, goal)
    except (AgentError, WentDifferently) as error:
        return Reply(note=str(error.fault or f"There is no proof. {error}"))


def _go_to(loop: GameLoop, question: _Question, last: _Question | None) -> None:
    """Situations that we set up replace each other, so they need a reset only if the agent is told other rules."""
    if not last or last.deal.public != question.deal.public:
        play_to(loop, question.deal, question.answers)
    if not question.answers:
        situation = question.situation
        loop.clock.judged(loop.player.suppose, [*situation.visits, *((square, BUMP) for square in situation.bumps)])


def situation_of(deal: Deal, text: str) -> Situation:
    numbers = [int(each) for each in re.findall(r"-?\d{1,6}", text)]
    if not numbers or len(numbers) % 2 or re.search(r"[^-\d\s,;/()\[\]]", text):
        raise WumpusError(f"--visited takes squares, such as 1,1/2,1, and not `{shorten(text)}`.")
    return situation_in(deal, zip(numbers[::2], numbers[1::2], strict=True))


def explain_in(source: Source, deal: Deal, situation: Situation, goal: str) -> Explanation:
    with Worker(source, deal.rules.time_limit) as worker:
        if not is_file_of_rules(worker):
            raise WumpusError(
                f"--visited works only for a file of rules, but {source.name} keeps its own facts. Use --step instead."
            )
        reply = proof_at(worker, goal, Moment(deal, situation))
    if reply.note and not reply.answers:
        raise WumpusError(reply.note)
    return Explanation(source.name, 0, (), None, goal, reply.answers, reply.failures, reply.note)
