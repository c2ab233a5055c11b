"""Runs one test of an assignment, and gives its verdict. A test plays games, or verifies the claims of the agent."""

import threading
from dataclasses import replace

from wumpus.errors import MachineFault, WumpusError
from wumpus.game.dealing import Deal
from wumpus.grading import reasons
from wumpus.grading.assignment import Standard, Test, with_hashed_seed
from wumpus.grading.marked_agent import MarkedAgent
from wumpus.grading.marks import Feedback, Verdict, example_line, note_on_lowest_share
from wumpus.grading.reasons import Shortfalls, requirement
from wumpus.host.faults import Fault, FaultKind, LoadError, is_missing_package
from wumpus.playing.game_list import GameList, NamedGame
from wumpus.playing.recording import Recording, record
from wumpus.playing.results import shares
from wumpus.playing.tally import Tally
from wumpus.solver.solution import solution_of
from wumpus.tutor.claims import ClaimResult, Example
from wumpus.tutor.findings import Finding, Findings, LeakSearch, repeated, simpler_examples
from wumpus.tutor.judge import Kind, judge
from wumpus.tutor.review import Losses, LossKind, Played
from wumpus.tutor.verify import verify
from wumpus.wording import counted, points, portable_line

_SOLVER = threading.Lock()  # Students are marked in threads, and share one search.
_BE_FASTER = "Make the agent faster."
_NO_TIME = (
    "The time for marking ran out before every situation was checked, so there is no verdict. Make your code faster."
)
_HIDDEN_ERROR = (
    "A goal gets no verdict if it is not defined, never holds, throws an error or does not end. "
    "Try your goal with `wumpus verify`."
)


def play_test(test: Test, agent: MarkedAgent, visible: Findings, leaks: LeakSearch) -> Verdict:
    """The test earns the lowest share that any of its standards gives.

    The message has a line for each standard. An example of what went wrong follows on a line of its own.
    Unless the test is hidden, its mistakes are added to `visible`. Its games are added to `leaks`.
    """
    games = _Games(test, agent)
    with agent.while_there_is_time():
        games.play(visible, leaks)
    games.close()
    by_standards = [*map(games.by_standard, test.standards), *games.by_kinds()]
    verdicts = [*by_standards, *games.on_stopping()]

    lines: list[str] = []
    feedback: dict[str, Feedback] = {}  # Two standards may be missed for the same reason.
    for verdict in verdicts:
        lines.append(verdict.message)
        for each in verdict.feedback:
            if each.message not in feedback:
                feedback[each.message] = each
                lines.append(example_line(each.message, of_many=test.games.games > 1))
    lines += note_on_lowest_share(by_standards)
    return Verdict(min(verdict.share for verdict in verdicts), "\n".join(lines), list(feedback.values()))


def feedback_on(finding: Finding, title: str) -> Feedback:
    game, remark = finding.recording, finding.remark
    message = reasons.remark_in_words(game, remark) if game and remark else finding.message
    return Feedback(title, message, finding.game, game)


