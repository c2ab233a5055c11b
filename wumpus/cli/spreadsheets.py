"""The CSV files: a row a game, and a row an agent."""

import csv

from wumpus.agents.source import Source
from wumpus.cli.outfiles import OutFile
from wumpus.evaluation.results import Evaluation, rank
from wumpus.evaluation.tally import Tally
from wumpus.game.vocabulary import Outcome

ENCODING = "utf-8-sig"  # without the byte order mark, Excel garbles accents

GAME_COLUMNS = ("game", "agent", "seed", "world", "outcome", "score", "actions", "error")
SUMMARY_COLUMNS = (
    *("rank", "agent", "language", "games", "mean_score", "ci95_low", "ci95_high"),
    *Outcome,
    *("mean_actions", "seconds", "file", "error"),
)


def as_text(cell: str | None) -> str:
    """A spreadsheet would run a cell that starts like a formula. An apostrophe keeps it text."""
    cell = " ".join((cell or "").replace("\0", "").splitlines())
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) or cell.startswith("\t") else cell


class GameSheet:
    """Writes rows while the games go on, agent by agent, so that little is left to do after Ctrl-C."""

    def __init__(self, file: OutFile, tallies: list[Tally]) -> None:
        self._writer = csv.writer(file)
        self._writer.writerow(GAME_COLUMNS)
        self._tallies = list(tallies)
        self._written = 0  # of the first tally

    def catch_up(self, at_end: bool = False) -> None:
        while self._tallies:
            tally = self._tallies[0]
            game_list, name, is_closed = tally.game_list, as_text(tally.source.name), tally.is_closed
            for game in range(self._written, len(tally)):
                outcome, score, actions, fault = tally.row(game)
                world = as_text(game_list.worlds[game].name) if game_list.worlds else ""
                row = game, name, game_list.seed + game, world, outcome, score, actions, fault and as_text(str(fault))
                self._written = game + 1
                self._writer.writerow(row)
            if not (is_closed or at_end):
                return
            del self._tallies[0]
            self._written = 0


def write_summary(file: OutFile, evaluations: list[Evaluation], sources: list[Source]) -> None:
    files = {source.name: source.spec for source in sources}
    writer = csv.writer(file)
    writer.writerow(SUMMARY_COLUMNS)
    for each in evaluations:
        low, high = each.ci95 or (None, None)
        figures = [each.mean_score, low, high, *each.outcomes.values(), each.mean_actions, each.seconds]
        rounded = [round(figure or 0, 4) if each.games else None for figure in figures]
        start = rank(each, evaluations), as_text(each.agent), each.language, each.games
        writer.writerow([*start, *rounded, as_text(files[each.agent]), as_text(each.error)])
