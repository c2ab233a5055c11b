"""Doing from Python what the commands do. Run this file with the Python that has wumpus-world installed."""

import wumpus


class Homebody(wumpus.Agent):
    """Takes the gold if it lies at home, and leaves."""

    def process(self, percepts: tuple[wumpus.Percept, ...]) -> str:
        return "take" if "glitter" in percepts else "climb"


rules = wumpus.load_rules("projog", size=5, solvable=True)
world = wumpus.deal(7, rules=rules)
print(world)

game = wumpus.play("careful", world=world, rules=rules)
print(f"{game.outcome} with {game.score} points:", *(step.action for step in game.steps))

result = wumpus.compare(["careful", "hunter", Homebody()], games=500)
for each in result.agents:
    print(f"{each.agent:10} {each.mean_score:7.1f}")
