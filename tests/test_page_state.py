"""The live page loses nothing and says nothing false, whatever is pressed, reloaded or broken."""

import re
import threading

import pytest
from helpers import EXAMPLES, python_agent, serving, status
from playwright.sync_api import expect

import wumpus
from wumpus.host.languages import find_agent
from wumpus.playing.game_list import GameList
from wumpus.web import server as web

TEXTBOOK = "agent=careful&rules=aima&seed=0&map=...P/WGP./..../H.P."


@pytest.fixture(scope="module")
def server():
    with serving("--rules", str(EXAMPLES / "holder.toml")) as (_, port):
        yield f"http://127.0.0.1:{port}/#"


def test_an_address_without_a_seed_opens_on_a_calm_cave_and_by_hand_deals_another(visit, server):
    page = visit(f"{server}agent=cs664&rules=aima&size=5")
    status(page, "move").to_contain_text("0 /")
    seen = page.input_value("[name=seed]")
    assert not wumpus.Game(seed=int(seen), rules=wumpus.load_rules("aima", size=5)).percepts
    assert page.url.endswith(f"#agent=cs664&rules=aima&size=5&seed={seen}")
    page.click("[data-mode=hand]")
    status(page, "move").to_have_text("0")
    assert page.input_value("[name=seed]") != seen
    page.go_back()
    expect(page.locator("[name=seed]")).to_have_value(seen)


def test_a_game_by_hand_outlives_reloads_tabs_and_failed_requests(visit, server):
    page = visit(f"{server}{TEXTBOOK}&mode=hand")
    status(page, "move").to_have_text("0")
    assert "WGP" not in page.url
    page.route("**/hand", lambda route: route.abort(), times=1)
    page.keyboard.press("ArrowUp")
    expect(page.locator("#notice")).to_contain_text("does not answer")
    page.keyboard.press("ArrowUp")
    status(page, "place").to_have_text("(2, 1)")
    page.reload()
    status(page, "move").to_have_text("1")
    page.click("nav [data-mode=watch]")  # the warning is dismissed
    expect(page.locator("#pad")).to_be_visible()
    page.once("dialog", lambda warning: warning.accept())
    page.click("nav [data-mode=watch]")
    status(page, "move").to_have_text("0 / 22")
    page.click("nav [data-mode=hand]")
    status(page, "place").to_have_text("(2, 1)")
    page.keyboard.press("Space")
    page.keyboard.press("ArrowUp")
    expect(page.locator("#remark")).to_contain_text("Fell into a pit. Score -1002")
    page.goto(f"{server}agent=careful&rules=aima&seed=0&map=HG&step=99")
    expect(page.locator("#remark")).to_contain_text("Won")
    expect(page.locator("#remark")).not_to_contain_text("you scored")


