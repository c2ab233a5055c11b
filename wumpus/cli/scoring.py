"""`wumpus eval` and `wumpus compare`."""

from contextlib import ExitStack
from pathlib import Path
from typing import Any

import click

from wumpus.agents.source import Source, find_agent
from wumpus.cli import spreadsheets
from wumpus.cli.options import (
    PATH,
    SEED,
    Command,
    choose_setting,
    json_option,
    rules_options,
    with_options,
)
from wumpus.cli.outfiles import OutFile, finish_all, refuse_overlap
from wumpus.cli.terminal import INTERRUPTED, warn
from wumpus.errors import WumpusError
from wumpus.evaluation.game_list import MAX_GAMES
from wumpus.evaluation.run import Run
from wumpus.evaluation.setup import world_files
from wumpus.grading.class_folder import find_agents
from wumpus.workers.threads import MAX_JOBS, job_count


def _shared_options(command: Command) -> Command:
    return with_options(
        click.option("--games", type=click.IntRange(1, MAX_GAMES), metavar="N", help="How many games. Default: 1000."),
        click.option("--seed", type=SEED, metavar="N", help="The first game's seed. Default: 0."),
        click.option("--worlds", type=PATH, metavar="FILE|FOLDER", help="Play these worlds, one game each."),
        click.option("--exact", is_flag=True, help="The true mean over every world, for agents without randomness."),
        click.option(
            "--jobs", type=click.IntRange(1, MAX_JOBS), metavar="N", help="Worker processes. Default: one a core."
        ),
        click.option("--csv", type=PATH, metavar="FILE", help="Write a row for each game."),
        json_option,
        rules_options,
    )(command)


@click.command("eval", epilog="Example: wumpus eval mine.pl --games 5000 --rules aima")
@click.argument("agent", default="careful")
@_shared_options
def eval_command(agent: str, **options: Any) -> None:
    """Score an agent over many games."""
    _score([find_agent(agent)], alone=True, summary=None, html=None, **options)


@click.command("compare", epilog="Example: wumpus compare careful cs664 mine.pl --html report.html")
@click.argument("agents", metavar="AGENT...", nargs=-1, required=True)
@_shared_options
@click.option("--summary", type=PATH, metavar="FILE", help="Write a CSV row for each agent.")
@click.option("--html", type=PATH, metavar="FILE", help="Write a report that works offline.")
def compare_command(agents: tuple[str, ...], **options: Any) -> None:
    """Rank agents on the same games.

    A folder stands for the agents in it: one file each, or one subfolder each.
    """
    _score(find_agents(list(agents)), alone=False, **options)


def _score(
    sources: list[Source],
    *,
    alone: bool,
    games: int | None,
    seed: int | None,
    worlds: Path | None,
    exact: bool,
    jobs: int | None,
    csv: Path | None,
    summary: Path | None,
    html: Path | None,
    as_json: bool,
    **rules: Any,
) -> None:
    from wumpus.cli.standings import Standings

    for flag, value in {"--games": games, "--seed": seed, "--worlds": worlds, "--csv": csv}.items():
        if exact and value is not None:
            raise click.UsageError(f"--exact covers every world at once, so it does not go with {flag}.")
    if worlds and games:
        raise click.UsageError("--worlds plays each of its worlds once, so it does not go with --games.")
    files = world_files(worlds)
    setting = choose_setting(rules, sources, files, seed or 0, games or 1000)
    run, jobs = setting.setup.run(exact), job_count(jobs)
    refuse_overlap([csv, summary, html], [*(s.path for s in sources), *(f.name for f in files), rules["rules"]])

    with ExitStack() as stack:
        csv_file = stack.enter_context(OutFile(csv, spreadsheets.ENCODING)) if csv else None
        summary_file = stack.enter_context(OutFile(summary, spreadsheets.ENCODING)) if summary else None
        html_file = stack.enter_context(OutFile(html)) if html else None

        partial = _play(run, jobs, csv_file)
        standings = Standings(run, setting, partial)
        leader = standings.result.agents[0]
        warn(run.all_warnings())
        if as_json:
            standings.say_json(alone)
        elif leader.games or partial or not alone:
            standings.say()
        if alone and not (leader.games or partial):
            raise WumpusError(leader.error)

        if summary_file:
            spreadsheets.write_summary(summary_file, standings.result.agents, sources)
        if html_file:
            from wumpus.evaluation.example_games import find_example_games
            from wumpus.web.pages import report_page

            try:
                examples = [] if partial else find_example_games(run, standings.result, jobs)
            except KeyboardInterrupt:
                examples, partial = [], True
            html_file.write(report_page(standings.result, standings.heading, examples))
        if leader.games or not partial:
            finish_all([csv_file, summary_file, html_file])
    if partial:
        raise click.exceptions.Exit(INTERRUPTED)
    if not leader.games:
        raise WumpusError(run.setup_error or "None of the agents could be scored.")


def _play(run: Run, jobs: int, csv_file: OutFile | None) -> bool:
    """The result is whether Ctrl-C cut it short."""
    from wumpus.cli.tables import progress_bar

    sheet = csv_file and spreadsheets.GameSheet(csv_file, run.tallies)
    with progress_bar("Playing") as show_progress:

        def meanwhile() -> None:
            show_progress(run.progress())
            if sheet:
                sheet.catch_up()

        try:
            run.play(jobs, meanwhile)
        except KeyboardInterrupt:
            return True
        finally:
            if sheet:
                sheet.catch_up(at_end=True)
    return False
