"""The words of a mark. Only the functions that are given a game can tell of a world or of what the agent said."""

from dataclasses import replace

from wumpus.game.vocabulary import Outcome
from wumpus.grading.assignment import Standard
from wumpus.grading.causes import Cause, Shortfall
from wumpus.inference.ways_to_gold import Way
from wumpus.tutor.judge import Kind, Remark, judge
from wumpus.wording import counted, listed, percent
from wumpus.workers.recording import Recording

_MOST_CAUSES = 3  # that are named for one standard

_KINDS = {
    Kind.LOAD: "a call of something that is not defined",
    Kind.FAULT: "a crash, a time-out or an illegal action",
    Kind.STATE_LEAK: "a memory of earlier games",
    Kind.LOOP: "a game that ran into the step limit",
    Kind.AVOIDABLE_DEATH: "a death that could have been avoided",
    Kind.MISSED_GOLD: "a safe chance of the gold that was passed up",
}

#: What the agent did, and what to do about it.
_CAUSES = {
    Cause.FAULT: (
        "it crashed, timed out or chose an illegal action",
        "Look for the fault with `wumpus check`, and mend the line that it names.",
    ),
    Cause.AVOIDABLE_DEATH: (
        "it died although it had a safe choice",
        "Try the squares that are proved safe first, and go straight home with the gold.",
    ),
    Cause.GAMBLE: (
        "it died on a square that was not proved safe",
        "Go home when no square is proved safe, unless the chance of the gold outweighs the risk.",
    ),
    Cause.LOOP: ("it ran into the step limit", "Remember which squares were tried, and go home when none is left."),
    Cause.MISSED_GOLD: (
        "it left the glitter or a safe square behind",
        "Take the gold at the glitter, and try every square that is proved safe before you leave.",
    ),
    Cause.MISSED_SAFE_WAY: (
        "it left a cave in which safe steps and at most one shot reach the gold",
        "When no safe square is left, shoot at a square that may hold the wumpus: a miss clears it of the wumpus too.",
    ),
    Cause.UNPROVED_WAY: (
        "it left a cave in which plain deduction finds no safe way to the gold",
        "To win more of those, count the pits, and weigh the risk of a square against the gold.",
    ),
    Cause.NO_WAY: ("it left a cave that nobody can win", "Leave by the shortest way once nothing is worth trying."),
    Cause.COST_OF_WINNING: ("it won, but paid for its actions", "Take the shortest known way, and shoot only at need."),
}

_ADVICE_ON_KINDS = {
    Kind.LOAD: "Define it, or correct its name.",
    Kind.FAULT: _CAUSES[Cause.FAULT][1],
    Kind.STATE_LEAK: "Make the reset clear all that a game changes.",
    Kind.LOOP: _CAUSES[Cause.LOOP][1],
    Kind.AVOIDABLE_DEATH: _CAUSES[Cause.AVOIDABLE_DEATH][1],
    Kind.MISSED_GOLD: _CAUSES[Cause.MISSED_GOLD][1],
}


def figures(standard: Standard, value: float, games: int) -> str:
    """What was measured, and what was asked for."""
    if standard.measure == "mean_score":
        what = f"Its mean score over {counted(games, 'game')} was {value:.1f}"
        none, full = f"{standard.none:g}", f"{standard.full:g}"
    else:
        verb = "won" if standard.measure == "won" else "died or had a fault in"
        what = f"It {verb} {round(value * games):,} of {counted(games, 'game')} ({percent(value)})"
        none, full = f"{100 * standard.none:g}%", f"{100 * standard.full:g}%"
    if standard.none == standard.full:
        return f"{what}; the pass mark is {'at most' if standard.measure == 'died' else 'at least'} {full}."
    return f"{what}; {none} gives no points, and {full} all."


def main_causes(shortfalls: list[Shortfall]) -> str:
    return " ".join(f"In {counted(each.games, 'game')} {_CAUSES[each.cause][0]}." for each in shortfalls[:_MOST_CAUSES])


def advice_on_cause(cause: Cause, measure: str) -> str:
    if cause is Cause.GAMBLE and measure == "died":
        return "This test counts every death, even by bad luck: go home when no square is proved safe."
    return _CAUSES[cause][1]


def advice_on_kind(kind: Kind) -> str:
    return _ADVICE_ON_KINDS[kind]


def title_of(kind: Kind) -> str:
    return f"{_KINDS[kind].capitalize()} ({kind})"


def found(kind: Kind) -> str:
    return f"This test found {_KINDS[kind]} ({kind})."


def none_found(kinds: list[Kind]) -> str:
    return f"It showed none of these: {listed(_KINDS[kind] for kind in kinds)}."


def remark_in_words(game: Recording, remark: Remark) -> str:
    """With its step and a square. Beside lost points, no game is called free of mistakes."""
    text = str(replace(remark, is_no_mistake=False))
    if remark.kind in (Kind.FAULT, Kind.LOOP):
        return f"{text if text.endswith(('.', '?', '!')) else text + '.'} The game ended on {game.end.square}."
    return f"{text}."


def game_in_words(game: Recording, way: Way | None, measure: str) -> str:
    """How the game ended, and what we know would have done better by this measure."""
    if game.end.outcome is Outcome.WON:
        return f"it won, and scored {game.end.score}. {_costs(game)}"
    sentences = [remark_in_words(game, judge(game)[-1])]
    if measure != "died" and not (game.fault or game.end.has_gold):
        sentences.append(_way_in_words(game, way))
    if measure == "mean_score" and game.end.outcome is Outcome.LEFT and not (way and way.is_safe):
        sentences.append(f"{_costs(game)} Climbing out at once would have scored {game.deal.rules.score_action}.")
    return " ".join(sentences)


def _costs(game: Recording) -> str:
    rules, end = game.deal.rules, game.end
    arrow = "" if end.has_arrow else f", and the arrow {-rules.score_arrow}"
    return f"Its {counted(end.actions, 'action')} cost {counted(-rules.score_action * end.actions, 'point')}{arrow}."


def _way_in_words(game: Recording, way: Way | None) -> str:
    gold = f"the gold at {game.deal.world.gold}"
    if not way:
        return "Nobody can win this cave."
    shot = way.shot and f"shot from {way.shot.origin} at {way.shot.target}"
    if way.unproved:
        needs = f", and takes a {shot}" if shot else ""
        return f"A way to {gold} leads over {way.unproved}, which plain deduction does not prove safe{needs}."
    if way.shot:
        effect = "killed the wumpus" if way.shot.kills else "missed, and so shown where the wumpus is not"
        return f"A {shot} would have {effect}. After that, steps that are proved safe reach {gold}."
    return f"Steps that are proved safe reach {gold}."
