"""The commands and the code in the docs run as written."""

import re
import shlex
import shutil
import sys
from pathlib import Path

import pytest
from helpers import EXAMPLES, ROOT, WUMPUS, cli_json, run, serving

import wumpus

PAGES = {page.name: page for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]}


def blocks(page, *kinds):
    return blocks_in(PAGES[page].read_text("utf-8"), *kinds)


def blocks_in(text, *kinds):
    return re.findall(rf"^```({'|'.join(kinds)})\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def lesson(number):
    return PAGES["tutorial.md"].read_text("utf-8").split("\n## Lesson ")[number]


def apply_diff(block, file):
    old, new = ("\n".join(line[1:] for line in block.splitlines() if line[0] == sign) for sign in "-+")
    text = Path(file).read_text()
    assert old in text
    Path(file).write_text(text.replace(old, new))


def unwrapped(text):
    return " ".join(text.split())


def is_the_unsound_starter(file):
    return Path(file).is_file() and Path(file).read_bytes().endswith((EXAMPLES / "rules_starter.pl").read_bytes())


def run_commands(block):
    """What the last of them printed."""
    printed = ""
    for command in re.split(r"&&|\n", block):
        program, *words = shlex.split(command, comments=True) or [""]
        if words[:1] == ["ui"]:
            with serving(*words[1:]) as (_, port):
                assert port
        elif program.endswith("wumpus"):
            finds_fault = words[0] == "check" or (
                words[0] == "verify" and (is_the_unsound_starter(words[1]) or "--pit-chance" in words)
            )
            printed = run([*WUMPUS, *words], status=int(finds_fault)).stdout
    return printed


@pytest.mark.parametrize("page", [page for page in PAGES if page != "tutorial.md" and blocks(page, "sh")])
def test_the_commands_of_a_page(write, page):
    shutil.copytree(EXAMPLES, "examples")
    write("submissions/ana.pl", (EXAMPLES / "starter.pl").read_bytes())
    assert [run_commands(block) for _, block in blocks(page, "sh")]


def test_the_first_lesson_leads_to_sound_and_complete_rules():
    for kind, block in blocks_in(lesson(1), "sh", "diff", "text", "prolog"):
        if kind == "sh":
            printed = run_commands(block)
        elif kind == "diff":
            apply_diff(block, "rules.pl")
        elif kind == "prolog":
            assert block in Path("rules.pl").read_text()
        else:
            assert unwrapped(block) in unwrapped(printed)


def test_the_readme_shows_the_counterexample_of_the_first_lesson():
    assert blocks("README.md", "text")[0][1] == "$ wumpus verify rules.pl\n" + blocks_in(lesson(1), "text")[0][1]


def test_the_tutorial_leads_to_a_safe_agent():
    for kind, block in blocks_in(lesson(2), "sh", "diff", "text"):
        if kind == "sh":
            printed = run_commands(block)
        elif kind == "diff":
            apply_diff(block, "mine.pl")
        elif "%" in block:
            assert block in printed + "\n"
        else:  # which small world is found depends on how many games fit into the time
            assert re.findall(r"^\d\. \w+", printed, re.MULTILINE) == block.splitlines()[:1]
    mine, before = cli_json("compare", "mine.pl", "before.pl")["agents"]
    assert mine["outcomes"]["won"] + mine["outcomes"]["left"] == 1
    assert round(mine["mean_score"] - before["mean_score"], -1) == 270


def test_the_last_lessons_lead_to_a_search_and_a_gamble():
    for kind, block in blocks_in(lesson(3) + lesson(4), "sh", "diff", "text", "prolog"):
        if kind == "sh":
            printed = run_commands(block)
        elif kind == "diff":
            apply_diff(block, "route.pl")
        elif kind == "prolog":
            Path("route.pl").write_text(block)
        else:
            assert unwrapped(block) in unwrapped(printed)


def test_a_knowledge_base_with_its_own_names_is_verified(write):
    [(_, code)] = blocks("verify.md", "prolog")
    assert wumpus.verify(write("own.pl", code), rules=wumpus.load_rules("aima", size="3x2")).claims[0].sound


def test_the_lecture_goes_as_written():
    session = "".join(block for _, block in blocks("reasoning.md", "prolog") if block.startswith("?- "))
    query = r"(?ms)^\?- (.*?\.)$"
    [command] = [line for _, block in blocks("reasoning.md", "sh") for line in block.splitlines() if "swipl" in line]
    typed = "\n".join(re.findall(query, session)) + "\n"
    done = run(command.replace("swipl", "swipl -q -f none"), input=typed, cwd=ROOT, shell=True)
    assert done.stdout.split() == re.sub(query, "", session).split()
    assert done.stderr == ""


def test_the_rules_in_the_lecture_are_the_real_ones():
    source = (ROOT / "prolog" / "wumpus" / "kb.pl").read_text("utf-8")
    quoted = [block for _, block in blocks("reasoning.md", "prolog") if not block.startswith("?- ")]
    assert quoted
    assert all(line in source for block in quoted for line in block.splitlines())


def test_the_agents_in_the_docs_play(write):
    agents = blocks("agents.md", "prolog", "python") + blocks("prolog-library.md", "prolog")
    for number, (language, code) in enumerate(agents):
        agent = write(f"agent{number}.{'pl' if language == 'prolog' else 'py'}", code)
        assert wumpus.play(agent, world=wumpus.parse_world("HG .")).outcome == "won"


def test_the_scripts_and_rules_files_work(write):
    printed = [run([sys.executable, write("script.py", code)]).stdout for _, code in blocks("library.md", "python")]
    assert [text.split()[0] for text in printed] == ["won", "left", "-1.0"]
    [(_, rules)] = blocks("teachers.md", "toml")
    assert "Homebody" in run([sys.executable, EXAMPLES / "use_the_library.py"]).stdout
    assert wumpus.load_rules(write("rules.toml", rules)).score_kill == 200


@pytest.mark.parametrize("page", PAGES.values(), ids=PAGES)
def test_links_lead_somewhere(page):
    for file, heading in re.findall(r"\]\((?!https)([^)#]+)#?([^)]*)\)", page.read_text("utf-8")):
        target = (page.parent / file).read_text("utf-8", "replace")
        headings = [
            re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in re.findall("(?m)^#+ (.*)", target)
        ]
        assert not heading or heading in headings
