"""Games as JSON: one game for `run --json`, and the file of `--record`, which has a line for each game."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import TextIO

from wumpus.cli.options import replay_command
from wumpus.cli.outfiles import OutFile, partial_name
from wumpus.cli.terminal import FORMAT, say
from wumpus.host.source import Source
from wumpus.playing.game_options import MAX_GAMES_BEFORE
from wumpus.playing.recording import Recording
from wumpus.playing.setup import Setup
from wumpus.tutor.judge import Remark, judge, main_remark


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


_MOST_WORLDS_BEFORE = 64  # the most earlier worlds that a printed command lists one by one


class RecordFile:
    """An existing file is replaced only when all games have ended. Until then, the games go to a file beside it."""

    def __init__(self, path: Path, setup: Setup, fresh: bool) -> None:
        OutFile(path)  # A path that cannot be written is refused before any game is played.
        self._path, self._setup, self._fresh = path, setup, fresh
        self._target = partial_name(path) if path.is_file() else path
        if self._target != path:
            OutFile(self._target)
        self._file: TextIO | None = None
        self.failure: str | None = None

    def write(self, source: Source, game: int, recording: Recording) -> None:
        if self.failure:
            return
        command = self._command(source, game)
        line = json.dumps({"format": FORMAT, **game_json(recording, main_remark(judge(recording)), command)})
        try:
            self._file = self._file or self._target.open("w", encoding="utf-8", newline="")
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

    def _command(self, source: Source, game: int) -> str | None:
        """The command that repeats a game. Without a fresh start, it names all the earlier games."""
        games, before = self._setup.game_list, 0 if self._fresh else game
        if before > (_MOST_WORLDS_BEFORE if games.worlds else MAX_GAMES_BEFORE):
            return None
        if games.worlds or before < 2:
            return replay_command(self._setup, source, games.named(game, self._fresh))
        seeds = f"{games.seed_of(0)}..{games.seed_of(game - 1)}"
        return replay_command(self._setup, source, games.named(game), "--after", seeds)
