"""Why a Prolog goal succeeded or failed, as data."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Proof:
    """`file` and `line` are those of the clause that was used. An asserted fact has its `step`; 0 is the reset."""

    goal: str
    file: str | None
    line: int | None
    step: int | None
    folded: str | None  # what was left out below it
    chose: bool  # the action got its value here, or below
    children: list["Proof"]
    last_line: int | None = None  # where the clause ends


@dataclass(frozen=True)
class Failure:
    """The goal at which a clause gave up, and where that goal's own clauses did."""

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
    """To a decision or a query. `note` says why the answers may not be all."""

    answers: list[Answer] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)
    note: str | None = None
    plan_step: int | None = None  # the step whose stored plan this decision only followed
