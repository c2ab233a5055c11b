"""The speed and memory targets, each as a ratio within this one run. docs/speed.md explains them.

Run it on an idle machine with two cores or more: .venv/bin/python benchmarks/speed.py [MEASURE...]
"""

import json
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import chdir, suppress
from dataclasses import dataclass
from functools import partial
from math import inf
from pathlib import Path
from statistics import mean, median
from time import perf_counter, sleep
from typing import Any, NamedTuple
from unittest.mock import patch

import gymnasium
import psutil

from wumpus import Game, Rules, load_rules, play, read_world

EXAMPLES = Path(__file__).resolve().parents[1] / "examples"
TEXTBOOK_AGENT = EXAMPLES.parent / "tests" / "data" / "cases" / "verify" / "textbook_agent.pl"
WUMPUS = [sys.executable, "-m", "wumpus"]
ROUNDS = 3

TIME_A_QUERY = """
import timeit
from pyswip import Prolog
Prolog.assertz("fact(a)")
print(sorted(timeit.repeat(lambda: list(Prolog.query("fact(X)")), number=2000, repeat=7))[3] / 2000)
"""


CLIMBS_AT_ONCE = """
from Agent import Agent

class MyAI(Agent):
    def getAction(self, stench, breeze, glitter, bump, scream):
        return Agent.Action.CLIMB
"""


HOLDS_MANY_FACTS = """
:- dynamic fact/1.
reset_agent_state :- retract(fact(7)), assertz(fact(new)).
process(_, climb).
"""


TRIVIAL_PROGRAM = r"""
const fs = require("fs"), buffer = Buffer.alloc(65536);
for (let size; (size = fs.readSync(0, buffer)); ) {
  if (buffer.toString("latin1", 0, size).includes('"percepts": [')) fs.writeSync(1, "left\n");
}
"""


FIVE_CLAUSES = r"""
:- use_module(library(wumpus/explorer)).
no_pit(S) :- adjacent(S, N), visited(N), \+ breeze(N).
no_wumpus(S) :- adjacent(S, N), visited(N), \+ stench(N).
no_wumpus(S) :- stench(N), \+ adjacent(N, S).
safe(S) :- visited(S).
safe(S) :- no_pit(S), no_wumpus(S).
"""


class Figure(NamedTuple):
    name: str
    value: float
    most: float | None = None
    least: float | None = None


@dataclass
class Run:
    seconds: float
    peak_mib: float  # of its largest process
    output: str

    @property
    def json(self) -> Any:
        return json.loads(self.output)

    @property
    def seconds_a_decision(self) -> float:
        """From start to finish, so with start-up, dealing, the simulator and the guards."""
        return float(self.seconds / (self.json["games"] * self.json["mean_actions"]))


def run(words: list[str], watch_memory: bool = False) -> Run:
    with tempfile.TemporaryFile("w+") as output:
        started, peak = perf_counter(), 0
        process = psutil.Popen(words, stdout=output)
        while watch_memory and process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, *(each.memory_info().rss for each in [process, *process.children()]))
            sleep(0.2)
        if process.wait():
            raise subprocess.CalledProcessError(process.returncode, words)
        seconds = perf_counter() - started
        output.seek(0)
        return Run(seconds, peak / 2**20, output.read())


def wumpus(options: str, *paths: Path | str, watch_memory: bool = False) -> Run:
    return run([*WUMPUS, *options.split(), *map(str, paths), "--json"], watch_memory)


def q() -> float:
    """The unit: the seconds of one bare `Prolog.query` of a trivial fact."""
    return float(run([sys.executable, "-c", TIME_A_QUERY]).output)


def rounds(measure: Callable[[], float]) -> tuple[str, float]:
    """The range, in words, and the median of a measure that other work on the machine can disturb."""
    values = [measure() for _ in range(ROUNDS)]
    return f"({min(values):.2f} to {max(values):.2f})", median(values)


def q_a_decision(options: str, *paths: Path | str) -> float:
    before, played, after = q(), wumpus(f"eval --jobs 1 {options}", *paths), q()
    return played.seconds_a_decision / ((before + after) / 2)


def q_a_game(options: str, *paths: Path) -> float:
    before, played, after = q(), wumpus(f"eval --jobs 1 {options}", *paths), q()
    return float(played.seconds / played.json["games"] / ((before + after) / 2))


