"""The lines that are sent to an agent's process. Each line is one JSON object, whose `event` field gives its kind."""

import json
from dataclasses import asdict
from functools import lru_cache

from wumpus.game.rules import PublicRules
from wumpus.game.vocabulary import PERCEPTS, Outcome


def event_line(event: str, **fields: object) -> bytes:
    return json.dumps({"event": event, **fields}).encode() + b"\n"


#: For each value of the senses, the line that asks for an action.
STEP_LINES = [event_line("step", percepts=percepts) for percepts in PERCEPTS]

_as_dict = lru_cache(maxsize=64)(asdict)


def reset_line(rules: PublicRules, seed: int) -> bytes:
    return event_line("reset", rules=_as_dict(rules), seed=seed)


def end_line(outcome: Outcome, score: int) -> bytes:
    return event_line("end", outcome=outcome, score=score)
