"""A game whose actions come from a person or from calling code. It is recorded in the same way as an agent's game."""

from wumpus.agents.faults import Fault, FaultKind, Place, unknown_action
from wumpus.errors import WumpusError
from wumpus.game.dealing import Deal
from wumpus.game.game import Simulation
from wumpus.game.vocabulary import ACTIONS, Action
from wumpus.workers.recording import RecordedStep, Recording


class GameByHand:
    def __init__(self, deal: Deal) -> None:
        self.deal, self.game = deal, Simulation(deal.world, deal.rules)
        self._steps = [RecordedStep(self.game.state)]

    def step(self, word: object) -> None:
        if not (isinstance(word, str) and word.lower() in ACTIONS):
            raise WumpusError(unknown_action(Place(""), "You", str(word), ACTIONS).message)
        self.game.step(action := Action(word.lower()))
        self._steps.append(RecordedStep(self.game.state, action, action))

    @property
    def recording(self) -> Recording:
        message = f"chose `{self._steps[-1].answer}`, but {self.game.objection}."
        fault = Fault(FaultKind.IMPOSSIBLE_ACTION, Place("You"), message) if self.game.objection else None
        return Recording("you", self.deal, self._steps[0], self._steps[1:], fault)
