"""Perfect play under `aima` and related rules. The agent uses its percepts to track its position in the solved game."""

from wumpus import Action, Agent, Percept
from wumpus.game.vocabulary import PERCEPTS
from wumpus.solver.problem import problem_of
from wumpus.solver.solution import Plan, Position, solution_of


class Optimal(Agent):
    def reset(self) -> None:
        self.problem = problem_of(self.game_rules)
        self.last: tuple[Position, Action] | None = None
        self.plan: Plan | None = None
        solution_of(self.problem)

    def process(self, percepts: tuple[Percept, ...]) -> Action:
        solution, senses = solution_of(self.problem), PERCEPTS.index(percepts)
        position = solution.after(*self.last, senses) if self.last else solution.start(senses)
        plan = self.plan or solution.best_plan(position)
        action = solution.first_action(position, plan)
        self.last, self.plan = (position, action), None if position.pose == plan.pose else plan
        print(f"Best is to {solution.in_words(position, plan)}.")
        return action
