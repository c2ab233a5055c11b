"""A Prolog agent as a player. The other half of this is prolog/harness/."""

from dataclasses import asdict
from pathlib import Path

from wumpus import shipped
from wumpus.agents import bridge
from wumpus.agents.player import MAX_FACTS, FactChanges, Fault, Player, Saver, unknown_action
from wumpus.agents.source import Source
from wumpus.cave.rules import PublicRules
from wumpus.cave.words import Action, Outcome
from wumpus.errors import LoadError
from wumpus.text import shorten

STACK_BYTES = 128 * 1024 * 1024

_ACTIONS = tuple(Action)
_HARNESS = "wumpus_harness"
_MOST_ERRORS = 5


class PrologPlayer(Player):
    def __init__(self, source: Source, text: str, last_words: Path) -> None:
        assert source.path
        self._source = source
        bridge.call("user", "load_files", (shipped.PROLOG / "harness" / "harness.pl").as_posix(), [])
        arguments = source.path.as_posix(), text, last_words.as_posix(), STACK_BYTES
        problems = bridge.call(_HARNESS, "load", *arguments, answers=True)
        if problems is None:
            raise LoadError(f"{source.place()}: a directive called abort while the file was loading.")
        found: dict[str, list[str]] = {"error": [], "missing": [], "warning": []}
        for severity, file, line, column, message in problems:
            found[severity].append(f"{source.place(file, line, column)}: {shorten(message, 400)}")
        if found["error"]:
            raise LoadError("\n".join(found["error"][:_MOST_ERRORS]))
        if found["missing"]:  # a warning may tell why: a sibling file that is not there, for one
            raise LoadError("\n".join((found["missing"] + found["warning"])[:_MOST_ERRORS]))
        self.warnings = found["warning"]
        self._decider, *self._words = bridge.call(_HARNESS, "vocabulary", answers=True)
        self._begin = bridge.integer_test(_HARNESS, "begin")
        self._step = bridge.integer_function(_HARNESS, "step", range(32))
        self._rules: PublicRules | None = None

    def begin(self, rules: PublicRules, seed: int) -> None:
        if rules is not self._rules:
            self._rules = rules
            told = [(name, value) for name, value in asdict(rules).items() if value is not None]
            pairs: list[bridge.Value] = [[n, str(v).lower() if isinstance(v, bool) else v] for n, v in told]
            bridge.call(_HARNESS, "set_rules", pairs)
        if not self._begin(seed % 2**31):  # a C long may have only 32 bits
            raise self._trouble()

    def decide(self, senses: int) -> Action:
        code = self._step(senses)
        if code is None:
            raise self._trouble()
        return _ACTIONS[code]

    def _trouble(self) -> Fault:
        trouble = bridge.call(_HARNESS, "trouble", answers=True)
        kind, file, line, text = trouble or ("crashed", "", 0, "the agent left Prolog unable to go on.")
        place = self._source.place(file, line)
        if kind != "chose":
            return Fault(Outcome.CRASHED, f"{place}: {shorten(text, 400)}", costly=kind == "memory")
        hint = " An action is an atom, without double quotes." if text.startswith('"') else ""
        if text == "an unbound variable":
            hint = " Actions start with a small letter, and every clause must bind one."
        return unknown_action(f"{place}: {self._decider}", text, self._words, hint)

    def chooser(self, action: Action) -> str:
        word = self._words[_ACTIONS.index(action)]
        return f"{self._source.place(*bridge.call(_HARNESS, 'place_of_word', word, answers=True))}: {self._decider}"

    def listen(self, listening: bool) -> None:
        bridge.call(_HARNESS, "listen", int(listening))

    def state(self) -> list[str]:
        return list(bridge.call(_HARNESS, "state_text", answers=True) or [])

    def used_chance(self) -> bool:
        return bool(bridge.call(_HARNESS, "used_chance"))

    def fact_changes(self, from_nothing: bool = False) -> FactChanges | None:
        if from_nothing:
            bridge.call(_HARNESS, "forget_shown_facts")
        changes = bridge.call(_HARNESS, "fact_changes", MAX_FACTS, answers=True)
        if changes is None:
            return None
        added, removed = ([shorten(fact, 300) for fact in facts] for facts in changes)
        return added, removed

    def undefined_names(self) -> list[str]:
        rows = bridge.call(_HARNESS, "undefined_predicates", answers=True) or []
        return [f"{self._source.place(file, line)}: {message}" for file, line, message in rows]

    def prepare_saving(self) -> Saver | None:
        return _FactSaver() if bridge.call(_HARNESS, "prepare_saving") else None


class _FactSaver(Saver):
    def __init__(self) -> None:
        self._save = bridge.integer_test(_HARNESS, "save")
        self._restore = bridge.integer_test(_HARNESS, "restore")
        self._failed = False

    def save(self, slot: int) -> None:
        self._failed |= not self._save(slot)

    def restore(self, slot: int) -> None:
        self._failed |= not self._restore(slot)

    def is_complete(self) -> bool:
        return not self._failed and bool(bridge.call(_HARNESS, "saving_is_complete"))
