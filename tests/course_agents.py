"""One strategy in each course's form: walk east to the first glitter, breeze or bump, and come back."""

IRVINE = """
from Agent import Agent

class MyAI ( Agent ):
    def __init__ ( self ):
        self.steps, self.plan = 0, []

    def getAction( self, stench, breeze, glitter, bump, scream ):
        assert {type(flag) for flag in (stench, breeze, glitter, bump, scream)} == {bool}
        print("thinking"); input("Press enter")
        A = Agent.Action
        if not self.plan and (glitter or breeze or bump):
            self.plan = [A.GRAB, A.SHOOT, A.TURN_LEFT, A.TURN_LEFT] + [A.FORWARD] * self.steps + [A.CLIMB]
        self.steps += 1
        return self.plan.pop(0) if self.plan else A.FORWARD
"""

IRVINE_BASE = """
from enum import Enum

class Agent:
    class Action(Enum):
        TURN_LEFT, TURN_RIGHT, FORWARD, SHOOT, GRAB, CLIMB = range(1, 7)
"""

HOLDER_CLASS = """
import Action, Orientation

class Agent:
    def __init__(self):
        self.steps, self.plan = 0, []  # kept between tries of one world

    def Initialize(self):
        assert (Orientation.RIGHT, Orientation.DOWN) == (0, 3)

    def Process(self, percept):
        if not self.plan and (percept.glitter or percept.breeze or percept.bump):
            back = [Action.GOFORWARD] * self.steps
            self.plan = [Action.GRAB, Action.SHOOT, Action.TURNLEFT, Action.TURNLEFT, *back, Action.CLIMB]
        self.steps += 1
        return self.plan.pop(0) if self.plan else Action.GOFORWARD

    def GameOver(self, score):
        open("score.txt", "w").write(str(score))
"""

HOLDER_FUNCTIONS = """
import Action

def PyAgent_Constructor():
    global steps, plan
    steps, plan = 0, []

def PyAgent_Initialize(): pass
def PyAgent_Destructor(): pass
def PyAgent_GameOver(score): open("score.txt", "w").write(str(score))

def PyAgent_Process(stench, breeze, glitter, bump, scream):
    global steps
    if not plan and glitter + breeze + bump:
        plan.extend([Action.GRAB, Action.SHOOT, 1, 1] + [Action.GOFORWARD] * steps + [Action.CLIMB])
    steps += 1
    return plan.pop(0) if plan else Action.GOFORWARD
"""

HOLDER_PROLOG = """
:- [utils].
:- dynamic back/1, plan/1.

init_agent :- retractall(back(_)), retractall(plan(_)), assert(back([climb])).

run_agent(Percept, Action) :- display_world, random2(1, 0), choose(Percept, Action).

choose(_, Action) :- retract(plan([Action|Rest])), !, assert(plan(Rest)).
choose([_, no, no, no, _], goforward) :- !, retract(back(Way)), assert(back([goforward|Way])).
choose(_, grab) :- back(Way), assert(plan([shoot, turnleft, turnleft|Way])).
"""

FORMS = {"MyAI.py": IRVINE, "Agent.py": HOLDER_CLASS, "PyAgent.py": HOLDER_FUNCTIONS, "my_agent.pl": HOLDER_PROLOG}
