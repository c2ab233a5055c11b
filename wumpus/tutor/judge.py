"""Was a lost game a mistake, or bad luck?

The judge knows what the agent could know: the percepts and the public rules. It looks at the true world only in the
agent's favour. The agent is not blamed for skipping a safe square that turns out to be a wall or off the board, nor for
missing gold to which there was no safe way.
"""

from collections.abc import Hashable
from dataclasses import dataclass
from enum import StrEnum

from wumpus.game.dealing import Deal
from wumpus.game.game import State
from wumpus.game.vocabulary import DEATHS, GLITTER, Outcome, Square
from wumpus.game.world import is_floor
from wumpus.host.faults import Fault, FaultKind
from wumpus.inference.assessment import Assessment, assess, odds_in
from wumpus.inference.knowledge import Claim, Clue, Knowledge, Sign
from wumpus.inference.solvable import explore, way_to_gold
from wumpus.playing.recording import PASS, Recording
from wumpus.wording import counted, listed, percent

Frontier = dict[Square, Assessment]


class Kind(StrEnum):
    """The kinds of finding, worst first."""

    LOAD = "load"
    FAULT = "fault"
    STATE_LEAK = "state_leak"
    LOOP = "loop"
    AVOIDABLE_DEATH = "avoidable_death"
    MISSED_GOLD = "missed_gold"
    SLOW = "slow"


@dataclass(frozen=True)
class Remark:
    """What the judge says about one step. Steps count from 1. A remark without a `kind` does not blame the agent."""

    kind: Kind | None
    step: int
    text: str
    variety: int = 0  # tells apart the mistakes of one kind; the most obvious variety has the lowest number
    fault: Fault | None = None
    subject: Hashable = None  # two remarks are about the same mistake only if their subjects are equal too
    is_bad_luck: bool = False  # a fair gamble that lost
    is_no_mistake: bool = False  # the agent climbed out without the gold, and the judge has no objection

    @property
    def plainness(self) -> tuple[int, int]:
        """Of two remarks on the same mistake, the one with the lower value shows it better."""
        return self.variety, self.step

    def is_like(self, other: "Remark") -> bool:
        """Whether the other remark is about the same mistake, made in the same way."""
        return (mistake_of(self), self.variety, self.subject) == (mistake_of(other), other.variety, other.subject)

    def __str__(self) -> str:
        text = f"no mistake: {self.text}" if self.is_no_mistake else self.text
        return f"step {self.step}: {text}" if self.step else text


def mistake_of(remark: Remark) -> Hashable:
    """A key that is equal for remarks on the same mistake, even in different games."""
    return fault_key(remark.fault) if remark.fault else remark.kind


def fault_key(fault: Fault) -> Hashable:
    """A key that is equal for two faults if they are the same mistake.

    The key leaves out the place of a timeout, because a hang may be caught at any line of its loop. It also leaves out
    the place of an undefined predicate, which is one mistake wherever it is called.
    """
    has_one_place = fault.kind not in (FaultKind.TIMEOUT, FaultKind.UNDEFINED)
    return fault.kind, fault.subject, has_one_place and fault.place


def judge(recording: Recording, with_risks: bool = True) -> list[Remark]:
    """The remarks on a game, in the order of its steps. Every finished game that was not won has at least one remark.

    Working out the risks takes most of the time. Turning `with_risks` off changes only the remarks that do not blame
    the agent.
    """
    end, last = recording.end, len(recording.steps)
    if end.outcome is None or (end.outcome is Outcome.WON and len(end.taken) == len(recording.deal.world.golds)):
        return []
    known = Knowledge(recording.deal.public, recording.opening.state.square, recording.opening.state.senses)
    remarks: list[Remark] = []
    for number, (before, step) in enumerate(zip(recording.states, recording.steps, strict=False), 1):
        if step.state.outcome not in DEATHS:
            known.observe(step.action, step.state)
        walked_off = step.state.square != before.square or step.state.outcome is Outcome.LEFT
        if before.senses & GLITTER and walked_off and before.square not in end.taken and not remarks:
            text = f"left the glitter at {before.square} without taking the gold"
            remarks.append(Remark(Kind.MISSED_GOLD, number, text))

    if recording.fault:
        remarks.append(Remark(Kind.FAULT, last, str(recording.fault), fault=recording.fault))
    elif end.outcome is Outcome.STALLED:
        remarks.append(_on_stalling(recording))
    elif end.outcome is Outcome.WON:
        remarks = remarks or _on_leaving_with_some(known, recording.deal, end, last)
    elif end.outcome in DEATHS or not remarks:
        frontier = assess(known, odds_in(recording.deal, known) if with_risks else None)
        on_end = _on_death if end.outcome in DEATHS else _on_leaving
        remarks.append(on_end(known, frontier, recording.deal, end, last, _who(recording)))
    return remarks


