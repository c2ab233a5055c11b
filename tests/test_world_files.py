"""World files as people save them, in all three formats, and the errors for those that are wrong."""

from contextlib import suppress
from pathlib import Path

import pytest
from helpers import worlds
from hypothesis import given
from hypothesis import strategies as st

from wumpus import World, WumpusError, parse_world, read_world
from wumpus.formats.grid import inline
from wumpus.formats.world_file import dropped_pits_warning, read_world_files
from wumpus.game.world import cells

CLEAN = "% North is up.\nP  .  #  .\n.  .  .  .\n.  .  P  .\nW  G  .  H\n"
WORLD = World(4, 4, (4, 1), (1, 1), (2, 1), frozenset({(1, 4), (3, 2)}), frozenset({(3, 4)}))

SPELLINGS = {
    "clean": CLEAN,
    "lower case": CLEAN.lower(),
    "tabs": CLEAN.replace("  ", "\t"),
    "commas": CLEAN.replace("  ", ","),
    "commas and spaces": CLEAN.replace("  ", ", "),
    "semicolons": CLEAN.replace("  ", ";"),
    "no separators": CLEAN.replace("  ", ""),
    "one row without separators": CLEAN.replace("P  .  #  .", "P.#."),
    "blank lines": "\n" + CLEAN.replace("\n", "\n\n"),
    "trailing spaces": CLEAN.replace("\n", " \t\n"),
    "indented": CLEAN.replace("\n", "\n    "),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "BOM": "\ufeff" + CLEAN,
    "no final newline": CLEAN.rstrip(),
    "spreadsheet": "P,,#,\r\n,,,\r\n,,P,\r\nW,G,,H\r\n",
    "spreadsheet with tabs": "P\t\t#\t\n\t\t\t\n\t\tP\t\nW\tG\t\tH\n",
    "spreadsheet with quotes": '"% a, b";;;\n"P";"";"#";""\n;;;\n;;"P";\n"W";"G";;"H"\n',
    "rows in one cell each": '"P,.,#,."\n".,.,.,."\n".,.,P,."\n"W,G,.,H"\n',
    "an empty row among dots": "P,.,#,.\n,,,\n.,.,P,.\nW,G,.,H\n,,,\n",
    "Markdown fence": f"```text\n{CLEAN}```\n",
    "sep line": "sep=;\nP;;#;\n;;;\n;;P;\nW;G;;H\n",
    "title": "Cave 3, by Ann\n\n" + CLEAN,
    "title that starts with a number": "4 by 4 cave\n" + CLEAN,
    "title in a sheet": '"Cave; hard",,,\nP,,#,\n,,,\n,,P,\nW,G,,H\n',
    "axes above": "My cave,,,,\n,,,,\ny/x,1,2,3,4\n4,P,,#,\n3,,,,\n2,,,P,\n1,W,G,,H\n",
    "axes below": "4\tP\t\t#\t\n3\t\t\t\t\n2\t\t\tP\t\n1\tW\tG\t\tH\n\t1\t2\t3\t4\n",
    "column numbers alone": "1,2,3,4\nP,,#,\n,,,\n,,P,\nW,G,,H\n",
    "row numbers alone": "4 | P . # .\n3 | . . . .\n2 | . . P .\n1 | W G . H\n",
}


@pytest.mark.parametrize("text", SPELLINGS.values(), ids=SPELLINGS)
def test_ordinary_spellings_read_alike(write, text):
    assert read_world(write("cave.txt", text.encode())) == WORLD


def test_a_comment_in_another_encoding_does_no_harm(write):
    assert read_world(write("cave.txt", ("% Höhle\n" + CLEAN).encode("latin-1"))) == WORLD


def test_letters_combine_in_any_order():
    assert parse_world("GH WP") == parse_world("HG PW") != parse_world("H PWG")


@given(worlds())
def test_what_we_write_reads_back(world):
    assert parse_world(str(world)) == parse_world(inline(world)) == parse_world("\n".join(world.map)) == world


@given(worlds(), st.sampled_from(",;\t"), st.sampled_from(["", "."]), st.sampled_from(["\n", "\r\n"]))
def test_any_world_survives_a_spreadsheet(world, separator, empty, newline):
    empty = empty if world.width > 1 else "."  # one empty cell alone is a blank line
    text = "".join(separator.join(cell.replace(".", empty) for cell in row) + newline for row in cells(world))
    assert parse_world(text.lower()) == world


