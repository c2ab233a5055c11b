"""`wumpus eval` and `wumpus compare`."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TextIO

import click

from wumpus.cli.options import (
    PATH,
    SEED,
    Command,
    choose_setup,
    jobs_option,
    json_option,
    no_sandbox_option,
    replay_command,
    rules_options,
    with_options,
)
from wumpus.cli.outfiles import OutFile
from wumpus.cli.standings import Standings, progress_bar, write_games, write_summary
from wumpus.cli.terminal import INTERRUPTED, note, say, warn
from wumpus.errors import Unavailable, WumpusError
from wumpus.formats.sheet import ENCODING
from wumpus.grading.class_folder import Finder, is_class
from wumpus.host.languages import find_agent
from wumpus.host.source import Source
from wumpus.host.threads import job_count
from wumpus.playing.batch import Recorder
from wumpus.playing.game_list import MAX_GAMES
from wumpus.playing.run import Run
from wumpus.playing.setup import Setup, with_class_isolated, world_files

if TYPE_CHECKING:
    from wumpus.cli.record_file import RecordFile


def _shared_options(command: Command) -> Command:
    return with_options(
        click.option("--games", type=click.IntRange(1, MAX_GAMES), metavar="N", help="How many games. Default: 1000."),
        click.option("--seed", type=SEED, metavar="N", help="The first game's seed. Default: 0."),
        click.option("--worlds", type=PATH, metavar="FILE|FOLDER", help="Play these worlds, one game each."),
        click.option(
            "--exact",
            is_flag=True,
            help="Work out the true mean over every possible world. Agents must not use randomness.",
        ),
        jobs_option,
        click.option(
            "--fresh/--no-fresh",
            default=True,
            help="By default, each game starts from the agent as it was just after loading. "
            "--no-fresh is for agents that learn: one process plays all the games in order.",
        ),
        click.option("--csv", type=PATH, metavar="FILE", help="Write a CSV row for each game."),
        click.option(
            "--record",
            type=PATH,
            metavar="FILE",
            help="Write each game as a line of JSON. The agent is then never asked for a decision twice, "
            "and the same command plays no game that the file has.",
        ),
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
@no_sandbox_option
def compare_command(agents: tuple[str, ...], no_sandbox: bool, **options: Any) -> None:
    """Rank agents on the same games.

    Give a folder or a zip to compare all the agents in it. Each agent there is one file or one subfolder, and
    runs in isolation.
    """
    sources = Finder(note).find_agents(list(agents))
    if not no_sandbox:
        sources, isolating = with_class_isolated(sources, filter(None, [*filter(is_class, agents), options["worlds"]]))
        if remark := click.get_current_context().with_resource(isolating()):
            say(remark, "yellow", err=True)
    _score(sources, alone=False, **options)


def _score(
    sources: list[Source],
    *,
    alone: bool,
    games: int | None,
    seed: int | None,
    worlds: Path | None,
    exact: bool,
    jobs: int | None,
    fresh: bool,
    csv: Path | None,
    record: Path | None,
    summary: Path | None,
    html: Path | None,
    as_json: bool,
    **rules: Any,
) -> None:

    for flag, value in {"--games": games, "--seed": seed, "--worlds": worlds, "--csv": csv, "--record": record}.items():
        if exact and value is not None:
            raise click.UsageError(f"--exact covers every world at once, so it does not go with {flag}.")
    if worlds and games:
        raise click.UsageError("--worlds plays each of its worlds once, so it does not go with --games.")
    files = world_files(worlds)
    setup = choose_setup(rules, sources, files, seed, games or 1000)
    csv_file, summary_file = (OutFile(path, ENCODING) if path else None for path in (csv, summary))
    html_file = OutFile(html) if html else None
    record_file, recorder = _recording(record, setup, fresh, for_report=bool(html)) if record else (None, None)
    run, jobs = setup.run(exact, fresh, recorder), job_count(jobs)

    try:
        is_interrupted = _play(run, jobs)
    finally:
        if record_file:
            record_file.close(run.is_partial)
    standings = Standings(run, setup)
    result, leader = standings.result, standings.result.agents[0]
    warn(warning for each in result.agents for warning in each.warnings if each.repeatable is not False or as_json)
    if run.stop_error and not leader.games and not isinstance(run.stop_error, Unavailable):
        raise run.stop_error
    if as_json:
        standings.say_json(alone)
    elif leader.games or run.is_partial or not alone:
        standings.say()
    if alone and not (leader.games or run.is_partial):
        raise WumpusError(leader.error)

    def write_report(file: TextIO) -> None:
        from wumpus.playing.report import Examples, find_example_games
        from wumpus.web.pages import report_page

        nonlocal is_interrupted
        try:
            examples = Examples() if run.is_partial and not recorder else find_example_games(run, result, jobs)
        except KeyboardInterrupt:
            examples, is_interrupted = Examples(), True
        file.write(report_page(run, result, examples, partial(replay_command, setup)))

    failures = [str(run.stop_error)] if run.stop_error else []
    if isinstance(run.stop_error, Unavailable):
        goes_on = "Run the same command again to go on." if record and fresh else "With --record, a batch can go on."
        failures.append(f"That game has no score. {goes_on}")
    if record_file and record_file.failure:
        failures.append(record_file.failure)
    for out, write in (
        (csv_file, partial(write_games, run.tallies, result.agents)),
        (summary_file, partial(write_summary, sources, result.agents)),
        (html_file, write_report),
    ):
        try:
            if out and (leader.games or not run.is_partial):
                with out.writing(run.is_partial) as file:
                    write(file)
        except WumpusError as error:  # If one file cannot be written, the other files still are.
            failures.append(str(error))
    if failures:
        raise WumpusError("\n".join(failures))
    if is_interrupted:
        raise click.exceptions.Exit(INTERRUPTED)
    if not leader.games:
        raise WumpusError(run.setup_error or "None of the agents could be scored.")


def _recording(path: Path, setup: Setup, fresh: bool, for_report: bool) -> tuple["RecordFile", Recorder]:
    from tempfile import TemporaryFile

    from wumpus.cli.record_file import RecordFile

    file = RecordFile(path, setup, fresh)
    store = click.get_current_context().with_resource(TemporaryFile()) if for_report else None  # noqa: SIM115
    return file, Recorder(file.write, file.earlier, store)


def _play(run: Run, jobs: int) -> bool:
    """Play the run, and return whether Ctrl-C interrupted it."""

    try:
        with progress_bar("Playing") as show_progress:
            run.play(jobs, lambda: show_progress(run.progress()))
    except KeyboardInterrupt:
        return True
    return False
