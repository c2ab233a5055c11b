"""Every lost point has a reason and a game; doing nothing earns next to nothing; marking keeps to its time."""

import threading
from dataclasses import replace
from pathlib import Path

import pytest
from helpers import CASES, EXAMPLES, as_printed, cli_json, python_agent, safe_starter

from wumpus import WumpusError, load_rules, parse_world
from wumpus.game.dealing import given
from wumpus.game.vocabulary import DEATHS
from wumpus.grading.assignment import Standard, read_assignment
from wumpus.grading.marking import mark
from wumpus.grading.marks import Marks, Status, example_line, without_examples
from wumpus.grading.reasons import requirement
from wumpus.host.languages import engine_files, find_agent
from wumpus.host.sandbox import Sandbox
from wumpus.inference.solvable import Aim, Way, way_to_gold
from wumpus.web.pages import feedback_page, feedback_section, with_code

CLIMBER = "reset_agent_state.\nprocess(_, climb)."
SPINNER = "reset_agent_state.\nprocess(_, left)."


def assignment(*tests):
    tables = [f'[[test]]\nname = "T{number}"\npoints = 10\n{test}\n' for number, test in enumerate(tests, 1)]
    Path("a.toml").write_text('rules = "aima"\nseed = 52000\n' + "".join(tables))
    return read_assignment(Path("a.toml"))


def marked(task, agent, **options):
    return mark(task, find_agent(agent), Sandbox([], engine_files()), threading.Event(), **options)


@pytest.mark.parametrize("standard", ["won = 1", "mean_score = 500"])
def test_an_agent_that_never_shoots_is_told_of_the_shot(write, standard):
    task = assignment(f'map = "H.WG"\n{standard}')
    marks, feedback = marked(task, write("a.pl", safe_starter(".pl")))
    assert "A shot from (2, 1) at (3, 1) would have killed the wumpus." in marks.tests[0].message
    assert "reach the gold at (4, 1)" in feedback[0].message
    assert "no mistake:" not in feedback_page(task.title, marks, feedback_section(feedback)).lower()


def test_a_student_who_meets_one_standard_of_two_is_told_which_decides(write):
    task = assignment('map = "HG"\nwon = 1\ndied = 0', 'map = "HG"\nwon = 1', 'map = "HG"\nwon = 0\ndied = 0')
    marks, _ = marked(task, write("a.pl", CLIMBER))
    assert [test.points for test in marks.tests] == [0, 0, 10]
    assert ["met least well decides the points" in test.message for test in marks.tests] == [True, False, False]


@pytest.mark.parametrize(
    ("rows", "way"),
    [
        ("H.G", Way((3, 1))),
        ("H.WG", Way((4, 1), Aim((2, 1), (3, 1), True))),
        ("G./HP", Way((1, 2), unproved=(1, 2))),
        ("##P##/HW..G", Way((5, 1), Aim((1, 1), (2, 1), True), (4, 1))),
        ("PG/HP", None),
        ("HWWG", None),
    ],
)
def test_the_way_to_the_gold(rows, way):
    assert way_to_gold(given(load_rules("aima"), parse_world(rows), 0)) == way


def test_each_standard_gets_a_game_of_its_own():
    task = assignment('games = 60\ndied = 0\nwon = 0.5\nwithout = ["missed_gold"]')
    marks, (died, won, missed, *_) = marked(task, CASES / "student" / "gambles_once.py")
    assert died.recording.end.outcome in DEATHS
    assert f"gambled on {died.recording.end.square}" in died.message and "counts every death" in died.message
    assert (won.recording.end.outcome, "could have reached the gold" in won.message) == ("left", True)
    assert missed.message.startswith("step 1: climbed out while (")
    assert "a missed chance to get the gold safely" in marks.tests[0].message
    assert all(each.message in marks.tests[0].message for each in (died, won, missed))


@pytest.mark.parametrize(
    ("standard", "sentence"),
    [
        (("died", 0, 0), "To pass, no game may end in a death or a fault."),
        (("died", 0.1, 0.1), "To pass, at most 10% of the games may end in a death or a fault."),
        (("won", 1, 1), "To pass, it must win every game."),
        (("won", 0.5, 0.5), "To pass, it must win at least 50% of the games."),
        (("mean_score", 1, 1), "To pass, it must be at least 1."),
        (("died", 0.2, 0), "The scale runs from no points at 20% to full points at 0%."),
    ],
)
def test_a_standard_is_put_in_words(standard, sentence):
    assert requirement(Standard(*standard)) == sentence


def test_a_wasteful_game_is_told_its_cost(write):
    agent = python_agent("return next(MOVES)", top="MOVES = iter(['left'] * 8 + ['fire', 'climb'])")
    marks, _ = marked(assignment('map = "PG/HP"\nmean_score = -5'), write("a.py", agent))
    costs = "Nobody can win this cave. The agent's 10 actions cost 10 points, and the arrow cost "
    assert costs in marks.tests[0].message
    assert "Climbing out at once would have scored -1." in marks.tests[0].message


