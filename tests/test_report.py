"""The report of `compare --html`, in real Chromium."""

import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from helpers import as_printed, cli, python_agent
from playwright.sync_api import expect

import wumpus
from wumpus.playing.report import gap_in_words

MARIA, MARIO = (f"assignment_3_wumpus_world_final_García_{name}.py" for name in ("Maria", "Mario"))
LOOPER = python_agent("return 'left'")
NAMES = "#ranking .name:visible"


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """Two who play, Maria who loops, Mario who crashes, and one who does not load."""
    if sys.platform == "win32":
        pytest.skip("needs a file called <i>.py")
    folder = tmp_path_factory.mktemp("class")
    files = {MARIA: LOOPER, MARIO: python_agent("raise ValueError('<b>oops')"), "<i>.py": "("}
    for name, text in files.items():
        (folder / name).write_text(text, "utf-8")
    options = ["--games", 20, "--seed", 7, "--max-steps", 90, "--html", "report.html"]
    cli("compare", "careful", "cs664", *files, *options, cwd=folder)
    return str(folder / "report.html")


def test_each_label_is_on_its_grid_line_and_names_are_whole(visit, report):
    page = visit(report)
    for width, media in (1280, "screen"), (360, "screen"), (700, "print"):
        page.set_viewport_size({"width": width, "height": 720})
        page.emulate_media(media=media)
        for plot in page.locator(".plot").all():
            bar = plot.locator(".track, .stack").first.bounding_box()
            labels = plot.locator(".scale div span").evaluate_all("(all) => all.map((s) => s.getBoundingClientRect())")
            lines = [bar["x"] + bar["width"] * index / (len(labels) - 1) for index in range(len(labels))]
            assert [box["x"] + box["width"] / 2 for box in labels] == pytest.approx(lines, abs=1.5)
        names = page.locator(".name, .plot [data-agent] > span")
        assert names.evaluate_all("(all) => all.every((name) => name.scrollWidth <= name.clientWidth)")
        assert page.evaluate("document.documentElement.scrollWidth") == width


def test_sorting_and_filtering_take_the_troubles_and_the_plots_along(visit, report):
    page = visit(report)
    ranked = page.locator(NAMES).all_inner_texts()
    page.get_by_role("button", name="Mean score").click()
    expect(page.locator(NAMES)).to_have_text(ranked)
    page.get_by_role("button", name="Mean score").click()
    expect(page.locator(NAMES)).to_have_text([*ranked[3::-1], "<i>.py"])  # no score comes last
    expect(page.locator(".plot [data-agent] > span")).to_have_text(ranked[3::-1] * 2)
    page.get_by_role("button", name="Agent").click()
    expect(page.locator(NAMES)).to_have_text(["<i>.py", MARIA, MARIO, "careful", "cs664"])
    expect(page.locator(f"tr[data-agent='{MARIO}'] + .trouble")).to_contain_text("<b>oops")
    page.fill("#filter", "MARIO garcia")
    expect(page.locator(NAMES)).to_have_text([MARIO])
    expect(page.locator("[data-agent]:visible")).to_have_count(4)
    page.fill("#filter", "<nobody>")
    expect(page.locator("#matches")).to_have_text("“<nobody>” matches 0 of 5 agents.")
    page.fill("#filter", "")
    expect(page.locator(NAMES)).to_have_count(5)


def test_the_filter_finds_a_name_from_any_keyboard(visit, report):
    typed = {"Søren": "soren", "Łukasz": "lukasz", "Weiß": "weiss", "O'Brien": "o\u2019brien", "Núñez": "nunez"}
    page = visit(report)
    assert page.evaluate("(names) => names.map(plain)", list(typed)) == ["soren", "lukasz", "weiss", "obrien", "nunez"]
    assert page.evaluate("(pairs) => pairs.every(([a, b]) => plain(a) === plain(b))", [*map(list, typed.items())])


@pytest.mark.parametrize(("exact", "words"), [(True, "0.00"), (False, "0.0 ± 0.0")])
def test_a_gap_that_rounds_to_zero_has_no_sign(exact, words):
    result = SimpleNamespace(mean_score=10.0004, ci95=(10.0004, 10.0004), optimum=10.0, exact=exact)
    assert gap_in_words(result) == words


def test_nothing_is_cut_off_on_paper(visit, report):
    page = visit(report)
    page.set_viewport_size({"width": 680, "height": 100})  # A4 inside its margins, and lower than any list
    page.emulate_media(media="print")
    fits = "(all) => all.every((box) => box.scrollHeight <= box.clientHeight && box.scrollWidth <= box.clientWidth)"
    assert page.locator(".long, .banner, main").evaluate_all(fits)


@pytest.mark.parametrize(
    ("agent", "reason", "outcome"), [(MARIO, "oops", "crashed"), (MARIA, "it repeats `left`", "stalled")]
)
def test_a_fault_and_a_loop_have_a_reason_a_seed_and_a_command(visit, report, monkeypatch, agent, reason, outcome):
    monkeypatch.chdir(Path(report).parent)
    trouble = visit(report).locator(f".trouble[data-agent='{agent}']")
    expect(trouble).to_contain_text(reason)
    expect(trouble).to_contain_text("Seed 7.")
    assert as_printed(trouble.locator("code").inner_text(), status=int(outcome == "crashed"))["outcome"] == outcome


def test_one_agent_in_a_notebook_gets_its_reason_and_seed_too(write):
    wumpus.save(wumpus.evaluate(write("looper.py", LOOPER), games=1, seed=3), "r.html")
    page = Path("r.html").read_text("utf-8")
    assert "it repeats `left`" in page and "Seed 3" in page and "See it again" not in page


def test_an_exact_report_says_that_its_examples_are_from_a_sample(report, write):
    agents = write("leaver.py", python_agent("return 'climb'")), write("crasher.py", python_agent("return 1 / 0"))
    cli("compare", *agents, "--exact", "--size", 3, "--pits", 1, "--walls", 0, "--jobs", 1, "--html", "exact.html")
    exact = Path("exact.html").read_text("utf-8")
    assert "picked from a sample of 500 games from seeds 0 to 499" in exact
    assert "Cave " in exact and "--map" in exact  # its fault has no seed
    assert "picked from" not in Path(report).read_text("utf-8")


def test_space_scrolls_until_the_replay_is_in_view(visit, report):
    page = visit(report)
    page.select_option("#speed", "1")
    page.evaluate("document.activeElement.blur(); scrollTo(0, 0)")
    page.keyboard.press("Space")
    page.wait_for_function("scrollY > 0")
    expect(page.locator("#stop")).to_be_disabled()
    page.keyboard.press("End")
    expect(page.locator("#play")).to_be_in_viewport(ratio=1)
    page.keyboard.press("Space")
    expect(page.locator("#stop")).to_be_enabled()
