"""Turns a user's choice of rules, worlds and seeds into games and runs, for both the command line and the library."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext, suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from wumpus.errors import WumpusError
from wumpus.formats.grid import inline
from wumpus.formats.rules_file import changed, load_rules
from wumpus.formats.text_file import UnreadableFile
from wumpus.formats.world_file import (
    WorldFile,
    dropped_pits_warning,
    on_one_line,
    parse_world,
    read_world_files,
    rules_in_comment,
)
from wumpus.game.rules import PRESETS, Rules
from wumpus.game.world import World
from wumpus.host.languages import course_agents, engine_files
from wumpus.host.sandbox import Sandbox
from wumpus.host.source import BUNDLED, Source
from wumpus.inference.solvable import is_solvable
from wumpus.playing.batch import Recorder
from wumpus.playing.game_list import GameList, GivenWorld
from wumpus.playing.run import Run, SampledRun
from wumpus.solver.problem import Problem, problem_of, problem_of_rules
from wumpus.solver.solution import solution_of
from wumpus.wording import shorten

RulesLike = str | os.PathLike[str] | Rules
WorldLike = str | os.PathLike[str] | World

_DEFAULT, OF_A_COURSE = "the default", "which is from a course"


class Setup(NamedTuple):
    sources: list[Source]
    game_list: GameList
    warnings: list[str]

    @property
    def has_default_rules(self) -> bool:
        return self.game_list.chosen_by == _DEFAULT

    def one_game(self) -> GameList:
        if self.game_list.games > 1:
            raise WumpusError("You gave several worlds, but one game needs one world. Use `evaluate` to play them all.")
        return self.game_list

    def run(self, exact: bool, fresh: bool, recorder: Recorder | None = None) -> Run:
        """An exact run takes no `recorder`."""
        if exact:
            from wumpus.playing.exact import ExactRun

            return ExactRun(self.sources, self.game_list, fresh)
        return SampledRun(self.sources, self.game_list, fresh, recorder)


def _chosen(sources: list[Source], files: Sequence[WorldFile], prefers_aima: bool) -> tuple[Rules, str]:
    """The rules where the user has asked for none, and where they come from. A world file's own rules come first."""
    if files and all(file.rules for file in files):
        return PRESETS["projog"], "from the world file" + "s" * (len(files) > 1)
    named: dict[Rules, str] = {}
    for source in sources:
        with suppress(UnreadableFile):  # Loading the agent reports that.
            if source.path and not source.problem and (rules := rules_in_comment(source.text(), str(source.shown))):
                named.setdefault(rules, source.name)
    if len(named) > 1:
        games = "; ".join(f"{name} names `{on_one_line(rules)}`" for rules, name in list(named.items())[:3])
        raise WumpusError(f"The agents name different rules: {games}. Choose the rules for all of them with --rules.")
    for rules, name in named.items():
        return rules, f"from {name}"
    of_course = [file.name for file in files if file.from_course and not file.rules]
    if of_course := of_course or [source.name for source in course_agents(sources)]:
        return PRESETS["aima"], f"{_DEFAULT} for {of_course[0]}, {OF_A_COURSE}"
    if any(source.path == BUNDLED["optimal"] for source in sources):
        return PRESETS["aima"], f"{_DEFAULT} for optimal"
    return (PRESETS["aima"], f"{_DEFAULT} for this command") if prefers_aima else (PRESETS["projog"], _DEFAULT)


