"""A Prolog agent as a player. The Prolog side of this module is in prolog/harness/."""

import json

from wumpus.agents.faults import (
    LONGEST_MESSAGE,
    AgentError,
    Fault,
    FaultKind,
    LoadError,
    Place,
    load_error,
    unknown_action,
)
from wumpus.agents.player import (
    Explainer,
    FactChanges,
    Inspectable,
    KnowledgeBase,
    LogFiles,
    Memory,
    Player,
    Printing,
    Questioned,
    Restartable,
    Saver,
)
from wumpus.agents.prolog import bridge
from wumpus.agents.prolog.explainer import PrologExplainer
from wumpus.agents.prolog.values import rule_pairs, seed_number
from wumpus.agents.proofs import Reply
from wumpus.agents.source import Source
from wumpus.errors import WumpusError
from wumpus.game.rules import PublicRules
from wumpus.game.vocabulary import ACTIONS, Action, Outcome, Square
from wumpus.wording import shorten

MAX_FACTS = 20_000  # If one predicate has more facts than this, the agent's game is shown without facts.


_HARNESS = "wumpus_harness"
_MOST_ERRORS = 5
# Bundled agents are not seeded. Seeding takes a third as long as one of their games, and a test checks that they draw
# no random numbers.
_NO_SEED = -1


class PrologPlayer(Player, Restartable, Printing, Inspectable, KnowledgeBase, Questioned):
    def __init__(self, source: Source, logs: LogFiles) -> None:
        assert source.path
        self._source = source
        arguments = (
            source.path.as_posix(),
            list[bridge.Value](source.companions),
            logs.output.as_posix(),
            logs.stack_dump.as_posix(),
            int(source.observed),
        )
        if not source.library.is_allowed:
            bridge.call("wumpus_loading", "forbid", [file.as_posix() for file in source.library.prolog_files()])
        problems = bridge.call(_HARNESS, "load", *arguments, answers=True)
        if problems is None:
            raise load_error(source.place(), "Prolog did not finish loading the file. Does a directive call abort?")
        found: dict[str, list[Fault]] = {"error": [], "missing": [], "warning": []}
        for severity, file, line, column, message in problems:
            found[severity].append(Fault(FaultKind.LOAD, source.place(file, line, column), shorten(message, 600)))
        # A warning may explain a missing predicate: for example, a file that the agent loads may not be there.
        if found["error"] or found["missing"]:
            raise LoadError(*(found["error"] or found["missing"] + found["warning"])[:_MOST_ERRORS])
        self.warnings = list(map(str, found["warning"]))
        self.decider, *self._words = bridge.call(_HARNESS, "vocabulary", answers=True)
        self._begin = bridge.integer_test(_HARNESS, "begin")
        self._step = bridge.integer_function(_HARNESS, "step", range(32))
        self._rules: PublicRules | None = None
        self._needs_seed = not source.is_bundled
        bridge.call(_HARNESS, "take_snapshot")

    def begin(self, rules: PublicRules, seed: int) -> None:
        if rules is not self._rules and rules != self._rules:
            self._rules = rules
            bridge.call(_HARNESS, "set_rules", rule_pairs(rules))
        if not self._begin(seed_number(seed) if self._needs_seed else _NO_SEED):
            raise self._trouble()

    def decide(self, senses: int) -> Action:
        code = self._step(senses)
        if code is None:
            raise self._trouble()
        return ACTIONS[code]

    def end(self, outcome: Outcome, score: int) -> None:
        """A Prolog agent is not told that the game is over."""

    def _trouble(self) -> AgentError:
        trouble = bridge.call(_HARNESS, "trouble", answers=True)
        kind, file, line, text, subject = trouble or ("exception", "", 0, "the agent left Prolog unable to go on.", "")
        place = self._source.place(file, line)
        if kind == FaultKind.UNKNOWN_ACTION:
            return AgentError(unknown_action(place, self.decider, subject, self._words, text))
        return AgentError(Fault(FaultKind(kind), place, shorten(text, LONGEST_MESSAGE), subject))

    def place_of_choice(self, action: Action) -> Place:
        word = self._words[ACTIONS.index(action)]
        return self._source.place(*bridge.call(_HARNESS, "place_of_word", word, answers=True))

    def listen(self, listening: bool) -> None:
        bridge.call(_HARNESS, "listen", int(listening))

    def memory(self) -> Memory:
        return [(name, text) for name, text in bridge.call(_HARNESS, "memory", answers=True) or []]

    def restart(self) -> bool:
        return bool(bridge.call(_HARNESS, "restore_snapshot"))

    def uses_our_agents(self) -> bool:
        modules = (
            ["wumpus_kb", "wumpus_plan", "wumpus_routes"] if self._source.library.includes_explorer else ["wumpus_kb"]
        )
        return any(bridge.call("system", "current_module", module) for module in modules)

    def drew_random(self) -> bool:
        return bool(bridge.call(_HARNESS, "drew_random"))

    def fact_changes(self, from_nothing: bool) -> FactChanges | None:
        if from_nothing:
            bridge.call(_HARNESS, "forget_shown_facts")
        changes = bridge.call(_HARNESS, "fact_changes", MAX_FACTS, answers=True)
        if changes is None:
            return None
        added, removed = ([shorten(fact, 300) for fact in facts] for facts in changes)
        return added, removed

    def undefined_names(self) -> list[Fault]:
        rows = bridge.call(_HARNESS, "undefined_predicates", answers=True) or []
        return [Fault(FaultKind.UNDEFINED, self._source.place(file, line), *said) for file, line, *said in rows]

    def explainer(self) -> Explainer:
        return PrologExplainer(self._source)

    def prepare_saving(self) -> Saver | None:
        return _FactSaver() if bridge.call(_HARNESS, "prepare_saving") else None

    def usual_goals(self) -> dict[str, str]:
        return dict(bridge.call(_HARNESS, "usual_goals", answers=True))

    def objection_to(self, goal: str) -> str:
        return bridge.call(_HARNESS, "objection_to", goal, answers=True) or ""

    def goal_about(self, goal: str, square: Square) -> str:
        return bridge.call(_HARNESS, "goal_about", goal, list(square), answers=True) or goal

    def holds_of(self, goal: str, squares: list[Square]) -> list[Square]:
        marks = bridge.call(_HARNESS, "holds_of", goal, json.dumps(squares), answers=True)
        if marks is None:
            raise self._trouble()
        return [square for square, mark in zip(squares, marks, strict=True) if mark == "1"]

    def proof_of(self, goal: str) -> Reply:
        try:
            return self.explainer().ask(goal)
        except WumpusError as error:
            return Reply(note=str(error))

    def is_file_of_rules(self) -> bool:
        return bool(bridge.call(_HARNESS, "is_file_of_rules"))

    def suppose(self, visited: list[Square], breezes: list[Square], stenches: list[Square]) -> None:
        bridge.call(_HARNESS, "suppose", json.dumps([visited, breezes, stenches]))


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
