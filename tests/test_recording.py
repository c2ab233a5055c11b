"""A replay is made of differences. Added up, they must give what a fresh look at each step gives."""

import random
from collections import Counter

import pytest

from wumpus import load_rules
from wumpus.game.vocabulary import DEATHS
from wumpus.host.languages import find_agent
from wumpus.host.worker import Worker
from wumpus.inference.assessment import assess, odds_in
from wumpus.inference.knowledge import Knowledge
from wumpus.playing.game_list import GameList
from wumpus.playing.recording import record
from wumpus.web.frames import replay
from wumpus.wording import percent

CHANGES = ["asserta(f({}))", "assertz(f({}))"] * 3 + ["ignore(retract(f({})))", "assertz((f({}) :- g(X, X, _)))"]
RARE_CHANGES = ["retractall(f(_))", "forall(between(1, 150, N), assertz(f(N)))", "assertz(late(1))"]

AGENT = """
:- dynamic f/1, step/1.
reset_agent_state :- retractall(step(_)), assertz(step(0)).
process(_, left) :-
    retract(step(Last)), Step is Last + 1, assertz(step(Step)),
    forall(change(Step, Goal), Goal),
    forall(( member(Name, [f, late, step]), current_predicate(Name/1), Head =.. [Name, _], clause(Head, Body) ),
           ( Body == true -> format("~q~n", [Head]) ; format("~q:-g(A, A, _)~n", [Head]) )).
"""


def test_the_changes_of_facts_add_up_to_the_facts(tmp_path):
    chance, path = random.Random(0), tmp_path / "agent.pl"
    changes = [(step, chance.choice(CHANGES).format(chance.randrange(6))) for step in range(1, 200) for _ in range(2)]
    changes += zip(range(20, 200, 20), RARE_CHANGES * 3, strict=True)
    path.write_text(AGENT + "".join(f"change({step}, {goal}).\n" for step, goal in changes))
    deal = GameList(load_rules("aima")).deal(0)
    with Worker(find_agent(str(path)), deal.rules.time_limit) as worker:
        recording = record(worker, deal, facts=True)
    assert not recording.fault
    shown = Counter(recording.opening.facts[0])
    for step in recording.steps[:200]:
        added, removed = step.facts
        assert not set(added) & set(removed)
        shown.update(added)
        shown.subtract(removed)
        assert shown == Counter(step.output.splitlines())


@pytest.mark.parametrize("rules", ["aima", "projog"])
def test_the_changes_of_marks_add_up_to_the_assessment(rules):
    games = GameList(load_rules(rules))
    with Worker(find_agent("hunter"), games.deal(0).rules.time_limit) as worker:
        recordings = [record(worker, games.deal(number)) for number in range(60)]
    for recording in recordings:
        start, shown = recording.opening.state, {}
        known = Knowledge(recording.deal.public, start.square, start.senses)
        for frame, step in zip(replay(recording)["frames"], [recording.opening, *recording.steps], strict=True):
            if step.state.outcome not in DEATHS:
                known.observe(step.action, step.state)
            shown |= {(x, y): mark for x, y, mark in frame["marks"]}
            found = assess(known, odds_in(recording.deal, known)).items()
            expected = {square: claim or ("?" if risk is None else percent(risk)) for square, (claim, _, risk) in found}
            assert {
                s: mark for s, mark in shown.items() if mark and not mark.startswith(("visited", "wall"))
            } == expected