@pytest.mark.parametrize("width", [390, 1024, 1280])
def test_the_buttons_and_all_the_percepts_are_in_view_together(visit, server, width):
    page = visit(f"{server}rules=aima&seed=0&map=P../HW.&mode=hand&moves=s")
    page.set_viewport_size({"width": width, "height": 720})
    status(page, "percepts").to_have_text("stench, breeze, scream")
    expect(page.locator("#log")).to_contain_text("scream")
    for part in ("#status-percepts", "[data-action=left]", "[data-action=climb]"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
    assert page.evaluate("[...document.querySelectorAll('dd')].every((dd) => dd.scrollWidth <= dd.clientWidth)")


def test_the_editor_loses_nothing(visit, server, write):
    page = visit(f"{server}{TEXTBOOK}&mode=edit")
    things = expect(page.locator("#draft use[href='#pit']"))
    things.to_have_count(3)
    for field, value in (("#width", ""), ("#height", "2"), ("#height", "4")):
        page.fill(field, value)
        page.keyboard.press("Enter")
        expect(page.locator("#width")).to_have_value("4")
    page.click("#clear")
    page.fill("[name=seed]", "7")
    page.keyboard.press("Enter")
    expect(page.locator("#notice")).to_contain_text("replaced the drawn one. Undo")
    for _ in range(4):
        page.click("#undo")
    expect(page).to_have_url(re.compile("WGP"))
    things.to_have_count(3)
    page.set_input_files("#file", write("huge.txt", b"." * (web.MAX_FILE_BYTES + 1)))
    expect(page.locator("#notice")).to_contain_text(re.compile(r"huge.txt is too large: .* [\d,]+ bytes"))
    page.click("#draft")
    expect(page.locator("#notice")).to_be_hidden()


def test_a_drawing_comes_back_after_a_reload_and_after_new(visit, server):
    page = visit(f"{server}{TEXTBOOK}&mode=edit")
    pits = expect(page.locator("#draft use[href='#pit']"))
    pits.to_have_count(3)
    page.click("#clear")
    page.reload()
    expect(page.locator("#draft use[href='#home']")).to_be_visible()
    page.go_back()
    pits.to_have_count(3)
    for button in ("#try", "#new", "nav [data-mode=edit]", "#undo"):
        page.click(button)
    expect(page).to_have_url(re.compile("WGP.*mode=edit"))


def test_a_course_world_keeps_the_rules_of_the_command_line(visit, server, write):
    page = visit(f"{server}seed=0&mode=edit")
    expect(page.locator("#width")).to_have_value("4")
    rules = page.input_value("[name=rules]")
    page.set_input_files("#file", write("w.txt", "size 3\nwumpus 1 3\ngold 2 3\npit 3 1\n"))
    expect(page.locator("#width")).to_have_value("3")
    assert page.input_value("[name=rules]") == rules != "aima"


def test_a_large_cave_is_zoomed_on_the_agent(visit, server):
    page = visit(f"{server}agent=careful&rules=aima&size=32&pits=0.02&seed=1&step=150")
    status(page, "move").to_contain_text("150 /")
    board, agent = page.locator("#proof").bounding_box(), page.locator("#proof .walker use").bounding_box()
    assert agent["width"] > 15
    assert all(0 < agent[axis] - board[axis] < board[side] for axis, side in (("x", "width"), ("y", "height")))
    page.click("#hide")
    assert page.locator("#proof").bounding_box()["width"] > 1.9 * board["width"]
    page.select_option("#zoom", "All")
    assert page.locator("#proof .walker use").bounding_box()["width"] < 15


def test_play_is_kept_for_a_game_on_its_way_and_the_address_keeps_up(visit, server):
    page = visit(f"{server}{TEXTBOOK}&step=5")
    status(page, "move").to_have_text("5 / 22")
    page.keyboard.press("r")
    page.keyboard.press("Space")
    expect(page).to_have_url(re.compile(r"step=[1-4]\b"))
    page.fill("#filter", "VISITED")
    expect(page.locator("#facts")).to_contain_text("visited([1, 1])")
    page.fill("#filter", "zzz")
    expect(page.locator("#facts")).to_have_text("No fact matches the filter.")


def test_a_broken_file_shows_no_game_and_keeps_the_step(visit, write):
    with serving(write("mine.pl", "(")) as (_, port):
        page = visit(f"http://127.0.0.1:{port}/#agent=mine.pl&rules=aima&seed=0&map=H.G&step=999")
        expect(page.locator("#notice")).to_contain_text("mine.pl:1")
        assert "step=999" in page.url
        write("mine.pl", "reset_agent_state.\nprocess(_, left).")
        page.keyboard.press("r")
        status(page, "move").to_have_text("0 / 1000")
        page.keyboard.press("End")
        expect(page.locator("#remark")).to_contain_text(re.compile("Stalled.*repeats `left`"))
        write("mine.pl", "reset_agent_state :- fail.\nprocess(_, left).")
        page.keyboard.press("r")
        expect(page.locator("#remark")).to_contain_text("Crashed. Score -1000")
        status(page, "score").to_have_text("-1000")
        write("mine.pl", "(")
        page.keyboard.press("r")
        status(page, "move").to_have_text("–")
        expect(page.locator("#remark")).to_be_empty()


def test_a_game_that_takes_too_long_shows_its_first_steps(visit, write, monkeypatch):
    monkeypatch.setattr(web, "MAX_GAME_SECONDS", 4)
    slow = find_agent(write("slow.py", python_agent("time.sleep(0.1)\nreturn 'left'")))
    server = web.make_server([slow], lambda: GameList(wumpus.load_rules("aima")), None, 0, "")
    threading.Thread(target=server.serve_forever, daemon=True).start()
    try:
        page = visit(f"http://127.0.0.1:{server.port}/#seed=0&step=2")
        expect(page.locator("#waiting")).to_contain_text("Still working")
        expect(page.locator("#notice")).to_contain_text("not over after 4 s, so only its first steps are shown")
        status(page, "action").to_have_text("left")
    finally:
        server.shutdown()
        server.server_close()


def test_undo_leaves_the_size_alone_and_shrinking_says_what_it_costs(visit, server, write):
    page = visit(f"{server}rules=aima&seed=0&map=.PH/W.G&mode=edit")
    expect(page.locator("#width")).to_have_value("3")
    page.click("#width", click_count=3, position={"x": 12, "y": 12})
    page.keyboard.type("5")
    page.click("[data-tool='#']")
    page.click("#draft", position={"x": 300, "y": 250})
    expect(page).to_have_url(re.compile("%23"))
    page.keyboard.press("Control+z")
    expect(page.locator("#draft use[href='#wall']")).to_have_count(0)
    page.click("[data-tool=P]")
    expect(page.locator("#width")).to_have_value("5")
    page.fill("#height", "1")
    page.keyboard.press("Enter")
    expect(page.locator("#notice")).to_contain_text("Home has moved, to stay in the cave. The cave has lost a pit.")
    expect(page.locator("#draft use[href='#wumpus']")).to_have_count(1)
    page.set_input_files("#file", write("a.txt", '% wumpus-world rules: base = "aima", blind = true\nH G'))
    expect(page.locator("[name=blind]")).to_be_checked()
    page.set_input_files("#file", write("b.txt", '% wumpus-world rules: base = "aima"\nH . G'))
    expect(page.locator("[name=blind]")).not_to_be_checked()


def test_on_a_phone_no_stray_key_or_tap_costs_a_game_by_hand(visit, server):
    page = visit(f"{server}{TEXTBOOK}&mode=hand&moves=f")
    page.set_viewport_size({"width": 390, "height": 600})
    status(page, "move").to_have_text("1")
    left = page.locator("[data-action=left]").bounding_box()
    page.click("[name=rules]")
    page.keyboard.press("Escape")
    page.keyboard.press("ArrowUp")
    expect(page.locator("#remark")).to_contain_text("Fell into a pit")
    banner = page.locator("#remark").bounding_box()
    assert 0 <= banner["y"] <= page.locator("#pad").bounding_box()["y"] - banner["height"]
    assert page.locator("[data-action=left]").bounding_box() == left
    page.click("#reset")
    expect(page.locator("#notice")).to_contain_text("Back button")
    page.go_back()
    expect(page.locator("#remark")).to_contain_text("Fell into a pit")
