"""The jobs of the commands, as functions. Agents play in worker processes, so Prolog never starts in this one."""

import os
import warnings
from collections.abc import Iterable
from pathlib import Path

from wumpus.agents.folders import find_agents
from wumpus.agents.source import AgentLike, Source, find_agent
from wumpus.arena.contest import Contest, default_rules
from wumpus.arena.records import GameResult, record
from wumpus.arena.results import Comparison, Evaluation
from wumpus.arena.series import Series
from wumpus.arena.worker import Worker
from wumpus.cave.dealing import Dealer, check_seed
from wumpus.cave.grid_format import inline
from wumpus.cave.rules import Rules
from wumpus.cave.settings import load_rules
from wumpus.cave.world import World
from wumpus.cave.world_file import WorldFile, dropped_pits_warning, parse_world, read_world_files
from wumpus.errors import WumpusError

RulesLike = str | os.PathLike[str] | Rules
WorldLike = str | os.PathLike[str] | World


def deal(seed: int, *, rules: RulesLike = "projog") -> World:
    """The world that this seed gives under these rules."""
    return Dealer(load_rules(rules)).deal(check_seed(seed)).world


def play(
    agent: AgentLike = "careful", *, world: WorldLike | None = None, seed: int = 0, rules: RulesLike | None = None
) -> GameResult:
    """One game, in `world` (a `World` or a file), or else in the world that `seed` deals.

    `agent` is a bundled name, a file, or a `wumpus.Agent`, of which a copy plays.
    `rules` is a preset, a rules file or `Rules`: by default `projog`, or `aima` for a course's agent or world.
    """
    source = find_agent(agent)
    series = _series([source], rules, seed, 1, world)
    if series.games > 1:
        raise WumpusError(f"{world}: this is a folder. `play` takes one world, and `evaluate` many.")
    with Worker(source, series.rules.time_limit) as worker:
        result = record(worker, series.deal(0)).result
    _warn(worker.warnings)
    return result


def evaluate(
    agent: AgentLike = "careful",
    *,
    games: int = 1000,
    seed: int = 0,
    worlds: WorldLike | Iterable[WorldLike] | None = None,
    exact: bool = False,
    rules: RulesLike | None = None,
    jobs: int | None = None,
) -> Evaluation:
    """Many games: `games` dealt ones, or one in each of `worlds`, or with `exact` one in every world.

    `jobs` is the number of worker processes: by default, one a core.
    """
    [result] = _contest([find_agent(agent)], rules, seed, games, worlds, exact, jobs).agents
    if not result.games:
        raise WumpusError(result.error)
    return result


def compare(
    agents: Iterable[AgentLike],
    *,
    games: int = 1000,
    seed: int = 0,
    worlds: WorldLike | Iterable[WorldLike] | None = None,
    exact: bool = False,
    rules: RulesLike | None = None,
    jobs: int | None = None,
) -> Comparison:
    """The same games for each agent, chosen as for `evaluate`. A folder stands for the agents in it.

    An agent that does not load comes last, with its `error`.
    """
    sources = find_agents([agents] if isinstance(agents, str | os.PathLike) else list(agents))
    if not sources:
        raise WumpusError("There are no agents to compare.")
    return _contest(sources, rules, seed, games, worlds, exact, jobs)


def _contest(
    sources: list[Source],
    rules: RulesLike | None,
    seed: int,
    games: int,
    worlds: WorldLike | Iterable[WorldLike] | None,
    exact: bool,
    jobs: int | None,
) -> Comparison:
    contest = Contest(sources, _series(sources, rules, seed, games, worlds), exact)
    contest.play(jobs)
    _warn(contest.warnings())
    return contest.comparison()


def _series(
    sources: list[Source],
    rules: RulesLike | None,
    seed: int,
    games: int,
    worlds: WorldLike | Iterable[WorldLike] | None,
) -> Series:
    files: list[WorldFile] = []
    for world in [worlds] if isinstance(worlds, str | os.PathLike | World) else worlds or []:
        if isinstance(world, World):
            files.append(WorldFile(f"world {len(files) + 1}", _checked(world)))
        else:
            files += read_world_files(Path(world))
    if worlds is not None and not files:
        raise WumpusError("There are no worlds to play.")
    _warn(filter(None, [dropped_pits_warning(files)]))
    chosen = load_rules(default_rules(sources, files)[0] if rules is None else rules)
    return Series(chosen, seed, len(files) or games, tuple(files))


def _checked(world: World) -> World:
    """A `World` may have been built by hand. It is valid if a world file can say the same."""
    try:
        if (twin := parse_world(inline(world))) == world:
            return twin
    except (IndexError, TypeError, ValueError):
        pass
    raise WumpusError(f"Not a valid world; is something off the board? {world!r}")


def _warn(messages: Iterable[str]) -> None:
    for message in messages:
        warnings.warn(message, stacklevel=3)
