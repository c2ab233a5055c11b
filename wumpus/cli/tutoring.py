"""The commands that judge one agent: `check`, `verify`, `why`, `debug` and `review`, and `solve` for the best play."""

from dataclasses import asdict
from functools import partial
from typing import Any

import click

from wumpus.cli.options import (
    SEED,
    choose_game,
    choose_setup,
    command_line,
    game_options,
    jobs_option,
    json_option,
    replay_command,
    rules_options,
)
from wumpus.cli.terminal import INTERRUPTED, draw, draw_cells, say, say_json, say_whole, solved, warn
from wumpus.game.rules import PRESETS
from wumpus.host.languages import find_agent
from wumpus.host.source import Source
from wumpus.host.threads import job_count
from wumpus.host.worker import Worker
from wumpus.playing.game_list import MAX_GAMES, NamedGame
from wumpus.playing.setup import Setup
from wumpus.solver.problem import problem_of_rules
from wumpus.tutor.asking import explain_in, situation_of
from wumpus.tutor.check import GAMES, Report, check
from wumpus.tutor.claims import CHANCES, CLAIMS, TOLERANCE, ClaimResult, Example, Verification, in_words
from wumpus.tutor.findings import Finding
from wumpus.tutor.judge import Kind
from wumpus.tutor.verify import GAMES as VERIFIED_GAMES
from wumpus.tutor.verify import verify
from wumpus.tutor.why import DEPTH, explain, explanation_lines, step_number
from wumpus.wording import counted, percent, points


@click.command("check", epilog="Example: wumpus check mine.pl --rules aima")
@click.argument("agent")
@click.option("--seed", type=SEED, default=0, metavar="N", help="The first game's seed. Default: 0.")
@json_option
@rules_options
def check_command(agent: str, seed: int, as_json: bool, **rules: Any) -> None:
    """Find an agent's mistakes, and show each in a small world.

    The check takes a few seconds on an idle machine. The exit status is 1 if it finds a mistake.
    """
    source = find_agent(agent)
    setup = choose_setup(rules, [source], seed=seed, games=GAMES)
    report, partial = Report(), False
    try:
        check(source, setup.game_list, report)
    except KeyboardInterrupt:
        partial = True
    warn(report.warnings)
    if as_json:
        findings = [
            {
                "kind": finding.kind,
                "message": finding.message,
                "map": finding.world and finding.world.map,
                "command": _command(finding, source, setup),
            }
            for finding in report.findings
        ]
        counts = {"games": report.games, "unlucky_games": report.unlucky, "partial": partial}
        counts |= {"conclusive": not report.too_few_games}
        say_json({"agent": source.name, "rules": setup.game_list.rules.name, **counts, "findings": findings})
    else:
        _say_report(report, source, setup, partial)
    raise click.exceptions.Exit(INTERRUPTED if partial else int(bool(report.findings)))


def _command(finding: Finding, source: Source, setup: Setup) -> str | None:
    return replay_command(setup, source, finding.game) if finding.game else None


def _say_report(report: Report, source: Source, setup: Setup, partial: bool) -> None:
    games = counted(report.games, "game")
    cut = "Partial: interrupted. " if partial else ""
    say(f"{cut}Checked {source.name} in {games}; {setup.game_list.rules_in_words}", bold=True)
    for number, finding in enumerate(report.findings, 1):
        how_often = f", in {finding.games:,} of {games}" if finding.games else ""
        say(f"\n{number}. {finding.kind}{how_often}", "red", bold=True)
        say(f"   {finding.message}")
        if finding.game:
            say()
            draw(finding.game.deal, "     ")
        if command := _command(finding, source, setup):
            say_whole(f"\n   See it again: {command}")
    say()
    has_died = report.rash or report.findings.of_kind(Kind.AVOIDABLE_DEATH)
    if has_died and setup.has_default_rules and not setup.game_list.rules.home_in_corner:
        say(
            "Under the default rules, a game starts on any square, facing north. "
            "For the textbook's start at (1, 1), facing east, add --rules aima."
        )
    if report.unlucky:
        say(f"The agent lost {counted(report.unlucky, 'fair gamble')}. That is bad luck, not a mistake.")
    if report.rash:
        say(
            f"The agent died in {counted(report.rash, 'unwise gamble')}: "
            "another step was less risky, or the gold was not worth the risk."
        )
    if report.findings:
        say(f"{counted(len(report.findings), 'finding')}, worst first.")
    if report.too_few_games:
        say(report.too_few_games, "yellow")
    elif not report.findings:
        say("No mistakes found.", "green")


