"""Why the games of a test fell short, and the sentences that explain a mark to the student.

Only the functions that take a game can reveal a world or the agent's output. The rest are safe for hidden tests.
"""

from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import pairwise

from wumpus.game.vocabulary import DEATHS, Outcome
from wumpus.grading.assignment import Standard
from wumpus.inference.solvable import Way, way_to_gold
from wumpus.playing.recording import Recording
from wumpus.tutor.judge import Kind, Remark, judge
from wumpus.wording import counted, listed, percent


class Cause(Enum):
    FAULT = auto()
    AVOIDABLE_DEATH = auto()
    GAMBLE = auto()  # any other death
    LOOP = auto()
    MISSED_GOLD = auto()  # the agent left the glitter behind, or did not try a square that was plainly safe
    MISSED_SAFE_WAY = auto()  # the agent climbed out, although there was a safe way to the gold
    UNPROVED_WAY = auto()  # the agent climbed out, and the only way that we found to the gold is not proved safe
    NO_WAY = auto()  # the agent climbed out of a cave that nobody can win
    LEFT_GOLD = auto()  # the agent won, but left a gold that it could have had safely
    COST_OF_WINNING = auto()  # the agent won, and lost only the cost of its actions


_DEADLY = (Cause.FAULT, Cause.AVOIDABLE_DEATH, Cause.GAMBLE)
_ONLY_COSTS = (Cause.UNPROVED_WAY, Cause.NO_WAY, Cause.COST_OF_WINNING)


@dataclass
class Shortfall:
    """The games that share one cause."""

    cause: Cause
    example: Recording
    way: Way | None  # the way to the gold in the example game
    games: int = 0
    safe_wins: int = 0  # the number of games that were not won, although there was a safe way to the gold
    points: int = 0  # the score lost, compared with the gold's value where a game was won or safe to win, else 0


class Shortfalls:
    def __init__(self) -> None:
        self._by_cause: dict[Cause, Shortfall] = {}

    def add(self, game: Recording, remarks: list[Remark]) -> None:
        has_won = game.end.outcome is Outcome.WON
        way = None if has_won else way_to_gold(game.deal)
        is_safe_win, cause = bool(way and way.is_safe), _cause(game, remarks, way)
        group = self._by_cause.setdefault(cause, Shortfall(cause, game, way))
        group.games += 1
        group.safe_wins += is_safe_win
        golds = len(game.end.taken) + (cause is Cause.LEFT_GOLD) if has_won else is_safe_win
        group.points += golds * (game.deal.rules.score_gold + game.deal.rules.score_take) - game.end.score
        if _plainness(cause, game, way) < _plainness(cause, group.example, group.way):
            group.example, group.way = game, way

    def of(self, measure: str) -> list[Shortfall]:
        """The shortfalls that count against this measure, with the most costly first."""
        groups = [self._by_cause[cause] for cause in Cause if cause in self._by_cause]
        if measure == "died":
            return sorted((each for each in groups if each.cause in _DEADLY), key=lambda each: -each.games)
        if measure == "won":
            lost = (each for each in groups if each.cause not in (Cause.LEFT_GOLD, Cause.COST_OF_WINNING))
            return sorted(lost, key=lambda each: (-each.safe_wins, each.cause is Cause.NO_WAY, -each.games))
        return sorted(groups, key=lambda each: -each.points)


def _cause(game: Recording, remarks: list[Remark], way: Way | None) -> Cause:
    outcome, kinds = game.end.outcome, {remark.kind for remark in remarks}
    if outcome is Outcome.WON:
        return Cause.LEFT_GOLD if Kind.MISSED_GOLD in kinds else Cause.COST_OF_WINNING
    if game.fault:
        return Cause.FAULT
    if outcome in DEATHS:
        return Cause.AVOIDABLE_DEATH if Kind.AVOIDABLE_DEATH in kinds else Cause.GAMBLE
    if outcome is Outcome.STALLED:
        return Cause.LOOP
    if Kind.MISSED_GOLD in kinds:
        return Cause.MISSED_GOLD
    if not way:
        return Cause.NO_WAY
    return Cause.MISSED_SAFE_WAY if way.is_safe else Cause.UNPROVED_WAY