def test_a_hidden_test_has_a_reason_but_no_game(write):
    task = assignment('map = "H.WG"\nwon = 1\nhidden = true')
    marks, feedback = marked(task, write("a.pl", safe_starter(".pl")))
    assert "shoot at a square that may hold the wumpus" in marks.tests[0].message
    assert (feedback, ", 1)" in marks.tests[0].message) == ([], False)


def with_fewer_games(task, most):
    tests = [replace(test, games=test.games.part(range(min(most, test.games.games)))) for test in task.tests]
    return replace(task, tests=tests, library=task.library._replace(is_allowed=True))


@pytest.mark.parametrize(("file", "climbs"), [("starter.toml", 0), ("assignment/assignment.toml", 4)])
def test_doing_nothing_earns_next_to_nothing(write, file, climbs):
    task = read_assignment(EXAMPLES / file)
    assert marked(with_fewer_games(task, 40), write("climbs.pl", CLIMBER))[0].points == climbs
    assert marked(with_fewer_games(task, 2), write("spins.pl", SPINNER))[0].points == 0


def test_sound_agents_keep_their_points(write):
    task = with_fewer_games(read_assignment(EXAMPLES / "starter.toml"), 60)
    assert [test.points for test in marked(task, "careful")[0].tests][:3] == [10, 30, 20]
    assert [test.points for test in marked(task, write("a.pl", safe_starter(".pl")))[0].tests][1:3] == [30, 20]


def test_progress_is_told_after_each_test(write):
    task, seen = assignment('map = "HG"\ndied = 0\nhidden = true', 'map = "HG"\ndied = 0'), []
    marks, _ = marked(task, write("a.pl", CLIMBER), on_progress=lambda marks, _: seen.append(marks))
    assert [[test.points for test in each.tests] for each in seen] == [[0, 10], [10, 10]]
    assert "before this test was finished" in seen[0].tests[0].message
    assert (seen[0].points, seen[0].max_points, seen[1]) == (10, 20, marks)


def test_games_that_there_is_no_time_for_are_lost(write):
    task = assignment("games = 900\ndied = 0", 'games = 900\nwithout = ["loop"]', "games = 900\nwon = 1\nhidden = true")
    marks, feedback = marked(task, write("a.py", python_agent("time.sleep(0.1)\nreturn 'climb'")), seconds=2)
    assert (marks.points, marks.error, marks.notes) == (0, None, [])
    assert all("The time for marking ran out after" in test.message for test in marks.tests)
    assert {"T1", "T2"} <= {each.title for each in feedback if each.game}
    assert "T3" not in {each.title for each in feedback}


def test_no_time_at_all_gives_no_points(write):
    marks, _ = marked(assignment('games = 3\nwithout = ["fault"]'), write("a.pl", CLIMBER), seconds=0)
    assert (marks.points, "ran out after 0 games" in marks.tests[0].message) == (0, True)


@pytest.mark.parametrize("name", ["./agent.pl", ".\\agent.pl", "src/../agent.pl"])
def test_the_agents_file_is_named_plainly(write, name):
    write("a.toml", f"agent = '{name}'\n[[test]]\nname = 'A'\npoints = 1\ngames = 1\nwon = 1")
    assert read_assignment(Path("a.toml")).agent == "agent.pl"


@pytest.mark.parametrize("header", ['[["test"]]', "[[ 'test' ]]", '[["\\u0074est"]]', None])
def test_no_test_is_dropped(write, header):
    a, b = (f'name = "{name}"\npoints = 1\ngames = 1\nwon = 1' for name in "AB")
    inline = f"test = [{{ {a} }}, {{ {b} }}]".replace("\n", ", ")
    write("a.toml", f"[[test]]\n{a}\n{header}\n{b}" if header else inline)
    assert [test.name for test in read_assignment(Path("a.toml")).tests] == ["A", "B"]


def test_an_assignment_serves_as_rules(write):
    test = '[[test]]\nname = "A"\npoints = 1\ngames = 1\nwon = 1\n'
    write("task/r.toml", 'base = "aima"\nscore_gold = 77')
    write("task/a.toml", f'title = "A"\nrules = "r.toml"\nseed = 3\nsize = 3\n{test}')
    graded = read_assignment(Path("task/a.toml")).tests[0].games.rules
    assert replace(load_rules("task/a.toml"), name=graded.name) == graded
    assert (graded.score_gold, graded.game_time) == (77, 10)
    result = cli_json("eval", write("a.py", python_agent("1 / 0")), "--rules", "task/a.toml", "--games", 1)
    assert "--rules task/a.toml" in result["command"].replace("\\", "/")
    assert as_printed(result["command"], status=1)["error"] == result["error"]
    with pytest.raises(WumpusError, match=r"self.toml:1: `rules`"):
        load_rules(write("self.toml", f'rules = "self.toml"\n{test}'))