class _Games:
    """The games of one test. The verdicts of a hidden test have no feedback, and their messages name no game."""

    def __init__(self, test: Test, agent: MarkedAgent) -> None:
        self._test, self._agent = test, agent
        self._tally = Tally(agent.source, test.games)
        self._shortfalls = Shortfalls()
        self._findings = Findings()
        self._had_time = False
        self._losses = Losses(solution_of(test.problem)) if test.problem else None
        self._worst: dict[LossKind, Recording] = {}

    def play(self, visible: Findings, leaks: LeakSearch) -> None:
        test, tally, worker = self._test, self._tally, self._agent.worker
        while not tally.is_closed:
            index = len(tally)
            game = record(worker, test.deal(index), output=False)
            if game.fault and is_missing_package(game.fault):
                raise MachineFault(str(game.fault))
            tally.add(index, [game.row])
            self._review(played := Played.of(game))
            for kind, worst in self._losses.examples.items() if self._losses else ():
                if worst.game is played:
                    self._worst[kind] = game
            remarks = judge(game, with_risks=False)
            self._shortfalls.add(game, remarks)
            self._findings.add_game(game, remarks)
            leaks.add_game(game)
            if not test.hidden:
                visible.add_game(game, remarks)
            if index == 0:  # An agent might not load the library until it plays.
                self._agent.look_for_library()
        if Kind.STATE_LEAK in test.without:
            self._findings.add(leaks.run(worker))
        self._had_time = True

    def _review(self, game: Played) -> None:
        if self._losses:
            with _SOLVER:
                self._losses.add(game)

    def close(self) -> None:
        """The games that there was no time for count as time-outs."""
        tally = self._tally
        tally.forfeit(Fault(FaultKind.TIMEOUT, self._agent.source.place(), ""), "the time for marking ran out")
        for index in range(len(self._losses.totals), len(tally)) if self._losses else ():
            self._review(Played.forfeited(self._test.deal(index), tally.row(index).outcome))
        if tally.first_fault is not None:
            self._agent.note_fault(None if self._test.hidden else str(tally.row(tally.first_fault).fault))

    def by_standard(self, standard: Standard) -> Verdict:
        test, measure = self._test, standard.measure
        if self._losses and measure == "loss":
            return self._by_loss(standard, self._losses)
        result = self._tally.evaluation(len(self._tally), False)
        rates = shares(result)
        values = {"won": rates["won"], "died": rates["died"] + rates["faults"], "mean_score": result.mean_score or 0}
        share, figures = standard.share(values[measure]), reasons.figures(standard, values[measure], result.games)
        if share == 1 or not (shortfalls := self._shortfalls.of(measure)):
            return Verdict(share, figures)
        worst = shortfalls[0]
        causes = f"{figures} {reasons.main_causes(shortfalls)}"
        advice = reasons.advice_on_cause(worst.cause, measure)
        if test.hidden:
            return Verdict(share, f"{causes} {advice}")
        game = self._agent.shown(worst.example)
        words = reasons.game_in_words(game, worst.way, measure)
        feedback = Feedback(test.name, words if game.fault else f"{words} {advice}", NamedGame(game.deal), game)
        return Verdict(share, causes if result.games > 1 else figures, [feedback])

    def _by_loss(self, standard: Standard, losses: Losses) -> Verdict:
        kinds, mean = losses.kinds, sum(losses.kinds.values())
        share, figures = standard.share(mean), reasons.figures(standard, mean, len(losses.totals))
        if share == 1 or not (worst := losses.examples.get(kind := next(iter(kinds)))):
            return Verdict(share, figures)
        figures += f" The largest part, {kinds[kind]:.1f}, is of the kind `{kind.replace('_', ' ')}`."
        if self._test.hidden:
            return Verdict(share, f"{figures} Look for an example with `wumpus review`.")
        words = f"the worst such plan lost {points(worst.loss)} points, at {worst.message}"
        game = self._agent.shown(self._worst[kind]) if worst.game.steps else None
        return Verdict(share, figures, [Feedback(self._test.name, words, NamedGame(worst.game.deal), game)])

    def by_kinds(self) -> list[Verdict]:
        kinds = list(dict.fromkeys(self._test.without))
        for fault in self._agent.undefined:
            self._findings.add(Finding(Kind.LOAD, str(fault)))
        if found := [finding for kind in kinds if (finding := self._findings.of_kind(kind))]:
            return [self._on_finding(finding) for finding in found]
        if not kinds:
            return []
        if not self._had_time:
            return [Verdict(0, "Not all games could be checked for mistakes, so this test gives no points.")]
        return [Verdict(1, reasons.none_found(kinds))]

    def _on_finding(self, finding: Finding) -> Verdict:
        message, worker = f"{reasons.found(finding.kind)} {reasons.advice_on_kind(finding.kind)}", self._agent.worker
        if self._test.hidden:
            return Verdict(0, message)
        with self._agent.while_there_is_time():
            if finding.kind is Kind.STATE_LEAK:
                *_, finding = finding, *simpler_examples(worker, finding)
            finding = repeated(worker, finding) or finding
        return Verdict(0, message, [feedback_on(finding, self._test.name)])

    def on_stopping(self) -> list[Verdict]:
        """Messages about faults and unplayed games. They take no points, since the standards count those games."""
        tally, test = self._tally, self._test
        verdicts = []
        if faults := sum(bool(tally.row(index).fault) for index in range(tally.played)):
            verdicts.append(Verdict(1, f"{counted(faults, 'game')} ended in a fault: {reasons.FAULTS}."))
        played = counted(tally.played, "game")
        if self._had_time:
            if tally.played < len(tally):
                verdicts.append(Verdict(1, f"The agent was stopped after {played}. The other games count as lost."))
        elif tally.played < len(tally):
            message = f"The time for marking ran out after {played}. The other games count as lost. {_BE_FASTER}"
            cut = Feedback(test.name, "there was no time to finish this game.", NamedGame(test.deal(tally.played)))
            verdicts.append(Verdict(1, message, [] if test.hidden else [cut]))
        else:
            verdicts.append(Verdict(1, f"The time for marking ran out in the check for a state leak. {_BE_FASTER}"))
        return verdicts


