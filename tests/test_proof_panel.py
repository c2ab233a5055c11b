"""The Why? panel beside the board, the log and the banner, in real Chromium."""

import pytest
from helpers import serving, starter, status
from playwright.sync_api import expect

GAME = "agent=careful&rules=aima&seed=7"


@pytest.fixture(scope="module")
def server():
    with serving() as (process, port):
        yield f"http://127.0.0.1:{port}/?token={process.token}#"


def test_a_ticked_square_has_a_proof_that_stays_true_to_the_board(visit, server):
    page = visit(f"{server}{GAME}&step=1")
    page.set_viewport_size({"width": 1366, "height": 657})
    page.locator("#proof g", has_text="(2, 2): safe").last.click()
    root = page.locator("#why-tree > details").first
    expect(root.locator("code").first).to_have_text("safe([2, 2])")
    expect(page.locator("#why-tree")).not_to_contain_text("No answer")
    assert page.locator("#proof .unknown").bounding_box()["width"] > 220

    root.locator("code").first.hover()
    expect(page.locator("#proof .lights g")).to_have_attribute("transform", "translate(200 -200)")
    page.hover("h1")
    expect(page.locator("#proof .lights g")).to_have_count(0)

    tree = root.element_handle()
    page.fill("#filter", "at")
    assert tree.evaluate("(tree) => tree.isConnected")

    page.click("#reset")
    expect(page.locator("#why-title")).to_contain_text("Just after the reset")
    expect(page.locator("#why-tree .failed").first).to_contain_text("safe([2, 2]")


def test_nothing_is_cut_off_or_out_of_sight_without_a_word(visit, server):
    cave = "/".join(["." * 9 + "G", *["." * 10] * 8, "H" + "." * 9])
    page = visit(f"{server}agent=careful&rules=aima&seed=0&map={cave}&moves=c&step=999")
    page.set_viewport_size({"width": 950, "height": 657})
    expect(page.locator("#remark")).to_contain_text("In this cave you scored")
    page.locator("#remark").evaluate("(banner) => banner.append('\\nA second line.\\nA third line.')")
    assert page.locator("#remark").evaluate("(banner) => banner.scrollHeight <= banner.clientHeight")
    first = page.locator("#log .number").first.inner_text()
    expect(page.locator("#log-cut")).to_contain_text(f"before step {first}.")
    page.keyboard.press("Home")
    status(page, "move").to_contain_text("0 /")
    expect(page.locator("#log-cut")).to_be_empty()

    page.set_viewport_size({"width": 360, "height": 640})
    page.click("#why-open")
    expect(page.locator("#why")).to_be_in_viewport(ratio=0.99)


def test_an_edited_file_does_not_explain_the_old_game(visit, write):
    with serving(write("mine.pl", starter(".pl"))) as (_, port):
        page = visit(f"http://127.0.0.1:{port}/#agent=mine.pl&rules=aima&seed=7&step=1")
        status(page, "move").to_contain_text("1 /")
        write("mine.pl", "% A new first line.\n" + starter(".pl"))
        page.click("#why-open")
        expect(page.locator("#why-tree")).to_contain_text("mine.pl has changed")
        page.click("#reset")
        status(page, "move").to_contain_text("0 /")
        page.click("#step")
        expect(page.locator("#why-tree summary").first).to_contain_text("mine.pl:")
