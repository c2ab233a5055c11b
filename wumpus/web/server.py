"""The local server behind `wumpus ui`. It keeps no state, so tabs cannot disturb each other.

The routes under /_/ belong to the page, and are private.
"""

import errno
import hashlib
import logging
import secrets
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import replace
from typing import Any

from flask import Flask, Response, abort, request
from werkzeug import serving
from werkzeug.exceptions import HTTPException

from wumpus.errors import WumpusError
from wumpus.formats.rules_file import inline_rules
from wumpus.formats.text_file import UnreadableFile, decoded
from wumpus.formats.world_file import (
    MAX_FILE_BYTES,
    dropped_pits_warning,
    on_one_line,
    parse_world_file,
    world_file_text,
)
from wumpus.game.dealing import Deal
from wumpus.game.game import Simulation
from wumpus.game.rules import PRESETS
from wumpus.game.vocabulary import ACTIONS, FAULTS, Action, Outcome
from wumpus.game.world import cells
from wumpus.host.languages import find_agent, has_proofs
from wumpus.host.source import BUNDLED, Source
from wumpus.host.worker import Stopped, Worker
from wumpus.playing.game_list import GameList, NamedGame
from wumpus.playing.recording import GameByHand, record
from wumpus.playing.replaying import diagnosed
from wumpus.playing.setup import set_up
from wumpus.solver.problem import Unsolvable, problem_of
from wumpus.solver.solution import solution_of
from wumpus.tutor.asking import usual_goals
from wumpus.tutor.review import replayed, review_game
from wumpus.tutor.why import explain
from wumpus.web.frames import Json, replay, replay_in_the_dark, with_sources
from wumpus.web.pages import app_page

MAX_SIDE = 64
MAX_GAME_SECONDS = 60


def make_server(
    sources: list[Source], first: Callable[[], GameList], asked: str | None, port: int, token: str
) -> serving.BaseWSGIServer:
    """`first` chooses the rules that the page starts with, and `asked` is the value of --rules."""
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        why = "is in use, perhaps by another `wumpus ui`" if error.errno == errno.EADDRINUSE else "cannot be used"
        raise WumpusError(f"Port {port} {why} ({error.strerror}). Choose another with --port N.") from None
    logging.getLogger("werkzeug").setLevel(logging.CRITICAL)
    with listener:
        port = listener.getsockname()[1]
        return serving.make_server(
            "127.0.0.1", port, _app(_Games(sources, first, asked), port, token), threaded=True, fd=listener.fileno()
        )