@click.command("verify", epilog="Example: wumpus verify mine.pl --safe 'ok(X, Y)'")
@click.argument("agent")
@click.option(
    "--safe", metavar="GOAL", help="The Prolog goal, or the Python method, that claims that the square X, Y is safe."
)
@click.option("--pit", metavar="GOAL", help="The goal or method that claims that the square has a pit.")
@click.option("--wumpus", metavar="GOAL", help="The goal or method that claims that the square has a wumpus.")
@click.option("--pit-chance", metavar="GOAL", help="The goal that gives P, the chance of a pit on X, Y, or a method.")
@click.option(
    "--death-chance", metavar="GOAL", help="The goal or method that gives the chance that a step there kills."
)
@click.option(
    "--tolerance",
    type=float,
    default=TOLERANCE,
    metavar="P",
    help=f"How far off a chance may be. Default: {TOLERANCE}.",
)
@click.option(
    "--games",
    type=int,
    default=VERIFIED_GAMES,
    metavar="N",
    help=f"How many caves to sample or play. Default: {VERIFIED_GAMES}.",
)
@click.option("--seed", type=SEED, default=0, metavar="N", help="The first cave's seed. Default: 0.")
@json_option
@rules_options
def verify_command(agent: str, tolerance: float, games: int, seed: int, as_json: bool, **options: Any) -> None:
    """Test whether an agent's conclusions hold in every cave.

    The exit status is 1 unless every claim is sound.
    """
    goals = {claim: goal for claim in CLAIMS if (goal := options.pop(claim)) is not None}
    source = find_agent(agent)
    setup = choose_setup(options, [source], seed=seed, games=games)
    with Worker(source, setup.game_list.rules.time_limit) as worker:
        found = verify(worker, setup.game_list, goals, partial(command_line, source), tolerance)
    warn(worker.warnings)
    if as_json:
        say_json(asdict(found))
    else:
        which = "every situation" if found.exhaustive else "some situations, not all"
        say(f"Verified {source.name} in {which}; {setup.game_list.rules_in_words}", bold=True)
        is_variant = PRESETS.get(found.rules, setup.game_list.rules) != setup.game_list.rules
        for claim in found.claims:
            _say_claim(claim, found, f"this variant of {found.rules}" if is_variant else found.rules)
    raise click.exceptions.Exit(int(not all(claim.sound for claim in found.claims)))


def _say_claim(claim: ClaimResult, found: Verification, rules: str) -> None:
    if claim.sound is None:
        say(f"\n{claim.goal} has no verdict.", "yellow", bold=True)
    elif claim.sound:
        complete = "" if claim.completeness is None else f", and {percent(claim.completeness)} complete"
        asked = counted(claim.situations, "situation")
        asked = f"all {asked}" if found.exhaustive else f"the {asked} that it was asked in"
        say(f"\n{claim.goal} is sound under {rules} in {asked}{complete}.", "green", bold=True)
    else:
        say(f"\n{claim.goal} is unsound under {rules}.", "red", bold=True)
    if claim.wrong:
        _say_example(claim.wrong, with_cave=claim.claim not in CHANCES)
    elif claim.missed:
        _say_example(claim.missed, with_cave=False)
    if claim.error:
        message, *command = claim.error.split("\n")
        say(f"\n{message}")
        for line in command:
            say_whole(line)
    say(f"\n{claim.coverage}")


def _say_example(example: Example, with_cave: bool) -> None:
    say(f"\n{example.message}\n")
    if with_cave:
        draw_cells([row.split() for row in example.map], "  ", example.corner)
        say()
    if example.models:
        say_whole("".join(f"  {line}\n" for line in example.models))
    for line in example.proof:
        say_whole(line)
    if example.command:
        say_whole(("\n" if example.proof else "") + f"See it again: {example.command}")


_step_option = click.option(
    "--step", type=int, metavar="N", help="The step, as numbered by `wumpus run`. Default: the last step."
)


@click.command("why", epilog="Example: wumpus why mine.pl 'safe([1,3])' --seed 7 --step 5")
@click.argument("agent", default="careful")
@click.argument("goal", required=False)
@_step_option
@click.option(
    "--depth",
    type=click.IntRange(1),
    default=DEPTH,
    metavar="N",
    help=f"How many levels of the proof to show. Default: {DEPTH}.",
)
@click.option(
    "--visited", metavar="SQUARES", help="Ask a file of rules as if the agent had visited these squares: 1,1/2,1"
)
@game_options
@json_option
@rules_options
def why_command(
    goal: str | None, step: int | None, depth: int, visited: str | None, as_json: bool, **options: Any
) -> None:
    """Show the proof of a Prolog agent's decision.

    With a GOAL, show the goal's answers just after that decision, each with its proof. If the goal has no answers,
    show why.
    """
    if visited is not None and (goal is None or step is not None):
        raise click.UsageError("--visited needs a GOAL to ask, and does not go with --step.")
    game = choose_game(**options)
    deal, heading = game.named.deal, ""
    if goal is not None and visited is not None:
        situation = situation_of(deal, visited)
        found, heading = explain_in(game.source, deal, situation, goal), in_words(situation)
    else:
        recording = game.record()
        found = explain(game.source, game.named, recording.answers[: step_number(recording, step)], goal)
    if as_json:
        say_json(asdict(found) | {"seed": deal.seed})
    else:
        say(game.title, bold=True)
        if heading:
            say(f"{heading}\n")
        say("\n".join(explanation_lines(found, depth)).rstrip())