def decisions(folder: Path) -> Iterator[Figure]:
    trivial = folder / "trivial.pl"
    trivial.write_text("reset_agent_state.\nprocess(_, left).\n")
    program = folder / "trivial.js"
    program.write_text(TRIVIAL_PROGRAM)
    measures: list[tuple[str, float, str, list[Path | str]]] = [
        ("a trivial program", 1, "--games 20 --max-steps 10000", [f'cmd:node "{program}"']),
        ("a trivial Prolog agent", 0.25, "--games 200 --max-steps 10000", [trivial]),
        ("careful", 1.2, "careful --games 20000", []),
        ("hunter", 2.2, "hunter --games 20000", []),
    ]
    for name, most, options, paths in measures:
        spread, value = rounds(partial(q_a_decision, options, *paths))
        yield Figure(f"Q a decision, {name} {spread}", value, most)


def gain_of_two_jobs() -> float:
    one, two = (wumpus(f"eval --games 60000 --jobs {count}") for count in (1, 2))
    return one.seconds / two.seconds


def jobs(_: Path) -> Iterator[Figure]:
    spread, value = rounds(gain_of_two_jobs)
    yield Figure(f"--jobs 2 against --jobs 1 {spread}", value, least=1.7)


def exact(_: Path) -> Iterator[Figure]:
    for rules, least in (("projog", 10), ("aima", 300)):
        sample = wumpus(f"eval --rules {rules} --games 60000 --jobs 2").json
        walk = wumpus(f"eval --rules {rules} --exact --jobs 2", watch_memory=True)
        every_world = sample["seconds"] / sample["games"] * walk.json["games"]
        result = f"{walk.json['mean_score']:.3f} in {walk.seconds:.0f} s"
        yield Figure(f"--exact against every world, {rules} ({result})", every_world / walk.seconds, None, least)
        yield Figure(f"--exact, MiB a process, {rules}", walk.peak_mib, 500)


def large_caves(_: Path) -> Iterator[Figure]:
    for agent in ("careful", "hunter"):
        small, large, huge = (
            wumpus(f"eval {agent} --pits 0.05 --size {side} --games {games}").json
            for side, games in ((10, 2000), (32, 300), (128, 10))
        )
        ratio = large["seconds_per_decision"] / small["seconds_per_decision"]
        yield Figure(f"a decision at 32x32 against 10x10, {agent}", ratio, 3)
        yield Figure(f"share of time-outs at 128x128, {agent}", huge["outcomes"]["timeout"], 0)


def memory(_: Path) -> Iterator[Figure]:
    few, many = (wumpus(f"eval --games {games}", watch_memory=True) for games in (20_000, 200_000))
    yield Figure("peak memory, 200,000 games against 20,000", many.peak_mib / few.peak_mib, 1.3)


def start_up(_: Path) -> Iterator[Figure]:
    game, bare = [*WUMPUS, "run", "--seed", "1"], [sys.executable, "-c", "import pyswip"]
    ratio = median(run(game).seconds / run(bare).seconds for _ in range(15))
    yield Figure("wumpus run against import pyswip", ratio, 4)


def recording(folder: Path) -> Iterator[Figure]:
    game = [*WUMPUS, *["run", "careful", "--size", "64", "--pits", "0", "--walls", "0", "--seed", "0"]]
    spread, value = rounds(lambda: run([*game, "--html", str(folder / "game.html")]).seconds / run(game).seconds)
    yield Figure(f"run --html against run, 64x64 {spread}", value, 10)


def against(options: str, plain: str, *paths: Path) -> float:
    """How many times as long a command takes with other options."""
    return wumpus(f"eval --jobs 1 {options}", *paths).seconds / wumpus(f"eval --jobs 1 {plain}", *paths).seconds


def fresh(folder: Path) -> Iterator[Figure]:
    climbs, holds = folder / "climbs.pl", folder / "holds.pl"
    climbs.write_text("reset_agent_state.\nprocess(_, climb).\n")
    spread, value = rounds(partial(q_a_game, "--games 20000", climbs))
    yield Figure(f"Q a fresh game, a Prolog agent that climbs at once {spread}", value, 10)
    holds.write_text(HOLDS_MANY_FACTS + "".join(f"fact({number}).\n" for number in range(100_000)))
    spread, value = rounds(partial(against, "--games 500", "--games 2", holds))
    yield Figure(f"500 games against 2, with 100,000 facts {spread}", value, 2)
    if release := os.environ.get("WUMPUS_RELEASE_1_1"):  # the `wumpus` command of that release
        words = ["eval", str(TEXTBOOK_AGENT), "--games", "10000", "--jobs", "1"]
        spread, value = rounds(lambda: run([*WUMPUS, *words]).seconds / run([release, *words]).seconds)
        yield Figure(f"the textbook's agent against release 1.1 {spread}", value, 1.5)