def test_the_page_of_a_held_mark_shows_no_points(write, visit):
    marks = Marks("Al", 0, 10, "There are two <b>agents</b>.", [], status=Status.HELD)
    text = visit(write("al.html", feedback_page("A", marks, "<p>Lost points</p>"))).inner_text("main")
    assert "Al: not marked yet" in text and "There are two <b>agents</b>." in text
    assert "points" not in text.lower()


def test_the_page_of_a_mark_given_by_hand_shows_no_tests():
    page = feedback_page("A", Marks("Al", 10, 10, None, []), "<p>Lost points</p>")
    assert "Al: 10 of 10 points" in page and "<table" not in page and "Lost points" not in page


def test_on_a_phone_a_reason_gets_the_whole_width(write, visit):
    task = assignment('map = "H.WG"\nwon = 1')
    marks, feedback = marked(task, write("a.pl", CLIMBER))
    page = visit(write("al.html", feedback_page("A", replace(marks, file="<i>/a.pl"), feedback_section(feedback))))
    page.set_viewport_size({"width": 390, "height": 800})
    assert "The file that was marked: <i>/a.pl" in page.inner_text("main")
    assert page.locator("td.text").bounding_box()["width"] > 320
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def page_of(task, agent, write, visit):
    marks, feedback = marked(task, agent)
    page = visit(write("al.html", feedback_page(task.title, marks, feedback_section(feedback))))
    page.set_viewport_size({"width": 360, "height": 640})
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    return page


@pytest.mark.parametrize("action", ["climb", "left", "grab"])
def test_the_first_cave_is_within_two_screens_of_a_phone(write, visit, action):
    task = with_fewer_games(read_assignment(EXAMPLES / "assignment/assignment.toml"), 2)
    page = page_of(task, write("a.pl", f"reset_agent_state.\nprocess(_, {action})."), write, visit)
    cave = page.locator(".board").first.bounding_box()
    assert cave["height"] > 50 and cave["y"] + cave["height"] < 2 * 640
    assert "`" not in page.inner_text("main")


def test_a_fault_is_worded_once_and_stays_text(write, visit):
    task = assignment('map = "HG"\nwon = 1', 'map = "H.G"\ndied = 0', 'games = 3\nwithout = ["fault"]')
    page = page_of(task, write("a.py", python_agent("return '<i>hop</i>'")), write, visit)
    assert page.inner_text("main").count("which is not an action") == 1
    assert page.locator("code", has_text="<i>hop</i>").count() == 1 and page.locator("main i").count() == 0
    assert all(name in page.inner_text("ol") for name in ("T1", "T2", "T3"))


def test_a_fault_of_several_lines_is_left_out_whole():
    example = example_line("a\nb", of_many=True)
    assert without_examples(f"Lost.\n{example}\nSlow.") == "Lost.\nSlow."


def test_each_game_is_shown_once_and_can_be_replayed(write, visit):
    tests = ['map = "H,G"\nwon = 1', 'map = "H,G"\nwithout = ["missed_gold"]', 'map = "H.G"\nwon = 1']
    page = page_of(assignment(*tests), write("a.pl", CLIMBER), write, visit)
    assert page.locator(".board").count() == page.inner_text("main").count("climbed out while") == 2
    page.get_by_role("button", name="Replay this game").click()
    page.locator(".game").last.locator("#reset").click()
    assert page.locator(".game figcaption").all_inner_texts() == ["step 1, score -1", "step 0, score 0"]


def test_a_syntax_error_keeps_its_spacing_in_a_fixed_width_font(write, visit):
    agent = write("a.pl", "process(_, A) :-\n    foo(A,  '<b>' x).\n")
    page = page_of(assignment('map = "HG"\nwon = 1'), agent, write, visit)
    source, caret = page.inner_text(".error pre").splitlines()
    assert "foo(A,  '<b>' x)" in source and source[caret.index("^") :].strip() == "x)."
    for element in (".error", ".error pre"):
        assert "monospace" in page.locator(element).evaluate("element => getComputedStyle(element).fontFamily")


def test_prologs_own_quotes_are_code_too():
    assert with_code("`list' expected, found `[a|<]'") == "<code>list</code> expected, found <code>[a|&lt;]</code>"


def test_a_missed_chance_is_shown_in_a_cave_with_a_safe_way_to_the_gold(write):
    task = assignment('games = 30\nwithout = ["missed_gold"]', 'map = "H.PG"\nwithout = ["missed_gold"]')
    marks, feedback = marked(task, write("a.pl", CLIMBER))
    assert [test.points for test in marks.tests] == [0, 10]
    assert [way_to_gold(each.game.deal)[1:] for each in feedback] == [(None, None)] * 2
