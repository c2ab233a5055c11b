"""Agent files that use other encodings, have neighbours named like standard modules, or set Prolog flags."""

import pytest
from helpers import cli

from wumpus import play

LEAVE = "reset_agent_state.\nprocess(_, climb).\n"


def agent(top, answer="'climb'"):
    return f"{top}\nimport wumpus\nclass A(wumpus.Agent):\n    def process(self, percepts): return {answer}\n"


def said(name):
    done = cli("run", name)
    return done.stdout + done.stderr


def test_latin_1_prolog_loads_and_a_garbled_atom_gets_its_line(write):
    output = said(write("a.pl", f"% José\nb.\nname('é').\n{LEAVE}".encode("latin-1")))
    assert "a.pl:3: " in output
    assert output.count("not UTF-8") == 1


@pytest.mark.parametrize(("first", "encoding"), [("# coding: latin-1", "latin-1"), ("", "utf-8-sig")])
def test_python_reads_its_own_source(write, first, encoding):
    text = agent(f"{first}\nassert 'é' == chr(233)").replace("\n", "\r\n")
    assert play(write("a.py", text.encode(encoding))).outcome == "left"


def test_a_python_string_in_an_undeclared_coding_gets_its_line(write):
    name = write("a.py", agent("\n\nNAME = 'é'").encode("latin-1"))
    assert "a.py:3" in cli("run", name, status=2).stderr


@pytest.mark.parametrize("load", ["consult", "include"])
def test_a_garbled_atom_in_a_loaded_file(write, load):
    write("b.pl", "% José\n\nname('é').\n".encode("latin-1"))
    assert "b.pl:3: this clause has a letter" in said(write("a.pl", f":- {load}(b).\n{LEAVE}"))


@pytest.mark.parametrize("main", ["b.pl", "a.pl"])
def test_latin_1_comments_move_no_line(write, main):
    write("a.pl", ":- consult(b).")
    write("b.pl", "% café\r\n% olé\r\nreset_agent_state.\r\nprocess(_, A) :-\r\n  A is foo.".encode("latin-1"))
    game = play(main)
    assert game.error.startswith("b.pl:5: ")
    assert game.steps[0].output == ""


def test_a_latin_1_name_is_told_its_cause(write):
    name = write("a.pl", f"{LEAVE}sûr(été).".encode("latin-1"))
    assert "not UTF-8" in cli("run", name, status=2).stderr


@pytest.mark.parametrize("load", [None, "consult", "include"])
@pytest.mark.parametrize(
    ("first", "encoding"),
    [("", "utf-8"), ("", "utf-8-sig"), (":- encoding(utf8).", "utf-8"), (":- encoding(iso_latin_1).", "latin-1")],
)
def test_prologs_accents_are_read_as_written(write, load, first, encoding):
    name = write("b.pl", f"{first}\nreset_agent_state.\nprocess(_, climb) :- write('café').".encode(encoding))
    assert play(write("a.pl", f":- {load}(b).") if load else name).steps[0].output == "café"


@pytest.mark.parametrize(("top", "is_old"), [("import Queue", True), ("xrange", True), ("Queue()", False)])
def test_python_2_is_suspected_only_with_cause(write, top, is_old):
    assert ("Python 2" in cli("run", write("a.py", agent(top)), status=2).stderr) == is_old


def test_autoload_may_be_turned_off(write):
    assert play(write("a.pl", ":- set_prolog_flag(autoload, false).\n" + LEAVE)).outcome == "left"


def test_namesakes_are_for_the_agent_alone(write):
    write("queue.py", "WORD = 'cli'")
    write("random.py", "import random\ndef choice(_): return random.choice(['mb'])")
    write("fractions.py", "Fraction = None")
    top = "import random, statistics\nfrom queue import WORD, Queue\nassert statistics.mean([1, 3]) == 2"
    assert play(write("a.py", agent(top, "WORD + random.choice([])"))).outcome == "left"


@pytest.mark.parametrize("text", [agent("choice = None"), "print 'old'"], ids=["an agent", "broken"])
def test_a_stray_namesake_is_passed_over(write, text):
    write("random.py", text)
    assert play(write("a.py", agent("import random", "random.choice(['climb'])"))).outcome == "left"


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "latin-1", "utf-16"])
def test_a_loaded_file_keeps_its_lines_and_its_quoted_line_ends(write, encoding, newline):
    lines = ["% olé", "reset_agent_state. % à", "process(_, A) :- % ©", "write('a\\", "b'), % é", "A is foo. % é"]
    write("b.pl", newline.join(lines).encode(encoding))
    game = play(write("a.pl", ":- consult(b)."))
    assert game.error.startswith("b.pl:6: ")
    assert game.steps[0].output == "ab"


def test_a_declared_latin_1_file_may_have_accents_in_names(write):
    text = ":- encoding(iso_latin_1).\nreset_agent_state.\nsûr.\nprocess(_, climb) :- sûr."
    assert play(write("a.pl", text.encode("latin-1"))).outcome == "left"


def test_a_comment_declares_no_encoding(write):
    text = "% Not encoding(iso_latin_1), José\nreset_agent_state.\nprocess(_, A) :-\n  A is foo."
    assert play(write("a.pl", text.encode("latin-1"))).error.startswith("a.pl:4: ")
