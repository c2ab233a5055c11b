"""Exact scores against plain enumeration, and the agents and settings that get none."""

import io
import zlib
from collections import defaultdict
from types import SimpleNamespace

import pytest
from helpers import EXAMPLES, as_printed, cli, cli_json, python_agent, safe_starter, starter
from test_odds import every_world

from wumpus import Agent, WumpusError, evaluate, load_rules
from wumpus.game.game import Simulation
from wumpus.host.channels import Status
from wumpus.host.clock import Clock
from wumpus.host.game_loop import GameLoop
from wumpus.host.languages import find_agent
from wumpus.host.python.adapters import Adapter
from wumpus.host.worker import Worker
from wumpus.inference.solvable import is_solvable
from wumpus.playing import exact_walk
from wumpus.playing.game_list import GameList
from wumpus.playing.recording import record

SMALL = {
    "projog": load_rules("projog", size="3x2", pits=1, walls=1),
    "aima": load_rules("aima", size="3x2"),
    "crowded": load_rules("projog", size=2, pits=0.5, walls=1, arrow_range=2),
    "solvable": load_rules("projog", size="3x2", pits=0.3, walls=0, solvable=True, blind=True),
}


VARIANTS = {
    "two wumpuses": "base=aima, size=3x2, wumpuses=2, arrows=3, pits=0, score_kill=70, score_move=-3",
    "three in a row": "size=5x1, wumpuses=3, golds=2, arrows=2, arrow_range=4, pits=0, walls=0, facing=east",
    "golds": "size=3x2, home_in_corner=true, golds=2, pits=0.3, walls=1, score_take=9, score_climb=4",
    "no wumpus": "size=2, wumpuses=0, golds=2, pits=0.3, walls=0",
    "no gold": "base=aima, size=2, wumpuses=2, golds=0, arrows=0",
    "solvable": "base=aima, size=3x2, wumpuses=2, golds=2, arrows=2, pits=1, pits_share=false, solvable=true",
    "all pits": "size=2, golds=2, pits=1.0, walls=0",
    "one square": "size=1",
}


def dealt_worlds(rules):
    return [each for each in every_world(rules) if not rules.solvable or is_solvable(each[0], rules)]


def assert_exact(agent, rules, jobs=1):
    deal, worlds = GameList(rules).deal(0), dealt_worlds(rules)
    total, mean, outcomes = float(sum(odds for _, odds in worlds)), 0, defaultdict(float)
    with Worker(find_agent(agent), 30) as worker:
        for world, odds in worlds:
            game = record(worker, deal._replace(world=world)).result
            mean += game.score * odds / total
            outcomes[game.outcome] += odds / total
    result = evaluate(agent, rules=rules, exact=True, jobs=jobs)
    assert result.games == len(worlds)
    assert result.ci95 == (result.mean_score, result.mean_score) == pytest.approx((mean, mean))
    assert {outcome: share for outcome, share in result.outcomes.items() if share} == pytest.approx(outcomes)


@pytest.mark.parametrize("rules", SMALL.values(), ids=SMALL)
@pytest.mark.parametrize(("agent", "jobs"), [("hunter", 2), (EXAMPLES / "starter.py", 1)], ids=["Prolog", "Python"])
def test_exact_equals_enumeration(agent, jobs, rules):
    assert_exact(agent, rules, jobs)


@pytest.mark.parametrize(
    ("reset", "count"),
    [
        ("nb_setval(n, 0)", "nb_getval(n, N), M is N + 1, nb_setval(n, M)"),
        ("flag(n, _, 0)", "flag(n, N, N + 1)"),
        ("atom_concat(nb_, setval, S), call(S, n, 0)", "atom_concat(nb_, getval, G), call(G, n, N), M is N + 1,"
         " atom_concat(nb_, setval, S), call(S, n, M)"),
    ],
    ids=["global", "flag", "hidden global"],
)  # fmt: skip
def test_state_outside_the_facts_is_replayed(write, reset, count):
    changes = (
        ("    retractall(has_gold),", f"    retractall(has_gold), {reset},"),
        ("    choose(Percepts, Action).", f"    {count}, ( N > 9 -> Action = climb ; choose(Percepts, Action) )."),
    )
    assert_exact(write("a.pl", starter(".pl", *changes)), load_rules(SMALL["aima"], max_steps=15))


def test_the_number_of_jobs_changes_nothing():
    rules = load_rules("aima", size=3)
    one, three = (evaluate(rules=rules, exact=True, jobs=jobs) for jobs in (1, 3))
    assert (one.games, one.mean_score, one.outcomes) == (three.games, three.mean_score, three.outcomes)


class Wanderer(Agent):
    """Each salt makes another agent, whose moves follow from all that it has noticed."""

    def __init__(self, salt, moves=("forward", "forward", "forward", "left", "right")):
        self.salt, self.moves = salt, moves

    def reset(self):
        self.history = str(self.salt)

    def process(self, percepts):
        self.history += "".join(percepts) + ","
        return self.moves[zlib.crc32(self.history.encode()) % len(self.moves)]


def loop_of(agent):
    source, adapter, status = find_agent("cs664"), Adapter(agent), [0] * len(Status._fields)
    player = SimpleNamespace(begin=lambda rules, _: adapter.start(rules), decide=adapter.choose, end=lambda *_: None)
    player.pid, player.drew_random = None, lambda: False
    return GameLoop(player, source.place(), Clock(status, source, 30), SimpleNamespace(status=status), io.BytesIO())


