"""`wumpus eval` and `wumpus compare`."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

import click

from wumpus.agents.folders import find_agents
from wumpus.agents.source import Source, find_agent
from wumpus.arena.batch import Batch
from wumpus.arena.contest import Contest
from wumpus.arena.crew import MAX_JOBS
from wumpus.arena.results import Comparison, Evaluation, verdicts
from wumpus.arena.series import MAX_GAMES, Series
from wumpus.cave.grid_format import inline
from wumpus.cave.world_file import read_world_files
from wumpus.cli import spreadsheets
from wumpus.cli.options import PATH, SEED, Command, Setting, choose_setting, describe, json_option, rules_options, with_options
from wumpus.cli.outfiles import OutFile, finish_all, refuse_overlap
from wumpus.cli.terminal import one_line, say, say_json, warn
from wumpus.errors import WumpusError
from wumpus.text import counted, shorten

INTERRUPTED = 130
_FEW_AGENTS = 8  # a longer list gets shorter notes


def _shared_options(command: Command) -> Command:
    return with_options(
        click.option("--games", type=click.IntRange(1, MAX_GAMES), metavar="N", help="How many games. Default: 1000."),
        click.option("--seed", type=SEED, metavar="N", help="The first game's seed. Default: 0."),
        click.option("--worlds", type=PATH, metavar="FILE|FOLDER", help="Play these worlds, one game each."),
        click.option("--exact", is_flag=True, help="The true mean over every world, for agents without randomness."),
        click.option("--jobs", type=click.IntRange(1, MAX_JOBS), metavar="N", help="Worker processes. Default: one a core."),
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
    from wumpus.cli.tables import progress_bar

    for flag, value in {"--games": games, "--seed": seed, "--worlds": worlds, "--csv": csv}.items():
        if exact and value is not None:
            raise click.UsageError(f"--exact covers every world at once, so it does not go with {flag}.")
    if worlds and games:
        raise click.UsageError("--worlds plays each of its worlds once, so it does not go with --games.")
    files = read_world_files(worlds) if worlds else []
    setting = choose_setting(rules, sources, files)
    contest = Contest(sources, Series(setting.rules, seed or 0, len(files) or games or 1000, tuple(files)), exact)
    refuse_overlap([csv, summary, html], [*(s.path for s in sources), *(f.name for f in files), rules["rules"]])

    with ExitStack() as stack:
        csv_file, summary_file = (p and stack.enter_context(OutFile(p, spreadsheets.ENCODING)) for p in (csv, summary))
        html_file = html and stack.enter_context(OutFile(html))
        sheet = spreadsheets.GameSheet(csv_file, contest.run.tallies) if csv_file and isinstance(contest.run, Batch) else None
        with progress_bar("Playing") as show_progress:

            def meanwhile() -> None:
                show_progress(contest.run.progress())
                if sheet:
                    sheet.catch_up()

            partial = _is_interrupted(lambda: contest.play(jobs, meanwhile))

        result = contest.comparison()
        warn(contest.warnings())
        commands = _fault_commands(contest, setting)
        nobody_played = not partial and not result.agents[0].games
        if as_json:
            _say_json(contest, result, commands, alone, partial)
        elif not (alone and nobody_played):
            _say_results(contest, result, commands, partial)
        if alone and nobody_played:
            raise WumpusError(result.agents[0].error)

        if sheet:
            sheet.catch_up(at_end=True)
        if summary_file:
            spreadsheets.write_summary(summary_file, result.agents)
        if html_file:
            from wumpus.arena.contrasts import Contrast, find_contrasts
            from wumpus.web.pages import report_page

            contrasts: list[Contrast] = []
            partial = partial or _is_interrupted(lambda: contrasts.extend(find_contrasts(contest, result, jobs)))
            html_file.write(report_page(result, _heading(contest, result, partial), contrasts))
        if any(each.games for each in result.agents) or not partial:
            finish_all([csv_file, summary_file, html_file])
    if partial:
        raise click.exceptions.Exit(INTERRUPTED)
    if nobody_played:
        raise WumpusError(contest.run.setup_error or "None of the agents could be scored.")


def _is_interrupted(work: Callable[[], None]) -> bool:
    try:
        work()
    except KeyboardInterrupt:
        return True
    return False


def _fault_commands(contest: Contest, setting: Setting) -> dict[str, str]:
    """For each agent with a fault, the command that repeats its first."""
    series, run = contest.series, contest.run
    if not isinstance(run, Batch):
        faulty = [source for source in contest.sources if source.name in run.faulty_worlds]
        return {s.name: setting.command(s, "--map", inline(run.faulty_worlds[s.name])) for s in faulty}
    commands = {}
    for tally in run.tallies:
        if (game := tally.first_fault) is not None:
            world = ["--world", series.worlds[game].name] if series.worlds else []
            commands[tally.source.name] = setting.command(tally.source, *world, "--seed", series.seed + game)
    return commands


def _say_json(contest: Contest, result: Comparison, commands: dict[str, str], alone: bool, partial: bool) -> None:
    def form(evaluation: Evaluation) -> dict[str, object]:
        values = {field.name: getattr(evaluation, field.name) for field in fields(evaluation) if field.name != "scores"}
        return values | {"command": commands.get(evaluation.agent)}

    exact = result.agents[0].exact
    common = {"rules": contest.series.rules.name, "seed": None if exact else contest.series.seed, "partial": partial}
    if alone:
        say_json(form(result.agents[0]) | common)
    else:
        say_json({"agents": list(map(form, result.agents)), "pairs": list(map(asdict, result.pairs)), **common})


def _heading(contest: Contest, result: Comparison, partial: bool) -> str:
    series, rules, most = contest.series, describe(contest.series.rules), max(each.games for each in result.agents)
    if result.agents[0].exact:
        return f"{'Partial: interrupted. ' * partial}Exact, over {f'all {most:,} worlds' if most else 'every world'}; {rules}"
    games = counted(series.games, "game")
    if partial:
        least = min(each.games for each in result.agents)
        games = f"Partial: interrupted after {f'{least:,} to ' * (least < most)}{most:,} of {games}"
    return f"{games} from {'world files' if series.worlds else f'seed {series.seed}'}; {rules}"


def _say_results(contest: Contest, result: Comparison, commands: dict[str, str], partial: bool) -> None:
    from wumpus.cli.tables import print_table

    say(_heading(contest, result, partial), bold=True)
    say()
    print_table(result.agents)
    if best := result.agents[0].optimum:
        say(f"\nThe gap is to the optimum, {best}: no agent's true mean is higher.")
    for each in result.agents:
        if each.error:
            many = len(result.agents) > _FEW_AGENTS
            error = shorten(one_line(each.error), 300) if many else each.error
            say(("" if many else "\n") + (error if error.startswith(each.agent) else f"{each.agent}: {error}"), "red")
            if each.agent in commands:
                say(f"{'  ' * many}See it again: {commands[each.agent]}")
    if sentences := verdicts(result):
        say("\n" + "\n".join(sentences))
