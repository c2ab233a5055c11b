"""Runs a test that has `verify`: checks the agent's claims as `wumpus verify` does, and gives the verdict."""

from dataclasses import replace

from wumpus.errors import MachineFault, WumpusError
from wumpus.game.dealing import Deal
from wumpus.grading.assignment import Standard, Test, with_hashed_seed
from wumpus.grading.marked_agent import MarkedAgent
from wumpus.grading.marks import Feedback, Verdict, example_line, note_on_lowest_share
from wumpus.grading.reasons import requirement
from wumpus.host.faults import LoadError
from wumpus.playing.game_list import GameList
from wumpus.tutor.claims import ClaimResult, Example
from wumpus.tutor.verify import verify
from wumpus.wording import counted, portable_line

_NO_TIME = (
    "The time for marking ran out before every situation was checked, so there is no verdict. Make your code faster."
)
_HIDDEN_ERROR = (
    "A goal gets no verdict if it is not defined, never holds, throws an error or does not end. "
    "Try your goal with `wumpus verify`."
)


def verify_test(test: Test, agent: MarkedAgent) -> Verdict:
    """The test earns the lowest share that any of its claims gives. The message has a line for each claim."""
    # The rules' name is removed, so that no printed command names a rules file that only the teacher has.
    games = _Games(replace(test.games.rules, name=""), test.games.seed, test.games.games)
    verdicts = [Verdict(0, _NO_TIME)]
    try:
        with agent.while_there_is_time():
            claims = verify(agent.worker, games, test.goals, _command).claims
            verdicts = [_on_claim(test, claim) for claim in claims]
    except (LoadError, MachineFault):
        raise
    except WumpusError as error:  # For example, the agent's language cannot be asked about claims.
        verdicts = [Verdict(0, f"There is no verdict. {_HIDDEN_ERROR if test.hidden else error}")]
    return Verdict(
        min(verdict.share for verdict in verdicts),
        "\n".join([*(verdict.message for verdict in verdicts), *note_on_lowest_share(verdicts)]),
        [each for verdict in verdicts for each in verdict.feedback],
    )


class _Games(GameList):
    def deal(self, index: int) -> Deal:
        return with_hashed_seed(super().deal(index))


def _command(subcommand: str, arguments: list[str]) -> str:
    return portable_line("wumpus", subcommand, "FILE", *arguments)


def _on_claim(test: Test, claim: ClaimResult) -> Verdict:
    subject = f"The claim `{claim.claim}`, asked as `{test.goals[claim.claim]}`,"
    if claim.sound is False:
        return _shown(test, Verdict(0, f"{subject} is unsound, so it earns no points."), claim.wrong)
    if claim.sound is None or claim.error:
        reason = _HIDDEN_ERROR if test.hidden else claim.error
        return Verdict(0, f"{subject} has no verdict, so it earns no points. {reason}")
    sound = f"{subject} was sound in {counted(claim.situations, 'situation')}."
    if not test.standards:
        return Verdict(1, sound)
    if claim.completeness is None:
        unmeasured = "The percepts never entailed this claim, so its completeness could not be measured."
        return Verdict(0, f"{sound} {unmeasured}")
    (standard,) = test.standards
    verdict = Verdict(standard.share(claim.completeness), f"{sound} {_figures(standard, claim.completeness)}")
    return verdict if verdict.share == 1 else _shown(test, verdict, claim.missed)


def _figures(standard: Standard, completeness: float) -> str:
    """The figure is rounded down, so that a result just below the standard does not appear to meet it."""
    return f"Its completeness was {int(1000 * completeness + 1e-9) / 10:g}%. {requirement(standard)}"


def _shown(test: Test, verdict: Verdict, example: Example | None) -> Verdict:
    """The verdict with the example that explains it. A hidden test shows no example."""
    if test.hidden or not example:
        return verdict._replace(message=f"{verdict.message} Look for an example with `wumpus verify`.")
    lines = [example.message, "A cave that fits the situation:"]
    lines += [f"    {row}" for row in example.map]
    lines += example.proof
    if example.command:
        lines.append(f"To see this yourself, put your agent's file in place of FILE: {example.command}")
    feedback = Feedback(test.name, "\n".join(lines), example=example)
    return Verdict(verdict.share, f"{verdict.message} {example_line(example.message, of_many=True)}", [feedback])
