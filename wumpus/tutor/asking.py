"""Asking an agent a goal, either in a situation that we set up or at a moment of one of the agent's own games.

For each question about a game, a newly loaded agent plays that game again, and is then discarded. So asking a question
cannot change a game.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from wumpus.errors import WumpusError
from wumpus.game.dealing import Deal, board
from wumpus.game.vocabulary import BREEZE, SCREAM, STENCH, Action, Square, ahead
from wumpus.game.world import is_floor
from wumpus.host.faults import AgentError, Fault
from wumpus.host.game_loop import GameLoop, NeedsNewProcess
from wumpus.host.player import Reply
from wumpus.host.source import Source
from wumpus.host.worker import Worker, WorkerLost
from wumpus.inference.situation import HOME, Shot, Situation
from wumpus.playing.recording import Recording
from wumpus.playing.replaying import WentDifferently, observer, play_to
from wumpus.tutor.why import Explanation
from wumpus.wording import shorten


class Moment(NamedTuple):
    """A situation in which an agent is asked a goal.

    If the situation comes from a game, the agent has just given the last of `answers`, and has not yet been told
    what came of it.
    """

    deal: Deal
    situation: Situation
    answers: tuple[str | None, ...] = ()  # empty if we set up the situation ourselves
    entering: Square | None = None  # the unvisited square that the last action enters, if any

    @property
    def squares(self) -> list[Square]:
        """The squares to ask about: all unvisited squares, and home, which shows whether the goal can hold at all."""
        visited = set(self.situation.visited)
        return [HOME, *sorted(set(board(self.deal.world.width, self.deal.world.height)) - visited)]


# An answer is the list of squares for which the goal holds, or the fault that the goal ran into, or None if the game
# went differently when it was played again.
Answer = list[Square] | Fault | None


def moments_in(game: Recording) -> Iterator[Moment]:
    """Yield a moment for the first decision that the agent made in each situation of the game."""
    situation, given = Situation(()), tuple(game.answers)
    for index, (state, step) in enumerate(zip(game.states, game.steps, strict=False)):
        if game.fault and index == len(given) - 1:
            return
        if state.square not in situation.visited:
            situation = situation.after_visit(state.square, state.senses)
        elif len(situation.shots) < game.deal.rules.arrows - state.arrows:
            shot = Shot(state.square, state.heading, bool(state.senses & SCREAM), len(situation.visits))
            situation = situation._replace(shots=(*situation.shots, shot))
        else:
            continue
        square = ahead(state.square, state.heading)
        is_new = step.action is Action.FORWARD and is_floor(game.deal.world, square) and square not in situation.visited
        yield Moment(game.deal, situation, given[: index + 1], square if is_new else None)


def answers(worker: Worker, goal: str, moments: Sequence[Moment]) -> Iterator[Answer]:
    """Yield the agent's answer at each moment, and stop after the first fault."""
    batches = [[each] for each in moments] if moments and moments[0].answers else [moments]
    for batch in batches:
        for answer in _ask_afresh(worker, goal, batch, None):
            yield answer
            if isinstance(answer, Fault):
                return


def faulty_square(worker: Worker, goal: str, moment: Moment) -> Square:
    """The first square for which the goal runs into a fault when that square is asked alone, or home if none does."""
    faulty = (each for each in moment.squares if isinstance(_ask_afresh(worker, goal, [moment], [each])[0], Fault))
    return next(faulty, HOME)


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
        return observed.run(_prove, None, goal, moment)
    return Reply(note="There is no proof, because the agent crashed or ran out of time when it was asked for one.")


def _ask_afresh(worker: Worker, goal: str, moments: Sequence[Moment], squares: list[Square] | None) -> list[Answer]:
    try:
        worker.run(_ask, None, goal, moments, squares)
    except NeedsNewProcess:
        worker.renew()
        return _ask_afresh(worker, goal, moments, squares)
    except WorkerLost as lost:
        return [*lost.kept, lost.fault]
    found: list[Answer] = worker.kept()
    if any(isinstance(each, Fault) and each.needs_new_process for each in found):
        worker.close()
    return found


def _call(loop: GameLoop, method: str, *arguments: object) -> Any:
    return loop.clock.watched(getattr(loop.player, method), *arguments)


def _ask(loop: GameLoop, goal: str, moments: Sequence[Moment], squares: list[Square] | None) -> None:
    def ask_each() -> None:
        for moment in moments:
            try:
                _go_to(loop, moment)
                loop.keep(loop.clock.judged(loop.player.holds_of, goal, squares or moment.squares))
            except (AgentError, WentDifferently) as error:
                loop.keep(error.fault)
                return

    loop.afresh(ask_each)


def _prove(loop: GameLoop, goal: str, moment: Moment) -> Reply:
    try:
        _go_to(loop, moment)
        return loop.clock.judged(loop.player.proof_of, goal)
    except (AgentError, WentDifferently) as error:
        return Reply(note=str(error.fault or f"There is no proof. {error}"))


def _go_to(loop: GameLoop, moment: Moment) -> None:
    """Situations that we set up replace each other, so they all share one reset."""
    if not loop.games_played:
        play_to(loop, moment.deal, moment.answers)
    if not moment.answers:
        situation = moment.situation
        noticed = situation.visited, situation.squares_with(BREEZE), situation.squares_with(STENCH)
        loop.clock.judged(loop.player.suppose, *noticed)


def situation_of(deal: Deal, text: str) -> Situation:
    world, numbers = deal.world, [int(each) for each in re.findall(r"-?\d{1,6}", text)]
    if not numbers or len(numbers) % 2 or re.search(r"[^-\d\s,;/()\[\]]", text):
        raise WumpusError(f"--visited takes squares, such as 1,1/2,1, and not `{shorten(text)}`.")
    if not deal.public.home_in_corner:
        raise WumpusError("--visited needs rules with home at (1, 1), such as --rules aima.")
    squares: list[Square] = list(dict.fromkeys([HOME, *zip(numbers[::2], numbers[1::2], strict=True)]))
    for square in squares:
        if not is_floor(world, square) or square in world.pits or square in world.wumpuses:
            raise WumpusError(f"--visited names {square}, but no agent can stand on that square of this cave alive.")
    return Situation.inside(world, squares)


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
