"""`wumpus check`."""

from typing import Any

import click

from wumpus.agents.lookup import find_agent
from wumpus.agents.source import Source
from wumpus.cli.options import SEED, Setting, choose_setting, json_option, rules_options
from wumpus.cli.terminal import INTERRUPTED, draw, say, say_json, say_whole, warn
from wumpus.tutor.check import GAMES, Report, check
from wumpus.tutor.judge import Kind
from wumpus.tutor.trials import Mistake
from wumpus.wording import counted


@click.command("check", epilog="Example: wumpus check mine.pl --rules aima")
@click.argument("agent")
@click.option("--seed", type=SEED, default=0, metavar="N", help="The first game's seed. Default: 0.")
@json_option
@rules_options
def check_command(agent: str, seed: int, as_json: bool, **rules: Any) -> None:
    """Find an agent's mistakes, and show each in a small world.

    The check takes about ten seconds on an idle machine. The exit status is 1 if it finds a mistake.
    """
    source = find_agent(agent)
    setting = choose_setting(rules, [source], seed=seed, games=GAMES)
    report, partial = Report(), False
    try:
        check(source, setting.setup.game_list, report)
    except KeyboardInterrupt:
        partial = True
    warn(report.warnings)
    if as_json:
        findings = [
            {
                "kind": finding.kind,
                "message": finding.message,
                "map": finding.game and finding.game.deal.world.map,
                "command": _command(finding, source, setting),
            }
            for finding in report.findings
        ]
        counts = {"games": report.games, "unlucky_games": report.unlucky, "partial": partial}
        counts |= {"conclusive": not report.too_few_games}
        say_json({"agent": source.name, "rules": setting.rules.name, **counts, "findings": findings})
    else:
        _say_report(report, source, setting, partial)
    raise click.exceptions.Exit(INTERRUPTED if partial else int(bool(report.findings)))


def _command(finding: Mistake, source: Source, setting: Setting) -> str | None:
    return setting.command(source, finding.game) if finding.game else None


def _say_report(report: Report, source: Source, setting: Setting, partial: bool) -> None:
    games = counted(report.games, "game")
    cut = "Partial: interrupted. " if partial else ""
    say(f"{cut}Checked {source.name} in {games}; {setting.setup.game_list.setting}", bold=True)
    for number, finding in enumerate(report.findings, 1):
        how_often = f", in {finding.games:,} of {games}" if finding.games else ""
        say(f"\n{number}. {finding.kind}{how_often}", "red", bold=True)
        say(f"   {finding.message}")
        if finding.game:
            say()
            draw(finding.game.deal.world, "     ")
        if command := _command(finding, source, setting):
            say_whole(f"\n   See it again: {command}")
    say()
    has_died = report.rash or any(finding.kind is Kind.AVOIDABLE_DEATH for finding in report.findings)
    if has_died and setting.has_default_rules and not setting.rules.home_in_corner:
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
