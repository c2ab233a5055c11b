"""`wumpus debug`: run the agent in a process that owns the terminal and has no limits, and stop just before a step.

For a Python agent, that process runs this module. For a Prolog agent, that process is `swipl`, which starts this module
in another process to simulate the game.
"""

import os
import pickle
import signal
import subprocess
import sys
import tempfile
from pathlib import Path
from pdb import Pdb
from typing import NamedTuple

from wumpus.formats.grid import picture
from wumpus.game.dealing import Deal
from wumpus.game.game import Simulation
from wumpus.game.vocabulary import ACTIONS, FACINGS, PERCEPTS, Action, Outcome
from wumpus.host.faults import AgentError, FaultKind
from wumpus.host.languages import for_engine, language_of, load_here, refuse_program
from wumpus.host.player import LogFiles
from wumpus.host.processes import agent_environment
from wumpus.host.prolog import rule_pairs, seed_number
from wumpus.host.source import Source
from wumpus.playing.game_list import NamedGame
from wumpus.playing.recording import PASS


class _Request(NamedTuple):
    source: Source
    deals: list[Deal]  # the games to play; the debugger stops in the last game
    step: int


def debug(source: Source, game: NamedGame, step: int) -> None:
    refuse_program(source, "debug")
    assert source.path
    with tempfile.TemporaryDirectory(prefix="wumpus-") as folder:
        request = Path(folder, "request")
        request.write_bytes(pickle.dumps(tuple(_Request(for_engine(source), [*game.before, game.deal], step))))
        words = [sys.executable, "-P", "-m", __name__, str(request)]
        if toplevel := language_of(source).toplevel:
            words = [*toplevel(), sys.executable, str(request)]
        environment = agent_environment() | {"PYTHONPATH": os.pathsep.join(os.path.abspath(p) for p in sys.path)}  # noqa: PTH100
        before = signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is for the debugger
        try:
            subprocess.run(words, cwd=source.path.parent, env=environment, check=False)
        except FileNotFoundError as error:
            raise language_of(source).engine_failure(str(error)) from None
        finally:
            signal.signal(signal.SIGINT, before)


def _state(game: Simulation) -> str:
    if game.outcome:
        return f"The game is over: {game.outcome}, with a score of {game.score}."
    place, percepts = f"{game.state.square}, facing {FACINGS[game.heading]}", ", ".join(PERCEPTS[game.senses])
    return f"Before step {game.actions + 1}: at {place}, with the percepts [{percepts}]."


def _serve_prolog(request: _Request) -> None:
    """Answer the requests of prolog/harness/debugger.pl. Text is sent as character codes, so it needs no quoting."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    deals = iter(request.deals)
    assert request.source.path
    for word in map(str.strip, sys.stdin):
        if word == "agent":
            reply = f"agent({list(map(ord, request.source.path.as_posix()))}, {len(request.deals)}, {request.step})"
        elif word == "begin":
            deal = next(deals)
            game = Simulation(deal.world, deal.rules)
            reply = f"begin({rule_pairs(deal.public)}, {seed_number(deal.seed)})"
        elif word in ("cave", "state"):
            reply = f"text({list(map(ord, picture(game) if word == 'cave' else _state(game)))})"
        else:
            if word == "unknown" and not game.rules.unknown_is_illegal:
                game.step(None)
            elif word in ("unknown", "failed"):
                game.outcome = Outcome.ILLEGAL if word == "unknown" else Outcome.CRASHED
            elif word != "look":
                game.step(ACTIONS[int(word)])
            reply = "over" if game.outcome else f"next({game.actions + 1}, {game.senses})"
        print(reply + ".", flush=True)


class _Debugger(Pdb):
    game: Simulation

    def do_cave(self, _: str) -> None:
        """cave: draw the cave."""
        self.message(picture(self.game))


def _debug_python(request: _Request, folder: Path) -> None:
    debugger = _Debugger(stdin=sys.stdin, stdout=sys.stdout, skip=["wumpus.*"], nosigint=True)
    player = load_here(request.source, LogFiles.inside(folder))

    def decide(senses: int, is_traced: bool) -> Action | None:
        try:
            return debugger.runcall(player.decide, senses) if is_traced else player.decide(senses)
        except AgentError as error:
            if error.fault.kind is FaultKind.UNKNOWN_ACTION and not deal.rules.unknown_is_illegal:
                return None
            raise

    for deal in request.deals:
        game = debugger.game = Simulation(deal.world, deal.rules)
        player.begin(deal.public, deal.seed)
        while not game.outcome:
            if deal is not request.deals[-1] or game.actions + 1 < request.step:
                game.step(decide(game.senses, is_traced=False))
                continue
            if game.actions + 1 == request.step:
                print(
                    f"{picture(game)}\nThis is pdb. `c` goes on to the next step, `cave` draws the cave, and `q` ends."
                )
            print(_state(game))
            game.step(action := decide(game.senses, is_traced=True))
            print(f"Step {game.actions}: {action or PASS}")
        player.end(game.outcome, game.score)
    print(_state(game))


def _main(file: Path) -> None:
    request = _Request(*pickle.loads(file.read_bytes()))
    try:
        if language_of(request.source).toplevel:
            _serve_prolog(request)
        else:
            _debug_python(request, file.parent)
    except AgentError as error:
        if error.fault.subject != "BdbQuit":
            print(error.fault)


if __name__ == "__main__":
    _main(Path(sys.argv[1]))
