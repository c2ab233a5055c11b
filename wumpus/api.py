"""The library: what the commands do, as functions, and a game to step by hand. The caller never starts Prolog."""

import os
import random
import warnings
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from wumpus.errors import WumpusError
from wumpus.formats.rules_file import load_rules
from wumpus.game.dealing import plain_seed
from wumpus.game.rules import PublicRules
from wumpus.game.vocabulary import PERCEPTS, Outcome, Percept
from wumpus.game.world import World
from wumpus.grading.class_folder import Finder, is_class
from wumpus.grading.outputs import check_outputs
from wumpus.host.languages import AgentLike, find_agent
from wumpus.host.source import Source
from wumpus.host.threads import job_count
from wumpus.host.worker import Worker
from wumpus.playing.game_list import GameList, NamedGame
from wumpus.playing.game_odds import GameOdds
from wumpus.playing.recording import GameByHand, GameResult, Recording, record
from wumpus.playing.replaying import diagnosed, play_again
from wumpus.playing.report import find_example_games
from wumpus.playing.results import Comparison, Evaluation
from wumpus.playing.run import Run
from wumpus.playing.setup import RulesLike, Setup, WorldLike, set_up, with_class_isolated, world_files
from wumpus.tutor import check as checking
from wumpus.tutor import verify as verifying
from wumpus.tutor.claims import CLAIMS, TOLERANCE, Verification
from wumpus.tutor.findings import Finding
from wumpus.tutor.why import Explanation, explain, step_number
from wumpus.wording import shell_line


class Game:
    """A game in `world`, or else in the world that `seed` deals. If neither is given, the seed is random.

    >>> game = Game(seed=7, rules="aima")
    >>> while game.outcome is None:
    ...     reward = game.step("climb")
    """

    def __init__(
        self, *, world: WorldLike | None = None, seed: int | None = None, rules: RulesLike | None = None
    ) -> None:
        seed = random.SystemRandom().randrange(1_000_000) if seed is None and world is None else seed
        self._games: GameList = set_up([], rules, world_files(world), plain_seed(seed)).one_game()
        self._played = GameByHand(self._games.deal(0))
        self._odds = GameOdds(self._played.deal, self._played.last)

    @property
    def percepts(self) -> tuple[Percept, ...]:
        return PERCEPTS[self._played.game.senses]

    @property
    def game_rules(self) -> PublicRules:
        return self._played.deal.public

    @property
    def score(self) -> int:
        return self._played.game.score

    @property
    def outcome(self) -> Outcome | None:
        return self._played.game.outcome

    @property
    def result(self) -> GameResult | None:
        """The result of the game. It is None until the game has ended, because a result reveals the world."""
        if not self.outcome:
            return None
        recording, heading = self._played.recording, self._games.heading

        def page() -> str:
            from wumpus.web.pages import replay_page

            return replay_page(None, NamedGame(recording.deal), recording, heading)

        return recording.result._with_page(page)

    def step(self, action: str) -> int:
        """Carry out an action, and return its reward. The rewards of a game add up to the score."""
        before = self.score
        self._played.step(action)
        self._odds.observe(self._played.last)
        return self.score - before

    def odds(self) -> list[dict[str, Any]] | None:
        """For each frontier `square`, the chances of a `pit`, a living `wumpus` and `death`, from the percepts so far.

        The chances are exact. If they cannot be worked out exactly, the result is None.
        """
        return self._odds.entries()

    def _repr_html_(self) -> str | None:
        result = self.result
        return result._repr_html_() if result else None


_Isolating = Callable[[], AbstractContextManager[str | None]]


def deal(seed: int, *, rules: RulesLike = "projog") -> World:
    """The world that this seed gives under these rules."""
    return GameList(load_rules(rules), plain_seed(seed)).deal(0).world


def play(
    agent: AgentLike = "careful",
    *,
    world: WorldLike | None = None,
    seed: int | None = None,
    rules: RulesLike | None = None,
) -> GameResult:
    """Play one game in `world` (a `World` or a file), or else in the world that `seed` deals.

    `agent` is the name of a bundled agent, a file, or a `wumpus.Agent` object, in which case a copy of the object
    plays. `rules` is a preset, a rules file or a `Rules` object. The default is `projog`, or `aima` for a course's
    agent or world.
    """
    source, game_list, recording = _played(agent, world, seed, rules)

    def page() -> str:
        from wumpus.web.pages import replay_page

        with Worker(source, game_list.rules.time_limit) as worker:
            again = play_again(worker, game_list.named(0), recording, facts=True)
        shown = replace(again, fault=recording.fault) if again else recording
        return replay_page(source, game_list.named(0), shown, game_list.heading)

    return recording.result._with_page(page)


def why(
    agent: AgentLike = "careful",
    goal: str | None = None,
    *,
    step: int | None = None,
    world: WorldLike | None = None,
    seed: int | None = None,
    rules: RulesLike | None = None,
) -> Explanation:
    """Return the proof of the decision at `step`, which is the last step by default.

    With a `goal`, return the answers to that goal just after the step instead.
    """
    source, _, recording = _played(agent, world, seed, rules)
    return explain(source, NamedGame(recording.deal), recording.answers[: step_number(recording, step)], goal)


