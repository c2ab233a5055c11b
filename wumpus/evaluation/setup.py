"""From what a user asks for to games and runs. The command line and the library both come through here."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from wumpus.agents.outline import course_agents
from wumpus.agents.source import Source
from wumpus.errors import WumpusError
from wumpus.evaluation.game_list import GameList
from wumpus.evaluation.run import Run
from wumpus.formats.grid import inline
from wumpus.formats.rules_file import changed, load_rules
from wumpus.formats.world_file import WorldFile, dropped_pits_warning, parse_world, read_world_files
from wumpus.game.rules import Rules
from wumpus.game.world import World

RulesLike = str | os.PathLike[str] | Rules
WorldLike = str | os.PathLike[str] | World


class Setup(NamedTuple):
    sources: list[Source]
    game_list: GameList
    warnings: list[str]
    from_course: str | None  # the file for whose sake the rules are the textbook's

    def run(self, exact: bool) -> Run:
        from wumpus.evaluation.exact import ExactRun
        from wumpus.evaluation.sampled import SampledRun

        return (ExactRun if exact else SampledRun)(self.sources, self.game_list)


def set_up(
    sources: list[Source],
    rules: RulesLike | None,
    files: Sequence[WorldFile] = (),
    seed: int = 0,
    games: int = 1,
    changes: Mapping[str, object] | None = None,
    name_of: Callable[[str], str] = str,
) -> Setup:
    """A game in each of `files`, or else `games` dealt ones. `name_of` names the key of a change in an error."""
    from_course = None
    if rules is None:
        from_course = next((file.name for file in files if file.from_course), None)
        from_course = from_course or next((source.name for source in course_agents(sources)), None)
        rules = "aima" if from_course else "projog"
    game_list = GameList(changed(load_rules(rules), changes or {}, name_of), seed, len(files) or games, tuple(files))
    return Setup(sources, game_list, [*filter(None, [dropped_pits_warning(list(files))])], from_course)


def world_files(worlds: WorldLike | Iterable[WorldLike] | None) -> list[WorldFile]:
    files: list[WorldFile] = []
    for world in [worlds] if isinstance(worlds, str | os.PathLike | World) else worlds or []:
        if isinstance(world, World):
            files.append(WorldFile(f"world {len(files) + 1}", _checked(world)))
        else:
            files += read_world_files(Path(world))
    if worlds is not None and not files:
        raise WumpusError("There are no worlds to play.")
    return files


def _checked(world: World) -> World:
    """A `World` may have been built by hand. It is valid if a world file can say the same."""
    try:
        if (twin := parse_world(inline(world))) == world:
            return twin
    except (IndexError, TypeError, ValueError):
        pass
    raise WumpusError(f"Not a valid world; is something off the board? {world!r}")
