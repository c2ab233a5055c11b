"""`wumpus solve` and `wumpus review`."""

from typing import Any

import click

from wumpus.cli.options import SEED, choose_setting, jobs_option, json_option, rules_options
from wumpus.cli.terminal import INTERRUPTED, say, say_json, say_whole, solved
from wumpus.game.named_game import NamedGame
from wumpus.host.languages import find_agent
from wumpus.host.threads import job_count
from wumpus.playing.game_list import MAX_GAMES
from wumpus.solver.problem import problem_of_rules
from wumpus.wording import counted


@click.command("solve", epilog="Example: wumpus solve --size 3x3 --pits 0.1")
@json_option
@rules_options
def solve_command(as_json: bool, **rules: Any) -> None:
    """Work out the best possible mean score.

    The rules are aima by default. The solution is cached, so later commands do not solve the game again.
    """
    games = choose_setting(rules | {"rules": rules["rules"] or "aima"}, []).setup.game_list
    optimum = solved(problem_of_rules(games.rules)).optimum()
    if as_json:
        say_json({"rules": games.rules.name, "optimum": optimum})
    else:
        say(f"The optimum is {optimum:z.3f} points a game; {games.setting}.")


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
    setting = choose_setting(rules | {"rules": rules["rules"] or "aima"}, [source], (), seed, games or 1000)
    game_list = setting.setup.game_list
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
            "command": setting.command(source, NamedGame(each.game.deal), "--review"),
        }
        for kind in kinds
        if (each := losses.examples.get(kind))
    ]
    if as_json:
        figures = {"optimum": optimum, "mean_loss": mean, "ci95": ci95, "kinds": kinds, "examples": examples}
        count = None if exact else len(losses.totals)
        say_json({"agent": source.name, "games": count, "exact": exact, "partial": is_partial, **figures})
    else:
        over = "every world" if exact else f"{counted(len(losses.totals), 'game')} from seed {game_list.seed}"
        cut = "Partial: interrupted. " if is_partial else ""
        say(f"{cut}{source.name}, over {over}; {game_list.setting}\n", bold=True)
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
            say(f"{'':10}The worst plan lost {example['loss']:z.1f}, at {example['message']}")
            say_whole(f"{'':10}{example['command']}")
    if is_partial:
        raise click.exceptions.Exit(INTERRUPTED)
