"""The jobs of the commands, as functions. Agents play in worker processes, so Prolog never starts in this one."""

import os
import warnings
from collections.abc import Iterable

from wumpus.agents.source import AgentLike, find_agent
from wumpus.errors import WumpusError
from wumpus.evaluation.game_list import GameList
from wumpus.evaluation.results import Comparison, Evaluation
from wumpus.evaluation.setup import RulesLike, Setup, WorldLike, set_up, world_files
from wumpus.formats.rules_file import load_rules
from wumpus.game.world import World
from wumpus.grading.class_folder import Finder
from wumpus.workers.observing import diagnosed
from wumpus.workers.recording import GameResult, record
from wumpus.workers.threads import job_count
from wumpus.workers.worker import Worker


def deal(seed: int, *, rules: RulesLike = "projog") -> World:
    """The world that this seed gives under these rules."""
    return GameList(load_rules(rules), seed).deal(0).world


def play(
    agent: AgentLike = "careful",
    *,
    world: WorldLike | None = None,
    seed: int | None = None,
    rules: RulesLike | None = None,
) -> GameResult:
    """One game, in `world` (a `World` or a file), or else in the world that `seed` deals.

    `agent` is a bundled name, a file, or a `wumpus.Agent`, of which a copy plays.
    `rules` is a preset, a rules file or `Rules`: by default `projog`, or `aima` for a course's agent or world.
    """
    source = find_agent(agent)
    _, game_list, notes, *_ = set_up([source], rules, world_files(world), seed)
    if game_list.games > 1:
        raise WumpusError(f"{world}: this is a folder. `play` takes one world, and `evaluate` many.")
    with Worker(source, game_list.rules.time_limit) as worker:
        recording = record(worker, game_list.deal(0))
    _warn(notes + worker.warnings)
    return diagnosed(source, recording).result


def evaluate(
    agent: AgentLike = "careful",
    *,
    games: int = 1000,
    seed: int | None = None,
    worlds: WorldLike | Iterable[WorldLike] | None = None,
    exact: bool = False,
    rules: RulesLike | None = None,
    jobs: int | None = None,
    fresh: bool | None = None,
) -> Evaluation:
    """Many games: `games` dealt ones, or one in each of `worlds`, or with `exact` one in every world.

    `jobs` is the number of worker processes: by default, one a core. With `fresh`, each game starts from the agent
    as it was just after loading; by default, only a course agent's does.
    """
    [result] = _compared(
        set_up([find_agent(agent)], rules, world_files(worlds), seed, games), exact, jobs, fresh
    ).agents
    if not result.games:
        raise WumpusError(result.error)
    return result


def compare(
    agents: Iterable[AgentLike],
    *,
    games: int = 1000,
    seed: int | None = None,
    worlds: WorldLike | Iterable[WorldLike] | None = None,
    exact: bool = False,
    rules: RulesLike | None = None,
    jobs: int | None = None,
    fresh: bool | None = None,
) -> Comparison:
    """The same games for each agent, chosen as for `evaluate`. A folder stands for the agents in it.

    An agent that does not load comes last, with its `error`.
    """
    sources = Finder(lambda note: _warn([note])).find_agents(
        [agents] if isinstance(agents, str | os.PathLike) else list(agents)
    )
    if not sources:
        raise WumpusError("There are no agents to compare.")
    return _compared(set_up(sources, rules, world_files(worlds), seed, games), exact, jobs, fresh)


def _compared(setup: Setup, exact: bool, jobs: int | None, fresh: bool | None) -> Comparison:
    run = setup.run(exact, fresh)
    run.play(job_count(jobs))
    result = run.comparison()
    if run.stop_error and not result.agents[0].games:
        raise run.stop_error
    _warn(setup.warnings + [str(run.stop_error)] * run.is_partial)
    _warn(warning for each in result.agents for warning in each.warnings)
    return result


def _warn(messages: Iterable[str]) -> None:
    for message in messages:
        warnings.warn(message, stacklevel=3)