@given(st.lists(st.sampled_from([*'.#PWGHx%,;\t\n\r /"-019\ufeff', "size ", "pit ", "gold "])).map("".join) | st.text())
def test_any_text_gives_a_world_or_our_error(text):
    with suppress(WumpusError):
        world = parse_world(text)
        assert parse_world(str(world)) == world


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("H . .\n% note\n. .\n", r"cave.txt:3: this row has 2 cells, but the row on line 1 has 3"),
        ("H .\n. X\n", r"cave.txt:2: cell 2 has the unknown letter 'X'"),
        (". G\n", r"cave.txt:1: this world has no home"),
        ("H .\n. H\n", r"cave.txt:2: a second home \(H\); the first is on line 1"),
        ("H W W\n", r"cave.txt:1: a second wumpus"),
        ("HP .\n", r"cave.txt:1: .* home may share its square only with the gold"),
        ("H #G\n", r"cave.txt:1: .* stand alone"),
        ("% nothing\n", r"cave.txt:1: there is no world here"),
        ("H" + "." * 256, r"cave.txt:1: too large"),
        ("H\n" + ".\n" * 256, r"too many rows"),
        (b"." * 2_000_000, r"too large; the world file may have 1,024 KiB"),
        (b"\x89PNG\r\n\x1a\n\0\0", r"cave.txt: this world file is binary"),
        ("H .".encode("utf-16"), r"UTF-16"),
        ("4 4\n1 1\n2 2\n2\n3 3", r"cave.txt:5: the file ends where pit 2's x should be"),
        ("4 4\n9 1\n2 2\n0", r"cave.txt:2: the wumpus lies off the 4x4 board"),
        ("size 4\nwumpus 1 3\ngould 2 3", r"cave.txt:3: .* Did you mean `gold`"),
        ("pit(3, 1).\ngold(2, 3).\n", r"cave.txt:1: this looks like Prolog, but a world file is a grid"),
        (",1,2\n1,H,\n2,,G\n", r"cave.txt:2: these 2 rows are numbered from 1 to 2"),
        (",1,2\n2,H,,P\n1,,G,\n", r"cave.txt:2: this row does not fit the column numbers"),
        ("My cave,\n,\nH,G\n", r"cave.txt:2: this empty row may be a gap below the title"),
        ("pit,,\nH,,G\n", r"cave.txt:1: cell 1 has the unknown letter"),
        ("X . .\nH . G\n", r"cave.txt:1: cell 1 has the unknown letter"),
        ("My cave\nH . X\n", r"cave.txt:2: cell 3 has the unknown letter"),
        ("size 999\n", r"cave.txt:1: the size must be from 1 to 256"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_file_is_told_where_and_why(write, content, message):
    with pytest.raises(WumpusError, match=message):
        read_world(write("cave.txt", content))


def test_a_folder_or_nothing_in_a_files_place():
    with pytest.raises(WumpusError, match="is a folder"):
        read_world(".")
    with pytest.raises(WumpusError, match=r"gone\.txt: cannot read"):
        read_world("gone.txt")


def test_course_worlds_as_they_come(write):
    expected = parse_world("W G P ./. . . ./H . P .")
    assert read_world(write("irvine.txt", b"4\t3\r\n0\t2\r\n1\t2\r\n3\r\n2\t0\r\n2\t2\r\n1\t3")) == expected
    holder = read_world(write("holder.txt", b"size 3 wumpus\t1 3\r\ngold 2 3\r\n\r\npit 3 1\npit 3\n3"))
    assert holder == parse_world("WGP/.../H.P")


def test_a_folder_is_read_in_natural_order_with_one_warning(write):
    for name in ("world_10.txt", "world_2.txt"):
        write(f"set/{name}", "2 3\n1 1\n0 1\n1\n2 1")
    write("set/.DS_Store", b"\0\0")
    files = read_world_files(Path("set"))
    assert [Path(file.name).name for file in files] == ["world_2.txt", "world_10.txt"]
    assert dropped_pits_warning(files).startswith("Dropped 2 pits off the board, in 2 files")
