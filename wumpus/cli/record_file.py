"""Games as JSON: one game for `run --json`, and the file of `--record`, which has a line for each game."""

import hashlib
import json
import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict
from itertools import takewhile
from modulefinder import ModuleFinder
from pathlib import Path
from typing import IO, Any

from wumpus.cli.options import replay_command
from wumpus.cli.outfiles import OutFile, partial_name
from wumpus.cli.terminal import FORMAT, note, say, what_was_run
from wumpus.errors import WumpusError
from wumpus.game.dealing import Deal
from wumpus.game.game import Simulation
from wumpus.game.vocabulary import ACTIONS, Action, Outcome
from wumpus.grading.outputs import files_of_agent
from wumpus.host.faults import Fault, FaultKind, Place
from wumpus.host.source import Source
from wumpus.playing.game_options import MAX_GAMES_BEFORE
from wumpus.playing.recording import RecordedStep, Recording
from wumpus.playing.setup import Setup
from wumpus.tutor.judge import Remark, judge, main_remark
from wumpus.wording import counted


def game_json(
    recording: Recording, remark: Remark | None, command: str | None, *extras: Sequence[Mapping[str, object]]
) -> dict[str, object]:
    """Each of `extras` has more keys for each step."""
    result = recording.result
    steps = [asdict(step) for step in result.steps]
    for extra in extras:
        for step, keys in zip(steps, extra, strict=False):
            step.update(keys)
    return {
        "agent": result.agent,
        "rules": recording.deal.rules.name,
        "seed": result.seed,
        "map": result.world.map,
        "opening_output": recording.opening.output,
        "steps": steps,
        "outcome": result.outcome,
        "score": result.score,
        "error": result.error,
        "remark": remark and str(remark),
        "command": command,
    }


def _recording(fields: dict[str, Any], deal: Deal) -> Recording:
    """Rebuild a game from its line."""
    game, (*_, actions, fault) = Simulation(deal.world, deal.rules), fields["resume"]
    steps = [RecordedStep(game.state, output=fields["opening_output"])]
    for step in fields["steps"]:
        game.step(action := Action(step["action"]) if step["action"] in ACTIONS else None)
        steps.append(RecordedStep(game.state, step["action"], action, step["output"]))
    end = game.state._replace(outcome=Outcome(fields["outcome"]), score=fields["score"], actions=actions)
    steps[-1] = steps[-1]._replace(state=end)
    fault = fault and Fault(FaultKind(fault[0]), Place(*fault[1]), *fault[2:])
    return Recording(fields["agent"], deal, steps[0], steps[1:], fault)


def _imported_by(source: Source) -> list[Path]:
    """The agent's file and, if that is Python, the modules beside it that it imports."""
    if not source.path:
        return []
    finder = ModuleFinder([str(source.path.parent)])
    with suppress(SyntaxError, ValueError, OSError, ImportError, AttributeError):
        if source.path.suffix.lower() == ".py":
            finder.run_script(str(source.path))
    return [source.path, *(Path(file) for each in finder.modules.values() if (file := vars(each)["__file__"]))]


def _fingerprint(setup: Setup, fresh: bool) -> str:
    """A hash of what a batch plays: the agents with the files that they load, the rules and the games."""
    digest = hashlib.sha256(repr(([each.name for each in setup.sources], setup.game_list, fresh)).encode())
    for source in setup.sources:
        for path in sorted({*_imported_by(source), *files_of_agent(source.spec or "")}):
            with suppress(OSError):
                digest.update(path.read_bytes() if path.is_file() else b"")
    return digest.hexdigest()[:16]


_MOST_WORLDS_BEFORE = 64  # the most earlier worlds that a printed command lists one by one


class RecordFile:
    """An existing file is replaced only when all games have ended. Until then, the games go to a file beside it.

    If one of the two files holds games of the same batch, that file is continued, and its games are not played again.
    """

    def __init__(self, path: Path, setup: Setup, fresh: bool) -> None:
        OutFile(path)  # A path that cannot be written is refused before any game is played.
        self._path, self._setup, self._fresh = path, setup, fresh
        self._target = partial_name(path) if path.is_file() else path
        if self._target != path:
            OutFile(self._target)
        self._batch, self._mode = _fingerprint(setup, fresh), "w"
        self.earlier: dict[tuple[str, int], Recording] = {}
        for file in (self._target, path) if fresh else ():
            if file.is_file() and (earlier := self._games_in(file)):
                self.earlier, self._target, self._mode = earlier, file, "a"
                note(f"Taking {counted(len(earlier), 'finished game')} from {file}. To play anew, delete that file.")
                break
        self._file: IO[str] | None = None
        self.failure: str | None = None

    def write(self, source: Source, game: int, recording: Recording) -> None:
        if self.failure:
            return
        command = self._command(source, game)
        fields = game_json(recording, main_remark(judge(recording)), command) | what_was_run(recording.deal.rules)
        resume = [self._batch, game, recording.end.actions, recording.fault]
        line = json.dumps({"format": FORMAT, **fields, "resume": resume})
        try:
            self._file = self._file or self._target.open(self._mode, encoding="utf-8", newline="")
            self._file.write(line + "\n")
            self._file.flush()
        except OSError as error:
            self.failure = f"{self._target}: cannot write this file: {error.strerror}."

    def close(self, partial: bool) -> None:
        if not self._file:
            return
        with suppress(OSError):  # Each line was flushed, so any error is already in `failure`.
            self._file.close()
        if self._target == self._path:
            return
        if partial or self.failure:
            say(f"{self._path} is left as it was. The partial results are in {self._target}.", err=True)
            return
        try:
            self._target.chmod(self._path.stat().st_mode)
            self._target.replace(self._path.resolve())
        except OSError as error:
            self.failure = f"{self._path}: cannot write this file: {error.strerror}. The games are in {self._target}."

    def _games_in(self, file: Path) -> dict[tuple[str, int], Recording]:
        """The file's games, if they are some of this batch's. A last line that was cut off is removed."""
        setup, games, length = self._setup, {}, 0
        try:
            with file.open("rb") as lines:
                for line in takewhile(lambda line: line.endswith(b"\n"), lines):
                    fields, length = json.loads(line), length + len(line)
                    batch, index, *_ = fields["resume"]
                    if batch != self._batch:
                        return {}
                    games[fields["agent"], index] = _recording(fields, setup.game_list.deal(index))
        except (ValueError, LookupError, TypeError, WumpusError):
            return {}
        if games and length < file.stat().st_size:
            os.truncate(file, length)
        return games

    def _command(self, source: Source, game: int) -> str | None:
        """The command that repeats a game. Without a fresh start, it names all the earlier games."""
        games, before = self._setup.game_list, 0 if self._fresh else game
        if before > (_MOST_WORLDS_BEFORE if games.worlds else MAX_GAMES_BEFORE):
            return None
        if games.worlds or before < 2:
            return replay_command(self._setup, source, games.named(game, self._fresh))
        seeds = f"{games.seed_of(0)}..{games.seed_of(game - 1)}"
        return replay_command(self._setup, source, games.named(game), "--after", seeds)