def _app(games: "_Games", port: int, token: str) -> Flask:
    app = Flask(__name__, static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = MAX_FILE_BYTES
    hosts = {f"{name}:{port}".removesuffix(":80") for name in ("127.0.0.1", "localhost")}

    @app.before_request
    def refuse_other_sites() -> None:
        host = request.headers.get("Host")
        if host not in hosts or request.headers.get("Origin", f"http://{host}") != f"http://{host}":
            abort(403, "This server answers only its own page.")

    @app.after_request
    def forbid_frames_and_caches(response: Response) -> Response:
        response.headers.update(
            {"X-Frame-Options": "DENY", "X-Content-Type-Options": "nosniff", "Cache-Control": "no-store"}
        )
        return response

    @app.errorhandler(WumpusError)
    def bad_input(error: WumpusError) -> tuple[Json, int]:
        return {"error": str(error)}, 400

    @app.errorhandler(HTTPException)
    def refusal(error: HTTPException) -> tuple[Json, int]:
        return {"error": error.description}, error.code or 500

    @app.post("/_/why")
    def why() -> Json:
        asked = _asked()
        if "goal" in asked and not secrets.compare_digest(request.headers.get("X-Token", "").encode(), token.encode()):
            abort(403, "A query runs code, so it needs the token. Open the address that `wumpus ui` printed.")
        return games.why(asked)

    app.add_url_rule("/", "page", lambda: app_page(games.choices()).encode(errors="replace"))
    app.add_url_rule("/_/watch", "watch", lambda: games.watch(_asked()), methods=["POST"])
    app.add_url_rule("/_/review", "review", lambda: games.review(_asked()), methods=["POST"])
    app.add_url_rule("/_/seed", "seed", lambda: games.calm_seed(_asked()), methods=["POST"])
    app.add_url_rule("/_/hand", "hand", lambda: games.by_hand(_asked()), methods=["POST"])
    app.add_url_rule("/_/world", "world", lambda: _world_form(games.game(_asked()).deal(0)), methods=["POST"])
    app.add_url_rule(
        "/_/open",
        "open",
        lambda: games.opened(request.data, request.args.get("name", "file"), request.args.get("rules")),
        methods=["POST"],
    )
    return app


def _asked() -> dict[str, str]:
    asked = request.get_json()
    if not isinstance(asked, dict) or not all(isinstance(value, str) for value in asked.values()):
        abort(400, "Expected an object of strings.")
    return asked


def _world_form(deal: Deal) -> Json:
    return {"cells": cells(deal.world), "home_in_corner": deal.rules.home_in_corner, "text": world_file_text(deal)}


def _setting(game: GameList, deal: Deal) -> Json:
    unsolvable = ""
    try:
        problem_of(deal.public)
    except Unsolvable as refusal:
        unsolvable = str(refusal)
    return {"setting": game.rules_in_words, "unsolvable": unsolvable}


def _version_of(source: Source) -> str:
    """A hash that changes whenever the agent's file does. It is empty if the agent has no proofs or no such file."""
    with suppress(UnreadableFile):
        if source.path and has_proofs(source):
            return hashlib.sha256(source.text().encode(errors="replace")).hexdigest()
    return ""


def _check_sides(*sides: int) -> None:
    if max(sides) > MAX_SIDE:
        raise WumpusError(f"The page shows caves with sides up to {MAX_SIDE}. For a larger cave, use `wumpus run`.")


class _Games:
    """The agents and rules that the page offers. A request picks among them by name, and cannot name a file."""

    def __init__(self, sources: list[Source], first: Callable[[], GameList], asked: str | None) -> None:
        start, self._choose, self._asked, self._named = first(), first, asked, sources
        rules = start.rules
        self._agents = {source.name: source for source in [*sources, *map(find_agent, BUNDLED)]}
        plain = replace(rules, blind=False, solvable=False)
        name = rules.name if PRESETS.get(rules.name, plain) == plain else f"{rules.name} with your options"
        # Rules that an agent names are offered by its name, because they change whenever its file does.
        self._follows = start.chosen_by if start.chosen_by in (f"from {each.name}" for each in sources) else None
        name = self._follows or name
        self._rules = {name: plain} | {key: preset for key, preset in PRESETS.items() if key != name}
        self._first, self._chosen_by = rules, {name: start.chosen_by}
        self._solver = threading.Lock()  # only one thread at a time may use the solver

    def choices(self) -> Json:
        return {
            "agents": list(self._agents),
            "rules": list(self._rules),
            "blind": self._first.blind,
            "solvable": self._first.solvable,
            "most": MAX_SIDE,
            "most_bytes": MAX_FILE_BYTES,
        }

    def game(self, asked: dict[str, str], *sources: Source) -> GameList:
        """The game that a request describes. Its rules are a name, or the keys of a world file on one line.

        If the rules have pit odds, those odds are told for a drawn cave too, so that the agent, the board and a review
        all work from the same knowledge.
        """
        changes: dict[str, Any] = {flag: bool(asked.get(flag)) for flag in ("blind", "solvable")}
        files = [parse_world_file(asked["map"], "The cave")] if asked.get("map") else []
        dealing = ("pits",) if files else ("size", "pits", "wumpuses", "golds")
        chosen_by = self._chosen_by.get(name := asked.get("rules", ""), "from the Rules box")
        if name == self._follows:
            rules, chosen_by = (now := self._choose()).rules, now.chosen_by
        elif name.startswith("base = ") and name not in self._rules:
            rules = replace(inline_rules(name), time_limit=self._first.time_limit, game_time=self._first.game_time)
        else:
            rules = _pick(self._rules, asked, "rules")
        changes |= {key: asked.get(key) or None for key in (*dealing, "arrows")}
        seed = asked.get("seed", "").strip()
        if not (seed.isdecimal() and len(seed) < 20):
            raise WumpusError(f"The seed must be a whole number, 0 or more, not {seed!r}.")
        game = set_up(
            list(sources),
            rules,
            files,
            int(seed),
            1,
            changes,
            str.capitalize,
            tells_odds=True,
        ).game_list
        if files:
            _check_sides(files[0].world.width, files[0].world.height)
        else:
            _check_sides(*(side[-1] for sizes in game.rules.size for side in (sizes.widths, sizes.heights)))
        return replace(game, chosen_by=chosen_by)

    def calm_seed(self, asked: dict[str, str]) -> Json:
        """Pick the seed of a cave with no percept at home, if a few tries find one.

        In caves with a percept at home, many games end at once.
        """
        for _ in range(30):
            seed = str(secrets.randbelow(1_000_000))
            deal = self.game(asked | {"seed": seed}).deal(0)
            if not Simulation(deal.world, deal.rules).senses:
                break
        return {"seed": seed}

    def opened(self, data: bytes, name: str, selected: str | None) -> Json:
        """Read an uploaded world file, and return its cells and the changes that it makes to the page's state.

        The rules that it brings go into the page's boxes, where they are seen for as long as they apply. The
        value of --rules comes before them while it is still `selected`.
        """
        file = parse_world_file(decoded(data, name, "world file"), name)
        _check_sides(file.world.width, file.world.height)
        state = {}
        if file.rules or file.from_course:
            own = set_up(self._named, self._asked if selected in self._chosen_by else None, [file]).game_list.rules
            keys = on_one_line(replace(own, blind=False, solvable=False))
            offered = {
                on_one_line(rules): name for name, rules in reversed(self._rules.items()) if name != self._follows
            }
            state = {"rules": offered.get(keys, keys)}
            if file.rules:
                state |= {"seed": str(file.seed or 0), "pits": "", "arrows": ""}
                state |= {"blind": "1" * own.blind, "solvable": "1" * own.solvable}
        return {"cells": cells(file.world), "state": state, "warnings": [*filter(None, [dropped_pits_warning([file])])]}

    def watch(self, asked: dict[str, str]) -> Json:
        """Each game gets a new worker, which reads the agent's file afresh."""
        source = _pick(self._agents, asked, "agent")
        with self._solver if source.path == BUNDLED["optimal"] else nullcontext():
            game = self.game(asked, source)
        deal, version = game.deal(0), _version_of(source)
        with _time_limit() as stop:
            with Worker(source, deal.rules.time_limit, stop) as worker:
                safe = usual_goals(worker).get("safe") if has_proofs(source) else None
                recording = record(worker, deal, facts=True, unfinished=True)
            recording = diagnosed(source, NamedGame(deal), recording, stop)
        asking = {"safe": safe, "version": version} if has_proofs(source) else None
        cut = (
            f"The game was not over after {MAX_GAME_SECONDS} s, so only its first steps are shown. "
            "To play the whole game, use `wumpus run`."
        )
        warnings = worker.warnings if recording.end.outcome else [*worker.warnings, cut]
        return replay(recording) | _setting(game, deal) | {"warnings": warnings, "asking": asking}

    def why(self, asked: dict[str, str]) -> Json:
        """Explain a step of the page's game. `asked["answers"]` has the agent's answers up to that step, one a line."""
        source, deal = _pick(self._agents, asked, "agent"), self.game(asked).deal(0)
        if "version" in asked and asked["version"] != _version_of(source):
            raise WumpusError(f"{source.name} has changed since this game was played. Press Reset to play it again.")
        answers = [answer or None for answer in asked["answers"].split("\n")] if "answers" in asked else []
        with _time_limit() as stop:
            return with_sources(source, [explain(source, NamedGame(deal), answers, asked.get("goal"), stop)])

    def review(self, asked: dict[str, str]) -> Json:
        """Review the page's game. `asked` has the agent's `answers`, one a line, and the game's `outcome`."""
        deal = self.game(asked).deal(0)
        answers, is_fault = asked.get("answers", "").split("\n"), asked.get("outcome") in FAULTS
        actions = [Action(answer) if answer in ACTIONS else None for answer in answers]
        game, start, steps = replayed(deal, actions[:-1] if is_fault else actions)
        if is_fault:
            end = game.state._replace(actions=game.actions + bool(answers[-1]))
            steps.append((None, end.forfeited(deal.rules, Outcome(asked["outcome"]))))
        with self._solver:
            solution = solution_of(problem_of(deal.public))
            solution.optimum()
            return {"reviews": [each._asdict() for each in review_game(solution, deal, start, steps)]}

    def by_hand(self, asked: dict[str, str]) -> Json:
        played = GameByHand((game := self.game(asked)).deal(0))
        for word in asked.get("actions", "").split():
            if not played.game.outcome:  # keys may have been pressed after the end
                played.step(word)
        return (replay if played.game.outcome else replay_in_the_dark)(played.recording) | _setting(game, played.deal)


@contextmanager
def _time_limit() -> Iterator[threading.Event]:
    stop = threading.Event()
    timer = threading.Timer(MAX_GAME_SECONDS, stop.set)
    timer.daemon = True
    timer.start()
    try:
        yield stop
    except Stopped:
        raise WumpusError(f"The request took more than {MAX_GAME_SECONDS} s, which is the page's limit.") from None
    finally:
        timer.cancel()


def _pick(offers: dict[str, Any], asked: dict[str, str], key: str) -> Any:
    if asked.get(key) not in offers:
        raise WumpusError(f"`{asked.get(key)}` is not on offer as {key}. Name it on the command line of `wumpus ui`.")
    return offers[asked[key]]
