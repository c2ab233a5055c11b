"""The small commands: `generate`, `new`, `ui` and `doctor`."""

import os
import random
import sys
from pathlib import Path
from typing import Any

import click

from wumpus import paths
from wumpus.cli.options import PATH, SEED, choose_setup, dealing_options, program, rules_options
from wumpus.cli.terminal import echo, note, release, say, say_whole
from wumpus.errors import WumpusError
from wumpus.formats.rules_file import base_and_changes, describe, load_rules
from wumpus.formats.world_file import rules_line, world_file_text
from wumpus.game.rules import PRESETS
from wumpus.host.game_loop import GameLoop
from wumpus.host.languages import find_agent, with_distinct_names
from wumpus.host.prolog.installing import swipl_word
from wumpus.host.worker import Worker
from wumpus.playing.game_list import GameList
from wumpus.playing.recording import record
from wumpus.wording import counted, shell_line

_MOST_FILES = 100_000


@click.command("generate", epilog="Example: wumpus generate --solvable --size 6 --count 20 --out caves")
@click.option("--seed", type=SEED, metavar="N", help="The first world's seed. Default: random.")
@click.option("--count", type=click.IntRange(1, _MOST_FILES), default=1, metavar="N", help="How many worlds.")
@click.option("--out", type=PATH, metavar="FOLDER", help="Write the worlds here, one file each.")
@dealing_options
def generate_command(seed: int | None, count: int, out: Path | None, **rules: Any) -> None:
    """Print a world file, or write many."""
    if count > 1 and not out:
        raise click.UsageError("A file holds one world, so --count needs --out FOLDER.")
    game_list = choose_setup(rules, [], (), random.randrange(1_000_000) if seed is None else seed, count).game_list

    def text(index: int) -> str:
        return world_file_text(game_list.deal(index))

    if not out:
        echo(text(0), nl=False)
        return
    digits = len(str(game_list.seed + count - 1))
    paths = [out / f"world_{game_list.seed + index:0{digits}}.txt" for index in range(count)]
    for index, path in enumerate(paths):
        if path.exists() and path.read_text("utf-8", "replace") != text(index):
            raise WumpusError(f"{path}: this file exists, with another world in it. Nothing was written.")
    for index, path in enumerate(paths):
        if not path.exists():
            _create(path, text(index))
    say(f"Wrote {counted(count, 'world')} to {out}.")


@click.command("new", epilog="Example: wumpus new mine.pl")
@click.argument("file", type=PATH)
@click.option(
    "--rules-only",
    is_flag=True,
    help="Write a Prolog file in which you define only safe/1, or an assignment that marks such a file.",
)
@click.option("--rules", default="aima", metavar="NAME|FILE", help="The game that the file is for. Default: aima.")
def new_command(file: Path, rules_only: bool, rules: str) -> None:
    """Write a starter agent, in Prolog or Python, or an assignment.

    FILE ends in .pl, .py or .toml, and is never overwritten.
    """
    game, suffix = load_rules(rules), file.suffix.lower()
    if suffix == ".toml":
        text = (paths.EXAMPLES / ("rules_assignment.toml" if rules_only else "starter.toml")).read_text("utf-8")
        base, changes = base_and_changes(game)
        keys = "".join(f"{key} = {value}\n" for key, value in changes.items())
        seed = random.SystemRandom().randrange(10**13, 10**14)
        text = text.replace('rules = "aima"', f'rules = "{base}"').replace("seed = 0", f"{keys}seed = {seed}")
        jobs = [["grade", str(file), "careful"]]
    elif suffix == ".pl" or (suffix == ".py" and not rules_only):
        starter = (paths.EXAMPLES / ("rules_starter.pl" if rules_only else f"starter{suffix}")).read_text("utf-8")
        text = f"{rules_line(game, '%' if suffix == '.pl' else '#')}\n{starter}"
        jobs = [[job, str(file)] for job in (("verify", "run") if rules_only else ("run", "check"))]
    elif rules_only:
        raise WumpusError(f"{file}: with --rules-only, the name must end in .pl (Prolog) or .toml (an assignment).")
    else:
        raise WumpusError(f"{file}: the name must end in .pl (Prolog), .py (Python) or .toml (an assignment).")
    _create(file, text)
    say(f"Wrote {file}, for the {describe(game)}. Next:")
    for job in jobs:
        say_whole(f"  {shell_line(*program(), *job)}")