def set_up(
    sources: list[Source],
    rules: RulesLike | None,
    files: Sequence[WorldFile] = (),
    seed: int | None = None,
    games: int = 1,
    changes: Mapping[str, object] | None = None,
    name_of: Callable[[str], str] = str,
    solve: Callable[[Problem], object] = lambda problem: solution_of(problem).optimum(),
    tells_odds: bool = False,
    prefers_aima: bool = False,
) -> Setup:
    """Set up one game for each of `files`, or else `games` dealt games.

    `name_of` gives the name that an error message uses for a key of `changes`.
    With `tells_odds`, agents are told the rules' pit odds in a given world, and not its number of pits.
    If `optimal` is to play, agents are told the pit odds, and `solve` solves the game.
    """
    needs_solution = any(source.path == BUNDLED["optimal"] for source in sources)
    asked, changes = None if rules is None else load_rules(rules), changes or {}
    chosen, chosen_by = (asked, f"from {name_of('rules')}") if asked else _chosen(sources, files, prefers_aima)
    if not asked and len({file.rules is None for file in files}) > 1:
        chosen_by = f"from the world files that name them, and otherwise {chosen_by}"
    plain = changed(chosen, changes, name_of)

    @cache
    def rules_for(recorded: Rules | None) -> tuple[Rules, bool]:
        """The rules for a world file that records `recorded`, and whether agents are told the pit odds."""
        if recorded and not asked:
            return changed(recorded, changes, name_of), True
        if recorded and asked and _is_like(asked, recorded):
            timed = replace(recorded, name=asked.name, time_limit=asked.time_limit, game_time=asked.game_time)
            return changed(timed, changes, name_of), True
        return plain, tells_odds or needs_solution or changes.get("pits") is not None

    worlds = []
    for index, file in enumerate(files):
        if not index or file.rules is not files[index - 1].rules:
            usual, has_odds = rules_for(file.rules)
        own, world = usual, file.world_under(usual)
        if own.solvable and not is_solvable(world, own):
            if plain.solvable:
                raise WumpusError(f"{file.name} cannot be won without risking death. To play it, turn `solvable` off.")
            own = replace(own, solvable=False)  # the world was edited after it was dealt
        own_seed = file.seed if seed is None and file.seed is not None else (seed or 0) + index
        worlds.append(GivenWorld(file.name, world, own, own_seed, has_odds))
    game_list = GameList(
        worlds[0].rules if worlds else plain, seed or 0, len(worlds) or games, tuple(worlds), chosen_by
    )
    if needs_solution:
        problems = {problem_of(game_list.deal(index).public) for index in range(len(worlds))}
        for problem in problems or [problem_of_rules(plain)]:
            solve(problem)
    warnings = [*filter(None, [dropped_pits_warning(list(files))])]
    return Setup(sources, game_list, warnings)


def with_class_isolated(
    sources: list[Source], secrets: Iterable[str | os.PathLike[str]]
) -> tuple[list[Source], Callable[[], AbstractContextManager[str | None]]]:
    """Give a sandbox to the agents that came from a class. Play them only within the context that is returned."""
    students = [each for each in sources if each.folder or each.is_in_class]
    if not students:
        return sources, nullcontext
    hidden = [*filter(Path.exists, map(Path, secrets)), *(path for each in students for path in each.places)]
    sandbox = Sandbox(hidden, engine_files())
    return [replace(each, sandbox=sandbox) if each in students else each for each in sources], sandbox.isolating


def _is_like(asked: Rules, recorded: Rules) -> bool:
    """Whether `asked` equals the recorded rules or their base preset, apart from the name and the time limits."""
    timeless = replace(asked, name=recorded.name, time_limit=recorded.time_limit, game_time=recorded.game_time)
    return timeless in (recorded, PRESETS[recorded.name])


def world_files(worlds: WorldLike | Iterable[WorldLike] | None) -> list[WorldFile]:
    files: list[WorldFile] = []
    if worlds is None:
        return files
    for world in worlds if isinstance(worlds, Iterable) and not isinstance(worlds, str | World) else [worlds]:
        if isinstance(world, World):
            files.append(WorldFile(f"world {len(files) + 1}", _checked(world)))
        elif isinstance(world, str | os.PathLike):
            files += read_world_files(Path(world))
        else:
            raise WumpusError(f"A world must be a `World` or the path of a world file, not {shorten(repr(world))}.")
    if not files:
        raise WumpusError("There are no worlds to play.")
    return files


def _checked(world: World) -> World:
    """A `World` may have been built by hand. It is valid if it is unchanged when written out and read back."""
    try:
        if (twin := parse_world(inline(world))) == world:
            return twin
    except (IndexError, TypeError, ValueError):
        pass
    raise WumpusError(f"Not a valid world; is something off the board? {world!r}")
