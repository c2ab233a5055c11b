"""The pages, in real Chromium."""

import re

import pytest
from helpers import CASES, EXAMPLES, cli, python_agent, safe_starter, serving, starter, status
from playwright.sync_api import expect

from wumpus import parse_world, read_world

TEXTBOOK = "rules=aima&seed=0&map=...P/WGP./..../H.P."
HOSTILE = "</script><img src=x onerror=window.hacked=1>"


@pytest.fixture(scope="module")
def server():
    with serving() as (_, port):
        yield f"http://127.0.0.1:{port}/#"


def test_the_controls_move_through_a_game(visit, server):
    page = visit(f"{server}agent=careful&{TEXTBOOK}")
    status(page, "move").to_have_text("0 / 22")
    page.click("#step")
    for name, text in {
        "place": "(2, 1)",
        "facing": "east",
        "action": "forward",
        "percepts": "breeze",
        "score": "-1",
    }.items():
        status(page, name).to_have_text(text)
    expect(page.locator("#log")).to_contain_text("no pit, since (1, 1) has no breeze")
    expect(page.locator("#proof")).to_contain_text("(3, 1): 56%")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#facts .added", has_text="breeze([2, 1])")).to_be_visible()
    expect(page.locator("#facts .removed", has_text="at([1, 1])")).to_be_visible()
    page.click("#back")
    status(page, "move").to_have_text("1 / 22")
    page.locator("#timeline").fill("8")
    expect(page.locator("#proof")).to_contain_text("(3, 1): pit")
    expect(page.locator("#proof")).to_contain_text("(1, 3): wumpus")
    page.select_option("#speed", "1")
    page.click("#play")
    page.click("#stop")
    expect(page.locator("#play")).to_be_enabled()
    page.select_option("#speed", "300")
    page.click("#play")
    expect(page.locator("#remark")).to_contain_text("Won")
    page.keyboard.press("h")
    expect(page.locator("#cave")).to_be_hidden()
    page.click("#reset")
    status(page, "move").to_have_text("0 / 22")


def test_the_address_brings_a_game_back_and_tabs_stay_apart(visit, server):
    first = visit(f"{server}agent=random&rules=aima&seed=5&size=6")
    status(first, "move").to_contain_text("0 /")
    first.keyboard.press("ArrowRight")
    expect(first).to_have_url(re.compile("step=1"))
    second = visit(first.url)
    status(second, "move").to_have_text(first.inner_text("#status-move"))
    cave = first.inner_html("#cave g:has(g)")
    assert second.inner_html("#cave g:has(g)") == cave
    with second.expect_response("**/watch"):
        second.click("#new")
    expect(second).not_to_have_url(re.compile("seed=5&|seed=5$"))
    with first.expect_response("**/watch"):
        first.click("#reset")
    assert first.inner_html("#cave g:has(g)") == cave


def test_play_by_hand_and_then_watch_the_agent(visit, server):
    page = visit(f"{server}agent=careful&rules=aima&seed=0&map=W../HG.&mode=hand")
    status(page, "percepts").to_have_text("stench")
    assert page.inner_html("#cave") == ""
    for key in ("ArrowUp", "t", "ArrowLeft", "ArrowLeft", "ArrowUp", "c"):
        page.keyboard.press(key)
    expect(page.locator("#remark")).to_contain_text("Won: out with the gold. Score 994")
    page.click("#rival")
    expect(page.locator("#remark")).to_contain_text("you scored 994, and careful scores")


def test_draw_download_open_and_run_a_world(visit, server, write):
    page = visit(f"{server}agent=cs664&rules=aima&seed=0&map=.../.../H..&mode=edit")
    expect(page.locator("#width")).to_have_value("3")
    page.click("[data-tool=G]")
    page.click("#draft")  # its middle
    page.keyboard.press("n")  # a stray key does not cost the drawing
    page.click("#new")
    expect(page.locator("#width")).to_have_value("4")
    page.go_back()
    expect(page.locator("#width")).to_have_value("3")
    with page.expect_download() as download:
        page.click("#download")
    assert read_world(download.value.path()) == parse_world(".../.G./H..")
    page.set_input_files("#file", write("bad.txt", "H X"))
    expect(page.locator("#notice")).to_contain_text("bad.txt:1")
    page.set_input_files("#file", EXAMPLES / "textbook.txt")
    expect(page.locator("#width")).to_have_value("4")
    page.click("#try")
    status(page, "move").to_contain_text("0 /")
    page.keyboard.press("End")
    expect(page.locator("#remark")).to_contain_text("Won")


