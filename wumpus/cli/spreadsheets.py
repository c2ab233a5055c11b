"""The CSV files of `eval` and `compare`: --csv has a row for each game, and --summary has a row for each agent."""

import csv
from typing import TextIO

from wumpus.agents.source import Source
from wumpus.evaluation.results import Evaluation, rank
from wumpus.evaluation.tally import Tally
from wumpus.formats.sheet import as_text
from wumpus.game.vocabulary import Outcome

GAME_COLUMNS = ("game", "agent", "seed", "world", "outcome", "score", "actions", "error")
SUMMARY_COLUMNS = (
    *("rank", "agent", "language", "games", "mean_score", "ci95_low", "ci95_high"),
    *Outcome,
    *("mean_actions", "seconds", "file", "error", "repeatable", "partial", "warnings"),
)


def write_games(tallies: list[Tally], evaluations: list[Evaluation], file: TextIO) -> None:
    """Write the games that the figures come from. If the run was cut short, a column `partial` is added."""
    counts, is_partial = {each.agent: each.games for each in evaluations}, evaluations[0].partial
    mark = ["true"] if is_partial else []
    writer = csv.writer(file)
    writer.writerow([*GAME_COLUMNS, "partial"] if is_partial else GAME_COLUMNS)
    for tally in tallies:
        name = as_text(tally.source.name)
        for game in range(counts[tally.source.name]):
            outcome, score, actions, fault, _ = tally.row(game)
            world, seed = tally.game_list.file_of(game), tally.game_list.seed_of(game)
            error = fault and as_text(str(fault))
            writer.writerow([game, name, seed, world and as_text(world), outcome, score, actions, error, *mark])


def write_summary(sources: list[Source], evaluations: list[Evaluation], file: TextIO) -> None:
    files = {source.name: source.spec for source in sources}
    writer = csv.writer(file)
    writer.writerow(SUMMARY_COLUMNS)
    for each in evaluations:
        low, high = each.ci95 or (None, None)
        figures = [each.mean_score, low, high, *each.outcomes.values(), each.mean_actions, each.seconds]
        rounded = [round(figure or 0, 4) if each.games else None for figure in figures]
        start = rank(each, evaluations), as_text(each.agent), each.language, each.games
        marks = str(each.repeatable).lower(), str(each.partial).lower(), as_text(" ".join(each.warnings))
        writer.writerow([*start, *rounded, as_text(files[each.agent]), as_text(each.error), *marks])
