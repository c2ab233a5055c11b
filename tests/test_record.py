"""`--record`, the rule `unknown_is_illegal`, and the manual's agent that asks a language model."""

import json
import os
import re
import shlex
import signal
import subprocess
import sys
import threading
from dataclasses import astuple
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from helpers import EXAMPLES, ROOT, WUMPUS, as_printed, cli, cli_json, posix_only, python_agent, run

import wumpus

LENIENT = "base=aima, unknown_is_illegal=false"
RECIPE = dict(re.findall(r"^```(\w+)\n(.*?)^```", (ROOT / "docs/language-models.md").read_text("utf-8"), re.M | re.S))


def lines(file="games.jsonl"):
    return [json.loads(line) for line in Path(file).read_text().splitlines()]


@pytest.fixture
def model(write, monkeypatch):
    """A stand-in for a model. It counts its requests, and `answer` gets the number of each."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            server.requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            if (answer := server.answer(len(server.requests))) is not None:
                self.send_response(429 if answer == 429 else 200)
                self.send_header("Content-Type", "application/json")
                self.send_header("Retry-After-Ms", "1")
                self.end_headers()
                reply = {"choices": [{"message": {"content": answer}}]}
                self.wfile.write(answer if isinstance(answer, bytes) else json.dumps(reply).encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests = []
        server.answer = lambda number: ["Climb.", f"Thought {number}!", "left"][number % 3]
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{server.server_port}/v1")
        monkeypatch.setenv("MODEL_NAME", "stand-in")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("OPENAI_API_KEY", raising=False)
        write("model.py", (EXAMPLES / "model.py").read_bytes())
        yield server
        server.shutdown()


def test_the_recipe_asks_each_decision_once_and_the_report_shows_those_games(model):
    cli(*shlex.split(RECIPE["text"])[1:])
    games = [game for game in lines() if game["agent"].startswith("model")]
    assert (len(lines()), len(model.requests)) == (40, 60)
    assert [game["seed"] for game in games] == list(range(20))
    for game in games:
        assert [step["action"] for step in game["steps"]] == ["pass", "left", "climb"]
        assert (game["outcome"], game["score"]) == ("left", -3)
    report = Path("report.html").read_text("utf-8")
    shown = set(re.findall(r"Thought \d+!", report))
    assert len(shown) == 6 and shown <= {game["steps"][0]["output"].strip() for game in games}
    assert "could not be repeated" not in report


@pytest.mark.parametrize(("answer", "outcome", "requests"), [("Hm", "illegal", 3), ("left", "stalled", 12)])
def test_no_lost_game_is_played_again(model, answer, outcome, requests):
    model.answer = lambda _: answer
    cli("compare", "model.py", "--games", 3, "--max-steps", 4, "--record", "games.jsonl", "--html", "report.html")
    assert [game["outcome"] for game in lines()] == [outcome] * 3
    assert len(model.requests) == requests


@pytest.mark.parametrize("trouble", [429, b"<html>Bad gateway</html>"])
def test_a_servers_bad_day_scores_nothing_and_no_finished_game_is_paid_for_twice(model, trouble):
    words = ["eval", "model.py", "--games", 4, "--jobs", 1, "--rules", LENIENT, "--record", "games.jsonl"]
    model.answer = lambda number: {1: 429, 2: "", 3: "climb", 4: "climb"}.get(number, trouble)
    first = cli_json(*words, status=2)
    assert (first["partial"], first["games"], first["outcomes"]["left"], len(lines())) == (True, 2, 1, 2)
    assert all(turn["content"] for request in model.requests for turn in request["messages"])
    with Path("games.jsonl").open("a") as file:
        file.write('{"format": 1, "ag')
    model.answer, model.requests = lambda _: "climb", []
    second = cli_json(*words)
    assert (second["partial"], second["mean_score"], len(model.requests)) == (False, -5 / 4, 2)
    assert [game["seed"] for game in lines()] == [0, 1, 2, 3]


def test_a_batch_goes_on_only_with_the_same_agent_and_keeps_its_faults(write):
    body = "if not os.path.exists('up') and random.random() < 0.3: raise wumpus.Unavailable('down')\nreturn 1 / 0"
    words = ["compare", write("a.py", python_agent(body)), "random", "--games", 12, "--record", "games.jsonl"]
    assert "a.py:5: something that the agent needs is unavailable: down" in cli(*words, status=2).stderr
    kept = Path("games.jsonl").read_text()
    assert "Taking" not in cli(*words, "--seed", 100, status=2).stderr
    assert Path("games.jsonl").read_text() == kept
    write("up", "")
    assert "Taking" in cli(*words, "--html", "report.html").stderr
    assert Path("games.jsonl").read_text().startswith(kept) and len(lines()) == 24
    assert "ZeroDivisionError" in Path("report.html").read_text("utf-8")
    assert "Taking 24 finished games" in cli(*words).stderr


@pytest.mark.parametrize(
    ("name", "agent", "helper"),
    [
        ("a.py", python_agent("return helper.MOVE", "import helper"), "from deep import MOVE"),
        ("a.pl", ":- [helper].\nreset_agent_state.\nprocess(_, Move) :- move(Move).", ":- [deep]."),
    ],
)
def test_games_are_played_anew_once_a_file_that_the_agent_loads_has_changed(write, name, agent, helper):
    suffix, words = name[1:], ["eval", write(name, agent), "--games", 2, "--max-steps", 3, "--record", "games.jsonl"]
    write(f"helper{suffix}", helper)
    for move, score in (("climb", -1), ("left", -3)):
        write(f"deep{suffix}", f"MOVE = '{move}'" if suffix == ".py" else f"move({move}).")
        assert cli_json(*words)["mean_score"] == score


def test_an_agent_that_is_unavailable_at_once_gets_no_score(write):
    agent = write("a.py", python_agent("raise wumpus.Unavailable"))
    assert cli_json("eval", agent, status=2).items() >= {"partial": True, "games": 0, "mean_score": None}.items()
    with pytest.raises(wumpus.Unavailable):
        wumpus.play(agent)


def test_the_model_answers_questions_and_goes_on_where_it_stopped(model):
    cli("questions", "--out", "q.jsonl", "--count", 6)
    model.answer = lambda number: "Safe." if number < 3 else 429
    run([sys.executable, "model.py", "q.jsonl", "a.jsonl"], status=1)
    Path("a.jsonl").write_text("\n" + Path("a.jsonl").read_text().strip())
    model.answer, model.requests = lambda number: ["", "banana"][number % 2], []
    run([sys.executable, "model.py", "q.jsonl", "a.jsonl"])
    found = cli_json("questions", "q.jsonl", "--answers", "a.jsonl")
    assert (len(model.requests), found["invalid"], found["missing"]) == (4, 4, 0)


@posix_only("The test sends a signal.")
@pytest.mark.parametrize("older", [False, True])
def test_an_interrupted_batch_keeps_its_games_and_an_older_record(model, write, older):
    third_game, over = threading.Event(), threading.Event()

    def answer(number):
        if number < 3:
            return "climb"
        third_game.set()
        over.wait(60)
        return None

    model.answer, file = answer, "games.partial.jsonl" if older else "games.jsonl"
    if older:
        write("games.jsonl", "{}\n")
    words = [*WUMPUS, "compare", "model.py", "random", "--time-limit", "30", "--games", "5", "--record", "games.jsonl"]
    with subprocess.Popen([*words, "--html", "report.html"], stdout=subprocess.DEVNULL) as process:
        try:
            assert third_game.wait(60)
            assert Path(file).read_text().count('"agent": "model') == 2
        finally:
            os.kill(process.pid, signal.SIGTERM)
            status = process.wait(60)
            over.set()
    assert (status, len(model.requests)) == (130, 3)
    assert [game["seed"] for game in lines(file) if game["agent"].startswith("model")] == [0, 1]
    assert not older or lines() == [{}]
    assert "Partial" in Path("report.html").read_text("utf-8")


def test_recording_changes_no_score_and_a_line_is_what_its_command_prints(write):
    write(
        "counter.py",
        """
        import os, wumpus
        class Counter(wumpus.Agent):
            games = 0
            def reset(self):
                self.games += 1
                self.turns = self.games
            def process(self, percepts):
                if self.games == 5:
                    os._exit(3)
                self.turns -= 1
                return "left" if self.turns else "climb"
        """,
    )
    write("games.jsonl", "older\n")
    recorded = cli_json("eval", "counter.py", "--games", 7, "--no-fresh", "--record", "games.jsonl")
    assert [game["score"] for game in lines()] == [-1, -2, -3, -4, -1000, -1, -2]
    assert recorded["mean_score"] == cli_json("eval", "counter.py", "--games", 7, "--no-fresh")["mean_score"]
    assert recorded["seconds_per_decision"] > 0
    again = as_printed(lines()[3]["command"])
    assert again | {"command": None, "resume": None} == lines()[3] | {"command": None, "resume": None}
    assert not Path("games.partial.jsonl").exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--exact", "--record", "games.jsonl"], "does not go with --record"),
        (["--record", "model.py"], "already reads or writes"),
        (["--record", "missing/games.jsonl"], "cannot write this file"),
    ],
)
def test_a_record_is_refused_before_any_request(model, options, message):
    assert message in cli("eval", "model.py", *options, status=2).stderr
    assert not model.requests


def test_nonsense_in_prolog_costs_a_step(write):
    write(
        "mumble.pl",
        """
        :- dynamic spoke/0.
        reset_agent_state :- retractall(spoke).
        process(_, climb) :- spoke.
        process(_, dance) :- assertz(spoke).
        """,
    )
    game = cli_json("run", "mumble.pl", "--rules", LENIENT, "--seed", 1)
    assert ([step["action"] for step in game["steps"]], game["score"]) == (["pass", "climb"], -2)
    assert as_printed(game["command"]) == game


def test_the_rule_is_true_unless_it_is_set():
    rules = wumpus.load_rules("aima")
    assert rules.unknown_is_illegal and wumpus.load_rules("projog").unknown_is_illegal
    assert wumpus.Rules(*(getattr(rules, name) for name in list(vars(rules))[:19])) == rules
    told = (4, 4, None, 0.2, 0, 1, 1, 1000, True, "east", False, True, 256, False, -1, -10, 1000, -1000, False)
    assert astuple(wumpus.PublicRules(*told)) == (*told, True, 1, 0, 0, 0, 0)
