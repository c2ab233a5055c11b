"""On the page, a goal sees what is shown, and nothing that the user did is lost or hidden."""

import pytest
from helpers import serving, status
from playwright.sync_api import expect

RULES = r"""% wumpus-world rules: base = "aima"
:- use_module(library(wumpus/explorer)).
safe(X, Y) :- adjacent([X, Y], N), visited(N), \+ breeze(N), \+ stench(N).
"""
TEXTBOOK = "seed=0&map=...P/WGP./..../H.P."


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    (agent := tmp_path_factory.mktemp("agent") / "mine.pl").write_text(RULES)
    with serving(str(agent)) as (process, port):
        yield f"http://127.0.0.1:{port}/?token={process.token}#"


def ask(page, goal):
    page.fill("#goal", goal)
    page.press("#goal", "Enter")
    return expect(page.locator("#why-tree"))


def click_square(page, board, x, y):
    point = page.locator(f"#{board} svg").evaluate(
        "(pane, [x, y]) => new DOMPoint(100 * x, -100 * y).matrixTransform(pane.getScreenCTM()).toJSON()", [x, y]
    )
    page.mouse.click(point["x"], point["y"])


def test_a_goal_sees_the_facts_beside_it_and_shows_what_it_prints(visit, server):
    page = visit(f"{server}{TEXTBOOK}&step=2")
    expect(page.locator("#facts .added").first).to_be_visible()
    expect(page.locator("#facts")).to_contain_text("at([2, 1])")
    expect(page.locator("#setting")).to_contain_text("mine.pl)")
    page.click("#why-open")
    expect(page.locator("#why-tree code").first).to_have_text("safe(1, 2)")
    ask(page, "?- at(S), write(here-S).").to_contain_text("here-[2,1]")
    page.click("#back")
    expect(page.locator("#why-tree")).to_contain_text("here-[1,1]")
    expect(page.locator("#why-tree")).to_contain_text("has not read the newest percepts")


def test_the_page_follows_the_line_in_the_agents_file(visit, write):
    with serving(write("mine.pl", RULES)) as (_, port):
        page = visit(f"http://127.0.0.1:{port}/#seed=0")
        expect(page.locator("#setting")).to_have_text("rules aima, 4x4, pit odds 0.2 (from mine.pl)")
        write("mine.pl", RULES.replace('"aima"', '"aima", wumpuses = 2'))
        page.click("#reset")
        expect(page.locator("#setting")).to_contain_text("2 wumpuses (from mine.pl)")
        expect(page.locator("#review")).to_have_text("Why no Review?")


def test_going_home_opens_on_where_safe_failed(visit, server):
    page = visit(f"{server}{TEXTBOOK}&step=99")
    expect(page.locator("#remark")).to_contain_text("Left without")
    page.click("#why-open")
    expect(page.locator("#why-tree")).to_contain_text("It gave up at:safe(1, 3)")
    expect(page.locator("#why-tree")).to_contain_text("mine.pl:3")


def test_a_click_asks_about_the_square_that_the_axes_name(visit, server):
    page = visit(f"{server}rules=projog&seed=0&map=G../..H/...&step=1")
    status(page, "place").to_have_text("(0, 1)")
    expect(page.locator("#cave > g text")).to_have_text(["-2", "-1", "0", "-1", "0", "1"])
    expect(page.locator("#review")).to_have_text("Review needs aima")
    expect(page.locator("option[value=optimal]")).to_have_text("optimal (needs plain aima)")
    click_square(page, "proof", -1, 0)
    expect(page.locator("#why-tree code").first).to_have_text("safe(-1, 0)")


def test_a_game_by_hand_starts_in_view_outlives_a_typo_and_keeps_its_result(visit, server):
    page = visit(server)
    page.set_viewport_size({"width": 360, "height": 640})
    page.goto(f"{server}{TEXTBOOK}&mode=hand")
    status(page, "move").to_have_text("0")
    walker, pad = (page.locator(each).bounding_box() for each in ("#proof .walker", "#pad"))
    assert 0 < walker["y"] < walker["y"] + walker["height"] <= pad["y"]
    page.click("[data-action=forward]")
    status(page, "move").to_have_text("1")
    page.fill("[name=size]", "4y4")
    page.press("[name=size]", "Enter")
    expect(page.locator("#notice")).to_contain_text("Nothing has changed")
    page.click("[data-action=forward]")
    expect(page.locator("#remark")).to_contain_text("Fell into a pit")
    page.click("#back")
    expect(page.locator("#remark")).to_contain_text("with a score of -1002")


def test_the_editor_keeps_a_click_after_a_resize_and_the_pit_odds(visit, server):
    page = visit(f"{server}seed=0&pits=0.1&map=.../.../H..&mode=edit")
    expect(page.locator("#width")).to_have_value("3")
    page.fill("#width", "4")
    click_square(page, "draft", 2, 2)
    expect(page.locator("#draft use[href='#pit']")).to_have_count(1)
    expect(page.locator("#width")).to_have_value("4")
    page.click("#try")
    expect(page.locator("#setting")).to_contain_text("pit odds 0.1")


def test_a_files_rules_are_seen_for_as_long_as_they_apply(visit, server, write):
    page = visit(f"{server}seed=0&mode=edit")
    expect(page.locator("#width")).to_have_value("4")
    page.set_input_files("#file", write("w.txt", '% wumpus-world rules: base = "aima", score_gold = 50\nHG P\n'))
    expect(page.locator("[name=rules]")).to_have_value('base = "aima", score_gold = 50')
    page.click("#clear")
    page.click("#try")
    expect(page.locator("#setting")).to_contain_text("score_gold = 50")
    page.select_option("[name=rules]", "aima")
    expect(page.locator("#setting")).to_contain_text("rules aima, pit odds 0.2")
