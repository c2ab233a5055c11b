"""Agent files in other encodings, beside namesakes of standard modules, and with flags of their own."""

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


def test_a_garbled_atom_in_a_loaded_file(write):
    write("b.pl", "% José wrote it\nname('é').\n".encode("latin-1"))
    assert "b.pl:2: this clause has a letter" in said(write("a.pl", ":- consult(b).\n" + LEAVE))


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