def _plainness(cause: Cause, game: Recording, way: Way | None) -> tuple[bool, int]:
    """A sort key for example games, in which lower is better. Caves with a safe way to the gold come first.

    A mistake is easiest to see in a short game, and wasted actions are easiest to see in a game with a low score.
    """
    return not (way and way.is_safe), game.end.score if cause in _ONLY_COSTS else len(game.steps)


FAULTS = "a crash, a time-out or an illegal action"

_MOST_CAUSES = 3  # the number of causes that are listed for one standard

_KINDS = {
    Kind.LOAD: "a call to a name that is not defined",
    Kind.FAULT: FAULTS,
    Kind.STATE_LEAK: "state left over from earlier games",
    Kind.LOOP: "a game that ran into the step limit",
    Kind.AVOIDABLE_DEATH: "a death that could have been avoided",
    Kind.MISSED_GOLD: "a missed chance to get the gold safely",
}

#: What the agent did, and what the student can do about it.
_CAUSES = {
    Cause.FAULT: (
        "crashed, timed out or chose an illegal action",
        "Run `wumpus check` to find the fault, and fix the line that it names.",
    ),
    Cause.AVOIDABLE_DEATH: (
        "died although it had a safe choice",
        "Try the squares that are proved safe first, and go straight home once you have the gold.",
    ),
    Cause.GAMBLE: (
        "died on a square that was not proved safe",
        "Go home when no new square is proved safe, unless the chance of finding the gold outweighs the risk.",
    ),
    Cause.LOOP: (
        "ran into the step limit",
        "Remember which squares you have tried, and go home when there are no more to try.",
    ),
    Cause.MISSED_GOLD: (
        "climbed out without taking gold that it had found, or without trying a safe square",
        "Take the gold when you see the glitter, and try every square that is proved safe before you leave.",
    ),
    Cause.MISSED_SAFE_WAY: (
        "climbed out, although safe steps and at most one shot would have reached the gold",
        "When no safe square is left, shoot at a square that may hold the wumpus. "
        "Even a miss helps, because it proves that the wumpus is not there.",
    ),
    Cause.UNPROVED_WAY: (
        "climbed out of a cave in which plain deduction finds no safe way to the gold",
        "To win more caves like this, count the pits, and weigh the risk of a square against the value of the gold.",
    ),
    Cause.NO_WAY: (
        "climbed out of a cave that nobody can win",
        "Once no square is worth trying, go home by the shortest way.",
    ),
    Cause.LEFT_GOLD: (
        "won, but left a gold that it could have reached safely",
        "While there is gold left, try every square that is proved safe before you leave.",
    ),
    Cause.COST_OF_WINNING: (
        "won, and left no gold to which the way was plainly safe",
        "To save points, take the shortest known way, and shoot only when you need to.",
    ),
}

_ADVICE_ON_KINDS = {
    Kind.LOAD: "Define the name, or correct its spelling.",
    Kind.FAULT: _CAUSES[Cause.FAULT][1],
    Kind.STATE_LEAK: "Make the agent's reset clear everything that a game changes.",
    Kind.LOOP: _CAUSES[Cause.LOOP][1],
    Kind.AVOIDABLE_DEATH: _CAUSES[Cause.AVOIDABLE_DEATH][1],
    Kind.MISSED_GOLD: _CAUSES[Cause.MISSED_GOLD][1],
}


def figures(standard: Standard, value: float, games: int) -> str:
    """What was measured, and what the standard asks for."""
    if standard.measure == "mean_score":
        measured = f"The agent's mean score over {counted(games, 'game')} was {value:.1f}."
    elif standard.measure == "loss":
        measured = f"Over {counted(games, 'game')}, the agent lost {value:.1f} points a game against the best play."
    else:
        verb = "won" if standard.measure == "won" else "died or had a fault in"
        measured = f"The agent {verb} {round(value * games):,} of {counted(games, 'game')} ({percent(value)})."
    return f"{measured} {requirement(standard)}"