def check(agent: AgentLike, *, seed: int = 0, rules: RulesLike | None = None) -> list[Finding]:
    """Find an agent's mistakes, and return them worst first. This takes about ten seconds."""
    source, report = find_agent(agent), checking.Report()
    checking.check(source, set_up([source], rules, (), plain_seed(seed), checking.GAMES).game_list, report)
    _warn(filter(None, [*report.warnings, report.too_few_games]))
    return list(report.findings)


def verify(
    agent: AgentLike,
    *,
    safe: str | None = None,
    pit: str | None = None,
    wumpus: str | None = None,
    pit_chance: str | None = None,
    death_chance: str | None = None,
    tolerance: float = TOLERANCE,
    games: int = verifying.GAMES,
    seed: int = 0,
    rules: RulesLike | None = None,
) -> Verification:
    """Test whether the agent's claims follow from its percepts.

    If no goal is given, those that the agent defines under the names `safe`, `pit` and `wumpus` are tested.
    """
    source = find_agent(agent)
    given = zip(CLAIMS, (safe, pit, wumpus, pit_chance, death_chance), strict=True)
    goals = {claim: goal for claim, goal in given if goal is not None}
    game_list = set_up([source], rules, (), plain_seed(seed), games).game_list

    def command(subcommand: str, arguments: list[str]) -> str | None:
        return shell_line("wumpus", subcommand, source.spec, *arguments) if source.spec else None

    with Worker(source, game_list.rules.time_limit) as worker:
        found = verifying.verify(worker, game_list, goals, command, tolerance)
    _warn(worker.warnings)
    return found


def save(result: GameResult | Evaluation | Comparison, path: str | os.PathLike[str]) -> None:
    """Write a game's replay, or the report of an evaluation or a comparison, as one page that works offline."""
    if isinstance(result, Game):
        raise WumpusError("To save a `Game`, play it to its end, and then pass `game.result`.")
    if not (build_page := getattr(result, "_build_page", None)):
        raise WumpusError("`save` needs the original result of `play`, `Game`, `evaluate` or `compare`, not a copy.")
    try:
        check_outputs([Path(path)])
        Path(path).write_text(build_page(), "utf-8", "replace")
    except OSError as error:
        raise WumpusError(f"{path}: cannot write this file: {error.strerror}.") from None


def evaluate(
    agent: AgentLike = "careful",
    *,
    games: int = 1000,
    seed: int | None = None,
    worlds: WorldLike | Iterable[WorldLike] | None = None,
    exact: bool = False,
    rules: RulesLike | None = None,
    jobs: int | None = None,
    fresh: bool = True,
) -> Evaluation:
    """Score an agent over many games.

    The agent plays `games` dealt worlds, or one game in each of `worlds`, or, with `exact`, one game in every possible
    world. `jobs` is the number of worker processes, by default one for each core. Each game starts from the
    agent as it was just after loading. For an agent that learns, `fresh=False` plays all games in order in one process.
    """
    [result] = _compared(
        set_up([find_agent(agent)], rules, world_files(worlds), plain_seed(seed), games), exact, jobs, fresh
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
    fresh: bool = True,
    no_sandbox: bool = False,
) -> Comparison:
    """Score several agents on the same games, which are chosen as for `evaluate`.

    A folder stands for all the agents in it, which are isolated unless `no_sandbox` is true. An agent that does not
    load is ranked last, and its `error` says why.
    """
    named = [agents] if isinstance(agents, str | os.PathLike) else list(agents)
    sources = Finder(lambda note: _warn([note])).find_agents(named)
    if not sources:
        raise WumpusError("There are no agents to compare.")
    isolating: _Isolating = nullcontext
    if not no_sandbox:
        classes = [each for each in named if isinstance(each, str | os.PathLike) and is_class(each)]
        sources, isolating = with_class_isolated(sources, classes)
    with isolating() as remark:
        _warn(filter(None, [remark]))
        setup = set_up(sources, rules, world_files(worlds), plain_seed(seed), games)
        return _compared(setup, exact, jobs, fresh, isolating)


def _played(
    agent: AgentLike, world: WorldLike | None, seed: int | None, rules: RulesLike | None
) -> tuple[Source, GameList, Recording]:
    source = find_agent(agent)
    setup = set_up([source], rules, world_files(world), plain_seed(seed))
    with Worker(source, setup.game_list.rules.time_limit) as worker:
        recording = record(worker, setup.one_game().deal(0))
    _warn(setup.warnings + worker.warnings)
    return source, setup.game_list, diagnosed(source, NamedGame(recording.deal), recording)


def _compared(
    setup: Setup, exact: bool, jobs: int | None, fresh: bool, isolating: _Isolating = nullcontext
) -> Comparison:
    run = setup.run(exact, fresh is not False)
    run.play(job_count(jobs))
    result = run.comparison()
    if run.stop_error and not result.agents[0].games:
        raise run.stop_error
    _warn(setup.warnings + ([str(run.stop_error)] if run.is_partial else []))
    _warn(warning for each in result.agents for warning in each.warnings)
    for each in result.agents:
        each._with_page(partial(_report, run, isolating, Comparison([replace(each)], [])))
    return result._with_page(partial(_report, run, isolating, replace(result)))


def _report(run: Run, isolating: _Isolating, result: Comparison) -> str:
    from wumpus.web.pages import report_page

    with isolating():
        return report_page(run, result, find_example_games(run, result, job_count(None)))


def _warn(messages: Iterable[str]) -> None:
    for message in messages:
        warnings.warn(message, stacklevel=3)