@click.command("debug", epilog="Example: wumpus debug mine.pl --seed 7 --step 5")
@click.argument("agent", default="careful")
@_step_option
@game_options
@rules_options
def debug_command(step: int | None, **options: Any) -> None:
    """Open SWI-Prolog's toplevel, or pdb, just before a step."""
    from wumpus.tutor.debugger import debug

    game = choose_game(**options)
    step = step_number(game.record(quietly=True), step)
    say(game.title, bold=True)
    debug(game.source, game.named, step)


@click.command("solve", epilog="Example: wumpus solve --size 3x3 --pits 0.1")
@json_option
@rules_options
def solve_command(as_json: bool, **rules: Any) -> None:
    """Work out the best possible mean score.

    The rules are aima by default. The solution is cached, so later commands do not solve the game again.
    """
    games = choose_setup(rules, [], for_solver=True).game_list
    optimum = solved(problem_of_rules(games.rules)).optimum()
    if as_json:
        say_json({"rules": games.rules.name, "optimum": optimum})
    else:
        say(f"The optimum is {optimum:z.3f} points a game; {games.rules_in_words}.")


@click.command("review", epilog="Example: wumpus review mine.pl --games 2000")
@click.argument("agent", default="careful")
@click.option("--games", type=click.IntRange(1, MAX_GAMES), metavar="N", help="How many games. Default: 1000.")
@click.option("--seed", type=SEED, metavar="N", help="The first game's seed. Default: 0.")
@click.option("--exact", is_flag=True, help="Review every possible world. The agent must not use randomness.")
@jobs_option
@json_option
@rules_options
def review_command(
    agent: str, games: int | None, seed: int | None, exact: bool, jobs: int | None, as_json: bool, **rules: Any
) -> None:
    """Show where an agent loses points, compared with the best play.

    The rules are aima by default.
    """
    from wumpus.cli.standings import progress_bar
    from wumpus.tutor.review import FEWEST_GAMES, Losses, all_games, sampled_games

    if exact and (games or seed is not None):
        raise click.UsageError("--exact covers every world at once, so it does not go with --games or --seed.")
    source = find_agent(agent)
    setup = choose_setup(rules, [source], (), seed, games or 1000, for_solver=True)
    game_list = setup.game_list
    losses, is_partial = Losses(solved(problem_of_rules(game_list.rules))), False
    try:
        with progress_bar("Reviewing") as show:
            played = (
                all_games(source, game_list, job_count(jobs), show) if exact else sampled_games(source, game_list, show)
            )
            for game in played:
                losses.add(game)
    except KeyboardInterrupt:
        if exact or not losses.totals:
            raise
        is_partial = True

    optimum, kinds = losses.solution.optimum(), losses.kinds
    mean = sum(kinds.values())
    ci95 = (mean, mean) if exact else losses.interval(game_list)
    examples = [
        {
            "kind": kind,
            "loss": each.loss,
            "message": each.message,
            "command": replay_command(setup, source, NamedGame(each.game.deal), "--review"),
        }
        for kind in kinds
        if (each := losses.examples.get(kind))
    ]
    if as_json:
        figures = {"optimum": optimum, "mean_loss": mean, "ci95": ci95, "kinds": kinds, "examples": examples}
        count = None if exact else len(losses.totals)
        say_json({"agent": source.name, "games": count, "exact": exact, "partial": is_partial, **figures})
    else:
        over = "every world" if exact else f"{counted(len(losses.totals), 'game')} from {game_list.origin}"
        cut = "Partial: interrupted. " if is_partial else ""
        say(f"{cut}{source.name}, over {over}; {game_list.rules_in_words}\n", bold=True)
        margin = f" (95%: {ci95[0]:z.1f} to {ci95[1]:z.1f})" if ci95 and not exact else ""
        loss = f"{mean:z.{3 if exact else 1}f} points a game{margin}"
        say(f"The agent loses {loss} against the optimum, {optimum:z.3f}.")
        if not ci95:
            say(
                "This estimate is rough: one rare blunder can make up most of the loss, "
                f"and an interval needs {FEWEST_GAMES} games.",
                "yellow",
            )
        for kind, example in zip(filter(losses.examples.get, kinds), examples, strict=True):
            say(f"\n{kinds[kind]:8.2f}  a game: {kind.replace('_', ' ')}", bold=True)
            say(f"{'':10}The worst plan lost {points(losses.examples[kind].loss)}, at {example['message']}")
            say_whole(f"{'':10}{example['command']}")
    if is_partial:
        raise click.exceptions.Exit(INTERRUPTED)