@pytest.mark.parametrize("text", VARIANTS.values(), ids=VARIANTS)
def test_any_counts_and_prices_equal_enumeration(monkeypatch, text):
    monkeypatch.setattr(exact_walk, "_PROBES", 1)
    rules = load_rules(text, max_steps=14, impossible_is_illegal=False)
    deal, worlds = GameList(rules).deal(0), dict(dealt_worlds(rules))
    for salt in range(8):
        loop = loop_of(Wanderer(salt, ["forward"] * 4 + ["fire", "fire", "take", "left", "right", "climb"]))
        mean = sum(odds * loop.play(deal._replace(world=world), loop.decide)[0].score for world, odds in worlds.items())
        sums, count = exact_walk.walk(loop, rules, 0, 1, False, False, keeps_games=True)
        assert sums.worlds == count == len(worlds)
        assert sums.score / sums.weight == pytest.approx(float(mean / sum(worlds.values())))
        for _, world, actions, end in sums.games:
            game = Simulation(world, rules)
            for action in actions:
                game.step(action)
            assert world in worlds
            assert game.state == end


def test_a_saved_agent_is_scored_exactly_among_several_wumpuses():
    assert_exact("hunter", load_rules(VARIANTS["two wumpuses"], golds=2), jobs=2)


@pytest.mark.parametrize("salt", range(6))
def test_the_split_between_workers_covers_each_world_once(monkeypatch, salt):
    """The shards are walked in this process, so that many splits can be tried, down to the smallest sets."""
    rules, agent = load_rules("projog", size="3x2", pits=1, walls=1, max_steps=10), Wanderer(salt)
    monkeypatch.setattr(exact_walk, "_PROBES", 1)  # the estimate and the audits have no part in the split
    monkeypatch.setattr(exact_walk, "_AUDIT_ALL_UNTIL", 0)
    wholes = []
    for shared_above, shards in [(1, 1), (1, 2), (2, 3), (5, 7), (20, 4)]:
        monkeypatch.setattr(exact_walk, "_SHARED_ABOVE", shared_above)
        walks = [exact_walk.walk(loop_of(agent), rules, shard, shards, False, False) for shard in range(shards)]
        assert sum(sums.worlds for sums, _ in walks) == walks[0][1]
        assert len({sums.shared_moves for sums, _ in walks}) == 1
        wholes.append(sum(sums.score for sums, _ in walks))
    assert wholes == pytest.approx([wholes[0]] * 5)


@pytest.mark.parametrize(
    ("name", "text", "reason"),
    [
        ("a.pl", "reset_agent_state.\nprocess(_, A) :- random_member(A, [left, climb]).", "random choices"),
        ("a.py", python_agent("return 'left' if random.random() < 1e-9 else 'climb'"), "random choices"),
        ("a.py", python_agent("return 'left' if os.urandom(1) < b'A' else 'climb'"), "differently"),
        ("a.py", python_agent("while 'glitter' in percepts: pass\nreturn 'climb'"), "hangs"),
    ],
    ids=["random Prolog", "rarely random Python", "unseeded", "hang"],
)
def test_an_agent_without_one_true_score_is_refused(write, name, text, reason):
    with pytest.raises(WumpusError, match=f"No exact score.*{reason}"):
        evaluate(write(name, text), rules=load_rules(SMALL["projog"], time_limit=0.5), exact=True, jobs=1)


def test_what_the_reset_forgets_matters_only_without_a_fresh_start(write):
    leaks = write("a.pl", starter(".pl", ("    retractall(tried(_)),\n", "")))
    options = {"rules": SMALL["projog"], "exact": True, "jobs": 1}
    assert evaluate(leaks, fresh=True, **options).mean_score == evaluate(EXAMPLES / "starter.pl", **options).mean_score
    with pytest.raises(WumpusError, match=r"No exact score.*differently"):
        evaluate(leaks, fresh=False, **options)


def test_an_agent_whose_games_stay_too_many_is_refused(write):
    wanderer = safe_starter(".py", ('return "climb"', 'return "left"'))
    with pytest.raises(WumpusError, match="workable number"):
        evaluate(write("a.py", wanderer), rules=load_rules(max_steps=5000), exact=True, jobs=1)


def test_too_many_worlds_are_refused():
    assert "too many worlds" in cli("eval", "--exact", "--size", 6, status=2).stderr


def test_a_fault_counts_and_comes_with_a_world(write):
    write("a.pl", "reset_agent_state.\nprocess(Percepts, climb) :- \\+ member(glitter, Percepts).")
    result = cli_json("eval", "a.pl", "--exact", "--size", 3)
    assert result["outcomes"]["crashed"] == pytest.approx(1 / 9)
    assert as_printed(result["command"], status=1)["outcome"] == "crashed"


def test_in_a_comparison_a_refusal_is_a_row():
    result = cli_json("compare", "random", "careful", "hunter", "--exact", "--size", "3x2")
    assert result["agents"][2]["agent"] == "random"
    assert "random choices" in result["agents"][2]["error"]
    assert result["pairs"][0]["ci95"] == [result["pairs"][0]["difference"]] * 2
