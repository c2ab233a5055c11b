"""`wumpus why --visited`: asking a file of rules a goal, in a situation that the user sets up."""

import re

from wumpus.agents.source import Source
from wumpus.errors import WumpusError
from wumpus.game.dealing import Deal
from wumpus.game.vocabulary import Square
from wumpus.game.world import is_floor
from wumpus.inference.situation import HOME, Situation
from wumpus.tutor.explanation import Explanation
from wumpus.verifying.asking import Moment, is_file_of_rules, proof_at
from wumpus.wording import shorten
from wumpus.workers.worker import Worker


def situation_of(deal: Deal, text: str) -> Situation:
    world, numbers = deal.world, [int(each) for each in re.findall(r"-?\d{1,6}", text)]
    if not numbers or len(numbers) % 2 or re.search(r"[^-\d\s,;/()\[\]]", text):
        raise WumpusError(f"--visited takes squares, such as 1,1/2,1, and not `{shorten(text)}`.")
    if not deal.public.home_in_corner:
        raise WumpusError("--visited needs rules with home at (1, 1), such as --rules aima.")
    squares: list[Square] = list(dict.fromkeys([HOME, *zip(numbers[::2], numbers[1::2], strict=True)]))
    for square in squares:
        if not is_floor(world, square) or square in world.pits or square == world.wumpus:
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