def requirement(standard: Standard) -> str:
    """What the standard asks for, as a sentence that follows the measured figure."""
    measure, *ends = standard
    none, full = (f"{end:g}" if measure in ("mean_score", "loss", "situations") else f"{100 * end:g}%" for end in ends)
    if standard.none != standard.full:
        return f"The scale runs from no points at {none} to full points at {full}."
    if measure == "died":
        allowed = "no game" if standard.full == 0 else f"at most {full} of the games"
        return f"To pass, {allowed} may end in a death or a fault."
    if measure == "won":
        needed = "every game" if standard.full == 1 else f"at least {full} of the games"
        return f"To pass, it must win {needed}."
    if measure == "completeness" and standard.full == 1:
        return "To pass, it must be 100%."
    return f"To pass, it {'may lose at most' if measure == 'loss' else 'must be at least'} {full}."


def main_causes(shortfalls: list[Shortfall]) -> str:
    main = shortfalls[:_MOST_CAUSES]
    return " ".join(f"In {counted(each.games, 'game')} the agent {_CAUSES[each.cause][0]}." for each in main)


def advice_on_cause(cause: Cause, measure: str) -> str:
    if cause is Cause.GAMBLE and measure == "died":
        return "This test counts every death, even an unlucky one, so go home when no new square is proved safe."
    return _CAUSES[cause][1]


def advice_on_kind(kind: Kind) -> str:
    return _ADVICE_ON_KINDS[kind]


def title_of(kind: Kind) -> str:
    return f"{_KINDS[kind].capitalize()} ({kind})"


def found(kind: Kind) -> str:
    return f"This test found {_KINDS[kind]} ({kind})."


def none_found(kinds: list[Kind]) -> str:
    return f"The games showed none of these mistakes: {listed(_KINDS[kind] for kind in kinds)}."


def remark_in_words(game: Recording, remark: Remark) -> str:
    """The remark, with its step and a square. It never says "no mistake", since it explains why points were lost."""
    text = str(replace(remark, is_no_mistake=False))
    if remark.kind in (Kind.FAULT, Kind.LOOP):
        return f"{text if text.endswith(('.', '?', '!')) else text + '.'} The game ended on {game.end.square}."
    return f"{text}."


def game_in_words(game: Recording, way: Way | None, measure: str) -> str:
    """How the game ended, and what the agent could have done to do better on this measure."""
    if game.end.outcome is Outcome.WON:
        missed = [remark_in_words(game, remark) for remark in judge(game)]
        return " ".join(missed or [f"the agent won, and scored {game.end.score}.", _costs(game)])
    sentences = [remark_in_words(game, judge(game)[-1])]
    if measure != "died" and not (game.fault or game.end.taken):
        sentences.append(_way_in_words(game, way))
    if measure == "mean_score" and game.end.outcome is Outcome.LEFT and not (way and way.is_safe):
        at_once = game.deal.rules.score_action + game.deal.rules.score_climb
        sentences.append(f"{_costs(game)} Climbing out at once would have scored {at_once}.")
    return " ".join(sentences)


def _costs(game: Recording) -> str:
    rules, end = game.deal.rules, game.end
    shots, moves = rules.arrows - end.arrows, sum(one.square != then.square for one, then in pairwise(game.states))
    arrows = f", and {'the arrow' if shots == 1 else f'its {shots} arrows'} cost {-rules.score_arrow * shots} more"
    cost = counted(-rules.score_action * end.actions - rules.score_move * moves, "point")
    return f"The agent's {counted(end.actions, 'action')} cost {cost}{arrows if shots else ''}."


def _way_in_words(game: Recording, way: Way | None) -> str:
    if not way:
        return "Nobody can win this cave."
    gold = f"the gold at {way.gold}"
    shot = way.shot and f"shot from {way.shot.origin} at {way.shot.target}"
    if way.unproved:
        needs = f" That way also needs a {shot}." if shot else ""
        return f"A way to {gold} leads over {way.unproved}, which plain deduction does not prove safe.{needs}"
    if way.shot:
        effect = "killed the wumpus" if way.shot.kills else "missed, and so shown where the wumpus is not"
        return f"A {shot} would have {effect}. After that, the agent could reach {gold} by provably safe steps."
    return f"The agent could have reached {gold} by provably safe steps."
