"""A Prolog agent as a player. The Prolog side of this module is in prolog/harness/."""

import json
from collections.abc import Callable
from functools import cached_property
from typing import Any

from wumpus.game.rules import PublicRules
from wumpus.game.vocabulary import ACTIONS, Action, Square
from wumpus.host.faults import (
    LONGEST_MESSAGE,
    AgentError,
    Fault,
    FaultKind,
    LoadError,
    Place,
    load_error,
    unknown_action,
)
from wumpus.host.player import Answer, FactChanges, Failure, LogFiles, Memory, Player, Proof, Reply, Saver, T
from wumpus.host.prolog import bridge, rule_pairs, seed_number
from wumpus.host.source import Source
from wumpus.wording import counted, shorten

MAX_FACTS = 20_000  # If one predicate has more facts than this, the agent's game is shown without facts.


_HARNESS = "wumpus_harness"
_MOST_ERRORS = 5
# Bundled agents are not seeded. Seeding takes a third as long as one of their games, and a test checks that they draw
# no random numbers.
_NO_SEED = -1


class PrologPlayer(Player):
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
        self._play: Callable[[], None] | None = None  # what `undoably` is calling
        self._is_spoiled = False  # whether the agent has run where that cannot be undone
        bridge.define("wumpus_snapshot", "play", lambda: self._play() if self._play else None)
        bridge.call(_HARNESS, "take_snapshot")

    def begin(self, rules: PublicRules, seed: int) -> None:
        self._is_spoiled |= self._play is None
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

    @cached_property
    def _can_undo(self) -> bool:
        return bool(bridge.call(_HARNESS, "can_undo"))

    def undoably(self, play: Callable[[], T]) -> T:
        if self._play or not self._can_undo:
            return play()
        results: list[T] = []
        errors: list[BaseException] = []

        def play_inside_prolog() -> None:
            try:
                results.append(play())
            except BaseException as error:  # It cannot pass through Prolog, so it is raised again below.
                errors.append(error)

        rules, self._play = self._rules, play_inside_prolog
        self._is_spoiled |= not bridge.call(_HARNESS, "undoably", "play")
        self._play = None
        if self._rules and self._rules is not rules:  # The new rules were undone with the game.
            bridge.call(_HARNESS, "set_rules", rule_pairs(self._rules))
        if errors:
            raise errors[0]
        return results[0]

    def restart(self) -> bool:
        return not self._is_spoiled and bool(bridge.call(_HARNESS, "restore_snapshot"))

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

    def last_decision(self) -> Reply:
        return PrologExplainer(self._source).last_decision()

    def saver(self) -> Saver | None:
        return _FactSaver() if bridge.call(_HARNESS, "prepare_saving") else None

    def usual_goals(self) -> dict[str, str]:
        return dict(bridge.call(_HARNESS, "usual_goals", answers=True))

    def objection_to(self, goal: str) -> str:
        return bridge.call(_HARNESS, "objection_to", goal, answers=True) or ""

    def goal_about(self, goal: str, square: Square) -> str:
        return bridge.call(_HARNESS, "goal_about", goal, list(square), answers=True) or goal

    def values_of(self, goal: str, is_chance: bool, squares: list[Square]) -> list[float | None]:
        values = bridge.call(_HARNESS, "values_of", goal, int(is_chance), json.dumps(squares), answers=True)
        if values is None:  # The harness words a fault as if it came from a decision.
            fault = self._trouble().fault
            raise AgentError(fault._replace(message=fault.message.replace(self.decider, "the goal", 1)))
        return [None if value == "none" else float(value) for value in values.split()]

    def proof_of(self, goal: str) -> Reply:
        return PrologExplainer(self._source).ask(goal)

    def is_file_of_rules(self) -> bool:
        return bool(bridge.call(_HARNESS, "is_file_of_rules"))

    def suppose(self, tried: list[tuple[Square, int]]) -> None:
        bridge.call(_HARNESS, "suppose", json.dumps(tried))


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


_MODULE = "wumpus_explaining"
_LONGEST_GOAL = 300


class PrologExplainer:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._last_lines: dict[tuple[str, int], int | None] = {}

    def last_decision(self) -> Reply:
        proofs, failures = bridge.call(_MODULE, "last_proof", answers=True) or ([], [])
        origin = bridge.call(_MODULE, "last_decision", answers=True)
        answers = [Answer(proof.goal, proof) for proof in map(self._proof, proofs)]
        return Reply(answers, list(map(self._failure, failures)), None, None if origin < 0 else origin)

    def ask(self, goal: str) -> Reply:
        result = bridge.call(
            _MODULE, "ask", bridge.call("wumpus_harness", "agents_module", answers=True), goal, answers=True
        )
        ending, detail, found, failures = result or ("error", "It called abort.", [], [])
        note = {
            "done": None,
            "more": f"These are the first {counted(len(found), 'answer')}. There may be more.",
            "endless": "The search did not end, and was stopped. Is there an endless loop?",
            "malformed": f"This is not a goal. {detail}",
        }.get(ending, f"The goal raised an error. {detail}")
        if note and not found:
            return Reply(note=f"`{shorten(goal)}`: {note}")
        answers = [Answer(text, self._joined(text, proofs)) for text, proofs in found]
        return Reply(answers, list(map(self._failure, failures)), note)

    def _joined(self, goal: str, proofs: list[Any]) -> Proof:
        """Return the proof of a query. If the query has several goals, their proofs are put under one parent node."""
        parts = list(map(self._proof, proofs))
        if len(parts) == 1:
            return parts[0]
        return Proof(shorten(goal, _LONGEST_GOAL), None, None, None, None, False, parts)

    def _proof(self, node: list[Any]) -> Proof:
        goal, file, line, step, folded, chose, children = node
        proofs = list(map(self._proof, children))
        return Proof(
            shorten(goal, _LONGEST_GOAL),
            *self._place(file, line),
            None if step < 0 else step,
            folded or None,
            bool(chose),
            proofs,
            self._last_line(file, line),
        )

    def _failure(self, node: list[Any]) -> Failure:
        goal, file, line, note, deeper = node
        return Failure(
            shorten(goal, _LONGEST_GOAL),
            *self._place(file, line),
            note or None,
            list(map(self._failure, deeper)),
            self._last_line(file, line),
        )

    def _last_line(self, file: str, line: int) -> int | None:
        if file and (file, line) not in self._last_lines:
            self._last_lines[file, line] = bridge.call("wumpus_sources", "clause_end", file, line, answers=True)
        return self._last_lines.get((file, line))

    def _place(self, file: str, line: int) -> tuple[str | None, int | None]:
        return (self._source.place(file).file, line) if file else (None, None)