def world_files(folder: Path) -> Iterator[Figure]:
    with chdir(folder):
        run([*WUMPUS, *["generate", "--rules", "aima", "--seed", "0", "--count", "10000", "--out", "ours"]])
        Path("irvine").mkdir()
        for path in Path("ours").iterdir():
            world = read_world(path)
            things = [f"{x - 1}\t{y - 1}" for x, y in [*world.wumpuses, *world.golds, *world.pits]]
            Path("irvine", path.name).write_text("\n".join(["4\t4", *things[:2], str(len(world.pits)), *things[2:]]))
        for kind in ("ours", "irvine"):
            spread, value = rounds(partial(against, f"cs664 --worlds {kind}", "cs664 --rules aima --games 10000"))
            yield Figure(f"world files against dealt worlds, {kind} {spread}", value, 1.2)
        Path("MyAI.py").write_text(CLIMBS_AT_ONCE)
        spread, value = rounds(partial(q_a_game, "MyAI.py --worlds irvine"))
        yield Figure(f"Q a game, a UC Irvine agent that climbs at once {spread}", value, 3)


def steps_a_second(name: str, **options: str) -> float:
    """Of random actions, with the resets that they bring."""
    env, actions = gymnasium.make(name, **options), random.Random(0)  # type: ignore[arg-type]
    env.reset(seed=0)
    chosen, started = actions.choices(range(getattr(env.action_space, "n", 0)), k=50_000), perf_counter()
    for action in chosen:
        if any(env.step(action)[2:4]):
            env.reset()
    return len(chosen) / (perf_counter() - started)


def gym(_: Path) -> Iterator[Figure]:
    for rules, observation in (("aima", "percepts"), ("projog", "percepts"), ("aima", "map")):
        ours = partial(steps_a_second, "wumpus.gym:Wumpus-v0", rules=rules, observation=observation)
        spread, value = rounds(lambda ours=ours: ours() / steps_a_second("FrozenLake-v1"))  # type: ignore[misc]
        yield Figure(f"steps against FrozenLake, {rules}, {observation} {spread}", value, least=1)


