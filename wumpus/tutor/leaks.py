"""Finding state that an agent's reset fails to clear. A game must go the same way, whatever was played before it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise, zip_longest

from wumpus.game.dealing import Deal
from wumpus.game.named_game import NamedGame
from wumpus.game.vocabulary import Outcome
from wumpus.game.world import World
from wumpus.host.player import Memory
from wumpus.playing.recording import Recording, record
from wumpus.tutor.judge import Kind
from wumpus.tutor.shrinking import shrink
from wumpus.tutor.trials import Mistake, Trials, moved_to
from wumpus.wording import listed, shorten

GAMES_WITH_STATE = 100  # in this many first games, a check records what the agent remembers after its reset


def leak_findings(trials: Trials, played: list[Recording]) -> Iterator[Mistake]:
    """Yield better and better reports of one state leak, so that the caller can stop at any time and keep the last.

    `played` holds the games that one worker played, in order.
    """
    games = played[:GAMES_WITH_STATE]
    suspicion = _first_difference(trials, games)
    if not suspicion:
        return
    game, clean, dirty = suspicion
    deal = game.deal
    if _moves(clean) != _moves(trials.play(NamedGame(deal))):
        return  # the agent depends on the clock or on an unseeded generator, so a difference proves no leak
    # This finding takes many games to reproduce, so the loop below looks for two games that show the leak.
    after_many = Mistake(Kind.STATE_LEAK, leak_message(clean, dirty, "after other games"), game=game)
    if clean.memory != dirty.memory:
        yield after_many

    for before in dict.fromkeys([deal, game.before[-1], *_state_changers(games)]):
        first, second = moved_to(deal, before.world), moved_to(deal, deal.world)
        if first and second and (finding := _leak_between(trials, first, second)):
            yield finding
            yield from _smaller(trials, first, second, clean)
            return
    yield after_many


def name_of_last(games: Sequence[Recording]) -> NamedGame:
    """Name the last of `games`, with the games that its process played before it. One worker played them in order."""
    *before, last = games
    return NamedGame(last.deal, tuple(each.deal for each in before))


def _first_difference(trials: Trials, games: list[Recording]) -> tuple[NamedGame, Recording, Recording] | None:
    """Play the games again in other orders, and find a game whose moves depend on the games before it.

    Return that game, its recording as a worker's first game, and its recording after the other games.
    """
    state_varies = any(game.memory != games[0].memory for game in games)
    places = [place for place, game in enumerate(games) if game.end.outcome is not Outcome.TIMEOUT]
    for turn in range(4 if state_varies else 1):
        cut = turn * len(places) // 4
        replayed: list[Recording] = []
        with trials.worker() as worker:
            for place in (places[cut:] + places[:cut])[::-1] + places[:1]:
                replayed.append(record(worker, games[place].deal, fresh=False, memory=True))
                if _moves(replayed[-1]) != _moves(games[place]):
                    clean = trials.play(NamedGame(games[place].deal))
                    series = games[: place + 1] if _moves(replayed[-1]) == _moves(clean) else replayed
                    return (name_of_last(series), clean, series[-1]) if len(series) > 1 else None
    return None


def _state_changers(games: list[Recording]) -> list[Deal]:
    return [game.deal for game, then in pairwise(games) if game.memory != then.memory][:4]


def _leak_between(trials: Trials, before: Deal, deal: Deal) -> Mistake | None:
    with trials.worker() as worker:
        first, dirty = (record(worker, each, fresh=False, memory=True) for each in (before, deal))
    clean = first if before == deal else trials.play(NamedGame(deal))
    if _moves(clean) == _moves(dirty):
        return None
    when = "the second time" if before == deal else "after another game"
    return Mistake(Kind.STATE_LEAK, leak_message(clean, dirty, when), game=NamedGame(deal, (before,)))


def _smaller(trials: Trials, before: Deal, deal: Deal, clean: Recording) -> Iterator[Mistake]:
    walked = {state.square for state in clean.states}

    def leak_in(world: World) -> Mistake | None:
        smaller = moved_to(deal, world)
        return smaller and _leak_between(trials, smaller if before == deal else before, smaller)

    yield from shrink(deal.world, walked, leak_in)


def _moves(game: Recording) -> list[str | None]:
    return [*(step.answer for step in game.steps), None, game.end.outcome]


def leak_message(clean: Recording, dirty: Recording, when: str) -> str:
    pairs = enumerate(zip_longest(_moves(clean), _moves(dirty)), 1)
    step, (first, then) = next((step, pair) for step, pair in pairs if pair[0] != pair[1])
    then_does = f"chooses `{then}`" if then else f"ends as `{dirty.end.outcome}`"
    first_does = f"chooses `{first}`" if first else f"ends as `{clean.end.outcome}`"
    message = f"step {step}: in a first game the agent {first_does}, but {when} it {then_does}."
    kept = list(Counter(dirty.memory) - Counter(clean.memory))
    lost = list(Counter(clean.memory) - Counter(dirty.memory))
    if tables := [(name, text) for name, text in kept if name == "table"]:
        return f"{message} The reset leaves the answers of {_examples(tables)}. Call abolish_all_tables in the reset."
    if kept:
        return f"{message} The reset leaves {_examples(kept)} from an earlier game."
    if lost:
        return f"{message} The reset does not bring back {_examples(lost)}."
    return f"{message} The reset forgets to clear something."


def _examples(memory: Memory) -> str:
    """Up to five examples from the memory, with at most one for each predicate or attribute."""
    return listed(f"`{shorten(line)}`" for line in sorted(dict(reversed(memory)).values())[:5])
