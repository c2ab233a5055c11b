"""Why a Prolog goal succeeded or failed, as data."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Proof:
    """The proof of one goal.

    `file` and `line` locate the clause that was used. For an asserted fact, `step` is the step that asserted it, where
    0 is the reset.
    """

    goal: str
    file: str | None
    line: int | None
    step: int | None
    folded: str | None  # describes the part of the proof below this goal that was left out
    chose: bool  # whether the action was bound in this goal or in a goal below it
    children: list["Proof"]
    last_line: int | None = None  # where the clause ends


@dataclass(frozen=True)
class Failure:
    """The goal at which a clause failed. `failures` says where that goal's own clauses failed."""

    goal: str
    file: str | None
    line: int | None
    note: str | None
    failures: list["Failure"]
    last_line: int | None = None  # where the clause ends


@dataclass(frozen=True)
class Answer:
    goal: str
    proof: Proof


@dataclass(frozen=True)
class Reply:
    """The explanation of a decision or a query. `note` says why the list of answers may be incomplete."""

    answers: list[Answer] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)
    note: str | None = None
    plan_step: int | None = None  # if this decision only followed a stored plan, the step that made the plan