def _create(path: Path, text: str) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise WumpusError(f"{path.parent}: cannot make this folder: {error.strerror}.") from None
    try:
        with path.open("x", encoding="utf-8", errors="replace") as file:
            file.write(text)
    except FileExistsError:
        raise WumpusError(f"{path}: this file exists, and is left as it is. Choose another name.") from None
    except OSError as error:
        path.unlink(missing_ok=True)
        raise WumpusError(f"{path}: cannot write this file: {error.strerror}.") from None


@click.command("ui", epilog="Example: wumpus ui mine.pl")
@click.argument("agents", metavar="[AGENT]...", nargs=-1)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8664,
    metavar="N",
    help="The port to serve on, or 0 for any free port. Default: 8664.",
)
@click.option("--no-browser", is_flag=True, help="Print the address, but do not open a browser.")
@rules_options
def ui_command(agents: tuple[str, ...], port: int, no_browser: bool, **rules: Any) -> None:
    """Watch, play and edit games in the browser.

    The page can run the bundled agents, and the agents that you name.

    Over ssh, this command also prints the `ssh -L` command that lets you open the page on your own machine.
    """
    import secrets
    import threading
    import webbrowser

    from wumpus.web.server import make_server

    sources = with_distinct_names([find_agent(agent) for agent in agents])
    token = secrets.token_urlsafe(16)
    with make_server(sources, lambda: choose_setup(rules, sources).game_list, rules["rules"], port, token) as server:
        address = f"http://127.0.0.1:{server.port}/?token={token}"
        say(f"The game is at {address} (Ctrl-C stops the server).")
        if connection := os.environ.get("SSH_CONNECTION"):
            note("Over ssh, first run this on your own machine, with the host that you log in to:")
            say_whole(f"  {_tunnel(connection, server.port)}", err=True)
        is_unseen = connection and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))
        if not (no_browser or is_unseen):
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
        server.serve_forever()


def _tunnel(connection: str, port: int) -> str:
    """The ssh command that forwards the port. The page needs the same port number at both ends.

    `connection` is SSH_CONNECTION: the client's address and port, then this machine's address and port.
    """
    words = connection.split()
    host, ssh_port = words[2:] if len(words) == 4 else ("HOST", "22")
    user = os.environ.get("USER") or os.environ.get("USERNAME")
    options = ["-L", f"{port}:127.0.0.1:{port}", *(["-p", ssh_port] if ssh_port != "22" else [])]
    return shell_line("ssh", *options, f"{user}@{host}" if user else host)


@click.command("doctor", epilog="Example: wumpus doctor")
def doctor_command() -> None:
    """Say whether SWI-Prolog and pyswip work here."""
    from importlib.metadata import version

    say(f"wumpus-world {release()}, Python {sys.version.split()[0]}, pyswip {version('pyswip')}")
    deal = GameList(PRESETS["projog"], 0, 1).deal(0)
    for name in ("cs664", "careful"):
        source = find_agent(name)
        with Worker(source, deal.rules.time_limit) as worker:
            if error := record(worker, deal).result.error:
                raise WumpusError(f"{source.language} agents do not work: {error}")
            engine = f", in SWI-Prolog {worker.run(_prolog_version, None)}" if name == "careful" else ""
        say(f"{source.language} agents work{engine}.", "green")
    toplevel = shell_line(swipl_word(), "-p", f"library={paths.PROLOG}", str(paths.PROLOG / "careful.pl"))
    say("To ask the knowledge base in SWI-Prolog itself:")
    say_whole(f"  {toplevel}")


def _prolog_version(_: GameLoop) -> str:
    from wumpus.host.prolog import bridge

    return bridge.version()