def test_a_student_edits_and_retries_without_restarting(visit, write):
    with serving(write("mine.pl", starter(".pl"))) as (_, port):
        page = visit(f"http://127.0.0.1:{port}/#agent=mine.pl&rules=aima&seed=0&map=HWG")
        page.click("#flags button")
        expect(page.locator("#remark")).to_contain_text("to hold the wumpus")
        expect(page.locator("#facts .added", has_text="tried((2, 1))")).to_be_visible()
        write("mine.pl", "reset_agent_state.\nprocess(_ climb).")
        page.click("#reset")
        expect(page.locator("#notice")).to_contain_text("mine.pl:2:")
        write("mine.pl", "reset_agent_state.\n\nprocess(_, _) :- halt.")
        page.click("#reset")
        expect(page.locator("#notice")).to_be_hidden()
        page.keyboard.press("End")
        expect(page.locator("#remark")).to_contain_text("mine.pl:3: process/2 called halt")


def test_a_replay_works_offline_and_keeps_text_as_text(visit, write):
    name = write("<b>&.pl", f"reset_agent_state :- assert(f('{HOSTILE}')).\nprocess(_, climb) :- write('{HOSTILE}').")
    cli("run", name, "--html", "game.html")
    page = visit("game.html")
    page.keyboard.press("End")
    for part in ("#log", "#facts"):
        expect(page.locator(part)).to_contain_text(HOSTILE)
    expect(page.locator("header")).to_contain_text(name)
    assert page.evaluate("window.hacked") is None


def test_a_long_game_on_a_large_board(visit, write):
    options = "--size", 32, "--pits", 0, "--rules", "aima", "--seed", 1
    cli("run", write("a.py", safe_starter(".py", ('"glitter" in percepts', "False"))), *options, "--html", "game.html")
    page = visit("game.html")
    page.keyboard.press("End")
    status(page, "move").to_have_text(re.compile(r"(\d{4}) / \1"))
    assert page.locator("#log li").count() <= 30


def test_the_report(visit, write):
    write("<i>.py", python_agent(f"raise ValueError({HOSTILE!r})"))
    cli("compare", "cs664", "careful", "<i>.py", write("broken.pl", "("), "--games", 100, "--html", "report.html")
    page = visit("report.html")
    expect(page.locator("tbody .name")).to_have_text(["careful", "cs664", "<i>.py", "broken.pl"])
    expect(page.locator("tbody")).to_contain_text(HOSTILE)
    for part in (".track .mean", ".track .optimum", ".stack"):
        expect(page.locator(part)).to_have_count(3)
    expect(page.locator("#games figcaption b")).to_have_text(["careful", "cs664"])  # not the one that always crashes
    page.locator("#worlds button").last.click()
    page.click("#reset")
    expect(page.locator("#games figcaption span")).to_have_text(["step 0, score 0"] * 2)
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360


@pytest.mark.parametrize("mode", ["watch", "hand", "edit"])
def test_every_view_fits_a_projector_and_a_phone_in_light_and_dark(visit, server, mode):
    page = visit(f"{server}agent=careful&{TEXTBOOK}&mode={mode}")
    expect(page.locator("#draft .floor" if mode == "edit" else "#proof .unknown")).to_be_visible()
    assert page.evaluate("[document.documentElement.scrollWidth, document.documentElement.scrollHeight]") == [1280, 720]
    assert page.evaluate("[...document.querySelectorAll('dd')].every((dd) => dd.scrollWidth <= dd.clientWidth)")
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    light = page.evaluate("getComputedStyle(document.body).backgroundColor")
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).not_to_have_css("background-color", light)


