"""Finding state that a reset forgets: the same game must go the same way, whatever was played before it."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise, zip_longest

from wumpus.agents.player import Memory
from wumpus.game.dealing import Deal
from wumpus.game.vocabulary import Outcome
from wumpus.game.world import World
from wumpus.tutor.judge import Kind
from wumpus.tutor.shrinking import shrink
from wumpus.tutor.trials import Mistake, Trials
from wumpus.wording import listed, shorten
from wumpus.workers.recording import Recording, record

GAMES_WITH_STATE = 100  # the first games of a check note what the agent remembers after its reset


def leak_findings(trials: Trials, played: list[Recording]) -> Iterator[Mistake]:
    """Ever better accounts of one leak, so that the caller can stop at any time. `played` is one worker's games."""
    games = [game for game in played[:GAMES_WITH_STATE] if game.end.outcome is not Outcome.TIMEOUT]
    suspicion = _first_difference(trials, games)
    if not suspicion:
        return
    history, clean, dirty = suspicion
    deal = clean.deal
    if _moves(clean) != _moves(trials.fresh_games(deal)[0]):
        return  # it follows the clock or an unseeded generator, and nothing can be concluded
    # No command can show this one, so two games that do are looked for next.
    vague = Mistake(Kind.STATE_LEAK, f"seed {deal.seed}, {leak_message(clean, dirty, 'after other games')}")
    if clean.memory != dirty.memory:
        yield vague

    for before in dict.fromkeys([deal, history[-1], *_state_changers(games)]):
        pair = trials.deal_of(before.world, deal.seed), trials.deal_of(deal.world, deal.seed)
        if pair[0] and pair[1] and (finding := _leak_between(trials, pair[0], pair[1])):
            yield finding
            yield from _smaller(trials, finding, clean)
            return
    if _moves(clean) != _moves(trials.fresh_games(*history, deal)[-1]):
        yield vague


def _first_difference(trials: Trials, games: list[Recording]) -> tuple[list[Deal], Recording, Recording] | None:
    """Play the games in other orders. The result is some games, and one more: played first, and after them."""
    state_varies = any(game.memory != games[0].memory for game in games)
    for turn in range(4 if state_varies else 1):
        cut = turn * len(games) // 4
        order = (games[cut:] + games[:cut])[::-1] + games[:1]
        with trials.worker() as worker:
            for index, game in enumerate(order):
                if _moves(replayed := record(worker, game.deal, memory=True)) != _moves(game):
                    [clean] = trials.fresh_games(game.deal)
                    history, dirty = order[:index], replayed
                    if _moves(replayed) == _moves(clean):
                        history, dirty = games[: games.index(game)], game
                    return ([each.deal for each in history], clean, dirty) if history else None
    return None


def _state_changers(games: list[Recording]) -> list[Deal]:
    return [game.deal for game, then in pairwise(games) if game.memory != then.memory][:4]


def _leak_between(trials: Trials, before: Deal, deal: Deal) -> Mistake | None:
    first, dirty = trials.fresh_games(before, deal)
    clean = first if before == deal else trials.fresh_games(deal)[0]
    if _moves(clean) == _moves(dirty):
        return None
    when = "the second time" if before == deal else "after another game"
    return Mistake(Kind.STATE_LEAK, leak_message(clean, dirty, when), deal=deal, after=before)


def _smaller(trials: Trials, finding: Mistake, clean: Recording) -> Iterator[Mistake]:
    deal, before = finding.deal, finding.after
    assert deal and before
    walked = {state.square for state in clean.states}

    def leak_in(world: World) -> Mistake | None:
        smaller = trials.deal_of(world, deal.seed)
        return smaller and _leak_between(trials, smaller if before == deal else before, smaller)

    yield from shrink(deal.world, walked, leak_in)


def _moves(game: Recording) -> list[str | None]:
    return [*(step.answer for step in game.steps), None, game.end.outcome]


def leak_message(clean: Recording, dirty: Recording, when: str) -> str:
    pairs = enumerate(zip_longest(_moves(clean), _moves(dirty)), 1)
    step, (first, then) = next((step, pair) for step, pair in pairs if pair[0] != pair[1])
    then_does = f"chooses `{then}`" if then else f"ends as `{dirty.end.outcome}`"
    first_does = f"chooses `{first}`" if first else f"ends as `{clean.end.outcome}`"
    message = f"step {step}: as the first game it {first_does}, but {when} it {then_does}."
    kept = list(Counter(dirty.memory) - Counter(clean.memory))
    lost = list(Counter(clean.memory) - Counter(dirty.memory))
    if tables := [(name, text) for name, text in kept if name == "table"]:
        return f"{message} The reset leaves the answers of {_examples(tables)}. Call abolish_all_tables in it."
    if kept:
        return f"{message} The reset leaves {_examples(kept)} from before."
    if lost:
        return f"{message} The reset does not bring back {_examples(lost)}."
    return f"{message} The reset forgets to clear something."


def _examples(memory: Memory) -> str:
    """One line for each fact or attribute."""
    return listed(f"`{shorten(line)}`" for line in sorted(dict(reversed(memory)).values())[:5])
