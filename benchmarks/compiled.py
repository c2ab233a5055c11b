"""Fresh games of an agent that climbs at once: Java and C++ may take 10 times as long as Python, builds included.

Run it on an idle machine: .venv/bin/python benchmarks/compiled.py [GAMES]
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from time import perf_counter

MOST_RATIO = 10

AGENTS = {
    "MyAI.py": """
from Agent import Agent

class MyAI(Agent):
    def getAction(self, stench, breeze, glitter, bump, scream):
        return Agent.Action.CLIMB
""",
    "MyAI.java": """
public class MyAI extends Agent {
    public Action getAction(boolean stench, boolean breeze, boolean glitter, boolean bump, boolean scream) {
        return Action.CLIMB;
    }
}
""",
    "MyAI.cpp": """
#include "Agent.hpp"

struct MyAI : Agent {
    Action getAction(bool, bool, bool, bool, bool) { return CLIMB; }
};
""",
}


def seconds_for(name: str, games: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, name)).write_text(AGENTS[name], "utf-8")
        words = [sys.executable, "-m", "wumpus", "eval", str(path), "--games", str(games), "--jobs", "1"]
        started = perf_counter()
        subprocess.run(words, env=os.environ | {"WUMPUS_CACHE": folder}, capture_output=True, check=True)
        return perf_counter() - started


def main() -> int:
    games = int(sys.argv[1]) if sys.argv[1:] else 10_000
    seconds = {name: seconds_for(name, games) for name in AGENTS}
    for name, taken in seconds.items():
        print(f"{name:10} {taken:6.2f} s, {taken / seconds['MyAI.py']:4.1f} times Python's")
    return int(max(seconds.values()) > MOST_RATIO * seconds["MyAI.py"])


if __name__ == "__main__":
    sys.exit(main())