def test_why_a_step_a_query_and_a_square(visit):
    with serving(str(CASES / "student" / "wrong_rule.pl")) as (process, port):
        page = visit(f"http://127.0.0.1:{port}/?token={process.token}#{TEXTBOOK}&step=7")
        page.locator("#log li", has_text="stench").get_by_text("Why?").click()
        expect(page.locator("#why-tree summary", has_text="new_plan([forward])")).to_contain_text(
            "new_plan(P) :- setof"
        )
        page.fill("#goal", "safe([1,3])")
        page.keyboard.press("Enter")
        expect(page.locator("#why-tree summary", has_text="wrong_rule.pl:42")).to_contain_text("no_wumpus([1, 3])")
        page.select_option("[name=agent]", "careful")
        status(page, "move").to_have_text("0 / 22")
        page.click("#step")
        page.click("#step")
        page.locator("#proof g", has_text="(2, 2): ").last.click()
        expect(page.locator("#why-tree .failed").first).to_contain_text("safe([2, 2]")
        released = visit(f"http://127.0.0.1:{port}/#agent=careful&{TEXTBOOK}&step=1")
        released.click("#why-open")
        expect(released.locator("#why-tree")).to_contain_text("choose([forward]")
        released.fill("#goal", "true")
        released.keyboard.press("Enter")
        expect(released.locator("#why-tree")).to_contain_text("needs the token")


def test_a_replay_carries_its_proofs(visit):
    cli("run", "--world", EXAMPLES / "textbook.txt", "--rules", "aima", "--html", "game.html")
    page = visit("game.html")
    page.locator("#timeline").fill("8")
    page.click("#why-open")
    page.locator("#why-tree p").get_by_text("step 7").click()
    expect(page.locator("#why-tree")).to_contain_text("no_breeze([1, 2])")


SMALL = "rules=aima&seed=0&map=..G/H.W"


def test_a_review_shows_where_a_game_by_hand_lost_its_points(visit, server):
    page = visit(f"{server}mode=hand&{SMALL}")
    status(page, "move").to_have_text("0")
    expect(page.locator("#review")).to_be_hidden()
    page.keyboard.press("c")
    page.click("#review")
    expect(page.locator("#advice")).to_contain_text(
        re.compile(r"Step 1 loses \d+\.\d\. It is too early to leave\. Best is to ")
    )
    expect(page.locator("#losses button")).to_have_count(1)
    expect(page.locator("#remark")).not_to_contain_text("No mistake")
    page.click("#rival")
    expect(page.locator("#advice")).to_be_hidden()
    expect(page.locator("#losses button")).to_have_count(0)


def test_the_best_play_loses_nothing_and_other_rules_get_a_reason(visit, server):
    page = visit(f"{server}agent=optimal&{SMALL}")
    page.click("#review")
    expect(page.locator("#advice")).to_have_text("Every move of this game is a best one.")
    page = visit(f"{server}agent=careful&rules=projog&seed=0")
    page.click("#review")
    expect(page.locator("#advice")).to_contain_text("cannot be worked out: the pits are counted")


def test_a_saved_replay_keeps_its_review(visit, write):
    agent = write("a.py", python_agent("return 'climb'"))
    cli("run", agent, "--rules", "aima", "--map", "..G/H.W", "--review", "--html", "game.html")
    page = visit("game.html")
    page.locator("#losses button").first.click()
    expect(page.locator("#advice")).to_contain_text("It is too early to leave.")
    expect(page.locator("#log .loss").last).to_be_visible()


def test_several_wumpuses_golds_and_arrows(visit, server):
    page = visit(f"{server}agent=careful&rules=aima&seed=0&arrows=3&map=G..../HG.WW&mode=hand")
    status(page, "arrow").to_have_text("3 left")
    for key in ("f", "ArrowUp", "t"):
        page.keyboard.press(key)
    for name, text in {"gold": "1 of 2", "wumpus": "1 alive", "arrow": "2 left"}.items():
        status(page, name).to_have_text(text)
    for key in ("ArrowLeft", "ArrowLeft", "ArrowUp", "c"):
        page.keyboard.press(key)
    expect(page.locator("#cave [transform='translate(400 -100)'] use")).to_have_attribute("href", "#dead-wumpus")
    expect(page.locator("#remark")).to_contain_text("Won: out with 1 of 2 golds.")
    expect(page.locator("#cave [href='#wumpus']")).to_have_count(1)
    expect(page.locator("#cave [href='#gold'][opacity='0.2']")).to_have_count(1)
    page.click("[data-mode=edit]:not(body)")
    expect(page.locator("#draft [href='#wumpus']")).to_have_count(2)
    page.click("[data-tool=W]")
    page.click("#draft [transform='translate(200 -100)'] use", force=True)
    expect(page.locator("#draft [href='#wumpus']")).to_have_count(3)
    page.fill("[name=golds]", "4")
    page.keyboard.press("Tab")
    expect(page.locator("#draft [href='#gold']")).to_have_count(4)
