"""The guards of `wumpus ui`."""

import json
from http.client import HTTPConnection

import psutil
import pytest
from helpers import cli, posix_only, serving


@pytest.fixture(scope="module")
def port():
    with serving() as (_, port):
        yield port


def watch(port, headers=(), route="watch", **changes):
    connection = HTTPConnection("127.0.0.1", port)
    body = json.dumps({"agent": "cs664", "rules": "projog", "seed": "1"} | changes)
    connection.request("POST", f"/_/{route}", body, {"Content-Type": "application/json", **dict(headers)})
    with connection.getresponse() as response:
        return response.status, json.load(response)


@posix_only("lists a process's sockets")
def test_only_this_machine_can_connect():
    with serving() as (process, _):
        sockets = psutil.Process(process.pid).net_connections()
    assert [each.laddr.ip for each in sockets if each.status == "LISTEN"] == ["127.0.0.1"]


def test_its_own_page_is_served(port):
    assert watch(port, {"Origin": f"http://127.0.0.1:{port}"})[1]["agent"] == "cs664"


@pytest.mark.parametrize("headers", [{"Host": "other.example"}, {"Origin": "http://other.example"}, {"Origin": "null"}])
def test_another_site_is_refused(port, headers):
    assert watch(port, headers)[0] == 403


@pytest.mark.parametrize("changes", [{"agent": "../mine.py"}, {"rules": "examples/holder.toml"}])
def test_a_request_can_name_no_file(port, changes):
    status, answer = watch(port, **changes)
    assert status == 400
    assert "not on offer" in answer["error"]


@pytest.mark.parametrize("changes", [{"size": "999"}, {"size": "100"}, {"seed": "x"}, {"map": "HH"}, {"seed": 1}])
def test_bad_input_gets_a_message(port, changes):
    status, answer = watch(port, **changes)
    assert status == 400
    assert answer["error"]


def test_a_query_needs_the_token_and_a_decisions_proof_does_not():
    with serving() as (process, port):
        step = {"route": "why", "agent": "careful", "map": "H,G", "rules": "aima", "answers": "forward"}
        assert watch(port, **step)[0] == 200
        for token in ("", "wrong", "é"):
            assert watch(port, {"X-Token": token}, goal="tell(ran), told", **step)[0] == 403
        status, answer = watch(port, {"X-Token": process.token}, goal="safe([2, 1])", **step)
        assert (status, answer["replies"][0]["answers"][0]["goal"]) == (200, "safe([2, 1])")


def test_a_busy_port_is_explained(port):
    assert f"Port {port} is in use" in cli("ui", "--port", port, "--no-browser", status=2).stderr


TEXTBOOK = {"rules": "aima", "map": "...P/WGP./..../H.P."}


@pytest.mark.parametrize("agent", ["careful", "optimal"])
def test_a_download_plays_the_game_that_was_on_the_page(port, write, agent):
    cave = {"rules": "aima", "map": "W.P/H.G"}
    text = watch(port, route="world", **cave)[1]["text"]
    assert "pits" not in text
    shown = watch(port, agent=agent, **cave)[1]
    printed = cli("run", agent, "--world", write("cave.txt", text), "--review").stdout
    assert shown["setting"].partition(" (")[0] in printed
    assert str(shown["score"]) in printed


def test_the_board_of_a_drawn_cave_uses_the_odds_as_a_review_does(port):
    frames = watch(port, route="hand", actions="forward", **TEXTBOOK)[1]["frames"]
    assert [3, 1, "56%"] in frames[-1]["marks"]  # 0.2 / (1 - 0.8 * 0.8); the count of three would give 55%


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"blind": "1"}, "`blind` is true, not false."),
        ({"solvable": "1"}, "`solvable` is true, not false."),
        ({"size": "5"}, "the cave has 25 squares."),
        ({"map": "WHG"}, "`home_in_corner` is false, not true."),
    ],
)
def test_a_refused_review_names_what_is_in_the_way(port, changes, cause):
    assert cause in watch(port, route="review", rules="aima", answers="climb", **changes)[1]["error"]
