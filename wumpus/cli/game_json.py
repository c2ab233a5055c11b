"""One game as JSON, for `run --json` and for a line of `--record`."""

from collections.abc import Sequence
from dataclasses import asdict
from itertools import zip_longest

from wumpus.tutor.judge import Remark
from wumpus.tutor.review import MoveReview
from wumpus.workers.recording import Recording


def game_json(
    recording: Recording, remark: Remark | None, command: str | None, reviews: Sequence[MoveReview] = ()
) -> dict[str, object]:
    result = recording.result
    return {
        "agent": result.agent,
        "rules": recording.deal.rules.name,
        "seed": result.seed,
        "map": result.world.map,
        "opening_output": recording.opening.output,
        "steps": [
            asdict(step) | ({"loss": review.loss, "best": review.best, "advice": review.advice} if review else {})
            for step, review in zip_longest(result.steps, reviews)
        ],
        "outcome": result.outcome,
        "score": result.score,
        "error": result.error,
        "remark": remark and str(remark),
        "command": command,
    }
