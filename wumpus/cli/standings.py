"""The results of `eval` and `compare`, for people and as JSON."""

from dataclasses import asdict, fields

from wumpus.arena.batch import Batch
from wumpus.arena.contest import Contest
from wumpus.arena.results import Evaluation, verdicts
from wumpus.cave.grid_format import inline
from wumpus.cli.options import Setting, describe
from wumpus.cli.tables import print_table
from wumpus.cli.terminal import one_line, say, say_json
from wumpus.text import counted, shorten

_FEW_AGENTS = 8  # a longer list gets shorter notes


class Standings:
    """Of a contest that has ended, or that was interrupted and is `partial`."""

    def __init__(self, contest: Contest, setting: Setting, partial: bool) -> None:
        self.result = contest.comparison()
        self._series, self._partial = contest.series, partial
        self._leader = self.result.agents[0]
        self._commands = _fault_commands(contest, setting)

    def heading(self) -> str:
        series, games = self._series, [each.games for each in self.result.agents]
        if self._leader.exact:
            worlds = f"all {max(games):,} worlds" if any(games) else "every world"
            played = f"{'Partial: interrupted. ' * self._partial}Exact, over {worlds}"
        else:
            played = f"{counted(series.games, 'game')} from {'world files' if series.worlds else f'seed {series.seed}'}"
            if self._partial:
                finished = " to ".join(f"{number:,}" for number in sorted({min(games), max(games)}))
                played = f"Partial: interrupted after {finished} of {played}"
        return f"{played}; {describe(series.rules)}"

    def say(self) -> None:
        say(self.heading() + "\n", bold=True)
        print_table(self.result.agents)
        if best := self._leader.optimum:
            say(f"\nThe gap is to the optimum, {best}: no agent's true mean is higher.")
        for each in self.result.agents:
            if each.error:
                self._say_error(each.agent, each.error)
        if sentences := verdicts(self.result):
            say("\n" + "\n".join(sentences))

    def say_json(self, alone: bool) -> None:
        seed = None if self._leader.exact else self._series.seed
        common = {"rules": self._series.rules.name, "seed": seed, "partial": self._partial}
        agents = list(map(self._form, self.result.agents))
        if alone:
            say_json(agents[0] | common)
        else:
            say_json({"agents": agents, "pairs": list(map(asdict, self.result.pairs)), **common})

    def _say_error(self, agent: str, error: str) -> None:
        error = error if error.startswith(agent) else f"{agent}: {error}"
        many = len(self.result.agents) > _FEW_AGENTS
        say(shorten(one_line(error), 300) if many else f"\n{error}", "red")
        if agent in self._commands:
            say(f"{'  ' * many}See it again: {self._commands[agent]}")

    def _form(self, evaluation: Evaluation) -> dict[str, object]:
        values = {field.name: getattr(evaluation, field.name) for field in fields(evaluation) if field.name != "scores"}
        return values | {"command": self._commands.get(evaluation.agent)}


def _fault_commands(contest: Contest, setting: Setting) -> dict[str, str]:
    """For each agent with a fault, the command that repeats its first."""
    series, run = contest.series, contest.run
    if not isinstance(run, Batch):
        faulty = [source for source in contest.sources if source.name in run.faulty_worlds]
        return {s.name: setting.command(s, "--map", inline(run.faulty_worlds[s.name])) for s in faulty}
    commands = {}
    for tally in run.tallies:
        if (game := tally.first_fault) is not None:
            world = ["--world", series.worlds[game].name] if series.worlds else []
            commands[tally.source.name] = setting.command(tally.source, *world, "--seed", series.seed + game)
    return commands