def main_remark(remarks: list[Remark]) -> Remark | None:
    """The remark that says best why the game was lost."""
    return next((remark for remark in reversed(remarks) if remark.kind), remarks[-1] if remarks else None)


def _who(recording: Recording) -> str:
    """The pronoun for the player. A game that was played by hand is recorded with the agent name `you`."""
    return "you" if recording.agent == "you" else "it"


def _unseen_golds(known: Knowledge) -> int:
    return known.rules.golds - len(known.golds)


def _on_offer(known: Knowledge, frontier: Frontier, deal: Deal, near: Square) -> Frontier:
    """The frontier squares that the agent could have entered in search of gold, the closest to `near` first."""
    squares = [
        square for square in frontier if is_floor(deal.world, deal.square_named(square)) and _unseen_golds(known)
    ]
    squares.sort(key=lambda square: abs(square[0] - near[0]) + abs(square[1] - near[1]))
    return {square: frontier[square] for square in squares}


def _plainly_safe(offers: Frontier) -> str | None:
    square = next((square for square, each in offers.items() if each.claim is Claim.SAFE and each.clues), None)
    return square and f"{square} was unexplored. {square} {proof_in_words(offers[square])}"


def _safe_by_counting(offers: Frontier) -> str | None:
    squares = [str(square) for square, each in offers.items() if each.claim is Claim.SAFE]
    return f"counting the caves that fit would have proved {listed(squares[:3])} safe" if squares else None


def _on_death(known: Knowledge, frontier: Frontier, deal: Deal, end: State, step: int, who: str) -> Remark:
    taken, offers = (
        frontier.get(end.square, Assessment(None, [], None)),
        _on_offer(known, frontier, deal, end.square),
    )
    has_all_gold = bool(end.taken) and not _unseen_golds(known)
    if taken.claim:
        kind = Kind.AVOIDABLE_DEATH if taken.clues else None
        if kind or not (has_all_gold or _plainly_safe(offers)):
            return Remark(kind, step, f"entered {end.square}, which {proof_in_words(taken)}", subject=taken.claim)
    wumpus = "the wumpus" if known.rules.wumpuses == 1 else "a wumpus"
    gambled = f"gambled on {end.square} and met {'a pit' if end.outcome is Outcome.FELL else wumpus}"
    if safe := _plainly_safe(offers):
        return Remark(Kind.AVOIDABLE_DEATH, step, f"{gambled}, while {safe}", variety=1, subject=end.outcome)
    if has_all_gold:
        return Remark(Kind.AVOIDABLE_DEATH, step, f"{gambled}, with the gold in hand and a safe way home", variety=2)
    if taken.risk is None:
        text = f"bad luck, perhaps: with no safe square left to try, {who} {gambled}. The risk could not be worked out"
        return Remark(None, step, text, is_bad_luck=True)
    gambled += f", at a risk of {percent(taken.risk)}"
    if objection := _safe_by_counting(offers) or _lower_risks(taken.risk, offers):
        return Remark(None, step, f"{gambled}, when {objection}")
    rules = known.rules
    at_stake = len(end.taken) * rules.score_gold + rules.score_climb - rules.score_death
    if taken.risk * at_stake > (1 - taken.risk) * _unseen_golds(known) * (rules.score_gold + rules.score_take):
        return Remark(None, step, f"{gambled}, which is more than the gold could repay")
    return Remark(None, step, f"bad luck: with no safer square to try, {who} {gambled}", is_bad_luck=True)


