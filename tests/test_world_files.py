"""World files as people save them, in all formats, and the errors for those that are wrong."""

from contextlib import suppress
from pathlib import Path

import pytest
from helpers import EXAMPLES, cli, cli_json, worlds
from hypothesis import given
from hypothesis import strategies as st

from wumpus import World, WumpusError, deal, load_rules, parse_world, read_world
from wumpus.formats.grid import inline, picture
from wumpus.formats.rules_file import describe, described_rules
from wumpus.formats.world_file import dropped_pits_warning, parse_world_file, read_world_files
from wumpus.game.game import Simulation
from wumpus.game.rules import PRESETS
from wumpus.game.world import cells

CLEAN = "% North is up.\nP  .  #  .\n.  .  .  .\n.  .  P  .\nW  G  .  H\n"
WORLD = World(4, 4, (4, 1), frozenset({(1, 1)}), frozenset({(2, 1)}), frozenset({(1, 4), (3, 2)}), frozenset({(3, 4)}))
SHEET = "P,,#,\n,,,\n,,P,\nW,G,,H\n"
PRINTED = "  4 | P  .  #  .\n  3 | .  .  .  .\n  2 | .  .  P  .\n  1 | W  G  .  H\n      1  2  3  4\n"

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
    "column letters": ",A,B,C,D\n4,P,,#,\n3,,,,\n2,,,P,\n1,W,G,,H\n",
    "column letters alone": SHEET + "a,b,c,d\n",
    "title as wide as the sheet": "My cave,,,by Ann\n" + SHEET,
    "wide title and dots": "My cave,,,,,by Ann\n,,,,,\nP,.,#,.,,\n.,.,.,.,,\n.,.,P,.,,\nW,G,.,H,,\n",
    "map from check": f"1. avoidable_death, in 7 games\n\n{PRINTED}\n   See it again: wumpus run a.pl --map .,W/H,.\n",
    "map between prompts": f"ann@lab:~/ai$ wumpus run --seed 3\n{PRINTED}$ \n",
    "map and what the agent printed": f"{PRINTED}\n  H home   G gold\n\n. H .\n1 | ? ? H\nat(1, 1).\n",
    "map from a web page": PRINTED.replace(" ", "\xa0"),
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


@given(worlds(), st.data())
def test_a_picture_with_the_agent_reads_as_its_cave(world, data):
    game = Simulation(world, PRESETS["aima"])
    for action in data.draw(st.lists(st.integers(0, 2), max_size=8)):
        if not game.outcome:
            game.step(action)
    assert parse_world(picture(game)) == parse_world(picture(game) + "\nBefore step 1: at (1, 2).") == world


def test_a_comment_is_no_title_so_the_empty_row_below_it_is_the_caves_as_in_version_1():
    assert parse_world("% My cave,,\n,,\nH,,G\n") == parse_world(".../H.G")


@pytest.mark.parametrize(
    "row", [",,Wumpas,", ",hole,,hole", ",,Grube,", "Wumpas,,,", "Grube,,Grube,", '"";"Grube";;', "Grube . Grube Grube"]
)
def test_a_misspelt_top_row_is_no_title(row):
    below = ". G P .\nH . . ." if " " in row else ",G,P,\nH,,,".replace(",", ";" if ";" in row else ",")
    with pytest.raises(WumpusError, match=r"map:1: cell \d has the unknown letter"):
        parse_world(f"{row}\n{below}")