def verify_test(test: Test, agent: MarkedAgent) -> Verdict:
    """The test earns the lowest share that any of its claims gives. The message has a line for each claim."""
    # The rules' name is removed, so that no printed command names a rules file that only the teacher has.
    games = _GamesWithHashedSeeds(replace(test.games.rules, name=""), test.games.seed, test.games.games)
    verdicts = [Verdict(0, _NO_TIME)]
    try:
        with agent.while_there_is_time():
            claims = verify(agent.worker, games, test.goals, _command, test.tolerance).claims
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


class _GamesWithHashedSeeds(GameList):
    def deal(self, index: int) -> Deal:
        return with_hashed_seed(super().deal(index))


def _command(subcommand: str, arguments: list[str]) -> str:
    return portable_line("wumpus", subcommand, "FILE", *arguments)


def _on_claim(test: Test, claim: ClaimResult) -> Verdict:
    subject = f"The claim `{claim.claim}`, asked as `{test.goals[claim.claim]}`,"
    if claim.sound is False:
        return _with_example(test, Verdict(0, f"{subject} is unsound, so it earns no points."), claim.wrong)
    if claim.sound is None or claim.error:
        reason = _HIDDEN_ERROR if test.hidden else claim.error
        return Verdict(0, f"{subject} has no verdict, so it earns no points. {reason}")
    sound = f"{subject} was sound in {counted(claim.situations, 'situation')}."
    standards, share = {each.measure: each for each in test.standards}, 1.0
    if (enough := standards.get("situations")) and (share := enough.share(claim.situations)) < 1:
        sound += f" An agent that explores further is asked in more situations. {requirement(enough)}"
    if not (standard := standards.get("completeness")):
        return Verdict(share, sound)
    if claim.completeness is None:
        unmeasured = "The percepts never entailed this claim, so its completeness could not be measured."
        return Verdict(0, f"{sound} {unmeasured}")
    by_completeness = standard.share(claim.completeness)
    verdict = Verdict(min(share, by_completeness), f"{sound} {_figures(standard, claim.completeness)}")
    return verdict if by_completeness == 1 else _with_example(test, verdict, claim.missed)


def _figures(standard: Standard, completeness: float) -> str:
    """The figure is rounded down, so that a result just below the standard does not appear to meet it."""
    return f"Its completeness was {int(1000 * completeness + 1e-9) / 10:g}%. {requirement(standard)}"


def _with_example(test: Test, verdict: Verdict, example: Example | None) -> Verdict:
    """The verdict with the example that explains it. A hidden test shows no example."""
    if test.hidden or not example:
        return verdict._replace(message=f"{verdict.message} Look for an example with `wumpus verify`.")
    lines = [example.message, *example.models, "A cave that fits the situation:"]
    lines += [f"    {row}" for row in example.map]
    lines += example.proof
    if example.command:
        lines.append(f"To see this yourself, put your agent's file in place of FILE: {example.command}")
    feedback = Feedback(test.name, "\n".join(lines), example=example)
    return Verdict(verdict.share, f"{verdict.message} {example_line(example.message, of_many=True)}", [feedback])