def _lower_risks(taken: float, offers: Frontier) -> str | None:
    risks = sorted((each.risk, square) for square, each in offers.items() if each.risk is not None)
    lower = [f"{percent(risk)} at {square}" for risk, square in risks if round(100 * risk) < round(100 * taken)]
    return f"the risk was {listed(lower[:3])}" if lower else None


def _on_leaving(known: Knowledge, frontier: Frontier, deal: Deal, end: State, step: int, who: str) -> Remark:
    offers = _on_offer(known, frontier, deal, end.square)
    if safe := _plainly_safe(offers):
        text, way = f"climbed out while {safe}", way_to_gold(deal)
        if way and way.is_safe:
            return Remark(Kind.MISSED_GOLD, step, text, variety=2 if way.shot else 1)
        return Remark(None, step, text)
    text = f"{who} left when no unexplored square was plainly safe"
    advice = _safe_by_counting(offers)
    return Remark(None, step, f"{text}, but {advice}" if advice else text, is_no_mistake=not advice)


def _on_leaving_with_some(known: Knowledge, deal: Deal, end: State, step: int) -> list[Remark]:
    """The remark on a game that was won, if safe steps would have led to more gold."""
    safe = _plainly_safe(_on_offer(known, assess(known, None), deal, end.square))
    golds = set(map(deal.name_of, deal.world.golds))
    if safe and golds & (explore(deal.world, known) - end.taken):
        text = f"climbed out with {len(end.taken)} of {len(golds)} golds while {safe}"
        return [Remark(Kind.MISSED_GOLD, step, text, variety=1)]
    return []


def _on_stalling(recording: Recording) -> Remark:
    states, actions = recording.states, [step.answer or "" for step in recording.steps]
    moves = [
        (state.square, state.heading, state.senses, action) for state, action in zip(states, actions, strict=False)
    ]
    repeats, was = ("you repeat", "you were") if _who(recording) == "you" else ("it repeats", "it was")
    for period in range(1, min(200, len(moves) // 3) + 1):
        start = len(moves) - period
        while start and moves[start - 1] == moves[start - 1 + period]:
            start -= 1
        if len(moves) - start >= max(3 * period, len(moves) // 4):
            lap = actions[start : start + period]
            # Keep the shortest part that repeats, so that spinning on the spot reads `left`, and not four times `left`.
            lap = next(lap[:n] for n in range(1, period + 1) if lap == lap[n:] + lap[:n])
            cycle = ", ".join(lap[:8]) + (", ..." if len(lap) > 8 else "")
            cycle += "`" + (" (an answer that is not an action)" if PASS in lap else "")
            text = f"from {states[start].square} {repeats} `{cycle} until the limit of {counted(len(moves), 'step')}"
            return Remark(Kind.LOOP, start + 1, text, subject=tuple(sorted(lap)))
    return Remark(
        Kind.LOOP, len(moves), f"{was} still wandering at the limit of {counted(len(moves), 'step')}", variety=1
    )


_CLAIMS = {
    Claim.SAFE: "safe",
    Claim.PIT: "to be a pit",
    Claim.WUMPUS: "to hold the wumpus",
    Claim.DEADLY: "to hold a pit or the wumpus",
}


def proof_in_words(assessment: Assessment) -> str:
    """Return the words that follow a square in a sentence, such as "is proved safe by ..."."""
    assert assessment.claim
    if not assessment.clues:
        return f"could have been proved {_CLAIMS[assessment.claim]} by counting the caves that fit"
    clues = list(dict.fromkeys(assessment.clues))
    words = [_words(clue, clues) for clue in clues if clue.sign is not Sign.VISIT]
    # A percept on a square implies that the square was visited, so that visit is not mentioned.
    noticed_at = {clue.square for clue in clues if clue.sign is not Sign.VISIT}
    if visits := [str(clue.square) for clue in clues if clue.sign is Sign.VISIT and clue.square not in noticed_at]:
        words.append(f"the {'visits' if len(visits) > 1 else 'visit'} to {listed(visits)}")
    return f"is proved {_CLAIMS[assessment.claim]} by {listed(words)}"


def _words(clue: Clue, clues: list[Clue]) -> str:
    if clue.sign is Sign.NO_STENCH and clues == [Clue(Sign.CALM, clue.square), clue]:
        return "the lack of a stench there"
    return clue.sign.value.format(clue.square)
