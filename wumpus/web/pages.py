"""Building the HTML pages. Each page is a single file that contains its styles, icons and scripts."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from wumpus import paths
from wumpus.formats.grid import inline
from wumpus.game.vocabulary import Outcome
from wumpus.grading.marks import Feedback, Marks, Status, merged, without_examples
from wumpus.host.languages import has_proofs
from wumpus.host.source import Source
from wumpus.playing.game_list import GameList, NamedGame
from wumpus.playing.game_options import options_for
from wumpus.playing.recording import Recording
from wumpus.playing.report import Examples, gap_in_words, has_gap, optimum_in_words, verdicts
from wumpus.playing.results import GROUPS, Comparison, Evaluation, rank, shares
from wumpus.playing.run import Run
from wumpus.questions.making import Row
from wumpus.questions.prompts import ANSWERS_IN_WORDS
from wumpus.questions.worksheet import grouped
from wumpus.tutor.judge import Kind, judge
from wumpus.tutor.review import MoveReview
from wumpus.tutor.why import all_decisions
from wumpus.web.frames import Json, replay, with_sources
from wumpus.wording import counted, duration, percent, portable_line

_CODE = re.compile(
    r"""
      \n(?P<lines>[ \t].*(?:\n[ \t].*)*)\n?  # indented lines, such as a line of source and the caret below it
    | `(?P<words>[^`\n]*[^`\s])`(?!\w)
    | `(?P<term>[^`'\n]*)'                   # SWI-Prolog's own way to quote
    """,
    re.VERBOSE,
)


def with_code(message: str) -> Markup:
    """The message with its code in `<code>` and `<pre>`. All of its text is escaped."""
    html, end = Markup(), 0
    for code in _CODE.finditer(message):
        element = Markup("<pre>{}</pre>") if code["lines"] else Markup("<code>{}</code>")
        html += message[end : code.start()] + element.format(code["lines"] or code["words"] or code["term"] or "")
        end = code.end()
    return html + message[end:]


def without_folders(data: Any, source: Source | None) -> Any:
    """Shorten the paths in every string of `data`.

    A path to one of our own files then starts at our package or Prolog folder, and a path to one of the agent's files
    is relative to the agent's folder.
    """
    short = {f"{folder}{os.sep}": f"{folder.name}{os.sep}" for folder in (paths.PACKAGE, paths.PROLOG)}
    if source and source.path and source.path.parent.name:
        short.setdefault(f"{source.path.parent}{os.sep}", "")
        if source.shown.is_absolute() and source.shown.parent.name:
            short.setdefault(f"{source.shown.parent}{os.sep}", "")
    short |= {folder.replace(os.sep, "/"): name for folder, name in short.items()}  # as Prolog writes them
    folders = re.compile(rf"(?<![\w.])(?:{'|'.join(map(re.escape, sorted(short, key=len, reverse=True)))})")

    def cleaned(part: Any) -> Any:
        if isinstance(part, str):
            return folders.sub(lambda found: short[found[0]], part)
        if isinstance(part, dict):
            return {cleaned(key): cleaned(value) for key, value in part.items()}
        return [cleaned(each) for each in part] if isinstance(part, list | tuple) else part

    return cleaned(data)


_FLAGGED_LOSSES = 10

_templates = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("page")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
_templates.filters["duration"] = duration
_templates.filters["with_code"] = with_code


def app_page(choices: Json) -> str:
    return _templates.get_template("app.html").render(choices=choices)


def replay_page(
    source: Source | None, game: NamedGame, recording: Recording, heading: str, reviews: Sequence[MoveReview] = ()
) -> str:
    """The page that replays one game. `source` is None for a game that was played by hand."""
    shown, proofs = replay(recording), None
    if source and has_proofs(source):
        proofs = with_sources(source, all_decisions(source, game, recording.answers, _flagged(shown, reviews)))
    shown, proofs = without_folders([shown, proofs], source)
    return _templates.get_template("replay.html").render(
        replay=shown, proofs=proofs, reviews=[each._asdict() for each in reviews], heading=heading
    )


def _flagged(shown: Json, reviews: Sequence[MoveReview]) -> list[int]:
    """The steps that a reader is likely to ask about: remarks, the end of a game not won, and the greatest losses."""
    remarked = [step for step, frame in enumerate(shown["frames"]) if "remark" in frame]
    losses = sorted((-review.loss, step) for step, review in enumerate(reviews, 1) if review.loss > 0)
    ending = [] if shown["outcome"] is Outcome.WON else [len(shown["frames"]) - 1]
    return [*reversed(remarked), *ending, *(step for _, step in losses[:_FLAGGED_LOSSES])]


def report_page(
    run: Run, result: Comparison, examples: Examples, command: Callable[[Source, NamedGame], str | None] | None = None
) -> str:
    """`command` gives the command line that plays a game again."""
    played = [each for each in result.agents if each.games]
    faults, sources = run.first_faults(), {source.name: source for source in run.sources if source.spec}
    return _templates.get_template("report.html").render(
        heading=run.heading(),
        agents=result.agents,
        played=played,
        verdicts=verdicts(result, bool(run.game_list.worlds)),
        gap=lambda each: gap_in_words(each) if has_gap(each) else "",
        on_optimum=optimum_in_words(result),
        axis=_Axis(played),
        shares=shares,
        rank=rank,
        groups=GROUPS,
        troubles={each.agent: list(_troubles(each, faults.get(each.agent), examples)) for each in result.agents},
        command=lambda agent, game: command(sources[agent], game) if command and agent in sources else None,
        which_game=_which_game,
        picked_from=examples.picked_from,
        examples=[
            (name, [replay(game, marks=False) for game in games], notes) for name, games, notes in examples.differing
        ],
    )


def feedback_page(title: str, marks: Marks, section: str) -> str:
    """A student's page. `section` is the result of `feedback_section`, and is shown only with the marks of tests."""
    is_held = marks.status == Status.HELD
    has_tests = bool(marks.tests) and not is_held
    return _templates.get_template("feedback.html").render(
        title=title,
        marks=marks,
        is_held=is_held,
        has_tests=has_tests,
        section=section,
        shortened=without_examples if has_tests and section else str,
    )


def feedback_section(examples: list[Feedback]) -> str:
    """The HTML of "What went wrong", with all the scripts that it needs, so that it can be stored."""
    if not examples:
        return ""
    examples = merged(examples)
    return _templates.get_template("feedback_section.html").render(
        examples=examples,
        replays=[replay(each.recording, marks=False) | {"seed": None} for each in examples if each.recording],
        how_to_replay=_how_to_replay,
        situations=[asdict(each.example) for each in examples if each.example],
    )


def worksheet_page(rows: Sequence[Row]) -> str:
    return _templates.get_template("worksheet.html").render(groups=grouped(rows), answers_in_words=ANSWERS_IN_WORDS)


def _which_game(game: NamedGame) -> str:
    deal = game.deal
    if game.file:
        name = f"{game.file}, seed {deal.seed}"
    else:
        is_dealt = GameList(deal.rules, deal.seed).deal(0).world == deal.world
        name = f"Seed {deal.seed}" if is_dealt else f"Cave {inline(deal.world)}"
    return f"{name}, after {counted(len(game.before), 'other game')}" if game.before else name


def _how_to_replay(game: NamedGame) -> str | None:
    """The options of `wumpus run` that replay a game. They name no file, since a student lacks the teacher's files."""
    deal = game.deal._replace(rules=replace(game.deal.rules, name=""))
    options = options_for(NamedGame(deal, game.before))
    return portable_line(*options) if options else None


class _Trouble(NamedTuple):
    text: str
    game: NamedGame | None  # a game that shows the trouble


def _troubles(result: Evaluation, first_fault: NamedGame | None, examples: Examples) -> Iterator[_Trouble]:
    if result.error:
        yield _Trouble(result.error, first_fault)
    if share := shares(result)["stalled"]:
        game, recording = examples.stalled.get(result.agent, (None, None))
        remarks = judge(recording, with_risks=False) if recording else []
        reasons = [f" In one of them, at {remark}." for remark in remarks if remark.kind is Kind.LOOP]
        yield _Trouble(f"The agent ran into the step limit in {percent(share)} of its games.{''.join(reasons)}", game)


class _Axis:
    """The score axis of the plot of means: round ticks that cover every interval and the optimum."""

    def __init__(self, played: list[Evaluation]) -> None:
        self.optimum = played[0].optimum if played else None
        values = [end for each in played for end in each.ci95 or ()] + ([self.optimum] if self.optimum else [])
        low, high = min(values, default=0), max(values, default=0)
        step = next(s for power in range(20) for s in (10**power, 2 * 10**power, 5 * 10**power) if 5 * s >= high - low)
        self.ticks = range(int(low // step) * step, (int(high // step) + 2) * step, step)

    def percent(self, score: float) -> float:
        return round(100 * (score - self.ticks[0]) / (self.ticks[-1] - self.ticks[0]), 2)