@pytest.mark.parametrize("title", ["HW 3", "HW3", "Wumpus", "2026"])
@pytest.mark.parametrize("grid", [CLEAN, SHEET, PRINTED], ids=["typed", "sheet", "printed"])
def test_a_title_that_looks_like_a_row_is_told_the_way_out(title, grid):
    with pytest.raises(WumpusError, match=r"map:1: .* If this line is a title, put % before it"):
        parse_world(f"{title}\n{grid}")
    assert parse_world(f"%{title}\n{grid}") == WORLD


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
        (". G\nP .", r"cave.txt:2: this world has no home, and its bottom left square is not free"),
        ("3\n-.S.W\nA.-.S", r"cave.txt:1: this line gives the side as 3, but 2 rows follow"),
        ("-.S.X\nA.-.S", r"cave.txt:1: cell 3 has the unknown letter 'X'"),
        ("--X\n---", r"cave.txt:1: cell 3 has the unknown letter 'X'"),
        ('{"pits": [\n' + "[1, 2],\n" * 300 + "]}", r"cave.txt: this looks like JSON"),
        ("<cave>\n" + "<pit/>\n" * 300 + "</cave>", r"cave.txt: this looks like XML"),
        ("pit(3, 1).\n" * 300, r"cave.txt:1: this looks like Prolog"),
        ("cave:\n" + "  room: 1\n" * 300, r"cave.txt: this is not a format that we read"),
        ("H .\n. H\n", r"cave.txt:2: a second home \(H\); the first is on line 1"),
        ("HP .\n", r"cave.txt:1: .* home may share its square only with the gold"),
        ("H #G\n", r"cave.txt:1: .* cannot share a cell"),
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
        (",1,2\n2,H,,P\n1,,G,\n", r"cave.txt:2: this row does not fit the column labels"),
        ("My cave,\n,\nH,G\n", r"cave.txt:2: this empty row may be a gap below the title"),
        ("My cave,,\n,,\nH,,.\n", r"cave.txt:2: this empty row may be a gap below the title"),
        ("My cave,,,by Ann\n,P,,\nH,G,,\n", r"cave.txt:1: the last column is empty below this title"),
        (",2,1\n2,H,\n1,,G\n", r"cave.txt:1: these look like column numbers, .* must count up"),
        (f"{PRINTED}  H home\nResult: won\n{PRINTED}", r"cave.txt:11: this row is part of a second map"),
        (PRINTED * 2, r"cave.txt:9: this row is part of a second map"),
        (". . P .\n" + PRINTED, r"cave.txt:2: this row does not fit"),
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


DOTTED = "S.W.GS.-\n-.S.B.G\nS.B.P.B\nW.S.B.A\n"


@pytest.mark.parametrize(
    ("text", "ours"),
    [
        ("4\n" + DOTTED, ".WG./...G/..P./W..H"),
        (DOTTED.replace("-", "_").replace("B.P", "-.P").lower(), ".WG./...G/..P./W..H"),
        ("2\r\nB.P\r\nBS.GW", ". P/H WG"),
        ("--G-\nW--P\n-P-W\n----\n", "..G./W..P/.P.W/H..."),
        ("- G\n- -", ".G/H."),
        (".,.,P\nW,A,G\n", "..P/WHG"),
        ("W.G\nA.P", "W.G/H.P"),
        (". G", "H G"),
    ],
)
def test_the_grids_of_courses(text, ours):
    assert parse_world_file(text, "map")[1:3] == (parse_world(ours), True)


def test_a_grid_without_home_needs_rules_that_put_it_in_the_corner():
    assert cli_json("run", "--map", ".G/..")["outcome"] == "won"
    refusal = " ".join(cli("run", "--map", ".G/..", "--rules", "projog", status=2).stderr.split())
    assert "with H, or use rules with `home_in_corner = true`" in refusal


@pytest.mark.parametrize("name", ["hcmus.toml", "cse604.toml"])
def test_a_variant_is_read_back_from_what_run_and_generate_print(write, name):
    options = "--rules", EXAMPLES / name, "--seed", 3
    played, printed = cli_json("run", *options), cli("run", *options).stdout
    assert "3 wumpuses" in printed
    for text in (printed, cli("generate", *options).stdout):
        assert parse_world(text) == deal(3, rules=EXAMPLES / name)
        again = cli_json("run", "--world", write("cave.txt", text))
        assert (again["score"], again["steps"]) == (played["score"], played["steps"])


@pytest.mark.parametrize(
    "text",
    [
        "base=aima, size=40x40, wumpuses=1000, golds=0, arrows=0, pits=1, walls=2, blind=true",
        "base=aima, size={ 4x4 = 1, 5x5..7x7 = 2.5 }, wumpuses=0, golds=2, score_kill=5",
        "size=4x4..6x6, arrows=2",
        "pits=0.1, walls=0",
    ],
)
def test_rules_in_words_read_back_whole(text):
    rules = load_rules(text)
    assert load_rules(described_rules(f"careful; {describe(rules)}")) == rules


def test_a_folder_is_read_in_natural_order_with_one_warning(write):
    for name in ("world_10.txt", "world_2.txt"):
        write(f"set/{name}", "2 3\n1 1\n0 1\n1\n2 1")
    write("set/.DS_Store", b"\0\0")
    files = read_world_files(Path("set"))
    assert [Path(file.name).name for file in files] == ["world_2.txt", "world_10.txt"]
    assert dropped_pits_warning(files).startswith("Dropped 2 pits off the board, in 2 files")
