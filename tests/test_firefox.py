"""The three pages, briefly, in real Firefox."""

import shutil
import socket
from pathlib import Path

import pytest
from helpers import cli, serving

marionette = pytest.importorskip("marionette_driver")  # it does not load on every Python

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")


@pytest.fixture
def firefox():
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    browser = marionette.marionette.Marionette(bin=FIREFOX, port=port, headless=True, gecko_log="firefox.log")
    browser.start_session()
    yield browser
    browser.quit(in_app=False)
    browser.cleanup()


@pytest.mark.skipif(not FIREFOX, reason="Firefox is not installed")
def test_the_live_page_a_replay_and_a_report_work(firefox):
    def find(selector):
        return firefox.find_element("css selector", selector)

    def shows(selector, text):
        return marionette.Wait(firefox, timeout=30).until(lambda _: text in find(selector).text)

    game = "--rules", "aima", "--map", "...P/WGP./..../H.P."
    cli("run", *game, "--html", "game.html")
    cli("compare", "careful", "cs664", "--games", 30, "--html", "report.html")
    with serving() as (_, port):
        for address in (
            f"http://127.0.0.1:{port}/#rules=aima&seed=0&map={game[-1]}",
            Path("game.html").resolve().as_uri(),
        ):
            firefox.navigate(address)
            assert shows("#status-move", "0 / 22")
            find("#step").click()
            assert shows("#status-percepts", "breeze")
            assert find("#proof .walker use").rect["width"] > 10
    firefox.navigate(Path("report.html").resolve().as_uri())
    assert shows("tbody", "cs664")
    find("#reset").click()
    assert shows("#games", "step 0, score 0")


@pytest.mark.skipif(not FIREFOX, reason="Firefox is not installed")
def test_a_click_lands_on_its_square_in_a_wide_and_a_narrow_window(firefox):
    def click(x, y):
        """The place comes from the floor as it is drawn, which is four squares each way."""
        floor = firefox.execute_script(
            "document.querySelector('#draft').scrollIntoView();"
            "return document.querySelector('#draft .floor').getBoundingClientRect().toJSON()"
        )
        across, down = floor["left"] + floor["width"] * (x - 0.5) / 4, floor["bottom"] - floor["height"] * (y - 0.5) / 4
        mouse = firefox.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        mouse.pointer_move(round(across), round(down)).click().perform()

    def wait_for(script):
        return marionette.Wait(firefox, timeout=30).until(lambda _: firefox.execute_script(f"return {script}"))

    with serving() as (_, port):
        for width, zoom in ((1920, "1.3"), (600, "1")):
            firefox.set_window_rect(width=width, height=1080)
            firefox.navigate(f"http://127.0.0.1:{port}/?{width}#rules=aima&seed=0&map=..../..../..../H...&mode=edit")
            wait_for("document.querySelector('#draft .floor')")
            assert wait_for("getComputedStyle(document.body).zoom") == zoom
            firefox.find_element("css selector", "[data-tool=P]").click()
            for square in ((2, 2), (4, 1), (1, 4)):
                click(*square)
            drawn = wait_for("new URLSearchParams(location.hash.slice(1)).get('map')")
            assert drawn.replace(",", "") == "P.../..../.P../H..P"
