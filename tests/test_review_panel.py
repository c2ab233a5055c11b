"""A review on the page, and what a saved replay keeps."""

import json
import re
from pathlib import Path

import pytest
from helpers import cli
from playwright.sync_api import expect

from wumpus import load_rules, paths
from wumpus.game.game import Simulation
from wumpus.game.vocabulary import BREEZE, Action, Outcome
from wumpus.game.world import cells
from wumpus.host.languages import find_agent
from wumpus.host.worker import Worker
from wumpus.playing.game_list import GameList, NamedGame
from wumpus.playing.recording import GameByHand, record
from wumpus.tutor import why
from wumpus.tutor.judge import judge
from wumpus.web.pages import replay_page

LONG = """\
:- dynamic turns/1.
turns(0).
reset_agent_state :- retractall(turns(_)), assertz(turns(0)).
process(_, Action) :- retract(turns(N)), M is N + 1, assertz(turns(M)), (N < 40 -> Action = left ; Action = forward).
"""


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("replay")
    cli("run", "careful", "--rules", "aima", "--seed", 7, "--html", "game.html", cwd=folder)
    return folder / "game.html"


def proofs_in(page):
    return json.loads(re.search(r"^const proofs = (.*);$", page, re.MULTILINE)[1])


def test_a_replay_names_our_files_without_their_place(saved):
    page = saved.read_text("utf-8")
    assert paths.PROLOG.as_posix() not in page
    proofs = proofs_in(page)
    root = proofs["replies"][0]["answers"][0]["proof"]
    assert Path(root["file"]) == Path("prolog/careful.pl")
    assert proofs["sources"][f"{root['file']}:{root['line']}"].startswith("process(")


def test_a_long_replay_keeps_the_proof_of_its_fatal_step(write, monkeypatch):
    monkeypatch.setattr(why, "MAX_REPLAY_BYTES", 10_000)
    agent = Path(write("long.pl", LONG)).resolve()
    source = find_agent(str(agent))
    deal = next(each for each in map(GameList(load_rules("aima")).deal, range(50)) if "P" in cells(each.world)[-1][1])
    with Worker(source, 30) as worker:
        page = replay_page(source, NamedGame(deal), record(worker, deal), "A long game")
    replies = proofs_in(page)["replies"]
    assert len(replies) == 41
    assert replies[0] and not replies[-2]
    assert "forward" in replies[-1]["answers"][0]["goal"]
    assert sum(len(json.dumps(each)) for each in replies if each) <= 10_000
    assert agent.parent.as_posix() not in page


def test_a_long_replay_of_a_won_game_gives_its_room_to_the_earliest_steps(monkeypatch):
    monkeypatch.setattr(why, "MAX_REPLAY_BYTES", 30_000)
    source = find_agent("careful")
    deal = GameList(load_rules("projog", size=12, pits=0, walls=0)).deal(0)
    with Worker(source, 30) as worker:
        recording = record(worker, deal)
    replies = proofs_in(replay_page(source, NamedGame(deal), recording, "A won game"))["replies"]
    assert recording.end.outcome is Outcome.WON
    assert replies[0] and not replies[-1]


def test_the_worst_move_is_named_and_a_review_outlives_an_error_and_a_reload(visit, saved):
    offer = """(error) => {
      const reviews = [840, 0, 1598].map((loss) => ({ loss, advice: "Advice." }));
      const answers = error ? [{ error }, { reviews }] : [{ reviews }];
      offerReviewOf(viewer.replay, async () => answers.shift(), () => true, (review) => viewer.showReview(review));
    }"""
    page = visit(str(saved))
    page.evaluate(offer, "The server does not answer.")
    page.click("#review")
    expect(page.locator("#advice")).to_have_text("The server does not answer.")
    page.click("#review")
    expect(page.locator("#advice")).to_contain_text("The worst move is step 3, which loses 1598.0.")
    worst, other = (bar.bounding_box()["height"] for bar in page.locator("#losses button").all())
    assert worst > 1.5 * other
    page.reload()
    page.evaluate(offer, None)
    page.click("#advice button")
    expect(page.locator("#advice")).to_contain_text("Step 3 loses 1598.0. Advice. This is the worst move.")


def test_a_person_who_played_is_not_called_it():
    deals = map(GameList(load_rules("aima")).deal, range(50))
    played = GameByHand(next(deal for deal in deals if Simulation(deal.world, deal.rules).senses & BREEZE))
    played.step(Action.CLIMB)
    assert judge(played.recording)[-1].text == "you left when no unexplored square was plainly safe"