def submissions(folder: Path, students: int) -> Iterator[Path]:
    """A tenth of them are broken, in five ways."""
    sound = [(f"agent{end}", (EXAMPLES / f"starter{end}").read_text("utf-8")) for end in (".pl", ".py")]
    broken = [
        ("agent.pl", ""),
        ("agent.pl", "process(Percepts Action)."),
        ("agent.pl", "reset_agent_state.\nprocess(_, _) :- repeat, fail."),
        ("agent.pl", "reset_agent_state.\nprocess(_, _) :- visited(_)."),
        ("agent.py", "import os, wumpus\nclass A(wumpus.Agent):\n def process(self, percepts): os._exit(1)"),
    ]
    for student in range(students):
        name, text = broken[student // 10 % 5] if student % 10 == 0 else sound[student % 2]
        path = folder / f"student_{student}" / name
        path.parent.mkdir(parents=True)
        path.write_text(text, "utf-8")
        yield path


def grading(folder: Path) -> Iterator[Figure]:
    assignment = folder / "assignment.toml"
    assignment.write_text('[[test]]\nname = "Score"\npoints = 1\ngames = 500\nmean_score = [0, 500]\n')
    graded = {}
    for students in (20, 200):
        *_, last = submissions(folder / str(students), students)
        work = last.parents[1]
        graded[students] = wumpus(f"grade --jobs 2 --out {folder}/marks{students}", assignment, work, watch_memory=True)
    ratio = graded[200].seconds / wumpus("compare --games 500 --jobs 2", work).seconds
    yield Figure(f"grade against compare, 200 submissions ({graded[200].seconds:.0f} s)", ratio, 5)
    yield Figure("peak memory of grade, 200 submissions against 20", graded[200].peak_mib / graded[20].peak_mib, 1.3)


def class_folder(folder: Path) -> Iterator[Figure]:
    """An agent's own time is that of `wumpus eval` on it alone."""
    own_seconds = 0.0
    for path in submissions(folder, 200):
        alone = subprocess.run([*WUMPUS, "eval", path, "--games", "2000", "--jobs", "1", "--json"], capture_output=True)
        own_seconds += json.loads(alone.stdout)["seconds"]
    with chdir(folder):
        seconds = wumpus("compare . --games 2000 --jobs 2 --csv games.csv --summary grades.csv").seconds
    yield Figure(f"200 submissions against their own times ({seconds:.0f} s)", seconds / (own_seconds / 2), 1.2)


def solve(folder: Path) -> Iterator[Figure]:
    """The unit is the time of the Python program that the variable WUMPUS_OTHER_SOLVER names, if it is set."""
    with patch.dict(os.environ, WUMPUS_CACHE=str(folder)):
        first, again = wumpus("solve", watch_memory=True), wumpus("solve")
    yield Figure(f"solve, MiB ({first.seconds:.0f} s)", first.peak_mib, 700)
    yield Figure("solve from the cache against the first time", again.seconds / first.seconds, 0.05)
    if other := os.environ.get("WUMPUS_OTHER_SOLVER"):
        yield Figure("solve against the other solver", first.seconds / run([sys.executable, other]).seconds, 1.5)


def against_careful(options: str, preset: str) -> float:
    return wumpus(options).seconds / wumpus(f"eval careful --rules {preset}").seconds


def verifying(folder: Path) -> Iterator[Figure]:
    rules = folder / "five_clauses.pl"
    rules.write_text(FIVE_CLAUSES)
    for preset in ("aima", "projog"):
        spread, value = rounds(partial(against_careful, f"verify --rules {preset} {rules}", preset))
        yield Figure(f"verify against eval careful, {preset} {spread}", value, 10)


def questions(folder: Path) -> Iterator[Figure]:
    options = f"questions --count 10000 --size 6 --out {folder}/questions.jsonl"
    spread, value = rounds(partial(against_careful, options, "projog"))
    yield Figure(f"10,000 questions at 6x6 against eval careful {spread}", value, 20)


def milliseconds_of_odds(rules: Rules, games: int) -> list[float]:
    """The time for the odds of each new position in `careful`'s games. It is infinite where there are no odds."""
    times = []
    for seed in range(games):
        game, last = Game(seed=seed, rules=rules), None
        for step in play("careful", seed=seed, rules=rules).steps:
            started, found = perf_counter(), game.odds()
            if found is None or found != last:
                times.append(inf if found is None else 1000 * (perf_counter() - started))
            last = found
            game.step(str(step.action))
    return times


def odds(_: Path) -> Iterator[Figure]:
    for preset in ("aima", "projog"):
        yield Figure(f"ms for the odds of a position, {preset}", mean(milliseconds_of_odds(load_rules(preset), 30)), 2)
    large = load_rules("aima", size=10, wumpuses=3, golds=5, pits=0.08)
    yield Figure("ms for the odds of a position, 10x10", mean(milliseconds_of_odds(large, 15)), 50)
    if release := os.environ.get("WUMPUS_RELEASE_1_2"):  # the `wumpus` command of that release
        for preset in ("aima", "projog"):
            words = ["eval", "--rules", preset, "--games", "5000", "--jobs", "1", "--fresh"]
            spread, value = rounds(lambda words=words: run([*WUMPUS, *words]).seconds / run([release, *words]).seconds)  # type: ignore[misc]
            yield Figure(f"careful's games against release 1.2, {preset} {spread}", value, 1.1)


MEASURES: list[Callable[[Path], Iterator[Figure]]] = [
    odds,
    verifying,
    questions,
    decisions,
    jobs,
    exact,
    large_caves,
    memory,
    start_up,
    recording,
    fresh,
    world_files,
    gym,
    solve,
    class_folder,
    grading,
]


def main() -> None:
    by_name = {measure.__name__: measure for measure in MEASURES}
    if set(sys.argv[1:]) - by_name.keys():
        sys.exit(f"The measures are: {', '.join(by_name)}")
    print(f"Q is about {q() * 1e6:.0f} µs", flush=True)
    missed = False
    for name in sys.argv[1:] or by_name:
        with tempfile.TemporaryDirectory() as folder:
            for label, value, most, least in by_name[name](Path(folder)):
                is_met = value <= most if most is not None else value >= (least or 0)
                target = f"at least {least}" if most is None else f"at most {most}"
                print(f"{label:58} {value:7.2f}   {target:13} {'' if is_met else 'MISSED'}", flush=True)
                missed |= not is_met
    sys.exit(missed)


if __name__ == "__main__":
    main()
