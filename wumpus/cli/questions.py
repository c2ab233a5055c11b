"""`wumpus questions`."""

import json
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from wumpus.cli.options import PATH, SEED, choose_setup, dealing_options, json_option
from wumpus.cli.outfiles import OutFile
from wumpus.cli.terminal import FORMAT, Output, note, say, say_json, say_whole
from wumpus.formats.rules_file import describe
from wumpus.host.languages import find_agent
from wumpus.questions.making import ANSWERS, MAX_QUESTIONS, Row, make_questions
from wumpus.questions.scoring import answers_of, position_of, read_answers, read_questions, scored
from wumpus.wording import counted, listed

_ERRORS = {
    "fatal": "called a square safe that may kill",
    "other_errors": "gave another wrong answer",
    "invalid": "gave none of the three answers",
    "missing": "gave no answer",
}


@click.command("questions", epilog="Example: wumpus questions --out test.jsonl --count 300 --html sheet.html")
@click.argument("file", type=PATH, required=False)
@click.option("--out", "data_set", type=PATH, metavar="FILE", help="Write new questions here, as lines of JSON.")
@click.option("--count", type=click.IntRange(1, MAX_QUESTIONS), metavar="N", help="How many. Default: 100.")
@click.option("--seed", type=SEED, metavar="N", help="Another seed gives other questions. Default: 0.")
@click.option("--split", type=click.Choice(["test", "train"]), help="They share no position. Default: test.")
@click.option("--html", type=PATH, metavar="FILE", help="Write a worksheet to print, with its key.")
@click.option("--answers", type=PATH, metavar="FILE", help="Score these lines of JSON, each with an id and an answer.")
@click.option("--agent", metavar="FILE", help="Score this file of rules.")
@json_option
@dealing_options
def questions_command(
    file: Path | None,
    data_set: Path | None,
    html: Path | None,
    answers: Path | None,
    agent: str | None,
    as_json: bool,
    **making: Any,
) -> None:
    """Write questions with known answers, or score answers to those in FILE.

    Each question asks whether a square is safe, deadly or unknown. The rules are aima by default.
    """
    if not (data_set or html or answers or agent) or (answers and (agent or not file)):
        raise click.UsageError("Give --out or --html to make questions. To score, give FILE and --answers or --agent.")
    if file and (data_set or any(value is not None and value is not False for value in making.values())):
        raise click.UsageError("FILE has its questions already, so leave out the options that make new ones.")
    sources = [find_agent(agent)] if agent else []
    out, page = (path and OutFile(path) for path in (data_set, html))
    if file:
        rows = read_questions(file)
        Output.rules = position_of(rows[0])[0].rules
        heading = f"{counted(len(rows), 'question')}; {describe(Output.rules)} (from {file})"
    else:
        count, seed, split = making.pop("count") or 100, making.pop("seed") or 0, making.pop("split") or "test"
        games = choose_setup(making, sources, for_solver=True).game_list
        games = replace(games, rules=replace(games.rules, blind=False))
        Output.rules, rows = games.rules, make_questions(games.rules, count, seed, split)
        heading = f"{counted(count, 'question')} of the split {split}, from seed {seed}; {games.rules_in_words}"
    if out:
        with out.writing() as lines:
            lines.writelines(json.dumps({"format": FORMAT, **row}) + "\n" for row in rows)
    if page:
        from wumpus.web.pages import worksheet_page

        with page.writing() as text:
            text.write(worksheet_page(rows))
    given = read_answers(answers, rows) if answers else answers_of(sources[0], rows) if sources else None
    results = {"questions": len(rows)} if given is None else scored(rows, given)
    if not file:
        _note_balance(rows)
    if as_json:
        say_json(results)
        return
    say(heading, bold=True)
    if written := [str(path) for path in (data_set, html) if path]:
        say(f"Wrote {listed(written)}.")
    if given is not None:
        _say_scores(results)


def _note_balance(rows: list[Row]) -> None:
    counts = Counter(row["answer"] for row in rows)
    if max(counts.values()) - min(counts[answer] for answer in ANSWERS) > 1:
        found = listed(f"{counts[answer]:,} {answer}" for answer in ANSWERS)
        note(f"These rules have too few positions for the answers to be equally common. There are {found}.")


def _say_scores(results: dict[str, Any]) -> None:
    groups = {"all": results} | {f"difficulty {key}": each for key, each in results["by_difficulty"].items()}
    say_whole(f"\n{'':12}{'questions':>11}{'right':>8}   95% interval")
    for name, each in (groups | results["by_answer"]).items():
        low, high = each["ci95"]
        say_whole(f"{name:12}{each['questions']:11,}{each['accuracy']:8.1%}   {low:.1%} to {high:.1%}")
    say()
    for key, words in _ERRORS.items():
        say(f"{results[key]:7,}  {words}")
